//! A shadow that the flow of the program disabled is needed again if the program starts elsewhere.
//! So its method gets a check that the program was started where the analysis assumed.

use crate::events::Events;
use crate::fate::Level;
use crate::shadows::Monitors;
use std::collections::BTreeMap;
use threadcheck_contracts::Contract;
use threadcheck_flow::{Entry, World};
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, NameId, Origin};
use threadcheck_synthesizer::constant;

impl Monitors<'_> {
    /// A class that takes part in the start, and of which only one version could get the check.
    pub(crate) fn versioned_start(&self, world: &World<'_>, entry: Entry) -> Option<String> {
        let is_repeated = |&&class: &&NameId| {
            self.program.input_classes().filter(|(header, ..)| header.name == class).count() > 1
        };
        let repeated = world.lineage(entry.method.owner).0.iter().find(is_repeated);
        repeated.map(|&class| binary_name(world.name(class)))
    }

    pub(crate) fn guard_start(&mut self, world: &World<'_>, entry: Entry, events: &Events<'_>) {
        // For each method that lost a shadow, whether it can run at all after that start.
        let mut methods = BTreeMap::new();
        for site in self.sites.iter().filter(|site| site.fate.disabled_by > Some(Level::Quick)) {
            let can_run = methods.entry((site.place.clone(), site.shadow.method));
            can_run.or_insert((site.owner, false)).1 |= events.facts[site.shadow.number].can_run;
        }
        let program = self.program;
        let Some(class) = program.class_by_id(entry.method.owner) else { return };
        if methods.is_empty() {
            return;
        }

        // The runtime recognises the start by the first of these methods that runs.
        let name = world.name(entry.method.name);
        let mut lineage: Vec<&ClassSummary> = vec![class];
        lineage.extend(program.ancestors(class).into_iter().filter(|c| c.origin != Origin::Jdk));
        let mut first_methods = vec![name, "<clinit>"];
        if !entry.is_static {
            first_methods.push("<init>");
        }
        for class in lineage.iter().filter(|class| class.origin == Origin::Input) {
            for (index, method) in class.methods.iter().enumerate() {
                if first_methods.contains(&method.name()) {
                    let owner = program.name_id(&class.name);
                    methods.entry((class.place.clone(), index)).or_insert((owner, true));
                }
            }
        }

        let classes: Vec<_> = lineage.iter().map(|class| binary_name(&class.name)).collect();
        let label = format!("the assumption that the program starts at {}.{name}", classes[0]);
        let fields: Vec<_> = [name].into_iter().chain(classes.iter().map(String::as_str)).collect();
        let after_start = Contract::started_at(program, &label, &constant(&fields));
        let never = Contract::started_at(program, &label, "");
        for (method, (owner, can_run)) in methods {
            let contract = if can_run { &after_start } else { &never };
            self.start_checks.extend(contract.clone().map(|contract| (owner, method, contract)));
        }
    }
}
