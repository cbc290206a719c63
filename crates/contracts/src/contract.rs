//! The one tree that every source of contracts becomes.

use crate::config::{Covered, Family};
use crate::mode::Mode;
use crate::target::{Target, Type};
use crate::{Builtin, Expression, Question};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use threadcheck_reader::annotation::Value;
use threadcheck_reader::{Program, undo};

/// A call of a predicate.
#[derive(Clone, Debug)]
pub struct Call {
    pub predicate: Target,
    pub takes_self: bool,
    pub takes_arguments: bool,
    /// The remaining parameters, in order.
    pub values: Vec<Value>,
    /// The classes and enums that those values name.
    pub types: Vec<Type>,
    pub negated: bool,
    /// What the whole call means, if it is to one of our predicates.
    pub builtin: Option<Builtin>,
}

/// Where the evaluation of a lock expression starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    This,
    /// The value of the guarded field, which the check gets as `self`.
    Itself,
    Argument(usize),
    Class(Type),
    /// The first step is a static member.
    Static,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LockKind {
    Monitor,
    /// A `Lock`, or the write side of a `ReadWriteLock`.
    Exclusive,
    Read,
    Either,
    /// The write side to write a field, and either side for anything else.
    ReadWrite,
    /// The last step is the lock's own "is held" method.
    Asked,
    /// Its monitor, or else the object as the `Lock` that it may be.
    MonitorOrLock,
    /// The last step is a semaphore's `availablePermits`. It has this many in all, or 0 if that is not known.
    Permits(i32),
}

#[derive(Clone, Debug)]
pub struct Lock {
    pub root: Root,
    pub steps: Vec<Target>,
    pub kind: LockKind,
    pub negated: bool,
    /// Whether it knows the thread that holds it. If not, it is held when any thread holds it.
    pub has_owner: bool,
    /// Whether it comes from a `@GuardedBy`.
    pub is_guard: bool,
}

/// A guard, and any rule on a field, does not hold while its object is being built.
#[derive(Clone, Debug)]
pub struct Exemption {
    /// The class of the member. All its objects are exempt while it is being initialised.
    pub class: String,
    /// The instance field, if the contract is on that field's value.
    pub holder: Option<Target>,
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub member: Option<String>,
    /// As opposed to filled in from a default.
    pub written: bool,
    pub contract: Arc<Contract>,
}

#[derive(Clone, Debug)]
pub enum Test {
    Call(Call),
    Lock(Lock),
    /// A part of a `@Requires`, which holds unless its value is zero.
    Formula(Expression),
    Compound(Mode, Vec<Operand>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub value: Value,
    /// As opposed to filled in from a default.
    pub written: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// It looks at `self`.
    pub reads_self: bool,
    /// It takes `self` for an object, without first testing it for null.
    pub expects_self: bool,
    /// It has no meaning without a `self`.
    pub requires_self: bool,
    pub arguments: bool,
    /// The arguments that it takes for locks.
    pub lock_arguments: Vec<usize>,
    /// It may run checked code.
    pub guard: bool,
}

#[derive(Clone, Debug)]
pub struct Contract {
    /// The annotation type. A guard and an anonymous compound have none.
    pub annotation: Option<String>,
    /// How reports name it.
    pub label: String,
    /// Whether the label was given, as opposed to made from the type and values.
    pub relabelled: bool,
    /// A predicate's values, or a compound's members that were written as empty arrays.
    pub members: Vec<Member>,
    pub test: Test,
    pub needs: Needs,
    pub exemption: Option<Exemption>,
    /// Made from the content alone: equal contracts have equal ids, in every build.
    pub id: u64,
}

impl Contract {
    pub(crate) fn new(
        annotation: Option<String>,
        label: String,
        members: Vec<Member>,
        test: Test,
        mut needs: Needs,
    ) -> Arc<Self> {
        let mut hasher = StableHasher::default();
        annotation.hash(&mut hasher);
        match &test {
            Test::Call(Call {
                predicate,
                takes_self,
                takes_arguments,
                values,
                types,
                negated,
                builtin: _,
            }) => {
                (predicate, takes_self, takes_arguments, values, types, negated).hash(&mut hasher)
            }
            Test::Formula(expression) => expression.hash(&mut hasher),
            // An override that repeats a guard states the same contract.
            Test::Lock(Lock { root, steps, kind, negated, .. }) => {
                (root, steps, kind, negated).hash(&mut hasher)
            }
            Test::Compound(mode, operands) => {
                mode.hash(&mut hasher);
                for Operand { contract, .. } in operands {
                    contract.id.hash(&mut hasher);
                    needs.reads_self |= contract.needs.reads_self;
                    needs.expects_self |= contract.needs.expects_self;
                    needs.requires_self |= contract.needs.requires_self;
                    needs.arguments |= contract.needs.arguments;
                    needs.guard |= contract.needs.guard;
                    needs.lock_arguments.extend(&contract.needs.lock_arguments);
                }
            }
        }
        let id = hasher.finish();
        Arc::new(Self {
            annotation,
            label,
            relabelled: false,
            members,
            test,
            needs,
            exemption: None,
            id,
        })
    }

