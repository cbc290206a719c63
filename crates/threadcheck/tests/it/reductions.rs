//! Seeded random programs. Each reduction must reach the outcomes of the search without it, and
//! every object that is really accessed must be in the static O.

use crate::alias::rows;
use crate::project::Project;
use crate::random::{self, Random};
use serde_json::Value;
use std::collections::BTreeSet;

/// `CELL` is one of `CELLS`, `N` a number, and `…` another statement. A thread tells what it saw in `log`.
const STATEMENTS: [&[&str]; 7] = [
    &[
        "p = CELL; log += \" @LINE:\" + p.born + \"=\" + p.value;",
        "p = CELL; log += \" @LINE:\" + p.born + \"!\"; p.value = N;",
        "p = CELL; p.next = CELL;",
        "shared = CELL;",
        "cells[N % 2] = CELL;",
        "flag = N;",
        "if (flag == 0) { … }",
        "log += Late.SEEN;",
    ],
    &[
        "synchronized (a) { … }",
        "synchronized (b) { … }",
        "synchronized (a) { a.wait(); }",
        "synchronized (a) { a.wait(1); … }",
        "synchronized (a) { a.notify(); }",
        "synchronized (a) { a.notifyAll(); }",
    ],
    &[
        "lock.lock(); try { … } finally { lock.unlock(); }",
        "if (lock.tryLock()) { try { … } finally { lock.unlock(); } } else log += \" busy\";",
        "pair.readLock().lock(); try { … } finally { pair.readLock().unlock(); }",
        "pair.writeLock().lock(); try { … } finally { pair.writeLock().unlock(); }",
        "lock.lock(); try { log += condition.await(N, TimeUnit.HOURS); } finally { lock.unlock(); }",
        "lock.lock(); try { condition.signal(); } finally { lock.unlock(); }",
    ],
    &[
        "permits.acquire();",
        "permits.release();",
        "log += permits.tryAcquire(2);",
        "latch.countDown();",
        "latch.await();",
        "queue.put(N);",
        "log += queue.take();",
        "log += queue.poll(1, TimeUnit.HOURS);",
    ],
    &[
        "threads[N % 2].interrupt();",
        "Thread.sleep(1);",
        "LockSupport.park();",
        "LockSupport.unpark(threads[N % 2]);",
        "threads[0].join(N % 2);",
        "log += Thread.interrupted();",
        "latch.await();",
    ],
    &[
        "while (flag == 0 && count.get() == 0) { }",
        "log += count.getAndSet(N);",
        "while (!count.compareAndSet(0, 1)) { } … count.set(0);",
        "for (;;) synchronized (b) { if (flag != 0) break; }",
        "flag = N;",
    ],
    &[
        "new Thread(() -> own.value = N).start();",
        "log += pool.submit(() -> flag).get();",
        "pool.execute(() -> flag = N);",
        "log += list.add(own) + \"\" + list.size();",
        "log += map.merge(1, N, (x, y) -> x + flag);",
    ],
];
const CELLS: [&str; 8] =
    ["own", "own", "a", "shared", "own.next", "cells[0]", "same(b)", "new Cell(LINE)"];

fn statement(random: &mut Random, theme: &[&str], depth: u32) -> String {
    let from = match random.below(10) {
        0..2 => &STATEMENTS[0][..2],
        kind if kind < 4 || depth > 1 => STATEMENTS[0],
        _ => theme,
    };
    let mut text = random.pick(from).replace(" N", &format!(" {}", 1 + random.below(9)));
    for start in ["(N", "[N"] {
        text = text.replace(start, &format!("{}{}", &start[..1], 1 + random.below(9)));
    }
    while text.contains("CELL") {
        text = text.replacen("CELL", random.pick(&CELLS), 1);
    }
    if text.contains('…') {
        text.replace('…', &statement(random, theme, depth + 1))
    } else {
        text
    }
}

