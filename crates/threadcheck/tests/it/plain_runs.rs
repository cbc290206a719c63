//! Seeded random programs over `java.util.concurrent`. Whatever one prints in many plain runs, `explore` must list too.

use crate::project::Project;
use crate::random::{self, Random};
use std::collections::BTreeSet;

/// Each ends whatever the other thread does, and none has a race. `N` is a digit.
const STATEMENTS: [&[&str]; 6] = [
    &[
        "log += map.put(N % 2, N);",
        "log += map.remove(N % 2);",
        "log += map.size();",
        "log += map.toString();",
        "log += map.merge(0, N, Integer::sum);",
    ],
    &[
        "log += queue.offer(N);",
        "log += queue.poll();",
        "log += queue.size();",
        "log += queue.toString();",
        "log += bounded.offer(N);",
        "log += bounded.poll(20, TimeUnit.MICROSECONDS);",
    ],
    &[
        "log += list.add(N);",
        "log += list.addIfAbsent(1);",
        "log += list.toString();",
        "log += sorted.add(N);",
        "log += sorted.pollFirst();",
    ],
    &[
        "log += future.complete(N);",
        "log += future.thenApply(x -> x + 1).exceptionally(x -> -1).getNow(0);",
        "log += future.cancel(false);",
        "future.thenRun(count::incrementAndGet);",
        "log += count.get();",
    ],
    &[
        "task.run();",
        "log += task.cancel(false);",
        "log += task.isDone();",
        "log += count.get();",
        "log += pool.submit(count::incrementAndGet).get();",
    ],
    &[
        "if (lock.tryLock()) { log += count.incrementAndGet(); lock.unlock(); }",
        "log += permits.tryAcquire();",
        "permits.release();",
        "long s = stamped.tryOptimisticRead(); log += count.get() + \"\" + stamped.validate(s);",
        "long s = stamped.writeLock(); count.set(N); stamped.unlockWrite(s);",
    ],
];

const FIELDS: &str = "
    final ConcurrentMap<Integer, Integer> map = new ConcurrentHashMap<>(); final Queue<Integer> queue = new ConcurrentLinkedQueue<>();
    final BlockingQueue<Integer> bounded = new LinkedBlockingQueue<>(1); final AtomicInteger count = new AtomicInteger();
    final CopyOnWriteArrayList<Integer> list = new CopyOnWriteArrayList<>(); final NavigableSet<Integer> sorted = new ConcurrentSkipListSet<>();
    final CompletableFuture<Integer> future = new CompletableFuture<>(); final FutureTask<Integer> task = new FutureTask<>(count::incrementAndGet);
    final ExecutorService pool = Executors.newFixedThreadPool(1); final Lock lock = new ReentrantLock();
    final Semaphore permits = new Semaphore(1); final StampedLock stamped = new StampedLock();";

/// With an argument it runs that many times, with pauses of random lengths, and prints each different result once.
fn program(seed: u32) -> String {
    let random = &mut Random::new(seed);
    let theme = STATEMENTS[seed as usize % STATEMENTS.len()];
    let mut thread = || {
        let mut statement = || {
            let digit = (1 + random.below(9)).to_string();
            let text = random
                .pick(theme)
                .replace("(N", &format!("({digit}"))
                .replace(" N", &format!(" {digit}"));
            format!("pause(); {{ {text} }} log += ' ';")
        };
        format!("String log = \"\"; {} {} return log;", statement(), statement())
    };
    let (first, second) = (thread(), thread());
    format!(
        "import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; import java.util.concurrent.locks.*;
        class P{seed} {{ {FIELDS}
            static boolean isPlain; String other;
            static void pause() {{ if (isPlain) for (long end = System.nanoTime() + ThreadLocalRandom.current().nextInt(60_000); System.nanoTime() < end; ) {{ }} }}
            String first() throws Exception {{ {first} }}
            String second() throws Exception {{ {second} }}
            String run() throws Exception {{
                Thread thread = new Thread(() -> {{ try {{ other = first(); }} catch (Exception e) {{ throw new Error(e); }} }});
                thread.start(); pause(); pause(); String own = second(); thread.join(); pool.shutdown();
                return other + '|' + own + '|' + map + queue + bounded + list + sorted + count;
            }}
            public static void main(String[] a) throws Exception {{
                isPlain = a.length > 0; Set<String> seen = new TreeSet<>();
                for (int i = 0; i < (isPlain ? Integer.parseInt(a[0]) : 1); i++) seen.add(new P{seed}().run());
                for (String result : seen) System.out.println(result);
            }}
        }}"
    )
}

#[test]
fn a_complete_search_has_each_result_of_many_plain_runs() {
    let sources =
        Vec::from_iter(random::seeds(0..6).map(|seed| (format!("P{seed}"), program(seed))));
    let project = Project::new();
    project
        .javac("classes", &Vec::from_iter(sources.iter().map(|(name, text)| (&**name, &**text))));
    let (mut complete, mut results) = (0, 0);
    for (name, text) in &sources {
        let line = format!(
            "explore classes --main {name} --outputs --format json --allow-unknown --time-limit 10"
        );
        let report = project.threadcheck(&line).ok().json();
        if report["complete"] == true {
            let explored: BTreeSet<String> =
                serde_json::from_value(report["outputs"].clone()).unwrap();
            for result in project.java("classes", &format!("{name} 2000")).ok().stdout.lines() {
                assert!(explored.contains(result), "`{result}` is not among {explored:?}\n{text}");
                results += 1;
            }
            complete += 1;
        }
    }
    println!(
        "{complete} of {} searches were complete, and had all {results} plain results",
        sources.len()
    );
    assert!(2 * complete >= sources.len() && results > complete);
}
