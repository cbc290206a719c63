//! Gives a class a static initialiser that does nothing, so that probes have one to stand in.

use crate::assembler::Assembler;
use crate::{Constants, Put, Result, Rewrite, apply};
use threadcheck_reader::class::{ClassFile, Flags};

/// For a class that has none.
pub fn add_empty_initialiser(file: &ClassFile<'_>) -> Result<Vec<u8>> {
    let pool = Constants::new(file);
    let mut code = Assembler::new(&pool);
    code.give_back("V");
    let mut method = Vec::new();
    // JVMS 4.6: the flags, the name, the descriptor, and one attribute.
    for part in [Flags::STATIC, pool.utf8("<clinit>"), pool.utf8("()V"), 1, pool.utf8("Code")] {
        method.put(part);
    }
    method.put_sized(&code.finish(0, &[], false)?);
    Ok(apply(file, &Rewrite::new(file, &pool, [&[], &[method], &[]])?))
}
