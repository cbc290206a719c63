//! Sets of objects, joined by edges along which each new object is passed once.

use crate::object_set::{Objects, in_word};
use crate::{Set, number};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use threadcheck_reader::NameId;

pub(crate) type Node = u32;

/// Roughly what the tables take for each edge and use.
const BYTES_OF_AN_EDGE: usize = 40;

/// In steps.
const LONGEST_RUN: u64 = 1_000_000;

struct Entry<U> {
    objects: Objects,
    /// Those of `objects` that have not been passed on.
    new: Objects,
    /// Each with the type that objects must have to pass.
    edges: Vec<(Node, Option<NameId>)>,
    uses: Vec<U>,
}

/// For each word of objects, those that were tested for a type, and those that have it.
type Tested = Vec<(u64, u64)>;

/// `U` is something to do for each object of a set.
pub(crate) struct Sets<U> {
    /// Many variables never get an object, and so no entry.
    entries: Vec<Option<Box<Entry<U>>>>,
    edges: FxHashSet<(Node, Node, Option<NameId>)>,
    tested: FxHashMap<NameId, Tested>,
    changed: VecDeque<Node>,
    /// Edges and uses that came after some objects had been passed on.
    late_edges: Vec<(Node, Node, Option<NameId>)>,
    late_uses: Vec<(U, Vec<u32>)>,
    /// Roughly the memory that all this takes.
    pub(crate) bytes: usize,
    /// How many words of objects have been passed along edges, and how many objects to uses.
    pub(crate) steps: u64,
}

impl<U: Copy> Sets<U> {
    pub(crate) fn new() -> Self {
        Self {
            entries: Vec::new(),
            edges: FxHashSet::default(),
            tested: FxHashMap::default(),
            changed: VecDeque::new(),
            late_edges: Vec::new(),
            late_uses: Vec::new(),
            bytes: 0,
            steps: 0,
        }
    }

    /// The first of so many new nodes.
    pub(crate) fn nodes(&mut self, count: u32) -> Node {
        self.entries.extend((0..count).map(|_| None));
        self.bytes += count as usize * size_of::<usize>();
        number(self.entries.len()) - count
    }

    fn entry(&mut self, node: Node) -> &mut Entry<U> {
        self.entries[node as usize].get_or_insert_with(|| {
            self.bytes += size_of::<Entry<U>>();
            let (objects, new) = (Objects::default(), Objects::default());
            Box::new(Entry { objects, new, edges: Vec::new(), uses: Vec::new() })
        })
    }

    pub(crate) fn objects(&self, node: Node) -> Set {
        self.entries[node as usize].as_ref().map(|entry| entry.objects.to_set()).unwrap_or_default()
    }

    pub(crate) fn add(&mut self, node: Node, object: u32) {
        let (at, bit) = (object as usize / 64, 1 << (object % 64));
        if self.entry(node).objects.word(at) & bit == 0 {
            self.add_words(node, &[(at, bit)]);
        }
    }

    /// The node has none of these objects yet.
    fn add_words(&mut self, node: Node, words: &[(usize, u64)]) {
        let entry = self.entry(node);
        let (was_idle, before) = (entry.new.is_empty(), entry.objects.bytes());
        entry.objects.insert_words(words);
        entry.new.insert_words(words);
        let after = entry.objects.bytes();
        self.bytes = (self.bytes + after).saturating_sub(before);
        if was_idle {
            self.changed.push_back(node);
        }
    }

    pub(crate) fn edge(&mut self, from: Node, to: Node, only: Option<NameId>) {
        if from != to && self.edges.insert((from, to, only)) {
            self.bytes += BYTES_OF_AN_EDGE;
            let entry = self.entry(from);
            entry.edges.push((to, only));
            if !entry.objects.is_empty() {
                self.late_edges.push((from, to, only));
            }
        }
    }

    pub(crate) fn watch(&mut self, node: Node, usage: U) {
        self.bytes += BYTES_OF_AN_EDGE;
        let entry = self.entry(node);
        entry.uses.push(usage);
        let mut words = Vec::new();
        entry.objects.list_words(&mut words);
        let passed =
            words.into_iter().flat_map(|(at, word)| in_word(at, word & !entry.new.word(at)));
        let old: Vec<_> = passed.collect();
        if !old.is_empty() {
            self.late_uses.push((usage, old));
        }
    }

    /// Adds those of the `words` to a node that it lacks, and that are of the type. `room` is for those.
    fn pass(
        &mut self,
        words: &[(usize, u64)],
        (to, only): (Node, Option<NameId>),
        is_of: &impl Fn(u32, NameId) -> bool,
        room: &mut Vec<(usize, u64)>,
    ) {
        self.steps += words.len() as u64;
        room.clear();
        match self.entries[to as usize].as_deref() {
            None => room.extend_from_slice(words),
            Some(Entry { objects, .. }) => {
                let lacking = words.iter().map(|&(at, word)| (at, word & !objects.word(at)));
                room.extend(lacking.filter(|own| own.1 != 0));
            }
        }
        if let Some((class, &(last, _))) = only.zip(room.last()) {
            let tested = self.tested.entry(class).or_default();
            if tested.len() <= last {
                self.bytes += (last + 1 - tested.len()) * size_of::<(u64, u64)>();
                tested.resize(last + 1, (0, 0));
            }
            room.retain_mut(|(at, word)| {
                let (known, passed) = &mut tested[*at];
                for object in in_word(*at, *word & !*known).filter(|&object| is_of(object, class)) {
                    *passed |= 1 << (object % 64);
                }
                *known |= *word;
                *word &= *passed;
                *word != 0
            });
        }
        if !room.is_empty() {
            self.add_words(to, room);
        }
    }

    /// Passes objects on until some uses have new ones, in order. `is_of` tests an object for a type.
    pub(crate) fn advance(
        &mut self,
        is_of: impl Fn(u32, NameId) -> bool,
    ) -> Option<(Vec<U>, Vec<u32>)> {
        let (mut words, mut room) = (Vec::new(), Vec::new());
        let first_step = self.steps;
        while let Some((from, to, only)) = self.late_edges.pop() {
            words.clear();
            self.entry(from).objects.list_words(&mut words);
            self.pass(&words, (to, only), &is_of, &mut room);
        }
        if let Some((usage, objects)) = self.late_uses.pop() {
            self.steps += objects.len() as u64;
            return Some((vec![usage], objects));
        }
        loop {
            let node = self.changed.pop_front()?;
            words.clear();
            std::mem::take(&mut self.entry(node).new).list_words(&mut words);
            let edges = std::mem::take(&mut self.entry(node).edges);
            for &edge in &edges {
                self.pass(&words, edge, &is_of, &mut room);
            }
            // The caller looks at its budget between calls.
            let is_long = self.steps - first_step > LONGEST_RUN;
            let entry = self.entry(node);
            entry.edges = edges;
            if !entry.uses.is_empty() || is_long {
                let uses = entry.uses.clone();
                let objects: Vec<_> =
                    words.iter().flat_map(|&(at, word)| in_word(at, word)).collect();
                self.steps += (uses.len() * objects.len()) as u64;
                return Some((uses, objects));
            }
        }
    }
}
