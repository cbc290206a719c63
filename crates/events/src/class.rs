//! Gives one class its events, method by method.

use crate::calls::Callee;
use crate::fields::Field;
use crate::hook::{HookMethods, is_hook_class};
use crate::method::{Checks, Method};
use crate::sites::Sites;
use crate::table::{Row, SCHEDULING, TABLE, Table};
use crate::{Detectors, Role};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use threadcheck_flow::Sharing;
use threadcheck_reader::class::{Bootstrap, ClassFile, Flags};
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::{ClassSummary, MemberSummary, Program};
use threadcheck_synthesizer::{Bridge, Error, Probe, Probed, add_empty_initialiser, bridge};

/// HotSpot compiles no method with more bytes of code (`HugeMethodLimit`).
const LONGEST_COMPILED: usize = 8000;
const LONGEST: usize = 0xFFFF;

/// Gives events to the classes of one loader.
pub struct Events<'p> {
    program: &'p Program<'p>,
    detectors: Detectors,
    sharing: Sharing,
    hooks: &'p HookMethods,
}

pub struct Subject<'s, 'a> {
    pub file: &'s ClassFile<'a>,
    pub summary: &'s ClassSummary,
    pub role: Role,
    /// The number of its first site.
    pub first_site: i32,
    /// A class that is loaded already can only keep the members that it has.
    pub may_add_members: bool,
    /// For each method, whether its races and its lock cycles are accepted. It may be empty.
    pub accepting: &'s [bool],
    /// Whether the races on a field are accepted.
    pub accepts_field: &'s dyn Fn(&ClassSummary, &MemberSummary) -> bool,
}

impl<'s, 'a> Subject<'s, 'a> {
    pub fn of_jdk(file: &'s ClassFile<'a>, summary: &'s ClassSummary, first_site: i32) -> Self {
        Self {
            file,
            summary,
            role: Role::Jdk,
            first_site,
            may_add_members: false,
            accepting: &[],
            accepts_field: &|_, _| false,
        }
    }
}

/// A class with its events.
pub struct Watched {
    pub bytes: Vec<u8>,
    /// What the agent has to know of each site.
    pub sites: Vec<u8>,
    /// What was left out.
    pub unchecked: Vec<String>,
}

impl Watched {
    pub fn site_count(&self) -> i32 {
        self.sites.first_chunk().map_or(0, |count| i32::from_be_bytes(*count))
    }
}

/// What the methods of one class share.
pub(crate) struct Class<'c, 'a> {
    pub(crate) program: &'c Program<'c>,
    pub(crate) sharing: &'c Sharing,
    pub(crate) detectors: Detectors,
    pub(crate) file: &'c ClassFile<'a>,
    pub(crate) summary: &'c ClassSummary,
    pub(crate) role: Role,
    pub(crate) accepts_field: &'c dyn Fn(&ClassSummary, &MemberSummary) -> bool,
    pub(crate) bridges: &'c [Bridge],
    pub(crate) bootstraps: Vec<Bootstrap>,
    pub(crate) table: &'static Table,
    /// See the table for these three.
    pub(crate) is_unguarded: bool,
    pub(crate) is_silent: bool,
    pub(crate) is_relaxed: bool,
    /// The `inside` rows that may be about it.
    pub(crate) rows: Vec<&'static Row>,
    pub(crate) states_blocking: OnceCell<bool>,
    pub(crate) sites: RefCell<Sites>,
    /// By their index in the constant pool.
    pub(crate) fields: RefCell<FxHashMap<u16, Option<Field<'c>>>>,
    pub(crate) callees: RefCell<FxHashMap<u16, Callee>>,
}

impl Class<'_, '_> {
    pub(crate) fn name(&self) -> &str {
        &self.summary.name
    }
}

impl<'p> Events<'p> {
    /// Whether they are for the scheduler.
    pub fn schedules(&self) -> bool {
        self.detectors.schedules
    }

