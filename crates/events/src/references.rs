//! Finds the method references that use an object which is not safe for threads, as `forEach(list::add)` does.

use crate::class::Class;
use crate::table::Code;
use threadcheck_reader::operation::{Invoke, Operation};
use threadcheck_reader::{HandleKind, Lambda, Result};

impl Class<'_, '_> {
    /// The numbers of the methods that have such references, each with their offsets.
    pub(crate) fn references_to_bridge(
        &self,
        accepting: &[bool],
    ) -> Result<Vec<(usize, Vec<usize>)>> {
        let mut wanted = Vec::new();
        for (index, _) in self.file.pool.dynamic_calls() {
            if let Some(lambda) = Lambda::read(&self.file.pool, &self.bootstraps, index)?
                && !lambda.is_serializable
                && let HandleKind::Invoke(Invoke::Virtual | Invoke::Interface) = lambda.handle.kind
                && lambda.target.owner.starts_with("java/")
                && self
                    .callee(lambda.handle.member)?
                    .row
                    .is_some_and(|row| matches!(row.from, Code::Own | Code::OwnShared))
            {
                wanted.push(index);
            }
        }
        let mut found = Vec::new();
        for (number, method) in self.file.methods.iter().enumerate() {
            if wanted.is_empty() || accepting.get(number) == Some(&true) {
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
