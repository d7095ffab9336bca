//! Solving fighters apart, for as long as nothing ties one's life to another's.
//!
//! ```text
//! ability Swing
//!   target one enemy
//!   if 1d20 > 8
//!     deal 1d8 + 4 to target
//! ```
//!
//! With 120 life against 136, a round has up to 16,320 worlds. But a swing reads only its target's life, so all of those are one
//! snapshot, in which each fighter's life is a *spread*: its amounts, each with a count. Adding up where the swing takes each amount
//! of its target makes the next spread. It is run once for each that it could empty. From all the others it only takes, and
//! takes the same, so one run serves for those.
//!
//! Which spreads a root or a script reads is found by running it with a mark in their cells. If it reads several, or comes to
//! another verdict for some amounts, the snapshot is first cut into parts.
//!
//! A world's odds are those of its snapshot times its count in each spread. So a snapshot's own odds aren't a probability.

use std::{collections::BTreeSet, rc::Rc};

use smallvec::SmallVec;

use super::roots::{REMEMBERED_BYTES, Results, Runner, Verdict};
use super::snapshot::{Changes, Operation, Snapshot, SpreadIds};
use crate::forecast::arithmetic::{Natural, Weight};
use crate::forecast::budget::{Budget, Failure, Searched};
use crate::forecast::store::SPREAD;
use crate::state::Slot;
use crate::{Limit, UnitId, Value, bundle::Script, hashing::QuickMap, hashing::QuickSet};

/// Amounts in rising order, with counts that have no divisor in common.
type Spread = [(i64, Natural)];
/// The life of each unit that a job reads; 0 for one that is no longer spread.
type Lives = SmallVec<[i64; 2]>;

#[derive(Clone, Copy)]
pub(super) enum Job<'j> {
    Root(Operation),
    Script(&'j Script, Option<UnitId>, &'j [Value]),
}

/// A job as it is remembered. A battle's scripts outlive its solving, so their addresses tell them apart.
#[derive(PartialEq, Eq, Hash)]
enum JobKey {
    Root(Operation),
    Script(*const Script, Option<UnitId>, SmallVec<[Value; 4]>),
}

/// What has to be the same in all the worlds of a snapshot.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Finding {
    Root(Verdict),
    Script(Results),
}

/// What a job comes to in one world.
struct Point {
    lives: Lives,
    finding: Finding,
    /// Each with an index into its memo's worlds.
    ends: Vec<(usize, Lives, Weight)>,
}

/// What a job comes to in a snapshot.
pub(super) struct Lifted {
    /// With none, the ends are the parts to cut the snapshot into. A script has no others.
    pub finding: Option<Finding>,
    ends: Vec<(Changes, SpreadIds, Weight)>,
    reads: Vec<usize>,
}

impl Lifted {
    pub fn ends(&self, from: &Snapshot) -> Vec<(Snapshot, Weight)> {
        let end = |(changes, ids, odds): &(Changes, SpreadIds, Weight)| {
            let mut spreads = from.spreads.clone();
            self.reads.iter().zip(ids).for_each(|(&unit, &id)| spreads[unit] = id);
            (Snapshot { changes: changes.clone(), spreads }, odds.clone())
        };
        self.ends.iter().map(end).collect()
    }
}

/// All that is known of one job from one set of changes.
#[derive(Default)]
struct Memo {
    /// The units whose spreads it has been seen to read.
    reads: Vec<usize>,
    worlds: Vec<Changes>,
    indexes: QuickMap<Changes, usize>,
    points: QuickMap<Lives, Rc<Point>>,
    /// Where one of the lives is 0: a point that serves for all its amounts above one, if there is any.
    shared: QuickMap<Lives, Option<(Rc<Point>, i64)>>,
    lifted: QuickMap<SpreadIds, Rc<Lifted>>,
}

impl Memo {
    fn index_of(&mut self, changes: Changes) -> usize {
        *self.indexes.entry(changes).or_insert_with_key(|changes| {
            self.worlds.push(changes.clone());
            self.worlds.len() - 1
        })
    }
}