    pub fn new(program: &'p Program<'p>, hooks: &'p HookMethods, detectors: Detectors) -> Self {
        Self { program, detectors, sharing: Sharing::default(), hooks }
    }

    /// `None` if the class has no event, or has its events already.
    pub fn add(&self, subject: &Subject<'_, '_>) -> Result<Option<Watched>, Error> {
        let file = subject.file;
        let is_hook = |index| file.pool.class(index).is_ok_and(|name| is_hook_class(&name));
        if file.pool.classes().any(is_hook) {
            return Ok(None);
        }
        if self.lacks_initialiser(subject) {
            let bytes = add_empty_initialiser(file)?;
            let file = &ClassFile::parse(&bytes)?;
            let summary = &ClassSummary::read(file, subject.summary.origin, String::new())?;
            return self.add(&Subject { file, summary, ..*subject });
        }
        let may_bridge = subject.may_add_members
            && match subject.role {
                Role::Own => self.detectors.races || self.detectors.schedules,
                Role::Library => self.detectors.schedules,
                Role::Framework | Role::Jdk => false,
            };
        let references = match may_bridge && file.pool.dynamic_calls().next().is_some() {
            true => self.class(subject, &[])?.references_to_bridge(subject.accepting)?,
            false => Vec::new(),
        };
        if references.is_empty() {
            return self.add_what_fits(subject, &[]);
        }
        let (bytes, bridges) =
            bridge(file, subject.summary, &references, self.detectors.schedules)?;
        let file = &ClassFile::parse(&bytes)?;
        let summary = &ClassSummary::read(file, subject.summary.origin, String::new())?;
        self.add_what_fits(&Subject { file, summary, ..*subject }, &bridges)
    }

