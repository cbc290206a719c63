//! `threadcheck explore`, on the programs in `testdata/schedules`, whose expectations stand beside them.

use crate::cases::cases;
use crate::project::{Project, Ran, testdata};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

/// Fills `classes`. Each set of sources is compiled once for all the tests.
pub(crate) fn compiled_once(project: &Project, jdk: u32, sources: &[PathBuf]) {
    type Classes = Arc<OnceLock<BTreeMap<PathBuf, Vec<u8>>>>;
    static COMPILED: Mutex<BTreeMap<(u32, Vec<PathBuf>), Classes>> = Mutex::new(BTreeMap::new());
    let key = (jdk, [sources, &project.libraries].concat());
    let classes = COMPILED.lock().unwrap().entry(key).or_default().clone();
    let compile = || {
        project.javac_files("classes", &["-g"], sources);
        project.tree("classes")
    };
    for (file, bytes) in classes.get_or_init(compile) {
        project.write(Path::new("classes").join(file), bytes);
    }
}

pub(crate) fn compiled(jdk: u32, name: &str) -> Project {
    let project = Project::on(jdk);
    compiled_once(
        &project,
        jdk,
        &["Harness", name].map(|name| testdata(&format!("schedules/{name}.java"))),
    );
    project
}

/// A nested class or a method, whose comment is like `finds: one part; another`.
pub(crate) struct Case {
    pub(crate) name: String,
    word: String,
    parts: Vec<String>,
}

impl Case {
    pub(crate) fn parse(name: &str, comment: &str) -> Option<Self> {
        let (word, parts) = comment.split_once(':')?;
        let parts = parts.trim().split_terminator("; ").map(Into::into).collect();
        Some(Self { name: name.into(), word: word.into(), parts })
    }

    pub(crate) fn options(&self) -> &'static str {
        match &*self.word {
            "prints" => "--outputs --format json",
            "diverges" => "--time-limit 2",
            "passes" => "--allow-unknown --time-limit 2",
            "unknown" => "--max-steps 20000 --time-limit 5",
            _ => "",
        }
    }

    pub(crate) fn check(self, ran: Ran) {
        let ran = match &*self.word {
            "prints" => {
                let expected = serde_json::json!(BTreeSet::from_iter(self.parts));
                return assert_eq!(ran.ok().json()["outputs"], expected);
            }
            "passes" => {
                ran.ok().lacks("did not recur").lacks("not deterministic").lacks("cannot run")
            }
            "diverges" => ran.exits(3).says("did something else under the same schedule"),
            "safe" => ran.ok().says("safe: no finding"),
            "finds" => ran.exits(1),
            "unknown" => ran.exits(3),
            other => panic!("`{other}` is no expectation"),
        };
        self.parts.iter().fold(ran, |ran, part| ran.says(part));
    }
}

fn cases_in(file: &str) -> Vec<Case> {
    let text = std::fs::read_to_string(testdata(&format!("schedules/{file}.java"))).unwrap();
    let case = |line: &str| {
        let (class, comment) = line.split_once(" extends Harness { // ")?;
        Case::parse(class.rsplit(' ').next()?, comment)
    };
    text.lines().filter_map(case).collect()
}

fn case(file: &str, name: &str) -> Case {
    cases_in(file).into_iter().find(|case| case.name == name).unwrap()
}

/// The first case's name, and that of every `step`th after it.
fn names(file: &str, step: usize) -> Vec<String> {
    cases_in(file).into_iter().step_by(step).map(|case| case.name).collect()
}

