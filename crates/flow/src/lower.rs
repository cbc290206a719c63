//! Turns a method's bytecode into a [`Body`], by following its stack and locals along every path.

use crate::control::{Control, incremented};
use crate::ir::{Body, Call, Dispatch, Lambda, Loop, Op, Statement, Symbol, Value, Var};
use petgraph::graph::NodeIndex;
use ristretto_classfile::{Constant, ReferenceKind};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use threadcheck_reader::class::{Bootstrap, ClassFile, Flags, Member};
use threadcheck_reader::code::{Code, Instruction, u16_at};
use threadcheck_reader::opcode::*;
use threadcheck_reader::{Malformed, NameId, Program, Result, descriptor};

#[derive(Clone)]
struct State {
    locals: Vec<Value>,
    /// One value for each slot.
    stack: Vec<Value>,
}

impl State {
    fn pop(&mut self, slots: usize) -> Result<Vec<Value>> {
        let top = self.stack.len().checked_sub(slots);
        Ok(self.stack.split_off(top.ok_or_else(|| Malformed::new("its operand stack underflows"))?))
    }

    fn pop_typed(&mut self, field: &str) -> Result<Value> {
        let slots = self.pop(descriptor::slots(field).into())?;
        Ok(slots.first().copied().flatten().filter(|_| descriptor::is_reference(field)))
    }

    fn pop_object(&mut self) -> Result<Value> {
        self.pop_typed(descriptor::OBJECT)
    }
}

struct Lowering<'l, 'a> {
    program: &'l Program<'l>,
    file: &'l ClassFile<'a>,
    code: &'l Code<'a>,
    bootstraps: &'l [Bootstrap],
    body: Body,
    /// The statement of each `new` whose constructor has not been called yet.
    unmade: FxHashMap<Var, usize>,
    stores_unmade: bool,
}

pub(crate) fn lower<'a>(
    program: &Program<'_>,
    file: &ClassFile<'a>,
    bootstraps: &[Bootstrap],
    method: &Member<'a>,
    code: &Code<'a>,
) -> Result<Body> {
    let instructions = code.instructions()?;
    let control = Control::of(code, &instructions)?;
    let mut body = Body::default();
    let lines: BTreeMap<_, _> = code.lines(&file.pool).collect();
    for instruction in &instructions {
        let (offset, op) = (instruction.offset, Op::Other);
        let line = lines.range(..=offset).next_back().or(lines.first_key_value());
        body.statements.push(Statement { offset, line: line.map(|(_, &line)| line), op });
        body.control.add_node(());
    }
    let mut locals = Vec::new();
    let signature = file.pool.text(method.descriptor)?;
    let receiver = (!method.flags.any(Flags::STATIC)).then_some(descriptor::OBJECT);
    for field in receiver.into_iter().chain(descriptor::parameters(&signature)) {
        let value = descriptor::is_reference(field).then(|| body.variable());
        body.parameters.push(value);
        locals.extend(std::iter::repeat_n(value, descriptor::slots(field).into()));
    }
    locals.resize(code.max_locals.into(), None);
    let unmade = FxHashMap::default();
    let mut lowering =
        Lowering { program, file, code, bootstraps, body, unmade, stores_unmade: false };
    lowering.follow(&instructions, &control, State { locals, stack: Vec::new() })?;
    Ok(lowering.body)
}

