//! The sources of contracts for one run, and what has been worked out from them so far.

use crate::libraries::Mappings;
use crate::meaning::{Declaration, Role};
use crate::rules::Rules;
use crate::selection::Selection;
use crate::tables::{Mark, Survey, Table};
use crate::{Applied, Config};
use elsa::sync::FrozenMap;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock, PoisonError};
use threadcheck_reader::{ByName, Diagnostic, Origin, Program};

/// The class, name and descriptor of a member outside the inputs.
pub type Callee = (String, String, String);

pub struct Planner<'p> {
    pub(crate) program: &'p Program<'p>,
    pub(crate) config: &'p Config,
    pub(crate) mappings: Mappings,
    pub(crate) rules: Rules,
    /// Whether a rule can fall on a JDK class. If not, the JDK is hardly read.
    pub(crate) rules_reach_jdk: bool,
    pub(crate) selection: Selection,
    pub(crate) roles: ByName<Role>,
    pub(crate) declarations: FrozenMap<String, Box<Declaration<'p>>>,
    pub(crate) marks: ByName<Mark>,
    pub(crate) has_cycle: AtomicBool,
    pub(crate) tables: ByName<Box<Table>>,
    /// The checks in each class on the class path that was rewritten before.
    pub(crate) inserted: FrozenMap<String, Vec<threadcheck_reader::Inserted>>,
    pub(crate) survey: OnceLock<Survey>,
    pub(crate) callees: Mutex<BTreeMap<Callee, Vec<Applied>>>,
}

impl<'p> Planner<'p> {
    pub fn new(program: &'p Program<'p>, config: &'p Config) -> Self {
        let mappings = Mappings::new(config).map_err(|error| program.diagnostics.report(error));
        let mut planner = Self {
            program,
            config,
            mappings: mappings.unwrap_or_default(),
            rules: Rules::default(),
            rules_reach_jdk: false,
            selection: Selection::new(config),
            roles: ByName::default(),
            declarations: FrozenMap::new(),
            marks: ByName::default(),
            has_cycle: false.into(),
            tables: ByName::default(),
            inserted: FrozenMap::new(),
            survey: OnceLock::new(),
            callees: Mutex::default(),
        };
        // Reading rules fills only `roles`, which is the one cache that does not depend on them.
        planner.rules = planner.read_rules();
        let is_outside = |name| program.header_outside_jdk(program.name_id(name)).is_none();
        planner.rules_reach_jdk =
            planner.rules.any_at_call() || planner.rules.named_classes().any(is_outside);
        planner.validate_mappings();
        planner.validate_ui_thread();
        planner
    }

    pub(crate) fn report(&self, diagnostic: Diagnostic) {
        self.program.diagnostics.report(diagnostic);
    }

    /// Whether checks may be put into this class.
    pub fn rewrites(&self, class: &str, origin: Origin) -> bool {
        origin == Origin::Input
            && self.selection.has_class(class)
            && !self.program.is_runtime_class(class)
    }

    /// Whether `--include` and `--exclude` let checks be put into this method.
    pub fn selects(&self, class: &str, method: &str) -> bool {
        self.selection.has_method(class, method)
    }

    /// Call once every class has been planned. Warns of patterns that matched nothing, and returns
    /// the members outside the inputs that got checks where they are used.
    pub fn finish(&self) -> BTreeMap<Callee, Vec<Applied>> {
        for name in self.rules.named_by_user() {
            let header = self.program.header(self.program.name_id(name));
            if header.is_some_and(|header| !self.rewrites(name, header.origin)) {
                self.program.class(name).map(|class| self.table(class));
            }
        }
        self.warn_of_unknown_mapped_types();
        self.rules
            .unmatched()
            .into_iter()
            .chain(self.selection.unmatched())
            .for_each(|w| self.report(w));
        std::mem::take(&mut self.callees.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
