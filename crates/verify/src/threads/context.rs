//! What is known on entry to a method, and how a call carries it into the next.

use super::code::{Code, Id, Kind};
use super::fields::Step;
use super::knowledge::Knowledge;
use super::paths::{Path, Root};

/// An object of a hidden kind, such as a lambda, that code outside the inputs may not have yet.
#[derive(Clone, PartialEq)]
pub(super) struct Tracked {
    pub(super) kind: Kind,
    /// The objects that it has captured: the steps from it to each, and another name for the same.
    pub(super) captured: Vec<(Vec<Step>, Path)>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Context {
    pub(super) knowledge: Knowledge,
    /// By their parameters' numbers.
    pub(super) tracked: Vec<(usize, Tracked)>,
    /// Whether it works for a method that may break rules.
    pub(super) is_accepted: bool,
}

impl Context {
    /// The object with this name in a method, if it is a tracked parameter or is made there.
    pub(super) fn tracked(&self, code: &Code<'_>, method: Id, path: &Path) -> Option<Tracked> {
        match path.root {
            _ if !path.steps.is_empty() => None,
            Root::Parameter(at) => {
                self.tracked.iter().find(|(own, _)| *own == at).map(|(_, own)| own.clone())
            }
            Root::Local(new) => {
                let kind = code.kind(method, path).filter(|&kind| code.is_hidden(kind))?;
                let contents = code.contents(method, new).into_iter();
                let captured = contents.map(|(step, value)| (vec![step], code.path(method, value)));
                Some(Tracked { kind, captured: captured.collect() })
            }
            _ => None,
        }
    }
}

/// Pairs of a callee's name for an object and its caller's.
pub(super) struct Bindings(Vec<(Path, Path)>);

impl Bindings {
    /// Each argument comes with what it has captured.
    pub(super) fn new<'a>(
        arguments: impl Iterator<Item = (&'a Path, &'a [(Vec<Step>, Path)])>,
    ) -> Self {
        let (mut direct, mut indirect) = (Vec::new(), Vec::new());
        for (at, (argument, captured)) in arguments.enumerate() {
            let parameter = Path::parameter(at);
            indirect
                .extend(captured.iter().map(|(steps, path)| (parameter.with(steps), path.clone())));
            direct.push((parameter, argument.clone()));
        }
        direct.append(&mut indirect);
        Self(direct)
    }

    pub(super) fn in_callee(&self, path: &Path) -> Vec<Path> {
        let bound =
            self.0.iter().filter_map(|(callee, caller)| Some(callee.with(path.after(caller)?)));
        (path.root == Root::Static).then(|| path.clone()).into_iter().chain(bound).collect()
    }

    /// What the argument with this number has captured, as the callee names it.
    pub(super) fn tracked_in_callee(&self, at: usize, tracked: &Tracked) -> Tracked {
        let mut captured = Vec::new();
        for (steps, path) in &tracked.captured {
            captured.extend(self.in_callee(path).into_iter().map(|name| (steps.clone(), name)));
            // The callee may get only a part of what was captured, such as its lock.
            for (callee, caller) in &self.0 {
                if let Some(rest) = caller.after(path).filter(|rest| !rest.is_empty()) {
                    captured.push(([steps, rest].concat(), callee.clone()));
                }
            }
        }
        captured.retain(|(_, name)| name.root != Root::Parameter(at));
        captured.sort();
        captured.dedup();
        captured.truncate(MOST_CAPTURED);
        Tracked { kind: tracked.kind, captured }
    }
}

/// Further names are dropped, which can only lose a proof.
const MOST_CAPTURED: usize = 16;
