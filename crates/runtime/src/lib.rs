//! The Java annotations and run-time library, compiled by `build.rs`.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

/// A named module, as `jlink` needs it.
pub static JAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/threadcheck.jar"));
/// The same classes as an automatic module. Build tools leave JUnit on the class path, which only
/// such a module can read.
pub static AUTOMATIC_JAR: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/threadcheck-automatic.jar"));
pub static SOURCES_JAR: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/threadcheck-sources.jar"));

/// The agent with the runtime and the scheduler. It lacks its manifest and its setup.
pub static AGENT_JAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/agent.jar"));

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub const POM: &str = concat!(
    r#"<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>threadcheck</groupId>
  <artifactId>threadcheck</artifactId>
  <version>"#,
    env!("CARGO_PKG_VERSION"),
    r#"</version>
  <description>The annotations and run-time library of threadcheck</description>
  <licenses>
    <license><name>MIT</name></license>
    <license><name>Apache-2.0</name></license>
  </licenses>
</project>
"#
);
