use crate::console::Status;
use crate::findings::{Findings, doubt_if_unchecked};
use crate::inputs::{Sources, Start};
use crate::job::Job;
use crate::launching;
use crate::loading::server_command;
use clap::{Args, ValueEnum, value_parser};
use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use threadcheck_contracts::Detector;
use threadcheck_engine::{self as engine, Describe, Pipeline, Stop};
use threadcheck_explore::{Reductions, Schedule, Search, Subject};
use threadcheck_reader::Diagnostic;
use threadcheck_reader::descriptor::binary_name;
use threadcheck_writer::{Kind, Role, survey};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Reduction {
    Ample,
    Races,
    Locks,
    Pools,
    Sleep,
    Dynamic,
}

/// Run a concurrent program or JUnit test under every schedule that can differ
#[derive(Args)]
#[command(after_help = "\
Examples:
  threadcheck explore classes --main app.Transfer
  threadcheck explore classes test-classes --test app.CacheTest#loadsOnce --classpath 'lib/*'
  threadcheck explore classes --replay threadcheck-schedules/Transfer-1.json

It exits with 0 only if the search was complete, and with 3 if it found nothing but was not.")]
pub(crate) struct Arguments {
    /// Class files, folders and archives
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    start: Start,
    /// Repeat the schedule of a finding, with the settings that it was found with
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "all", "outputs", "allow_races", "long_timeout", "arguments"])]
    replay: Option<PathBuf>,
    /// Have the replay wait for a debugger on this port of localhost
    #[arg(long, value_name = "PORT", requires = "replay")]
    debug: Option<u16>,
    /// The folder for each finding's schedule
    #[arg(long, value_name = "DIR", default_value = "threadcheck-schedules")]
    schedules: PathBuf,
    /// Search to the end, instead of stopping soon after the first finding
    #[arg(long)]
    all: bool,
    /// List each different output of the program
    #[arg(long)]
    outputs: bool,
    /// Do not report data races; their interleavings are still explored
    #[arg(long)]
    allow_races: bool,
    /// Try every interleaving, also those that cannot differ
    #[arg(long)]
    no_reduction: bool,
    #[arg(
        long,
        hide = true,
        value_delimiter = ',',
        default_value = "ample,races,locks,pools,sleep,dynamic"
    )]
    reductions: Vec<Reduction>,
    /// Search only part I of N; the program is safe if all N are
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard, hide_default_value = true)]
    shard: (u16, u16),
    /// How many JVMs search at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jvms: Option<NonZero<u8>>,
    /// Stop each test after this time
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u32).range(1..=1_000_000))]
    time_limit: u32,
    /// Give up a schedule that has more steps than this
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    max_steps: u32,
    /// A library's timeout this long expires only when no thread can run, and a shorter one at any time
    #[arg(long, value_name = "MILLIS", default_value_t = 1000, value_parser = value_parser!(u32).range(..=2_000_000_000))]
    long_timeout: u32,
    /// An option for the JVM, such as -Dname=value
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    jvm_arg: Vec<OsString>,
    /// The arguments of `main`
    #[arg(last = true, value_name = "ARGUMENT")]
    arguments: Vec<String>,
    /// Count these classes as own code, beside the inputs and the folders on the class path
    #[arg(long, value_name = "PATTERN")]
    own: Vec<String>,
    /// The one case of a JUnit test to run, as JUnit names it
    #[arg(long, hide = true)]
    test_id: Option<String>,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    findings: Findings,
}

fn shard(text: &str) -> Result<(u16, u16), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(own, all)| own.trim().parse().ok().zip(all.trim().parse().ok()));
    numbers
        .filter(|(own, all)| (1..=*all).contains(own))
        .ok_or("expected I/N with I from 1 to N, such as 2/4")
}

