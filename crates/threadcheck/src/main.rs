//! The command line: arguments, configuration, diagnostics and progress.

mod commands;
mod console;
mod findings;
mod inputs;
mod job;
mod launching;
mod loading;
mod monitoring;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{
    agent, alias, build, completions, deps, dump, explore, instrument, report, run, runtime, serve,
    strip, verify,
};
use console::{Console, Format, Status};
use job::Job;
use std::num::NonZero;
use std::process::ExitCode;
use threadcheck_reader::Diagnostic;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Deeply nested annotations and hierarchies are followed by recursion, up to their limits.
const STACK_SIZE: usize = 32 << 20;

/// Rewrites JVM classes so that every broken threading rule is reported
#[derive(Parser)]
#[command(
    name = "threadcheck",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  threadcheck run -- mvn test

  threadcheck runtime -o threadcheck.jar
  javac -g -cp threadcheck.jar -d classes App.java
  threadcheck instrument classes
  java -cp classes:threadcheck.jar App

Exit codes: 0 done and clean, 1 findings or denied warnings, 2 could not do the job and wrote
nothing, 3 no findings, but something is unknown."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    console: Console,
    /// Threads to use [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", help_heading = "General")]
    jobs: Option<NonZero<usize>>,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Arguments>),
    Agent(agent::Arguments),
    Runtime(runtime::Arguments),
    Instrument(Box<instrument::Arguments>),
    Dump(dump::Arguments),
    Strip(strip::Arguments),
    Report(report::Arguments),
    Deps(deps::Arguments),
    Alias(alias::Arguments),
    Explore(Box<explore::Arguments>),
    Verify(Box<verify::Arguments>),
    Completions(completions::Arguments),
    #[command(hide = true)]
    Serve(serve::Arguments),
    #[command(hide = true)]
    Build(build::Arguments),
}

fn main() -> ExitCode {
    let Arguments { command, console, jobs } = Arguments::parse();
    let job = Job::new(console);
    let run = || match command {
        Command::Run(arguments) => run::run(&arguments, &job),
        Command::Deps(arguments) => deps::run(&arguments, &job),
        Command::Explore(arguments) => explore::run(&arguments, &job),
        Command::Verify(arguments) => verify::run(&arguments, &job),
        Command::Report(arguments) => report::run(&arguments, &job),
        _ if !matches!(job.console.format, Format::Text | Format::Json) => {
            Err(Diagnostic::error("this format is only for commands that have findings")
                .help("use text or json")
                .into())
        }
        Command::Agent(arguments) => agent::run(&arguments, &job),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Build(arguments) => build::run(&arguments, &job),
        Command::Alias(arguments) => alias::run(&arguments, &job),
        Command::Runtime(arguments) => runtime::run(&arguments, &job),
        Command::Instrument(arguments) => instrument::run(&arguments, &job),
        Command::Dump(arguments) => dump::run(&arguments, &job),
        Command::Strip(arguments) => strip::run(&arguments, &job),
        Command::Completions(arguments) => completions::run(&arguments, Arguments::command()),
    };
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.map_or(0, NonZero::get))
        .stack_size(STACK_SIZE);
    let result = match threads.build() {
        Ok(threads) => threads.install(run),
        Err(error) => Err(Diagnostic::error(format!("cannot start threads: {error}")).into()),
    };
    let status = result.unwrap_or_else(|stop| job.fail(stop));
    ExitCode::from(match status {
        Status::Clean => 0,
        Status::Findings => 1,
        Status::Failed => 2,
        Status::Unknown => 3,
        Status::Command(code) => code,
    })
}
