//! Runs each program in `testdata/programs`, whose expectations stand beside its code.
//!
//! A program is `Name.java`. It may have a folder `Name/` of further sources, in which `library/`
//! goes on the class path, `generator/Generate.java` assembles classes that javac cannot make, and
//! other files go in the current folder. Its first lines may say:
//!
//! - `// jdk: 8 25`: the JDKs that compile and run it, if not just 17;
//! - `// javac: …`, `// instrument: …`, `// java: …`: further options;
//! - `// jars: …`: coordinates of libraries;
//! - `// warns: text`, for each warning that is expected. No other is allowed.
//!
//! A line of output that starts with `unchanged:` must be the same before rewriting.

use crate::project::{Project, jars, testdata};
use std::fs;

fn run(name: &str) {
    let source = testdata(&format!("programs/{name}.java"));
    let text = fs::read_to_string(&source).unwrap();
    let all = |key: &str| -> Vec<_> {
        text.lines().filter_map(|line| line.strip_prefix(&format!("// {key}: "))).collect()
    };
    let option = |key: &str| all(key).join(" ");
    for jdk in all("jdk").first().unwrap_or(&"17").split(' ') {
        let mut project = Project::on(jdk.parse().unwrap()).with_support();
        project.libraries.extend(jars(&option("jars").split_whitespace().collect::<Vec<_>>()));
        let folder = source.with_extension("");
        let (sources, others): (Vec<_>, Vec<_>) = xtask::files(&folder, "")
            .into_iter()
            .partition(|f| f.extension().is_some_and(|e| e == "java"));
        others
            .iter()
            .for_each(|file| _ = project.write(file.file_name().unwrap(), fs::read(file).unwrap()));
        let (generator, sources): (Vec<_>, Vec<_>) =
            sources.into_iter().partition(|file| file.starts_with(folder.join("generator")));
        generator.iter().for_each(|file| project.run_generator(file));
        let (library, mut own): (Vec<_>, Vec<_>) =
            sources.into_iter().partition(|file| file.starts_with(folder.join("library")));
        if !library.is_empty() {
            project.javac_files("library", &["-g"], &library);
            project.libraries.push("library".into());
        }
        own.push(source.clone());
        project.javac_files(
            "classes",
            &format!("-g {}", option("javac")).split_whitespace().collect::<Vec<_>>(),
            &own,
        );

        let instrument = |line: &str| {
            project
                .threadcheck_with_libraries(&format!(
                    "instrument {line} {} --verbose",
                    option("instrument")
                ))
                .ok()
        };
        let ran = instrument("classes -o checked --xml dump.xml");
        let warnings: Vec<_> = ran.stderr.split("warning: ").skip(1).collect();
        let is_expected = |warning: &&str| all("warns").iter().any(|text| warning.contains(text));
        assert!(
            warnings.iter().all(is_expected)
                && all("warns").iter().all(|text| ran.stderr.contains(text)),
            "JDK {jdk}:\n{}",
            ran.stderr
        );

        let launch = format!("{} {name}", option("java"));
        let checked = project.java("checked", &launch).ok().says("expectations met, 0 not");
        let unchanged = |output: &str| {
            output.lines().filter(|line| line.starts_with("unchanged:")).collect::<String>()
        };
        if !unchanged(&checked.stdout).is_empty() {
            assert_eq!(
                unchanged(&checked.stdout),
                unchanged(&project.java("classes", &launch).stdout)
            );
        }

        // These expect checks at the calls of a library, which under the agent has its own.
        if !["CallSites", "Lambdas"].contains(&name) {
            check_at_load_time(&project, &option("instrument"), &launch);
        }

        let classes_in = |folder| {
            let mut all = project.tree(folder);
            all.retain(|file, _| file.extension().is_some_and(|e| e == "class"));
            all
        };
        // Neither our own output as input, nor the number of threads, nor the dump changes the result.
        instrument("checked -o again --jobs 1 --contracts dump.xml");
        assert!(classes_in("again") == classes_in("checked"), "JDK {jdk}: a second run differs");
        project.threadcheck("strip checked").ok();
        assert!(
            classes_in("checked") == project.tree("classes"),
            "JDK {jdk}: strip does not restore the classes"
        );
    }
}

/// The plain classes meet the same expectations under the agent.
fn check_at_load_time(project: &Project, options: &str, launch: &str) {
    let mut run = project.command();
    // The detectors have programs of their own, and one of them takes the place of a preset's checks.
    run.args(["run", "--detect", "none"])
        .args(options.split_whitespace())
        .arg("--")
        .arg(project.jdk.0.join("bin/java"));
    run.args(["-Xverify:all", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-cp"])
        .arg(project.class_path("classes"));
    project
        .run(run.args(launch.split_whitespace()))
        .says("expectations met, 0 not")
        .says("1 JVM checked");
}

macro_rules! programs {
    ($($test:ident: $name:literal,)*) => {
        $(#[test] fn $test() { run($name) })*

        #[test]
        fn every_program_is_listed() {
            let files = fs::read_dir(testdata("programs")).unwrap().map(|file| file.unwrap().path());
            for file in files {
                assert!([$($name),*].contains(&file.file_stem().unwrap().to_str().unwrap()), "{file:?}");
            }
        }
    };
}

programs! {
    advice: "Advice",
    call_sites: "CallSites",
    checked_predicates: "CheckedPredicates",
    code: "Code",
    common_locks: "CommonLocks",
    compiler_made: "CompilerMade",
    concutest: "Concutest",
    configured: "Configured",
    constructors: "Constructors",
    control: "Control",
    event_thread: "EventThread",
    guards: "Guards",
    held_locks: "HeldLocks",
    implementations: "Implementations",
    inheritance: "Inheritance",
    initialisation: "Initialisation",
    jdk_protocols: "JdkProtocols",
    join_points: "JoinPoints",
    lambdas: "Lambdas",
    libraries: "Libraries",
    modern: "Modern",
    odd_code: "OddCode",
    operators: "Operators",
    predicates: "Predicates",
    presets: "Presets",
    required: "Required",
    suppressed: "Suppressed",
    swing_helpers: "SwingHelpers",
    threads: "Threads",
    throwing: "Throwing",
    unshared: "Unshared",
    values: "Values",
}
