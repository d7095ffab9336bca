//! The lanes as an [`Engine`]. Both ways of a branch are traced, and what they leave is selected where they join.

use std::cell::RefCell;

use super::kernel::{ALONE, Action, Exit, Op, Resumption, Who};
use super::profile::{Archetypes, Profile};
use crate::link::{Column, Hooks, Program};
use crate::semantics::{Engine, Field, Flow, Lookup, Rewrite, Routine, Stop, Way, log_draw};
use crate::symbolic::{Graph, Node, Symbol, Value, inline_rewrites};
use crate::{draws, format::Reg, format::When, log::EventKind, math::Range, math::Word, state::Life, types::Verdict};

pub(super) type Sym<'g> = Symbol<'g, Traced>;
/// What the graph holds beside arithmetic. A flag is set where its first operand holds.
pub(super) type Traced = (Op, [Value; 2]);

/// More dice than this are rolled by the interpreter.
const MOST_DICE: i64 = 16;
const MOST_EXITS: usize = 62;

/// What the lanes on one way through the code have done.
#[derive(Clone)]
pub(super) struct Path<'g> {
    /// Which lanes those are. One that has left may still count as active, since nothing reads what it goes on to compute.
    pub is_active: Sym<'g>,
    pub cells: Vec<(Who, Column, Sym<'g>)>,
    pub draws: Sym<'g>,
    pub steps: Sym<'g>,
    /// 0, or one more than the first band.
    pub band: Sym<'g>,
    /// Whether they have all left.
    pub has_left: bool,
}

