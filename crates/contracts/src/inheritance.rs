//! All the contracts of each member: its own, its class's, and those of what it overrides.

use crate::config::Covered;
use crate::merging::{contains, merge, merge_outer};
use crate::rules::Rule;
use crate::scope::Scope;
use crate::tables::Table;
use crate::{Applied, Exemption, Planner, Source, builtin};
use std::sync::atomic::Ordering::Relaxed;
use threadcheck_reader::annotation::Annotation;
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, Diagnostic, MemberSummary, NameId, Origin};

#[derive(Clone, Copy)]
struct Supertype<'s> {
    id: NameId,
    class: &'s ClassSummary,
    table: &'s Table,
}

impl Planner<'_> {
    pub(crate) fn table(&self, class: &ClassSummary) -> &Table {
        self.table_by_id(self.program.name_id(&class.name), class)
    }

    fn table_by_id(&self, id: NameId, class: &ClassSummary) -> &Table {
        self.tables.get(id).unwrap_or_else(|| self.tables.insert(id, self.tabulate(class).into()))
    }

    /// The direct supertypes that can have contracts.
    fn marked_supertypes(&self, class: &ClassSummary) -> Vec<Supertype<'_>> {
        let ids = class.supertypes().map(|name| self.program.name_id(name));
        let marked = ids.filter(|&id| self.mark(id).has_contracts);
        // Marking a class finds any cycle above it, and has reported it as an error.
        marked
            .filter(|_| !self.has_cycle.load(Relaxed))
            .filter_map(|id| self.supertype(id))
            .collect()
    }

    fn supertype(&self, id: NameId) -> Option<Supertype<'_>> {
        let class = self.program.class_by_id(id)?;
        Some(Supertype { id, class, table: self.table_by_id(id, class) })
    }

    pub(crate) fn tabulate(&self, class: &ClassSummary) -> Table {
        let rules = self.rules.on(&class.name, self.rewrites(&class.name, class.origin));
        let supertypes = self.marked_supertypes(class);
        let ids = supertypes.iter().map(|supertype| supertype.id);
        let mut table = Table { supertypes: ids.collect(), ..Table::default() };
        let scope = Scope::new(class, None);
        if !class.flags.any(Flags::ANNOTATION | Flags::MODULE)
            && !class.name.ends_with("package-info")
        {
            let stated =
                rules.iter().flat_map(|rule| &rule.contracts).filter_map(|w| self.stated(w, scope));
            let own = self.annotated(&class.annotations, scope).into_iter().chain(stated);
            let source = Source::Class(class.name.as_str().into());
            merge(
                &mut table.class,
                own.map(|applied| Applied { source: source.clone(), ..applied }),
            );
        }
        let above = supertypes.iter().flat_map(|supertype| &supertype.table.class);
        merge_outer(&mut table.class, above.filter(|a| a.is_inherited()).cloned().collect());
        let of_field = |field| self.of_field(class, field, &rules, &table.class);
        table.fields = class.fields.iter().map(of_field).collect();

        let bridges: Vec<_> =
            class.methods.iter().filter_map(|m| Some((m, m.bridges_to.as_deref()?))).collect();
        let mut ancestors = None;
        for method in &class.methods {
            // A bridge has copies of its target's annotations.
            let mut all = if method.bridges_to.is_some() {
                Vec::new()
            } else {
                self.own(class, method, &rules)
            };
            let bridged =
                bridges.iter().filter(|(_, target)| method.is(&target.name, &target.descriptor));
            let signatures = std::iter::once(method)
                .chain(bridged.map(|(bridge, _)| *bridge))
                .filter(|m| m.is_virtual());
            let mut inherited = Vec::new();
            for signature in signatures.clone() {
                self.inherit(
                    class,
                    &supertypes,
                    signature.name(),
                    signature.descriptor(),
                    &mut inherited,
                );
            }
            let mut overrides = || {
                let ancestors = ancestors.get_or_insert_with(|| self.program.ancestors(class));
                let declares = |a: &&&ClassSummary| {
                    signatures
                        .clone()
                        .any(|s| self.overridden_in(a, class, s.name(), s.descriptor()).is_some())
                };
                ancestors.iter().find(declares).copied()
            };
            let is_added = |a: &&Applied| {
                matches!(a.source, Source::Annotation(_))
                    && !a.contract.is_any_thread()
                    && !contains(&inherited, a)
                    // By these libraries' rules an override may differ.
                    && a.family.as_ref().is_none_or(|family| family.inherited && !family.unites)
            };
            if class.origin == Origin::Input
                && let Some(added) = all.iter().find(is_added)
                && let Some(above) = overrides()
            {
                self.warn_of_subtyping(class, method, above, added);
            }
            merge_outer(&mut all, inherited);
            if !table.class.is_empty() && method.has_source {
                let kind = match overrides() {
                    _ if method.name() == "<init>" => Some(Covered::Constructors),
                    // Any code may call `toString` or `equals`.
                    Some(above) => above.superclass.is_some().then_some(Covered::Overrides),
                    None => Some(Covered::Methods),
                };
                let covering =
                    table.class.iter().filter(|a| kind.is_some_and(|kind| a.covers(kind)));
                merge_outer(&mut all, covering.cloned().collect());
            }
            table.methods.push(all);
        }
        table
    }

    fn of_field(
        &self,
        class: &ClassSummary,
        field: &MemberSummary,
        rules: &[&Rule],
        of_class: &[Applied],
    ) -> Vec<Applied> {
        let mut all = self.own(class, field, rules);
        if field.has_source && !field.flags.any(Flags::FINAL) {
            let fits = |a: &&Applied| field.has_self || !a.contract.needs.requires_self;
            let covering = of_class.iter().filter(|a| a.covers(Covered::Fields)).filter(fits);
            merge_outer(&mut all, covering.cloned().collect());
        }
        for applied in all.iter_mut().filter(|applied| applied.contract.exemption.is_none()) {
            let exemption = Exemption { class: class.name.clone(), holder: None };
            applied.contract = applied.contract.clone().exempting(exemption);
        }
        all
    }

    fn own(&self, class: &ClassSummary, member: &MemberSummary, rules: &[&Rule]) -> Vec<Applied> {
        let scope = Scope::new(class, Some(member));
        let mut stated = self.annotated(&member.annotations, scope);
        self.stated_for_member(rules, scope, member, &mut stated);
        if member.name().ends_with("$annotations") && member.flags.any(Flags::SYNTHETIC) {
            for applied in stated.drain(..).filter(|_| self.rewrites(&class.name, class.origin)) {
                let warning = Diagnostic::unchecked(format!(
                    "{} is not checked on a Kotlin property that has no accessors",
                    applied.contract.label
                ));
                self.report(
                    warning
                        .subject("on", class.describe(member))
                        .help("for a guard, write it with @field:"),
                );
            }
        }
        if stated.len() < 2 {
            return stated;
        }
        let mut distinct = Vec::new();
        merge(&mut distinct, stated);
        distinct
    }

    /// The contracts of the methods that one of this signature in `class` would override.
    pub(crate) fn inherited(
        &self,
        class: &ClassSummary,
        name: &str,
        descriptor: &str,
    ) -> Vec<Applied> {
        let mut all = Vec::new();
        self.inherit(class, &self.marked_supertypes(class), name, descriptor, &mut all);
        all
    }

    /// The method of `supertype` that one of this signature in `class` overrides.
    fn overridden_in(
        &self,
        supertype: &ClassSummary,
        class: &ClassSummary,
        name: &str,
        descriptor: &str,
    ) -> Option<usize> {
        let index = supertype.method_index(name, descriptor)?;
        self.program.overrides(class, (supertype, index)).then_some(index)
    }

    /// Stops at the nearest declaration in an interface, whose table has all that lies above it.
    /// A superclass in another package may not override a package-private method that `class` does.
    fn inherit(
        &self,
        class: &ClassSummary,
        supertypes: &[Supertype<'_>],
        name: &str,
        descriptor: &str,
        all: &mut Vec<Applied>,
    ) {
        let (mut queue, mut next) = (supertypes.to_vec(), 0);
        let mut declarers: Vec<&ClassSummary> = Vec::new();
        while let Some(&Supertype { class: supertype, table, .. }) = queue.get(next) {
            next += 1;
            let overridden = self.overridden_in(supertype, class, name, descriptor);
            if overridden.is_none()
                || !supertype.is_interface() && !supertype.is_in_package_of(class)
            {
                for &id in &table.supertypes {
                    if queue.iter().all(|known| known.id != id) {
                        let is_covered = |above: &Supertype<'_>| {
                            overridden.is_some() && above.class.is_interface()
                        };
                        queue.extend(self.supertype(id).filter(|above| !is_covered(above)));
                    }
                }
            }
            let Some(index) = overridden else { continue };
            // What the nearer declaration overrides, it has inherited or opted out of.
            let is_covered = |nearer: &&ClassSummary| {
                !supertype.is_interface()
                    && self.program.is_subtype(&nearer.name, &supertype.name)
                    && self.program.overrides(nearer, (supertype, index))
            };
            if declarers.iter().any(is_covered) {
                continue;
            }
            declarers.extend(
                (!supertype.is_interface() && !supertype.is_in_package_of(class))
                    .then_some(supertype),
            );
            for applied in &table.methods[index] {
                if applied.is_inherited() && !contains(all, applied) {
                    let source = match &applied.source {
                        Source::Inherited(from) | Source::Class(from) => from.clone(),
                        Source::Annotation(_) | Source::File(_) => supertype.name.as_str().into(),
                    };
                    merge(all, [Applied { source: Source::Inherited(source), ..applied.clone() }]);
                }
            }
        }
    }

    fn warn_of_subtyping(
        &self,
        class: &ClassSummary,
        method: &MemberSummary,
        above: &ClassSummary,
        added: &Applied,
    ) {
        let suppresses = |annotation: &Annotation| {
            builtin::SUPPRESS_SUBTYPING.contains(&annotation.class.as_str())
        };
        if !method.annotations.iter().chain(&class.annotations).any(suppresses)
            && self.rewrites(&class.name, class.origin)
        {
            let help = match above.origin {
                Origin::Input => {
                    "state it on the overridden method, or add @SuppressSubtypingWarning"
                }
                _ => "if all its callers keep the rule, add @SuppressSubtypingWarning",
            };
            let (label, above) = (&added.contract.label, binary_name(&above.name));
            self.report(
                Diagnostic::warning(format!(
                    "an override adds {label}, which callers of {above} do not know of"
                ))
                .at(class.location())
                .subject("on", class.describe(method))
                .help(help),
            );
        }
    }
}
