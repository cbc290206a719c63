//! Runs a prover on one file, within a time limit.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

/// A prover's answer is short, and one that keeps printing must not fill the memory.
const MOST_OUTPUT: u64 = 16 << 20;

pub(super) enum Failure {
    Missing(io::Error),
    Slow,
}

/// The file's name is the last argument. Gives what was printed, followed by any bad exit status.
pub(super) fn run(
    command: &mut Command,
    input: &str,
    ending: &str,
    time_limit: Duration,
) -> Result<String, Failure> {
    let mut attempt = || -> io::Result<Option<String>> {
        let (mut file, mut output) =
            (tempfile::Builder::new().suffix(ending).tempfile()?, tempfile::tempfile()?);
        file.write_all(input.as_bytes())?;
        let mut child = command
            .arg(file.path())
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?)
            .spawn()?;
        let Some(status) = child.wait_timeout(time_limit)? else {
            return child.kill().and(child.wait()).map(|_| None);
        };
        let mut printed = Vec::new();
        output.rewind()?;
        output.take(MOST_OUTPUT).read_to_end(&mut printed)?;
        let ending = if status.success() { String::new() } else { format!("\n{status}") };
        Ok(Some(String::from_utf8_lossy(&printed).into_owned() + &ending))
    };
    attempt().map_err(Failure::Missing)?.ok_or(Failure::Slow)
}

pub(super) fn too_slow(prover: &str, time_limit: Duration) -> String {
    format!(
        "{prover} had no answer after {} s; raise --time-limit, add a @Lemma, or prove it by hand with --emit",
        time_limit.as_secs()
    )
}

/// The start of what a prover printed in place of an answer.
pub(super) fn excerpt(output: &str) -> String {
    output.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(200).collect()
}
