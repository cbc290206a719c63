//! The race detector against plain vector clocks, on generated traces.
//!
//! Each trace becomes a Java program whose threads take turns in just that order, by a sequencer
//! that the detector cannot see.

use crate::detectors::{detect, findings, places};
use crate::project::{Project, testdata};
use crate::random::{Random, seeds};
use std::collections::{BTreeMap, BTreeSet};

const MAX_THREADS: usize = 5;
const PROGRAMS_PER_JVM: usize = 60;

const DECLARATIONS: &str = "
    static class Cell { int count; long wide; volatile int flag; }
    static final Cell first = new Cell(), second = new Cell();
    static int total;
    static long wideTotal;
    static volatile int flag;
    static final int[] ints = new int[2];
    static final long[] longs = new long[70];
    static final byte[] bytes = new byte[2];
    static final Object monitor = new Object();
    static final ReentrantLock lock = new ReentrantLock();
    static final ReentrantReadWriteLock table = new ReentrantReadWriteLock();
    static final AtomicInteger atomic = new AtomicInteger();
    static final Turns turns = new Turns();";

const VARIABLES: [&str; 12] = [
    "first.count",
    "first.wide",
    "second.count",
    "second.wide",
    "total",
    "wideTotal",
    "ints[0]",
    "ints[1]",
    "longs[0]",
    "longs[69]",
    "bytes[0]",
    "bytes[1]",
];

const VOLATILES: [&str; 3] = ["flag", "first.flag", "second.flag"];

#[derive(Clone, Copy, PartialEq)]
enum Lock {
    Monitor(&'static str),
    Reentrant,
    Read,
    Write,
}

const LOCKS: [Lock; 5] =
    [Lock::Monitor("monitor"), Lock::Monitor("first"), Lock::Reentrant, Lock::Read, Lock::Write];

impl Lock {
    /// The object that has its state.
    fn object(self) -> &'static str {
        match self {
            Self::Monitor(object) => object,
            Self::Reentrant => "lock",
            Self::Read | Self::Write => "table",
        }
    }

    fn java(self, method: &str, for_monitor: String) -> String {
        match self {
            Self::Monitor(_) => for_monitor,
            Self::Reentrant => format!("lock.{method}();"),
            Self::Read => format!("table.readLock().{method}();"),
            Self::Write => format!("table.writeLock().{method}();"),
        }
    }
}

