//! Ways around a contract that no walk of a method sees. Each is an obligation that stays unknown.

use crate::condition::Obligation;
use crate::run::effects::{Effects, User};
use threadcheck_flow::ir::Op;
use threadcheck_flow::jdk::Fact;
use threadcheck_formulas::catalog::{Catalog, Field, Method};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, Origin};

/// With its reason.
type Gap = (Obligation, String);

fn in_class(class: &ClassSummary, rule: &'static str, claim: String) -> Obligation {
    let (source, subject) = (class.source.clone(), binary_name(&class.name));
    Obligation { class: class.name.clone(), source, line: None, subject, rule, claim }
}

fn in_method(method: Method<'_>, rule: &'static str, claim: String) -> Obligation {
    let (line, subject) = (method.member().line, method.name());
    Obligation { line, subject, ..in_class(method.0, rule, claim) }
}

fn at_use(user: User<'_>, rule: &'static str, claim: String) -> Obligation {
    Obligation { line: user.line, ..in_method(user.method, rule, claim) }
}

const UNVERIFIED: &str = "its class is not @Verified";

/// A method of a module that has no annotations has a contract too: it changes nothing.
fn is_relied_on(catalog: &Catalog<'_>, method: Method<'_>) -> bool {
    catalog.contracts.contains_key(&method.key()) || catalog.module_of(&method.0.name).is_some()
}

/// Lambdas and method references that implement a method which callers rely on, and that no walk shows to keep it.
fn functions<'p>(catalog: &Catalog<'p>, effects: &Effects<'p>) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for &function in
        effects.functions.iter().filter(|&&function| effects.verified_target(function).is_none())
    {
        for method in effects.implemented(function) {
            if is_relied_on(catalog, method) {
                let claim = format!("the function keeps the contract of {}", method.name());
                let why = "it does not just call a method of a @Verified class; write it as a lambda in one";
                gaps.push((at_use(function.maker, "ensures", claim), why.into()));
            }
        }
    }
    gaps
}

/// Calls, from code that is not verified, of a verified method that requires something.
fn unverified_calls<'p>(catalog: &Catalog<'p>, effects: &Effects<'p>) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for ((class, index), users) in &effects.users {
        let Some(method) = catalog.program.class(class).map(|class| Method(class, *index)) else {
            continue;
        };
        let requires =
            catalog.contracts_of(method).first().is_some_and(|own| !own.1.requires.is_empty());
        if requires && !catalog.is_unverified(method) {
            for &user in users.iter().filter(|user| catalog.is_unverified(user.method)) {
                let claim = format!("{} gets what it requires", method.name());
                gaps.push((at_use(user, "requires", claim), UNVERIFIED.into()));
            }
        }
    }
    gaps
}

/// Ways to a module's state that pass none of its verified code.
fn reflection<'p>(catalog: &Catalog<'p>, effects: &Effects<'p>) -> Vec<Gap> {
    let (world, mut gaps) = (catalog.world, Vec::new());
    let modules = || catalog.modules.iter().filter(|module| module.class().origin == Origin::Input);
    for &method in &effects.methods {
        let ops = || {
            effects.body(method).into_iter().flat_map(|body| &body.statements).map(|own| &own.op)
        };
        let calls = || {
            ops().filter_map(|op| if let Op::Call(call) = op { Some(call.method) } else { None })
        };
        let finds = calls().any(|called| world.has_fact(called, Fact::FindsMember));
        let restores = calls().any(|called| {
            world.name(called.owner).starts_with("java/io/ObjectInput")
                && ["readObject", "readUnshared"].contains(&world.name(called.name))
        });
        for module in modules().filter(|_| finds || restores) {
            let names = |op: &Op| match op {
                Op::ClassConstant { class, .. } => module.has(world.name(*class)),
                Op::Constant { text: Some(text), .. } => {
                    module.has(&text.replace('.', "/"))
                        || module.mentioned.iter().any(|field| field.name == **text)
                }
                _ => false,
            };
            let is_serializable = |field: &Field| {
                !field.is_static && catalog.program.is_subtype(&field.owner, "java/io/Serializable")
            };
            let why = if finds && ops().any(names) {
                "reflection is not modelled"
            } else if restores && module.mentioned.iter().any(is_serializable) {
                "deserialisation is not modelled"
            } else {
                continue;
            };
            let claim =
                format!("it leaves the state of {} alone", binary_name(&module.class().name));
            gaps.push((in_method(method, "escape", claim), why.into()));
        }
    }
    gaps
}

