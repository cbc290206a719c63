//! Clara's dependency declarations: lists of strong and weak advice, and state machines.

use crate::advice::Declared;
use crate::machine::Machine;
use crate::{bits, members, pattern};
use threadcheck_contracts::suggest;
use threadcheck_reader::scanner::{Fault, Parsed, Scanner};
use threadcheck_reader::{Diagnostic, descriptor, limits};
use threadcheck_synthesizer::constant;

pub(crate) struct Symbol {
    pub(crate) name: String,
    /// Its number in the monitor.
    pub(crate) advice: usize,
    /// Each variable, with the parameter that gives it.
    pub(crate) variables: Vec<(usize, usize)>,
}

pub(crate) enum Shape {
    /// The strong symbols.
    Lists(u64),
    Machine(Machine),
}

pub(crate) struct Dependency {
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) variables: usize,
    pub(crate) shape: Shape,
}

struct State<'t> {
    offset: usize,
    name: &'t str,
    is_initial: bool,
    is_final: bool,
    /// Each symbol, and the offset and name of its target.
    transitions: Vec<(usize, (usize, &'t str))>,
}

struct Parser<'p, 't> {
    advice: &'p [Declared],
    is_protocol: bool,
    symbols: Vec<Symbol>,
    variables: Vec<&'t str>,
}

fn too_many(offset: usize, what: &str, limit: usize) -> Fault {
    Fault::new(offset, format!("this passes the limit of {limit} {what}"))
}

/// Takes a keyword, unless it is used as a name.
fn keyword(text: &mut Scanner<'_>, word: &str) -> bool {
    let mut ahead = text.clone();
    ahead.eat(word) && ahead.word("").is_ok() && text.eat(word)
}

fn is_at_end(text: &Scanner<'_>) -> bool {
    text.rest().is_empty() || text.sees("}")
}

/// The last `;` may be left out.
fn end_clause(text: &mut Scanner<'_>) -> Parsed<()> {
    if text.eat(";") || is_at_end(text) { Ok(()) } else { Err(text.expected("`,` or `;`")) }
}

impl Dependency {
    pub(crate) fn parse(text: &str, advice: &[Declared], is_protocol: bool) -> Parsed<Self> {
        let mut parser = Parser { advice, is_protocol, symbols: Vec::new(), variables: Vec::new() };
        let text = &mut Scanner::new(text);
        let mut ahead = text.clone();
        let has_braces = ahead.eat("dependency") && ahead.eat("{");
        if has_braces {
            *text = ahead;
        }
        let offset = text.offset();
        let shape = if keyword(text, "strong") {
            parser.list(text)?;
            let strong = bits(0..parser.symbols.len());
            if keyword(text, "weak") {
                parser.list(text)?;
            }
            Shape::Lists(strong)
        } else if keyword(text, "weak") {
            return Err(Fault::new(offset, "a dependency starts with its `strong` list"));
        } else {
            parser.list(text)?;
            Shape::Machine(parser.machine(text)?)
        };
        if has_braces {
            text.expect("}")?;
        }
        text.end("the end")?;
        if is_protocol && matches!(shape, Shape::Lists(_)) {
            return Err(Fault::new(offset, "a protocol is a state machine")
                .help("lists are for @Dependency"));
        }
        Ok(Self { symbols: parser.symbols, variables: parser.variables.len(), shape })
    }

    /// `alphabet` lists the symbols with their variables. If it is blank, each advice is a symbol.
    pub(crate) fn of_pattern(
        alphabet: &str,
        source: &str,
        advice: &[Declared],
    ) -> Result<Self, Diagnostic> {
        let every = Vec::from_iter(advice.iter().map(Declared::name)).join(", ");
        let alphabet = if alphabet.trim().is_empty() { &every } else { alphabet };
        let mut parser =
            Parser { advice, is_protocol: true, symbols: Vec::new(), variables: Vec::new() };
        let text = &mut Scanner::new(alphabet);
        let listed = parser.list(text).and_then(|()| text.end("no state beside a pattern"));
        listed.map_err(|fault| fault.within(alphabet))?;
        let machine =
            pattern::machine(source, &parser.symbols).map_err(|fault| fault.within(source))?;
        let variables = parser.variables.len();
        Ok(Self { symbols: parser.symbols, variables, shape: Shape::Machine(machine) })
    }

    pub(crate) fn symbol_of(&self, advice: usize) -> Option<usize> {
        self.symbols.iter().position(|symbol| symbol.advice == advice)
    }

    /// Whether events of these symbols alone can matter.
    pub(crate) fn can_match(&self, symbols: u64) -> bool {
        match &self.shape {
            Shape::Lists(strong) => strong & !symbols == 0,
            Shape::Machine(machine) => {
                machine.reached(machine.initial, symbols) & machine.violating != 0
            }
        }
    }

    /// Whether nothing can match without this symbol.
    pub(crate) fn is_strong(&self, symbol: usize) -> bool {
        !self.can_match(bits(0..self.symbols.len()) & !(1 << symbol))
    }

    /// Names what a match lacks, if it has only these symbols.
    pub(crate) fn lacking(&self, symbols: u64) -> String {
        let absent: Vec<_> = members(bits(0..self.symbols.len()) & !symbols).collect();
        let has_strong = absent.iter().any(|&symbol| self.is_strong(symbol));
        let named = absent.iter().filter(|&&symbol| !has_strong || self.is_strong(symbol));
        named
            .map(|&symbol| format!("`{}`", self.symbols[symbol].name))
            .collect::<Vec<_>>()
            .join(" or ")
    }

    /// What the runtime's `Machine` reads.
    pub(crate) fn constant(&self, monitor: &str, advice: &[Declared]) -> Option<String> {
        let Shape::Machine(machine) = &self.shape else { return None };
        let mut fields = vec![
            monitor.into(),
            machine.initial.to_string(),
            machine.violating.to_string(),
            self.variables.to_string(),
        ];
        for (symbol, targets) in self.symbols.iter().zip(&machine.targets) {
            let variables = symbol.variables.iter().map(|(variable, _)| variable.to_string());
            let targets: Vec<_> = targets.iter().map(u64::to_string).collect();
            fields.extend([symbol.name.clone(), variables.collect(), targets.join(" ")]);
        }
        let can_be_expected = |&at: &usize| !advice[self.symbols[at].advice].exceptions.is_empty();
        let expectable = bits((0..self.symbols.len()).filter(can_be_expected));
        fields.extend((expectable != 0).then(|| expectable.to_string()));
        Some(constant(&fields.iter().map(String::as_str).collect::<Vec<_>>()))
    }
}

impl<'p: 't, 't> Parser<'p, 't> {
    fn list(&mut self, text: &mut Scanner<'t>) -> Parsed<()> {
        text.list(|text| self.symbol(text))?;
        end_clause(text)
    }

    fn symbol(&mut self, text: &mut Scanner<'t>) -> Parsed<()> {
        let (offset, name) = text.word("the name of an advice")?;
        let index =
            self.advice.iter().position(|advice| advice.name() == name).ok_or_else(|| {
                Fault::new(offset, format!("there is no advice `{name}`"))
                    .help(suggest(name, self.advice.iter().map(Declared::name)))
            })?;
        let advice = &self.advice[index];
        if self.symbols.iter().any(|symbol| symbol.advice == index) {
            return Err(Fault::new(offset, format!("`{name}` is listed twice")));
        } else if !advice.is_dependent && !self.is_protocol {
            return Err(Fault::new(offset, format!("`{name}` is not dependent advice"))
                .help("mark it @Dependent"));
        } else if self.symbols.len() == limits::MACHINE_SIZE {
            return Err(too_many(offset, "symbols", limits::MACHINE_SIZE));
        }
        let own = (0..advice.parameters.len()).filter(|&index| Some(index) != advice.outcome);
        let mut order: Vec<_> = own.chain(advice.outcome).collect();
        let inferred: Vec<_> =
            order.iter().map(|&index| advice.parameters[index].as_str()).collect();
        let variable = |text: &mut Scanner<'t>| {
            if text.eat("*") { Ok("*") } else { text.word("a variable or `*`").map(|word| word.1) }
        };
        let names = if text.sees("(") { text.arguments(variable)? } else { inferred.clone() };
        // A primitive may be left out.
        if names.len() < order.len() {
            order.retain(|&index| descriptor::is_reference(advice.parameter_type(index)));
        }
        if names.len() != order.len() {
            let message = format!(
                "`{name}` has the wrong number of variables: {}, and not {}",
                names.len(),
                inferred.len()
            );
            return Err(Fault::new(offset, message)
                .help(format!("write {name}({}), with `*` for any object", inferred.join(", "))));
        }
        let mut variables: Vec<(usize, usize)> = Vec::new();
        // A primitive has no identity.
        for (own, parameter) in names.into_iter().zip(order).filter(|&(own, index)| {
            own != "*" && descriptor::is_reference(advice.parameter_type(index))
        }) {
            let variable = self
                .variables
                .iter()
                .position(|&known| known == own)
                .unwrap_or(self.variables.len());
            if variables.iter().any(|&(other, _)| other == variable) {
                return Err(Fault::new(offset, format!("`{name}` has the variable `{own}` twice")));
            } else if variable == limits::MACHINE_VARIABLES {
                return Err(too_many(offset, "variables", variable));
            }
            self.variables.extend((variable == self.variables.len()).then_some(own));
            variables.push((variable, parameter));
        }
        self.symbols.push(Symbol { name: name.into(), advice: index, variables });
        Ok(())
    }

    fn state(&self, text: &mut Scanner<'t>) -> Parsed<State<'t>> {
        let is_initial = keyword(text, "initial");
        let is_final = keyword(text, "final");
        let is_initial = is_initial || keyword(text, "initial");
        let (offset, name) = text.word("a state")?;
        let transition = |text: &mut Scanner<'t>| {
            let (offset, name) = text.word("a symbol")?;
            let symbol =
                self.symbols.iter().position(|symbol| symbol.name == name).ok_or_else(|| {
                    Fault::new(offset, format!("the symbol `{name}` is not in the alphabet"))
                        .help(suggest(name, self.symbols.iter().map(|symbol| symbol.name.as_str())))
                })?;
            text.expect("->")?;
            Ok((symbol, text.word("a state")?))
        };
        let transitions =
            if text.eat(":") && !text.sees(";") { text.list(transition)? } else { Vec::new() };
        end_clause(text).map(|()| State { offset, name, is_initial, is_final, transitions })
    }

    fn machine(&self, text: &mut Scanner<'t>) -> Parsed<Machine> {
        let (start, mut states) = (text.offset(), Vec::<State<'t>>::new());
        while !is_at_end(text) {
            let state = self.state(text)?;
            if states.iter().any(|other| other.name == state.name) {
                return Err(Fault::new(
                    state.offset,
                    format!("the state `{}` is declared twice", state.name),
                ));
            } else if states.len() == limits::MACHINE_SIZE {
                return Err(too_many(state.offset, "states", limits::MACHINE_SIZE));
            }
            states.push(state);
        }
        let marked = |word: &str, is: fn(&State<'t>) -> bool| match bits(
            (0..states.len()).filter(|&at| is(&states[at])),
        ) {
            0 => Err(Fault::new(start, format!("the machine has no {word} state"))
                .help(format!("write `{word}` before a state's name"))),
            set => Ok(set),
        };
        let (initial, violating) = (
            marked("initial", |state| state.is_initial)?,
            marked("final", |state| state.is_final)?,
        );
        let mut machine = Machine {
            initial,
            violating,
            targets: vec![vec![0; states.len()]; self.symbols.len()],
        };
        for (from, state) in states.iter().enumerate() {
            for &(symbol, (offset, name)) in &state.transitions {
                let to = states.iter().position(|state| state.name == name).ok_or_else(|| {
                    Fault::new(offset, format!("there is no state `{name}`"))
                        .help(suggest(name, states.iter().map(|state| state.name)))
                })?;
                machine.targets[symbol][from] |= 1 << to;
            }
        }
        let onwards = |from| from | machine.reached(from, bits(0..self.symbols.len()));
        for (at, State { offset, name, .. }) in states.iter().enumerate() {
            if onwards(initial) & 1 << at == 0 {
                return Err(Fault::new(*offset, format!("the state `{name}` is unreachable")));
            } else if onwards(1 << at) & violating == 0 {
                return Err(Fault::new(
                    *offset,
                    format!("the state `{name}` reaches no final state"),
                )
                .help("remove it: a missing transition ends a run"));
            }
        }
        Ok(machine)
    }
}
