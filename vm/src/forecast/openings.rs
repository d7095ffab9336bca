//! Sorting an ability's dice once, for all the worlds of a battle.
//!
//! Five dice can fall 7,776 ways, and mostly only decide which of a few things is done. So each way is run once and
//! given a *trace*: the jumps taken, what each draw was out of, every value that met a die's in an instruction, and
//! every value from a die that reached the world. Ways with one trace do the same, and one *opening* stands for them.
//!
//! In another world, each opening is run again. If all their traces are unchanged, every other way would compute from
//! its dice just what it did before, and so still does what its opening does.

use super::{
    branches::Pause,
    budget::Failure,
    explorer::{Explorer, Search},
    shape::table_of,
    weight::Weight,
};
use crate::{
    format::{Class, Function, Instr, Operand, Reg},
    hashing::QuickMap,
    machine::Stop,
};

/// Sorting gives up past these, and the ability is left to the merging of states.
const MOST_RUNS: u32 = 60_000;
const MOST_OPENINGS: usize = 256;
const LONGEST_TRACE: usize = 256;
const MOST_SORTINGS: usize = 32;
/// An ability that takes fewer steps than this to explore isn't worth sorting.
const WORTHWHILE_STEPS: u64 = 2_000;

/// The draws of an ability's own block, with the odds of all the ways that do the same.
pub(super) struct Opening {
    pub choices: Vec<i64>,
    pub weight: Weight,
    trace: Vec<i64>,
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
pub(super) struct Tracer {
    rows: Vec<Row>,
    is_drawn: Vec<bool>,
    has_branched: bool,
    trace: Vec<i64>,
}

impl Tracer {
    fn new(function: &Function) -> Self {
        let row = |instr: &Instr| {
            let (mut reads, mut writes, mut is_branch) = (Vec::new(), None, table_of(instr).is_some());
            function.visit_operands(instr, |kind, value| match kind {
                Operand::In(_) | Operand::InOut(_) if function.constant(value).is_none() => reads.push(value),
                // A loop that leaves doesn't write its unit, which so stays whatever it was.
                Operand::Out(_) if !matches!(instr, Instr::Scan { .. } | Instr::Each { .. }) => writes = Some(value),
                Operand::Label => is_branch = true,
                _ => {}
            });
            Row { reads: reads.into(), writes, class: instr.class(), is_branch }
        };
        let is_drawn = vec![false; function.registers.len()];
        Self { rows: function.code.iter().map(row).collect(), is_drawn, ..Self::default() }
    }

    #[inline]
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

    /// A draw is among this many units.
    pub fn choose(&mut self, count: i64) {
        self.trace.push(count);
    }
}

/// What is known of one ability.
#[derive(Default)]
pub(super) struct Sorter {
    tracer: Option<Box<Tracer>>,
    /// The one that fitted last comes first.
    sortings: Vec<Vec<Opening>>,
    has_given_up: bool,
}

/// How far the ability's own block got.
#[derive(PartialEq, Eq)]
enum Traced {
    Ended,
    AtDraw,
    Otherwise,
}

impl Sorter {
    /// Hears what exploring the ability without openings has cost.
    pub fn note_cost(&mut self, function: &Function, steps: u64) {
        if steps >= WORTHWHILE_STEPS && !self.has_given_up {
            self.tracer.get_or_insert_with(|| Box::new(Tracer::new(function)));
        }
    }

    /// Whether a sorting would be tried.
    pub fn is_ready(&self) -> bool {
        self.tracer.is_some()
    }

    /// The openings of the order that `search` begins; none if it can't be sorted.
    pub fn openings(&mut self, explorer: &mut Explorer, search: &Search<'_>) -> Result<&[Opening], Failure> {
        explorer.chooser.tracer = self.tracer.take();
        let found = self.find(explorer, search);
        self.tracer = explorer.chooser.tracer.take();
        Ok(if found? { &self.sortings[0] } else { &[] })
    }

