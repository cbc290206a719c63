//! Methods, constructors and fields that are found by reflection or as handles.
//!
//! What a lookup may find is noted. Any call such as `Method.invoke` may then use any of the members
//! of its kind, but only on the objects and with the arguments that reach such a call. A handle counts
//! as given to the JDK, which may use it on all that it has been given.

use crate::ir::{Dispatch, Op, Symbol, Value};
use crate::jdk::TABLE;
use crate::points_to::{
    CALLBACKS, FROM_LIBRARY, Invocation, Point, REFLECTION, SHARED, Use, VALUE, Way,
};
use crate::sets::Node;
use crate::solver::Solver;
use crate::{Class, Part};
use rustc_hash::FxHashSet;
use threadcheck_reader::class::Flags;
use threadcheck_reader::{ClassSummary, MemberSummary, NameId, descriptor};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Method,
    Constructor,
    Field,
}

const KINDS: [Kind; 3] = [Kind::Method, Kind::Constructor, Kind::Field];

/// Where found members are used, with which objects, and where their results go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Gate {
    at: Point,
    receivers: Node,
    arguments: Node,
    results: Node,
}

const OF_THE_JDK: Gate =
    Gate { at: (CALLBACKS, 0), receivers: FROM_LIBRARY, arguments: FROM_LIBRARY, results: SHARED };

#[derive(Clone, PartialEq, Eq, Hash)]
struct Lookup {
    kind: Kind,
    /// Each is `None` if it may be any.
    class: Option<NameId>,
    name: Option<String>,
    is_inherited: bool,
    is_public: bool,
    /// Whether it may be called without dispatch, as by `super.m()`.
    is_special: bool,
}

/// By the kind of member.
#[derive(Default)]
pub(crate) struct Members {
    /// It exists once a call uses such a member.
    gates: [Option<Gate>; 3],
    /// The lookups that came before that, each with its place.
    waiting: [Vec<(Point, Lookup)>; 3],
    done: FxHashSet<(Gate, Lookup)>,
    opened: FxHashSet<(Gate, Kind, NameId, usize, bool)>,
}

impl Kind {
    /// By a text that names one, such as `getDeclaredField` or `java/lang/reflect/Field`.
    fn named_in(text: &str) -> Self {
        match text {
            _ if text.contains("Constructor") => Self::Constructor,
            _ if ["Field", "etter", "VarHandle", "Updater"]
                .iter()
                .any(|own| text.contains(own)) =>
            {
                Self::Field
            }
            _ => Self::Method,
        }
    }
}

impl Lookup {
    fn finds(&self, member: &MemberSummary) -> bool {
        let is_named = match self.kind {
            Kind::Constructor => member.name() == "<init>",
            _ => {
                !member.name().starts_with('<')
                    && self.name.as_ref().is_none_or(|name| name == member.name())
            }
        };
        is_named && !member.is_generated() && (!self.is_public || member.flags.any(Flags::PUBLIC))
    }
}

impl<'w> Solver<'w> {
    pub(crate) fn find_members(
        &mut self,
        call: &Invocation,
        class: Option<NameId>,
        is_handle: bool,
    ) {
        let [owner, method, signature] =
            [call.method.owner, call.method.name, call.method.descriptor]
                .map(|id| self.world.name(id));
        // Any other way to a member, such as an `Introspector`, is taken to give any of them.
        let is_of_class = owner == "java/lang/Class" && !method.starts_with("getEnclosing");
        let is_exact = is_of_class || is_handle;
        let kind = Kind::named_in(if is_handle { method } else { descriptor::result(signature) });
        let lookup = Lookup {
            kind,
            class: class.filter(|_| is_exact),
            name: self.constant_name(call).filter(|_| is_exact),
            is_inherited: kind != Kind::Constructor && !method.starts_with("getDeclared"),
            is_public: is_of_class && !method.starts_with("getDeclared"),
            is_special: method == "findSpecial",
        };
        match self.members.gates[kind as usize] {
            _ if is_handle => self.look_up(call.at, OF_THE_JDK, lookup),
            Some(gate) => self.look_up(call.at, gate, lookup),
            None => self.members.waiting[kind as usize].push((call.at, lookup)),
        }
    }