#[derive(Clone, Copy)]
enum Action {
    Read(&'static str),
    Write(&'static str),
    Lock(Lock),
    Unlock(Lock),
    VolatileRead(&'static str),
    VolatileWrite(&'static str),
    AtomicGet,
    AtomicSet,
    AtomicIncrement,
    Start(usize),
    Join(usize),
}

impl Action {
    fn variable(self) -> Option<&'static str> {
        match self {
            Self::Read(variable) | Self::Write(variable) => Some(variable),
            _ => None,
        }
    }

    fn java(self) -> String {
        match self {
            Self::Read(name) | Self::VolatileRead(name) => format!("seen = {name};"),
            Self::Write(name) | Self::VolatileWrite(name) => format!("{name} = 1;"),
            Self::Lock(lock) => lock.java("lock", format!("synchronized ({}) {{", lock.object())),
            Self::Unlock(lock) => lock.java("unlock", "}".into()),
            Self::AtomicGet => "atomic.get();".into(),
            Self::AtomicSet => "atomic.set(1);".into(),
            Self::AtomicIncrement => "atomic.incrementAndGet();".into(),
            Self::Start(thread) => format!("thread{thread}.start();"),
            Self::Join(thread) => format!("thread{thread}.join();"),
        }
    }
}

struct Step {
    thread: usize,
    action: Action,
}

/// Makes only steps that need not wait. Thread 0 runs from the start, and is never joined.
struct Generator {
    random: Random,
    threads: usize,
    started: usize,
    running: Vec<usize>,
    held: [Vec<Lock>; MAX_THREADS],
}

impl Generator {
    fn can_lock(&self, thread: usize, lock: Lock) -> bool {
        self.held.iter().enumerate().all(|(holder, locks)| {
            locks.iter().filter(|held| held.object() == lock.object()).all(|&held| {
                match (held, lock) {
                    (Lock::Read, Lock::Read) => true,
                    (Lock::Read, _) => false,
                    _ => holder == thread,
                }
            })
        })
    }

    /// Most accesses under a lock are to that lock's own variable, so that some have no race.
    fn access(&mut self, thread: usize) -> Action {
        let lock = self.held[thread].last().copied();
        let is_careful = self.random.below(8) > 0;
        let guarded = lock.and_then(|lock| LOCKS.iter().position(|l| l.object() == lock.object()));
        let index = match guarded {
            Some(position) if is_careful => position * 3,
            None if is_careful => self.random.below(4) * 3 + 1 + self.random.below(2),
            _ => self.random.below(VARIABLES.len()),
        };
        if (is_careful && lock == Some(Lock::Read)) || self.random.below(2) == 0 {
            Action::Read(VARIABLES[index])
        } else {
            Action::Write(VARIABLES[index])
        }
    }

    fn action(&mut self, thread: usize) -> Option<Action> {
        match self.random.below(24) {
            0..=8 => Some(self.access(thread)),
            9..=11 => {
                let lock = self.random.pick(&LOCKS);
                if !self.can_lock(thread, lock) {
                    return None;
                }
                self.held[thread].push(lock);
                Some(Action::Lock(lock))
            }
            12..=15 => self.held[thread].pop().map(Action::Unlock),
            16 | 17 => Some(Action::VolatileRead(self.random.pick(&VOLATILES))),
            18 => Some(Action::VolatileWrite(self.random.pick(&VOLATILES))),
            19 | 20 => {
                let all = [Action::AtomicGet, Action::AtomicSet, Action::AtomicIncrement];
                Some(self.random.pick(&all))
            }
            21 | 22 => self.start(),
            _ => {
                let other = self.random.pick(&self.running);
                if other == 0 || other == thread || !self.held[other].is_empty() {
                    return None;
                }
                self.running.retain(|&running| running != other);
                Some(Action::Join(other))
            }
        }
    }

    fn start(&mut self) -> Option<Action> {
        if self.started == self.threads {
            return None;
        }
        let thread = self.started;
        self.started += 1;
        self.running.push(thread);
        Some(Action::Start(thread))
    }
}

fn generate(seed: u32) -> Vec<Step> {
    let mut random = Random::new(seed);
    let threads = 2 + random.below(MAX_THREADS - 1);
    let length = 40 + random.below(60);
    let mut generator =
        Generator { random, threads, started: 1, running: vec![0], held: Default::default() };
    let mut trace = vec![Step { thread: 0, action: generator.start().unwrap() }];
    while trace.len() < length {
        let thread = generator.random.pick(&generator.running);
        for _ in 0..=generator.random.below(5) {
            trace.extend(generator.action(thread).map(|action| Step { thread, action }));
        }
    }
    for (thread, locks) in generator.held.iter().enumerate() {
        trace.extend(locks.iter().rev().map(|&lock| Step { thread, action: Action::Unlock(lock) }));
    }
    for &other in &generator.running[1..] {
        trace.push(Step { thread: 0, action: Action::Join(other) });
    }
    trace
}

type Clock = [usize; MAX_THREADS];

fn merge(clock: &mut Clock, other: Clock) {
    for (time, other) in clock.iter_mut().zip(other) {
        *time = other.max(*time);
    }
}

/// The vector clock of each step.
fn clocks(trace: &[Step]) -> Vec<Clock> {
    let mut threads = [Clock::default(); MAX_THREADS];
    let mut released: BTreeMap<&str, Clock> = BTreeMap::new();
    let mut clocks = Vec::new();
    for step in trace {
        let mut clock = threads[step.thread];
        clock[step.thread] += 1;
        let (acquires, releases) = match step.action {
            // Taking and leaving a read lock are each a compare-and-set of the lock's state.
            Action::Lock(Lock::Read) | Action::Unlock(Lock::Read) => (Some("table"), Some("table")),
            Action::Lock(lock) => (Some(lock.object()), None),
            Action::Unlock(lock) => (None, Some(lock.object())),
            Action::VolatileRead(name) => (Some(name), None),
            Action::VolatileWrite(name) => (None, Some(name)),
            Action::AtomicGet => (Some("atomic"), None),
            Action::AtomicSet => (None, Some("atomic")),
            Action::AtomicIncrement => (Some("atomic"), Some("atomic")),
            Action::Start(other) => {
                threads[other] = clock;
                (None, None)
            }
            Action::Join(other) => {
                merge(&mut clock, threads[other]);
                (None, None)
            }
            Action::Read(_) | Action::Write(_) => (None, None),
        };
        if let Some(name) = acquires {
            merge(&mut clock, *released.entry(name).or_default());
        }
        if let Some(name) = releases {
            merge(released.entry(name).or_default(), clock);
        }
        threads[step.thread] = clock;
        clocks.push(clock);
    }
    clocks
}

/// Each pair of steps in two threads on one variable, one a write, and whether it is a race.
fn conflicts(trace: &[Step]) -> BTreeMap<(usize, usize), bool> {
    let clocks = clocks(trace);
    let writes = |step: &Step| matches!(step.action, Action::Write(_));
    let mut conflicts = BTreeMap::new();
    for (j, later) in trace.iter().enumerate() {
        for (i, earlier) in trace[..j].iter().enumerate() {
            if earlier.thread != later.thread
                && earlier.action.variable() == later.action.variable()
                && (writes(earlier) || writes(later))
            {
                conflicts.insert((i, j), clocks[i][earlier.thread] > clocks[j][earlier.thread]);
            }
        }
    }
    conflicts
}

fn racy_variables(trace: &[Step]) -> BTreeSet<&'static str> {
    let races = conflicts(trace).into_iter().filter(|&(_, is_race)| is_race);
    races.filter_map(|((step, _), _)| trace[step].action.variable()).collect()
}

struct Program {
    class: String,
    trace: Vec<Step>,
    source: String,
    step_at_line: BTreeMap<usize, usize>,
}

impl Program {
    fn new(seed: u32) -> Self {
        let class = format!("Trace{seed}");
        let trace = generate(seed);
        let mut source = format!(
            "import java.util.concurrent.atomic.*;\nimport java.util.concurrent.locks.*;\n\
             import threadcheck.testing.Turns;\nclass {class} {{{DECLARATIONS}\n"
        );
        let mut step_at_line = BTreeMap::new();
        for thread in 0..MAX_THREADS {
            // Before JDK 19, starting and ending a thread lock its group, so each has its own.
            source += &format!(
                "    static final Thread thread{thread} = new Thread(new ThreadGroup(\"\"), \
                 cases.Cases.task({class}::run{thread}));\n    \
                 static void run{thread}() throws Exception {{\n        long seen;\n"
            );
            for (turn, step) in trace.iter().enumerate().filter(|(_, s)| s.thread == thread) {
                step_at_line.insert(source.lines().count() + 1, turn);
                let action = step.action.java();
                source += &format!("        turns.await({turn}); {action} turns.next();\n");
            }
            source += "    }\n";
        }
        source += "}\n";
        Self { class, trace, source, step_at_line }
    }

    /// `reported` has the two lines of each finding.
    fn check(&self, reported: &[[usize; 2]]) {
        let conflicts = conflicts(&self.trace);
        let listing: Vec<_> =
            (1..).zip(self.source.lines()).map(|(n, line)| format!("{n:3} {line}")).collect();
        let listing = listing.join("\n");
        let mut variables = BTreeSet::new();
        for lines in reported {
            let mut steps = lines.map(|line| self.step_at_line.get(&line).copied());
            steps.sort();
            let pair = steps[0].zip(steps[1]).filter(|pair| conflicts.get(pair) == Some(&true));
            let Some((step, _)) = pair else { panic!("lines {lines:?} do not race\n{listing}") };
            variables.extend(self.trace[step].action.variable());
        }
        assert_eq!(variables, racy_variables(&self.trace), "reported, and racy, in\n{listing}");
    }
}

fn check_in_one_jvm(programs: &[Program]) {
    let project = Project::new();
    let mut files = xtask::files(&testdata("detectors/support"), ".java");
    let mut main = "class Main { public static void main(String[] a) throws Exception {".to_owned();
    for program in programs {
        files.push(project.write(format!("src/{}.java", program.class), &program.source));
        main += &format!("{}.run0();\n", program.class);
    }
    main += "System.out.println(\"all traces ran\"); } }";
    files.push(project.write("src/Main.java", main));
    project.javac_files("classes", &["-g"], &files);
    detect(&project, "--detect races", "Main").says("all traces ran");

    let found = findings(&project);
    let mut reported: BTreeMap<&str, Vec<[usize; 2]>> = BTreeMap::new();
    for finding in &found {
        let [(file, first), (other_file, second)] = places(finding)[..] else {
            panic!("not two places: {finding:#}")
        };
        assert!(finding["rule"] == "data race" && file == other_file, "{finding:#}");
        reported.entry(file.trim_end_matches(".java")).or_default().push([first, second]);
    }
    for program in programs {
        program.check(&reported.remove(program.class.as_str()).unwrap_or_default());
    }
    assert!(reported.is_empty(), "races outside the traces: {reported:?}");
}

#[test]
fn the_detector_agrees_with_vector_clocks() {
    let seeds: Vec<_> = seeds(0..60).collect();
    for batch in seeds.chunks(PROGRAMS_PER_JVM) {
        check_in_one_jvm(&batch.iter().map(|&seed| Program::new(seed)).collect::<Vec<_>>());
    }
}

#[test]
fn the_traces_have_both_racy_and_well_ordered_variables() {
    let mut racy = 0;
    let mut ordered = 0;
    for trace in (0..60).map(generate) {
        let pairs = conflicts(&trace).into_keys();
        let shared: BTreeSet<_> = pairs.map(|(step, _)| trace[step].action.variable()).collect();
        let races = racy_variables(&trace).len();
        racy += races;
        ordered += shared.len() - races;
    }
    assert!(racy >= 60 && ordered >= 60, "{racy} racy, {ordered} well ordered");
}
