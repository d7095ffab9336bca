//! Counting the ways in which some rolls can score, a face at a time. The method is that of Albert Julius Liu's icepool.
//!
//! ```text
//! total(best(20d20, 10))
//! ```
//!
//! From 20 down, it branches on how many of the dice that are left show that face. A state is only how many dice have been
//! placed and the total so far. Once ten are placed the others can fall as they like, which is one product.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::deferred::{Asked, Hand, Question};
use super::dice::{Dice, Die};
use crate::forecast::arithmetic::{Natural, Weight};
use crate::forecast::budget::{Budget, Searched};
use crate::{hashing::QuickMap, math::ONE, math::Score};

/// The scores so far, then the runs of each `straight`, and last how many dice of each roll are placed.
type Key = SmallVec<[i64; 5]>;
type Ways = QuickMap<Key, Natural>;
type Odds = Arc<[(i64, Weight)]>;

/// The answers to the questions that have been asked, by the results that are given.
#[derive(Default)]
pub(crate) struct Scores {
    known: QuickMap<Question, QuickMap<Key, Odds>>,
    pub bytes: usize,
}

impl Scores {
    pub fn odds(&mut self, question: &Question, given: &[i64], dice: &Dice, budget: &mut Budget) -> Searched<Odds> {
        if !self.known.contains_key(question) {
            let answers = self.answer(question, dice, budget)?;
            self.known.insert(question.clone(), answers);
        }
        Ok(self.known[question][given].clone())
    }

    fn answer(&mut self, question: &Question, dice: &Dice, budget: &mut Budget) -> Searched<QuickMap<Key, Odds>> {
        let dice = question.rolls.iter().map(|roll| dice.get(roll.die, budget)).collect::<Searched<Vec<_>>>()?;
        let count = question.rolls[0].count;
        let is_sum = |asked: &Asked| {
            matches!(asked.score, Score::Total | Score::Tally)
                && asked.hands[0] == Hand::Part { roll: 0, ranks: 0..count }
        };
        let ways = match question.asked.iter().all(is_sum) {
            true => die_by_die(question, &dice[0], budget)?,
            false => Sweep::new(question, &dice).count(budget)?,
        };
        let (given, mut results) = (question.asked.len() - 1, Vec::from_iter(ways));
        results.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let way = |(roll, die): (usize, &Arc<Die>)| die.way.power(question.rolls[roll].count as u32);
        let way = dice.iter().enumerate().map(way).fold(Weight::ONE, |product, own| product.times(&own));
        let mut answers = QuickMap::default();
        for group in results.chunk_by(|a, b| a.0[..given] == b.0[..given]) {
            let mut all = Natural::ZERO;
            group.iter().for_each(|own| all.add(&own.1));
            let way = if given == 0 { way.clone() } else { Weight::one_among(all) };
            let sum = |equal: &[(Key, Natural)]| {
                let mut sum = Natural::ZERO;
                equal.iter().for_each(|own| sum.add(&own.1));
                (equal[0].0[given], way.repeated(&sum))
            };
            let odds: Odds = group.chunk_by(|a, b| a.0[given] == b.0[given]).map(sum).collect();
            self.bytes += 96 + odds.iter().map(|own| size_of_val(own) + 8 * own.1.words()).sum::<usize>();
            answers.insert(group[0].0[..given].into(), odds);
        }
        budget.admit(0, self.bytes).map(|()| answers)
    }
}

/// What a die with this face adds to a total or a tally.
fn worth(asked: &Asked, face: i64) -> i64 {
    match (asked.score, asked.bounds) {
        (Score::Total, _) => face,
        (_, [low, high]) => i64::from((low..=high).contains(&face)) * ONE,
    }
}

/// Pays for one state's ways onward, and checks the states that there are now.
fn pay(budget: &mut Budget, onward: usize, key: &Key, ways: &Natural, next: &Ways) -> Searched {
    budget.spend((onward * (2 + key.len() / 4 + ways.words() * (4 + ways.words()) / 4)) as u64 / 2)?;
    budget.admit(next.len(), next.len() * (2 * size_of::<(Key, Natural)>() + 8 * (key.len() + ways.words())))
}

