//! Finds the method references that use an object which is not safe for threads, as `forEach(list::add)` does,
//! and those whose calls the scheduler has hooks at.

use crate::Role;
use crate::class::Class;
use crate::table::Code;
use threadcheck_reader::operation::{Invoke, Operation};
use threadcheck_reader::{HandleKind, Lambda, Result};

impl Class<'_, '_> {
    fn needs_bridge(&self, lambda: &Lambda<'_>) -> Result<bool> {
        let HandleKind::Invoke(invoke @ (Invoke::Virtual | Invoke::Interface | Invoke::Static)) =
            lambda.handle.kind
        else {
            return Ok(false);
        };
        let owner = &lambda.target.owner;
        let row = self.callee(lambda.handle.member)?.row.filter(|_| owner.starts_with("java/"));
        if !self.detectors.schedules {
            let is_checked = row.is_some_and(|row| matches!(row.from, Code::Own | Code::OwnShared));
            return Ok(is_checked && invoke != Invoke::Static);
        }
        let may_initialise =
            || self.program.class(owner).is_some_and(|class| self.has_initialiser(class));
        let is_of_own = self.role == Role::Own;
        Ok(row.is_some() && lambda.target.name != "clone"
            || is_of_own && invoke == Invoke::Static && owner != self.name() && may_initialise())
    }

    /// The numbers of the methods that have such references, each with their offsets.
    pub(crate) fn references_to_bridge(
        &self,
        accepting: &[bool],
    ) -> Result<Vec<(usize, Vec<usize>)>> {
        let mut wanted = Vec::new();
        for (index, _) in self.file.pool.dynamic_calls() {
            if let Some(lambda) = Lambda::read(&self.file.pool, &self.bootstraps, index)?
                && !lambda.is_serializable
                && self.needs_bridge(&lambda)?
            {
                wanted.push(index);
            }
        }
        let mut found = Vec::new();
        for (number, method) in self.file.methods.iter().enumerate() {
            if wanted.is_empty()
                || accepting.get(number) == Some(&true) && !self.detectors.schedules
            {
                continue;
            }
            let mut offsets = Vec::new();
            for instruction in
                self.file.code(method)?.map_or(Ok(Vec::new()), |code| code.instructions())?
            {
                if matches!(instruction.operation()?, Operation::InvokeDynamic(index) if wanted.contains(&index))
                {
                    offsets.push(instruction.offset);
                }
            }
            if !offsets.is_empty() {
                found.push((number, offsets));
            }
        }
        Ok(found)
    }
}
