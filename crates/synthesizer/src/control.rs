//! Puts a class under the scheduler of `threadcheck explore`, by calling its hooks.

use crate::assembler::Assembler;
use crate::generator::{Generator, Host, hash};
use crate::method::{Variables, variables};
use crate::simulate::Ty;
use crate::{Constants, Edits, Result, Rewrite, flow, relocate};
use std::collections::BTreeSet;
use threadcheck_reader::class::{ClassFile, Flags, Member};
use threadcheck_reader::code::{Code, Instruction};
use threadcheck_reader::opcode::*;
use threadcheck_reader::{ClassSummary, Diagnostics, descriptor};

const HOOKS: &str = "threadcheck/explore/Hooks";
const TASKS: [&str; 2] = ["Ljava/lang/Runnable;", "Ljava/util/concurrent/Callable;"];

/// `Hooks.java` says what each does.
pub enum Hook {
    /// On entry if it is at no offset.
    Initialise,
    Contract,
    Static,
    Field,
    Element,
    Monitor,
    EnterMethod,
    /// Also when an exception leaves the method, if it is at no offset.
    ExitMethod,
    Loop(Option<Vec<(&'static str, usize)>>),
    Call,
    Construct,
    Reference,
}

/// A method's hooks, each with its offset and the number of its site.
pub type Hooks = Vec<(Option<usize>, Hook, usize)>;

/// With `resets`, static state can be reset, and `synchronized` is left to the hooks.
pub fn control(
    file: &ClassFile<'_>,
    class: &ClassSummary,
    hooks: &[Hooks],
    resets: bool,
) -> Result<Rewrite> {
    let (pool, diagnostics, mut replaced) =
        (Constants::new(file), Diagnostics::default(), Vec::new());
    let mut generator = Generator::new(file, class, &pool, &diagnostics);
    for (member, hooks) in file.methods.iter().zip(hooks).filter(|(_, hooks)| !hooks.is_empty()) {
        if let Some(code) = file.code(member)? {
            let edits = edits(&mut generator, member, &code, hooks)?;
            replaced.push((code.attribute.span(), relocate(file, member, &code, &edits, &pool)?));
        }
    }
    let mut renamed = Vec::new();
    if resets && !class.is_interface() {
        let header =
            |member: &Member<'_>, flags, name| (member.attributes.offset - 6, [flags, name]);
        for field in &file.fields {
            // A field updater that the scheduler makes has only the rights of the class's package.
            let dropped = [(Flags::STATIC, Flags::FINAL), (Flags::VOLATILE, Flags::PRIVATE)];
            let kept = dropped
                .iter()
                .filter(|(when, _)| field.flags.any(*when))
                .fold(field.flags.0, |flags, (_, bit)| flags & !bit);
            renamed.push(header(field, kept, field.name));
        }
        for (method, summary) in file.methods.iter().zip(&class.methods) {
            renamed.push(match summary.name() {
                "<clinit>" => header(
                    method,
                    Flags::PRIVATE | Flags::STATIC,
                    pool.utf8("threadcheck$initialise"),
                ),
                _ => header(method, method.flags.0 & !Flags::SYNCHRONIZED, method.name),
            });
        }
    }
    Ok(Rewrite { renamed, ..generator.finish(replaced)? })
}

impl Assembler<'_> {
    /// `taken` is the descriptor of what lies on the stack for it.
    fn hook(&mut self, name: &str, taken: &str, site: usize) -> &mut Self {
        self.index(site).call(INVOKESTATIC, HOOKS, name, &format!("({taken}I)V"))
    }

    /// Makes a call through the scheduler, with the arguments in these variables.
    fn hooked_call(&mut self, arguments: &Variables<'_>, result: &str, site: usize) -> &mut Self {
        const LOOKUP: &str = "Ljava/lang/invoke/MethodHandles$Lookup;";
        self.boxed(arguments).call(
            INVOKESTATIC,
            "java/lang/invoke/MethodHandles",
            "lookup",
            &format!("(){LOOKUP}"),
        );
        let signature = format!("({}{LOOKUP}I){}", descriptor::OBJECT_ARRAY, descriptor::OBJECT);
        self.index(site).call(INVOKESTATIC, HOOKS, "call", &signature).unboxed(result)
    }

    pub(crate) fn spill<'s>(&mut self, signature: &'s str, first: usize) -> Variables<'s> {
        let spilled = variables(signature, first);
        spilled.iter().rev().for_each(|&(field, slot)| _ = self.store(field, slot));
        spilled
    }
}

/// The writes to an object before its superclass's constructor, when it cannot be passed to a hook.
pub(crate) fn early_writes<'a>(
    file: &ClassFile<'a>,
    member: &Member<'a>,
    code: &Code<'a>,
) -> Result<BTreeSet<usize>> {
    let mut early = BTreeSet::new();
    if file.pool.bytes(member.name)? == b"<init>" {
        flow::follow(file, member, code, |instruction, state| {
            if instruction.opcode() == PUTFIELD {
                let value = format!("({})V", file.pool.member(instruction.constant())?.descriptor);
                early.extend(
                    (*state.receiver(&value)? == Ty::UninitializedThis)
                        .then_some(instruction.offset),
                );
            }
            Ok(true)
        })?;
    }
    Ok(early)
}

