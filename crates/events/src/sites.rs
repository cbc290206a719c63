//! Numbers the places at which a class calls a hook, and writes the table that `SiteTable.java` reads.

use rustc_hash::FxHashMap;

pub(crate) const WRITES: u16 = 1;
pub(crate) const IS_OWN: u16 = 2;
pub(crate) const IS_ACCEPTED: u16 = 4;
pub(crate) const IS_STATIC: u16 = 8;
pub(crate) const IS_VOLATILE: u16 = 16;
/// It is inside one of the JDK's classes that are not safe for threads.
pub(crate) const IS_UNGUARDED: u16 = 32;
/// It reads a static field that holds an object which may change.
pub(crate) const MAY_CHANGE: u16 = 64;

/// The field or method that a site uses.
#[derive(Clone, Copy, Default)]
pub(crate) struct Member<'m> {
    /// The class that the instruction names.
    pub(crate) owner: &'m str,
    pub(crate) declaring: &'m str,
    pub(crate) name: &'m str,
    /// Its number among the plain instance fields of its class, and how many those are.
    pub(crate) position: [u16; 2],
}

/// Flags, method, line, owner, declaring class, name, position and count. A text is its number.
type Record = [u32; 8];

pub(crate) struct Sites {
    first: i32,
    texts: Vec<Box<str>>,
    text_numbers: FxHashMap<Box<str>, u32>,
    records: Vec<Record>,
    numbers: FxHashMap<Record, i32>,
}

fn number(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}

impl Sites {
    pub(crate) fn new(first: i32, class: &str, source: &str) -> Self {
        Self {
            first,
            texts: vec![class.into(), source.into()],
            text_numbers: FxHashMap::default(),
            records: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }

    fn text(&mut self, text: &str) -> u32 {
        if let Some(&known) = self.text_numbers.get(text) {
            return known;
        }
        let new = number(self.texts.len());
        self.texts.push(text.into());
        self.text_numbers.insert(text.into(), new);
        new
    }

    pub(crate) fn add(&mut self, flags: u16, method: &str, line: u16, member: Member<'_>) -> i32 {
        let [method, owner, declaring, name] =
            [method, member.owner, member.declaring, member.name].map(|text| self.text(text));
        let [position, count] = member.position.map(u32::from);
        let record = [flags.into(), method, line.into(), owner, declaring, name, position, count];
        *self.numbers.entry(record).or_insert_with(|| {
            self.records.push(record);
            self.first.saturating_add_unsigned(number(self.records.len() - 1))
        })
    }

    /// The number of sites, their records, and the texts, each with its length. All numbers have 32 bits.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut bytes = number(self.records.len()).to_be_bytes().to_vec();
        if !self.records.is_empty() {
            bytes.extend(self.records.as_flattened().iter().flat_map(|n| n.to_be_bytes()));
            for text in &self.texts {
                bytes.extend(number(text.len()).to_be_bytes());
                bytes.extend(text.bytes());
            }
        }
        bytes
    }
}
