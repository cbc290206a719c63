//! The code with which a failed check asks whether its object is still being built.

use crate::Result;
use crate::assembler::{Assembler, Jump};
use crate::generator::{CHECKS, Generator, Helper, Host, hash};
use threadcheck_contracts::{Contract, Exemption, Target};
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::opcode::*;

/// Takes an object from the stack. The jump is taken if it, or the class, is being built.
pub(crate) fn if_unshared(code: &mut Assembler<'_>, exemption: &Exemption) -> Jump {
    code.string(&binary_name(&exemption.class));
    code.call(INVOKESTATIC, CHECKS, "isUnshared", "(Ljava/lang/Object;Ljava/lang/String;)Z")
        .jump(IFNE)
}

impl<'g> Generator<'g, '_> {
    /// The jumps are taken if the object in the slot `self_` needs no lock.
    pub(crate) fn if_exempt(
        &mut self,
        code: &mut Assembler<'g>,
        contract: &Contract,
        host: Host,
        self_: usize,
    ) -> Result<Vec<Jump>> {
        let Some(exemption) = &contract.exemption else { return Ok(Vec::new()) };
        let mut jumps = vec![if_unshared(code.object(self_), exemption)];
        // What an inner object keeps under the lock of the outer one is part of that.
        let steps = contract.steps_outwards();
        for length in 1..=steps.len() {
            code.object(self_);
            steps[..length].iter().try_for_each(|step| self.access(code, step, true, host))?;
            jumps.push(if_unshared(code, exemption));
        }
        if let Some(holder) = &exemption.holder {
            let helper = self.is_held_by_unshared(holder, host)?;
            host.receiver(code);
            helper.call(code.object(self_));
            jumps.push(code.jump(IFNE));
        }
        Ok(jumps)
    }

    /// `boolean test(Object value)`: whether an object that is being built has the value in this field.
    fn is_held_by_unshared(&mut self, holder: &Target, host: Host) -> Result<Helper> {
        let descriptor = "(Ljava/lang/Object;)Z";
        let name = hash(format_args!("holder {}.{} {host:?}", holder.owner, holder.name));
        let index = self.method(name, host, descriptor, |this, code| {
            let push_unshared = |code: &mut Assembler<'_>| {
                code.string(&binary_name(&holder.owner));
                code.call(
                    INVOKESTATIC,
                    CHECKS,
                    "unshared",
                    "(Ljava/lang/String;)Ljava/lang/Object;",
                );
            };
            push_unshared(code);
            let none = code.jump(IFNULL);
            push_unshared(code);
            this.access(code, holder, true, host)?;
            let other = code.object(host.first_slot()).jump(IF_ACMPNE);
            code.int(1).give_back("Z").land([none, other], None).int(0).give_back("Z");
            Ok(Vec::new())
        })?;
        Ok(Helper { host, index, descriptor })
    }
}
