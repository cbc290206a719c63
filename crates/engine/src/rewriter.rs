//! Takes one class from its input bytes to its output bytes.

use std::collections::HashMap;
use threadcheck_contracts::Planner;
use threadcheck_flow::World;
use threadcheck_reader::class::{ClassFile, Flags};
use threadcheck_reader::input::{Container, Loaded, unreadable};
use threadcheck_reader::{ClassSummary, Diagnostic, Header, Origin, Program, Result, module, undo};
use threadcheck_synthesizer::{self as synthesizer, Weaving};
use threadcheck_writer::{Dump, Outcome, Transform};

/// What the outcome of each class says about its contracts.
#[derive(Clone, Copy, PartialEq)]
pub enum Describe {
    Nothing,
    Contracts,
    /// The contracts with all their values, defaults included.
    Values,
}

#[derive(Clone, Copy)]
pub(crate) struct Checks<'a, 'p> {
    pub(crate) planner: &'a Planner<'p>,
    pub(crate) weaving: &'a Weaving,
    pub(crate) describe: Describe,
}

/// A rewritten class is first restored, so the result does not depend on any earlier run.
#[derive(Clone, Copy)]
pub struct Rewriter<'a, 'p> {
    pub(crate) program: &'a Program<'a>,
    /// Without them, classes are only restored.
    pub(crate) checks: Option<Checks<'a, 'p>>,
}

