//! A scratch folder in which a test compiles, rewrites and runs.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use xtask::tools::Jdk;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_threadcheck");

pub(crate) fn testdata(path: &str) -> PathBuf {
    xtask::root().join("testdata").join(path)
}

pub(crate) fn jars(coordinates: &[&str]) -> Vec<PathBuf> {
    xtask::jars::fetch(coordinates).unwrap()
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{:.3000}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub(crate) fn lacks(self, part: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(!all.contains(part), "`{part}` in\n{all:.9000}");
        self
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn says(self, part: &str) -> Self {
        assert!(
            self.stdout.contains(part) || self.stderr.contains(part),
            "no `{part}` in\n{:.9000}\n{:.3000}",
            self.stdout,
            self.stderr
        );
        self
    }
}

pub(crate) struct Project {
    folder: tempfile::TempDir,
    pub(crate) jdk: Jdk,
    /// Relative to the folder, after `classes`.
    pub(crate) libraries: Vec<PathBuf>,
    /// Further folders for the PATH.
    tools: Vec<PathBuf>,
}

impl Project {
    pub(crate) fn new() -> Self {
        Self::on(17)
    }

    pub(crate) fn on(jdk: u32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("threadcheck.jar"), threadcheck_runtime::JAR).unwrap();
        Self {
            folder,
            jdk: Jdk::of(jdk).unwrap(),
            libraries: vec!["threadcheck.jar".into()],
            tools: Vec::new(),
        }
    }

    pub(crate) fn with_provers(self) -> Self {
        Self { tools: xtask::tools::provers().unwrap(), ..self }
    }

    /// Puts `support.*` on the class path, where it is not rewritten.
    pub(crate) fn with_support(mut self) -> Self {
        let sources = ["Check", "Never", "Spy", "Trace"]
            .map(|name| testdata(&format!("support/{name}.java")));
        self.javac_files("support", &["-g", "-source", "8", "-target", "8"], &sources);
        self.libraries.push("support".into());
        self
    }

    /// Adds `all.xml`, which forbids every method to a thread named "forbidden".
    pub(crate) fn with_every_method(self) -> Self {
        self.write("all.xml", fs::read(testdata("support/every-method.xml")).unwrap());
        self
    }

    pub(crate) fn copy_in(&self, folder: &Path, to: &str) {
        for file in xtask::files(folder, "") {
            self.write(
                Path::new(to).join(file.strip_prefix(folder).unwrap()),
                fs::read(&file).unwrap(),
            );
        }
    }

    pub(crate) fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub(crate) fn write(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub(crate) fn read(&self, relative: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(relative)).unwrap()
    }

    pub(crate) fn text(&self, relative: &str) -> String {
        String::from_utf8(self.read(relative)).unwrap()
    }

    /// Every file under a folder.
    pub(crate) fn tree(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path(folder);
        xtask::files(&root, "")
            .iter()
            .map(|file| (file.strip_prefix(&root).unwrap().into(), self.read(file)))
            .collect()
    }

    pub(crate) fn class_path(&self, first: &str) -> OsString {
        xtask::class_path(
            std::iter::once(Path::new(first)).chain(self.libraries.iter().map(PathBuf::as_path)),
        )
        .unwrap()
    }

    pub(crate) fn run(&self, command: &mut Command) -> Ran {
        if command.get_current_dir().is_none() {
            command.current_dir(self.folder.path());
        }
        let output = command.env("LC_ALL", "C.UTF-8").output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        Ran {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// Runs a tool of the JDK. Like the other commands here, it splits `line` at spaces.
    pub(crate) fn tool(&self, name: &str, line: &str) -> Ran {
        self.run(self.jdk.tool(name).args(line.split_whitespace()))
    }

    #[track_caller]
    pub(crate) fn javac_files(&self, out: &str, options: &[&str], files: &[impl AsRef<OsStr>]) {
        fs::create_dir_all(self.path(out)).unwrap();
        let absolute = |path: &Path| self.path(path).display().to_string();
        let entries =
            std::iter::once(Path::new(out)).chain(self.libraries.iter().map(|own| &**own));
        let class_path = xtask::class_path(entries.map(absolute)).unwrap().into_string().unwrap();
        let mut arguments = ["-encoding", "UTF-8", "-proc:none", "-d"].map(String::from).to_vec();
        arguments.extend([absolute(out.as_ref()), "-cp".into(), class_path]);
        arguments.extend(options.iter().map(|&option| option.into()));
        arguments.extend(files.iter().map(|file| absolute(file.as_ref().as_ref())));
        if options.iter().any(|option| option.ends_with("path") || ["-p", "-cp"].contains(option)) {
            // Such an option has paths that are relative to the project's folder.
            self.run(self.jdk.tool("javac").args(arguments)).ok();
        } else {
            crate::compiler::compile(&self.jdk, &arguments);
        }
    }

    /// Writes each source, by its path without `.java`, and compiles them with debug information.
    #[track_caller]
    pub(crate) fn javac(&self, out: &str, sources: &[(&str, &str)]) {
        let files: Vec<_> = sources
            .iter()
            .map(|(name, text)| self.write(format!("src/{name}.java"), text))
            .collect();
        self.javac_files(out, &["-g"], &files);
    }

    /// Runs `Generate.java`, which has ASM and `support/Assembly.java` to write `classes/` with.
    pub(crate) fn run_generator(&self, source: &Path) {
        let path = xtask::class_path([Path::new("."), &jars(&[xtask::jars::ASM])[0]]).unwrap();
        let sources = [source, &testdata("support/Assembly.java")];
        let asm = jars(&[xtask::jars::ASM]).remove(0);
        let arguments =
            [Path::new("-d"), &self.path(""), Path::new("-cp"), &asm, sources[0], sources[1]];
        crate::compiler::compile(&self.jdk, &arguments.map(|own| own.display().to_string()));
        self.run(self.jdk.tool("java").arg("-cp").arg(&path).arg("Generate")).ok();
    }

    /// The same, for the body of its `main`.
    pub(crate) fn generate(&self, statements: &str) {
        let head = "import org.objectweb.asm.*; public class Generate implements Opcodes { public static void main(String[] a) throws Exception {";
        self.run_generator(&self.write("Generate.java", format!("{head} {statements} }} }}")));
    }

    /// A PATH that starts with the binary and the JDK.
    pub(crate) fn search_path(&self) -> OsString {
        let (own, first) = (
            std::env::var_os("PATH").unwrap(),
            [Path::new(BINARY).with_file_name(""), self.jdk.0.join("bin")],
        );
        let all = first.into_iter().chain(std::env::split_paths(&own));
        std::env::join_paths(all.chain(self.tools.iter().cloned())).unwrap()
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(BINARY);
        command.env("JAVA_HOME", &self.jdk.0).env("PATH", self.search_path());
        command
    }

    pub(crate) fn threadcheck(&self, line: &str) -> Ran {
        self.run(self.command().args(line.split_whitespace()))
    }

    /// Runs a script, with the binary and the JDK on its PATH.
    pub(crate) fn shell(&self, script: &str) -> Ran {
        let mut shell = Command::new("bash");
        shell.env("JAVA_HOME", &self.jdk.0).env("PATH", self.search_path());
        self.run(shell.args(["-c", script]))
    }

    /// The same, with the libraries as `--classpath`.
    pub(crate) fn threadcheck_with_libraries(&self, line: &str) -> Ran {
        let libraries = xtask::class_path(&self.libraries).unwrap();
        self.run(self.command().args(line.split_whitespace()).arg("--classpath").arg(libraries))
    }

    /// As `java`, under `threadcheck run` with these options.
    pub(crate) fn under_run(&self, options: &str, classes: &str, line: &str) -> Ran {
        let mut run = self.command();
        run.arg("run").args(options.split_whitespace());
        run.args(["--", "java", "-Xverify:all", "-XX:TieredStopAtLevel=1", "-cp"]);
        self.run(run.arg(self.class_path(classes)).args(line.split_whitespace()))
    }

    pub(crate) fn java(&self, classes: &str, line: &str) -> Ran {
        let mut java = self.jdk.tool("java");
        java.args(["-Xverify:all", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-cp"])
            .arg(self.class_path(classes));
        self.run(java.args(line.split_whitespace()))
    }
}
