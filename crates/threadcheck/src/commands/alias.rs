use crate::console::{Format, Status};
use crate::inputs::Start;
use crate::job::Job;
use clap::Args;
use std::ffi::OsString;
use std::path::PathBuf;
use threadcheck_contracts::{Config, Selection};
use threadcheck_engine::{Rewriter, Stop};
use threadcheck_explore::{Aliases, Query};
use threadcheck_flow::{Analysis, Budget};
use threadcheck_reader::Classpath;
use threadcheck_reader::Diagnostic;

/// Print what each thread may access, and which statements are not independent
#[derive(Args)]
#[command(after_help = "\
Examples:
  threadcheck alias classes --main app.Bank
  threadcheck alias classes --main app.Bank --at main=Bank.java:31 --at T1=Bank.java:12")]
pub(crate) struct Arguments {
    /// Class files, folders and archives
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    start: Start,
    /// Print the minimal ample sets when each of these threads is about to run its line
    #[arg(long, value_name = "[THREAD=]FILE:LINE", value_delimiter = ',')]
    at: Vec<String>,
    /// Further classes to analyse, as for `java -cp`, or @FILE with such a list
    #[arg(long, visible_alias = "cp", alias = "class-path", value_name = "PATH")]
    classpath: Vec<OsString>,
    /// List only the statements in these: CLASS or CLASS#METHOD, with * and **
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// List no statements in these
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments, job: &Job) -> Result<Status, Stop> {
    let (class, test) = arguments.start.parse()?;
    let program =
        job.open(&arguments.inputs, Classpath::parse(&arguments.classpath, &job.diagnostics))?;
    job.stop_on_errors()?;
    let mut filters = Config::default();
    (filters.include, filters.exclude) = (arguments.include.clone(), arguments.exclude.clone());
    let selection = Selection::new(&filters);
    let shows = |class: &str, method: &str| {
        selection.has_class(class) && selection.has_method(class, method)
    };
    let query = Query { at: &arguments.at, shows: &shows, in_full: job.console.verbose };
    let (text, summary) = Rewriter::stripping(&program).with_all_versions(|world| {
        let analysis =
            Analysis::new(world, world.entry(&class, test.as_deref())?).ok_or_else(|| {
                Diagnostic::error(format!("the analysis is past {}", Budget::default()))
                    .help("start at a --test that reaches less of the program")
            })?;
        let aliases = Aliases::new(world, &analysis, &query)?;
        selection.unmatched().for_each(|warning| job.diagnostics.report(warning));
        let text = match job.console.format {
            Format::Json => aliases.json(&job.diagnostics.unchecked()),
            _ => aliases.text(),
        };
        Ok::<_, Diagnostic>((text, aliases.summary))
    })?;
    job.commit()?;
    job.succeed_with(&text, &summary)
}
