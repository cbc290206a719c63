//! Opens folders and archives, and reads the classes in them. Changes no file.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

pub mod annotation;
pub mod archive;
mod attribute;
mod backing;
mod by_name;
mod bytes;
pub mod class;
mod classpath;
pub mod code;
pub mod descriptor;
mod diagnostic;
mod generics;
mod header;
pub mod input;
mod inserted;
mod jdk;
mod kotlin;
mod lambda;
pub mod limits;
pub mod manifest;
pub mod module;
mod names;
pub mod opcode;
pub mod operation;
mod parameters;
mod pool;
mod program;
mod releases;
pub mod resolve;
mod scala;
pub mod scanner;
mod source;
mod source_map;
mod summarise;
mod summary;
pub mod text;
pub mod undo;
mod values;
mod zip64;

pub use backing::zeros;
pub use by_name::ByName;
pub use classpath::Classpath;
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use generics::Generic;
pub use header::Header;
pub use inserted::{Inserted, inserted_checks};
pub use lambda::Lambda;
pub use names::NameId;
pub use parameters::parameter_names;
pub use pool::{Constant, Handle, HandleKind, MemberRef, Pool};
pub use program::Program;
pub use source::{ClassSource, Supplied};
pub use summary::{ClassSummary, Loader, MemberSummary, Nesting, Origin};

/// Why some bytes are not what their format says they must be.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(Box<str>);

impl Malformed {
    #[cold]
    pub fn new(why: impl Into<Box<str>>) -> Self {
        Self(why.into())
    }
}

impl From<ristretto_classfile::Error> for Malformed {
    #[cold]
    fn from(error: ristretto_classfile::Error) -> Self {
        match error {
            ristretto_classfile::Error::UnexpectedEof => Self::new("it ends too early"),
            other => Self::new(other.to_string()),
        }
    }
}

impl From<std::io::Error> for Malformed {
    #[cold]
    fn from(error: std::io::Error) -> Self {
        Self::new(error.to_string())
    }
}

pub type Result<T> = std::result::Result<T, Malformed>;
