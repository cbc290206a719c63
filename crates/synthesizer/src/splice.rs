//! Applies a rewrite to a class file, and appends the steps that undo it.

use crate::{Appended, Rewrite};
use std::ops::Range;
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::undo;

const POOL_COUNT_AT: usize = 8;

/// A class is far below 4 GiB: see `limits::CLASS_SIZE`.
fn word(n: usize) -> [u8; 4] {
    u32::try_from(n).unwrap_or(u32::MAX).to_be_bytes()
}

/// Copies the original from front to back, and records what was changed on the way.
struct Splicer<'a> {
    original: &'a [u8],
    position: usize,
    class: Vec<u8>,
    steps: Vec<u8>,
}

impl Splicer<'_> {
    fn replace(&mut self, span: Range<usize>, parts: &[&[u8]]) {
        let (kept, old) = (&self.original[self.position..span.start], &self.original[span.clone()]);
        self.class.extend_from_slice(kept);
        parts.iter().for_each(|part| self.class.extend_from_slice(part));
        let added = parts.iter().map(|part| part.len()).sum();
        self.steps.extend([kept.len(), added, old.len()].map(word).as_flattened());
        self.steps.extend_from_slice(old);
        self.position = span.end;
    }

    fn replace_attributes(&mut self, attributes: &mut &[(Range<usize>, Vec<u8>)], up_to: usize) {
        while let Some((span, data)) = attributes.first().filter(|(span, _)| span.start < up_to) {
            self.replace(span.clone(), &[&word(data.len()), data]);
            *attributes = &attributes[1..];
        }
    }
}

/// For a class that goes straight to a JVM, and so needs no way back. `original` is the file, perhaps with
/// other flags on its methods, and `replaced` is in its order.
pub(crate) fn apply_for_good(
    file: &ClassFile<'_>,
    original: &[u8],
    constants: &Appended,
    fields: &Appended,
    replaced: &[(Range<usize>, Vec<u8>)],
) -> Vec<u8> {
    let mut class = Vec::with_capacity(2 * original.len());
    class.extend_from_slice(&original[..POOL_COUNT_AT]);
    class.extend(constants.count.to_be_bytes());
    class.extend_from_slice(&original[POOL_COUNT_AT + 2..file.pool_end]);
    class.extend_from_slice(&constants.bytes);
    class.extend_from_slice(&original[file.pool_end..file.fields_offset]);
    class.extend(fields.count.to_be_bytes());
    class.extend_from_slice(&original[file.fields_offset + 2..file.methods_offset]);
    class.extend_from_slice(&fields.bytes);
    let mut position = file.methods_offset;
    for (span, data) in replaced {
        class.extend_from_slice(&original[position..span.start]);
        class.extend(word(data.len()));
        class.extend_from_slice(data);
        position = span.end;
    }
    class.extend_from_slice(&original[position..]);
    class
}

/// `rewrite.replaced` is in the order of the file.
pub fn apply(file: &ClassFile<'_>, rewrite: &Rewrite) -> Vec<u8> {
    let Rewrite { constants, fields, methods, attributes, .. } = rewrite;
    let (original, mut replaced) = (file.bytes, rewrite.replaced.as_slice());
    let capacity = 2 * original.len() + constants.bytes.len() + methods.bytes.len();
    let mut splicer = Splicer {
        original,
        position: 0,
        class: Vec::with_capacity(capacity),
        steps: Vec::with_capacity(original.len()),
    };
    let count = |at: usize| at..at + 2;
    splicer.replace(count(POOL_COUNT_AT), &[&constants.count.to_be_bytes()]);
    splicer.replace(file.pool_end..file.pool_end, &[&constants.bytes]);
    if !fields.bytes.is_empty() {
        splicer.replace(count(file.fields_offset), &[&fields.count.to_be_bytes()]);
    }
    splicer.replace(count(file.methods_offset), &[&fields.bytes, &methods.count.to_be_bytes()]);
    splicer.replace_attributes(&mut replaced, file.attributes.offset);
    splicer
        .replace(count(file.attributes.offset), &[&methods.bytes, &attributes.count.to_be_bytes()]);
    splicer.replace_attributes(&mut replaced, original.len());
    splicer.replace(
        original.len()..original.len(),
        &[&attributes.bytes, &rewrite.undo_name.to_be_bytes()],
    );

    let Splicer { mut class, steps, .. } = splicer;
    let checksums = [undo::checksum(&class), undo::checksum(original)].map(u32::to_be_bytes);
    let data = [&undo::VERSION.to_be_bytes(), checksums.as_flattened(), &steps];
    class.extend(word(data.iter().map(|part| part.len()).sum()));
    data.iter().for_each(|part| class.extend_from_slice(part));
    class
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A module `m` that requires nothing.
    fn module() -> Vec<u8> {
        let text =
            |text: &str| [&[1, 0, u8::try_from(text.len()).unwrap()], text.as_bytes()].concat();
        let pool = [text("module-info"), vec![7, 0, 1], text("Module"), text("m"), vec![19, 0, 4]]
            .concat();
        let attribute = [&[0, 3, 0, 0, 0, 16, 0, 5][..], &[0; 14]].concat();
        let rest = [0x80, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1];
        [&[0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 53, 0, 6][..], &pool, &rest, &attribute].concat()
    }

    #[test]
    fn an_edit_is_undone_byte_for_byte_unless_the_class_has_changed_since() {
        let original = module();
        let file = ClassFile::parse(&original).unwrap();
        let mut edited =
            apply(&file, &crate::edit_module(&file, true, &[]).ok().flatten().unwrap());
        assert_eq!(undo::original(&ClassFile::parse(&edited).unwrap()).unwrap(), Some(original));
        edited[7] += 1;
        assert!(
            !undo::original(&ClassFile::parse(&edited).unwrap())
                .is_ok_and(|restored| restored.is_some())
        );
    }
}
