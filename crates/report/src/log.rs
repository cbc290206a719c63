//! Reads and merges the JSON lines that the runtime appends.

use crate::completeness::Completeness;
use crate::detected::Detected;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;
use threadcheck_reader::descriptor::member_name;
use threadcheck_reader::input::unreadable;
use threadcheck_reader::{Diagnostic, Diagnostics, Malformed, limits};

/// How each record starts. Inside a string the quotes would be escaped.
const START: &str = "{\"version\":";

/// A log with no run in it yet, for classes that have this many checks and lack those `unchecked`.
pub fn new_log(checks: usize, unchecked: &[String]) -> String {
    let unchecked = serde_json::Value::from(unchecked);
    format!("{START}2,\"type\":\"prepared\",\"checks\":{checks},\"unchecked\":{unchecked}}}\n")
}

/// One check.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(default)]
pub(crate) struct Site {
    pub(crate) class: String,
    pub(crate) line: u32,
    pub(crate) method: String,
    pub(crate) descriptor: String,
    pub(crate) source: String,
    pub(crate) contract: String,
    pub(crate) kind: String,
    pub(crate) target: String,
}

impl Site {
    pub(crate) fn member(&self) -> String {
        if self.class.is_empty() {
            "an unknown method".into()
        } else {
            member_name(&self.class, &self.method, &self.descriptor)
        }
    }

    pub(crate) fn place(&self) -> String {
        match (self.source.as_str(), self.line) {
            ("", _) => self.member(),
            (source, 0) => format!("{} ({source})", self.member()),
            (source, line) => format!("{} ({source}:{line})", self.member()),
        }
    }

    /// The contract, and what the code was doing, in the runtime's words.
    pub(crate) fn rule(&self) -> String {
        let Self { contract, target, .. } = self;
        match self.kind.as_str() {
            _ if contract.is_empty() => "a rule".into(),
            _ if target.is_empty() => contract.clone(),
            "read" => format!("{contract} reading {target}"),
            "write" => format!("{contract} writing {target}"),
            _ => format!("{contract} calling {target}"),
        }
    }
}

/// Who called the method that has the check.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(default)]
pub(crate) struct Caller {
    /// The nearest frame that is no reflection. It may be the JDK's.
    #[serde(rename = "caller")]
    pub(crate) frame: String,
    /// The nearest method of the program's own, as in `a.B.m(I)V`. Version 1 lacks it.
    pub(crate) origin: Option<String>,
    /// A library's method that is nearer still.
    pub(crate) through: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    version: u32,
    r#type: String,
    run: String,
    #[serde(flatten)]
    site: Site,
    #[serde(flatten)]
    caller: Caller,
    thread: String,
    threw: bool,
    count: Option<u64>,
    explanation: Vec<String>,
    stack: Vec<String>,
    message: String,
    checks: u64,
    unchecked: Vec<String>,
    records: u64,
    tests: Vec<String>,
    identity: String,
    places: Vec<String>,
}

/// The violations of one site from one caller.
#[derive(Default)]
pub(crate) struct Occurrences {
    /// By the thread's name.
    pub(crate) counts: BTreeMap<String, u64>,
    /// How many of those the program took through the Java API.
    pub(crate) taken: BTreeMap<String, u64>,
    pub(crate) explanation: Vec<String>,
    pub(crate) stack: Vec<Arc<str>>,
    /// The tests during which the first on each line happened, under the agent.
    pub(crate) tests: BTreeSet<String>,
}

#[derive(Default)]
pub struct Logs {
    /// By site and whether its predicate threw, and then by caller.
    pub(crate) violations: BTreeMap<(Site, bool), BTreeMap<Caller, Occurrences>>,
    pub(crate) ran: BTreeSet<Site>,
    pub(crate) files: Vec<Completeness>,
    /// The runs in which the agent has loaded own code.
    pub(crate) checked: BTreeSet<String>,
    /// Why the agent could not check all of a run.
    pub(crate) unknown: BTreeSet<String>,
    /// The violations in which no own code took part.
    pub(crate) in_libraries: u64,
    /// What the detectors of races and of lock cycles have found, by its message.
    pub(crate) detected: BTreeMap<String, Detected>,
    /// Most stacks end in the same frames, which are kept once.
    frames: HashSet<Arc<str>>,
}

/// A record that was cut short, up to its last whole field.
fn salvage(cut: &str) -> Option<Record> {
    // The next field's name may be cut too.
    let starts_field = |rest: &str| {
        let after_name =
            rest.strip_prefix('"').map(|name| name.trim_start_matches(char::is_alphabetic));
        after_name
            .map_or(rest.is_empty(), |after| after.starts_with("\":") || "\"".starts_with(after))
    };
    let ends = cut.rmatch_indices(',').map(|(at, _)| at).filter(|&at| starts_field(&cut[at + 1..]));
    let mut attempts = std::iter::once(cut.len()).chain(ends).take(4);
    attempts.find_map(|end| serde_json::from_str(&format!("{}}}", &cut[..end])).ok())
}

impl Logs {
    pub fn read(&mut self, path: &Path, diagnostics: &Diagnostics) {
        let place = path.display().to_string();
        match File::open(path) {
            Ok(file) => self.read_from(BufReader::new(file), &place, diagnostics),
            Err(why) if why.kind() == ErrorKind::NotFound => {
                self.files.push(Completeness { place, is_missing: true, ..Completeness::default() })
            }
            Err(why) => diagnostics.report(unreadable(place, &why.into())),
        }
    }