fn edits<'a>(
    generator: &mut Generator<'_, 'a>,
    member: &Member<'a>,
    code: &Code<'a>,
    hooks: &Hooks,
) -> Result<Edits> {
    let (pool, kept) = (generator.pool, usize::from(code.max_locals));
    let (mut edits, early) = (Edits::default(), early_writes(generator.file, member, code)?);
    let (mut prologue, mut on_throw) = (Assembler::new(pool), Assembler::new(pool));
    if hooks.iter().any(|(_, hook, _)| matches!(hook, Hook::Loop(Some(_)))) {
        prologue.int(1).new_array(descriptor::OBJECT).store(descriptor::OBJECT, kept);
        edits.kept = Some((kept, descriptor::OBJECT_ARRAY));
    }
    for &(offset, ref hook, site) in hooks {
        let Some(offset) = offset else {
            match hook {
                Hook::EnterMethod if member.flags.any(Flags::STATIC) => {
                    prologue.null().hook("enterMethod", descriptor::OBJECT, site)
                }
                Hook::EnterMethod => {
                    prologue.object(0).hook("enterMethod", descriptor::OBJECT, site)
                }
                Hook::ExitMethod => on_throw.hook("exitMethod", "", site).op(ATHROW, -1),
                _ => prologue.hook("initialise", "", site),
            };
            continue;
        };
        if matches!(hook, Hook::Field) && early.contains(&offset) {
            continue;
        }
        let mut parts = [(); 3].map(|()| Assembler::new(pool));
        insert(generator, &code.instruction_at(offset)?, hook, site, kept, &mut parts)?;
        // Two slots more, for a value that was spilled before the others were counted.
        edits.extra_stack =
            parts.iter().map(|part| part.max_stack() + 2).fold(edits.extra_stack, usize::max);
        edits.locals = parts.iter().map(|part| part.locals).fold(edits.locals, usize::max);
        let ([before, instead, after], insertion) =
            (parts.map(|part| part.code), edits.at.entry(offset).or_default());
        insertion.before.extend(before);
        insertion.after.extend(after);
        insertion.instead = insertion.instead.take().or((!instead.is_empty()).then_some(instead));
    }
    let locals = edits.locals.max(prologue.locals);
    Ok(Edits {
        prologue: prologue.code,
        on_throw: on_throw.code,
        prologue_stack: 2,
        locals,
        ..edits
    })
}

/// `kept` is the first slot past the method's own.
fn insert(
    generator: &mut Generator<'_, '_>,
    instruction: &Instruction<'_>,
    hook: &Hook,
    site: usize,
    kept: usize,
    [before, instead, after]: &mut [Assembler<'_>; 3],
) -> Result<()> {
    let (pool, opcode, free) = (&generator.file.pool, instruction.opcode(), kept + 1);
    match hook {
        Hook::Initialise | Hook::EnterMethod => _ = before.hook("initialise", "", site),
        Hook::Contract => _ = before.hook("contract", "", site),
        Hook::Static => _ = before.hook("staticField", "", site),
        Hook::ExitMethod => _ = before.hook("exitMethod", "", site),
        Hook::Monitor => {
            _ = instead.hook(
                if opcode == MONITORENTER { "enter" } else { "exit" },
                descriptor::OBJECT,
                site,
            )
        }
        Hook::Field | Hook::Element => {
            let stored = match opcode {
                PUTFIELD => format!("({})V", pool.member(instruction.constant())?.descriptor),
                IASTORE..=SASTORE => format!("({})V", element_type(opcode)),
                _ => "()V".into(),
            };
            let spilled = before.spill(&stored, free);
            match hook {
                Hook::Field => before.dup().hook("field", descriptor::OBJECT, site),
                _ => before.op(DUP2, 2).hook("element", "Ljava/lang/Object;I", site),
            };
            spilled.iter().for_each(|&(field, slot)| _ = before.load(field, slot));
        }
        Hook::Loop(locals) => {
            match locals {
                Some(locals) => before.object(kept).boxed(locals),
                None => before.null().null(),
            };
            before.hook("loop", &descriptor::OBJECT_ARRAY.repeat(2), site);
        }
        Hook::Call => {
            let signature = pool.member(instruction.constant())?.descriptor;
            let receiver = if opcode == INVOKESTATIC { "" } else { descriptor::OBJECT };
            let all = format!("({receiver}{}", &signature[1..]);
            let spilled = instead.spill(&all, free);
            instead.hooked_call(&spilled, descriptor::result(&signature), site);
        }
        Hook::Construct => {
            let is_new = opcode == INVOKESPECIAL;
            let signature = if is_new {
                pool.member(instruction.constant())?.descriptor
            } else {
                pool.dynamic(instruction.constant())?.2
            };
            let spilled = before.spill(&signature, free + 1);
            before.boxed(&spilled).dup().store(descriptor::OBJECT, free).hook(
                "construct",
                descriptor::OBJECT_ARRAY,
                site,
            );
            if is_new {
                before.dup();
                after.object(free).hook(
                    "constructed",
                    "Ljava/lang/Object;[Ljava/lang/Object;",
                    site,
                );
            }
            for (index, &(field, slot)) in spilled.iter().enumerate() {
                match TASKS.contains(&field) {
                    true => before.object(free).index(index).op(AALOAD, -1).cast(field),
                    false => before.load(field, slot),
                };
            }
        }
        Hook::Reference => {
            let referent = generator.referent(instruction, false)?;
            let signature = &referent.signature;
            let bridge = generator.method(
                hash(format_args!("hook {site}")),
                Host::Static,
                signature,
                |_, code| {
                    let result = descriptor::result(signature);
                    code.hooked_call(&variables(signature, 0), result, site).give_back(result);
                    Ok(Vec::new())
                },
            )?;
            instead.code = generator.redirected(referent, bridge)?;
        }
    }
    Ok(())
}