impl Lowering<'_, '_> {
    fn follow(&mut self, all: &[Instruction<'_>], control: &Control, entry: State) -> Result<()> {
        let mut ways_in = vec![0; all.len()];
        ways_in[0] = 1;
        control.next.iter().flatten().for_each(|&next| ways_in[next] += 1);
        control.handlers.iter().flatten().for_each(|&handler| ways_in[handler] += 2);
        let (mut joins, mut last_back) = (FxHashMap::<usize, State>::default(), BTreeMap::new());
        let (mut pending, thrown) = (vec![(0, entry)], Some(self.body.variable()));
        self.body.caught.extend(thrown);
        while let Some((at, mut state)) = pending.pop() {
            if ways_in[at] > 1 {
                let is_new = !joins.contains_key(&at);
                let common = joins.entry(at).or_insert_with(|| {
                    let mut common = state.clone();
                    let (first, varying) = (
                        self.body.variables,
                        control.varying(at).filter(|v| v.0 == descriptor::OBJECT),
                    );
                    varying.for_each(|(_, slot)| common.locals[slot] = Some(self.body.variable()));
                    common.stack.fill_with(|| Some(self.body.variable()));
                    self.body.joins.extend((first..self.body.variables).map(|own| (at, own)));
                    common
                });
                let locals = control.varying(at).map(|v| (&state.locals[v.1], &common.locals[v.1]));
                let pairs = locals.chain(state.stack.iter().zip(&common.stack));
                for (from, to) in pairs.filter_map(|(from, to)| Some((*from, (*to)?))) {
                    match from {
                        Some(from) => self.body.copies.push((from, to)),
                        None => _ = self.body.nullable.insert(to),
                    }
                }
                if !is_new {
                    continue;
                }
                state.clone_from(common);
            }
            for &handler in &control.handlers[at] {
                pending
                    .push((handler, State { locals: state.locals.clone(), stack: vec![thrown] }));
            }
            self.body.statements[at].op = self.step(at, all, &mut state)?;
            for (targets, are_handlers) in
                [(&control.next[at], false), (&control.handlers[at], true)]
            {
                for &next in targets {
                    self.body.control.add_edge(
                        NodeIndex::new(at),
                        NodeIndex::new(next),
                        are_handlers,
                    );
                }
            }
            for &next in &control.next[at] {
                if next <= at {
                    last_back.entry(next).and_modify(|last| *last = at.max(*last)).or_insert(at);
                }
                pending.push((next, state.clone()));
            }
        }
        self.body.copies.sort_unstable();
        self.body.copies.dedup();
        for (head, last) in last_back.into_iter().filter(|(head, _)| joins.contains_key(head)) {
            let varying: Vec<_> = control.varying(head).collect();
            let counts = (all[head..=last].iter().filter_map(incremented))
                .any(|slot| varying.contains(&("I", slot)));
            let is_whole = joins[&head].stack.is_empty() && !counts && !self.stores_unmade;
            self.body.loops.push(Loop { statement: head, state: is_whole.then_some(varying) });
        }
        Ok(())
    }

    fn push(&mut self, state: &mut State, field: &str) -> Value {
        let value = descriptor::is_reference(field).then(|| self.body.variable());
        state.stack.extend(std::iter::repeat_n(value, descriptor::slots(field).into()));
        value
    }

    fn push_object(&mut self, state: &mut State) -> Var {
        let to = self.body.variable();
        state.stack.push(Some(to));
        to
    }

    fn symbol(&self, index: u16) -> Result<Symbol> {
        let member = self.file.pool.member(index)?;
        let [owner, name, descriptor] =
            [member.owner, member.name, member.descriptor].map(|text| self.program.name_id(&text));
        Ok(Symbol { owner, name, descriptor })
    }

    /// The field or local variable to which this instruction assigns.
    fn assigned(&self, instruction: Option<&Instruction<'_>>) -> Option<NameId> {
        let (instruction, pool) = (instruction?, &self.file.pool);
        if matches!(instruction.opcode(), PUTSTATIC | PUTFIELD) {
            return Some(self.symbol(instruction.constant()).ok()?.name);
        }
        let slot = instruction.local().filter(|local| local.is_store)?.slot;
        let table = self.code.attributes.find(pool, "LocalVariableTable")?;
        let row = table.data.get(2..)?.chunks_exact(10).find(|row| {
            [u16_at(row, 0), u16_at(row, 8)].map(usize::from) == [instruction.end(), slot]
        })?;
        Some(self.program.name_id(&pool.text(u16_at(row, 4)).ok()?))
    }

    fn step(&mut self, at: usize, all: &[Instruction<'_>], state: &mut State) -> Result<Op> {
        let (instruction, pool, program) = (&all[at], &self.file.pool, self.program);
        let opcode = instruction.opcode();
        if let Some(local) = instruction.local() {
            let field = ["I", "J", "F", "D", descriptor::OBJECT][usize::from(local.kind)];
            if local.is_store {
                let value = state.pop_typed(field)?;
                self.stores_unmade |= value.is_some_and(|value| self.unmade.contains_key(&value));
                state.locals[local.slot] = value;
            } else if descriptor::is_reference(field) {
                state.stack.push(state.locals[local.slot]);
            } else {
                self.push(state, field);
            }
            return Ok(Op::Other);
        }
        Ok(match opcode {
            IALOAD..=SALOAD | IASTORE..=SASTORE => {
                let (is_write, field) = (opcode >= IASTORE, element_type(opcode));
                let stored = is_write.then(|| state.pop_typed(field)).transpose()?;
                let array = state.pop(2)?[0];
                let value = stored.unwrap_or_else(|| self.push(state, field));
                Op::Element { array, value, is_write }
            }
            MONITORENTER | MONITOREXIT => Op::Monitor(state.pop_object()?),
            ARETURN => Op::Return(state.pop_object()?),
            IRETURN..=RETURN => Op::Return(None),
            ATHROW => Op::Throw(state.pop_object()?),
            GETSTATIC..=PUTFIELD => {
                let field = self.symbol(instruction.constant())?;
                let (is_write, of) =
                    (matches!(opcode, PUTSTATIC | PUTFIELD), program.name(field.descriptor));
                let stored = is_write.then(|| state.pop_typed(of)).transpose()?;
                let object = (opcode >= GETFIELD).then(|| state.pop_object()).transpose()?;
                let value = stored.unwrap_or_else(|| self.push(state, of));
                match object {
                    Some(object) => Op::Field { object, field, value, is_write },
                    None => Op::Static { field, value, is_write },
                }
            }
            INVOKEVIRTUAL..=INVOKEINTERFACE => {
                let method = self.symbol(instruction.constant())?;
                let dispatch = match opcode {
                    INVOKESTATIC => Dispatch::Static,
                    INVOKESPECIAL => Dispatch::Special,
                    _ => Dispatch::Virtual,
                };
                let call = self.call(state, dispatch, method, program.name(method.descriptor))?;
                if program.name(method.name) == "<init>"
                    && let Some(&Some(receiver)) = call.arguments.first()
                    && let Some(new) = self.unmade.remove(&receiver)
                    && let assigned = self.assigned(all.get(at + 1))
                    && let Op::New { name, .. } = &mut self.body.statements[new].op
                {
                    *name = assigned;
                }
                Op::Call(call)
            }
            INVOKEDYNAMIC => self.dynamic(state, instruction.constant())?,
            NEW | NEWARRAY | ANEWARRAY | MULTIANEWARRAY => {
                let named = || pool.class(instruction.constant());
                let (class, dimensions) = match opcode {
                    NEW => (named()?.into_owned(), 0),
                    NEWARRAY => (format!("[{}", instruction.primitive_element()?), 1),
                    ANEWARRAY => (format!("[{}", descriptor::of_class(&named()?)), 1),
                    _ => (named()?.into_owned(), instruction.bytes[3]),
                };
                state.pop(dimensions.into())?;
                let to = self.push_object(state);
                self.unmade.extend((opcode == NEW).then_some((to, at)));
                let name = self.assigned(all.get(at + 1));
                Op::New { to, class: program.name_id(&class), dimensions, name }
            }
            CHECKCAST => {
                let class = program.name_id(&pool.class(instruction.constant())?);
                let (from, to) = (state.pop_object()?, self.push_object(state));
                from.map_or(Op::Other, |from| Op::Cast { to, from, class })
            }
            LDC | LDC_W | LDC2_W => match pool.get(instruction.constant())? {
                Constant::Dynamic { .. } => self.dynamic(state, instruction.constant())?,
                Constant::Class(_) => {
                    let class = program.name_id(&pool.class(instruction.constant())?);
                    Op::ClassConstant { to: self.push_object(state), class }
                }
                Constant::Integer(_)
                | Constant::Float(_)
                | Constant::Long(_)
                | Constant::Double(_) => {
                    self.push(state, if opcode == LDC2_W { "J" } else { "I" });
                    Op::Other
                }
                _ => Op::Constant(self.push_object(state)),
            },
            DUP..=SWAP => {
                let (copied, skipped) =
                    (1 + usize::from(opcode - DUP) / 3, usize::from(opcode - DUP) % 3);
                let top = state.pop(if opcode == SWAP { 2 } else { copied + skipped })?;
                match opcode {
                    SWAP => state.stack.extend(top.iter().rev()),
                    _ => state.stack.extend(top[skipped..].iter().chain(&top)),
                }
                Op::Other
            }
            _ => {
                // Only `aconst_null` and `jsr` have no simple effect.
                let (popped, pushed) = simple_effect(opcode).unwrap_or((0, "I"));
                state.pop(popped)?;
                self.push(state, pushed);
                Op::Other
            }
        })
    }

    fn call(
        &mut self,
        state: &mut State,
        dispatch: Dispatch,
        method: Symbol,
        signature: &str,
    ) -> Result<Box<Call>> {
        let receiver = (dispatch != Dispatch::Static).then_some(descriptor::OBJECT);
        let fields: Vec<_> =
            receiver.into_iter().chain(descriptor::parameters(signature)).collect();
        let popped = fields.iter().rev().map(|field| state.pop_typed(field));
        let mut arguments = popped.collect::<Result<Vec<_>>>()?;
        arguments.reverse();
        let is_constant = !signature.starts_with('(');
        let result =
            self.push(state, if is_constant { signature } else { descriptor::result(signature) });
        Ok(Box::new(Call { dispatch, method, arguments, result }))
    }

    fn dynamic(&mut self, state: &mut State, index: u16) -> Result<Op> {
        let (pool, program) = (&self.file.pool, self.program);
        let (number, name, signature) = pool.dynamic(index)?;
        let bootstrap = self.bootstraps.get(usize::from(number));
        let bootstrap = bootstrap.ok_or_else(|| Malformed::new("a bootstrap method is missing"))?;
        let method = Symbol {
            descriptor: program.name_id(&signature),
            ..self.symbol(pool.handle(bootstrap.method)?.member)?
        };
        let call = self.call(state, Dispatch::Static, method, &signature)?;
        let (
            "java/lang/invoke/LambdaMetafactory",
            &[erased, target, ..],
            Some(to),
            Some(interface),
        ) = (
            program.name(method.owner),
            bootstrap.arguments.as_slice(),
            call.result,
            descriptor::class_of(descriptor::result(&signature)),
        )
        else {
            return Ok(Op::Dynamic(call));
        };
        let (Constant::MethodType(erased), target) = (pool.get(erased)?, pool.handle(target)?)
        else {
            return Ok(Op::Dynamic(call));
        };
        Ok(Op::Lambda(Box::new(Lambda {
            to,
            interface: program.name_id(interface),
            name: program.name_id(&name),
            descriptor: program.name_id(&pool.text(erased)?),
            captured: call.arguments,
            markers: (bootstrap.arguments.iter().skip(3))
                .filter_map(|&marker| Some(program.name_id(&pool.class(marker).ok()?)))
                .collect(),
            dispatch: match target.kind {
                ReferenceKind::InvokeStatic => Dispatch::Static,
                ReferenceKind::InvokeSpecial | ReferenceKind::NewInvokeSpecial => Dispatch::Special,
                _ => Dispatch::Virtual,
            },
            target: self.symbol(target.member)?,
        })))
    }
}
