//! Reports the rules that the thread plugin does not look at, so that they do not pass for proved.

use threadcheck_contracts::Planner;
use threadcheck_flow::{Class, World};
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::input::unreadable;
use threadcheck_reader::{Diagnostic, Diagnostics, Header, Result};

/// Returns whether any input class has to do with a rule.
pub(super) fn report(world: &World<'_>, planner: &Planner<'_>) -> bool {
    let diagnostics = world.program.diagnostics;
    let mut has_rules = false;
    for (header, ..) in world.program.input_classes().filter(|(h, ..)| planner.may_check(h)) {
        has_rules = true;
        if let Some(class) = world.class(header.name)
            && let Err(why) = report_class(header, class, planner, diagnostics)
        {
            diagnostics.report(unreadable(&class.summary.place, &why));
        }
    }
    has_rules
}

/// Planning the class also reports the rules that no command can check.
fn report_class(
    header: &Header,
    class: &Class,
    planner: &Planner<'_>,
    diagnostics: &Diagnostics,
) -> Result<()> {
    let file = ClassFile::parse(&class.bytes)?;
    let plan = planner.plan(header, &file, &class.summary)?;
    for (method, rules) in class.summary.methods.iter().zip(&plan.methods) {
        if method.is_inlined && !rules.is_empty() {
            let warning = Diagnostic::unchecked("the rules of an inline function are not checked");
            diagnostics.report(warning.subject("on", class.summary.describe(method)));
        }
    }
    Ok(())
}
