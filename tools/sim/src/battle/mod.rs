//! Battles: their rules, and playing them out.

mod cast;
mod check;
mod course;
mod episode;
mod exact;
mod game;
mod lineup;
mod opening;
mod parallel;
mod plans;
mod player;
mod referee;
mod trial;

use std::sync::Arc;

pub(crate) use cast::Cast;

pub use episode::Episode;
pub use exact::{Solution, Unsolved};
use ledger_compiler::internals::play::{self, Expectation, Line, Method, Slot};
use ledger_vm::{AbilityId, Logging, World, internals::Value};
pub use lineup::Fighter;
use opening::Step;
pub use parallel::Observer;
pub(crate) use parallel::run_parallel;
use plans::{Plan, Policy, nearest_plans};
pub use referee::Ending;
pub(crate) use referee::{is_marker, visit_survivors};
pub use trial::{Trials, trial_seed};
pub(crate) use {course::Course, game::Watch};

use crate::{
    Names,
    context::Context,
    linked::Linked,
    stage::{Checked, Stage},
};

/// A battle whose steps have run, ready to be played out any number of times.
#[derive(Debug)]
pub struct Battle {
    pub(crate) title: String,
    /// Its first line, for the failures that belong to no other.
    pub(crate) head: Line,
    /// The world after its steps, with the log off.
    pub(crate) world: World,
    /// With the units of its `each trial`, as they are in one trial.
    pub(crate) names: Names,
    pub(crate) cast: Cast,
    pub(crate) map: Option<Arc<play::Terrain>>,
    pub(crate) variables: Vec<Value>,
    pub(crate) round_slot: Slot,
    pub(crate) winner_slot: Slot,
    pub(crate) opening: Vec<Step>,
    pub(crate) rounds: u32,
    pub(crate) has_turns: bool,
    pub(crate) pause: u64,
    /// Whether its exact odds may be found with each unit's life as a distribution.
    solves_apart: bool,
    /// Whether `optimal` may take positions apart from their lives.
    has_shapes: bool,
    /// Whether any plan ends in `optimal`.
    pub(crate) is_optimal: bool,
    pub(crate) order_by: Option<Linked>,
    is_shuffled: bool,
    /// Each gives whether it holds, and its side.
    wins: Vec<Linked>,
    /// Each with its title.
    pub(crate) reports: Vec<(String, Linked)>,
    plans: Vec<Plan>,
    /// For each archetype, an index into `plans`.
    pub(crate) plan_of: Vec<Option<u16>>,
    pub(crate) has_planning_things: bool,
    /// Each with its measure's script.
    pub(crate) expectations: Vec<(Expectation, Linked)>,
    pub(crate) context: Arc<Context>,
}

impl Battle {
    /// A study passes over the expectations of an `each trial`, so it isn't `is_strict`.
    pub(crate) fn new(source: &play::Battle, stage: &Stage<'_>, is_strict: bool) -> Checked<Self> {
        let context = stage.context;
        let link = |code, line| Linked::new(context, code, line);
        let link_expectation =
            |own: &Expectation| Linked::new(context, &own.measure.code, &own.line).map(|linked| (own.clone(), linked));
        let methods = || source.plans.iter().filter_map(|plan| Some(plan.policy.as_ref()?.method));
        let (mut world, mut names, mut opening) =
            (stage.world.clone(), stage.names.clone(), Step::all(context, &source.opening)?);
        let is_optimal = methods().any(|method| method == Method::Optimal);
        is_optimal.then(|| world.keep_slots());
        world.set_logging(Logging::Off);
        names.learn_the_rest(&world);
        opening.retain(|step| is_strict || !step.only_looks());
        let battle = Self {
            title: source.play.title.clone(),
            head: Line { span: source.play.span.clone(), note: None },
            world,
            cast: Cast::new(names.clone()),
            names,
            map: stage.map.clone(),
            variables: stage.values.clone(),
            round_slot: source.round,
            winner_slot: source.winner,
            opening,
            rounds: source.rounds,
            has_turns: source.has_turns,
            pause: source.pause.max(0) as u64,
            // Options are listed in one world.
            solves_apart: methods().next().is_none(),
            // `best` weighs worlds that no position leads to, and in those too it matters who dies.
            has_shapes: methods().all(|method| method != Method::Best),
            is_optimal,
            order_by: source.order_by.as_ref().map(|(line, code)| link(code, line)).transpose()?,
            is_shuffled: source.is_shuffled,
            wins: source.wins.iter().map(|win| link(&win.code, &win.line)).collect::<Checked<_>>()?,
            reports: source
                .reports
                .iter()
                .map(|own| Ok((own.title.clone(), link(&own.code, &own.line)?)))
                .collect::<Checked<_>>()?,
            plans: Plan::all(context, &source.plans)?,
            has_planning_things: source
                .plans
                .iter()
                .any(|plan| context.bundle.catalog().archetypes[usize::from(plan.archetype)].is_thing),
            plan_of: nearest_plans(context.bundle.catalog(), &source.plans),
            expectations: source.expectations.iter().map(link_expectation).collect::<Checked<_>>()?,
            context: context.clone(),
        };
        battle.with_cast(source)
    }

    /// The last line of a plan that plays by itself.
    fn policy(&self, plan: u16) -> &Policy {
        self.plans[usize::from(plan)].policy.as_ref().expect("only such a plan has a choice")
    }

    /// The lines of its plans, by [index](plans::PlanLine::index), each with the ability that it names.
    pub(crate) fn plan_lines(&self) -> impl Iterator<Item = (&Line, Option<AbilityId>)> {
        self.plans.iter().flat_map(|plan| {
            let lines = plan.lines.iter().map(|line| (&line.choice.line, line.ability));
            lines.chain(plan.policy.iter().map(|policy| (&policy.line, None)))
        })
    }

    /// Those that steer it once it has begun.
    fn scripts(&self) -> impl Iterator<Item = &Linked> + Clone {
        let lines = self.plans.iter().flat_map(|plan| &plan.lines).map(|line| &line.choice);
        let goals = self.plans.iter().filter_map(|plan| plan.policy.as_ref()?.by.as_ref());
        lines.chain(goals).chain(&self.order_by).chain(&self.wins)
    }

    /// The titles of its `report` lines.
    pub fn report_titles(&self) -> Vec<&str> {
        self.reports.iter().map(|(title, _)| title.as_str()).collect()
    }

    /// Its title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Whether it has `rounds unlimited`.
    pub fn is_unlimited(&self) -> bool {
        self.rounds == play::Battle::UNLIMITED
    }

    /// Whether a plan ends in `search` or `optimal`.
    pub fn looks_ahead(&self) -> bool {
        self.plans
            .iter()
            .flat_map(|plan| &plan.policy)
            .any(|own| matches!(own.method, Method::Search(_) | Method::Optimal))
    }

    /// Has its exact odds found world by world, which is slower and gives the same. It is for testing that.
    #[doc(hidden)]
    pub fn solve_together(&mut self) {
        (self.solves_apart, self.has_shapes) = (false, false);
    }

    /// What reports call the sides that are made while a battle is played.
    pub const LATER_SIDES: &str = "a later side";

    /// The names of the sides that its units start on, and of those that a `win` line names.
    pub fn side_names(&self) -> Vec<&str> {
        self.cast.members.iter().filter(|own| own.is_side).map(|own| self.names.unit(own.unit)).collect()
    }
}
