//! Finds the uses of a new object before its method lets it out, when no other thread can have it.

use crate::ir::{Body, Call, Dispatch, Op, Symbol, Value, Var};
use crate::jdk::{Fact, facts};
use crate::lower;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use threadcheck_reader::{ClassSummary, NameId, Program, descriptor};

/// For the methods of one program.
#[derive(Default)]
pub struct Sharing {
    /// Whether each constructor that has been looked at keeps its object to itself.
    constructors: RefCell<FxHashMap<Symbol, bool>>,
}

/// An object that a method makes, or the one that a constructor gets.
struct Made {
    /// The first statement after it is made.
    from: usize,
    /// The first statement at which it may be shared.
    until: usize,
    /// It is not known in a constructor.
    class: Option<NameId>,
}

/// The new objects of one method.
#[derive(Default)]
struct Objects {
    all: Vec<Made>,
    by_variable: FxHashMap<Var, usize>,
}

impl Objects {
    fn add(&mut self, variable: Var, from: usize, class: Option<NameId>) {
        self.by_variable.insert(variable, self.all.len());
        self.all.push(Made { from, until: usize::MAX, class });
    }

    fn get(&self, value: Value) -> Option<&Made> {
        Some(&self.all[*self.by_variable.get(&value.object()?)?])
    }

    fn alias(&mut self, to: Option<Var>, from: Value) {
        let known = from.object().and_then(|from| self.by_variable.get(&from).copied());
        self.by_variable.extend(to.zip(known));
    }

    fn let_out(&mut self, variable: Var, at: usize) {
        if let Some(&number) = self.by_variable.get(&variable) {
            self.all[number].until = self.all[number].until.min(at);
        }
    }
}

impl Sharing {
    /// The statements whose object, array or receiver is not yet shared.
    pub fn unshared(
        &self,
        program: &Program<'_>,
        body: &Body,
        is_constructor: bool,
    ) -> FixedBitSet {
        let mut objects = self.follow(program, body, is_constructor);
        let count = body.statements.len();
        let edges = (0..count).flat_map(|from| body.next(from).map(move |to| (from, to)));
        let mut back_edges: Vec<_> = edges.filter(|(from, to)| to <= from).collect();
        back_edges.sort_unstable_by(|a, b| b.cmp(a));
        for made in &mut objects.all {
            for &(from, to) in &back_edges {
                if from < made.until {
                    break;
                } else if to >= made.from {
                    made.until = made.until.min(to);
                }
            }
        }
        let mut unshared = FixedBitSet::with_capacity(count);
        for (at, statement) in body.statements.iter().enumerate() {
            let subject = match &statement.op {
                Op::Field { object, .. } | Op::Element { array: object, .. } => Some(*object),
                Op::Call(call) => call.arguments.first().copied(),
                _ => None,
            };
            let made = subject.and_then(|subject| objects.get(subject));
            unshared.set(at, made.is_some_and(|made| (made.from..made.until).contains(&at)));
        }
        unshared
    }

    fn follow(&self, program: &Program<'_>, body: &Body, is_constructor: bool) -> Objects {
        let mut objects = Objects::default();
        if let Some(this) = body.first_object().filter(|_| is_constructor) {
            objects.add(this, 0, None);
        }
        let mut sources = FxHashMap::<Var, Vec<Var>>::default();
        for &(from, to) in &body.copies {
            sources.entry(to).or_default().push(from);
        }
        let mut joins = body.joins.clone();
        joins.sort_unstable();
        let mut pending = joins.iter().peekable();
        for (at, statement) in body.statements.iter().enumerate() {
            while let Some((_, common)) = pending.next_if(|(place, _)| *place == at) {
                if let Some(&[only]) = sources.get(common).map(Vec::as_slice) {
                    objects.alias(Some(*common), Value::Object(only));
                }
            }
            match &statement.op {
                Op::New { to, class, .. } => objects.add(*to, at + 1, Some(*class)),
                Op::Cast { to, from, .. } => objects.alias(Some(*to), *from),
                Op::Field { value, is_write, .. } | Op::Element { value, is_write, .. } => {
                    if let (true, Some(stored)) = (is_write, value.object()) {
                        objects.let_out(stored, at);
                    }
                }
                Op::Call(call) => self.follow_call(program, call, at, &mut objects),
                Op::Monitor { .. } | Op::Return(_) => {}
                other => other.uses().for_each(|used| objects.let_out(used, at)),
            }
        }
        // An object that is mixed with others is no longer followed.
        for (at, common) in joins {
            if !objects.by_variable.contains_key(&common) {
                for &from in sources.get(&common).into_iter().flatten() {
                    objects.let_out(from, at);
                }
            }
        }
        objects
    }

    fn follow_call(&self, program: &Program<'_>, call: &Call, at: usize, objects: &mut Objects) {
        if call.arguments.iter().all(|&argument| objects.get(argument).is_none()) {
            return;
        }
        let Symbol { owner, name, descriptor } = call.method;
        let [owner, name, signature] = [owner, name, descriptor].map(|id| program.name(id));
        if matches!(owner, "java/lang/System" | "java/util/Arrays") {
            let facts = facts(program, owner, name, signature);
            if [Fact::ArrayCopy, Fact::Fill, Fact::CopyOf].iter().any(|&fact| facts.has(fact)) {
                return;
            }
        }
        let is_collection = |class: NameId| {
            let class = program.name(class);
            class == "java/lang/StringBuilder" || descriptor::package_of(class) == "java/util"
        };
        let receiver = objects.get(call.arguments[0]);
        let keeps_receiver = match receiver {
            _ if call.dispatch == Dispatch::Static => false,
            Some(_) if name == "<init>" => self.keeps_its_object(program, call.method),
            Some(made) => made.class.is_some_and(is_collection),
            None => false,
        };
        if keeps_receiver && descriptor::class_of(descriptor::result(signature)) == Some(owner) {
            objects.alias(call.result_object(), call.arguments[0]);
        }
        for argument in &call.arguments[usize::from(keeps_receiver)..] {
            argument.object().into_iter().for_each(|passed| objects.let_out(passed, at));
        }
    }

    /// Whether no constructor of this class lets its object out.
    pub fn keeps_its_objects(&self, program: &Program<'_>, class: &ClassSummary) -> bool {
        let mut constructors = class.methods.iter().filter(|method| method.name() == "<init>");
        constructors.all(|method| {
            let [owner, name, descriptor] = [&*class.name, method.name(), method.descriptor()]
                .map(|text| program.name_id(text));
            self.keeps_its_object(program, Symbol { owner, name, descriptor })
        })
    }

    /// The JDK's constructors are taken to start no thread with their object.
    fn keeps_its_object(&self, program: &Program<'_>, constructor: Symbol) -> bool {
        let owner = program.name(constructor.owner);
        if owner.starts_with("java/") {
            return true;
        } else if let Some(&known) = self.constructors.borrow().get(&constructor) {
            return known;
        }
        // This is the answer for a constructor that reaches itself.
        self.constructors.borrow_mut().insert(constructor, false);
        let signature = program.name(constructor.descriptor);
        let body = program.inspect(owner, |file| {
            for method in &file.methods {
                if file.pool.bytes(method.name)? == b"<init>"
                    && file.pool.text(method.descriptor)? == signature
                {
                    return lower(program, file, &file.bootstraps()?, method);
                }
            }
            Ok(None)
        });
        let keeps = body.flatten().is_some_and(|body| {
            self.follow(program, &body, true)
                .all
                .first()
                .is_some_and(|this| this.until == usize::MAX)
        });
        self.constructors.borrow_mut().insert(constructor, keeps);
        keeps
    }
}
