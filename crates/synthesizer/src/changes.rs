//! The changes that make a rewritten class, before they are spliced into its bytes.

use crate::{Appended, Constants, Error, Result, narrow};
use std::ops::Range;
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::undo;

/// Every change to one class.
pub struct Rewrite {
    pub constants: Appended,
    pub fields: Appended,
    pub methods: Appended,
    /// Its count allows for the undo attribute, which comes after these.
    pub attributes: Appended,
    /// The pool index of the undo attribute's name.
    pub undo_name: u16,
    /// The spans of attributes, each with its new data.
    pub replaced: Vec<(Range<usize>, Vec<u8>)>,
    pub checks: usize,
    pub calls_runtime: bool,
}

impl Rewrite {
    pub(crate) fn new(
        file: &ClassFile<'_>,
        pool: &Constants,
        added: [&[Vec<u8>]; 3],
    ) -> Result<Self> {
        let undo_name = pool.utf8(undo::ATTRIBUTE);
        let append = |old: usize, new: &[Vec<u8>], what| {
            Ok::<_, Error>(Appended { count: narrow(old + new.len(), what)?, bytes: new.concat() })
        };
        Ok(Self {
            constants: pool.finish()?,
            fields: append(file.fields.len(), added[0], "its fields")?,
            methods: append(file.methods.len(), added[1], "its methods")?,
            attributes: append(usize::from(file.attributes.count) + 1, added[2], "its attributes")?,
            undo_name,
            replaced: Vec::new(),
            checks: 0,
            calls_runtime: false,
        })
    }
}
