//! The annotation types that the rewriter knows by name.

use crate::Mode;
use threadcheck_reader::annotation::{Annotation, Value};

pub(crate) const PREDICATE_LINK: [&str; 2] =
    ["threadcheck/PredicateLink", "edu/rice/cs/cunit/threadCheck/PredicateLink"];
pub(crate) const COMBINE: [&str; 2] =
    ["threadcheck/Combine", "edu/rice/cs/cunit/threadCheck/Combine"];
pub(crate) const SUPPRESS_SUBTYPING: [&str; 2] = [
    "threadcheck/SuppressSubtypingWarning",
    "edu/rice/cs/cunit/threadCheck/SuppressSubtypingWarning",
];
pub(crate) const PACKAGE: &str = "threadcheck/predicates/";
pub(crate) const RUNTIME_PACKAGE: &str = "threadcheck/runtime/";
pub(crate) const ANY_THREAD: &str = "threadcheck/predicates/AnyThread";
pub(crate) const THREAD_CONFINED: &str = "threadcheck/predicates/ThreadConfined";

// Forms that no annotation type has, under names that no class can have.
pub(crate) const ANONYMOUS: &str = ".combine";
pub(crate) const LABELLED: &str = ".labelled";
pub(crate) const GUARDED_BY: &str = ".guarded-by";

/// What a built-in predicate asks. Where it has values, those are the [`crate::Call`]'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Question {
    AnyThread,
    EventThread,
    /// The thread of whichever toolkit is in use.
    UiThread,
    JavaFxThread,
    AndroidMainThread,
    VirtualThread,
    /// Takes a text, and whether that is a regular expression.
    Name,
    /// Takes the same.
    GroupName,
    /// Takes a number.
    Id,
    EventThreadIfSwing,
    EventThreadAfterRealized,
    FutureIsDone,
    IsNonBlocking,
    Confined,
}

/// The meaning of a built-in predicate, for the analyses that do not run it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin {
    pub question: Question,
    /// The answer with which the rule holds.
    pub answer: bool,
}

impl Builtin {
    /// `None` for an annotation type that is not one of our predicates.
    pub fn of(annotation: &str) -> Option<Self> {
        let (question, answer) = match annotation.strip_prefix(PACKAGE)? {
            "AnyThread" => (Question::AnyThread, true),
            "OnlyEventThread" => (Question::EventThread, true),
            "NotEventThread" => (Question::EventThread, false),
            "OnlyUiThread" => (Question::UiThread, true),
            "NotUiThread" => (Question::UiThread, false),
            "OnlyVirtualThread" => (Question::VirtualThread, true),
            "NotVirtualThread" => (Question::VirtualThread, false),
            "OnlyThreadWithName" => (Question::Name, true),
            "NotThreadWithName" => (Question::Name, false),
            "OnlyThreadWithGroupName" => (Question::GroupName, true),
            "NotThreadWithGroupName" => (Question::GroupName, false),
            "OnlyThreadWithId" => (Question::Id, true),
            "OnlyEventThreadIfSwing" => (Question::EventThreadIfSwing, true),
            "OnlyEventThreadAfterRealized" => (Question::EventThreadAfterRealized, true),
            "OnlyWhenNonBlocking" => (Question::IsNonBlocking, true),
            "OnlyWhenDone" => (Question::FutureIsDone, true),
            "ThreadConfined" => (Question::Confined, true),
            _ => return None,
        };
        Some(Self { question, answer })
    }
}

/// A built-in that is compiled to a lock test instead of being linked to a predicate.
#[derive(Clone, Copy)]
pub(crate) enum LockForm {
    Expression,
    This,
    Argument,
}

/// The form, and whether it is negated.
pub(crate) fn lock_form(class: &str) -> Option<(LockForm, bool)> {
    Some(match class.strip_prefix(PACKAGE)? {
        "Holding" => (LockForm::Expression, false),
        "NotHolding" => (LockForm::Expression, true),
        "OnlySynchronizedThis" => (LockForm::This, false),
        "NotSynchronizedThis" => (LockForm::This, true),
        "OnlySynchronizedArgument" => (LockForm::Argument, false),
        "NotSynchronizedArgument" => (LockForm::Argument, true),
        _ => return None,
    })
}

pub(crate) fn annotation(
    class: &str,
    members: impl IntoIterator<Item = (&'static str, Value)>,
) -> Annotation {
    let members = members.into_iter().map(|(name, value)| (name.into(), value));
    Annotation { class: class.into(), members: members.collect() }
}

pub(crate) fn anonymous(mode: Mode, operands: Vec<Annotation>) -> Annotation {
    let operands = Value::Array(operands.into_iter().map(Value::Annotation).collect());
    annotation(ANONYMOUS, [("mode", Value::String(mode.name().into())), ("operands", operands)])
}

pub(crate) fn guarded_by(expression: &str) -> Annotation {
    annotation(GUARDED_BY, [("value", Value::String(expression.into()))])
}

pub(crate) fn labelled(label: String, inner: Annotation) -> Annotation {
    annotation(LABELLED, [("label", Value::String(label)), ("value", Value::Annotation(inner))])
}

/// Any annotation of this simple name counts, so that code needs no dependency to use one.
pub(crate) fn is_suppression(annotation: &str) -> bool {
    threadcheck_reader::descriptor::simple_name(annotation) == "SuppressChecks"
}
