//! All that is printed: results on stdout, and diagnostics, progress and status on stderr.

use anstream::AutoStream;
use clap::builder::styling::{AnsiColor, Style};
use clap::{Args, ColorChoice, ValueEnum};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use threadcheck_engine::Stop;
use threadcheck_reader::text::printable;
use threadcheck_reader::{Diagnostic, Diagnostics, Severity};
use threadcheck_report::count;

const SUBJECTS_SHOWN: usize = 8;
const WARNINGS_SHOWN: usize = 40;
/// A run over fewer classes is over before a bar could be read.
const CLASSES_FOR_A_BAR: usize = 5000;

pub(crate) enum Status {
    Clean,
    Findings,
    Failed,
    Unknown,
    /// The exit code of the command that `run` has started.
    Command(u8),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    Junit,
    Sarif,
    Html,
}

#[derive(Args)]
#[command(next_help_heading = "General")]
pub(crate) struct Console {
    /// The format of the result; junit, sarif and html are for findings
    #[arg(long, global = true, value_enum, ignore_case = true, default_value_t = Format::Text)]
    pub(crate) format: Format,
    /// Print no status and no progress; warnings and errors still appear
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Cut no list short
    #[arg(short, long, global = true)]
    pub(crate) verbose: bool,
    /// Exit with 1 if there is a warning, such as of a rule that is left unchecked
    #[arg(long, global = true)]
    pub(crate) deny_warnings: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    color: ColorChoice,
}

/// A reader that has gone away, as `head` does, is no error.
pub(crate) fn print(result: &str) -> Result<(), Stop> {
    match io::stdout().write_all(result.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write to stdout: {error}")).into())
        }
        _ => Ok(()),
    }
}

impl Console {
    fn say(&self, text: &str) {
        let choice = match self.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        _ = AutoStream::new(io::stderr().lock(), choice).write_all(text.as_bytes());
    }

    pub(crate) fn progress(&self, classes: usize) -> Option<ProgressBar> {
        (!self.quiet && classes >= CLASSES_FOR_A_BAR && io::stderr().is_terminal()).then(|| {
            let bar =
                ProgressBar::with_draw_target(Some(classes as u64), ProgressDrawTarget::stderr());
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} classes");
            bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_finish(indicatif::ProgressFinish::AndClear)
        })
    }

    /// For a search whose size is not known.
    pub(crate) fn counter(&self, noun: &str) -> Option<ProgressBar> {
        (!self.quiet && io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template(&format!(
                "{{spinner}} {{human_pos}} {noun} in {{elapsed}}"
            ));
            ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
                .with_finish(indicatif::ProgressFinish::AndClear)
        })
    }

    pub(crate) fn status(&self, line: &str) {
        if !self.quiet {
            self.say(&format!("threadcheck: {}\n", printable(line)));
        }
    }

    /// Prints the diagnostics as text.
    pub(crate) fn warn(&self, diagnostics: &Diagnostics) {
        let (warnings, errors): (Vec<_>, Vec<_>) =
            diagnostics.take().into_iter().partition(|d| d.severity == Severity::Warning);
        let shown = if self.verbose { warnings.len() } else { warnings.len().min(WARNINGS_SHOWN) };
        let mut text: String =
            warnings[..shown].iter().map(|warning| self.render(warning)).collect();
        if shown < warnings.len() {
            text += &format!(
                "... and {}; --verbose shows all\n",
                count(warnings.len() - shown, "more warning")
            );
        }
        text.extend(errors.iter().map(|error| self.render(error)));
        self.say(&text);
    }

    fn render(&self, diagnostic: &Diagnostic) -> String {
        let Diagnostic { severity, place, message, help, quote, relation, subjects, .. } =
            diagnostic;
        let (word, colour) = match severity {
            Severity::Error => ("error", AnsiColor::Red),
            Severity::Warning => ("warning", AnsiColor::Yellow),
        };
        let (loud, bold) = (colour.on_default().bold(), Style::new().bold());
        let mut text = format!("{loud}{word}{loud:#}: {bold}{}{bold:#}\n", printable(message));
        text.extend(place.iter().map(|place| format!("  --> {}\n", printable(place))));
        if let Some([before, after]) =
            quote.as_deref().map(|parts| parts.each_ref().map(|part| printable(part)))
        {
            text += &format!(
                "   | {before}{after}\n   | {}{loud}^{loud:#}\n",
                " ".repeat(before.chars().count())
            );
        }
        let most = if *relation == "used by" { 1 } else { SUBJECTS_SHOWN };
        let shown = if self.verbose { subjects.len() } else { subjects.len().min(most) };
        for (index, subject) in subjects.iter().take(shown).enumerate() {
            let is_cut = index + 1 == shown && shown < subjects.len();
            let more = if is_cut {
                format!(" and {} more", subjects.len() - shown)
            } else {
                String::new()
            };
            text += &format!("  = {relation} {}{more}\n", printable(subject));
        }
        text.extend(help.iter().map(|help| format!("  = help: {}\n", printable(help))));
        text
    }
}
