//! Finds the iterators that never leave the method that asks for them, as in a for-each loop.

use crate::join_points::Code;
use rustc_hash::{FxHashMap, FxHashSet};
use threadcheck_flow::ir::{Call, Dispatch, Op, Var};
use threadcheck_flow::jdk::{self, Fact};
use threadcheck_flow::{Definition, Roots, lower};
use threadcheck_reader::class::Flags;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{NameId, Origin};

/// How many calls deep a loop's callees are read.
const DEEPEST: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct LocalIterator {
    /// Whether nothing between that statement and its last use can change a collection.
    pub(crate) is_undisturbed: bool,
    /// Whether the method enters and leaves no monitor in between.
    pub(crate) keeps_locks: bool,
    /// Whether its collection comes straight from `keySet`, `values` or `entrySet`.
    pub(crate) is_of_view: bool,
}

/// By each statement that makes or uses one.
pub(crate) struct Iterators(FxHashMap<usize, LocalIterator>);

struct Finder<'f> {
    code: &'f Code<'f>,
    roots: Roots,
    /// By each root, the statements that use it.
    uses: FxHashMap<Var, Vec<usize>>,
    /// The roots that are merged with another value where paths meet.
    merged: FxHashSet<Var>,
    predecessors: Vec<Vec<usize>>,
}

impl Iterators {
    pub(crate) fn at(&self, statement: usize) -> Option<LocalIterator> {
        self.0.get(&statement).copied()
    }

    pub(crate) fn of(code: &Code<'_>) -> Self {
        let finder = Finder::new(code);
        let mut all = FxHashMap::default();
        for (at, statement) in code.body.statements.iter().enumerate() {
            if let Op::Call(call) = &statement.op
                && code.has_fact(call, Fact::GivesIterator)
                && let Some(iterator) = call.result_object()
                && finder.is_only_receiver(iterator, Fact::StepsIterator)
            {
                let uses = finder.uses.get(&iterator).map_or(&[][..], Vec::as_slice);
                let local = finder.describe(at, call, uses);
                all.extend(uses.iter().chain([&at]).map(|&statement| (statement, local)));
            }
        }
        Self(all)
    }
}

impl<'f> Finder<'f> {
    fn new(code: &'f Code<'f>) -> Self {
        let body = code.body;
        let roots = Roots::new(body);
        let mut uses = FxHashMap::<Var, Vec<usize>>::default();
        for (at, statement) in body.statements.iter().enumerate() {
            for used in statement.op.uses() {
                uses.entry(roots.of(used)).or_default().push(at);
            }
        }
        let copies = body.copies.iter().map(|&(from, to)| (roots.of(from), roots.of(to)));
        let merged = copies.filter(|(from, to)| from != to).map(|(from, _)| from).collect();
        Self { code, roots, uses, merged, predecessors: body.predecessors() }
    }

    /// Whether an object is only the receiver of calls with this fact. A list may be returned too.
    fn is_only_receiver(&self, object: Var, fact: Fact) -> bool {
        let is_it = |variable: Var| self.roots.of(variable) == object;
        let keeps_it = |&at: &usize| match &self.code.body.statements[at].op {
            Op::Cast { .. } => true,
            Op::Return(_) => fact == Fact::FillsList,
            Op::Call(call) => {
                let mut parameters = call.arguments[1..].iter().filter_map(|own| own.object());
                self.code.has_fact(call, fact) && !parameters.any(is_it)
            }
            _ => false,
        };
        !self.merged.contains(&object) && self.uses.get(&object).into_iter().flatten().all(keeps_it)
    }

    fn definition(&self, variable: Option<Var>) -> Option<&Op> {
        match self.roots.definition(self.roots.of(variable?))? {
            Definition::Statement(at) => Some(&self.code.body.statements[at].op),
            _ => None,
        }
    }

