//! What is sent to the scheduler: a list of byte strings, as `Channel.java` reads it.

use std::fmt::Display;

#[derive(Default)]
pub(crate) struct Message {
    count: usize,
    parts: Vec<u8>,
}

/// Nothing that is sent comes near 2 GiB.
fn word(n: usize) -> [u8; 4] {
    i32::try_from(n).unwrap_or(i32::MAX).to_be_bytes()
}

impl Message {
    pub(crate) fn bytes(&mut self, part: &[u8]) -> &mut Self {
        self.count += 1;
        self.parts.extend(word(part.len()));
        self.parts.extend_from_slice(part);
        self
    }

    pub(crate) fn text(&mut self, part: impl Display) -> &mut Self {
        self.bytes(part.to_string().as_bytes())
    }

    pub(crate) fn texts(&mut self, parts: impl IntoIterator<Item = impl Display>) -> &mut Self {
        let parts: Vec<_> = parts.into_iter().collect();
        parts.iter().fold(self.text(parts.len()), Self::text)
    }

    pub(crate) fn numbers(&mut self, numbers: &[i32]) -> &mut Self {
        self.bytes(&Vec::from_iter(numbers.iter().flat_map(|number| number.to_be_bytes())))
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        [&word(self.count)[..], &self.parts].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_counted_and_each_has_its_length_in_bytes() {
        let mut message = Message::default();
        message.bytes(&[]).texts(["é"]);
        let parts: [&[u8]; 4] =
            [&[0, 0, 0, 3], &[0, 0, 0, 0], &[0, 0, 0, 1, b'1'], &[0, 0, 0, 2, 0xC3, 0xA9]];
        assert_eq!(message.encode(), parts.concat());
    }

    #[test]
    fn numbers_are_one_part() {
        let encoded = Message::default().numbers(&[1, -1]).encode();
        assert_eq!(encoded, [0, 0, 0, 1, 0, 0, 0, 8, 0, 0, 0, 1, 255, 255, 255, 255]);
    }
}
