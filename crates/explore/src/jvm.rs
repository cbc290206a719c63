//! Starts the JVMs that run the scheduler, and passes jobs to them and their replies back.

use crate::reply::Reply;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;
use threadcheck_reader::Diagnostic;
use threadcheck_scratch::Process;

/// The scheduler keeps the time limit itself. If it is this much late, it has hung.
const GRACE: Duration = Duration::from_secs(30);
const OUTPUT_SHOWN: u64 = 4000;
const TOOL_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// How a JVM is started.
pub struct Launch {
    pub agent: PathBuf,
    /// The jar with the JDK's rewritten core.
    pub patch: PathBuf,
    pub class_path: OsString,
    /// Whether a class needs the preview features of its Java version.
    pub has_previews: bool,
    /// The user's options.
    pub arguments: Vec<OsString>,
}

impl Launch {
    pub(crate) fn is_debugged(&self) -> bool {
        self.arguments.iter().any(|argument| argument.to_string_lossy().contains("jdwp"))
    }

    fn command(&self) -> io::Result<Command> {
        let home = threadcheck_jdk::home()?;
        let version = threadcheck_jdk::version(&home)
            .unwrap_or(if home.join("lib/modules").is_file() { 17 } else { 8 });
        let mut command = Command::new(home.join("bin/java"));
        // Under `threadcheck run`, its agent comes first in this variable, and would take the place of ours.
        let inherited = std::env::var(TOOL_OPTIONS).unwrap_or_default();
        if let Some((_, rest)) = inherited.split_once("threadcheck-agent.jar") {
            command.env(TOOL_OPTIONS, rest.trim_start_matches('"'));
        }
        let with_path = |start: &str, path: &PathBuf| {
            OsString::from_iter([start.into(), path.as_os_str().to_owned()])
        };
        if version == 8 {
            command.arg(with_path("-Xbootclasspath/p:", &self.patch));
        } else {
            command.arg(with_path("--patch-module=java.base=", &self.patch));
            // The JVM would print a warning for each intrinsic that is no longer a synchronized method.
            command.args(["-XX:+UnlockDiagnosticVMOptions", "-XX:-CheckIntrinsics"]);
            command.arg("--add-exports=java.base/threadcheck.scheduler=ALL-UNNAMED");
        }
        command.arg(with_path("-javaagent:", &self.agent));
        // The second compiler would put its own code in place of some of the JDK's methods, without their hooks.
        command.args([
            "-ea",
            "-XX:TieredStopAtLevel=1",
            "-XX:-OmitStackTraceInFastThrow",
            "-XX:-UsePerfData",
        ]);
        command.args(["-Djava.awt.headless=true", "-Djdk.attach.allowAttachSelf=true"]);
        let given = self.arguments.iter().map(|argument| argument.to_string_lossy());
        let names_collector =
            |option: &str| option.starts_with("-XX:+Use") && option.ends_with("GC");
        if !given.chain(inherited.split(' ').map(Into::into)).any(|option| names_collector(&option))
        {
            command.arg("-XX:+UseSerialGC");
        }
        // A biased header has no room for a hash code.
        command.args((version < 15).then_some("-XX:-UseBiasedLocking"));
        if version >= 19 {
            // Each virtual thread is then a thread of its own.
            command.args(["-XX:+UnlockExperimentalVMOptions", "-XX:-VMContinuations"]);
        }
        command.args(self.has_previews.then_some("--enable-preview"));
        command.args(&self.arguments);
        // These come last, so that neither an argument nor the environment turns the rules off.
        command.args([
            "-Dthreadcheck.mode=log",
            "-Dthreadcheck.log=",
            "-Dthreadcheck.coverage=false",
        ]);
        command.args(["-Dthreadcheck.junit=off", "-Dthreadcheck.exploring=true"]);
        command.arg("-cp").arg(&self.class_path).arg("threadcheck.explore.Main");
        Ok(command)
    }
}

/// A JVM's number.
pub(crate) type Lane = usize;

enum Heard {
    Reply(serde_json::Result<Box<Reply>>),
    /// With what it has printed that was no reply, such as why it cannot start.
    End(Vec<u8>),
}

struct Jvm {
    process: Process,
    input: ChildStdin,
    errors: File,
}

pub(crate) struct Jvms<'l> {
    launch: &'l Launch,
    all: Vec<Option<Jvm>>,
    sender: Sender<(Lane, Heard)>,
    heard: Receiver<(Lane, Heard)>,
}

fn listen(lane: Lane, output: impl Read + Send + 'static, sender: Sender<(Lane, Heard)>) {
    std::thread::spawn(move || {
        let mut chatter = Vec::new();
        for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
            if let Some(json) = line.strip_prefix(b"threadcheck ") {
                _ = sender.send((lane, Heard::Reply(serde_json::from_slice(json))));
            } else if (chatter.len() as u64) < OUTPUT_SHOWN {
                chatter.extend(line);
                chatter.push(b'\n');
            }
        }
        _ = sender.send((lane, Heard::End(chatter)));
    });
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

