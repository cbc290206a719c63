//! Recognises threadcheck's kinds of file, so that an output does not replace one of another kind.

use quick_xml::Reader;
use quick_xml::events::Event;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use threadcheck_reader::input::{CONFIG_FILE, LEDGER};

/// How a log starts, without the number of its version.
const LOG_START: &str = "{\"version\":,\"type\":\"";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Archive,
    /// With the command that it is for.
    Baseline(String),
    Class,
    Configuration,
    /// Contract XML that somebody wrote or added to.
    Contracts,
    /// Contract XML as threadcheck writes it.
    Dump,
    /// An output folder, or the list of files in it.
    Folder,
    Log,
    ProofCache,
    Report,
    Schedule,
    /// Anything else.
    Other,
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Archive => "an archive",
            Self::Baseline(command) => return write!(f, "a baseline of `threadcheck {command}`"),
            Self::Class => "a class file",
            Self::Configuration => "a configuration",
            Self::Contracts => "a contract file that was written by hand",
            Self::Dump => "a dump of contracts",
            Self::Folder => "the list of an output folder",
            Self::Log => "a violation log",
            Self::ProofCache => "a cache of proofs",
            Self::Report => "a report",
            Self::Schedule => "a schedule",
            Self::Other => "a file that threadcheck did not write",
        })
    }
}

/// The keys by which the JSON formats differ.
#[derive(Deserialize)]
struct Keys {
    command: Option<String>,
    summary: Option<IgnoredAny>,
    runs: Option<IgnoredAny>,
    choices: Option<IgnoredAny>,
    turns: Option<IgnoredAny>,
    guesses: Option<IgnoredAny>,
}

impl Kind {
    /// `None` if there is no file, or nothing in it to lose.
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        const ENOUGH: u64 = 4096;
        let size = path.metadata().ok().filter(|metadata| metadata.is_file())?.len();
        let mut start = Vec::new();
        if File::open(path).and_then(|file| file.take(ENOUGH).read_to_end(&mut start)).is_err() {
            return Some(Self::Other);
        }
        let text = String::from_utf8_lossy(&start);
        let text = text.trim_start_matches(|c: char| c.is_whitespace() || "\0\u{FEFF}".contains(c));
        // A log may be cut short anywhere, also before its first record says anything.
        let unnumbered: String =
            text.chars().filter(|c| !c.is_ascii_digit()).take(LOG_START.len()).collect();
        let is_log =
            LOG_START.starts_with(&unnumbered) && !text.starts_with(|c: char| c.is_ascii_digit());
        if is_log && unnumbered.len() < LOG_START.len() && size <= ENOUGH {
            return None;
        }
        let name = path.file_name().unwrap_or_default();
        Some(if start.starts_with(&threadcheck_reader::class::MAGIC) {
            Self::Class
        } else if start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06") {
            Self::Archive
        } else if name == CONFIG_FILE {
            Self::Configuration
        } else if name == LEDGER {
            Self::Folder
        } else if is_log {
            Self::Log
        } else if text.starts_with('{') {
            let marks = if start.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 };
            Self::of_json(path, marks).unwrap_or(Self::Other)
        } else if text.contains("<testsuite name=\"threadcheck")
            || text.contains("<title>threadcheck")
        {
            Self::Report
        } else if text.starts_with('<') && text.contains("<threadcheck") {
            if is_dump(path) { Self::Dump } else { Self::Contracts }
        } else {
            Self::Other
        })
    }

    fn of_json(path: &Path, skipped: i64) -> Option<Self> {
        let mut file = BufReader::new(File::open(path).ok()?);
        file.seek_relative(skipped).ok()?;
        match serde_json::from_reader(file).ok()? {
            Keys { summary: Some(_), .. } | Keys { runs: Some(_), .. } => Some(Self::Report),
            Keys { command: Some(command), .. } => Some(Self::Baseline(command)),
            Keys { choices: Some(_), .. } | Keys { turns: Some(_), .. } => Some(Self::Schedule),
            Keys { guesses: Some(_), .. } => Some(Self::ProofCache),
            _ => None,
        }
    }

    /// Whether an output of this kind may take the place of a file of the `old` kind.
    pub(crate) fn may_replace(&self, old: &Self) -> bool {
        // A report in text cannot be recognised, and neither can a jar behind a launch script.
        let needs_own_kind =
            matches!(self, Self::Baseline(_) | Self::Dump | Self::Log | Self::Schedule);
        old == self || !needs_own_kind && matches!(old, Self::Other | Self::Report)
    }
}

/// A dump has no comment, and says where each of its rules came from.
fn is_dump(path: &Path) -> bool {
    let Ok(mut reader) = Reader::from_file(path) else { return false };
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    let mut has_rules = false;
    let mut has_suppressions = false;
    loop {
        match reader.read_event_into(&mut buffer) {
            Err(_) | Ok(Event::Comment(_)) => return false,
            // Nothing in a `<suppress>` shows who wrote it.
            Ok(Event::Eof) => return has_rules || !has_suppressions,
            Ok(Event::Start(element)) => match element.name().as_ref() {
                "threadcheck" | "class" | "method" | "field" | "monitor" | "shadow" => {}
                "suppress" => has_suppressions = true,
                _ => {
                    has_rules = true;
                    let has_source = matches!(element.try_get_attribute("source"), Ok(Some(_)));
                    let skipped = reader.read_to_end_into(element.name(), &mut Vec::new());
                    if !has_source || skipped.is_err() {
                        return false;
                    }
                }
            },
            Ok(_) => {}
        }
        buffer.clear();
    }
}