fn is_found_and_repeated_and_its_twin_is_safe(name: &str) {
    let project = compiled(17, "Classics");
    let found = project
        .threadcheck(&format!("explore classes --test Classics${name}#broken --format json"))
        .exits(1);
    let parts = case("Classics", name).parts;
    let finding = &parts.iter().fold(found, |found, part| found.says(part)).json()["findings"][0];
    let schedule = finding["schedule"].as_str().unwrap();
    let again = project
        .threadcheck(&format!("explore classes --format json --replay {schedule}"))
        .exits(1)
        .json();
    let story = |finding: &serde_json::Value| {
        ["message", "steps", "interleaving"].map(|key| finding[key].clone())
    };
    assert_eq!(
        (story(&again["findings"][0]), &again["schedules"], &again["complete"]),
        (story(finding), &1.into(), &true.into())
    );
    project.threadcheck(&format!("explore classes --test Classics${name}#fixed")).ok().says("safe");
}

fn meets_expectations(jdk: u32, file: &'static str) -> impl Fn(&str) {
    move |name| {
        let case = case(file, name);
        let line = format!("explore classes --test {file}${name}#fixed {}", case.options());
        case.check(compiled(jdk, file).threadcheck(&line));
    }
}

cases! {
    classics, is_found_and_repeated_and_its_twin_is_safe, names("Classics", 1),
    [LostUpdate, VolatileCounter, LockOrder, MissedNotify, Philosophers, BoundedBuffer,
     IfInsteadOfWhile, CheckThenAct, SpinHidesFailure, DoubleCheckedLocking, LazySingleton,
     SharedArrayList, UnlockedIteration, SleepAsSynchronisation, UnlockOutsideFinally,
     ReadLockUpgrade, WriteUnderReadLock, NestedMonitor, EarlyCountDown, PoolStarvation,
     TasksShareCounter, SwallowedInterrupt, SemaphoreOverRelease, Peterson, SpinLock, Aba,
     ParkWithoutLoop, IgnoredTimeout, EscapingThis, InitialiserCycle, UnguardedFastPath,
     MissingBarrier]
}

cases! {
    features, meets_expectations(17, "Features"), names("Features", 1),
    [StaticsAreFresh, InterfaceState, SharedInitialiser, FailedInitialiser, MonitorLeftByThrow,
     NotifyPicksAny, TimeoutsCanExpire, Interrupts, ThreadsAsTheProgramSeesThem, DaemonMayWait,
     Handles, UpdateFunctions, Queues, Futures, Stages, ReadersShare, LockedByIdentity, WideValues,
     SeesNames, PredicateReadsState, Confined, RaceThroughView, RaceInCopy, RaceInLookUp,
     SwallowedAssertion, SpinsForEver, CountingLoopHidesNothing, Exits, Endless, BlocksInTheJdk,
     ThreadOfTheJdk, Chance, Clock, Diverges]
}

cases! {
    libraries, meets_expectations(17, "Libraries"), names("Libraries", 1),
    [IteratedWrapper, CopiedWrapper, Formatted, PrintedInsideAMap, HashedKey, StoredElement,
     InnerArray, EntryInAFunction, CollectedInto, SecondSource, DuplicateBuffer, FormattedInto,
     Halves, OnlyLookedAt, ReaderBehindAWriter, UnequalDemands, SleepOutlastsATimeout,
     TimeoutsInOrder, ClearWaitsForCompute, PoolsQueue, AssertionInAStage, HandOverInAPhaser]
}

cases! {
    features_on_8, meets_expectations(8, "Features"), names("Features", 3),
    [StaticsAreFresh, FailedInitialiser, TimeoutsCanExpire, DaemonMayWait, Queues, ReadersShare,
     SeesNames, RaceThroughView, SwallowedAssertion, Exits, ThreadOfTheJdk, Diverges]
}

cases! {
    features_on_25, meets_expectations(25, "Features"), names("Features", 4),
    [StaticsAreFresh, MonitorLeftByThrow, ThreadsAsTheProgramSeesThem, Queues, LockedByIdentity,
     Confined, SwallowedAssertion, Endless, Clock]
}

cases! {
    libraries_on_25, meets_expectations(25, "Libraries"), names("Libraries", 3),
    [IteratedWrapper, PrintedInsideAMap, InnerArray, SecondSource, Halves, UnequalDemands,
     ClearWaitsForCompute, HandOverInAPhaser]
}

