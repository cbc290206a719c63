//! The levels of analysis, and what they make of a shadow.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    None,
    Local,
    Quick,
    Orphans,
    Nop,
}

impl Level {
    pub fn name(self) -> &'static str {
        ["none", "local", "quick", "orphans", "nop"][self as usize]
    }
}

#[derive(Default)]
pub struct Fate {
    pub disabled_by: Option<Level>,
    /// Whether it stands in for all the shadows of a local iterator. No analysis disables it then.
    pub(crate) stands_alone: bool,
    /// What disabled the shadow or kept it alive. It completes "because".
    pub reason: String,
}

impl Fate {
    pub(crate) fn disabled(level: Level, reason: String) -> Self {
        Self { disabled_by: Some(level), stands_alone: false, reason }
    }

    pub(crate) fn kept(reason: String) -> Self {
        Self { disabled_by: None, stands_alone: false, reason }
    }
}
