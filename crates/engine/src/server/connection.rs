//! The messages between the agent's `Server` and this process.

use super::wire;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

const FIND: u8 = 1;
const DONE: u8 = 2;

/// What the agent says first.
pub(super) struct Jvm {
    /// As for `java -cp`.
    pub(super) class_path: String,
    /// Whether it sends the classes of libraries too.
    pub(super) checks_libraries: bool,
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
    pub(super) is_own: bool,
    pub(super) bytes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Answer {
    /// Like `a.B$C`.
    pub(super) name: String,
    pub(super) is_own: bool,
    /// Empty if the class stays as it is.
    pub(super) bytes: Vec<u8>,
    /// The classes of the runtime that it names.
    pub(super) needs: Vec<String>,
    pub(super) unchecked: Vec<String>,
    pub(super) unknown: Vec<String>,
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
        Self(Pipes { input: BufReader::new(input), output: BufWriter::new(output) }.into())
    }

    fn pipes(&self) -> MutexGuard<'_, Pipes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn read_jvm(&self) -> io::Result<Jvm> {
        let input = &mut self.pipes().input;
        Ok(Jvm { class_path: wire::read_text(input)?, checks_libraries: wire::read_flag(input)? })
    }

    pub(super) fn read_request(&self) -> io::Result<Request> {
        let input = &mut self.pipes().input;
        Ok(Request {
            loader: wire::read_number(input)?,
            reads_class_path: wire::read_flag(input)?,
            location: wire::read_text(input)?,
            folder: wire::read_text(input)?,
            is_own: wire::read_flag(input)?,
            bytes: wire::read_bytes(input)?,
        })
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
        output.write_all(&[answer.is_own.into()])?;
        wire::write_bytes(output, &answer.bytes)?;
        for texts in [&answer.needs, &answer.unchecked, &answer.unknown] {
            wire::write_texts(output, texts)?;
        }
        output.write_all(&[answer.is_last.into()])?;
        output.flush()
    }
}