impl<'a> Rewriter<'a, '_> {
    pub fn stripping(program: &'a Program<'a>) -> Self {
        Self { program, checks: None }
    }

    /// Runs an analysis on the classes as they would be in the output.
    pub fn with_world<T>(&self, analyse: impl for<'w> FnOnce(&'w World<'w>) -> T) -> T {
        analyse(&World::new(self.program, &|class| Vec::from_iter(self.bytes_of(class))))
    }

    /// The same, for an analysis that takes each version of a class in a multi-release jar.
    pub fn with_all_versions<T>(&self, analyse: impl for<'w> FnOnce(&'w World<'w>) -> T) -> T {
        let mut versions = HashMap::<_, Vec<_>>::new();
        for (header, container, item) in self.program.input_classes() {
            versions.entry(self.program.name(header.name)).or_default().push((container, item));
        }
        let of_input = |&(container, item): &(&Container, usize)| {
            let changed = self.class(container, item, false).changed.map(|changed| changed.bytes);
            changed.or_else(|| Some(container.load(item).ok()?.bytes))
        };
        let load = |class: &str| match versions.get(class) {
            Some(all) if all.len() > 1 => all.iter().filter_map(of_input).collect(),
            _ => Vec::from_iter(self.bytes_of(class)),
        };
        analyse(&World::new(self.program, &load))
    }

    /// A class from outside the inputs stays as it is.
    fn bytes_of(&self, class: &str) -> Option<Vec<u8>> {
        let input = self.program.input_item(self.program.name_id(class));
        match input.and_then(|(container, item)| self.class(container, item, false).changed) {
            Some(changed) => Some(changed.bytes),
            None => self.program.inspect(class, |file| Ok(file.bytes.to_vec())),
        }
    }

    /// The same rewriter, but without its checks if the header shows that the class gets none.
    pub(crate) fn narrowed_to(&self, header: &Header) -> Self {
        let checks = self.checks.filter(|Checks { planner, weaving, .. }| {
            planner.may_check(header)
                || weaving.classes.contains(&header.name)
                || header.flags.any(Flags::MODULE)
        });
        Self { checks, ..*self }
    }

    /// The new class, if it differs from `bytes`. All else about it goes to `outcome`.
    pub(crate) fn rewrite(
        &self,
        header: &Header,
        place: String,
        bytes: &[u8],
        needs_runtime: bool,
        outcome: &mut Outcome,
    ) -> Result<Option<Vec<u8>>> {
        let original =
            if header.rewritten { undo::original(&ClassFile::parse(bytes)?)? } else { None };
        let mut checked = None;
        if let Some(checks) = self.checks {
            let file = ClassFile::parse(original.as_deref().unwrap_or(bytes))?;
            let class = ClassSummary::read(&file, Origin::Input, place)?;
            checked = if header.flags.any(Flags::MODULE) {
                // This reports any rule that stands on the module.
                checks.planner.plan(header, &file, &class)?;
                self.edit_module(checks, &file, &class, needs_runtime)
            } else {
                self.add_checks(checks, header, &file, &class, outcome)?
            };
        }
        Ok(checked.or(original).filter(|output| output != bytes))
    }

    /// The names of the modules among the inputs, if any class of those gets a check.
    fn changed_modules(&self, checks: Checks<'_, '_>) -> Vec<String> {
        let (modules, classes): (Vec<_>, Vec<_>) =
            self.program.input_classes().partition(|(header, ..)| header.flags.any(Flags::MODULE));
        let is_changed = |header: &Header| {
            checks.planner.may_check(header) || checks.weaving.classes.contains(&header.name)
        };
        let name = |(_, container, item): (_, &Container, _)| {
            let loaded = container.load(item).ok()?;
            module::name(&ClassFile::parse(&loaded.bytes).ok()?).ok()?
        };
        let has_changes = classes.iter().any(|(header, ..)| is_changed(header));
        modules.into_iter().filter(|_| has_changes).filter_map(name).collect()
    }

    fn edit_module(
        &self,
        checks: Checks<'_, '_>,
        module: &ClassFile<'_>,
        class: &ClassSummary,
        needs_runtime: bool,
    ) -> Option<Vec<u8>> {
        let changed = module.attribute("ModuleHashes").map(|_| self.changed_modules(checks));
        let rewrite = synthesizer::edit_module(module, needs_runtime, &changed.unwrap_or_default())
            .unwrap_or_else(|why| {
                let error =
                    Diagnostic::error(format!("cannot add the runtime to this module: {why}"));
                self.program.diagnostics.report(error.at(&class.place));
                None
            })?;
        Some(synthesizer::apply(module, &rewrite))
    }

    fn add_checks(
        &self,
        Checks { planner, weaving, describe }: Checks<'_, '_>,
        header: &Header,
        file: &ClassFile<'_>,
        class: &ClassSummary,
        outcome: &mut Outcome,
    ) -> Result<Option<Vec<u8>>> {
        let mut plan = planner.plan(header, file, class)?;
        if weaving.classes.contains(&header.name) {
            for (index, entry) in plan.entries.iter_mut().enumerate() {
                if let Some((entry, further)) =
                    entry.as_mut().zip(weaving.on_entry.get(&(class.place.clone(), index)))
                {
                    entry.contracts.extend_from_slice(further);
                }
            }
        }
        if describe != Describe::Nothing {
            outcome.dump = Dump::of_class(class, &plan, planner, describe == Describe::Values);
        }
        let Some(rewrite) =
            synthesizer::rewrite(file, class, &plan, weaving, self.program.diagnostics)
        else {
            return Ok(None);
        };
        outcome.checks = rewrite.checks;
        outcome.calls_runtime = rewrite.calls_runtime;
        Ok(Some(synthesizer::apply(file, &rewrite)))
    }
}

impl Transform for Rewriter<'_, '_> {
    fn program(&self) -> &Program<'_> {
        self.program
    }

    fn adds_checks(&self) -> bool {
        self.checks.is_some()
    }

    fn class(&self, container: &Container, item: usize, needs_runtime: bool) -> Outcome {
        let Some(header) = self.program.header_at(&container.items[item]) else {
            return Outcome::default();
        };
        // Most classes do not change, which their header shows without a second reading.
        let rewriter = self.narrowed_to(header);
        if rewriter.checks.is_none() && !header.rewritten {
            return Outcome::default();
        }
        let outcome = container.load(item).and_then(|input| {
            let mut outcome = Outcome::default();
            let bytes = rewriter.rewrite(
                header,
                container.place_of(item),
                &input.bytes,
                needs_runtime,
                &mut outcome,
            )?;
            outcome.changed = bytes.map(|bytes| Loaded { header: input.header, bytes });
            Ok(outcome)
        });
        outcome.unwrap_or_else(|why| {
            self.program.diagnostics.report(unreadable(container.place_of(item), &why));
            Outcome::default()
        })
    }
}
