//! The classes that a method's code names.

use crate::edges::{Place, Sink, Walk};
use threadcheck_reader::code::{Code, u16_at};
use threadcheck_reader::descriptor::simple_name;
use threadcheck_reader::operation::Operation;
use threadcheck_reader::{Constant, Malformed, Result};

impl<'a, S: Sink> Walk<'_, 'a, S> {
    pub(crate) fn code(&mut self, code: &Code<'a>, method: Place<'_>) -> Result<()> {
        let (pool, at) =
            (&self.file.pool, |offset: usize| Place { offset: Some(offset), ..method });
        let anywhere = Place { offset: None, ..method };
        self.methods += 1;
        for instruction in code.instructions()? {
            let (index, verb) = match instruction.operation()? {
                Operation::Constant(index) => (index, "as a literal"),
                Operation::Field { index, is_write: false, .. } => (index, "by reading"),
                Operation::Field { index, .. } => (index, "by writing"),
                Operation::Invoke(_, index) => (index, "by calling"),
                Operation::InvokeDynamic(index) => (index, "in a lambda or other dynamic call"),
                Operation::New(index) => (index, "by creating one"),
                Operation::NewArray(index) | Operation::NewArrays(index, _) => {
                    (index, "by creating an array")
                }
                Operation::Cast(index) => (index, "by a cast"),
                Operation::InstanceOf(index) => (index, "by instanceof"),
                _ => continue,
            };
            self.constant(index, at(instruction.offset), verb)?;
        }
        for handler in code.handlers.iter().filter(|handler| handler.catch_type != 0) {
            self.class(handler.catch_type, at(handler.target.into()), &"by catching it")?;
        }
        for attribute in code.attributes.iter(pool) {
            match attribute.name {
                b"LocalVariableTable" | b"LocalVariableTypeTable" => {
                    for row in attribute.data.get(2..).unwrap_or_default().chunks_exact(10) {
                        // A variable's range starts after the instruction that first stores it.
                        let (start, name) = (
                            usize::from(u16_at(row, 0)).saturating_sub(1),
                            pool.text(u16_at(row, 4))?,
                        );
                        self.types(
                            &pool.text(u16_at(row, 6))?,
                            at(start),
                            &format_args!("in the type of the variable {name}"),
                        );
                    }
                }
                // Without debug information, a frame may be the only trace of a variable's type.
                b"StackMapTable" => {
                    for class in Code::classes_in_frames(attribute.data)? {
                        if !self.sink.knows(&pool.class(class)?) {
                            self.class(class, anywhere, &"as the type of a value")?;
                        }
                    }
                }
                _ => self.annotations(attribute, anywhere)?,
            }
        }
        Ok(())
    }

    /// Whether this is the method's first use of the constant.
    fn is_new(&mut self, index: u16) -> bool {
        self.followed
            .get_mut(usize::from(index))
            .is_none_or(|latest| std::mem::replace(latest, self.methods) != self.methods)
    }

    /// Follows a constant, and those that it leads to, which may form a cycle.
    fn constant(&mut self, first: u16, place: Place<'_>, verb: &str) -> Result<()> {
        let (pool, mut pending, mut next) = (&self.file.pool, Vec::new(), Some(first));
        while let Some(index) = next.take().or_else(|| pending.pop()) {
            if !self.is_new(index) {
                continue;
            }
            match pool.constant(index)? {
                Constant::Class => self.class(index, place, &verb)?,
                Constant::MethodType(signature) => self.types(&pool.text(signature)?, place, &verb),
                Constant::Handle(handle) => next = Some(handle.member),
                Constant::Member(class_index) => {
                    let (member, verb) = (
                        pool.member(index)?,
                        if index == first { verb } else { "by a reference to" },
                    );
                    let name = std::fmt::from_fn(|f| {
                        write!(f, "{}.{}", simple_name(&member.owner), member.name)
                    });
                    let way = std::fmt::from_fn(|f| write!(f, "{verb} {name}"));
                    self.class(class_index, place, &way)?;
                    self.sink.member(&member.owner, &member.name, place, &way);
                    self.types(
                        &member.descriptor,
                        place,
                        &format_args!("in the signature of {name}"),
                    );
                }
                Constant::Dynamic => {
                    let (number, _, signature) = pool.dynamic(index)?;
                    self.types(&signature, place, &verb);
                    let bootstrap = self
                        .bootstraps
                        .get(usize::from(number))
                        .ok_or_else(|| Malformed::new("a bootstrap method is missing"))?;
                    // javac names the enum of a pattern switch's label by a string.
                    if signature == "Ljava/lang/constant/ClassDesc;" {
                        for name in bootstrap.arguments.iter().flat_map(|&at| pool.string(at)) {
                            self.sink.edge(
                                &name.replace('.', "/"),
                                place,
                                &"in a label of a switch",
                            );
                        }
                    }
                    pending.extend(bootstrap.arguments.iter().chain([&bootstrap.method]));
                }
                _ => {}
            }
        }
        Ok(())
    }
}
