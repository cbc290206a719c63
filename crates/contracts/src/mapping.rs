//! Restates other libraries' annotations as ours, by the data in `libraries.toml` and the user's.

use crate::config::{AnnotationMapping, Family, Means};
use crate::declaration::{self, type_of};
use crate::scope::Scope;
use crate::{Applied, Mode, Planner, Source, builtin, concutest, suggest, value};
use std::collections::BTreeMap;
use std::sync::Arc;
use threadcheck_reader::annotation::{Annotation, Value};
use threadcheck_reader::{Diagnostic, descriptor};

fn text(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn has_all(annotation: &Annotation, wanted: &BTreeMap<String, toml::Value>) -> bool {
    wanted
        .iter()
        .all(|(name, v)| annotation.get(name).is_some_and(|given| value::plain(given) == text(v)))
}

/// The uses that make one contract.
struct Group<'a> {
    family: Option<Arc<Family>>,
    uses: Vec<&'a Annotation>,
    meanings: Vec<Annotation>,
}

impl Planner<'_> {
    /// The entry that decides what a use means.
    fn mapping(&self, annotation: &Annotation) -> Option<&AnnotationMapping> {
        self.mappings.of(&annotation.class).find(|mapping| has_all(annotation, &mapping.when))
    }

    /// Whether a use of a mapped annotation is switched off, or means nothing.
    pub(crate) fn means_nothing(&self, annotation: &Annotation) -> bool {
        self.mapping(annotation).is_some_and(|mapping| {
            mapping.means == Means::Nothing
                || !mapping.unless.is_empty() && has_all(annotation, &mapping.unless)
        })
    }

    /// The contracts of the mapped annotations on one class or member.
    pub(crate) fn mapped(&self, uses: &[&Annotation], scope: Scope<'_>) -> Vec<Applied> {
        let mut groups: Vec<Group<'_>> = Vec::new();
        for &annotation in uses {
            let Some((meanings, family)) = self.translate(annotation, scope) else { continue };
            let is_or =
                family.as_ref().is_some_and(|own| Mode::parse(&own.combine) == Some(Mode::Or));
            let fits_fields = family.as_ref().is_some_and(|family| family.on_fields.is_some());
            let name = |family: &Option<Arc<Family>>| family.as_ref().map(|own| own.name.clone());
            for meaning in meanings {
                if scope.is_field() && meaning.class != builtin::GUARDED_BY && !fits_fields {
                    self.report_misplaced(
                        &annotation.class,
                        scope.class,
                        "a field",
                        scope.describe(),
                    );
                } else if let Some(group) =
                    groups.iter_mut().find(|group| is_or && name(&group.family) == name(&family))
                {
                    group.uses.push(annotation);
                    group.meanings.push(meaning);
                } else {
                    let family = family.clone();
                    groups.push(Group { family, uses: vec![annotation], meanings: vec![meaning] });
                }
            }
        }
        let applied = groups.into_iter().filter_map(|Group { family, uses, mut meanings }| {
            if meanings.iter().any(|meaning| meaning.class == builtin::ANY_THREAD) {
                meanings = vec![builtin::annotation(builtin::ANY_THREAD, [])];
            }
            let mut contract = self.contract(&builtin::anonymous(Mode::Or, meanings), scope)?;
            if contract.guard().is_none() {
                let labels: Vec<_> =
                    uses.iter().map(|annotation| value::as_written(annotation)).collect();
                contract = contract.labelled(&labels.join(" or "));
            }

            Some(Applied {
                contract,
                source: Source::Annotation(uses[0].class.as_str().into()),
                family,
            })
        });
        applied.collect()
    }

    /// What one use means, all of which must hold, and its family. `None` comes with a diagnostic.
    pub(crate) fn translate(
        &self,
        annotation: &Annotation,
        scope: Scope<'_>,
    ) -> Option<(Vec<Annotation>, Option<Arc<Family>>)> {
        let unknown = |why: &str, help: &str| {
            let message = format!("{} is not checked: {why}", value::as_written(annotation));
            self.report(Diagnostic::unchecked(message).subject("on", scope.describe()).help(help));
            None
        };
        if concutest::is_run_by(&annotation.class) {
            return match concutest::translate(annotation) {
                _ if self.config.library_annotations == Some(false) => Some((Vec::new(), None)),
                Some(meaning) => {
                    let family = concutest::family(&annotation.class);
                    Some((vec![meaning], family.and_then(|name| self.mappings.family(name))))
                }
                None => unknown("it names no thread", "give it a name, group, id or eventThread"),
            };
        }
        if self.means_nothing(annotation) {
            return Some((Vec::new(), None));
        }
        let is_known =
            |mapping: &&AnnotationMapping| !matches!(mapping.means, Means::Unknown | Means::Claim);
        let Some(mapping) = self.mapping(annotation).filter(is_known) else {
            let name = descriptor::binary_name(&annotation.class);
            let help =
                format!("say what it means in threadcheck.toml: [[annotation]] type = \"{name}\"");
            return unknown("its meaning is not known", &help);
        };
        let meaning = self.meaning(mapping).map_err(|error| self.report(error)).ok()?;
        let family = mapping.family.as_deref().and_then(|name| self.mappings.family(name));
        let Some(member) = &mapping.each else { return Some((vec![meaning], family)) };
        let declared = || {
            declaration::members(self.program.class(&annotation.class)?)
                .find(|m| m.name() == member)
        };
        let Some(given) = annotation.get(member).or_else(|| declared()?.default.as_deref()) else {
            return unknown(&format!("it has no `{member}`"), "write the value out");
        };
        let with_value = |item: &Value| {
            let mut meaning = meaning.clone();
            meaning.members.insert(0, ("value".into(), Value::String(value::plain(item))));
            meaning
        };
        Some((given.items().iter().map(with_value).collect(), family))
    }

    /// For a mapping to `guarded-by` or to a checker annotation.
    fn meaning(&self, mapping: &AnnotationMapping) -> Result<Annotation, Diagnostic> {
        let error = |what: String| {
            Diagnostic::error(format!("the mapping of {} {what}", mapping.r#type.trim()))
                .at(&self.config.place)
        };
        let mut members = Vec::new();
        let mut required = vec!["value"];
        let class = if let Means::Checker(means) = &mapping.means {
            let declaration = self.declaration(&descriptor::internal_name(means)).ok_or_else(|| {
                error(format!("means `{means}`, which is no checker annotation that can be found"))
                    .help("give a full name such as threadcheck.predicates.OnlyUiThread, or `guarded-by`, or `nothing`")
            })?;
            let declared = declaration::members(declaration.class);
            required = declared.clone().filter(|m| m.default.is_none()).map(|m| m.name()).collect();
            for (name, given) in &mapping.values {
                let member =
                    declared.clone().find(|member| member.name() == name).ok_or_else(|| {
                        error(format!("gives the unknown member `{name}`"))
                            .help(suggest(name, declared.clone().map(|m| m.name())))
                    })?;
                let parse = |item: &toml::Value, field| {
                    value::parse(self.program, &text(item), field).map_err(|expected| {
                        error(format!("gives {item} for `{name}`"))
                            .help(format!("expected {expected}"))
                    })
                };
                let items = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
                members.push((
                    name.clone(),
                    match type_of(member).strip_prefix('[') {
                        Some(element) => Value::Array(
                            items.iter().map(|i| parse(i, element)).collect::<Result<_, _>>()?,
                        ),
                        None => parse(given, type_of(member))?,
                    },
                ));
            }
            &declaration.class.name
        } else {
            members.extend(
                mapping.values.get("value").map(|v| ("value".into(), Value::String(text(v)))),
            );
            builtin::GUARDED_BY
        };
        required.retain(|&name| {
            !(mapping.values.contains_key(name) || name == "value" && mapping.each.is_some())
        });
        match required.first() {
            Some(name) => Err(error(format!("gives no value for `{name}`"))
                .help(format!("add values = {{ {name} = ... }}"))),
            None => Ok(Annotation { class: class.into(), members }),
        }
    }

    /// A misspelt name would leave the uses unchecked. Call this once all classes have been seen.
    pub(crate) fn warn_of_unknown_mapped_types(&self) {
        for (pattern, _) in &self.mappings.annotations
            [..self.config.annotation.len().min(self.mappings.annotations.len())]
        {
            let is_known = |name| {
                self.roles.get(self.program.name_id(name)).is_some()
                    || self.program.class(name).is_some()
            };
            if !pattern.has_wildcard() && !pattern.exact().any(is_known) {
                let warning = Diagnostic::warning(format!(
                    "the mapped annotation {} is not used, and was not found",
                    pattern.text
                ));
                self.report(
                    warning
                        .at(&self.config.place)
                        .help("check its name; a nested type is Outer$Inner"),
                );
            }
        }
    }

    /// Reports faults in the user's mappings, whether or not they are used.
    pub(crate) fn validate_mappings(&self) {
        let error = |message: String, help: String| {
            self.report(Diagnostic::error(message).at(&self.config.place).help(help))
        };
        let families = self.mappings.families.iter().map(|family| family.name.as_str());
        for mapping in &self.config.annotation {
            if matches!(mapping.means, Means::GuardedBy | Means::Checker(_))
                && let Err(fault) = self.meaning(mapping)
            {
                self.report(fault);
            }
            if let Some(family) =
                mapping.family.as_ref().filter(|name| families.clone().all(|f| f != *name))
            {
                error(format!("there is no family `{family}`"), suggest(family, families.clone()));
            }
        }
        for family in &self.config.family {
            if !matches!(Mode::parse(&family.combine), Some(Mode::Or | Mode::And)) {
                error(
                    format!("the family `{}` combines by `{}`", family.name, family.combine),
                    "expected `or` or `and`".into(),
                );
            }
        }
        for lock in &self.config.lock {
            if self.program.class(&descriptor::internal_name(&lock.r#type)).is_none() {
                let warning =
                    Diagnostic::unchecked(format!("the lock type {} was not found", lock.r#type));
                self.report(
                    warning
                        .at(&self.config.place)
                        .help("check its name, or pass it with --classpath"),
                );
            }
        }
    }
}