/// Sums over a whole roll don't care for the order of its dice, so those are simply added one by one.
fn die_by_die(question: &Question, die: &Die, budget: &mut Budget) -> Searched<Ways> {
    let mut faces = Ways::default();
    for (face, ways) in &die.faces {
        faces.entry(question.asked.iter().map(|asked| worth(asked, *face)).collect()).or_default().add(ways);
    }
    let (faces, mut sums) =
        (Vec::from_iter(faces), Ways::from_iter([(smallvec![0; question.asked.len()], Natural::ONE)]));
    for _ in 0..question.rolls[0].count {
        for (sum, ways) in std::mem::take(&mut sums) {
            for (face, more) in &faces {
                let key = sum.iter().zip(face).map(|(sum, face)| sum + face).collect();
                sums.entry(key).or_default().add_product(&ways, more);
            }
            pay(budget, faces.len(), &sum, &ways, &sums)?;
        }
    }
    Ok(sums)
}

/// A value that dice may show, with its ways on each roll's die.
struct Face {
    value: i64,
    ways: Vec<Natural>,
    /// Which run of a `straight` it is in, as it goes by its fraction, and whether that run's last face was 1 away.
    run: usize,
    extends_run: bool,
}

/// The faces in the order that they are called.
struct Sweep<'q> {
    question: &'q Question,
    /// With their ranks counted from the end that is called first.
    asked: Vec<Asked>,
    faces: Vec<Face>,
    runs: usize,
    /// For each roll, how many dice are placed once no score reads any more.
    needed: Vec<usize>,
}

fn needed(question: &Question, asked: &[Asked]) -> Vec<usize> {
    let mut needed = vec![0; question.rolls.len()];
    for hand in asked.iter().flat_map(|asked| &asked.hands) {
        if let Hand::Part { roll, ranks } = hand {
            needed[*roll] = needed[*roll].max(ranks.end);
        }
    }
    needed
}

impl<'q> Sweep<'q> {
    fn new(question: &'q Question, dice: &[Arc<Die>]) -> Self {
        let hands = || question.asked.iter().flat_map(|asked| &asked.hands);
        let known = hands().flat_map(|hand| if let Hand::Known(dice) = hand { &dice[..] } else { &[] });
        let mut values =
            Vec::from_iter(dice.iter().flat_map(|die| &die.faces).map(|face| face.0).chain(known.copied()));
        values.sort_unstable_by(|a, b| b.cmp(a));
        values.dedup();

        // `worst` is settled sooner from the lowest face up. Only `beats` needs the highest first.
        let mut mirrored = question.asked.clone();
        for hand in mirrored.iter_mut().flat_map(|asked| &mut asked.hands) {
            if let Hand::Part { roll, ranks } = hand {
                *ranks = question.rolls[*roll].count - ranks.end..question.rolls[*roll].count - ranks.start;
            }
        }
        let is_rising = question.asked.iter().all(|asked| asked.score != Score::Beats)
            && needed(question, &mirrored) < needed(question, &question.asked);
        if is_rising {
            values.reverse();
        }
        let asked = if is_rising { mirrored } else { question.asked.clone() };

        let (mut faces, mut runs) = (Vec::<Face>::new(), QuickMap::<i64, (usize, i64)>::default());
        for value in values {
            let on = |die: &Arc<Die>| {
                let found = die.faces.binary_search_by(|face| value.cmp(&face.0));
                found.map_or(Natural::ZERO, |at| die.faces[at].1.clone())
            };
            let is_alike =
                |own: &Asked, last: &Face| own.score == Score::Tally && worth(own, value) == worth(own, last.value);
            if let Some(last) = faces.last_mut().filter(|last| asked.iter().all(|own| is_alike(own, last))) {
                last.ways.iter_mut().zip(dice).for_each(|(ways, die)| ways.add(&on(die)));
                continue;
            }
            let next = runs.len();
            let (run, last) = runs.entry(value.rem_euclid(ONE)).or_insert((next, value));
            let extends_run = (std::mem::replace(last, value) - value).abs() == ONE;
            faces.push(Face { value, ways: dice.iter().map(on).collect(), run: *run, extends_run });
        }
        Self { question, needed: needed(question, &asked), asked, faces, runs: runs.len() }
    }

