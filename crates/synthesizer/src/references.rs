//! Points a method reference at a generated method, which checks and then calls the old target.

use crate::advice::erase;
use crate::assembler::Assembler;
use crate::generator::{Generator, Host, hash};
use crate::method::{Arguments, Method, Point, SelfIs, variables};
use crate::site::{Kind, Occasion};
use crate::weave::JoinPoint;
use crate::{Moment, Operand, Result, Shadow};
use std::borrow::Cow;
use threadcheck_contracts::Reference;
use threadcheck_reader::class::Bootstrap;
use threadcheck_reader::code::Instruction;
use threadcheck_reader::opcode::*;
use threadcheck_reader::operation::Invoke;
use threadcheck_reader::{Handle, HandleKind, Lambda, Malformed, MemberRef, descriptor};

/// What a method reference calls, and the signature of a static method that can take its place.
pub(crate) struct Referent<'a> {
    bootstrap: Bootstrap,
    name: Cow<'a, str>,
    factory: Cow<'a, str>,
    handle: Handle,
    target: MemberRef<'a>,
    opcode: u8,
    receiver: bool,
    /// The types that the target takes, with its receiver's.
    wanted: Vec<String>,
    /// How many of those are captured.
    captured: usize,
    pub(crate) signature: String,
}

impl Referent<'_> {
    fn is_new(&self) -> bool {
        self.handle.kind == HandleKind::New
    }

    /// In a static method of `class` that has its signature.
    pub(crate) fn load_arguments(
        &self,
        code: &mut Assembler<'_>,
        parameters: &[(&str, usize)],
        class: &str,
    ) {
        for (&(field, slot), wanted) in parameters.iter().zip(&self.wanted) {
            code.load(field, slot);
            // Without the cast the verifier would load both classes, which may be missing.
            if field != wanted
                && descriptor::class_of(field) != Some(class)
                && descriptor::is_reference(wanted)
            {
                code.cast(wanted);
            }
        }
    }

    pub(crate) fn call<'c, 'p>(&self, code: &'c mut Assembler<'p>) -> &'c mut Assembler<'p> {
        code.member(self.opcode, self.handle.member, &self.target.descriptor)
    }
}

impl<'a> Generator<'_, 'a> {
    pub(crate) fn referent(
        &mut self,
        instruction: &Instruction<'_>,
        is_protected: bool,
    ) -> Result<Referent<'a>> {
        let (pool, unusable) =
            (&self.file.pool, || Malformed::new("a method reference does not fit its target"));
        let bootstraps = self.bootstraps()?;
        let lambda =
            Lambda::read(pool, bootstraps, instruction.constant())?.ok_or_else(unusable)?;
        let bootstrap = bootstraps[lambda.bootstrap].clone();
        let Lambda { name, factory, handle, target, .. } = lambda;

        let (owner, this) =
            (descriptor::of_class(&target.owner), descriptor::of_class(&self.class.name));
        let (opcode, receiver) = match handle.kind {
            HandleKind::Invoke(Invoke::Static) => (INVOKESTATIC, None),
            // JVMS 5.4.3.5 narrows the receiver of a handle in the same way.
            HandleKind::Invoke(Invoke::Virtual) if is_protected => {
                (INVOKEVIRTUAL, Some(this.as_str()))
            }
            HandleKind::Invoke(Invoke::Virtual) => (INVOKEVIRTUAL, Some(owner.as_str())),
            HandleKind::Invoke(Invoke::Interface) => (INVOKEINTERFACE, Some(owner.as_str())),
            HandleKind::Invoke(Invoke::Special) => (INVOKESPECIAL, Some(this.as_str())),
            HandleKind::New => (INVOKESPECIAL, None),
            _ => return Err(unusable().into()),
        };
        let is_new = handle.kind == HandleKind::New;
        let result = if is_new { &owner } else { descriptor::result(&target.descriptor) };
        // The factory wants captured values to have exactly the types that it is given.
        let wanted: Vec<_> = receiver
            .into_iter()
            .chain(descriptor::parameters(&target.descriptor))
            .map(String::from)
            .collect();
        let captured: Vec<_> = descriptor::parameters(&factory).collect();
        let rest = wanted.get(captured.len()..).ok_or_else(unusable)?;
        let signature = format!("({}{}){result}", captured.concat(), rest.concat());
        let (receiver, captured) = (receiver.is_some(), captured.len());
        Ok(Referent {
            bootstrap,
            name,
            factory,
            handle,
            target,
            opcode,
            receiver,
            wanted,
            captured,
            signature,
        })
    }

    /// The instruction that makes a reference to `bridge` instead.
    pub(crate) fn redirected(&mut self, referent: Referent<'_>, bridge: u16) -> Result<Vec<u8>> {
        let Referent { mut bootstrap, name, factory, .. } = referent;
        bootstrap.arguments[Lambda::HANDLE_ARGUMENT] = self.pool.static_handle(bridge);
        let redirected = self.pool.invoke_dynamic(self.add_bootstrap(bootstrap)?, &name, &factory);
        let mut instead = Assembler::new(self.pool);
        instead.member(INVOKEDYNAMIC, redirected, &factory);
        Ok(instead.code)
    }
}

