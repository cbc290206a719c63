//! The messages between the agent's `Server` and this process.

use super::wire;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use threadcheck_contracts::Config;
use threadcheck_events::{Detectors, Role};

const FIND: u8 = 1;
const DONE: u8 = 2;
const REWRITE: u8 = 1;

/// In the order of the agent's `Request.Role`.
const ROLES: [Role; 4] = [Role::Own, Role::Library, Role::Framework, Role::Jdk];

/// What the agent says first.
pub(super) struct Jvm {
    /// As for `java -cp`.
    pub(super) class_path: String,
    /// Whether it sends the classes of libraries too.
    pub(super) checks_libraries: bool,
}

pub(super) enum Message {
    Rewrite(Request),
    /// Which of these classes of the JDK, which are loaded already, would get events?
    Choose(Vec<String>),
}

/// A class that is being loaded.
pub(super) struct Request {
    pub(super) loader: u32,
    /// Whether that loader is the one for the class path.
    pub(super) reads_class_path: bool,
    /// The URL of its folder or archive. A class that was made at run time may have none.
    pub(super) location: String,
    /// The path of that, if it is a folder.
    pub(super) folder: String,
    pub(super) role: Role,
    pub(super) gets_checks: bool,
    pub(super) gets_events: bool,
    pub(super) may_add_members: bool,
    pub(super) first_site: i32,
    pub(super) bytes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Answer {
    /// Like `a.B$C`.
    pub(super) name: String,
    pub(super) is_own: bool,
    /// Empty if the class stays as it is.
    pub(super) bytes: Vec<u8>,
    pub(super) has_checks: bool,
    /// The table of the sites of its events, if it has any event.
    pub(super) sites: Vec<u8>,
    /// The classes of the runtime that it names.
    pub(super) needs: Vec<String>,
    pub(super) unchecked: Vec<String>,
    pub(super) unknown: Vec<String>,
    /// The events that were left out. They are sent in one of those two lists.
    pub(super) gaps: Vec<String>,
    /// Whether the agent is to replace this process.
    pub(super) is_last: bool,
}

struct Pipes {
    input: BufReader<Box<dyn Read + Send>>,
    output: BufWriter<Box<dyn Write + Send>>,
}

pub(super) struct Connection(Mutex<Pipes>);

impl Connection {
    pub(super) fn new(input: Box<dyn Read + Send>, output: Box<dyn Write + Send>) -> Self {
        Self(
            Pipes {
                input: BufReader::new(input),
                output: BufWriter::with_capacity(1 << 16, output),
            }
            .into(),
        )
    }

    fn pipes(&self) -> MutexGuard<'_, Pipes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn read_jvm(&self) -> io::Result<Jvm> {
        let input = &mut self.pipes().input;
        Ok(Jvm { class_path: wire::read_text(input)?, checks_libraries: wire::read_flag(input)? })
    }

    /// What this process says first.
    pub(super) fn write_settings(&self, config: &Config, detectors: Detectors) -> io::Result<()> {
        let output = &mut self.pipes().output;
        output.write_all(&[detectors.races, detectors.locks, detectors.blocking].map(u8::from))?;
        wire::write_texts(output, &config.non_blocking_threads)?;
        let allowed = config.allow_blocking_in.iter().map(|method| method.0.clone());
        wire::write_texts(output, &Vec::from_iter(allowed))?;
        let ui_thread = config.ui_thread.as_deref().unwrap_or("auto").trim();
        let ui_thread = if config.forbids_blocking_ui() { ui_thread } else { "" };
        wire::write_bytes(output, ui_thread.as_bytes())?;
        output.flush()
    }

    /// The answer to [`Message::Choose`].
    pub(super) fn write_choices(&self, choices: &[bool]) -> io::Result<()> {
        let choices = Vec::from_iter(choices.iter().copied().map(u8::from));
        let output = &mut self.pipes().output;
        wire::write_bytes(output, &choices)?;
        output.flush()
    }

    pub(super) fn read_message(&self) -> io::Result<Message> {
        let input = &mut self.pipes().input;
        if wire::read_byte(input)? != REWRITE {
            let names = (0..wire::read_number(input)?).map(|_| wire::read_text(input));
            return names.collect::<io::Result<_>>().map(Message::Choose);
        }
        Ok(Message::Rewrite(Request {
            loader: wire::read_number(input)?,
            reads_class_path: wire::read_flag(input)?,
            location: wire::read_text(input)?,
            folder: wire::read_text(input)?,
            role: *ROLES
                .get(usize::from(wire::read_byte(input)?))
                .ok_or(io::ErrorKind::InvalidData)?,
            gets_checks: wire::read_flag(input)?,
            gets_events: wire::read_flag(input)?,
            may_add_members: wire::read_flag(input)?,
            first_site: wire::read_number(input)?.cast_signed(),
            bytes: wire::read_bytes(input)?,
        }))
    }

    /// Asks the loader of the current request for a class's URL and bytes. The JDK's have no bytes.
    pub(super) fn find(&self, class: &str) -> io::Result<(String, Vec<u8>)> {
        let Pipes { input, output } = &mut *self.pipes();
        output.write_all(&[FIND])?;
        wire::write_bytes(output, class.as_bytes())?;
        output.flush()?;
        Ok((wire::read_text(input)?, wire::read_bytes(input)?))
    }

    pub(super) fn answer(&self, answer: &Answer) -> io::Result<()> {
        let output = &mut self.pipes().output;
        output.write_all(&[DONE])?;
        wire::write_bytes(output, answer.name.as_bytes())?;
        output.write_all(&[answer.is_own.into(), answer.has_checks.into()])?;
        wire::write_bytes(output, &answer.bytes)?;
        wire::write_bytes(output, &answer.sites)?;
        for texts in [&answer.needs, &answer.unchecked, &answer.unknown] {
            wire::write_texts(output, texts)?;
        }
        output.write_all(&[answer.is_last.into()])?;
        output.flush()
    }
}
