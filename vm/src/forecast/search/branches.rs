//! The driver that stops at draws and traces paths, and the ways in which a draw can go.

use std::sync::Arc;

use num_bigint::BigUint;

use super::like_things::{self, Glimpse};
use crate::forecast::budget::{Budget, Failure, Searched};
use crate::forecast::handfuls::{Deferred, Dice, Die, Question, Scores};
use crate::forecast::{arithmetic::Natural, arithmetic::Weight, states::Position, store::Overlay};
use crate::format::{Class, Function, FunctionId, Instr, Operand, Reg};
use crate::verify::Role;
use crate::{Limit, draws, hashing::QuickMap, link::Uses, link::table_of, math, semantics::Flow, semantics::Stop};
use crate::{hashing::QuickSet, state::Slot};
use crate::{
    link::Code, machine::Driver, machine::Listing, machine::Machine, machine::Reading, machine::Work, semantics::Engine,
};

pub(crate) const LONGEST_TRACE: usize = 256;

/// The draws of an ability's own block, with the odds of all the paths that do the same.
pub(crate) struct PathClass {
    pub choices: Vec<i64>,
    pub weight: Weight,
    pub trace: Vec<i64>,
}

/// What tracing needs of an instruction.
struct Row {
    reads: Box<[Reg]>,
    writes: Option<Reg>,
    class: Class,
    is_branch: bool,
}

/// Follows which registers hold something of a draw.
#[derive(Default)]
pub(crate) struct Tracer {
    rows: Vec<Row>,
    pub is_drawn: Vec<bool>,
    pub has_branched: bool,
    pub trace: Vec<i64>,
}

impl Tracer {
    pub fn new(function: &Function) -> Self {
        let row = |instr: &Instr| {
            let (mut reads, mut writes, mut is_branch) = (Vec::new(), None, table_of(instr).is_some());
            function.visit_operands(instr, |kind, value| match kind {
                Operand::In(_) | Operand::InOut(_) if function.constant(value).is_none() => reads.push(value),
                // A loop that leaves doesn't write its unit, which so stays whatever it was.
                Operand::Out(_) if !instr.takes_member() => writes = Some(value),
                Operand::Label => is_branch = true,
                _ => {}
            });
            Row { reads: reads.into(), writes, class: instr.class(), is_branch }
        };
        let is_drawn = vec![false; function.registers.len()];
        Self { rows: function.code.iter().map(row).collect(), is_drawn, ..Self::default() }
    }

    pub fn reach(&mut self, pc: usize, regs: &[i64]) {
        let Self { rows, is_drawn, trace, has_branched } = self;
        let row = &rows[pc];
        if trace.len() > LONGEST_TRACE {
            return;
        }
        if std::mem::replace(has_branched, row.is_branch) {
            trace.push(pc as i64);
        }
        let reads = || row.reads.iter().map(|&reg| usize::from(reg));
        let meets_draw = reads().any(|reg| is_drawn[reg]);
        if meets_draw || row.class == Class::Draw {
            let is_traced = |reg: &usize| match row.class {
                Class::Draw => true,
                Class::Pure => !is_drawn[*reg],
                _ => is_drawn[*reg],
            };
            trace.extend(reads().filter(is_traced).map(|reg| regs[reg]));
        }
        if let Some(reg) = row.writes {
            is_drawn[usize::from(reg)] = row.class == Class::Draw || (row.class == Class::Pure && meets_draw);
        }
    }
}

/// What the machine has paused for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pause {
    /// No draw: it was told to stop at this instruction.
    #[default]
    Here,
    /// A draw out of `size`, of which only matters where it falls among the chooser's edges.
    Edges { size: i64, lowest: i64 },
    /// The sum of dice with faces from `lowest` up.
    Dice { count: i64, sides: i64, lowest: i64 },
    /// One of so many members of a query, which are in the chooser's groups.
    Groups { size: i64 },
    /// The sum of an exploding die.
    Exploding { sides: i64, extra: i64 },
    /// A `dice(n of E)`, for the [die](Dice) that `E` is, or 0 if it is none.
    Die,
    /// The chooser's question about deferred dice.
    Score,
    /// An `E` that is being tried has come to this; to nothing, if it hangs on other dice.
    Face(Option<i64>),
}

/// The handful of a `dice(n of E)` whose `E` is being tried.
pub(super) const ON_TRIAL: i64 = -1;

