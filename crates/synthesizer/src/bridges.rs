//! Points method references at generated methods that only call the old target, so that probes have a call to stand at.

use crate::generator::{Generator, Host, hash, name_of};
use crate::method::{Method, variables};
use crate::references::Referent;
use crate::{Constants, Result, apply, relocate};
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::{ClassSummary, Diagnostics, descriptor};

/// A generated method, and the reference that it stands for.
pub struct Bridge {
    pub name: String,
    /// The number of the method that has the reference.
    pub method: usize,
    pub line: Option<u16>,
}

/// `references` has, for methods in the order of the file, the offsets of references to public
/// or static methods. Returns the new class and its bridges. With `in_initialiser` it takes those too
/// that a static initialiser makes, although another thread that called one would wait for that.
pub fn bridge(
    file: &ClassFile<'_>,
    class: &ClassSummary,
    references: &[(usize, Vec<usize>)],
    in_initialiser: bool,
) -> Result<(Vec<u8>, Vec<Bridge>)> {
    let pool = Constants::new(file);
    let diagnostics = Diagnostics::default();
    let mut generator = Generator::new(file, class, &pool, &diagnostics);
    let mut replaced = Vec::new();
    let mut bridges = Vec::new();
    for &(index, ref offsets) in references {
        let Some(code) = file.code(&file.methods[index])? else { continue };
        let mut method = Method::new(&mut generator, index, &code);
        for &offset in offsets {
            let instruction = code.instruction_at(offset)?;
            if !in_initialiser && method.may_run_during_initialiser(&instruction)? {
                continue;
            }
            let referent = method.generator.referent(&instruction, false)?;
            let key = hash(format_args!("bridge {index} {offset}"));
            let Referent { signature, .. } = &referent;
            let made = method.generator.method(key, Host::Static, signature, |_, code| {
                referent.load_arguments(code, &variables(signature, 0), &class.name);
                referent.call(code).give_back(descriptor::result(signature));
                Ok(Vec::new())
            })?;
            let instead = method.generator.redirected(referent, made)?;
            method.edits.at.entry(offset).or_default().instead = Some(instead);
            bridges.push(Bridge {
                name: name_of(key),
                method: index,
                line: file.line_at(&code, offset),
            });
        }
        let data = relocate(file, method.member, &code, &method.edits, &pool)?;
        replaced.push((code.attribute.span(), data));
    }
    Ok((apply(file, &generator.finish(replaced)?), bridges))
}
