//! What an access to a field means, and the fields that a class gains for the race detector's state.

use crate::Role;
use crate::class::Class;
use threadcheck_reader::class::Flags;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, MemberRef, MemberSummary, Origin, Result, descriptor};

/// `Layout.java` has these names too.
const LAST_WRITE: &str = "threadcheck$write";
const LAST_READ: &str = "threadcheck$read";
const READERS: &str = "threadcheck$readers";
const SHADOW: &str = "threadcheck$shadow";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// It is final, or a compiler's.
    Nothing,
    Plain,
    Volatile,
    /// It races on purpose. What it refers to counts as published safely.
    Accepted,
}

#[derive(Clone, Copy)]
pub(crate) struct Field<'c> {
    pub(crate) class: &'c ClassSummary,
    pub(crate) member: &'c MemberSummary,
    pub(crate) meaning: Meaning,
    /// Its number among the plain instance fields of its class, and how many those are.
    pub(crate) position: [u16; 2],
}

fn is_plain(field: &MemberSummary) -> bool {
    !field.flags.any(Flags::FINAL | Flags::VOLATILE | Flags::SYNTHETIC)
}

/// Whether code in another package can use it.
pub(crate) fn is_open(field: &MemberSummary) -> bool {
    field.flags.any(Flags::PUBLIC | Flags::PROTECTED)
}

/// The open ones come first, as only they have state in a library's class.
fn plain_instance_fields(class: &ClassSummary) -> impl Iterator<Item = &MemberSummary> {
    let all = || class.fields.iter().filter(|field| is_plain(field) && !field.is_static());
    all().filter(|field| is_open(field)).chain(all().filter(|field| !is_open(field)))
}

impl<'c> Class<'c, '_> {
    /// By its index in the constant pool.
    pub(crate) fn field_at(&self, index: u16) -> Result<Option<Field<'c>>> {
        if let Some(&known) = self.fields.borrow().get(&index) {
            return Ok(known);
        }
        let field = self.resolve_field(&self.file.pool.member(index)?);
        self.fields.borrow_mut().insert(index, field);
        Ok(field)
    }

    fn resolve_field(&self, field: &MemberRef<'_>) -> Option<Field<'c>> {
        let is_it = |own: &MemberSummary| own.is(&field.name, &field.descriptor);
        let own = self.summary.fields.iter().position(is_it).filter(|_| field.owner == self.name());
        let (class, index) = own.map(|index| (self.summary, index)).or_else(|| {
            self.program.resolve_field(&field.owner, &field.name, Some(&field.descriptor))
        })?;
        let member = &class.fields[index];
        let is_lazy = member.annotations.iter().any(|a| a.class.ends_with("/LazyInit"));
        let meaning = if member.flags.any(Flags::VOLATILE) {
            Meaning::Volatile
        } else if !is_plain(member) {
            Meaning::Nothing
        } else if is_lazy || class.origin != Origin::Jdk && (self.accepts_field)(class, member) {
            Meaning::Accepted
        } else {
            Meaning::Plain
        };
        let mut position = [0, 0];
        if meaning == Meaning::Plain && !member.is_static() {
            for other in plain_instance_fields(class) {
                if std::ptr::eq(other, member) {
                    position[0] = position[1];
                }
                position[1] += 1;
            }
        }
        Some(Field { class, member, meaning, position })
    }

    /// The name and descriptor of each.
    pub(crate) fn state_fields(&self) -> Vec<(String, &'static str)> {
        let has_state = |field: &&MemberSummary| self.role == Role::Own || is_open(field);
        let count = plain_instance_fields(self.summary).filter(has_state).count();
        let mut fields = Vec::new();
        for index in 0..count {
            fields.extend([LAST_WRITE, LAST_READ].map(|name| (format!("{name}{index}"), "J")));
        }
        if count > 0 {
            fields.push((READERS.into(), descriptor::OBJECT));
        }
        let has = |members: &[MemberSummary], flag| {
            members.iter().any(|member| member.flags.any(flag) && !member.is_static())
        };
        // A shadow that is in its object dies with it. Any object may be locked, but most that are have state.
        if count > 0
            || has(&self.summary.fields, Flags::VOLATILE)
            || has(&self.summary.methods, Flags::SYNCHRONIZED)
        {
            fields.push((SHADOW.into(), descriptor::OBJECT));
        }
        fields
    }
}