    fn describe(&self, statement: usize, made: &Call, uses: &[usize]) -> LocalIterator {
        // These can run after the iterator is made and before one of its uses.
        let mut between = FxHashSet::default();
        let mut pending = uses.to_vec();
        while let Some(at) = pending.pop() {
            if at != statement && between.insert(at) {
                pending.extend(&self.predecessors[at]);
            }
        }
        for at in uses {
            between.remove(at);
        }
        let ops = || between.iter().map(|&at| &self.code.body.statements[at].op);
        LocalIterator {
            is_undisturbed: ops().all(|op| self.uses_own_list(op) || self.code.is_inert(op, 0)),
            keeps_locks: !ops().any(|op| matches!(op, Op::Monitor { .. })),
            is_of_view: matches!(self.definition(made.first_object()),
                Some(Op::Call(view)) if self.code.has_fact(view, Fact::GivesView)),
        }
    }

    /// Whether it uses a list that only this method has.
    fn uses_own_list(&self, op: &Op) -> bool {
        let Op::Call(call) = op else { return false };
        let Some(receiver) = call.first_object().map(|own| self.roots.of(own)) else {
            return false;
        };
        match self.definition(Some(receiver)) {
            Some(&Op::New { class, .. }) => {
                jdk::is_plain_list(self.code.program.name(class))
                    && self.is_only_receiver(receiver, Fact::FillsList)
            }
            _ => false,
        }
    }
}

impl Code<'_> {
    fn has_fact(&self, call: &Call, fact: Fact) -> bool {
        let method = call.method;
        let [owner, name, signature] =
            [method.owner, method.name, method.descriptor].map(|id| self.program.name(id));
        jdk::has_fact(self.program, fact, owner, name, signature)
    }

    /// Whether it is sure to change no collection, and to wait for no other thread.
    fn is_inert(&self, op: &Op, depth: usize) -> bool {
        match op {
            Op::Call(call) | Op::Dynamic(call)
                if self.has_fact(call, Fact::ChangesNoCollection) =>
            {
                true
            }
            Op::Call(call) => depth < DEEPEST && self.has_inert_callee(call, depth + 1),
            Op::Dynamic(_) | Op::Monitor { .. } => false,
            Op::New { class, .. } => self.is_ready(*class),
            Op::Static { field, .. } => self.is_ready(field.owner),
            Op::Lambda(lambda) => self.is_ready(lambda.interface),
            _ => true,
        }
    }

    /// Whether a use of the class starts none of the program's static initialisers.
    fn is_ready(&self, class: NameId) -> bool {
        let name = self.program.name(class);
        if name.starts_with('[') || name == self.class.name {
            return true;
        }
        let all = self.program.lineage_of(name);
        !all.is_empty()
            && all.iter().all(|own| {
                own.origin == Origin::Jdk || own.method_index("<clinit>", "()V").is_none()
            })
    }

    /// For a method that nothing can override, and that is rewritten together with this one.
    fn has_inert_callee(&self, call: &Call, depth: usize) -> bool {
        let program = self.program;
        let [owner, name, signature] =
            [call.method.owner, call.method.name, call.method.descriptor]
                .map(|id| program.name(id));
        let Some((class, index)) = program.resolve_method(owner, name, signature) else {
            return false;
        };
        let method = &class.methods[index];
        let is_fixed = call.dispatch != Dispatch::Virtual
            || method.flags.any(Flags::FINAL | Flags::PRIVATE)
            || class.flags.any(Flags::FINAL);
        if !is_fixed
            || class.origin == Origin::Jdk
            || class.package() != self.class.package()
            || method.flags.any(Flags::SYNCHRONIZED)
            || method.is_static() && !self.is_ready(program.name_id(&class.name))
        {
            return false;
        }
        let body = program.inspect(&class.name, |file| {
            lower(program, file, &file.bootstraps()?, &file.methods[index])
        });
        body.flatten().is_some_and(|body| {
            let callee = Code { program, class, method, body: &body };
            body.statements.iter().all(|statement| callee.is_inert(&statement.op, depth))
        })
    }
}