    fn count(&self, budget: &mut Budget) -> Searched<Ways> {
        let rolls = self.needed.len();
        let scores =
            self.asked.len() + self.runs * self.asked.iter().filter(|own| own.score == Score::Straight).count();
        let mut states = Ways::from_iter([(smallvec![0; scores + rolls], Natural::ONE)]);
        let mut later = vec![Natural::ZERO; rolls];
        self.faces.iter().for_each(|face| later.iter_mut().zip(&face.ways).for_each(|(sum, ways)| sum.add(ways)));
        for face in &self.faces {
            later.iter_mut().zip(&face.ways).for_each(|(later, ways)| *later = later.minus(ways));
            let mut moves = QuickMap::<Key, Vec<(Key, Natural)>>::default();
            let mut next = Ways::with_capacity_and_hasher(states.len(), Default::default());
            for (state, ways) in states {
                let placed = &state[scores..];
                if !moves.contains_key(placed) {
                    moves.insert(placed.into(), self.moves(face, placed, &later, budget)?);
                }
                for (after, more) in &moves[placed] {
                    let mut key = state.clone();
                    self.score(face, &mut key[..scores], [placed, after]);
                    key[scores..].copy_from_slice(after);
                    next.entry(key).or_default().add_product(&ways, more);
                }
                pay(budget, moves[placed].len(), &state, &ways, &next)?;
            }
            states = next;
        }
        Ok(states)
    }

    /// How many dice of each roll may be placed after a face, and in how many ways. `later` are the ways of the faces to come.
    fn moves(
        &self,
        face: &Face,
        placed: &[i64],
        later: &[Natural],
        budget: &mut Budget,
    ) -> Searched<Vec<(Key, Natural)>> {
        let mut moves = vec![(Key::new(), Natural::ONE)];
        for (roll, &placed) in placed.iter().enumerate() {
            let (left, needed) =
                (self.question.rolls[roll].count - placed as usize, self.needed[roll] - placed as usize);
            let own = ways_to_show(left, needed, [&face.ways[roll], &later[roll]], budget)?;
            let join = |(key, ways): &(Key, Natural), (shown, more): &(usize, Natural)| {
                (key.iter().copied().chain([placed + *shown as i64]).collect(), ways.times(more))
            };
            budget.admit(moves.len() * own.len(), 0)?;
            moves = moves.iter().flat_map(|earlier| own.iter().map(move |own| join(earlier, own))).collect();
        }
        Ok(moves)
    }

    /// Counts the dice that show a face, given how many of each roll are placed before and after it.
    fn score(&self, face: &Face, scores: &mut [i64], placed: [&[i64]; 2]) {
        let (scores, runs) = scores.split_at_mut(self.asked.len());
        let mut runs = runs.chunks_mut(self.runs);
        for (asked, score) in self.asked.iter().zip(scores) {
            // How many of a hand's dice come before this face, and before the next.
            let among = |hand: &Hand| match hand {
                Hand::Part { roll, ranks } => {
                    placed.map(|placed| ((placed[*roll] as usize).clamp(ranks.start, ranks.end) - ranks.start) as i64)
                }
                Hand::Known(dice) => [1, 0].map(|past| dice.partition_point(|&die| die >= face.value + past) as i64),
            };
            let [before, after] = among(&asked.hands[0]);
            match asked.score {
                Score::Total | Score::Tally => *score += (after - before) * worth(asked, face.value),
                Score::Matches => *score = (*score).max((after - before) * ONE),
                Score::Straight => {
                    let run = &mut runs.next().expect("each has its runs")[face.run];
                    *run = if after > before { i64::from(face.extends_run) * *run + ONE } else { 0 };
                    *score = (*score).max(*run);
                }
                // A die wins if its partner is yet to be placed.
                Score::Beats => *score += (after - before.max(among(&asked.hands[1])[1])).max(0) * ONE,
            }
        }
    }
}

/// The ways for each number of the dice that are `left` to show a face. From `needed` on those are one, which counts the ways
/// of all the rest as well.
fn ways_to_show(
    left: usize,
    needed: usize,
    [face, later]: [&Natural; 2],
    budget: &mut Budget,
) -> Searched<Vec<(usize, Natural)>> {
    if needed == 0 || face.is_zero() {
        return Ok(vec![(0, Natural::ONE)]);
    }
    let mut any = face.clone();
    any.add(later);
    let (all, mut shown) = (any.raised(left as u32), Vec::new());
    budget.spend((needed * (1 + all.words().pow(2) / 16)) as u64)?;
    // By Horner's rule, the ways in which too few show it.
    let (mut ways, mut too_few) = (Natural::ONE, Natural::ZERO);
    for count in (0..needed).filter(|_| !later.is_zero()) {
        too_few = too_few.times(later);
        too_few.add(&ways);
        let next = ways.times(face).times(&((left - count) as u64).into()).over(&(count as u64 + 1).into());
        shown.push((count, std::mem::replace(&mut ways, next)));
    }
    shown.push((needed, all.minus(&too_few.times(&later.raised((left + 1 - needed) as u32)))));
    Ok(shown)
}