#[derive(Default)]
pub(super) struct Spreads {
    pub units: Vec<Slot>,
    /// Whether the paths that leave a spread's life as it was are kept apart, so that they come back to the same snapshot.
    keeps_misses_apart: bool,
    /// The first stands for none. Each has its counts' sum.
    all: Vec<(Rc<Spread>, Natural)>,
    ids: QuickMap<Rc<Spread>, u32>,
    /// For each unit, its amounts and its spreads of several.
    seen: Vec<(QuickSet<i64>, QuickSet<u32>)>,
    memos: QuickMap<(Changes, JobKey), Memo>,
    /// Of the spreads, and of the memos.
    bytes: [usize; 2],
}

impl Spreads {
    /// Begins with a spread of one amount for each unit that has life in some first snapshots, which it rewrites.
    pub fn new(runner: &mut Runner, firsts: &mut [Snapshot]) -> Self {
        let mut spreads = Self { all: vec![(Rc::from([]), Natural::ONE)], ..Self::default() };
        let lives = Vec::from_iter(firsts.iter().map(|first| runner.lives(&first.changes)));
        spreads.units = Vec::from_iter(BTreeSet::from_iter(lives.iter().flat_map(|own| own.keys().copied())));
        spreads.seen.resize_with(spreads.units.len(), Default::default);
        for (first, lives) in firsts.iter_mut().zip(lives) {
            first.changes = runner.with_lives(&first.changes, lives.keys().map(|&unit| (unit, SPREAD)));
            let life = |unit: &Slot| lives.get(unit).copied().unwrap_or(0);
            first.spreads = spreads.units.clone().iter().map(|unit| spreads.single(life(unit))).collect();
        }
        spreads
    }

    pub fn keep_misses_apart(&mut self) {
        self.keeps_misses_apart = true;
        self.memos.values_mut().for_each(|memo| memo.lifted.clear());
    }

    fn get(&self, id: u32) -> &Rc<Spread> {
        &self.all[id as usize].0
    }

    /// Each unit that is spread, with the most life that it may have.
    pub fn highest<'s>(&'s self, snapshot: &'s Snapshot) -> impl Iterator<Item = (Slot, i64)> + 's {
        self.units.iter().zip(&snapshot.spreads).filter_map(|(&unit, &id)| Some((unit, self.get(id).last()?.0)))
    }

    /// The odds of all a snapshot's worlds, given its own.
    pub fn whole_odds(&self, snapshot: &Snapshot, odds: &Weight) -> Weight {
        odds.repeated(&snapshot.spreads.iter().fold(Natural::ONE, |count, &id| count.times(&self.all[id as usize].1)))
    }

    fn id_of(&mut self, spread: Rc<Spread>) -> u32 {
        *self.ids.entry(spread).or_insert_with_key(|spread| {
            let mut sum = Natural::ZERO;
            spread.iter().for_each(|own| sum.add(&own.1));
            self.bytes[0] += 128 + spread.len() * (48 + 8 * sum.words());
            self.all.push((spread.clone(), sum));
            self.all.len() as u32 - 1
        })
    }

    fn single(&mut self, life: i64) -> u32 {
        if life == 0 { 0 } else { self.id_of([(life, Natural::ONE)].into()) }
    }

    /// The spread that these odds of a unit's amounts are, and the odds of one of its counts.
    fn spread_of(&mut self, unit: usize, mut odds: Vec<(i64, Weight)>, budget: &mut Budget) -> Searched<(u32, Weight)> {
        odds.sort_unstable_by_key(|own| own.0);
        if let [(life, odds)] = &mut odds[..] {
            odds.reduce();
            return Ok((self.single(*life), odds.clone()));
        }
        let words = odds.iter().map(|own| own.1.words()).max().unwrap_or(0);
        budget.spend((odds.len() * (4 + words) + 4 * words * words) as u64)?;
        let (lives, odds): (Vec<_>, _) = odds.into_iter().unzip();
        let (counts, each) = Weight::in_common(odds);
        let id = self.id_of(lives.iter().copied().zip(counts).collect());
        let (amounts, spreads) = &mut self.seen[unit];
        amounts.extend(lives);
        spreads.insert(id);
        // Where a spread tells the whole story of how it came about, there would be more of them than of worlds.
        if spreads.len() > 16 + 2 * amounts.len() {
            return Err(Failure::past(Limit::ForecastStates));
        }
        budget.admit(0, self.bytes[0]).map(|()| (id, each))
    }

