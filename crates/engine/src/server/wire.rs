//! The values that go over the agent's pipes, as Java's `DataOutput` writes them. The agent's `Wire` is the other end.

use std::io::{self, Read, Write};
use threadcheck_reader::limits;

pub(crate) fn read_byte(input: &mut dyn Read) -> io::Result<u8> {
    let mut byte = [0];
    input.read_exact(&mut byte)?;
    Ok(byte[0])
}

pub(crate) fn read_flag(input: &mut dyn Read) -> io::Result<bool> {
    Ok(read_byte(input)? != 0)
}

pub(crate) fn read_number(input: &mut dyn Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    input.read_exact(&mut bytes)?;
    Ok(u32::from_be_bytes(bytes))
}

/// What is longer than any class may be is skipped, and comes out empty.
pub(crate) fn read_bytes(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let length = read_number(input)?;
    if u64::from(length) > limits::CLASS_SIZE {
        io::copy(&mut input.take(length.into()), &mut io::sink())?;
        return Ok(Vec::new());
    }
    let mut bytes = vec![0; length as usize];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn read_text(input: &mut dyn Read) -> io::Result<String> {
    String::from_utf8(read_bytes(input)?).map_err(io::Error::other)
}

fn write_length(output: &mut dyn Write, length: usize) -> io::Result<()> {
    output.write_all(&u32::try_from(length).map_err(io::Error::other)?.to_be_bytes())
}

pub(crate) fn write_bytes(output: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    write_length(output, bytes.len())?;
    output.write_all(bytes)
}

pub(crate) fn write_texts(output: &mut dyn Write, texts: &[String]) -> io::Result<()> {
    write_length(output, texts.len())?;
    texts.iter().try_for_each(|text| write_bytes(output, text.as_bytes()))
}
