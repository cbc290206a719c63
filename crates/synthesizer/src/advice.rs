//! The method that tests a shadow's residue and guards, and then runs its advice.

use crate::Result;
use crate::assembler::{Assembler, box_of};
use crate::generator::{CHECKS, Generator, Host, hash};
use crate::method::variables;
use crate::weaving::{Event, Operand, PROTOCOLS, Residue, Shadow};
use std::collections::BTreeMap;
use threadcheck_reader::descriptor::{self, OBJECT, OBJECT_ARRAY, STRING};
use threadcheck_reader::opcode::*;

/// The erased type and the slot of each operand.
pub(crate) type Places<'p> = BTreeMap<Operand, (&'p str, usize)>;

pub(crate) fn erase(field: &str) -> &str {
    if descriptor::is_reference(field) || field == "V" { OBJECT } else { field }
}

impl Residue {
    fn list(&self, all: &mut Vec<Operand>) {
        match self {
            Self::Known(_) => {}
            Self::Is(operand, _) | Self::IsAnnotated(operand, _) => all.push(*operand),
            Self::Not(inner) => inner.list(all),
            Self::And(both) | Self::Or(both) => both.iter().for_each(|one| one.list(all)),
        }
    }
}

impl Shadow {
    /// Every operand that its code reads. A guard's `self` is the target, if there is one.
    pub(crate) fn reads(&self) -> Vec<Operand> {
        let mut all = self.operands.clone();
        self.residue.list(&mut all);
        let reads_self = self.advice.guards.iter().any(|guard| guard.needs.reads_self);
        all.extend(reads_self.then_some(Operand::Target));
        all
    }

    /// Whether it can have a violation, and so is a check.
    pub(crate) fn is_reported(&self) -> bool {
        self.advice.event.is_some() || !self.advice.guards.is_empty()
    }
}