    pub fn read_from(&mut self, mut input: impl BufRead, place: &str, diagnostics: &Diagnostics) {
        let mut file = Completeness { place: place.into(), ..Completeness::default() };
        let mut bytes = Vec::new();
        for number in 1_u64.. {
            bytes.clear();
            let result =
                match input.by_ref().take(limits::LOG_LINE_SIZE).read_until(b'\n', &mut bytes) {
                    Ok(0) => break,
                    Ok(length) if length as u64 == limits::LOG_LINE_SIZE => Err(Malformed::new(
                        format!("a line is past the limit of {} MiB", limits::LOG_LINE_SIZE >> 20),
                    )),
                    Ok(_) => {
                        self.line(&String::from_utf8_lossy(&bytes), number, &mut file, diagnostics)
                    }
                    Err(why) => Err(why.into()),
                };
            if let Err(why) = result {
                return diagnostics.report(unreadable(format!("{place}:{number}"), &why));
            }
        }
        self.files.push(file);
    }

    /// How many JVMs have loaded own code under the agent.
    pub fn checked_jvms(&self) -> usize {
        self.checked.len()
    }

    /// Whether each log is just as `instrument --empty-log` left it.
    pub fn are_untouched(&self) -> bool {
        self.files.iter().all(|file| file.is_idle() && file.checks.is_some())
    }

    /// After a cut, the next JVM's first record follows on the same line.
    fn line(
        &mut self,
        line: &str,
        number: u64,
        file: &mut Completeness,
        diagnostics: &Diagnostics,
    ) -> Result<(), Malformed> {
        // A machine that lost power may have zeros where the last records were.
        if line.contains('\0') {
            file.damaged_line.get_or_insert(number);
        }
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\0' | '\u{FEFF}');
        let starts = line.match_indices(START).map(|(at, _)| at);
        let bounds: Vec<_> = [0].into_iter().chain(starts).chain([line.len()]).collect();
        for text in
            bounds.array_windows().map(|&[from, to]| line[from..to].trim_matches(is_padding))
        {
            match serde_json::from_str::<Record>(text) {
                _ if text.is_empty() => {}
                Ok(record) => self.add(record, file, diagnostics)?,
                Err(why) if why.is_eof() && text.starts_with('{') => {
                    file.damaged_line.get_or_insert(number);
                    if let Some(record) = salvage(text)
                        .filter(|record| matches!(&*record.r#type, "violation" | "finding"))
                    {
                        self.add(record, file, diagnostics)?;
                    }
                }
                Err(why) if text.starts_with(START) => {
                    return Err(Malformed::new(format!("a record is damaged: {why}")));
                }
                Err(_) => return Err(no_log()),
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        record: Record,
        file: &mut Completeness,
        diagnostics: &Diagnostics,
    ) -> Result<(), Malformed> {
        match (record.version, record.r#type.as_str()) {
            (0, _) => return Err(no_log()),
            (1, _) => file.has_version_1 = true,
            (2, "prepared") => file.checks = file.checks.max(Some(record.checks)),
            (2, kind) => {
                let run = file.runs.entry(record.run.clone()).or_default();
                match kind {
                    "start" => run.has_start = true,
                    "end" => run.written = Some(record.records),
                    _ => run.found += 1,
                }
            }
            (other, _) => {
                let why = format!("a newer threadcheck wrote it, in format {other}");
                return Err(Malformed::new(why));
            }
        }
        match (record.version, record.r#type.as_str()) {
            (2, "prepared") => record
                .unchecked
                .into_iter()
                .for_each(|rule| diagnostics.report(Diagnostic::unchecked(rule))),
            (2, "start" | "end") => {}
            (2, "checked") => _ = self.checked.insert(record.run),
            (2, "unknown") => _ = self.unknown.insert(record.message),
            (2, "libraries") => {
                self.in_libraries = self.in_libraries.saturating_add(record.count.unwrap_or(0))
            }
            (2, "finding") => self.add_finding(record),
            (_, "ran") => _ = self.ran.insert(record.site),
            (_, "warning") => diagnostics.report(Diagnostic::unchecked(record.message)),
            (_, "violation") | (2, "taken") => self.count(record),
            _ => return Err(no_log()),
        }
        Ok(())
    }

    fn add_finding(&mut self, record: Record) {
        let known = self.detected.entry(record.message).or_default();
        known.tests.extend(record.tests);
        // The greatest, so that the order of the logs does not matter.
        if record.explanation > known.explanation || known.identity.is_empty() {
            known.site = record.site;
            known.identity = record.identity;
            known.places = record.places;
            known.explanation = record.explanation;
        }
    }

    fn count(&mut self, record: Record) {
        let stack: Vec<_> = record.stack.iter().map(|frame| self.shared(frame)).collect();
        let callers = self.violations.entry((record.site, record.threw)).or_default();
        let known = callers.entry(record.caller).or_default();
        known.tests.extend(record.tests);
        let counts = if record.r#type == "taken" { &mut known.taken } else { &mut known.counts };
        let count = counts.entry(record.thread).or_default();
        *count = count.saturating_add(record.count.unwrap_or(1).max(1));
        // The greatest, so that the order of the logs does not matter.
        if (&stack, &record.explanation) > (&known.stack, &known.explanation) {
            known.stack = stack;
            known.explanation = record.explanation;
        }
    }

    fn shared(&mut self, frame: &str) -> Arc<str> {
        if let Some(known) = self.frames.get(frame) {
            return known.clone();
        }
        let new = Arc::<str>::from(frame);
        self.frames.insert(new.clone());
        new
    }
}

fn no_log() -> Malformed {
    Malformed::new("it is not a log that -Dthreadcheck.log wrote")
}