cases! {
    real_classes, meets_expectations(17, "RealClasses"), names("RealClasses", 1),
    [CopyOfAConcurrentMap, PutAllIsNotAtomic, CancelInterruptsOnlyItsTask, RecursiveUpdate,
     SubclassInAnInitialiser, CommonPoolReusesAWorker, OnlyRead, LockInTheCommonPool,
     RetryAfterATimeout, Watchdogs, WatchdogOfARealHang, JoinLetsGoOfTheThread,
     SettingsAreFresh, StaticWithoutAnInitialiser, DefaultLocale, QueueThatRefuses, Timers,
     Shuffled, SeveralValuesAreTried, TimeOfDay, BugBehindTheClock, SleepsUntilInterrupted,
     EarlyBugInALongTest, EarlyDeadlockInALongTest, ManyThreadsAndSteps, SuppressedExceptions,
     OrderedByUnsafe, PhaserAndStampedLock, OwnSynchroniser, ParallelStream, SeesAWaiter,
     PoolInAnInitialiser, LeftInAFile, ReadsAFile, WritesAChannel, WatchdogInATask,
     FindsItselfInTheSystemLoader, StringOfAChangingArray, OtherPartsOfAnArray, ComparedArrays,
     TornClone, ShutdownHook, SeesModifiers, CountsInALogger, ClearedReference]
}

cases! {
    real_classes_on_8, meets_expectations(8, "RealClasses"), names("RealClasses", 5),
    [CopyOfAConcurrentMap, CommonPoolReusesAWorker, WatchdogOfARealHang, QueueThatRefuses,
     BugBehindTheClock, SuppressedExceptions, SeesAWaiter, WatchdogInATask, TornClone]
}

cases! {
    real_classes_on_25, meets_expectations(25, "RealClasses"), names("RealClasses", 4),
    [CopyOfAConcurrentMap, SubclassInAnInitialiser, RetryAfterATimeout, SettingsAreFresh, Timers,
     BugBehindTheClock, ManyThreadsAndSteps, OwnSynchroniser, LeftInAFile,
     FindsItselfInTheSystemLoader, TornClone, ClearedReference]
}

cases! {
    recent, meets_expectations(25, "Recent"), names("Recent", 1),
    [VirtualThreads, VarHandles, PoolAsResource, ThreadPerTask, PublishedOpaquely]
}

#[test]
fn findings_read_well_and_an_unknown_result_passes_in_no_format() {
    let project = compiled(17, "Classics");
    let text = |class: &str| {
        project
            .threadcheck(&format!("explore classes --test Classics${class}#broken"))
            .exits(1)
            .stdout
    };
    insta::assert_snapshot!(
        "findings",
        ["LockOrder", "LostUpdate", "UnguardedFastPath"].map(text).join("\n")
    );

    let unknown = |format: &str| {
        project
            .threadcheck(&format!(
                "explore classes --test Classics$Aba#fixed --max-steps 5 --format {format}"
            ))
            .exits(3)
    };
    assert_eq!(unknown("json").json()["complete"], false);
    unknown("sarif").says("toolExecutionNotifications").says("longer than 5 steps");
    unknown("junit").says("<error type=\"unknown\"").says("errors=\"1\"");
    unknown("html").says("longer than 5 steps");

    let with_baseline = |rest: &str| {
        project
            .threadcheck(&format!("explore classes --baseline known.json --test Classics${rest}"))
    };
    with_baseline("LostUpdate#broken --update-baseline").ok();
    with_baseline("LostUpdate#broken").ok().says("no new finding").says("2 in the baseline");
    with_baseline("LockOrder#broken").exits(1);
    project
        .threadcheck("explore classes --test Classics$DoubleCheckedLocking#broken --allow-races")
        .ok()
        .says("--allow-races");
}