/// The `before` block that began last.
#[derive(Clone, Copy, Default)]
pub(crate) struct Before {
    pub function: FunctionId,
    pub position: usize,
    /// How many choices had been taken when its event's first block began.
    pub earlier_choices: usize,
    /// How many events have run `before` blocks.
    pub events: u32,
}

/// Answers draws from a list, and pauses when that runs out.
#[derive(Default)]
pub(crate) struct Chooser {
    pub(crate) choices: Vec<i64>,
    taken: usize,
    /// How many instructions of top blocks have been reached.
    pub(crate) reached: u64,
    /// How many dice were answered together with another, which costs no more than one.
    pub(crate) dice_summed: u64,
    /// The count at which to pause; 0 for none.
    pub(crate) stop_at: u64,
    /// Whether to pause at each table but one that the run begins with.
    pub(crate) stops_at_tables: bool,
    /// Whether to pause at each query but one that the run begins with.
    pub(crate) stops_at_queries: bool,
    /// Whether to pause even at a draw that can go only one way.
    pub(crate) stops_when_certain: bool,
    /// Whether a pause will only be saved, so that the ways in which its draw can go aren't needed yet.
    pub(super) is_arriving: bool,
    /// Whether like units may stand for each other in a draw.
    pub(super) groups_peers: bool,
    /// The generator's cursor, when sampling.
    pub(crate) cursor: Option<u64>,
    pub(crate) pause: Pause,
    /// Rising, and within the size of the draw.
    pub(crate) edges: Vec<i64>,
    /// The first member of each, and its size.
    groups: Vec<(i64, u64)>,
    pub(crate) deferred: Deferred,
    pub(crate) dice: Dice,
    /// With the results that are given.
    pub(super) question: (Question, Vec<i64>),
    /// How many of the deferred rolls are from before the `E` that is being tried.
    pub(super) outer_rolls: usize,
    pub(crate) before: Before,
    pub(super) glimpse: Glimpse,
    is_in_before: bool,
    pub(crate) has_drawn_in_before: bool,
    pub(crate) tracer: Option<Box<Tracer>>,
    /// If it is wanted: each unit whose stats or maxes the top block has read.
    pub(crate) stat_owners: Option<QuickSet<Slot>>,
}

impl Chooser {
    /// Readies it for a run over its choices.
    pub(crate) fn rewind(&mut self, stop_at: u64) {
        (self.taken, self.reached, self.stop_at, self.before.events) = (0, 0, stop_at, 0);
        (self.has_drawn_in_before, self.dice_summed) = (false, 0);
    }

    /// Turns one die that is only compared into a draw with edges, so that its faces needn't be tried one by one.
    pub(crate) fn group_faces(&mut self, at: Position<'_>, uses: Uses, regs: &[i64]) {
        let Pause::Dice { count: 1, sides, lowest: 1 } = self.pause else { return };
        self.edges.clear();
        let is_compared = at.visit_bounds(uses, regs, |bound| {
            let faces_below = math::ceil(bound) / math::ONE - 1;
            self.edges.push(faces_below.max(self.edges.last().copied().unwrap_or(0)).min(sides));
        });
        if is_compared {
            self.pause = Pause::Edges { size: sides, lowest: 1 };
        }
    }

    fn sample(&mut self, size: i64) -> Option<i64> {
        let cursor = self.cursor.as_mut()?;
        *cursor = cursor.wrapping_add(draws::DRAW_STEP);
        Some(draws::draw(*cursor, size as u64) as i64)
    }

    fn next(&mut self, pause: Pause) -> Flow<i64> {
        self.pause = pause;
        self.has_drawn_in_before |= self.is_in_before;
        let choice = *self.choices.get(self.taken).ok_or(Stop::Paused)?;
        self.taken += 1;
        Ok(choice)
    }

    fn dice(&mut self, count: i64, sides: i64, lowest: i64) -> Flow<i64> {
        if self.cursor.is_some() {
            Ok((0..count).filter_map(|_| self.sample(sides)).sum::<i64>() + count * lowest)
        } else if sides == 1 {
            Ok(count * lowest)
        } else {
            self.next(Pause::Dice { count, sides, lowest }).inspect(|_| self.dice_summed += count as u64 - 1)
        }
    }
}