impl Arguments {
    fn subject(&self, replay: Option<&Schedule>) -> Result<Subject, Diagnostic> {
        match (replay, self.start.parse_with_whole_classes()) {
            (Some(Schedule { subject, .. }), Ok((class, test)))
                if class != subject.class
                    || test != subject.test && test.as_deref() != Some("") =>
            {
                let test = subject.test.as_ref().map_or(String::new(), |test| format!("#{test}"));
                let error =
                    Diagnostic::error(format!("this schedule is for {}{test}", subject.class));
                Err(error.help("leave out --main and --test"))
            }
            (Some(schedule), _) => Ok(schedule.subject.clone()),
            (None, start) => start.map(|(class, test)| Subject {
                class,
                test,
                test_id: self.test_id.clone(),
                arguments: self.arguments.clone(),
                long_timeout_millis: self.long_timeout,
                outputs: self.outputs,
                races: !self.allow_races,
            }),
        }
    }
}

pub(crate) fn run(arguments: &Arguments, job: &Job) -> Result<Status, Stop> {
    let replay = arguments.replay.as_deref().map(Schedule::read).transpose()?;
    job.staging.protect(Role::Schedule, &arguments.replay);
    let mut subject = arguments.subject(replay.as_ref())?;
    let mut baseline = arguments.findings.begin("explore", job)?;
    job.staging.expect_folder(&arguments.schedules)?;
    let sources = engine::Sources { own: arguments.own.clone(), ..arguments.sources.to_engine() };
    let (program, config) = sources.clone().open(&arguments.inputs, job)?;
    subject.races &= replay.is_some() || config.detects(Detector::Races);
    let pipeline =
        Pipeline::with_monitors(&program, &config, &engine::Thinning::None)?.with_requirements();
    let rewriter = pipeline.rewriter(Describe::Nothing);
    pipeline.finish(survey(&rewriter).dump, Describe::Nothing);
    job.stop_on_errors()?;

    let folder = threadcheck_scratch::PrivateFolder::create()
        .map_err(|why| Diagnostic::error(format!("cannot use the temporary folder: {why}")))?;
    // The server would find by itself only the monitors that are in folders.
    let monitors = pipeline.monitor_names().map(binary_name).collect();
    let mut server = server_command(&engine::Sources { monitors, ..sources }, job)?;
    server.push("--schedules".into());
    let mut jvm_arguments = arguments.jvm_arg.clone();
    if let Some(port) = arguments.debug {
        let agent = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y";
        jvm_arguments.push(format!("{agent},address=localhost:{port}").into());
        eprintln!("threadcheck: waiting for a debugger on localhost:{port}");
    }
    let launch = launching::prepare(&program, server, jvm_arguments, folder.path())?;

    let counter = job.console.counter("schedules");
    let uses = |reduction| !arguments.no_reduction && arguments.reductions.contains(&reduction);
    let search = Search {
        subject: &subject,
        replay: replay.as_ref(),
        reductions: Reductions {
            ample: uses(Reduction::Ample),
            races: uses(Reduction::Races),
            locks: arguments.reductions.contains(&Reduction::Locks),
            pools: uses(Reduction::Pools),
            sleep: uses(Reduction::Sleep),
            dynamic: uses(Reduction::Dynamic),
        },
        // A known finding must not end the search for new ones.
        all: arguments.all || arguments.findings.has_baseline(),
        seconds: arguments.time_limit,
        most_steps: arguments.max_steps,
        shard: arguments.shard,
        jobs: arguments
            .jvms
            .map(NonZero::from)
            .or(std::thread::available_parallelism().ok())
            .map_or(1, NonZero::get),
        launch: &launch,
        progress: &|schedules| counter.iter().for_each(|counter| counter.inc(schedules)),
    };
    let verdict = rewriter.with_world(|world| search.run(world))?;
    job.protect_class_path(&program);
    drop(counter);
    let left_out = !job.diagnostics.unchecked().is_empty();
    let (mut report, schedules) =
        verdict.report(&arguments.schedules, &mut baseline, left_out, job.console.verbose);
    doubt_if_unchecked(&mut report, job);
    for (file, text) in &schedules {
        job.staging.claim(file, Kind::Schedule)?;
        job.staging.write(file, text.as_bytes())?;
    }
    arguments.findings.publish(report, &baseline, job)
}
