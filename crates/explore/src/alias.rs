//! What each thread's statements may access, and which statements are not independent.

use crate::ample::{self, name_of};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use threadcheck_flow::{Access, Analysis, MultiOps, Part, Position, Set, Thread, World};
use threadcheck_reader::Diagnostic;
use threadcheck_reader::descriptor::{binary_name, simple_name};
use threadcheck_reader::text::printable;
use threadcheck_report::count;

/// Lists are cut at these lengths, unless all is asked for. Each row costs a search of its thread.
const MOST_ROWS: usize = 200;
const MOST_PAIRS: usize = 500;
const MOST_NAMES: usize = 12;

pub struct Query<'q> {
    pub at: &'q [String],
    /// Whether to list the statements of this class and method.
    pub shows: &'q dyn Fn(&str, &str) -> bool,
    pub in_full: bool,
}

#[derive(Serialize)]
struct Row {
    at: String,
    class: String,
    method: String,
    access: &'static str,
    part: String,
    #[serde(rename = "O")]
    objects: Vec<String>,
    /// The objects whose same part is accessed from here on.
    #[serde(rename = "OR")]
    reachable: Vec<String>,
    /// O as a way from what the thread was started with.
    path: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    name: String,
    started_at: Vec<String>,
    many: bool,
    accesses: Vec<Row>,
    accesses_left_out: usize,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    threads: Vec<String>,
    at: String,
    access: &'static str,
    part: String,
}

#[derive(Serialize)]
struct ShownThread {
    thread: String,
    at: String,
    #[serde(rename = "O")]
    objects: BTreeMap<String, Vec<String>>,
    #[serde(rename = "OR")]
    reachable: BTreeMap<String, Vec<String>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Aliases {
    version: u32,
    command: &'static str,
    pub summary: String,
    threads: Vec<Listed>,
    dependent: Vec<[Side; 2]>,
    more_dependent: bool,
    state: Vec<ShownThread>,
    ample_sets: Vec<Vec<String>>,
}

/// A source line's accesses to one part, in every context.
struct Statement<'w> {
    at: Position<'w>,
    part: Part,
    is_write: bool,
    accesses: Set,
}

struct Describer<'d> {
    world: &'d World<'d>,
    analysis: &'d Analysis<'d>,
    names: Vec<String>,
    query: &'d Query<'d>,
}

impl Aliases {
    pub fn new<'w>(
        world: &'w World<'w>,
        analysis: &'w Analysis<'w>,
        query: &'w Query<'w>,
    ) -> Result<Self, Diagnostic> {
        let describer = Describer { world, analysis, names: analysis.object_names(), query };
        let state = ample::state(analysis, query.at)?;
        let statements = describer.statements();
        let own: Vec<_> =
            analysis.threads.iter().map(|thread| analysis.accesses_of(thread)).collect();
        let share = if query.in_full {
            usize::MAX
        } else {
            MOST_ROWS.div_ceil(own.len()).max(MOST_ROWS / 20)
        };
        let listed =
            |(number, thread)| describer.thread(number, thread, &own[number], &statements, share);
        let threads = analysis.threads.iter().enumerate().map(listed).collect();
        let (dependent, more_dependent) = describer.dependent(&statements, own.clone());
        let label = |index: usize| {
            let same = |other: &&ample::ThreadState| other.thread == state[index].thread;
            let name = name_of(state[index].thread);
            if state.iter().filter(same).count() > 1 {
                format!("{name}.{}", state[..=index].iter().filter(same).count())
            } else {
                name
            }
        };
        let shown_thread = |(index, own): (usize, &ample::ThreadState)| ShownThread {
            thread: label(index),
            at: own.line.clone(),
            objects: describer.by_part(&own.next),
            reachable: describer.by_part(&own.future),
        };
        let coarse =
            if analysis.has_contexts() { "" } else { "; too large to tell calling contexts apart" };
        let is_vague = |statement: &&Statement<'_>| {
            statement.accesses.iter().any(|number| describer.access(number).may_be_to_anything())
        };
        let open = match statements.iter().filter(is_vague).count() {
            0 if !analysis.has_unknown_code() => String::new(),
            vague => format!(
                "; after reflection, native code or a missing class, {vague} may be to anything"
            ),
        };
        let [thread_count, accesses, methods, classes] = [
            (own.len(), "thread"),
            (statements.len(), "access"),
            (analysis.method_count(), "method"),
            (analysis.class_count(), "class"),
        ]
        .map(|(n, noun)| count(n, noun));
        Ok(Self {
            version: 1,
            command: "alias",
            summary: format!(
                "{thread_count} and {accesses} in {methods} of {classes}{coarse}{open}"
            ),
            threads,
            dependent,
            more_dependent,
            state: state.iter().enumerate().map(shown_thread).collect(),
            ample_sets: ample::minimal_sets(analysis, &state)
                .into_iter()
                .map(|set| set.into_iter().map(label).collect())
                .collect(),
        })
    }

    pub fn json(&self, unchecked: &[String]) -> String {
        let mut json = serde_json::json!(self);
        json["unchecked"] = unchecked.into();
        format!("{json:#}\n")
    }

    pub fn text(&self) -> String {
        let (mut lines, set) = (Vec::new(), |names: &[String]| format!("{{{}}}", names.join(", ")));
        const MORE: &str = "--include narrows the list, and --verbose shows all";
        for Listed { name, started_at, many, accesses, accesses_left_out } in
            self.threads.iter().filter(|_| self.state.is_empty())
        {
            let start = if started_at.is_empty() {
                String::new()
            } else {
                format!(", started at {}", started_at.join(", "))
            };
            lines.push(format!(
                "Thread {name}{start}{}:",
                if *many { ", perhaps many times" } else { "" }
            ));
            for Row { at, access, part, objects, reachable, path, .. } in accesses {
                let mut line = format!("  {at} {access}s {part}");
                if !objects.is_empty() || !reachable.is_empty() {
                    let path = path.as_ref().map_or(String::new(), |path| format!(" = {path}"));
                    _ = write!(line, ": O = {}{path}, OR = {}", set(objects), set(reachable));
                }
                lines.push(line);
            }
            lines.extend(
                (*accesses_left_out > 0)
                    .then(|| format!("  ... and {accesses_left_out} more; {MORE}")),
            );
        }
        if self.state.is_empty() {
            lines.push(
                if self.dependent.is_empty() {
                    "All statements are independent."
                } else {
                    "Not independent:"
                }
                .into(),
            );
            let side = |Side { threads, at, access, part }: &Side| {
                format!("{at} {access}s {part} in {}", set(threads))
            };
            lines.extend(
                self.dependent
                    .iter()
                    .map(|[first, second]| format!("  {}, and {}", side(first), side(second))),
            );
            lines.extend(self.more_dependent.then(|| format!("  ... and more; {MORE}")));
        }
        for ShownThread { thread, at, objects, reachable } in &self.state {
            lines.push(format!("Thread {thread} at {at}:"));
            let row = |(part, later): (&String, &Vec<String>)| match (
                objects.get(part),
                later.is_empty(),
            ) {
                (now, true) => format!("  {part}: {}", if now.is_some() { "now" } else { "later" }),
                (now, false) => format!(
                    "  {part}: O = {}, OR = {}",
                    set(now.map_or(&[], Vec::as_slice)),
                    set(later)
                ),
            };
            lines.extend(reachable.iter().map(row));
        }
        let sets: Vec<_> = self.ample_sets.iter().map(|threads| set(threads)).collect();
        lines
            .extend((!sets.is_empty()).then(|| format!("Minimal ample sets: {}", sets.join(", "))));
        lines.iter().map(|line| printable(line) + "\n").collect()
    }
}

