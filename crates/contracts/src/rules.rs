//! The contracts that files state, and the classes and members that they fall on.

use crate::builtin::GUARDED_BY;
use crate::pattern::Pattern;
use crate::pattern_index::PatternIndex;
use crate::{Contract, concutest};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use threadcheck_reader::annotation::Annotation;
use threadcheck_reader::{Diagnostic, MemberSummary};

/// One contract as a file states it.
pub(crate) struct Written {
    pub(crate) place: Arc<str>,
    pub(crate) annotation: Annotation,
    pub(crate) label: Option<String>,
    /// In a dump, the supertype that the contract came from. Its names mean what they do there.
    pub(crate) stated_in: Option<String>,
    /// The family whose rules of inheritance it follows.
    pub(crate) family: Option<String>,
    /// The contract, if it is the same wherever it falls.
    pub(crate) shared: OnceLock<Arc<Contract>>,
}

pub(crate) struct Signature {
    pub(crate) name: Pattern,
    pub(crate) descriptor: Option<String>,
}

pub(crate) struct MemberRule {
    pub(crate) place: String,
    signature: Signature,
    pub(crate) is_field: bool,
    pub(crate) except: Vec<Signature>,
    /// The reason of a `<suppress>`.
    pub(crate) suppression: Option<String>,
    pub(crate) contracts: Vec<Written>,
    pub(crate) matched: AtomicBool,
}

pub(crate) struct Rule {
    pub(crate) place: String,
    class: Pattern,
    pub(crate) at_call: bool,
    pub(crate) is_preset: bool,
    /// The reason of a `<suppress>`.
    pub(crate) suppression: Option<String>,
    pub(crate) contracts: Vec<Written>,
    pub(crate) members: Vec<MemberRule>,
    pub(crate) by_member: PatternIndex,
    has_suppressed_member: bool,
    /// Whether it has a rule that does not hold while an object is being built.
    pub(crate) has_guards: bool,
    pub(crate) matched: AtomicBool,
}

impl Written {
    pub(crate) fn new(place: String, annotation: Annotation) -> Self {
        Self {
            place: place.into(),
            family: concutest::family(&annotation.class).map(Into::into),
            annotation,
            label: None,
            stated_in: None,
            shared: OnceLock::new(),
        }
    }
}

impl Signature {
    fn matches(&self, member: &MemberSummary) -> bool {
        self.name.matches(member.name())
            && self.descriptor.as_ref().is_none_or(|d| d == member.descriptor())
    }
}

impl MemberRule {
    pub(crate) fn new(place: String, signature: Signature, is_field: bool) -> Self {
        Self {
            place,
            signature,
            is_field,
            except: Vec::new(),
            suppression: None,
            contracts: Vec::new(),
            matched: false.into(),
        }
    }

    pub(crate) fn covers(&self, member: &MemberSummary) -> bool {
        // A wildcard leaves out what the source does not show.
        self.signature.matches(member)
            && (member.has_source || self.signature.name.names(member.name()))
            && !self.except.iter().any(|except| except.matches(member))
    }
}

impl Rule {
    pub(crate) fn names(&self, class: &str) -> bool {
        self.class.names(class)
    }

    /// The rules for one member.
    pub(crate) fn on(&self, member: &MemberSummary) -> impl Iterator<Item = &MemberRule> {
        let is_field = !member.descriptor().starts_with('(');
        let candidates = self.by_member.candidates(member.name());
        let candidates = candidates.map(|index| &self.members[index]);
        candidates.filter(move |rule| rule.is_field == is_field && rule.covers(member))
    }

    /// Whether it suppresses the class or any member.
    pub(crate) fn suppresses(&self) -> bool {
        self.suppression.is_some() || self.has_suppressed_member
    }

    pub(crate) fn new(place: String, class: &str) -> Self {
        let (contracts, members) = (Vec::new(), Vec::new());
        Self {
            place,
            class: Pattern::new(class),
            at_call: false,
            is_preset: false,
            suppression: None,
            contracts,
            members,
            by_member: PatternIndex::default(),
            has_suppressed_member: false,
            has_guards: false,
            matched: false.into(),
        }
    }
}

pub(crate) fn raise(flag: &AtomicBool) {
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}

#[derive(Default)]
pub(crate) struct Rules {
    all: Vec<Rule>,
    by_class: PatternIndex,
}

impl Rules {
    pub(crate) fn new(mut all: Vec<Rule>) -> Self {
        for rule in &mut all {
            rule.by_member = PatternIndex::new(rule.members.iter().map(|m| &m.signature.name));
            rule.has_suppressed_member = rule.members.iter().any(|own| own.suppression.is_some());
            rule.has_guards = rule.members.iter().any(|member| {
                let is_guard =
                    |own: &Written| member.is_field || own.annotation.class == GUARDED_BY;
                member.contracts.iter().any(is_guard)
            });
        }
        Self { by_class: PatternIndex::new(all.iter().map(|rule| &rule.class)), all }
    }

    /// The rules for a class, in the order of the files.
    pub(crate) fn on(&self, class: &str, is_being_rewritten: bool) -> Vec<&Rule> {
        let mut found = Vec::new();
        for rule in self.by_class.candidates(class).map(|index| &self.all[index]) {
            let takes_wildcards = is_being_rewritten || rule.at_call;
            if rule.class.names(class) || takes_wildcards && rule.class.matches(class) {
                raise(&rule.matched);
                found.push(rule);
            }
        }
        found
    }

    pub(crate) fn named_classes(&self) -> impl Iterator<Item = &str> {
        self.by_class.names()
    }

    /// The classes that the user's own files name in full.
    pub(crate) fn named_by_user(&self) -> impl Iterator<Item = &str> {
        self.all.iter().filter(|rule| !rule.is_preset).flat_map(|rule| rule.class.exact())
    }

    pub(crate) fn any_suppresses(&self) -> bool {
        self.all.iter().any(Rule::suppresses)
    }

    pub(crate) fn any_at_call(&self) -> bool {
        self.all.iter().any(|rule| rule.at_call)
    }

    /// Warnings for what matched nothing, once every class has been planned.
    pub(crate) fn unmatched(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for rule in self.all.iter().filter(|rule| !rule.is_preset) {
            let class = &rule.class.text;
            if !rule.matched.load(Relaxed) {
                let help = match (rule.class.has_wildcard(), rule.at_call) {
                    (false, _) => {
                        "check the name (a nested class is Outer$Inner), or pass the class with --classpath"
                    }
                    (true, true) => {
                        "the inputs use no such class; `*` stays within one part of a name, and `**` crosses parts"
                    }
                    (true, false) => {
                        "`*` stays within one part of a name, and `**` crosses parts; for classes outside the inputs, add at=\"call\""
                    }
                };
                warnings.push(
                    Diagnostic::unchecked(format!("`{class}` matches no class"))
                        .at(&rule.place)
                        .help(help),
                );
                continue;
            }
            for member in rule.members.iter().filter(|member| !member.matched.load(Relaxed)) {
                let Signature { name, descriptor } = &member.signature;
                let (kind, descriptor) = (
                    if member.is_field { "field" } else { "method" },
                    descriptor.as_deref().unwrap_or(""),
                );
                let warning = Diagnostic::unchecked(format!(
                    "`{}{descriptor}` matches no {kind} that `{class}` declares",
                    name.text
                ));
                warnings.push(
                    warning
                        .at(&member.place)
                        .help("for an inherited member, name the class that declares it"),
                );
            }
        }
        warnings
    }
}
