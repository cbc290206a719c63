//! The one grammar of formulas.

use threadcheck_reader::scanner::{Fault, Parsed, Scanner, is_word_part};

/// From the loosest to the tightest. Where one sign starts another, the longer comes first.
const LEVELS: [&[&str]; 8] = [
    &["<=>"],
    &["=>"],
    &["||"],
    &["&&"],
    &["==", "!="],
    &["<=", ">=", "<", ">", "in", "sub", "instanceof"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub struct Expression {
    pub form: Form,
    pub offset: usize,
    pub end: usize,
}

/// A variable's declaration. The type is as written.
pub struct Declared {
    pub class: String,
    pub offset: usize,
    pub name: String,
}

pub enum Form {
    Number(i128),
    /// Also `this`, `null` and the like.
    Name {
        of: Option<Box<Expression>>,
        name: String,
        is_primed: bool,
    },
    Index(Box<[Expression; 2]>),
    Unary(&'static str, Box<Expression>),
    Binary(&'static str, Box<[Expression; 2]>),
    InstanceOf(Box<Expression>, String),
    Conditional(Box<[Expression; 3]>),
    Quantified {
        is_universal: bool,
        variable: Declared,
        body: Box<Expression>,
    },
    Listed(Vec<Expression>),
    Comprehension(Declared, Box<Expression>),
    /// The fields, each with its offset.
    Reach(Box<[Expression; 2]>, Vec<(usize, String)>),
}

pub struct Formula {
    pub text: String,
    pub root: Expression,
}

impl Formula {
    pub fn parse(text: &str) -> Parsed<Self> {
        Self::rest(text, &mut Scanner::new(text))
    }

    /// `Name = FORMULA`, or the name alone.
    pub fn definition(text: &str) -> Parsed<(String, Option<Self>)> {
        let scanner = &mut Scanner::new(text);
        let name = scanner.word("a name")?.1.into();
        if scanner.rest().is_empty() {
            return Ok((name, None));
        }
        scanner.expect("=")?;
        Ok((name, Some(Self::rest(text, scanner)?)))
    }

    fn rest(text: &str, scanner: &mut Scanner<'_>) -> Parsed<Self> {
        let root = expression(scanner)?;
        scanner.end("an operator").map(|()| Self { text: text.into(), root })
    }

    /// Its conjuncts, each with its text.
    pub fn clauses(&self) -> Vec<(&str, &Expression)> {
        let (mut pending, mut all) = (vec![&self.root], Vec::new());
        while let Some(next) = pending.pop() {
            match &next.form {
                Form::Binary("&&", both) => pending.extend(both.iter().rev()),
                _ => all.push((&self.text[next.offset..next.end], next)),
            }
        }
        all
    }
}

fn node(text: &Scanner<'_>, offset: usize, form: Form) -> Expression {
    Expression { form, offset, end: offset + text.since(offset).len() }
}

fn expression(text: &mut Scanner<'_>) -> Parsed<Expression> {
    text.nested(|text| {
        let (offset, condition) = (text.offset(), binary(text, 0)?);
        if !text.eat("?") {
            return Ok(condition);
        }
        let yes = expression(text)?;
        text.expect(":")?;
        let form = Form::Conditional([condition, yes, expression(text)?].into());
        Ok(node(text, offset, form))
    })
}

fn binary(text: &mut Scanner<'_>, level: usize) -> Parsed<Expression> {
    let Some(operators) = LEVELS.get(level) else { return unary(text) };
    let offset = text.offset();
    let mut left = binary(text, level + 1)?;
    while let Some(&operator) =
        operators.iter().find(|operator| (level == 0 || !text.sees("<=>")) && text.eat(operator))
    {
        let form = match operator {
            "instanceof" => Form::InstanceOf(left.into(), type_name(text)?),
            "=>" => Form::Binary(operator, [left, text.nested(|text| binary(text, level))?].into()),
            _ => Form::Binary(operator, [left, binary(text, level + 1)?].into()),
        };
        left = node(text, offset, form);
    }
    Ok(left)
}

fn type_name(text: &mut Scanner<'_>) -> Parsed<String> {
    match text.take_while(|c| is_word_part(c) || c == '.') {
        "" => Err(text.expected("a type")),
        name => Ok(name.into()),
    }
}

fn declared(text: &mut Scanner<'_>) -> Parsed<Declared> {
    Ok(Declared {
        offset: text.offset(),
        class: type_name(text)?,
        name: text.word("a variable's name")?.1.into(),
    })
}

/// After `forall` or `exists`, or after a comma in their list. The type carries over, as in Java.
fn quantified(
    text: &mut Scanner<'_>,
    offset: usize,
    is_universal: bool,
    earlier: Option<&str>,
) -> Parsed<Expression> {
    let variable = match earlier.filter(|_| declared(&mut text.clone()).is_err()) {
        Some(class) => Declared {
            offset: text.offset(),
            class: class.into(),
            name: text.word("a variable's name")?.1.into(),
        },
        None => declared(text)?,
    };
    let body = if text.eat(",") {
        text.nested(|text| quantified(text, offset, is_universal, Some(&variable.class)))?
    } else {
        text.expect(":")?;
        expression(text)?
    };
    Ok(node(text, offset, Form::Quantified { is_universal, variable, body: body.into() }))
}

fn unary(text: &mut Scanner<'_>) -> Parsed<Expression> {
    let offset = text.offset();
    if let Some(operator) = ["!", "-"].into_iter().find(|operator| text.eat(operator)) {
        let form = Form::Unary(operator, text.nested(unary)?.into());
        return Ok(node(text, offset, form));
    } else if let Some(word) = ["forall", "exists"].into_iter().find(|word| text.eat(word)) {
        return quantified(text, offset, word == "forall", None);
    }
    let mut value = primary(text)?;
    loop {
        let form = if text.eat(".") {
            let name: String = text.word("a name")?.1.into();
            if name == "size" && text.eat("(") {
                text.expect(")")?;
            }
            Form::Name { of: Some(value.into()), name, is_primed: text.eat("'") }
        } else if text.eat("[") {
            let index = expression(text)?;
            text.expect("]")?;
            Form::Index([value, index].into())
        } else {
            return Ok(value);
        };
        value = node(text, offset, form);
    }
}

fn primary(text: &mut Scanner<'_>) -> Parsed<Expression> {
    let offset = text.offset();
    let form = if text.eat("(") {
        let inner = expression(text)?;
        text.expect(")")?;
        inner.form
    } else if text.eat("{") {
        let mut ahead = text.clone();
        let form = match declared(&mut ahead).ok().filter(|_| ahead.eat("|")) {
            Some(variable) => {
                *text = ahead;
                Form::Comprehension(variable, expression(text)?.into())
            }
            None => Form::Listed(if text.sees("}") { Vec::new() } else { text.list(expression)? }),
        };
        text.expect("}").map(|()| form)?
    } else {
        match text.word("a value")?.1 {
            digits if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                let number = digits.trim_end_matches(['l', 'L']).replace('_', "").parse::<u64>();
                Form::Number(
                    number
                        .map_err(|_| {
                            Fault::new(offset, format!("`{digits}` is no decimal number"))
                        })?
                        .into(),
                )
            }
            name if text.eat("(") => {
                let form = call(text, offset, name)?;
                text.expect(")").map(|()| form)?
            }
            name => Form::Name { of: None, name: name.into(), is_primed: text.eat("'") },
        }
    };
    Ok(node(text, offset, form))
}

fn call(text: &mut Scanner<'_>, offset: usize, name: &str) -> Parsed<Form> {
    if let Some(operator) = ["card", "old"].into_iter().find(|&known| known == name) {
        return Ok(Form::Unary(operator, expression(text)?.into()));
    } else if name != "reach" {
        return Err(Fault::new(offset, format!("a formula cannot call `{name}`"))
            .help("the functions are card, old and reach"));
    }
    let (from, mut fields) = (expression(text)?, Vec::new());
    text.expect(",")?;
    while fields.is_empty() || text.eat("|") {
        fields.push(text.word("a field").map(|(offset, name)| (offset, name.into()))?);
    }
    text.expect(",")?;
    Ok(Form::Reach([from, expression(text)?].into(), fields))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_outermost_conjunctions_split_a_formula() {
        let formula = Formula::parse("a > 0 && (b || c && d) && e").ok().unwrap();
        let clauses: Vec<_> =
            formula.clauses().into_iter().map(|(text, _)| text.trim_matches(['(', ')'])).collect();
        assert_eq!(clauses, ["a > 0", "b || c && d", "e"]);
        assert!(Formula::parse("a &&").is_err());
    }
}