    pub fn lift(&mut self, runner: &mut Runner, from: &Snapshot, job: Job<'_>) -> Searched<Rc<Lifted>> {
        let key = match job {
            Job::Root(operation) => JobKey::Root(operation),
            Job::Script(script, holder, parameters) => JobKey::Script(script, holder, parameters.into()),
        };
        let (key, ids) =
            ((from.changes.clone(), key), |reads: &[usize]| reads.iter().map(|&at| from.spreads[at]).collect());
        if let Some(lifted) = self.memos.get(&key).and_then(|memo| memo.lifted.get::<SpreadIds>(&ids(&memo.reads))) {
            return Ok(lifted.clone());
        } else if self.bytes[1] > REMEMBERED_BYTES {
            self.memos.clear();
            self.bytes[1] = 0;
        }
        let mut memo = self.memos.remove(&key).unwrap_or_default();
        let lifted = loop {
            let read = ids(&memo.reads);
            let lifted = self.work_out(runner, &mut memo, (&from.changes, job), read);
            let Some(unit) = runner.explorer.abstraction.read_spread.take() else { break Rc::new(lifted?) };
            let read = self.units.binary_search(&unit).expect("only these are marked");
            memo = Memo { reads: [&memo.reads[..], &[read]].concat(), ..Memo::default() };
            runner.explorer.work.abandon();
        };
        self.bytes[1] += 640 + lifted.ends.iter().map(|end| 160 + 8 * end.2.words()).sum::<usize>();
        memo.lifted.insert(ids(&memo.reads), lifted.clone());
        self.memos.insert(key, memo);
        Ok(lifted)
    }

