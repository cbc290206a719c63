//! Reads violation logs, and prints any command's findings in each format. Writes no file.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod baseline;
mod breach;
mod completeness;
mod coverage;
mod detected;
mod faults;
mod formats;
mod frames;
mod log;
mod violations;

pub use baseline::{Baseline, without_numbering};
pub use completeness::Expectation;
pub use log::{Logs, new_log};
pub use violations::Reading;

use serde::Serialize;
use std::path::PathBuf;

/// One thing that fails a build.
#[derive(Default, Serialize)]
pub struct Finding {
    pub rule: String,
    /// One line that says it all.
    pub message: String,
    /// A binary name, like `a.B$C`.
    pub class: String,
    pub member: Option<String>,
    /// The source file's name, without a folder.
    pub source: Option<String>,
    pub line: Option<u32>,
    /// What it is known by across edits that only move code.
    pub fingerprint: String,
    /// Lines of evidence, for people.
    #[serde(skip)]
    pub details: Vec<String>,
    /// How often it happened on each thread, the most often first.
    #[serde(skip)]
    pub threads: Vec<(String, u64)>,
    /// The same evidence as an object of further JSON fields.
    #[serde(flatten)]
    pub data: serde_json::Value,
}

/// A list that informs, and fails nothing.
pub struct Note {
    /// Its field in JSON.
    pub key: &'static str,
    pub title: &'static str,
    pub lines: Vec<String>,
}

#[derive(Default)]
pub struct Report {
    pub command: &'static str,
    pub summary: String,
    pub findings: Vec<Finding>,
    /// The findings joined by their cause, if they can be. People read these in their place.
    pub groups: Option<Vec<Finding>>,
    pub notes: Vec<Note>,
    /// The rules and the code that were left out.
    pub unchecked: Vec<String>,
    /// Why there may be more to find. With no findings, the result is then unknown and not clean.
    pub unknown: Vec<String>,
    /// Whether the user has asked that this fail nothing.
    pub accepts_unknown: bool,
    /// An object of further JSON fields, or null.
    pub figures: serde_json::Value,
    /// The folders in which SARIF looks for source files.
    pub source_roots: Vec<PathBuf>,
    /// The configuration file in use.
    pub configuration: Option<PathBuf>,
}

impl Report {
    fn for_people(&self) -> &[Finding] {
        self.groups.as_ref().unwrap_or(&self.findings)
    }
}

/// `1 class`, `2 classes`, `3 dependencies`.
pub fn count(n: impl TryInto<u64>, noun: &str) -> String {
    match (n.try_into().unwrap_or(u64::MAX), noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (n, Some(stem)) => format!("{n} {stem}ies"),
        (n, None) => format!("{n} {noun}{}", if noun.ends_with('s') { "es" } else { "s" }),
    }
}