fn program(name: &str, seed: u32, threads: usize, length: usize) -> String {
    let random = &mut Random::new(seed);
    let theme = [STATEMENTS[seed as usize % STATEMENTS.len()], random.pick(&STATEMENTS)].concat();
    let thread = |index: usize| {
        let own = random.pick(&["a", "b", "new Cell(LINE)"]);
        let body: Vec<_> = (0..length).map(|_| statement(random, &theme, 0)).collect();
        format!(
            "threads[{index}] = thread({own}, own -> {{ String log = \"\"; Cell p; try {{ mayBeInterrupted();\n{}\n}} catch (InterruptedException e) {{ log += \" interrupted\"; }} return log; }}, {index});",
            body.join("\n")
        )
    };
    let text = format!(
        "import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; import java.util.concurrent.locks.*;
        class {name} {{
            static class Cell {{ final int born; int value; Cell next; Cell(int born) {{ this.born = born; }} }}
            static class Late {{ static final int SEEN = flag; }}
            interface Body {{ String run(Cell own) throws Exception; }}
            static final Cell a = new Cell(LINE);
            static final Cell b = new Cell(LINE);
            static Cell shared = a; static volatile int flag;
            static final Cell[] cells = {{b, a}}; static final String[] logs = new String[{threads}]; static final Thread[] threads = new Thread[{threads}];
            static final ReentrantLock lock = new ReentrantLock(); static final Condition condition = lock.newCondition();
            static final ReadWriteLock pair = new ReentrantReadWriteLock(); static final Semaphore permits = new Semaphore(1);
            static final CountDownLatch latch = new CountDownLatch(1); static final BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
            static final AtomicInteger count = new AtomicInteger(); static final ExecutorService pool = Executors.newFixedThreadPool(1);
            static final List<Cell> list = new Vector<>(); static final Map<Integer, Integer> map = new ConcurrentHashMap<>();
            static void mayBeInterrupted() throws InterruptedException {{ }}
            static Cell same(Cell cell) {{ return cell; }}
            static Thread thread(Cell own, Body body, int index) {{
                own.next = b;
                return new Thread(() -> {{ try {{ logs[index] = body.run(own); }} catch (Exception e) {{ throw new Error(e); }} }});
            }}
            public static void main(String[] args) throws Exception {{
                {}
                for (Thread thread : threads) thread.start();
                for (Thread thread : threads) thread.join();
                System.out.print(Arrays.toString(logs) + a.value + b.value + flag);
            }}
        }}",
        (0..threads).map(thread).collect::<Vec<_>>().join("\n")
    );
    text.lines()
        .zip(1..)
        .map(|(line, number): (_, u32)| line.replace("LINE", &number.to_string()) + "\n")
        .collect()
}

/// The outputs, the kinds of finding, and which places deadlock. `None` if the search is too large.
fn outcomes(project: &Project, name: &str, options: &str) -> Option<(Value, BTreeSet<String>)> {
    let ran = project.threadcheck(&format!(
        "explore classes --main {name} --all --outputs --format json {options}"
    ));
    assert_ne!(ran.code, Some(2), "{name}: {ran:?}");
    let result = ran.json();
    let kind = |finding: &Value| match finding["rule"].as_str().unwrap() {
        "deadlock" => {
            let waits = finding["steps"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|step| !step["action"].as_str().unwrap().starts_with("joins"));
            format!("{:?}", waits.map(|step| step["at"]["line"].as_u64()).collect::<BTreeSet<_>>())
        }
        rule => rule.into(),
    };
    (result["complete"] == true).then(|| {
        (
            result["outputs"].clone(),
            result["findings"].as_array().unwrap().iter().map(kind).collect(),
        )
    })
}

/// The oracle's search is small for the `usual` seeds. With others, a large one is left out.
fn compare(usual: &[u32], threads: usize, length: usize, oracle: &str) {
    let given = random::seeds(0..0);
    let (seeds, seconds) =
        if given.is_empty() { (usual.to_vec(), 300) } else { (Vec::from_iter(given.clone()), 4) };
    let sources: Vec<_> = seeds
        .into_iter()
        .map(|seed| (format!("P{seed}"), program(&format!("P{seed}"), seed, threads, length)))
        .collect();
    let (project, mut compared, mut accesses) = (Project::new(), 0, 0);
    project.javac(
        "classes",
        &sources.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(),
    );
    for (name, text) in &sources {
        let Some(expected) = outcomes(&project, name, &format!("{oracle} --time-limit {seconds}"))
        else {
            assert!(!given.is_empty(), "the oracle does not end on\n{text}");
            continue;
        };
        assert_eq!(outcomes(&project, name, "").as_ref(), Some(&expected), "\n{text}");
        let aliases = project
            .threadcheck(&format!("alias classes --main {name} --format json --verbose"))
            .ok()
            .json();
        let outputs = expected.0.to_string();
        for access in BTreeSet::from_iter(
            outputs
                .split(" @")
                .skip(1)
                .map(|rest| rest.split(|c: char| c != ':' && !c.is_ascii_digit()).next().unwrap()),
        ) {
            let (line, born) = access.split_once(':').unwrap();
            let is_it = |row: &&Value| {
                row["at"] == format!("{name}.java:{line}") && row["part"] == "Cell.value"
            };
            let mut known =
                rows(&aliases).filter(is_it).flat_map(|row| row["O"].as_array().unwrap());

            let is_born = |object: &Value| {
                born.eq(object
                    .as_str()
                    .unwrap()
                    .rsplit(':')
                    .next()
                    .unwrap()
                    .split('#')
                    .next()
                    .unwrap())
            };
            assert!(known.any(is_born), "{access}\n{text}");
            accesses += 1;
        }
        compared += 1;
    }
    println!("{compared} of {} programs compared, with {accesses} accesses", sources.len());
    assert!(accesses > 0);
}

#[test]
fn small_programs_have_the_outcomes_of_the_full_search() {
    compare(&[3, 12, 14], 2, 1, "--no-reduction");
}

/// Each access inside the JDK's locks, latches, semaphores and pools is then a step.
#[test]
fn they_have_those_of_the_real_synchronisers_step_by_step() {
    compare(&[201, 203, 204, 205, 206, 209, 210], 2, 2, "--reductions races,sleep,dynamic");
}

#[test]
fn larger_ones_have_those_of_sleep_sets_alone() {
    compare(&[100, 101, 102, 104, 105, 106, 109], 3, 2, "--reductions races,locks,pools,sleep");
}
