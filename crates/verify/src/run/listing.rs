//! One method's code, with its variables' names and the places at which its loops are cut.

use crate::spec::catalog::{Catalog, Method};
use crate::spec::formula::Formula;
use rustc_hash::{FxHashMap, FxHashSet};
use threadcheck_flow::ir::Body;
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::code::{Code, Instruction, LocalVariable};
use threadcheck_reader::opcode::*;
use threadcheck_reader::{Diagnostic, Malformed};

pub(super) struct Listing<'p> {
    pub(super) method: Method<'p>,
    pub(super) file: ClassFile<'p>,
    pub(super) code: Code<'p>,
    pub(super) instructions: Vec<Instruction<'p>>,
    pub(super) body: &'p Body,
    variables: Vec<LocalVariable>,
    /// By the instruction's number, what `Spec.invariant` says there, if anything. Every cycle has a cut.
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
        let (instructions, variables) = (code.instructions()?, code.variables(&file.pool)?);
        let mut listing =
            Self { method, file, code, instructions, body, variables, cuts: FxHashMap::default() };
        listing.find_cuts(catalog)?;
        Ok(Some(listing))
    }

    pub(super) fn index(&self, offset: usize) -> usize {
        self.instructions.partition_point(|instruction| instruction.offset < offset)
    }

    /// Those that are in scope at an instruction.
    pub(super) fn variables(&self, at: usize) -> impl Iterator<Item = &LocalVariable> {
        self.variables
            .iter()
            .filter(move |variable| variable.offsets.contains(&self.instructions[at].offset))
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

    fn find_cuts(&mut self, catalog: &Catalog<'_>) -> Result<(), Malformed> {
        // Invariants that follow one another are one.
        let mut group = None;
        for (at, [text, call]) in self
            .instructions
            .array_windows()
            .enumerate()
            .filter(|(_, [_, call])| call.opcode() == INVOKESTATIC)
        {
            if self.file.pool.member(call.constant())?.owner != "threadcheck/verify/Spec" {
                continue;
            }
            let constant = matches!(text.opcode(), LDC | LDC_W)
                .then(|| self.file.pool.string(text.constant()));
            let Some(Ok(text)) = constant else {
                self.report(catalog, Diagnostic::error("Spec.invariant needs a constant string"));
                continue;
            };
            let first = group.filter(|&(_, last)| last + 2 == at).map_or(at, |(first, _)| first);
            group = Some((first, at));
            match Formula::parse(&text) {
                Ok(formula) => self.cuts.entry(first).or_default().push(formula),
                Err(fault) => self.report(catalog, fault.within(&text)),
            }
        }
        let backward = (0..self.instructions.len()).flat_map(|from| {
            self.body.edges(from).filter(move |edge| edge.0 <= from).map(|edge| edge.0)
        });
        for head in Vec::from_iter(backward) {
            let (mut pending, mut seen) = (vec![head], FxHashSet::default());
            while let Some(at) = pending.pop() {
                // A handler that covers itself is entered only by what can throw.
                let next = self.body.edges(at).filter(|&(_, is_handler)| {
                    !is_handler
                        || self.instructions[at].is_call()
                        || self.instructions[at].opcode() == ATHROW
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
        Ok(())
    }
}
