//! javac in JVMs that outlive one compilation. A new JVM takes longer than most tests' own work.

use crate::project::testdata;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};
use std::sync::Mutex;
use xtask::tools::Jdk;

/// It ends when its input is closed, and so with the tests.
struct Server {
    home: PathBuf,
    process: Child,
    answers: BufReader<ChildStdout>,
    _classes: tempfile::TempDir,
}

static IDLE: Mutex<Vec<Server>> = Mutex::new(Vec::new());

impl Server {
    fn start(jdk: &Jdk) -> Self {
        let classes = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let source = testdata("support/CompileServer.java");
        xtask::output(jdk.tool("javac").arg("-d").arg(classes.path()).arg(source)).unwrap();
        let mut java = jdk.tool("java");
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g", "-cp"]);
        java.arg(classes.path()).arg("CompileServer").env("LC_ALL", "C.UTF-8");
        let mut process = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { home: jdk.0.clone(), process, answers, _classes: classes }
    }
}

/// The paths among the arguments have to be absolute.
#[track_caller]
pub(crate) fn compile(jdk: &Jdk, arguments: &[String]) {
    let idle = IDLE.lock().unwrap().extract_if(.., |server| server.home == jdk.0).next();
    let mut server = idle.unwrap_or_else(|| Server::start(jdk));
    writeln!(server.process.stdin.as_mut().unwrap(), "{}", arguments.join("\0")).unwrap();
    let mut answer = String::new();
    server.answers.read_line(&mut answer).unwrap();
    assert!(answer.starts_with("0 "), "javac: {}", answer.replace('\0', "\n"));
    IDLE.lock().unwrap().push(server);
}
