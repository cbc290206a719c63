//! What each statement reads and writes, and when two accesses can conflict.

use crate::Set;
use crate::ir::Op;
use crate::points_to::Part;
use crate::points_to::{ANYTHING, LIBRARY};
use crate::solver::Solver;
use rustc_hash::FxHashMap;
use threadcheck_reader::NameId;

pub struct Access {
    pub(crate) instance: u32,
    pub(crate) statement: u32,
    pub part: Part,
    pub is_write: bool,
    /// O: the objects that may be accessed.
    pub objects: Set,
}

impl Access {
    pub fn may_be_to_anything(&self) -> bool {
        self.part == Part::Anything || self.objects.contains(ANYTHING)
    }
}

/// In the order of instances and statements.
pub(crate) fn all(solver: &Solver<'_>) -> Vec<Access> {
    let (world, mut all) = (solver.world, FxHashMap::<_, Set>::default());
    let mut of_class = FxHashMap::<NameId, Set>::default();
    for (number, instance) in (0..).zip(&solver.instances) {
        let method = &solver.methods[instance.method as usize];
        let Some((class, index)) = method.host else { continue };
        let is_initialiser = class.summary.methods[index].name() == "<clinit>";
        let objects =
            |value| instance.node(value).map(|node| solver.sets.objects(node)).unwrap_or_default();
        for (at, statement) in (0..).zip(&method.body().statements) {
            let (part, is_write, objects) = match statement.op {
                Op::Monitor { object, .. } => (Part::Monitor, true, objects(object)),
                Op::Element { array, is_write, .. } => (Part::Element, is_write, objects(array)),
                Op::Field { object, field, is_write, .. } => match world.field(field) {
                    Some(field) if field.is_constant => continue,
                    Some(field) if field.is_in_library => (Part::Inside, is_write, objects(object)),
                    Some(field) => {
                        // `LIBRARY` has been widened to the objects that it stands for.
                        let typed = of_class.entry(field.owner).or_insert_with(|| {
                            let all = (0..).zip(&solver.objects);
                            all.filter(|(number, own)| {
                                *number == ANYTHING || world.may_be(own.class, field.owner)
                            })
                            .map(|(number, _)| number)
                            .collect()
                        });
                        (Part::Field(field.key), is_write, objects(object) & &*typed)
                    }
                    None => continue,
                },
                Op::Static { field, is_write, .. } => match world.field(field) {
                    // Any other thread waits for a class's initialiser before it uses the class.
                    Some(field)
                        if !(field.is_constant || is_initialiser && field.owner == class.name) =>
                    {
                        (Part::Static(field.key), is_write, Set::new())
                    }
                    _ => continue,
                },
                _ => continue,
            };
            all.insert(((number, at), part, is_write), objects);
        }
    }
    let having = |has: &dyn Fn(NameId) -> bool| -> Set {
        let all = (0..).zip(&solver.objects);
        all.filter(|(number, object)| *number <= LIBRARY || has(object.class))
            .map(|(number, _)| number)
            .collect()
    };
    // Only what an object inherits from the JDK is hidden from the analysis.
    let is_hidden = |&above: &NameId| {
        let class = world.program.class_by_id(above).filter(|_| world.is_library(above));
        class.is_some_and(|class| class.fields.iter().any(|field| !field.is_static()))
    };
    let arrays = having(&|class| world.name(class).starts_with('['));
    let with_inside = having(&|class| world.lineage(class).0.iter().any(is_hidden));
    for (&key, nodes) in &solver.touched {
        let objects = all.entry(key).or_default();
        nodes.iter().for_each(|&node| *objects |= solver.sets.objects(node));
        match key.1 {
            Part::Element => *objects &= &arrays,
            Part::Inside => *objects &= &with_inside,
            _ => {}
        }
        if key.1 == Part::Element && objects.is_empty() {
            all.remove(&key);
        }
    }
    let access = |(((instance, statement), part, is_write), objects)| Access {
        instance,
        statement,
        part,
        is_write,
        objects,
    };
    let mut all: Vec<_> = all.into_iter().map(access).collect();
    all.sort_by_key(|access: &Access| {
        (access.instance, access.statement, access.part.rank(), access.is_write)
    });
    all
}