    /// A part of a `@Requires`.
    pub fn requirement(label: String, formula: Expression) -> Arc<Self> {
        let needs = Needs { reads_self: true, arguments: true, ..Needs::default() };
        Self::new(None, label, Vec::new(), Test::Formula(formula), needs)
    }

    /// That the program was started where `start` says, in the form that the runtime's `Start` reads.
    pub fn started_at(program: &Program<'_>, label: &str, start: &str) -> Option<Arc<Self>> {
        let runtime = program.class("threadcheck/runtime/Start")?;
        let method = runtime.methods.iter().find(|method| method.name() == "isAt")?;
        let call = Call {
            predicate: Target::new(runtime, method),
            takes_self: false,
            takes_arguments: false,
            values: vec![Value::String(start.into())],
            types: Vec::new(),
            negated: false,
            builtin: None,
        };
        Some(Self::new(None, label.into(), Vec::new(), Test::Call(call), Needs::default()))
    }

    pub(crate) fn labelled(self: Arc<Self>, label: &str) -> Arc<Self> {
        Arc::new(Self { label: label.into(), relabelled: true, ..Arc::unwrap_or_clone(self) })
    }

    pub(crate) fn exempting(self: Arc<Self>, exemption: Exemption) -> Arc<Self> {
        Arc::new(Self { exemption: Some(exemption), ..Arc::unwrap_or_clone(self) })
    }

    pub(crate) fn is_any_thread(&self) -> bool {
        matches!(&self.test, Test::Call(Call { builtin: Some(builtin), .. }) if builtin.question == Question::AnyThread)
    }

    pub(crate) fn is_about_locks(&self) -> bool {
        match &self.test {
            Test::Call(_) | Test::Formula(_) => false,
            Test::Lock(_) => true,
            Test::Compound(_, operands) => operands.iter().any(|o| o.contract.is_about_locks()),
        }
    }

    /// Whether a lock in it is reached through this field.
    pub(crate) fn starts_at(&self, field: &Target) -> bool {
        match &self.test {
            Test::Call(_) | Test::Formula(_) => false,
            Test::Lock(lock) => lock.steps.first() == Some(field),
            Test::Compound(_, operands) => operands.iter().any(|o| o.contract.starts_at(field)),
        }
    }

    /// The lock, if this is a `@GuardedBy`.
    pub fn guard(&self) -> Option<&Lock> {
        match &self.test {
            Test::Lock(lock) if lock.is_guard => Some(lock),
            _ => None,
        }
    }

    /// The first steps of a guard, as far as they lead to an enclosing instance.
    pub fn steps_outwards(&self) -> &[Target] {
        let is_outer = |step: &&Target| {
            step.name.starts_with("this$") || [undo::OUTER, "$outer"].contains(&step.name.as_str())
        };
        match self.guard() {
            Some(lock) if lock.root == Root::This => {
                &lock.steps[..lock.steps.iter().take_while(is_outer).count()]
            }
            _ => &[],
        }
    }
}

/// Hashes lengths and discriminants alike on 32-bit and 64-bit machines.
#[derive(Default)]
struct StableHasher(Vec<u8>);

impl Hasher for StableHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn write_usize(&mut self, n: usize) {
        self.write(&(n as u64).to_le_bytes());
    }

    fn finish(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}

/// Where a member got a contract from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// An annotation of this type on the member.
    Annotation(Arc<str>),
    /// A contract on this class or interface.
    Class(Arc<str>),
    /// A method of this supertype.
    Inherited(Arc<str>),
    /// This file and line.
    File(Arc<str>),
}

#[derive(Clone)]
pub struct Applied {
    pub contract: Arc<Contract>,
    pub source: Source,
    /// The library whose rules of inheritance and placement it follows, if those are not ours.
    pub family: Option<Arc<Family>>,
}

impl Applied {
    pub(crate) fn is_inherited(&self) -> bool {
        !self.contract.is_any_thread() && self.family.as_ref().is_none_or(|family| family.inherited)
    }

    /// Whether a class that has this rule passes it on to such members.
    pub(crate) fn covers(&self, members: Covered) -> bool {
        match &self.family {
            Some(family) => family.class_covers.contains(&members),
            None => matches!(members, Covered::Methods | Covered::Constructors),
        }
    }

    pub(crate) fn is_in_family_of(&self, other: &Self) -> bool {
        self.family.as_ref().zip(other.family.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
    }
}
