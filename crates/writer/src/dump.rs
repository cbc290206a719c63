//! The contracts of each member, as XML that `--contracts` reads back.

use crate::markup::{Attribute, Markup, class_name, default_mark, pattern, text};
use std::collections::BTreeMap;
use threadcheck_contracts::{
    Applied, Callee, ClassPlan, Contract, Planner, Source, Test, XML_VERSION, value,
};
use threadcheck_reader::{ClassSummary, descriptor};

/// The `<class>` elements of the inputs.
#[derive(Default)]
pub struct Dump(pub(crate) Markup);

/// A place at which a monitor's advice runs, or would run.
pub struct DumpedShadow<'s> {
    pub advice: &'s str,
    pub class: &'s str,
    pub method: &'s str,
    pub descriptor: &'s str,
    pub line: Option<u16>,
    /// What the code does with the member, which is the name of its attribute.
    pub verb: &'static str,
    pub member: &'s str,
    /// The analysis that showed it to be needless.
    pub disabled_by: Option<&'s str>,
    pub reason: &'s str,
}

impl Dump {
    /// The whole document, with the members outside the inputs that are checked where they are used.
    pub fn finish(
        self,
        callees: &BTreeMap<Callee, Vec<Applied>>,
        monitors: &[(&str, Vec<DumpedShadow<'_>>)],
        with_values: bool,
    ) -> String {
        let mut xml = Markup::default();
        xml.element("threadcheck", [text("version", XML_VERSION)], |xml| {
            xml.append(self.0);
            let callees: Vec<_> = callees.iter().collect();
            for class in callees.chunk_by(|a, b| a.0.0 == b.0.0) {
                xml.group(
                    "class",
                    [pattern(&descriptor::binary_name(&class[0].0.0)), text("at", "call")],
                    |xml| {
                        class.iter().for_each(|((_, name, signature), applied)| {
                            member(xml, name, signature, applied, None, with_values)
                        });
                    },
                );
            }
            for (monitor, sites) in monitors {
                xml.element("monitor", [class_name("class", monitor)], |xml| {
                    sites.iter().for_each(|site| shadow(xml, site))
                });
            }
        });
        xml.into_document()
    }

    pub fn of_class(
        class: &ClassSummary,
        plan: &ClassPlan,
        planner: &Planner<'_>,
        with_values: bool,
    ) -> Self {
        let mut xml = Markup::default();
        xml.group("class", [pattern(&descriptor::binary_name(&class.name))], |xml| {
            suppression(xml, planner.reason(class, None).filter(|_| !plan.entries.is_empty()));
            let members = class
                .fields
                .iter()
                .zip(&plan.fields)
                .chain(class.methods.iter().zip(&plan.methods));
            for (summary, applied) in members.filter(|(summary, _)| summary.bridges_to.is_none()) {
                let reason = planner.reason(class, Some(summary));
                member(xml, summary.name(), summary.descriptor(), applied, reason, with_values);
            }
        });
        Self(xml)
    }
}

fn shadow(xml: &mut Markup, site: &DumpedShadow<'_>) {
    let attributes = [
        Some(text("advice", site.advice)),
        Some(text("class", site.class)),
        Some(text("method", site.method)),
        Some(text("descriptor", site.descriptor)),
        site.line.map(|line| text("line", &line.to_string())),
        Some(text(site.verb, site.member)),
        site.disabled_by.map(|stage| text("disabled-by", stage)),
        Some(text("reason", site.reason)),
    ];
    xml.element("shadow", attributes.into_iter().flatten(), |_| {});
}

fn suppression(xml: &mut Markup, reason: Option<String>) {
    if let Some(reason) = reason {
        xml.element("suppress", [text("reason", &reason)], |_| {});
    }
}

fn member(
    xml: &mut Markup,
    name: &str,
    signature: &str,
    applied: &[Applied],
    reason: Option<String>,
    with_values: bool,
) {
    let kind = if signature.starts_with('(') { "method" } else { "field" };
    xml.group(kind, [pattern(name), text("descriptor", signature)], |xml| {
        suppression(xml, reason);
        for Applied { contract, source, family } in applied {
            let (source, from) = match source {
                Source::Annotation(class) if contract.annotation.as_deref() == Some(class) => {
                    ("annotation", None)
                }
                Source::Annotation(class) => ("annotation", Some(class_name("from", class))),
                Source::Class(class) => ("class", Some(class_name("from", class))),
                Source::Inherited(class) => ("inherited", Some(class_name("from", class))),
                Source::File(place) => ("file", Some(text("from", place))),
            };
            let family = family.as_ref().map(|family| text("family", &family.name));
            element(xml, contract, [Some(text("source", source)), from, family], with_values);
        }
    });
}

fn element(xml: &mut Markup, contract: &Contract, more: [Option<Attribute>; 3], with_values: bool) {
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
                    [member, default_mark(operand.written), None],
                    with_values,
                );
            }),
            _ if with_values => xml.group("values", [], |xml| arguments(xml, true)),
            _ => {}
        }
    });
}
