//! The file that `--replay` reads.

use serde::{Deserialize, Serialize};
use std::path::Path;
use threadcheck_reader::Diagnostic;
use threadcheck_reader::input::read_text;

const VERSION: u32 = 2;

/// What is run, with every setting that a schedule depends on.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Subject {
    pub class: String,
    /// A test's method, as opposed to `main`. It is "" for all of the class's tests.
    pub test: Option<String>,
    /// How JUnit names the one test, or the one case of it, that is run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test_id: Option<String>,
    pub arguments: Vec<String>,
    pub long_timeout_millis: u32,
    pub outputs: bool,
    pub races: bool,
}

/// The choices of one schedule. `Turns.java` and `Facts.java` explain them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Turns {
    pub(crate) turns: Vec<i32>,
    pub(crate) wakes: Vec<i32>,
    pub(crate) variant: u8,
    pub(crate) checksum: i32,
    #[serde(default)]
    pub(crate) facts: Vec<String>,
    /// The switches that decide what a step is.
    #[serde(default)]
    pub(crate) steps: Vec<String>,
}

pub(crate) enum Choices {
    Turns(Turns),
    /// Version 1 has the thread of each step, where each access and each call of the JDK was a step.
    Threads(Vec<i32>),
}

pub struct Schedule {
    pub subject: Subject,
    pub(crate) choices: Choices,
}

#[derive(Serialize, Deserialize)]
struct Stored<C> {
    version: u32,
    #[serde(flatten)]
    subject: Subject,
    #[serde(flatten)]
    choices: C,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct FirstVersion {
    choices: Vec<i32>,
}

impl Schedule {
    pub(crate) fn encode(subject: Subject, choices: &Turns) -> String {
        format!("{}\n", serde_json::json!(Stored { version: VERSION, subject, choices }))
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::decode(&read_text(path)?).map_err(|problem| {
            Diagnostic::error(problem)
                .at(path.display())
                .help("`threadcheck explore` writes one for each finding")
        })
    }

    fn decode(text: &str) -> Result<Self, String> {
        let malformed = |why: serde_json::Error| format!("this is no schedule: {why}");
        match serde_json::from_str::<Versioned>(text).map_err(malformed)?.version {
            1 => {
                let Stored::<FirstVersion> { subject, choices, .. } =
                    serde_json::from_str(text).map_err(malformed)?;
                Ok(Self { subject, choices: Choices::Threads(choices.choices) })
            }
            VERSION => {
                let Stored::<Turns> { subject, choices, .. } =
                    serde_json::from_str(text).map_err(malformed)?;
                if !choices.turns.len().is_multiple_of(3) {
                    return Err("this is no schedule: each turn has three numbers".into());
                }
                Ok(Self { subject, choices: Choices::Turns(choices) })
            }
            version => Err(format!("this is version {version} of the schedule format")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &str = r#"{"version":2,"class":"a.B","test":"m","arguments":["x y"],
        "longTimeoutMillis":1000,"outputs":false,"races":true,"facts":["reloads"],"steps":["locks"],
        "checksum":-7,"turns":[0,2,-1],"wakes":[1],"variant":3}"#;

    #[test]
    fn a_schedule_is_written_as_it_was_read() {
        let Ok(Schedule { subject, choices: Choices::Turns(turns) }) = Schedule::decode(STORED)
        else {
            panic!("it is of the latest version");
        };
        let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(value(&Schedule::encode(subject, &turns)), value(STORED));
    }

    #[test]
    fn another_version_is_named_whatever_else_it_has() {
        let problem = Schedule::decode(r#"{"version":3}"#).err().unwrap();
        assert_eq!(problem, "this is version 3 of the schedule format");
    }

    #[test]
    fn a_turn_that_is_cut_short_is_refused() {
        assert!(Schedule::decode(&STORED.replace("0,2,-1", "0,2")).is_err());
    }
}