/// How verified code can call a method without being asked for what it requires.
fn unasked<'p>(catalog: &Catalog<'p>, effects: &Effects<'p>, method: Method<'p>) -> Option<String> {
    let mut users = effects.users.get(&method.key()).into_iter().flatten();
    let referrer =
        users.find(|user| user.is_reference && catalog.module_of(&user.method.0.name).is_some());
    let mut overridden = catalog.overridden(method).into_iter();
    let bare = overridden.find(|above| catalog.contracts_of(*above).is_empty());
    referrer
        .map(|user| {
            format!(
                "{} has a reference to it; call it in a lambda",
                binary_name(&user.method.0.name)
            )
        })
        .or(bare
            .map(|above| format!("it can be called as {}, which has no contract", above.name())))
}

pub(crate) fn find<'p>(catalog: &Catalog<'p>, effects: &Effects<'p>) -> Vec<Gap> {
    let program = catalog.program;
    let mut gaps =
        [functions, unverified_calls, reflection].map(|find| find(catalog, effects)).concat();
    let methods =
        |class: &'p ClassSummary| (0..class.methods.len()).map(move |at| Method(class, at));
    let is_unverified = |method: &Method<'_>| catalog.is_unverified(*method);
    let keeps = |method: Method<'_>| format!("it keeps the contract of {}", method.name());
    let stated = catalog.contracts.keys();
    let stated: Vec<_> =
        stated.filter_map(|(class, at)| Some(Method(program.class(class)?, *at))).collect();
    let in_modules = catalog.modules.iter().flat_map(|module| &module.classes);
    for method in stated.iter().copied().chain(in_modules.flat_map(|class| methods(class))) {
        for overrider in effects.overriders(method).into_iter().filter(is_unverified) {
            gaps.push((in_method(overrider, "ensures", keeps(method)), UNVERIFIED.into()));
        }
        let promises = catalog
            .contracts
            .get(&method.key())
            .is_some_and(|own| !own.ensures.is_empty() || !own.modifies.is_empty());
        if promises && is_unverified(&method) {
            gaps.push((
                in_method(method, "ensures", "it keeps its contract".into()),
                UNVERIFIED.into(),
            ));
        }
        let requires = catalog.contracts_of(method).iter().any(|own| !own.1.requires.is_empty());
        if requires && method.0.origin == Origin::Input && !is_unverified(&method) {
            let obligation = in_method(method, "requires", "it gets what it requires".into());
            gaps.extend(unasked(catalog, effects, method).map(|why| (obligation, why)));
        }
    }
    let inputs = program.input_classes().filter(|_| !catalog.modules.is_empty());
    for class in inputs.filter_map(|(header, ..)| program.class_by_id(header.name)) {
        let lineage = catalog.lineage(&class.name);
        let has_state = |above: &&ClassSummary| {
            let mut read = catalog.modules.iter().flat_map(|module| &module.mentioned);
            read.any(|field| field.owner == above.name && !field.is_static)
        };
        if program.is_subtype(&class.name, "java/lang/Cloneable") && lineage.iter().any(has_state) {
            let obligation = in_class(class, "invariant", "its copies keep the invariants".into());
            gaps.push((obligation, "what `clone()` does is not modelled".into()));
        }
        let interfaces = lineage.iter().filter(|above| above.is_interface());
        let declared = interfaces.flat_map(|above| methods(above));
        for method in declared.filter(|method| is_relied_on(catalog, *method)) {
            let member = method.member();
            let mut superclasses = lineage.iter().filter(|above| !above.is_interface());
            let heir = superclasses
                .find(|above| above.method_index(member.name(), member.descriptor()).is_some())
                .filter(|above| !program.is_subtype(&above.name, &method.0.name));
            if let Some(above) = heir.filter(|_| !member.flags.any(Flags::STATIC | Flags::PRIVATE))
            {
                let why =
                    format!("it has the method from {}; override it", binary_name(&above.name));
                gaps.push((in_class(class, "ensures", keeps(method)), why));
            }
        }
    }
    gaps
}