    /// Whether a class of the JDK that is loaded already would get any event. Its static initialiser has
    /// most likely run, and so does not count.
    pub fn has_any(&self, subject: &Subject<'_, '_>) -> Result<bool, Error> {
        let class = self.class(subject, &[])?;
        for (member, summary) in subject.file.methods.iter().zip(&subject.summary.methods) {
            if summary.name() != "<clinit>"
                && let Some(code) = subject.file.code(member)?
                && !Method::new(&class, member, summary, &code, Checks::None)?
                    .probes()?
                    .all
                    .is_empty()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The scheduler saves the static fields of a class when its initialiser ends.
    fn lacks_initialiser(
        &self,
        Subject { summary, role, may_add_members, .. }: &Subject<'_, '_>,
    ) -> bool {
        let can_change =
            |field: &MemberSummary| field.is_static() && !field.flags.any(Flags::FINAL);
        self.detectors.schedules
            && *may_add_members
            && matches!(role, Role::Own | Role::Library)
            && summary.fields.iter().any(can_change)
            && summary.method_index("<clinit>", "()V").is_none()
    }

    fn add_what_fits(
        &self,
        subject: &Subject<'_, '_>,
        bridges: &[Bridge],
    ) -> Result<Option<Watched>, Error> {
        match self.add_with(subject, bridges, Checks::All) {
            Err(Error::TooLarge(_)) => {
                let name = binary_name(&subject.summary.name);
                let left_out = vec![format!("{name} is too large to be checked for data races")];
                let watched = self.add_with(subject, bridges, Checks::None)?;
                Ok(watched.map(|watched| Watched { unchecked: left_out, ..watched }))
            }
            other => other,
        }
    }

    fn class<'c, 'a>(
        &'c self,
        subject: &Subject<'c, 'a>,
        bridges: &'c [Bridge],
    ) -> Result<Class<'c, 'a>, Error> {
        let Subject { file, summary, role, .. } = *subject;
        let name = &summary.name;
        let source = summary.source.as_deref().unwrap_or_default();
        let may_apply = |row: &&Row| row.classes.has(name) || row.classes.has_subtypes();
        let table: &Table = if self.detectors.schedules { &SCHEDULING } else { &TABLE };
        let rows = Vec::from_iter(table.inside.iter().filter(may_apply));
        Ok(Class {
            table,
            is_unguarded: table.unguarded.has(name),
            bridges,
            program: self.program,
            sharing: &self.sharing,
            detectors: self.detectors,
            file,
            summary,
            role,
            accepts_field: subject.accepts_field,
            bootstraps: file.bootstraps()?,
            is_silent: table.silent.has(name) || rows.iter().any(|row| row.leaves_out(name)),
            is_relaxed: table.relaxed.has(name),
            rows,
            states_blocking: OnceCell::new(),
            sites: Sites::new(subject.first_site, name, source).into(),
            fields: RefCell::default(),
            callees: RefCell::default(),
        })
    }

    fn add_with(
        &self,
        subject: &Subject<'_, '_>,
        bridges: &[Bridge],
        checks: Checks,
    ) -> Result<Option<Watched>, Error> {
        let Subject { file, summary, role, .. } = *subject;
        let class = self.class(subject, bridges)?;
        let exists = |probe: &Probe, descriptor: &str| self.hooks.has(probe, descriptor);
        let mut probed = Probed::new(file, &exists);
        let mut unchecked = Vec::new();
        let has_leaf_locks = role == Role::Jdk && class.table.leaf_locks.has(&summary.name);
        for index in 0..summary.methods.len() {
            let is_accepted = has_leaf_locks || subject.accepting.get(index) == Some(&true);
            let checks = if is_accepted { Checks::Accepted } else { checks };
            unchecked.extend(add_to_method(&class, index, checks, &mut probed)?);
        }
        let has_state = subject.may_add_members
            && self.detectors.races
            && matches!(role, Role::Own | Role::Library)
            && !summary.is_interface();
        let fields = if has_state { class.state_fields() } else { Vec::new() };
        let watched = |bytes| Watched { bytes, sites: class.sites.borrow().encode(), unchecked };
        Ok(probed.finish(&fields)?.map(watched))
    }
}

/// A method that grows too long loses the checks of its elements, and then all its checks. Its
/// synchronisation stays. Returns what was left out of own code.
fn add_to_method<'a>(
    class: &Class<'_, 'a>,
    index: usize,
    first: Checks,
    probed: &mut Probed<'_, 'a>,
) -> Result<Option<String>, Error> {
    let (member, summary) = (&class.file.methods[index], &class.summary.methods[index]);
    let Some(code) = class.file.code(member)? else { return Ok(None) };
    // Own code is checked even if it is then only interpreted.
    let stays_compiled = class.role != Role::Own
        && !class.detectors.schedules
        && code.bytes.len() <= LONGEST_COMPILED;
    let attempts = [first, Checks::Fields, Checks::None];
    let attempts = if first == Checks::All { &attempts[..] } else { &attempts[..1] };
    for (attempt, &checks) in attempts.iter().enumerate() {
        let probes = Method::new(class, member, summary, &code, checks)?.probes()?;
        let is_last = attempt + 1 == attempts.len();
        let limit = if stays_compiled && !is_last { LONGEST_COMPILED } else { LONGEST };
        let length = if probes.all.is_empty() && probes.monitor.is_none() {
            Ok(0)
        } else {
            probed.add(member, &code, &probes, limit)
        };
        match length {
            Ok(length) if length <= limit => {
                let what = if checks == Checks::Fields { "its array elements" } else { "it" };
                // Such an initialiser only fills in tables.
                let matters = attempt > 0
                    && (class.role == Role::Own || class.detectors.schedules)
                    && summary.name() != "<clinit>";
                return Ok(matters.then(|| {
                    let method = class.summary.describe(summary);
                    format!("{method} is too long to check {what} for data races")
                }));
            }
            Ok(_) => {}
            Err(Error::TooLarge(_)) if !is_last => {}
            Err(error) => return Err(error),
        }
    }
    Err(Error::TooLarge("its bytes of code"))
}