impl<'l> Jvms<'l> {
    pub(crate) fn new(launch: &'l Launch) -> Self {
        let (sender, heard) = channel();
        Self { launch, all: Vec::new(), sender, heard }
    }

    /// It takes jobs at once, and does them when it is up.
    pub(crate) fn start(&mut self) -> Result<Lane, Diagnostic> {
        let lane = self.all.len();
        let start = || -> io::Result<Jvm> {
            let errors = tempfile::tempfile()?;
            let mut command = self.launch.command()?;
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
            if !self.launch.is_debugged() {
                command.stderr(errors.try_clone()?);
            }
            // If threadcheck is killed, the JVM sees its stdin close, and halts.
            let mut process = Process::spawn(&mut command).map_err(|why| {
                io::Error::other(format!("{}: {why}", command.get_program().display()))
            })?;
            let pipes = process.stdin.take().zip(process.stdout.take());
            let (input, output) = pipes.ok_or_else(|| io::Error::other("it has no pipes"))?;
            listen(lane, output, self.sender.clone());
            Ok(Jvm { process, input, errors })
        };
        let jvm = start().map_err(|why| {
            Diagnostic::error(format!("cannot run a JVM: {why}"))
                .help("set JAVA_HOME to a JDK that can run the program")
        })?;
        self.all.push(Some(jvm));
        Ok(lane)
    }

    pub(crate) fn stop(&mut self, lane: Lane) {
        self.all[lane] = None;
    }

    /// Keeps the program's threads, of which only one runs at a time, on the core with this number. A switch
    /// between cores has to wake one up, which takes ten times as long. The compiler's threads stay free.
    #[cfg(target_os = "linux")]
    pub(crate) fn pin(&self, lane: Lane, thread: &str, core: usize) {
        use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_setaffinity};
        let Some((jvm, allowed)) = self.all[lane].as_ref().zip(sched_getaffinity(None).ok()) else {
            return;
        };
        let is_its_own =
            PathBuf::from(format!("/proc/{}/task/{thread}", jvm.process.id())).exists();
        let Some(thread) = thread.parse().ok().and_then(Pid::from_raw).filter(|_| is_its_own)
        else {
            return;
        };
        let cores = Vec::from_iter((0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)));
        let mut one = CpuSet::new();
        // Other runs at the same time are likely to start at another.
        one.set(cores[(std::process::id() as usize + core) % cores.len()]);
        _ = sched_setaffinity(Some(thread), &one);
    }

    #[cfg(not(target_os = "linux"))]
    pub(crate) fn pin(&self, _: Lane, _: &str, _: usize) {}

    pub(crate) fn send(&mut self, lane: Lane, job: &[u8]) {
        if let Some(jvm) = &mut self.all[lane] {
            // A write fails only if the JVM has ended, which `receive` tells.
            _ = jvm.input.write_all(job);
        }
    }

    /// The next reply of any JVM. `limit` is that of the jobs.
    pub(crate) fn receive(&mut self, limit: Duration) -> Result<(Lane, Reply), Diagnostic> {
        let failed =
            |why: &str| Diagnostic::error(format!("the scheduler failed: {}", on_one_line(why)));
        loop {
            let next = match self.launch.is_debugged() {
                true => self.heard.recv().ok(),
                false => self.heard.recv_timeout(limit + GRACE).ok(),
            };
            let (lane, heard) = next.ok_or_else(|| failed("it did not stop at the time limit"))?;
            let Some(jvm) = &mut self.all[lane] else { continue };
            return match heard {
                Heard::Reply(Err(why)) => Err(failed(&why.to_string())),
                Heard::Reply(Ok(reply)) => match (&reply.crash, &reply.problem) {
                    (Some(trace), _) => Err(failed(trace)),
                    (_, Some(problem)) => Err(Diagnostic::error(problem.clone())),
                    _ => Ok((lane, *reply)),
                },
                Heard::End(chatter) => Err(jvm.why_it_ended(chatter)),
            };
        }
    }

    /// For a JVM that is the only one with a job.
    pub(crate) fn ask(
        &mut self,
        lane: Lane,
        job: &[u8],
        limit: Duration,
    ) -> Result<Reply, Diagnostic> {
        self.send(lane, job);
        Ok(self.receive(limit)?.1)
    }
}

impl Jvm {
    fn why_it_ended(&mut self, mut said: Vec<u8>) -> Diagnostic {
        let status =
            self.process.wait().map_or_else(|why| why.to_string(), |status| status.to_string());
        let errors = &mut self.errors;
        _ = errors.rewind().and_then(|()| errors.take(OUTPUT_SHOWN).read_to_end(&mut said));
        let said = on_one_line(&String::from_utf8_lossy(&said));
        let reason = if said.is_empty() { status } else { format!("{said} ({status})") };
        Diagnostic::error(format!("the JVM ended without a result: {reason}")).help(
            "--jvm-arg passes an option to it, such as --jvm-arg=-Xmx256m under a memory limit",
        )
    }
}
