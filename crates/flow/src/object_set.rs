//! A set of objects. Most are tiny, and the others grow in many steps, each of which must be cheap.

use crate::{Set, number};

const FEW: usize = 16;

#[derive(Clone)]
pub(crate) enum Objects {
    /// In order.
    Few(Vec<u32>),
    /// A bit for each object. At least one is set.
    Many(Vec<u64>),
}

impl Default for Objects {
    fn default() -> Self {
        Self::Few(Vec::new())
    }
}

fn place(object: u32) -> (usize, u64) {
    (object as usize / 64, 1 << (object % 64))
}

fn set_bit(words: &mut Vec<u64>, object: u32) {
    let (at, bit) = place(object);
    if words.len() <= at {
        words.resize(at + 1, 0);
    }
    words[at] |= bit;
}

/// The objects of the word with this index.
pub(crate) fn in_word(at: usize, mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(number(at) * 64 + bit)
    })
}

impl Objects {
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Few(few) if few.is_empty())
    }

    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Few(few) => 4 * few.capacity(),
            Self::Many(words) => 8 * words.capacity(),
        }
    }

    /// At least so many words. A set that was empty has to get an object.
    fn words(&mut self, count: usize) -> &mut Vec<u64> {
        if let Self::Few(few) = self {
            let mut words = Vec::new();
            few.iter().rev().for_each(|&object| set_bit(&mut words, object));
            *self = Self::Many(words);
        }
        let Self::Many(words) = self else { unreachable!("it has just been converted") };
        if words.len() < count {
            words.reserve_exact(count - words.len());
            words.resize(count, 0);
        }
        words
    }

    /// Adds words of new objects that are not zero, each with its index, in order.
    pub(crate) fn insert_words(&mut self, new: &[(usize, u64)]) {
        let count = || new.iter().map(|(_, word)| word.count_ones() as usize).sum::<usize>();
        match (&mut *self, new.last()) {
            (_, None) => {}
            (Self::Few(few), _) if few.len() + count() <= FEW => {
                few.extend(new.iter().flat_map(|&(at, word)| in_word(at, word)));
                few.sort_unstable();
            }
            (_, Some(&(last, _))) => {
                let words = self.words(last + 1);
                new.iter().for_each(|&(at, word)| words[at] |= word);
            }
        }
    }

    /// Appends each of its words that is not zero, with its index.
    pub(crate) fn list_words(&self, all: &mut Vec<(usize, u64)>) {
        match self {
            Self::Many(words) => {
                all.extend(words.iter().copied().enumerate().filter(|own| own.1 != 0))
            }
            Self::Few(few) => {
                for (at, bit) in few.iter().map(|&object| place(object)) {
                    match all.last_mut() {
                        Some((last, word)) if *last == at => *word |= bit,
                        _ => all.push((at, bit)),
                    }
                }
            }
        }
    }

    pub(crate) fn word(&self, at: usize) -> u64 {
        match self {
            Self::Many(words) => words.get(at).copied().unwrap_or(0),
            Self::Few(few) => few
                .iter()
                .map(|&own| place(own))
                .filter(|own| own.0 == at)
                .fold(0, |all, own| all | own.1),
        }
    }

    pub(crate) fn to_set(&self) -> Set {
        match self {
            Self::Few(few) => few.iter().collect(),
            Self::Many(words) => Set::from_lsb0_bytes(
                0,
                words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
            ),
        }
    }
}