impl<'a> Driver for &'a mut Chooser {
    type Store = Overlay<'a>;
    type Work = &'a mut Work;

    const CAN_PAUSE: bool = true;

    fn draw(machine: &mut Machine<'_, Self>, size: i64, edges: impl Iterator<Item = i64>) -> Flow<i64> {
        let chooser = &mut *machine.driver;
        if let Some(value) = chooser.sample(size) {
            return Ok(value);
        }
        chooser.edges.clear();
        let (mut last, mut is_certain) = (0, !chooser.stops_when_certain);
        for edge in edges {
            last = edge.max(last).min(size);
            is_certain &= last == 0 || last == size;
            chooser.edges.push(last);
        }
        if is_certain { Ok(0) } else { chooser.next(Pause::Edges { size, lowest: 0 }) }
    }

    fn choose_member(machine: &mut Machine<'_, Self>, count: i64) -> Flow<i64> {
        let chooser = &*machine.driver;
        let is_next = chooser.taken == chooser.choices.len() && !chooser.is_arriving;
        let is_wanted = chooser.cursor.is_none() && (is_next || chooser.tracer.is_some());
        let groups = is_wanted.then(|| like_things::groups(machine, &chooser.glimpse, chooser.groups_peers)).flatten();
        let chooser = &mut *machine.driver;
        if let Some(tracer) = chooser.tracer.as_mut().filter(|_| !chooser.is_in_before) {
            let groups = groups.iter().flatten().flat_map(|&(first, size)| [first, size as i64]);
            tracer.trace.extend([count].into_iter().chain(groups).chain([-1]));
        }
        let Some(groups) = groups else { return chooser.dice(1, count, 0) };
        chooser.groups = groups;
        chooser.next(Pause::Groups { size: count })
    }

    fn note_end(machine: &mut Machine<'_, Self>, function: FunctionId) {
        if let Role::Script { parameters } = machine.program.role(function) {
            machine.work.frames[0][1..=parameters.into()].clone_into(&mut machine.store.patches.results);
            machine.store.patches.is_dirty = true;
        }
    }

    fn note_stat_of_thing(machine: &Machine<'_, Self>, code: &Code, pc: usize, thing: Slot) {
        like_things::note_stat(&machine.store, code, pc, thing);
    }

    fn note_listing(machine: &Machine<'_, Self>, listing: Listing<'_>) {
        like_things::check_listing(machine, &machine.driver.glimpse, listing);
    }

    fn roll(machine: &mut Machine<'_, Self>, count: i64, sides: i64) -> Flow<i64> {
        machine.driver.dice(count, sides, 1)
    }

    fn defer_roll(machine: &mut Machine<'_, Self>, count: usize, sides: i64) -> Option<i64> {
        let chooser = Some(&mut *machine.driver).filter(|chooser| chooser.cursor.is_none())?;
        chooser.dice_summed += count as u64 - 1;
        Some(chooser.deferred.add(count, sides))
    }

    fn defer_dice(machine: &mut Machine<'_, Self>, count: usize) -> Flow<Option<i64>> {
        if machine.driver.cursor.is_some() {
            return Ok(None);
        }
        let id @ ..0 = machine.driver.next(Pause::Die)? else { return Ok(None) };
        let Die { steps, work, .. } = **machine.driver.dice.listed(id);
        machine.driver.dice_summed += (count as i64 * steps) as u64 - 1;
        machine.spend(count as i64 * steps).and_then(|()| machine.charge(count as i64 * work))?;
        Ok(Some(machine.driver.deferred.add(count, id)))
    }

    fn note_die(&mut self, handful: i64, die: i64) -> Flow {
        if handful == ON_TRIAL {
            self.pause = Pause::Face(Some(die));
            return Err(Stop::Paused);
        }
        Ok(())
    }

    fn score_deferred(machine: &mut Machine<'_, Self>, reading: Reading) -> Flow<i64> {
        let chooser = &mut *machine.driver;
        if let Some(result) = chooser.deferred.known(&reading) {
            return Ok(result);
        } else if Deferred::reads_earlier(&reading, chooser.outer_rolls) {
            chooser.pause = Pause::Face(None);
            return Err(Stop::Paused);
        }
        let result = chooser.next(Pause::Score).inspect(|&result| chooser.deferred.learn(reading, result));
        if result.is_err() {
            machine.driver.question = machine.driver.deferred.question(reading, |handful| machine.dice_of(handful));
        }
        result
    }

