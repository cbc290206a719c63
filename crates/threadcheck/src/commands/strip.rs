use super::instrument::Files;
use crate::console::{Console, Status, Stop, stop_on_errors};
use crate::inputs;
use clap::Args;
use threadcheck_reader::{Classpath, Diagnostics};
use threadcheck_report::count;
use threadcheck_writer::{Action, Staging};

/// Restore the original classes, byte for byte
#[derive(Args)]
#[command(after_help = "Example:\n  threadcheck strip checked.jar -o app.jar")]
pub(crate) struct Arguments {
    #[command(flatten)]
    files: Files,
}

pub(crate) fn run(
    arguments: &Arguments,
    console: &Console,
    diagnostics: &Diagnostics,
) -> Result<Status, Stop> {
    let program = inputs::open(&arguments.files.inputs, Classpath::default(), diagnostics)?;
    let staging = Staging::default();
    let totals = arguments.files.stage(&program, Action::Strip, Some(false), console, &staging);
    stop_on_errors(diagnostics)?;
    staging.commit()?;
    let status =
        format!("restored {} of {}", totals.classes_changed, count(totals.classes, "class"));
    console.succeed(diagnostics, &[status], totals)
}