impl<'g> Generator<'g, '_> {
    /// `describe` pushes the site and what it is about.
    pub(crate) fn call_advice(
        &mut self,
        code: &mut Assembler<'g>,
        shadow: &Shadow,
        host: Host,
        places: &Places<'_>,
        describe: impl Fn(&Self, &mut Assembler<'g>),
    ) -> Result<()> {
        let (advice, reads) = (&shadow.advice, shadow.reads());
        let passed: Vec<_> = places.iter().filter(|(operand, _)| reads.contains(operand)).collect();
        let types: String = passed.iter().map(|(_, place)| place.0).collect();
        let strings = STRING.repeat(if shadow.is_reported() { 2 } else { 0 });
        let signature = format!("({types}{strings})V");
        let key = hash(format_args!(
            "advice {}.{} {:?} {:?} {:?} {:?} {signature} {host:?}",
            advice.method.owner,
            advice.method.name,
            advice.event.as_ref().map(|event| (event.symbol, &event.objects)),
            Vec::from_iter(passed.iter().map(|place| place.0)),
            shadow.operands,
            shadow.residue
        ));
        let helper = self.method(key, host, &signature, |this, code| {
            let own = variables(&signature, host.first_slot());
            let places = passed.iter().map(|place| *place.0).zip(own.iter().copied()).collect();
            let site = own.get(passed.len()).map_or(0, |site| site.1);
            this.write_advice(code, shadow, host, &places, site).map(|()| Vec::new())
        })?;
        let call = |code: &mut Assembler<'g>| {
            host.receiver(code);
            passed.iter().for_each(|&(_, &(field, slot))| _ = code.load(field, slot));
            if shadow.is_reported() {
                describe(self, code);
            }
            code.member(host.opcode(), helper, &signature);
        };
        if !self.is_model {
            call(code);
            return Ok(());
        }
        // The program's own code may run on either side of the event.
        let runs_code = advice.event.is_none() || advice.guards.iter().any(|g| g.needs.guard);
        runs_code.then(|| call(code));
        let operands = shadow.operands.iter().map(|operand| places[operand]);
        let types: String = operands.clone().map(|(field, _)| field).collect();
        operands.for_each(|(field, slot)| _ = code.load(field, slot));
        code.call(INVOKESTATIC, PROTOCOLS, &format!("${}", shadow.number), &format!("({types})V"));
        runs_code.then(|| call(code));
        Ok(())
    }

    /// The site is in the slot `site`, and what it is about in the next.
    fn write_advice(
        &mut self,
        code: &mut Assembler<'g>,
        shadow: &Shadow,
        host: Host,
        places: &Places<'_>,
        site: usize,
    ) -> Result<()> {
        let advice = &shadow.advice;
        let operands: Vec<_> = shadow.operands.iter().map(|operand| places[operand]).collect();
        let mut done = vec![code.call(INVOKESTATIC, PROTOCOLS, "isOn", "()Z").jump(IFEQ)];
        if shadow.is_reported() && !self.is_model {
            let signature = format!("({STRING}{STRING})Z");
            code.object(site).object(site + 1).call(INVOKESTATIC, CHECKS, "begin", &signature);
            code.op(POP, -1);
        }
        if shadow.residue != Residue::Known(true) {
            self.test(code, &shadow.residue, host, places)?;
            done.push(code.jump(IFEQ));
        }
        for contract in &advice.guards {
            let guard = self.guard(contract, host)?;
            host.receiver(code);
            match places.get(&Operand::Target) {
                Some(&(_, slot)) => code.object(slot),
                None => code.null(),
            };
            if contract.needs.arguments {
                code.boxed(&operands);
            }
            guard.call(code.object(site).object(site + 1));
            done.push(code.jump(IFEQ));
        }
        match &advice.event {
            Some(_) if self.is_model => {}
            Some(event) => self.fire(code, event, host, &operands, site)?,
            None => self.invoke(code, shadow, host, &operands)?,
        }
        code.land(done, None).give_back("V");
        Ok(())
    }

    fn test(
        &mut self,
        code: &mut Assembler<'g>,
        residue: &Residue,
        host: Host,
        places: &Places<'_>,
    ) -> Result<()> {
        match residue {
            Residue::Known(holds) => _ = code.int((*holds).into()),
            Residue::Is(operand, wanted) => {
                let (field, restricted) = (&*wanted.descriptor, std::slice::from_ref(wanted));
                if self.can_name(field, restricted) {
                    let class = self.pool.class(descriptor::class_of(field).unwrap_or(field));
                    code.object(places[operand].1).indexed(INSTANCEOF, class, 0);
                } else {
                    self.push_class(code, field, restricted, host)?;
                    code.object(places[operand].1);
                    code.call(
                        INVOKEVIRTUAL,
                        "java/lang/Class",
                        "isInstance",
                        "(Ljava/lang/Object;)Z",
                    );
                }
            }
            Residue::IsAnnotated(operand, annotation) => {
                code.object(places[operand].1).string(annotation);
                code.call(INVOKESTATIC, PROTOCOLS, "isAnnotated", &format!("({OBJECT}{STRING})Z"));
            }
            Residue::Not(inner) => {
                self.test(code, inner, host, places)?;
                code.int(1).op(IXOR, -1);
            }
            Residue::And(both) | Residue::Or(both) => {
                both.iter().try_for_each(|one| self.test(code, one, host, places))?;
                code.op(if matches!(residue, Residue::And(_)) { IAND } else { IOR }, -1);
            }
        }
        Ok(())
    }

    fn fire(
        &mut self,
        code: &mut Assembler<'g>,
        event: &Event,
        host: Host,
        operands: &[(&str, usize)],
        site: usize,
    ) -> Result<()> {
        let key = hash(format_args!("tracker {} {host:?}", event.machine));
        self.push_cached(code, key, host, |_, code| {
            let signature = format!("({STRING}){OBJECT}");
            code.long_string(&event.machine).call(INVOKESTATIC, PROTOCOLS, "tracker", &signature);
            Ok(())
        })?;
        code.index(event.symbol);
        let objects: Vec<_> = event.objects.iter().map(|&index| operands[index]).collect();
        let taken = if let [(field, slot)] = objects[..] {
            code.load(field, slot).convert(field, OBJECT);
            OBJECT
        } else {
            code.boxed(&objects);
            OBJECT_ARRAY
        };
        let signature = format!("({OBJECT}I{taken}{STRING}{STRING})V");
        code.object(site).object(site + 1).call(INVOKESTATIC, PROTOCOLS, "event", &signature);
        Ok(())
    }

    fn invoke(
        &mut self,
        code: &mut Assembler<'g>,
        shadow: &Shadow,
        host: Host,
        operands: &[(&str, usize)],
    ) -> Result<()> {
        let (method, types) = (&shadow.advice.method, &shadow.advice.types);
        let parameters = descriptor::parameters(&method.descriptor);
        let is_direct =
            self.can_use(method) && parameters.clone().all(|field| self.can_name(field, types));
        if !is_direct {
            self.push_handle(code, method, host)?;
        }
        for (&(field, slot), wanted) in operands.iter().zip(parameters) {
            code.load(field, slot).convert(field, if is_direct { wanted } else { erase(wanted) });
        }
        if is_direct {
            self.use_directly(code, method)
        } else {
            Self::use_handle(code, method)
        }
        Ok(())
    }
}

impl Assembler<'_> {
    /// Boxes, unboxes, casts or widens (JLS 5.1.2) the value on the stack.
    fn convert(&mut self, from: &str, to: &str) {
        let rank = |field| ["J", "F", "D"].iter().position(|&wide| wide == field);
        let growth = i32::from(descriptor::slots(to)) - i32::from(descriptor::slots(from));
        match (box_of(from), descriptor::is_reference(to)) {
            _ if from == to => {}
            (None, _) => _ = self.unboxed(to),
            (Some(class), true) => {
                _ = self.call(INVOKESTATIC, class, "valueOf", &format!("({from})L{class};"))
            }
            (Some(_), false) => {
                // i2l, i2f, i2d, l2i, l2f, l2d, f2i, f2l, f2d
                let first = rank(from).map_or(0, |rank| 3 * (rank + 1));
                let opcode = rank(to).and_then(|rank| (I2L..).nth(first + rank));
                opcode.into_iter().for_each(|opcode| _ = self.op(opcode, growth));
            }
        }
    }
}
