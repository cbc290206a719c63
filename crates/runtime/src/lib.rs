//! The Java annotations, the run-time library and the build plugins, compiled by `build.rs`.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod repository;

pub use repository::{platform, repository};

/// A named module, as `jlink` needs it.
pub static JAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/threadcheck.jar"));
/// The same classes as an automatic module. Build tools leave JUnit on the class path, which only
/// such a module can read.
static AUTOMATIC_JAR: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/threadcheck-automatic.jar"));

/// The agent with the runtime and the scheduler. It lacks its manifest and its setup.
pub static AGENT_JAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/agent.jar"));

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