    fn explode_at_once(machine: &mut Machine<'_, Self>, sides: i64, extra: i64) -> Flow<Option<i64>> {
        let is_drawn = machine.driver.cursor.is_none() && sides > 1;
        is_drawn.then(|| machine.driver.next(Pause::Exploding { sides, extra })).transpose()
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn reach(&mut self, code: &Code, pc: usize, instr: &Instr, regs: &[i64]) -> Flow {
        (self.reached, self.is_in_before) = (self.reached + 1, false);
        if instr.lists_things() || matches!(instr, Instr::Random { .. } | Instr::RandomCell { .. }) {
            self.glimpse.take(code, pc, regs);
        } else if matches!(instr, Instr::Query { .. } | Instr::QueryNear { .. } | Instr::QueryLazily { .. }) {
            self.glimpse.is_blind = code.is_blind(pc);
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.reach(pc, regs);
        }
        if let (Some(owners), Instr::Stat { unit, .. } | Instr::PoolMax { unit, .. }) = (&mut self.stat_owners, instr) {
            owners.insert(regs[usize::from(*unit)] as Slot);
        }
        let is_wanted = (self.stops_at_tables && table_of(instr).is_some())
            || (self.stops_at_queries && matches!(instr, Instr::Query { .. } | Instr::QueryNear { .. }));
        if self.reached == self.stop_at || (is_wanted && self.reached > 1) {
            self.pause = Pause::Here;
            return Err(Stop::Paused);
        }
        Ok(())
    }

    fn begin_before(&mut self, is_first: bool, position: usize, function: FunctionId) {
        if is_first {
            (self.before.earlier_choices, self.before.events) = (self.taken, self.before.events + 1);
        }
        (self.before.position, self.before.function, self.is_in_before) = (position, function, true);
    }
}

/// The values that a draw can give, each with its odds.
pub(crate) enum Branches {
    Listed(Vec<(i64, Weight)>),
    Even { lowest: i64, count: usize, each: Weight },
    Sums { lowest: i64, odds: Arc<[Weight]> },
    Scores(Arc<[(i64, Weight)]>),
}

impl Branches {
    pub fn only(value: i64) -> Self {
        Self::Even { lowest: value, count: 1, each: Weight::ONE }
    }

