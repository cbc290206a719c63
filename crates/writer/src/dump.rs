//! The contracts of each member, as XML that `--contracts` reads back.

use crate::markup::{Attribute, DECLARATION, Markup, class_name, default_mark, pattern, text};
use std::collections::BTreeMap;
use threadcheck_contracts::{
    Applied, Callee, ClassPlan, Contract, Source, Test, XML_VERSION, value,
};
use threadcheck_monitors::{Monitors, Site};
use threadcheck_reader::{ClassSummary, descriptor};

/// The `<class>` elements of the inputs.
#[derive(Default)]
pub struct Dump(pub(crate) String);

impl Dump {
    /// The whole document, with the members outside the inputs that are checked where they are used.
    pub fn finish(
        self,
        callees: &BTreeMap<Callee, Vec<Applied>>,
        monitors: &Monitors<'_>,
        with_values: bool,
    ) -> String {
        let mut xml = Markup::default();
        xml.text += DECLARATION;
        xml.element("threadcheck", [text("version", XML_VERSION)], |xml| {
            xml.text += &self.0;
            let callees: Vec<_> = callees.iter().collect();
            for class in callees.chunk_by(|a, b| a.0.0 == b.0.0) {
                xml.group(
                    "class",
                    [pattern(&descriptor::binary_name(&class[0].0.0)), text("at", "call")],
                    |xml| {
                        class.iter().for_each(|((_, name, signature), applied)| {
                            member(xml, name, signature, applied, with_values)
                        });
                    },
                );
            }
            for (monitor, sites) in monitors.listed() {
                xml.element("monitor", [class_name("class", monitor)], |xml| {
                    sites.for_each(|site| shadow(xml, site))
                });
            }
        });
        xml.text
    }
}

fn shadow(xml: &mut Markup, site: &Site) {
    let attributes = [
        Some(text("advice", site.advice())),
        Some(text("class", &site.class)),
        Some(text("method", &site.method)),
        Some(text("descriptor", &site.descriptor)),
        site.line.map(|line| text("line", &line.to_string())),
        Some(text(if site.is_reference { "refers-to" } else { "calls" }, &site.callee)),
        site.fate.disabled_by.map(|stage| text("disabled-by", stage.name())),
        Some(text("reason", &site.fate.reason)),
    ];
    xml.element("shadow", attributes.into_iter().flatten(), |_| {});
}

pub(crate) fn class(class: &ClassSummary, plan: &ClassPlan, with_values: bool) -> String {
    let mut xml = Markup::at_depth(1);
    xml.group("class", [pattern(&descriptor::binary_name(&class.name))], |xml| {
        let members =
            class.fields.iter().zip(&plan.fields).chain(class.methods.iter().zip(&plan.methods));
        for (summary, applied) in members.filter(|(summary, _)| summary.bridges_to.is_none()) {
            member(xml, summary.name(), summary.descriptor(), applied, with_values);
        }
    });
    xml.text
}

fn member(xml: &mut Markup, name: &str, signature: &str, applied: &[Applied], with_values: bool) {
    let kind = if signature.starts_with('(') { "method" } else { "field" };
    xml.group(kind, [pattern(name), text("descriptor", signature)], |xml| {
        for Applied { contract, source, .. } in applied {
            let (source, from) = match source {
                Source::Annotation(class) if contract.annotation.as_deref() == Some(class) => {
                    ("annotation", None)
                }
                Source::Annotation(class) => ("annotation", Some(class_name("from", class))),
                Source::Class(class) => ("class", Some(class_name("from", class))),
                Source::Inherited(class) => ("inherited", Some(class_name("from", class))),
                Source::File(place) => ("file", Some(text("from", place))),
            };
            element(xml, contract, [Some(text("source", source)), from], with_values);
        }
    });
}

fn element(xml: &mut Markup, contract: &Contract, more: [Option<Attribute>; 2], with_values: bool) {
    let class = contract.annotation.as_deref().map(|class| class_name("type", class));
    let (name, second) = match &contract.test {
        Test::Compound(mode, _) => ("combine", Some(text("mode", mode.name()))),
        _ if contract.guard().is_some() => (
            "guarded-by",
            contract.members.first().map(|lock| text("value", &value::plain(&lock.value))),
        ),
        _ => ("predicate", None),
    };
    let label = contract.relabelled.then(|| text("label", &contract.label));
    xml.element(name, [class, second, label].into_iter().chain(more).flatten(), |xml| {
        let arguments = |xml: &mut Markup, all: bool| {
            for member in contract
                .members
                .iter()
                .filter(|member| name != "guarded-by" && (all || member.written))
            {
                xml.argument(&member.name, &member.value, member.written, &mut |_, _| {});
            }
        };
        arguments(xml, false);
        match &contract.test {
            Test::Compound(_, operands) => operands.iter().for_each(|operand| {
                let member = operand.member.as_deref().map(|member| text("member", member));
                element(
                    xml,
                    &operand.contract,
                    [member, default_mark(operand.written)],
                    with_values,
                );
            }),
            _ if with_values => xml.group("values", [], |xml| arguments(xml, true)),
            _ => {}
        }
    });
}
