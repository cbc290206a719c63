//! The analysis `local`, which looks at one method at a time and is for the ready-made protocols.
//!
//! If a loop cannot change the collection of its iterator, only another thread can make that
//! iterator fail. So one shadow stays, which costs nothing until the iterator throws.

use crate::advice::Declared;
use crate::declaration::Monitor;
use crate::events::Events;
use crate::fate::{Fate, Level};
use crate::iterators::LocalIterator;
use crate::shadows::{Monitors, PlacedShadow};
use std::collections::BTreeMap;
use threadcheck_flow::MultiOps;
use threadcheck_reader::{Origin, descriptor};
use threadcheck_synthesizer::{Advice, Event, constant};

/// What an advice of a ready-made protocol has to do with an iterator.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It runs when a collection has given the iterator.
    Makes,
    /// It runs when a collection has changed.
    Changes,
    /// It runs when the iterator has no further element.
    Ends,
    /// It runs when the iterator throws.
    Fails { is_of_view: bool },
    /// It follows the iterator, to see whether it is used outside the lock under which it was made.
    FollowsLock,
}

impl Role {
    pub(crate) fn of(monitor: &Monitor<'_>, advice: &Declared) -> Option<Self> {
        match (descriptor::simple_name(&monitor.class.name), advice.name()) {
            _ if monitor.class.origin != Origin::Runtime => None,
            ("IteratorAfterChange" | "MapViewAfterChange", "created") => Some(Self::Makes),
            ("IteratorAfterChange" | "MapViewAfterChange", "changed" | "shrunk" | "polled") => {
                Some(Self::Changes)
            }
            ("IteratorAfterChange", "ended") => Some(Self::Ends),
            ("IteratorAfterChange", "failed") => Some(Self::Fails { is_of_view: false }),
            ("MapViewAfterChange", "failed") => Some(Self::Fails { is_of_view: true }),
            ("UnlockedIteration", "taken" | "used") => Some(Self::FollowsLock),
            _ => None,
        }
    }

    /// Which parameter of the advice is the iterator, in the protocols about changes.
    pub(crate) fn position(self) -> Option<usize> {
        match self {
            Self::Makes => Some(1),
            Self::Ends | Self::Fails { .. } => Some(0),
            Self::Changes | Self::FollowsLock => None,
        }
    }

    /// Whether the check of the lock where the iterator is made says all that this advice could.
    pub(crate) fn is_implied(self, iterator: LocalIterator) -> bool {
        self == Self::FollowsLock && iterator.keeps_locks
    }
}

impl Monitors<'_> {
    pub fn check_locally(&mut self) {
        disable(&self.all, &mut self.sites);
    }

    pub(crate) fn role(&self, site: &PlacedShadow) -> Option<Role> {
        let monitor = &self.all[site.monitor];
        Role::of(monitor, &monitor.advice[site.advice])
    }

    /// Whether a shadow's guard lets it run only on objects of the JDK's classes.
    pub(crate) fn is_for_the_jdks(&self, site: &PlacedShadow) -> bool {
        let monitor = &self.all[site.monitor];
        let method = &monitor.class.methods[monitor.advice[site.advice].index];
        method.annotation("threadcheck/monitor/jdk/OfTheJdk").is_some()
    }

    /// Disables what `local` has kept for other threads, where no other thread changes a collection.
    pub(crate) fn drop_lone_shadows(&mut self, events: &Events<'_>, level: Level) {
        let changes = self.sites.iter().filter(|site| self.role(site) == Some(Role::Changes));
        let changing = changes.map(|site| &events.facts[site.shadow.number].threads).union();
        for site in self.sites.iter_mut().filter(|site| site.fate.stands_alone) {
            if changing.union_len(&events.facts[site.shadow.number].threads) <= 1 {
                site.fate = Fate::disabled(level, "no other thread changes a collection".into());
            }
        }
    }
}

pub(crate) fn disable(monitors: &[Monitor<'_>], sites: &mut [PlacedShadow]) {
    // For each use of an iterator, the shadow that reports its failure.
    let mut failures = BTreeMap::new();
    for (index, site) in sites.iter_mut().enumerate() {
        let monitor = &monitors[site.monitor];
        let role = Role::of(monitor, &monitor.advice[site.advice]);
        let Some((role, iterator)) = role.zip(site.iterator) else { continue };
        if role.position().is_none()
            || !iterator.is_undisturbed
            || site.fate.disabled_by.is_some()
            || site.fate.stands_alone
        {
            continue;
        }
        if let Role::Fails { is_of_view } = role {
            let key = (site.place.clone(), site.shadow.method, site.shadow.offset);
            let chosen = failures.entry(key).or_insert(index);
            if is_of_view == iterator.is_of_view {
                *chosen = index;
            }
        }
        site.fate = Fate::disabled(Level::Local, "its loop cannot change the collection".into());
    }
    for index in failures.into_values() {
        stand_alone(&monitors[sites[index].monitor], &mut sites[index]);
    }
}

/// Gives the shadow a machine of its own, for which each event is a violation.
fn stand_alone(monitor: &Monitor<'_>, site: &mut PlacedShadow) {
    // State 1 is initial and stays, and the one symbol leads to the final state 2 too.
    let fields = [&monitor.class.name, "1", "2", "0", site.advice(), "", "3 0", "1"];
    let event = Event { machine: constant(&fields).into(), symbol: 0, objects: Vec::new() };
    site.shadow.advice = Advice { event: Some(event), ..Advice::clone(&site.shadow.advice) }.into();
    site.fate = Fate::kept("another thread may change the collection".into());
    site.fate.stands_alone = true;
}