    fn gate(&mut self, kind: Kind) -> Gate {
        if let Some(gate) = self.members.gates[kind as usize] {
            return gate;
        }
        let [receivers, arguments, results] = [(); 3].map(|()| self.sets.nodes(1));
        let gate = Gate { at: (REFLECTION, 0), receivers, arguments, results };
        self.members.gates[kind as usize] = Some(gate);
        for (at, lookup) in std::mem::take(&mut self.members.waiting[kind as usize]) {
            self.look_up(at, gate, lookup);
        }
        gate
    }

    /// `Method.invoke`, `Constructor.newInstance`, or a getter or setter of `Field`.
    pub(crate) fn use_members(&mut self, call: &Invocation) {
        let kind = Kind::named_in(self.world.name(call.method.owner));
        let gate = self.gate(kind);
        let mut given = call.arguments[1..].iter().copied();
        if kind != Kind::Constructor
            && let Some(Some(receiver)) = given.next()
        {
            self.sets.edge(receiver, gate.receivers, None);
        }
        match given.next().flatten() {
            Some(value) if kind == Kind::Field => self.sets.edge(value, gate.arguments, None),
            Some(array) => match self.listed_arguments(call) {
                Some(values) => {
                    values.into_iter().for_each(|own| self.sets.edge(own, gate.arguments, None))
                }
                None => self.use_contents(array, gate.arguments, false),
            },
            None => {}
        }
        call.result.into_iter().for_each(|result| self.sets.edge(gate.results, result, None));
        self.link(call.at, REFLECTION, Way::Indirect);
    }

    /// The elements of a call's last argument, if that is an array made for this call alone.
    fn listed_arguments(&self, call: &Invocation) -> Option<Vec<Node>> {
        let instance = &self.instances[call.at.0 as usize];
        let body = self.methods[instance.method as usize].body();
        let Op::Call(written) = &body.statements[call.at.1 as usize].op else { return None };
        let array = written.arguments.last()?.object().filter(|_| written.method == call.method)?;
        let mut is_made = false;
        let mut values = Vec::new();
        for (at, statement) in (0..).zip(&body.statements) {
            match statement.op {
                Op::New { to, .. } => is_made |= to == array,
                Op::Element { array: Value::Object(own), value, is_write: true, .. }
                    if own == array =>
                {
                    values.extend(instance.node(value));
                }
                ref op if at != call.at.1 && op.uses().any(|used| used == array) => return None,
                _ => {}
            }
        }
        (is_made && body.copies.iter().all(|&(from, _)| from != array)).then_some(values)
    }

    /// The JDK makes a handle of a member that reflection has found.
    pub(crate) fn share_members(&mut self) {
        for kind in KINDS {
            let gate = self.gate(kind);
            self.sets.edge(FROM_LIBRARY, gate.receivers, None);
            self.sets.edge(FROM_LIBRARY, gate.arguments, None);
            self.sets.edge(gate.results, SHARED, None);
        }
        self.link((CALLBACKS, 0), REFLECTION, Way::Indirect);
    }

    pub(crate) fn give_method_to_jdk(&mut self, class: &'w Class, index: usize) {
        self.open_method(OF_THE_JDK, &class.summary, index, false);
    }

    fn look_up(&mut self, at: Point, gate: Gate, lookup: Lookup) {
        if !self.members.done.insert((gate, lookup.clone())) {
            return;
        }
        let world = self.world;
        let classes = match lookup.class {
            Some(class) if lookup.is_inherited => &world.lineage(class).0[..],
            Some(ref class) => std::slice::from_ref(class),
            // It may be a method of reflection itself, through which all else can be reached.
            None if lookup.kind == Kind::Method
                && lookup.name.as_ref().is_none_or(|name| TABLE.reflective.lists(name)) =>
            {
                return self.open_gate(at, gate);
            }
            None => self.every_class(at),
        };
        let is_found = |class| world.program.class_by_id(class).is_some();
        match lookup.class {
            Some(class) if is_found(class) && !world.lineage(class).1 => self.open_gate(at, gate),
            Some(class) if is_found(class) => {}
            None if world.all_classes().is_none() => self.open_gate(at, gate),
            // Another release of the JDK may have a class that this one lacks.
            _ => self.use_jdk_member(gate, &lookup),
        }
        for &name in classes {
            let own = world.class(name);
            let Some(summary) = own.map(|own| &own.summary).or(world.program.class_by_id(name))
            else {
                continue;
            };
            let members =
                if lookup.kind == Kind::Field { &summary.fields } else { &summary.methods };
            for index in (0..members.len()).filter(|&index| lookup.finds(&members[index])) {
                if !self.members.opened.insert((gate, lookup.kind, name, index, lookup.is_special))
                {
                    continue;
                }
                match (lookup.kind, own) {
                    (Kind::Method, _) => self.open_method(gate, summary, index, lookup.is_special),
                    (_, None) => self.use_jdk_member(gate, &lookup),
                    (Kind::Field, Some(class)) => self.open_field(gate, class, index),
                    (Kind::Constructor, Some(class)) => self.construct(
                        gate.at,
                        class,
                        index,
                        Some(gate.arguments),
                        Some(gate.results),
                    ),
                }
            }
        }
    }

