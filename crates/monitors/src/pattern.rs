//! Turns a protocol's regular expression into a machine with one state for each mention of a symbol (Glushkov's).

use crate::dependency::Symbol;
use crate::machine::Machine;
use crate::members;
use threadcheck_contracts::suggest;
use threadcheck_reader::limits;
use threadcheck_reader::scanner::{Fault, Parsed, Scanner, is_word_part};

/// The initial state. It sits out every event, so that a match can begin anywhere.
const START: u64 = 1;

/// The states with which a match of an expression can begin and end.
#[derive(Clone, Copy)]
struct Part {
    first: u64,
    last: u64,
    can_be_empty: bool,
}

struct Parser<'s> {
    symbols: &'s [Symbol],
    /// For each symbol, the states that mention it.
    mentions: Vec<u64>,
    /// For each state, those that can come next.
    follows: Vec<u64>,
}

pub(crate) fn machine(source: &str, symbols: &[Symbol]) -> Parsed<Machine> {
    let mut parser = Parser { symbols, mentions: vec![0; symbols.len()], follows: vec![START] };
    let text = &mut Scanner::new(source);
    let whole = parser.choice(text)?;
    text.end("a symbol, `|`, `*`, `+`, `?` or the end")?;
    if whole.can_be_empty {
        return Err(Fault::new(0, "the pattern matches when nothing has happened")
            .help("it states the violation, so it needs at least one event"));
    }
    parser.join(START, whole.first);
    let targets = |mentions: &u64| {
        parser.follows.iter().map(|follows| follows & (mentions | START)).collect()
    };
    let targets = parser.mentions.iter().map(targets).collect();
    Ok(Machine { initial: START, violating: whole.last, targets })
}

impl Parser<'_> {
    fn join(&mut self, from: u64, to: u64) {
        members(from).for_each(|state| self.follows[state] |= to);
    }

    fn choice(&mut self, text: &mut Scanner<'_>) -> Parsed<Part> {
        let mut all = self.sequence(text)?;
        while text.eat("|") {
            let next = self.sequence(text)?;
            all.first |= next.first;
            all.last |= next.last;
            all.can_be_empty |= next.can_be_empty;
        }
        Ok(all)
    }

    fn sequence(&mut self, text: &mut Scanner<'_>) -> Parsed<Part> {
        let mut all = self.repeated(text)?;
        while text.sees("(") || text.rest().starts_with(is_word_part) {
            let next = self.repeated(text)?;
            self.join(all.last, next.first);
            all = Part {
                first: all.first | if all.can_be_empty { next.first } else { 0 },
                last: next.last | if next.can_be_empty { all.last } else { 0 },
                can_be_empty: all.can_be_empty && next.can_be_empty,
            };
        }
        Ok(all)
    }

    fn repeated(&mut self, text: &mut Scanner<'_>) -> Parsed<Part> {
        let mut part = self.single(text)?;
        while let Some(sign) = ["*", "+", "?"].into_iter().find(|sign| text.eat(sign)) {
            part.can_be_empty |= sign != "+";
            if sign != "?" {
                self.join(part.last, part.first);
            }
        }
        Ok(part)
    }

    fn single(&mut self, text: &mut Scanner<'_>) -> Parsed<Part> {
        if text.eat("(") {
            let inner = text.nested(|text| self.choice(text))?;
            return text.expect(")").map(|()| inner);
        }
        let (offset, name) = text.word("a symbol or `(`")?;
        let names = || self.symbols.iter().map(|symbol| symbol.name.as_str());
        let symbol = names().position(|known| known == name).ok_or_else(|| {
            Fault::new(offset, format!("there is no symbol `{name}`")).help(suggest(name, names()))
        })?;
        if self.follows.len() == limits::MACHINE_SIZE {
            let most = limits::MACHINE_SIZE - 1;
            return Err(Fault::new(offset, format!("this passes the limit of {most} symbols")));
        }
        let state = 1 << self.follows.len();
        self.follows.push(0);
        self.mentions[symbol] |= state;
        Ok(Part { first: state, last: state, can_be_empty: false })
    }
}
