//! One file for each command.

pub(crate) mod agent;
pub(crate) mod alias;
pub(crate) mod build;
pub(crate) mod completions;
pub(crate) mod deps;
pub(crate) mod dump;
pub(crate) mod explore;
pub(crate) mod instrument;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod runtime;
pub(crate) mod serve;
pub(crate) mod strip;
pub(crate) mod verify;
