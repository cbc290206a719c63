//! Finds, by the alias analysis, the accesses to objects that no other thread can reach. They need no scheduling point.

use std::collections::BTreeMap;
use threadcheck_flow::{Analysis, Entry, Part, World};
use threadcheck_reader::descriptor::binary_name;

/// With a larger archive, the analysis takes seconds and nearly always ends at reflection.
const LARGEST_ARCHIVE: u64 = 300_000;

/// As facts for `Facts.java`. The scheduler still checks these accesses, and overrules a fact that a schedule refutes.
/// An error says why the analysis is of no use.
pub(crate) fn facts<'w>(world: &'w World<'w>, entry: Entry) -> Result<Vec<String>, &'static str> {
    const LARGE: &str = "the program is too large";
    let is_large = |file: std::fs::Metadata| file.is_file() && file.len() > LARGEST_ARCHIVE;
    if world.program.paths().any(|path| path.metadata().is_ok_and(is_large)) {
        return Err(LARGE);
    }
    let analysis = Analysis::with_contexts(world, entry).ok_or(LARGE)?;
    if analysis.accesses.iter().any(|access| access.part == Part::Anything) {
        return Err("the program can reach reflection, native code or a missing class");
    }
    // Whether any access at each place may be to a shared object. `Site.java` names the places alike.
    let mut places = BTreeMap::<String, bool>::new();
    for access in &analysis.accesses {
        let Some(at) = analysis.position_of(access) else { continue };
        let member = match access.part {
            Part::Field(key) => world.name(key).rsplit('.').next().unwrap_or_default(),
            Part::Monitor => "",
            _ => continue,
        };
        let (class, line) = (&at.class.summary, at.line.unwrap_or(0));
        let place = format!(
            "{}.{}:{line} {member}",
            binary_name(&class.name),
            class.methods[at.method].name()
        );
        *places.entry(place).or_default() |= !analysis.shared_among(&access.objects).is_empty();
    }
    let unshared = places.into_iter().filter(|(_, is_shared)| !is_shared);
    Ok(unshared.map(|(place, _)| format!("unshared {place}")).collect())
}