    fn work_out(
        &mut self,
        runner: &mut Runner,
        memo: &mut Memo,
        of: (&Changes, Job<'_>),
        ids: SpreadIds,
    ) -> Searched<Lifted> {
        let reads = memo.reads.clone();
        let widest = (0..ids.len()).max_by_key(|&at| self.get(ids[at]).len());
        let part = |at: usize, (id, odds): (u32, Weight)| {
            let mut ids = ids.clone();
            ids[at] = id;
            (of.0.clone(), ids, odds)
        };
        if let Some(at) = (0..ids.len()).find(|&at| Some(at) != widest && self.get(ids[at]).len() > 1) {
            let spread = self.get(ids[at]).clone();
            let ends = spread.iter().map(|(life, count)| part(at, (self.single(*life), Weight::ONE.repeated(count))));
            return Ok(Lifted { finding: None, ends: ends.collect(), reads });
        }

        let mut lives: Lives = ids.iter().map(|&id| self.get(id)[0].0).collect();
        let spread = widest.map_or([(0, Natural::ONE)].into(), |at| self.get(ids[at]).clone());
        let shared = match widest.filter(|_| spread.len() > 1) {
            Some(at) => self.shared_point(runner, memo, of, &lives, (at, spread[spread.len() - 1].0))?,
            None => None,
        };
        let mut points = Vec::with_capacity(spread.len());
        for (life, count) in spread.iter() {
            widest.inspect(|&at| lives[at] = *life);
            let point = match (&shared, memo.points.get(&lives)) {
                (Some((point, most_taken)), _) if life > most_taken => point.clone(),
                (_, Some(point)) => point.clone(),
                _ => {
                    let point = Rc::new(self.point(runner, memo, of, &lives)?);
                    memo.points.entry(lives.clone()).or_insert(point).clone()
                }
            };
            points.push((point, *life, count));
        }
        let (budget, finding) = (&mut runner.explorer.budget, points[0].0.finding.clone());
        budget.spend(points.len() as u64)?;
        if let Some(at) = widest.filter(|_| points.iter().any(|own| own.0.finding != finding)) {
            let mut parts = QuickMap::<&Finding, Vec<(i64, Weight)>>::default();
            for (point, life, count) in &points {
                parts.entry(&point.finding).or_default().push((*life, Weight::ONE.repeated(count)));
            }
            let ends = parts.into_values().map(|odds| Ok(part(at, self.spread_of(reads[at], odds, budget)?)));
            return Ok(Lifted { finding: None, ends: ends.collect::<Searched<_>>()?, reads });
        }

        // One unit's life may stay spread in each end. The others' must be known there, or they would be tied to it.
        let mut groups = QuickMap::<(usize, Lives, Option<usize>, bool), QuickMap<i64, Weight>>::default();
        let mut product = Natural::ZERO;
        for alike in points.chunk_by(|a, b| Rc::ptr_eq(&a.0, &b.0)) {
            let Point { lives: before, ends, .. } = &*alike[0].0;
            budget.spend((ends.len() * alike.len() * (1 + alike[0].2.words() / 4)) as u64)?;
            for (world, after, odds) in ends {
                let changed = || (0..after.len()).find(|&at| after[at] != before[at]);
                let open = if spread.len() > 1 { widest } else { changed().or(widest) }.filter(|&at| after[at] > 0);
                let mut known = after.clone();
                let left = open.map_or(0, |at| std::mem::take(&mut known[at]));
                let group =
                    groups.entry((*world, known, open, self.keeps_misses_apart && after == before)).or_default();
                for (_, life, count) in alike {
                    let more = widest.map_or(0, |at| life - before[at]);
                    group.entry(left + more).or_default().add_repeated(odds, count, &mut product);
                }
            }
        }
        let mut ends = Vec::with_capacity(groups.len());
        for ((world, known, open, _), odds) in groups {
            let mut ids: SpreadIds = known.into_iter().map(|life| self.single(life)).collect();
            let (id, odds) = self.spread_of(open.map_or(0, |at| reads[at]), Vec::from_iter(odds), budget)?;
            open.inspect(|&at| ids[at] = id);
            ends.push((memo.worlds[world].clone(), ids, odds));
        }
        Ok(Lifted { finding: Some(finding), ends, reads })
    }

    /// The point of the `highest` amount of the life `at` one place, and the most that it takes of that. There is none if the job
    /// reads that life, or could empty it.
    fn shared_point(
        &mut self,
        runner: &mut Runner,
        memo: &mut Memo,
        of: (&Changes, Job<'_>),
        lives: &Lives,
        (at, highest): (usize, i64),
    ) -> Searched<Option<(Rc<Point>, i64)>> {
        let (mut key, mut lives) = (lives.clone(), lives.clone());
        (key[at], lives[at]) = (0, SPREAD + highest);
        if let Some(shared) = memo.shared.get(&key) {
            return Ok(shared.clone());
        }
        let point = self.point(runner, memo, of, &lives);
        let shared = if runner.explorer.abstraction.read_spread.get() == Some(self.units[memo.reads[at]]) {
            runner.explorer.abstraction.read_spread.take();
            runner.explorer.work.abandon();
            None
        } else {
            let point = point?;
            let most_taken = point.ends.iter().map(|end| lives[at] - end.1[at]).max().unwrap_or(0);
            Some((Rc::new(point), most_taken)).filter(|_| most_taken < highest)
        };
        Ok(memo.shared.entry(key).or_insert(shared).clone())
    }

    fn point(
        &mut self,
        runner: &mut Runner,
        memo: &mut Memo,
        (from, job): (&Changes, Job<'_>),
        lives: &Lives,
    ) -> Searched<Point> {
        let units = SmallVec::<[Slot; 2]>::from_iter(memo.reads.iter().map(|&at| self.units[at]));
        let start = runner.with_lives(from, units.iter().copied().zip(lives.iter().copied()));
        let (finding, ends) = match job {
            Job::Root(operation) => {
                runner.root(&start, operation.stage, &units).map(|(verdict, ends)| (Finding::Root(verdict), ends))?
            }
            Job::Script(script, holder, parameters) => {
                (Finding::Script(runner.script(&start, script, holder, parameters)?), None)
            }
        };
        if runner.explorer.abstraction.read_spread.get().is_some() {
            return Err(Failure::ReadSpread);
        }
        let ends = match ends {
            None if matches!(job, Job::Script(..)) => Vec::new(),
            None => vec![(memo.index_of(from.clone()), lives.clone(), Weight::ONE)],
            Some(ends) => {
                let (words, mut odds): (Vec<_>, Vec<_>) = ends.into_iter().unzip();
                Weight::share_denominator(&mut odds);
                let end = |(words, odds): (&[u64], Weight)| {
                    let (words, lives) = words.split_at(words.len() - units.len());
                    let is_last = memo.worlds.last().is_some_and(|last| *last.words == *words);
                    let world = if is_last { memo.worlds.len() - 1 } else { memo.index_of(Changes::new(words)) };
                    (world, lives.iter().map(|&life| life as i64).collect(), odds)
                };
                words.iter().map(|own| &own[..]).zip(odds).map(end).collect()
            }
        };
        self.bytes[1] += 160 + ends.len() * (128 + 8 * from.words.len());
        Ok(Point { lives: lives.clone(), finding, ends })
    }
}
