//! Decides which contract applies to which member. Never sees a bytecode offset.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod binding;
mod builtin;
mod concutest;
mod config;
mod construction;
mod contract;
mod declaration;
mod detectors;
mod expression;
mod inheritance;
mod lambdas;
mod libraries;
mod lock_kinds;
mod lock_path;
mod locks;
mod mapping;
mod marks;
mod meaning;
mod merging;
mod method_pattern;
mod mode;
mod needs;
mod pattern;
mod pattern_index;
mod placement;
mod plan;
mod planner;
mod presets;
mod resolve;
mod rules;
mod scope;
mod selection;
mod stated;
mod suppression;
mod survey;
mod tables;
mod target;
mod unchecked;
mod uses;
pub mod value;
mod xml;

pub use builtin::{Builtin, Question};
pub use config::Config;
pub use contract::{
    Applied, Call, Contract, Exemption, Lock, LockKind, Member, Needs, Operand, Root, Source, Test,
};
pub use detectors::{AllowedMethod, Detector};
pub use expression::{Expression, Operator};
pub use mode::Mode;
pub use plan::{Building, CallChecks, ClassPlan, Entry, FieldChecks, Marks, Reference, Use};
pub use planner::{Callee, Planner};
pub use presets::PRESETS;
pub use selection::Selection;
pub use target::{Reach, Target, Type};
pub use xml::XML_VERSION;

/// The known word that `word` is most likely a slip for.
fn closest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let distance = |k: &str| strsim::damerau_levenshtein(&word.to_lowercase(), &k.to_lowercase());
    let near = known.into_iter().map(|k| (distance(k), k));
    near.filter(|&(distance, k)| distance <= 1 + k.len() / 4).min().map(|(_, k)| k)
}

/// Help for a word that is not among the known ones.
pub fn suggest<'k>(word: &str, known: impl IntoIterator<Item = &'k str> + Clone) -> String {
    let all: Vec<_> = known.clone().into_iter().map(|k| format!("`{k}`")).collect();
    match closest(word, known) {
        Some(near) => format!("did you mean `{near}`?"),
        None if all.is_empty() => "remove it".into(),
        None => format!("expected one of {}", all.join(", ")),
    }
}
