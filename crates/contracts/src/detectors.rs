//! The settings of the detectors, which need no rule.

use crate::{Config, suggest};
use serde::Deserialize;
use std::str::FromStr;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Detector {
    Races,
    Locks,
    Blocking,
    None,
}

const ALL: [Detector; 4] = [Detector::Races, Detector::Locks, Detector::Blocking, Detector::None];

impl Detector {
    pub fn name(self) -> &'static str {
        match self {
            Self::Races => "races",
            Self::Locks => "locks",
            Self::Blocking => "blocking",
            Self::None => "none",
        }
    }
}

impl FromStr for Detector {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim();
        let known = ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            format!("there is no detector `{name}`; {}", suggest(name, ALL.map(Self::name)))
        })
    }
}

impl TryFrom<String> for Detector {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

/// Like `a.B#m`, without spaces.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct AllowedMethod(pub String);

impl TryFrom<String> for AllowedMethod {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let plain = written.replace(char::is_whitespace, "");
        match plain.trim_end_matches("()").split_once('#') {
            Some((class, method))
                if !class.is_empty() && !method.is_empty() && !method.contains(['(', '#']) =>
            {
                Ok(Self(format!("{class}#{method}")))
            }
            _ => {
                Err(format!("`{written}` names no method; write it as `a.B#m`, without parameters"))
            }
        }
    }
}

impl Config {
    pub fn detects(&self, detector: Detector) -> bool {
        self.detect.as_ref().is_none_or(|chosen| chosen.contains(&detector))
    }
}
