//! The first use of a class runs its initialiser (JVMS 5.5), and any use may be the first.

use super::state::{State, Step, Walker};
use threadcheck_formulas::catalog::Method;
use threadcheck_reader::Origin;
use threadcheck_reader::descriptor::binary_name;

impl<'p> Walker<'_, 'p> {
    /// Before a `new`, a static call or an access of a static field of this class.
    pub(super) fn initialise(&mut self, state: &mut State<'p>, class: &str) -> Step {
        for initialiser in self.effects.initialisers(class) {
            let name = &initialiser.0.name;
            if self.has_started(state, name) {
                continue;
            }
            state.known.initialised.push(name.clone());
            let label = format!("the initialiser of {}", binary_name(name));
            if initialiser.0.origin != Origin::Input {
                self.assumptions.insert(format!("{label} returns, and does not call back"));
                continue;
            }
            let reach = self.effects.reach(initialiser, self.module);
            if reach.unknown.is_some() || self.changes_modules(initialiser) {
                self.call_unknown(state, &label, &[], "V")?;
                continue;
            }
            if reach.writes {
                self.forget_foreign(state);
            }
            if reach.throws {
                self.may_throw(state, &label)?;
            }
        }
        Ok(())
    }

    /// Whether the module may run while a class is being initialised, and so see its constants unset.
    pub(super) fn is_initialised_late(&self, class: &str) -> bool {
        let mut initialisers = self.effects.initialisers(class).into_iter();
        initialisers
            .any(|own| own.0.origin == Origin::Input && self.effects.calls_back(own, self.module))
    }

    /// The same, where code that is not followed counts too.
    pub(super) fn may_be_initialised_late(&self, class: &str) -> bool {
        let is_open = |own: Method<'p>| {
            own.0.origin == Origin::Input && self.effects.reach(own, self.module).unknown.is_some()
        };
        self.is_initialised_late(class) || self.effects.initialisers(class).into_iter().any(is_open)
    }

    /// A class whose code is running has been initialised, or is being so, and so have its superclasses.
    fn has_started(&self, state: &State<'p>, class: &str) -> bool {
        let is_above = |running: &str| {
            let mut started = self.effects.initialisers(running).into_iter();
            started.any(|initialiser| initialiser.0.name == class)
        };
        class == self.module.class().name
            || state.known.initialised.iter().any(|known| known == class)
            || state.frames.iter().any(|frame| is_above(&frame.listing.method.0.name))
    }

    /// Whether it may use this module, or change the sets of one that is not its own.
    fn changes_modules(&self, initialiser: Method<'p>) -> bool {
        let own = self.catalog.module_of(&initialiser.0.name);
        let is_other = |class: &String| own.is_none_or(|module| !module.has(class));
        self.effects.calls_back(initialiser, self.module)
            || self.effects.reach(initialiser, self.module).modifying.iter().any(is_other)
    }
}