pub(super) struct Tracer<'g, 'p> {
    pub graph: &'g RefCell<Graph<Traced>>,
    pub program: &'p Program,
    pub profile: Profile,
    pub ability: u16,
    pub units: [Sym<'g>; 2],
    pub path: Path<'g>,
    pub is_paid: bool,
    /// Where a lane that leaves during the present instruction goes on, and that exit's flag once there is one.
    pub resumption: (Option<Resumption>, Option<i64>),
    pub exits: Vec<Exit>,
    pub actions: Vec<Action>,
    pub loads: Vec<(Who, Column, Sym<'g>)>,
    /// The kinds of rule that the actor and the target have been asked for.
    pub asked: [Hooks; 2],
    pub most_steps: i64,
    /// The work of every way together, but for what watchers take, and how many events they may be asked about.
    pub most_work: i64,
    pub rule_charges: i64,
    pub events: i64,
}

impl<'g, 'p> Tracer<'g, 'p> {
    pub fn new(graph: &'g RefCell<Graph<Traced>>, program: &'p Program, profile: Profile, ability: u16) -> Self {
        let slot = |who| {
            Sym::new(graph, |graph| {
                graph.push(Node::Other((Op::Slot(who), [Value::Const(0); 2])), Range { low: 1, ..Range::UNIT })
            })
        };
        let (zero, cells) = (0.into(), Vec::new());
        Self {
            graph,
            program,
            profile,
            ability,
            units: [Who::Actor, Who::Target].map(slot),
            path: Path { is_active: 1.into(), cells, draws: zero, steps: zero, band: zero, has_left: false },
            is_paid: false,
            resumption: (None, None),
            exits: vec![Exit::Alone],
            actions: Vec::new(),
            loads: Vec::new(),
            asked: [Hooks::NONE; 2],
            most_steps: 0,
            most_work: 0,
            rule_charges: 0,
            events: 0,
        }
    }

    fn input(&self, op: Op, range: Range) -> Sym<'g> {
        self.step(op, [0.into(); 2], range)
    }

    fn step(&self, op: Op, operands: [Sym<'g>; 2], range: Range) -> Sym<'g> {
        Sym::new(self.graph, |graph| graph.share(Node::Other((op, operands.map(|own| own.value))), range))
    }

    /// A cell as it was before the order.
    pub fn load(&mut self, who: Who, column: Column) -> Sym<'g> {
        let loaded = self.loads.iter().find(|own| (own.0, own.1) == (who, column)).map(|own| own.2);
        loaded.unwrap_or_else(|| {
            let cell = self.input(Op::Cell(who, column), self.program.cell_range(column));
            self.loads.push((who, column, cell));
            cell
        })
    }

    /// A cell as it is on a path.
    pub fn cell_on(&mut self, cells: &[(Who, Column, Sym<'g>)], who: Who, column: Column) -> Sym<'g> {
        cells.iter().find(|own| (own.0, own.1) == (who, column)).map_or_else(|| self.load(who, column), |own| own.2)
    }

    /// Joins `other` to the present path, for the lanes in which `test` holds.
    pub fn merge(&mut self, test: Sym<'g>, other: &Path<'g>) {
        let (own, mut cells) = (self.path.clone(), Vec::new());
        for &(who, column, _) in own.cells.iter().chain(&other.cells) {
            if cells.iter().all(|done: &(Who, Column, _)| (done.0, done.1) != (who, column)) {
                let (theirs, ours) = (self.cell_on(&other.cells, who, column), self.cell_on(&own.cells, who, column));
                cells.push((who, column, test.select(theirs, ours)));
            }
        }
        let (draws, steps) = (test.select(other.draws, own.draws), test.select(other.steps, own.steps));
        self.path = Path { cells, draws, steps, band: test.select(other.band, own.band), ..own };
    }

    fn add_exit(&mut self, exit: Exit) -> i64 {
        if self.exits.len() == MOST_EXITS {
            return ALONE;
        }
        self.exits.push(exit);
        1 << (self.exits.len() - 1)
    }

    pub fn flag(&mut self, test: Sym<'g>, flag: i64) {
        let test = test.and(self.path.is_active);
        if test.known() != Some(0) {
            self.graph.borrow_mut().push(Node::Other((Op::Flag, [test.value, Value::Const(flag)])), Range::ANY);
        }
    }

    /// Has the lanes in which `test` holds leave before the present instruction.
    pub fn leave_if(&mut self, test: Sym<'g>) {
        if self.resumption.1.is_none() {
            let resumption = self.resumption.0.take();
            self.resumption.1 = Some(resumption.map_or(ALONE, |resumption| self.add_exit(Exit::Resume(resumption))));
        }
        self.flag(test, self.resumption.1.unwrap_or(ALONE));
        self.path.has_left |= test.known() == Some(1);
    }

    /// Readies the exit for an instruction. An order that hasn't been paid for starts over instead.
    pub fn begin_instruction(&mut self, pc: u16, regs: impl Iterator<Item = (Reg, Sym<'g>)>) {
        let Path { cells, draws, steps, band, .. } = &self.path;
        let resumption = self.is_paid.then(|| Resumption {
            pc,
            regs: regs.map(|(reg, own)| (reg, own.value)).collect(),
            cells: cells.iter().map(|&(who, column, own)| (who, column, own.value)).collect(),
            actions: self.actions.len(),
            counts: [draws.value, steps.value, band.value],
        });
        self.resumption = (resumption, None);
    }

    /// Which of the two a unit is. The lanes can't look at a third, and leave.
    fn who(&mut self, unit: Sym<'g>) -> Option<Who> {
        let who = [Who::Actor, Who::Target].into_iter().find(|&who| self.units[who as usize].value == unit.value);
        if who.is_none() && unit.known() != Some(0) {
            self.leave_if(1.into());
        }
        who
    }

    fn archetype(&self, who: Who) -> Option<usize> {
        if let Archetypes::One(archetype) = self.profile.of(who).archetypes { Some(archetype.into()) } else { None }
    }

    fn act(&mut self, is_wanted: Sym<'g>, routine: Option<Routine>, words: &[Sym<'g>]) {
        let words = std::array::from_fn(|at| words.get(at).copied().unwrap_or(0.into()).value);
        self.actions.push(Action { is_wanted: is_wanted.and(self.path.is_active).value, routine, words });
    }

    fn next_draw(&mut self, lowest: i64, size: Sym<'g>) -> Flow<Sym<'g>> {
        self.flag(size.is_above(draws::LARGEST_NARROW as i64), ALONE);
        let size = size.at_least(1).at_most(draws::LARGEST_NARROW as i64);
        self.path.draws = self.path.draws.plus(1);
        let value = self.step(Op::Draw, [self.path.draws, size], Range::new(0, size.range().high - 1));
        log_draw(self, value.plus(lowest), lowest, size)
    }
}

impl<'g, 'p> Engine<'p> for Tracer<'g, 'p> {
    type Word = Sym<'g>;

    fn program(&self) -> &'p Program {
        self.program
    }

    fn when(&mut self, test: Sym<'g>, otherwise: Sym<'g>, then: impl Way<Self, Sym<'g>>) -> Flow<Sym<'g>> {
        if let Some(test) = test.known() {
            return if test == 0 { Ok(otherwise) } else { then(self) };
        }
        let outer = self.path.clone();
        self.path.is_active = outer.is_active.and(test);
        let (result, inner) = (then(self), std::mem::replace(&mut self.path, outer));
        let Some(result) = result.ok().filter(|_| !inner.has_left) else { return Ok(otherwise) };
        self.merge(test, &inner);
        Ok(test.select(result, otherwise))
    }

    fn refuse_unless(&mut self, test: Sym<'g>, refusal: Verdict) -> Flow {
        if test.known() != Some(1) {
            let flag = self.add_exit(Exit::Refused(refusal));
            self.flag(test.not(), flag);
        }
        Ok(())
    }

    fn end_head(&mut self) -> Flow {
        self.is_paid = true;
        Ok(())
    }

    fn spend(&mut self, steps: Sym<'g>) -> Flow {
        self.path.steps = self.path.steps.plus(steps);
        self.most_steps = self.most_steps.max(self.path.steps.range().high);
        Ok(())
    }

    fn charge(&mut self, work: Sym<'g>) -> Flow {
        self.most_work += work.range().high;
        Ok(())
    }

    fn read(&mut self, unit: Sym<'g>, field: Field) -> Sym<'g> {
        let Some(who) = self.who(unit) else {
            return if field == Field::Place { crate::math::NO_PLACE } else { 0 }.into();
        };
        match field {
            Field::Place => self.input(Op::Fixed(who.rows()[0]), Range::ANY),
            Field::Side => self.input(Op::Fixed(who.rows()[1]), Range::ANY).and(Range::UNIT.high),
            // A lane whose unit isn't alive runs alone, and one whose unit dies leaves.
            Field::Life => (Life::Alive as i64).into(),
            Field::IsPresent => 1.into(),
            Field::Handle => self.input(Op::Handle(who), Range::ANY),
        }
    }

    fn has_hooks(&mut self, unit: Sym<'g>, hooks: Hooks) -> Sym<'g> {
        let Some(who) = self.who(unit) else { return 0.into() };
        self.asked[who as usize] = self.asked[who as usize].or(hooks);
        if self.archetype(who).is_some_and(|archetype| self.program.archetype_rules[archetype].hooks.any(hooks)) {
            return 1.into();
        }
        let met = i64::from(hooks.and(self.profile.of(who).hooks).0);
        self.input(Op::Fixed(who.rows()[2]), Range::ANY).and(met).is_above(0)
    }

    fn traits(&mut self, unit: Sym<'g>, word: usize, bits: i64) -> Sym<'g> {
        let Some(who) = self.who(unit) else { return 0.into() };
        let known = self.archetype(who).map(|archetype| self.program.traits(archetype as u16, word).into());
        known.unwrap_or_else(|| self.input(Op::Traits(who, word), Range::ANY)).and(bits)
    }

    fn is_watched(&mut self, when: When) -> Sym<'g> {
        i64::from(self.profile.watched.any(Hooks::on(when))).into()
    }

    fn cell(&mut self, unit: Sym<'g>, column: Column) -> Sym<'g> {
        self.who(unit).map_or(0.into(), |who| self.cell_on(&self.path.cells.clone(), who, column))
    }

    fn set_cell(&mut self, unit: Sym<'g>, column: Column, _: Sym<'g>, new: Sym<'g>) {
        if let Some(who) = self.who(unit) {
            self.path.cells.retain(|own| (own.0, own.1) != (who, column));
            self.path.cells.push((who, column, new));
        }
    }

    fn ask(&mut self, question: Lookup, unit: Sym<'g>) -> Sym<'g> {
        // An earlier lane could unmake a third unit without touching this lane's own.
        let range = question.range(self.program);
        if range == Range::UNIT {
            self.leave_if(1.into());
        }
        self.who(unit).map_or(0.into(), |who| self.input(Op::Ask(question, who), range))
    }

    fn call(&mut self, routine: Routine, arguments: &[Sym<'g>]) -> Flow<Sym<'g>> {
        let must_leave = match routine {
            Routine::ChargeRules => {
                self.rule_charges += 1;
                return Ok(0.into());
            }
            // Nothing later in the order reads it, so it can wait until the lane commits.
            Routine::StartCooldown(..) => {
                self.most_work += self.program.catalog.abilities.len() as i64;
                self.act(1.into(), Some(routine), arguments);
                return Ok(0.into());
            }
            Routine::Fact(fact) => {
                let pair = [self.who(arguments[0]).ok_or(Stop::Paused)?, self.who(arguments[1]).ok_or(Stop::Paused)?];
                return Ok(self.step(Op::Fact(fact, pair), [self.path.is_active; 2], Range::STORED));
            }
            Routine::Roll if arguments[0].known().is_some_and(|count| count <= MOST_DICE) => {
                let mut dice = 0..arguments[0].range().low;
                return dice.try_fold(0.into(), |sum, _| Ok(self.next_draw(1, arguments[1])?.plus(sum)));
            }
            // A batch tells only of the first.
            Routine::NoteBand => {
                self.most_work += self.program.catalog.bands.len() as i64;
                self.path.band = self.path.band.is_above(0).select(self.path.band, arguments[0].plus(1));
                return Ok(0.into());
            }
            Routine::Announce(when, tags) => {
                self.events += 1;
                self.ask(Lookup::IsHeard(when, tags), arguments[0])
            }
            _ => 1.into(),
        };
        self.leave_if(must_leave);
        if self.path.has_left { Err(Stop::Paused) } else { Ok(0.into()) }
    }

    fn draw(&mut self, size: Sym<'g>, _: impl Iterator<Item = Sym<'g>>) -> Flow<Sym<'g>> {
        self.next_draw(0, size)
    }

    fn is_logging(&mut self, kind: EventKind) -> Sym<'g> {
        i64::from(self.profile.logged & kind.bit() != 0).into()
    }

    fn record(&mut self, is_wanted: Sym<'g>, record: [Sym<'g>; 4]) {
        self.act(is_wanted, None, &record);
    }

    fn running_ability(&self) -> Sym<'g> {
        (i64::from(self.ability) + 1).into()
    }

    fn rewrite(&mut self, (rules, tags): Rewrite, is_hit: Sym<'g>, arguments: [Sym<'g>; 3]) -> Flow<Sym<'g>> {
        let met = self.who(arguments[0]).map_or(0, |who| self.profile.of(who).classes[rules.index()]);
        inline_rewrites(self, (rules, met), (tags, self.program.tags(tags, &[])), is_hit, arguments)
    }
}