fn verb(is_write: bool) -> &'static str {
    if is_write { "write" } else { "read" }
}

impl<'d> Describer<'d> {
    fn access(&self, number: u32) -> &'d Access {
        &self.analysis.accesses[number as usize]
    }

    /// In the order of classes and lines.
    fn statements(&self) -> Vec<Statement<'d>> {
        let mut all = FxHashMap::default();
        for (number, access) in (0..).zip(&self.analysis.accesses) {
            if let Some(at) = self.analysis.position_of(access) {
                let key = (
                    at.class.name,
                    at.method,
                    at.line.map_or(at.offset, Into::into),
                    access.part,
                    access.is_write,
                );
                let new = || Statement {
                    at,
                    part: access.part,
                    is_write: access.is_write,
                    accesses: Set::new(),
                };
                all.entry(key).or_insert_with(new).accesses.insert(number);
            }
        }
        let mut all: Vec<_> = all.into_values().collect();
        all.sort_by_key(|Statement { at, accesses, .. }| {
            (&at.class.summary.name, at.line, at.method, at.offset, accesses.min())
        });
        all
    }

    fn is_shown(&self, Statement { at, .. }: &Statement<'_>) -> bool {
        (self.query.shows)(&at.class.summary.name, at.class.summary.methods[at.method].name())
    }

    fn part(&self, part: Part) -> String {
        match part {
            Part::Field(key) | Part::Static(key) => {
                let (owner, field) = self.world.name(key).rsplit_once('.').unwrap_or_default();
                format!(
                    "{}{}.{field}",
                    if part == Part::Static(key) { "static " } else { "" },
                    simple_name(owner)
                )
            }
            Part::Element => "an element".into(),
            Part::Monitor => "a monitor".into(),
            Part::Inside => "the JDK's state".into(),
            Part::Interruption => "a thread's wait".into(),
            Part::Anything => "anything".into(),
        }
    }

    fn cut(&self, mut names: Vec<String>) -> Vec<String> {
        if !self.query.in_full && names.len() > MOST_NAMES {
            let more = names.split_off(MOST_NAMES - 1).len();
            names.push(format!("and {more} more"));
        }
        names
    }

    /// The objects of those accesses that are to this part, or to anything.
    fn objects(&self, accesses: &Set, part: Part) -> Vec<String> {
        let all = || accesses.iter().map(|number| self.access(number));
        let mut objects =
            all().filter(|access| access.part == part).map(|access| &access.objects).union();
        if part != Part::Anything && all().any(|access| access.part == Part::Anything) {
            objects.insert(0);
        }
        self.cut(objects.iter().map(|object| self.names[object as usize].clone()).collect())
    }

    fn by_part(&self, accesses: &Set) -> BTreeMap<String, Vec<String>> {
        let mut parts = FxHashMap::<_, Set>::default();
        accesses.iter().for_each(|number| {
            _ = parts.entry(self.access(number).part).or_default().insert(number)
        });
        let mut all = BTreeMap::<_, BTreeSet<_>>::new();
        parts.into_iter().for_each(|(part, accesses)| {
            all.entry(self.part(part)).or_default().extend(self.objects(&accesses, part))
        });
        all.into_iter().map(|(part, names)| (part, names.into_iter().collect())).collect()
    }

    fn thread(
        &self,
        number: usize,
        thread: &Thread,
        own: &Set,
        statements: &[Statement<'_>],
        share: usize,
    ) -> Listed {
        let (analysis, paths) = (self.analysis, self.analysis.paths(thread));
        let shown: Vec<_> = statements
            .iter()
            .filter(|statement| !statement.accesses.is_disjoint(own) && self.is_shown(statement))
            .collect();
        let row = |&&Statement { at, part, is_write, ref accesses }: &&Statement<'_>| {
            let accesses = accesses & own;
            let future = analysis.future(
                thread,
                accesses.iter().map(|number| analysis.point_of(self.access(number))),
            );
            let path = accesses
                .min()
                .and_then(|first| paths.get(&first))
                .filter(|&path| accesses.iter().all(|number| paths.get(&number) == Some(path)));
            let step = |&step| self.world.name(step).rsplit('.').next().unwrap_or_default();
            Row {
                at: at.short(),
                class: binary_name(&at.class.summary.name),
                method: at.class.summary.methods[at.method].name().into(),
                access: verb(is_write),
                part: self.part(part),
                objects: self.objects(&accesses, part),
                reachable: self.objects(&(future.own | future.of_others), part),
                path: path.map(|path| path.iter().map(step).collect::<Vec<_>>().join(".")),
            }
        };
        let starts: BTreeSet<_> = analysis.starts_of(thread).iter().map(Position::short).collect();
        Listed {
            name: name_of(number),
            started_at: self.cut(starts.into_iter().collect()),
            many: thread.is_many,
            accesses: shown.iter().take(share).map(row).collect(),
            accesses_left_out: shown.len().saturating_sub(share),
        }
    }

    /// Also says whether there are more. What `main` does before it starts a thread conflicts with nothing.
    fn dependent(
        &self,
        statements: &[Statement<'_>],
        mut concurrent: Vec<Set>,
    ) -> (Vec<[Side; 2]>, bool) {
        let analysis = self.analysis;
        concurrent[0] = analysis.after_first_start();
        let runners = |statement: &Statement<'_>| -> Vec<(usize, Set)> {
            concurrent
                .iter()
                .map(|own| own & &statement.accesses)
                .enumerate()
                .filter(|(_, own)| !own.is_empty())
                .collect()
        };
        let all: Vec<_> = statements
            .iter()
            .map(|statement| (statement, runners(statement), self.is_shown(statement)))
            .filter(|row| !row.1.is_empty())
            .collect();
        let is_general = |part| matches!(part, Part::Anything | Part::Interruption);
        let mut pairs = Vec::new();
        for (index, (first, its, _)) in all.iter().enumerate().filter(|(_, row)| row.2) {
            let others = all
                .iter()
                .enumerate()
                .filter(|(other, row)| *other >= index || !row.2)
                .map(|(_, row)| row);
            for (second, theirs, _) in others.filter(|row| {
                row.0.part == first.part || is_general(first.part) || is_general(row.0.part)
            }) {
                let mut threads = [BTreeSet::new(), BTreeSet::new()];
                for ((one, accesses), (other, later)) in
                    its.iter().flat_map(|own| theirs.iter().map(move |other| (own, other)))
                {
                    let is_known = threads[0].contains(one) && threads[1].contains(other);
                    let conflicts =
                        |a| later.iter().any(|b| analysis.conflict(self.access(a), self.access(b)));
                    if !is_known
                        && (one != other || analysis.threads[*one].is_many)
                        && accesses.iter().any(conflicts)
                    {
                        threads[0].insert(*one);
                        threads[1].insert(*other);
                    }
                }
                let side = |statement: &Statement<'_>, threads: &BTreeSet<usize>| Side {
                    threads: self.cut(threads.iter().copied().map(name_of).collect()),
                    at: statement.at.short(),
                    access: verb(statement.is_write),
                    part: self.part(statement.part),
                };
                if threads[0].is_empty() {
                    continue;
                } else if pairs.len() == MOST_PAIRS && !self.query.in_full {
                    return (pairs, true);
                }
                pairs.push([side(first, &threads[0]), side(second, &threads[1])]);
            }
        }
        (pairs, false)
    }
}