impl Method<'_, '_, '_> {
    pub(crate) fn redirect(
        &mut self,
        instruction: &Instruction<'_>,
        reference: Option<&Reference>,
        shadows: &[Shadow],
    ) -> Result<()> {
        if let Some(why) = shadows.first().and_then(|shadow| shadow.obstacle) {
            self.generator.skip(self.summary, why);
            return Ok(());
        }
        let is_protected = shadows.iter().any(|shadow| shadow.is_protected);
        let unchecked = Reference { is_protected, ..Reference::default() };
        let reference = reference.unwrap_or(&unchecked);
        let (referent, constants) =
            (self.generator.referent(instruction, reference.is_protected)?, self.generator.pool);
        // A static target of the same class waits for the initialiser as the helper would.
        let waits_anyway = referent.target.owner == self.generator.class.name && !referent.receiver;
        if !waits_anyway && self.may_run_during_initialiser(instruction)? {
            if !reference.of_interface.is_empty()
                || !reference.of_target.always.is_empty()
                || !shadows.is_empty()
            {
                self.generator.skip(self.summary, "a method reference is made while its class is initialised, and another thread that ran its check would wait for that");
            }
            return Ok(());
        }
        let Referent { target, receiver, captured, signature, .. } = &referent;
        let is_new = referent.is_new();
        let parameters = variables(signature, 0);

        let shown = descriptor::member_name(&target.owner, &target.name, &target.descriptor);
        let of_interface = Point {
            occasion: Occasion { kind: Kind::Reference, target: &shown, skips_null: false },
            host: Host::Static,
            self_is: SelfIs::Absent,
            arguments: Arguments::Variables(&parameters[*captured..]),
            site: self.site(instruction.offset),
        };
        let of_target = Point {
            occasion: Occasion { skips_null: *receiver, ..of_interface.occasion },
            self_is: if is_new {
                SelfIs::OnStack
            } else if *receiver {
                SelfIs::InSlot(0)
            } else {
                SelfIs::Absent
            },
            arguments: Arguments::Variables(&parameters[usize::from(*receiver)..]),
            ..of_interface
        };
        let operands =
            receiver.then_some(Operand::Target).into_iter().chain((0..).map(Operand::Argument));
        let point = JoinPoint {
            shadows,
            occasion: of_interface.occasion,
            host: Host::Static,
            site: of_interface.site,
            places: operands
                .zip(parameters.iter().map(|&(field, slot)| (erase(field), slot)))
                .collect(),
            free: descriptor::parameter_slots(signature).into(),
        };
        let key = hash(format_args!(
            "reference {}{} {}",
            self.summary.name(),
            self.summary.descriptor(),
            instruction.offset
        ));
        let bridge = self.generator.method(key, Host::Static, signature, |generator, code| {
            reference
                .of_interface
                .iter()
                .try_for_each(|contract| generator.call_check(code, contract, of_interface))?;
            point.advise(generator, code, Moment::Before, "V")?;
            let class = generator.class;
            let mut check_target =
                |code: &mut _| generator.call_checks(code, &reference.of_target, of_target);
            if is_new {
                code.indexed(NEW, constants.class(&target.owner), 1).dup();
            } else {
                check_target(code)?;
            }
            referent.load_arguments(code, &parameters, &class.name);
            let start = code.code.len();
            let call = start..referent.call(code).code.len();
            if is_new {
                check_target(code)?;
            }
            point.advise(generator, code, Moment::Returning, descriptor::result(signature))?;
            code.give_back(descriptor::result(signature));
            if point.has(Moment::Throwing) {
                point.advise(generator, code.catch(call), Moment::Throwing, descriptor::OBJECT)?;
                code.op(ATHROW, -1);
            }
            Ok(Vec::new())
        })?;
        let instead = self.generator.redirected(referent, bridge)?;
        self.edits.at.entry(instruction.offset).or_default().instead = Some(instead);
        Ok(())
    }
}