#[test]
fn shards_share_the_work_and_miss_nothing() {
    let project = compiled(17, "Workloads");
    let run = |shard: &str| {
        project.threadcheck(&format!("explore classes --test Workloads$Orders#fixed --outputs --format json --shard {shard}")).ok().json()
    };
    let outputs = |result: &serde_json::Value| -> Vec<String> {
        serde_json::from_value(result["outputs"].clone()).unwrap()
    };
    let (whole, parts) = (run("1/1"), ["1/3", "2/3", "3/3"].map(run));
    assert_eq!(outputs(&whole).len(), 560);
    assert_eq!(
        BTreeSet::from_iter(parts.iter().flat_map(outputs)),
        BTreeSet::from_iter(outputs(&whole))
    );
    assert!(parts.iter().all(|part| outputs(part).len() < 400));
    project.threadcheck("explore classes --main A --shard 0/3").exits(2).says("from 1 to N");
}

#[test]
fn several_jvms_together_miss_nothing() {
    let project = compiled(17, "Workloads");
    let line = "explore classes --test Workloads$LongOrders#fixed --outputs --format json --jvms 3";
    assert_eq!(project.threadcheck(line).ok().json()["outputs"].as_array().unwrap().len(), 560);
}

#[test]
fn a_schedule_that_does_not_fit_says_so() {
    let project = Project::new();
    let compile = |body: &str| {
        let source = format!(
            "class A {{ static volatile int n; public static void main(String[] a) {{ new Thread(() -> n = 1).start(); {body} }} }}"
        );
        project.javac("classes", &[("A", &source)]);
    };
    compile("assert n == Integer.parseInt(a[0]);");
    project
        .threadcheck("explore classes --main A --schedules found -- 1")
        .exits(1)
        .says("--replay found/A-1.json");
    let (stored, replay) = (project.text("found/A-1.json"), |text: &str| -> Ran {
        project.write("edited.json", text);
        project.threadcheck("explore classes --replay edited.json")
    });
    replay(&format!("\u{feff}{}", stored.replace(',', ",\r\n"))).exits(1).says("AssertionError");
    replay(&stored.replace("\"version\":2", "\"version\":3"))
        .exits(2)
        .says("version 3 of the schedule format");
    replay(&stored[..40]).exits(2).says("this is no schedule");
    replay(&stored.replace("\"turns\":[", "\"turns\":[200,")).exits(2).says("each turn has three");
    project
        .threadcheck("explore classes --main B --replay found/A-1.json")
        .exits(2)
        .says("this schedule is for A");
    compile("n = 2; n = 3;");
    replay(&stored).exits(3).says("no longer follows");
    project
        .threadcheck("explore classes --test A#absent")
        .exits(2)
        .says("has no method `void absent()`");
    project
        .threadcheck("explore classes --main A --jvm-arg -Xmx1k")
        .exits(2)
        .says("the JVM ended without a result");
}

#[cfg(target_os = "linux")]
#[test]
fn neither_the_time_limit_nor_a_kill_leaves_a_jvm() {
    let project = compiled(17, "Workloads");
    let mark = format!("-Dmark={}", project.path("").display());
    let is_running = || {
        let lines = std::fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|process| std::fs::read(process.path().join("cmdline")).ok());
        lines
            .map(|line| String::from_utf8_lossy(&line).into_owned())
            .any(|line| line.contains(&mark) && line.contains("explore.Main"))
    };
    let becomes = |wanted: bool| {
        (0..600).any(|_| {
            is_running() == wanted || (std::thread::sleep(Duration::from_millis(50)), false).1
        })
    };
    let line =
        format!("explore classes --test Workloads$Contended#fixed --no-reduction --jvm-arg {mark}");
    project
        .threadcheck(&format!("{line} --time-limit 1"))
        .exits(3)
        .says("the time limit of 1 s was reached");
    assert!(!is_running());
    let mut child = project
        .command()
        .current_dir(project.path(""))
        .args(line.split(' '))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    assert!(becomes(true));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(becomes(false));
}
