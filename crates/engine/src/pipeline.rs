//! Brings together all that puts code into a class: contracts, monitors and `@Requires`.

use crate::rewriter::Checks;
use crate::{Describe, Rewriter, Stop};
use threadcheck_contracts::{Config, Planner};
use threadcheck_flow::Budget;
use threadcheck_formulas::requirements;
use threadcheck_monitors::{Level, Monitors, PlacedShadow, Summary};
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::input::unreadable;
use threadcheck_reader::{Diagnostic, Header, Program, Supplied};
use threadcheck_synthesizer::Weaving;
use threadcheck_writer::{Dump, DumpedShadow, Outcome};

/// Where a program starts.
pub struct Start {
    pub class: String,
    /// The method, if it is not `main`.
    pub test: Option<String>,
}

/// How hard to look for advice that cannot matter.
pub enum Thinning {
    None,
    /// In each method by itself.
    Local,
    /// In the whole program with this start.
    Whole(Level, Start, Budget),
}

pub struct Pipeline<'p> {
    program: &'p Program<'p>,
    pub planner: Planner<'p>,
    monitors: Monitors<'p>,
    /// What became of the monitors' advice, if any monitor applies.
    pub summary: Option<Summary>,
    weaving: Weaving,
}

impl<'p> Pipeline<'p> {
    /// With contracts alone. It warns of each monitor that `command` therefore leaves out.
    pub fn of_contracts(program: &'p Program<'p>, config: &'p Config, command: &str) -> Self {
        let pipeline = Self::new(program, config);
        pipeline.monitors.report_left_out(command);
        pipeline
    }

    /// With contracts and monitors. It lists the annotations that a run cannot check.
    pub fn with_monitors(
        program: &'p Program<'p>,
        config: &'p Config,
        thinning: &Thinning,
    ) -> Result<Self, Stop> {
        let mut pipeline = Self::new(program, config);
        pipeline.planner.report_claims();
        let level = match thinning {
            Thinning::None => Level::None,
            Thinning::Local => Level::Local,
            Thinning::Whole(level, start, budget) => pipeline.thin(*level, start, *budget)?,
        };
        if level >= Level::Local {
            pipeline.monitors.check_locally();
        }
        pipeline.summary =
            (!pipeline.monitors.is_empty()).then(|| pipeline.monitors.summary(level));
        pipeline.weaving = pipeline.monitors.weaving();
        Ok(pipeline)
    }

    /// Adds the checks of `@Requires`.
    pub fn with_requirements(mut self) -> Self {
        let inputs: Vec<_> = self.program.input_classes().map(|(header, ..)| header).collect();
        add_requirements(self.program, &inputs, &mut self.weaving);
        self
    }

    pub(crate) fn new(program: &'p Program<'p>, config: &'p Config) -> Self {
        let planner = Planner::new(program, config);
        let monitors = Monitors::find(program, &planner, config);
        Self { program, planner, monitors, summary: None, weaving: Weaving::default() }
    }

    /// Returns the level of the analyses that ran.
    fn thin(&mut self, level: Level, start: &Start, budget: Budget) -> Result<Level, Stop> {
        let Self { program, planner, monitors, .. } = self;
        if program.diagnostics.has_errors() {
            return Err(Stop::Reported);
        }
        let entry = Rewriter::stripping(program)
            .with_world(|world| world.entry(&start.class, start.test.as_deref()))?;
        if !monitors.check_quickly() {
            return Ok(Level::Local);
        }
        if let Some(weaving) = &monitors.model().filter(|_| level > Level::Quick) {
            let model = Rewriter {
                program,
                checks: Some(Checks { planner, weaving, describe: Describe::Nothing }),
            };
            return Ok(
                model.with_all_versions(|world| monitors.analyse(world, entry, level, budget))
            );
        }
        Ok(level)
    }

    /// The classes of the monitors that apply.
    pub fn monitor_names(&self) -> impl Iterator<Item = &str> {
        self.monitors.listed().map(|(class, _)| class)
    }

    /// For the program's inputs.
    pub fn rewriter(&self, describe: Describe) -> Rewriter<'_, 'p> {
        let checks = Checks { planner: &self.planner, weaving: &self.weaving, describe };
        Rewriter { program: self.program, checks: Some(checks) }
    }

    /// The checked form of one class, or `None` if it stays as it is. The class need not be among
    /// any inputs: all that it refers to is asked of the program, which may be [`Program::on_demand`].
    /// No `level` above `local` can apply to it.
    pub fn rewrite_class(
        &self,
        Supplied { bytes, place, .. }: &Supplied,
        level: Level,
    ) -> Result<Option<Vec<u8>>, Diagnostic> {
        let rewrite = || {
            let header = self.program.header_of(&ClassFile::parse(bytes)?)?;
            let mut weaving =
                self.monitors.weaving_of(&self.planner, &header, place, bytes, level)?;
            add_requirements(self.program, &[&header], &mut weaving);
            let checks =
                Checks { planner: &self.planner, weaving: &weaving, describe: Describe::Nothing };
            let rewriter = Rewriter { program: self.program, checks: Some(checks) };
            rewriter.narrowed_to(&header).rewrite(
                &header,
                place.clone(),
                bytes,
                false,
                &mut Outcome::default(),
            )
        };
        rewrite().map_err(|why| unreadable(place, &why))
    }

    /// Call once every class has been through the rewriter, with their `dump`. Warns of rules that
    /// matched nothing, and returns the contract XML that was asked for.
    pub fn finish(&self, dump: Dump, describe: Describe) -> Option<String> {
        let callees = self.planner.finish();
        (describe != Describe::Nothing).then(|| {
            let monitors =
                self.monitors.listed().map(|(class, sites)| (class, sites.map(dumped).collect()));
            dump.finish(&callees, &Vec::from_iter(monitors), describe == Describe::Values)
        })
    }
}

fn add_requirements(program: &Program<'_>, classes: &[&Header], weaving: &mut Weaving) {
    Rewriter::stripping(program).with_world(|world| requirements(world, classes, weaving));
}

fn dumped(site: &PlacedShadow) -> DumpedShadow<'_> {
    DumpedShadow {
        advice: site.advice(),
        class: &site.class,
        method: &site.method,
        descriptor: &site.descriptor,
        line: site.line,
        verb: site.verb,
        member: &site.member,
        disabled_by: site.fate.disabled_by.map(Level::name),
        reason: &site.fate.reason,
    }
}
