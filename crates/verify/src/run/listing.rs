//! One method's code, with its variables' names and the places at which its loops are cut.

use rustc_hash::{FxHashMap, FxHashSet};
use threadcheck_flow::ir::{Body, Dispatch, Op};
use threadcheck_formulas::catalog::{Catalog, Method};
use threadcheck_formulas::formula::Formula;
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::code::LocalVariable;
use threadcheck_reader::{Diagnostic, Malformed};

pub(super) struct Listing<'p> {
    pub(super) method: Method<'p>,
    pub(super) file: ClassFile<'p>,
    pub(super) body: &'p Body,
    variables: Vec<LocalVariable>,
    /// By the statement's number, what `Spec.invariant` says there, if anything. Every cycle has a cut.
    pub(super) cuts: FxHashMap<usize, Vec<Formula>>,
}

impl<'p> Listing<'p> {
    /// `None` if the method has no code.
    pub(super) fn new(
        catalog: &Catalog<'p>,
        method: Method<'p>,
    ) -> Result<Option<Self>, Malformed> {
        let Some(class) = catalog.world.class(catalog.world.id(&method.0.name)) else {
            return Ok(None);
        };
        let file = ClassFile::parse(&class.bytes)?;
        let Some((code, body)) =
            file.code(&file.methods[method.1])?.zip(class.bodies[method.1].as_ref())
        else {
            return Ok(None);
        };
        let variables = code.variables(&file.pool)?;
        let mut listing = Self { method, file, body, variables, cuts: FxHashMap::default() };
        listing.find_invariants(catalog);
        listing.cut_loops();
        Ok(Some(listing))
    }

    /// Those that are in scope at a statement.
    pub(super) fn variables(&self, at: usize) -> impl Iterator<Item = &LocalVariable> {
        self.variables
            .iter()
            .filter(move |variable| variable.offsets.contains(&self.body.statements[at].offset))
    }

    pub(super) fn has_names(&self) -> bool {
        !self.variables.is_empty()
    }

    pub(super) fn report(&self, catalog: &Catalog<'_>, error: Diagnostic) {
        let Method(class, _) = self.method;
        catalog
            .program
            .diagnostics
            .report(error.at(class.location()).subject("in", class.describe(self.method.member())));
    }

    fn find_invariants(&mut self, catalog: &Catalog<'_>) {
        let states_invariant = |op: &Op| {
            matches!(op, Op::Call(call) if call.dispatch == Dispatch::Static
                && catalog.world.name(call.method.owner) == "threadcheck/verify/Spec")
        };
        // Invariants that follow one another are one.
        let mut group = None;
        for (at, [argument, call]) in self.body.statements.array_windows().enumerate() {
            if !states_invariant(&call.op) {
                continue;
            }
            let Op::Constant { text: Some(text), .. } = &argument.op else {
                self.report(catalog, Diagnostic::error("Spec.invariant needs a constant string"));
                continue;
            };
            let first = group.filter(|&(_, last)| last + 2 == at).map_or(at, |(first, _)| first);
            group = Some((first, at));
            match Formula::parse(text) {
                Ok(formula) => self.cuts.entry(first).or_default().push(formula),
                Err(fault) => self.report(catalog, fault.within(text)),
            }
        }
    }

    /// Cuts each cycle that has no invariant, at its head.
    fn cut_loops(&mut self) {
        let backward = (0..self.body.statements.len()).flat_map(|from| {
            self.body.edges(from).filter(move |edge| edge.0 <= from).map(|edge| edge.0)
        });
        for head in Vec::from_iter(backward) {
            let (mut pending, mut seen) = (vec![head], FxHashSet::default());
            while let Some(at) = pending.pop() {
                // A handler that covers itself is entered only by what can throw.
                let next = self.body.edges(at).filter(|&(_, is_handler)| {
                    !is_handler
                        || !matches!(
                            self.body.statements[at].op,
                            Op::Nothing
                                | Op::Load { .. }
                                | Op::Store { .. }
                                | Op::Monitor { .. }
                                | Op::Goto { .. }
                        )
                });
                pending.extend(
                    next.map(|edge| edge.0)
                        .filter(|&next| !self.cuts.contains_key(&at) && seen.insert(next)),
                );
            }
            if seen.contains(&head) {
                self.cuts.entry(head).or_default();
            }
        }
    }
}