    fn find(&mut self, explorer: &mut Explorer, search: &Search<'_>) -> Result<bool, Failure> {
        explorer.chooser.choices.clear();
        if trace(explorer, search)? != Traced::AtDraw {
            return Ok(false);
        }
        for at in 0..self.sortings.len() {
            if fits(explorer, search, &self.sortings[at])? {
                self.sortings[..=at].rotate_right(1);
                return Ok(true);
            }
        }
        let (mut found, mut runs) = (QuickMap::default(), 0);
        explorer.chooser.choices.clear();
        self.has_given_up |= self.sortings.len() == MOST_SORTINGS;
        if self.has_given_up || !sort(explorer, search, Weight::ONE, &mut found, &mut runs)? {
            self.has_given_up = true;
            return Ok(false);
        }
        let opening = |(trace, (choices, weight))| Opening { choices, weight, trace };
        self.sortings.insert(0, found.into_iter().map(opening).collect());
        Ok(true)
    }
}

fn traced(explorer: &Explorer) -> &[i64] {
    explorer.chooser.tracer.as_ref().map_or(&[], |tracer| &tracer.trace)
}

/// Runs the ability's own block over the chooser's choices.
fn trace(explorer: &mut Explorer, search: &Search<'_>) -> Result<Traced, Failure> {
    explorer.rewind(search);
    explorer.chooser.rewind(0);
    if let Some(tracer) = &mut explorer.chooser.tracer {
        tracer.is_drawn.fill(false);
        tracer.trace.clear();
        tracer.has_branched = false;
    }
    let fuel = explorer.work.fuel;
    let flow = explorer.with_machine(search, |machine| {
        (search.begin)(machine)?;
        machine.work.block.map_or(Ok(()), |block| machine.resume(block))
    });
    explorer.budget.spend((fuel - explorer.work.fuel) as u64)?;
    explorer.budget.spend_words(search.start.len() + explorer.chooser.reached as usize)?;
    Ok(match flow {
        // A draw in a `before` block could take a choice that was meant for the ability.
        _ if traced(explorer).len() > LONGEST_TRACE || explorer.chooser.has_drawn_in_before => Traced::Otherwise,
        Ok(()) => Traced::Ended,
        Err(Stop::Paused) if explorer.work.depth == 0 && explorer.chooser.pause != Pause::Here => Traced::AtDraw,
        Err(_) => {
            explorer.work.abandon();
            Traced::Otherwise
        }
    })
}

fn fits(explorer: &mut Explorer, search: &Search<'_>, openings: &[Opening]) -> Result<bool, Failure> {
    for opening in openings {
        explorer.chooser.choices.clone_from(&opening.choices);
        if trace(explorer, search)? != Traced::Ended || traced(explorer) != opening.trace {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Sorts every way that begins with the chooser's choices, and says whether it could.
fn sort(
    explorer: &mut Explorer,
    search: &Search<'_>,
    weight: Weight,
    found: &mut QuickMap<Vec<i64>, (Vec<i64>, Weight)>,
    runs: &mut u32,
) -> Result<bool, Failure> {
    /// More draws than this, each of at least two values, would be past the runs anyway.
    const DEEPEST: usize = 16;
    *runs += 1;
    match trace(explorer, search)? {
        Traced::Ended => {
            match found.get_mut(traced(explorer)) {
                Some((_, sum)) => sum.add(weight),
                None => drop(found.insert(traced(explorer).to_vec(), (explorer.chooser.choices.clone(), weight))),
            }
            Ok(*runs <= MOST_RUNS && found.len() <= MOST_OPENINGS)
        }
        Traced::AtDraw if explorer.chooser.choices.len() < DEEPEST => {
            let Ok(branches) = explorer.brancher.branch(&explorer.chooser, true, &mut explorer.budget) else {
                return Ok(false);
            };
            for (value, odds) in branches.iter() {
                explorer.chooser.choices.push(value);
                if !sort(explorer, search, weight.times(odds), found, runs)? {
                    return Ok(false);
                }
                explorer.chooser.choices.pop();
            }
            explorer.brancher.recycle(branches);
            Ok(true)
        }
        _ => Ok(false),
    }
}