    /// Unknown code gets what reaches the gate. The report names the lookup.
    fn open_gate(&mut self, lookup: Point, gate: Gate) {
        self.run_unknown(lookup, &[], None);
        self.run_unknown(
            gate.at,
            &[Some(gate.receivers), Some(gate.arguments)],
            Some(gate.results),
        );
    }

    /// Some member of the JDK's may do with what reaches the gate whatever the JDK can.
    fn use_jdk_member(&mut self, gate: Gate, lookup: &Lookup) {
        for given in [gate.receivers, gate.arguments] {
            self.sets.edge(given, SHARED, None);
            self.touch(gate.at, Part::Inside, true, Some(given));
            self.touch(gate.at, Part::Element, true, Some(given));
        }
        self.sets.edge(FROM_LIBRARY, gate.results, None);
        self.link(gate.at, CALLBACKS, Way::Indirect);
        // With values alone, only these can set a thread going.
        let starts =
            |name: &str| ["start", "parallel", "fork"].iter().any(|own| name.starts_with(own));
        match lookup.kind {
            Kind::Field => {}
            Kind::Method if lookup.name.as_deref().is_none_or(starts) => {
                self.known.forks.push(gate.at)
            }
            _ => self.sets.watch(gate.arguments, Use::Fork(gate.at)),
        }
    }

    /// Those of a gate's receivers that may be of a class.
    fn receivers_of(&mut self, gate: Gate, class: NameId) -> Node {
        let node = self.sets.nodes(1);
        self.sets.edge(gate.receivers, node, Some(class));
        node
    }

    fn open_method(&mut self, gate: Gate, class: &ClassSummary, index: usize, is_special: bool) {
        let member = &class.methods[index];
        let [owner, name, descriptor] =
            [&class.name, member.name(), member.descriptor()].map(|text| self.world.id(text));
        let dispatch = match member {
            _ if member.is_static() => Dispatch::Static,
            _ if is_special => Dispatch::Special,
            _ => Dispatch::Virtual,
        };
        let receivers = (!member.is_static()).then(|| self.receivers_of(gate, owner));
        let method = Symbol { owner, name, descriptor };
        let Gate { at, arguments, results, .. } = gate;
        self.call_indirectly(at, method, dispatch, receivers, Some(arguments), Some(results));
    }

    fn open_field(&mut self, gate: Gate, class: &'w Class, index: usize) {
        let (world, member) = (self.world, &class.summary.fields[index]);
        let key = world.id(&format!("{}.{}", class.summary.name, member.name()));
        let [read, written] = [(); 2].map(|()| self.sets.nodes(1));
        self.sets.edge(read, gate.results, None);
        if descriptor::is_reference(member.descriptor()) {
            let only = descriptor::class_of(member.descriptor()).map(|class| world.id(class));
            self.sets.edge(gate.arguments, written, only);
        } else {
            self.sets.add(read, VALUE);
        }
        if member.is_static() {
            self.initialise(gate.at, class.name);
            self.touch(gate.at, Part::Static(key), true, None);
            let field = self.static_field(key);
            self.sets.edge(field, read, None);
            self.sets.edge(written, field, None);
        } else {
            let base = self.receivers_of(gate, class.name);
            self.touch(gate.at, Part::Field(key), true, Some(base));
            for (value, is_write) in [(Some(read), false), (Some(written), true)] {
                let owner = Some(class.name);
                self.sets.watch(base, Use::Field { base, owner, field: key, value, is_write });
            }
        }
    }
}