    pub fn get(&self, index: usize) -> Option<(i64, &Weight)> {
        match self {
            Self::Listed(list) => list.get(index).map(|(value, odds)| (*value, odds)),
            Self::Scores(list) => list.get(index).map(|(value, odds)| (*value, odds)),
            Self::Even { lowest, count, each } => (index < *count).then_some((lowest + index as i64, each)),
            Self::Sums { lowest, odds } => Some((lowest + index as i64, odds.get(index)?)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (i64, &Weight)> {
        (0..).map_while(|index| self.get(index))
    }
}

/// Works out branches, and keeps what it can use again.
#[derive(Default)]
pub(crate) struct Brancher {
    sums: QuickMap<(i64, i64), Arc<[Weight]>>,
    bytes: usize,
    pub scores: Scores,
    spare: Vec<Vec<(i64, Weight)>>,
}

impl Brancher {
    /// The ways that the chooser's draw can go. If its value is never read, one stands for all.
    pub fn branch(&mut self, chooser: &Chooser, is_read: bool, budget: &mut Budget) -> Searched<Branches> {
        let only = Branches::only;
        match chooser.pause {
            Pause::Edges { size, lowest } if is_read => Ok(self.between(&chooser.edges, size, lowest)),
            Pause::Here | Pause::Die | Pause::Face(_) => Ok(only(0)),
            Pause::Groups { size } if is_read => {
                let each = Weight::one_in(size as u64, 1);
                Ok(Branches::Listed(
                    chooser.groups.iter().map(|&(first, size)| (first, each.repeated(&size.into()))).collect(),
                ))
            }
            Pause::Groups { .. } => Ok(only(0)),
            Pause::Exploding { sides, extra } => exploding(sides, extra, extra, budget),
            Pause::Score => {
                let (question, given) = &chooser.question;
                self.scores.odds(question, given, &chooser.dice, budget).map(Branches::Scores)
            }
            Pause::Edges { lowest, .. } => Ok(only(lowest)),
            Pause::Dice { count, lowest, .. } if !is_read => Ok(only(count * lowest)),
            Pause::Dice { count, sides, lowest } => {
                let sums = usize::try_from(count * (sides - 1) + 1).unwrap_or(usize::MAX);
                budget.admit(sums, 0)?;
                Ok(match count {
                    1 => Branches::Even { lowest, count: sums, each: Weight::one_in(sides as u64, 1) },
                    _ => Branches::Sums { lowest: count * lowest, odds: self.sums(count, sides, sums, budget)? },
                })
            }
        }
    }

    /// Takes back a list's buffer.
    pub fn recycle(&mut self, branches: Branches) {
        if let Branches::Listed(mut list) = branches {
            list.clear();
            self.spare.push(list);
        }
    }

    /// Lets go of what a large forecast has left.
    pub fn trim(&mut self, most_bytes: usize) {
        if self.bytes > most_bytes {
            self.sums.clear();
            self.bytes = 0;
        }
    }

    fn between(&mut self, edges: &[i64], size: i64, lowest: i64) -> Branches {
        let common = edges.iter().fold(size as u64, |common, &edge| math::gcd(edge as u64, common));
        let (mut list, each) = (self.spare.pop().unwrap_or_default(), Weight::one_in(size as u64 / common, 1));
        let mut start = 0;
        for &end in edges.iter().chain(&[size]) {
            if end > start {
                list.push((lowest + start, each.repeated(&((end - start) as u64 / common).into())));
            }
            start = end;
        }
        Branches::Listed(list)
    }

    fn sums(&mut self, count: i64, sides: i64, sums: usize, budget: &mut Budget) -> Searched<Arc<[Weight]>> {
        if let Some(odds) = self.sums.get(&(count, sides)) {
            return Ok(odds.clone());
        }
        let each = Weight::one_in(sides as u64, count as u32);
        let words = (count as f64 * (sides as f64).log2()) as usize / 64 + each.words();
        let bytes = sums.saturating_mul(size_of::<Weight>() + 8 * words);
        self.trim((budget.bytes() / 2).checked_sub(bytes).ok_or(Failure::past(Limit::ForecastMemory))?);
        budget.spend(bytes as u64 / 32)?;
        let ways = ways_to_roll(count as usize, sides as usize);
        let odds: Arc<[Weight]> = (0..sums).map(|sum| each.repeated(&ways[sum.min(sums - 1 - sum)])).collect();
        self.bytes += bytes;
        self.sums.insert((count, sides), odds.clone());
        Ok(odds)
    }
}

/// Only the sums with `most` top faces or fewer are listed.
pub(super) fn exploding(sides: i64, extra: i64, most: i64, budget: &mut Budget) -> Searched<Branches> {
    let sums = usize::try_from((sides - 1).saturating_mul(most + 1)).unwrap_or(usize::MAX).saturating_add(1);
    let bytes = sums.saturating_mul(size_of::<Weight>() + most as usize * sides.ilog2() as usize / 8);
    budget.admit(sums, bytes).and_then(|()| budget.spend(bytes as u64 / 64))?;
    let mut list = Vec::with_capacity(sums);
    for tops in 0..=most {
        let (each, faces) = (Weight::one_in(sides as u64, tops as u32 + 1), sides - i64::from(tops < extra));
        list.extend((1..=faces).map(|face| (tops * sides + face, each.clone())));
    }
    Ok(Branches::Listed(list))
}

/// In how many ways `n` dice with `s` sides give each sum, from the lowest to the middle. The rest mirror them.
///
/// These are the coefficients of P = ((1 − xˢ) / (1 − x))ⁿ. Differentiating gives each from three earlier ones:
/// k·a(k) = (k − 1 + n)·a(k − 1) − (ns + s − k)·a(k − s) + (ns − n + s + 1 − k)·a(k − s − 1).
fn ways_to_roll(n: usize, s: usize) -> Vec<Natural> {
    let mut ways = vec![BigUint::from(1u8)];
    for k in 1..=n * (s - 1) / 2 {
        let mut sum = &ways[k - 1] * (k - 1 + n);
        if k > s {
            sum += &ways[k - s - 1] * (n * s - n + s + 1 - k);
        }
        if k >= s {
            sum -= &ways[k - s] * (n * s + s - k);
        }
        ways.push(sum / k);
    }
    ways.into_iter().map(Natural::from).collect()
}
