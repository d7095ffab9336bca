//! A tally at rest. A sweep has thousands, so each is kept as bare numbers, and they share their names.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::detail::Detail;
use super::tally::{SourceTally, Tally, Wins};

/// A [`Tally`] in a few hundred bytes. In JSON the two are alike.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Tally", into = "Tally")]
pub struct PackedTally {
    /// With its names, and no counts.
    blank: Arc<Tally>,
    /// Seven bits to a byte, the lowest first. The top bit says that more follow.
    counts: Box<[u8]>,
    /// A sweep has none, unless it is asked to.
    detail: Option<Box<Detail>>,
}

impl PackedTally {
    /// It shares the names of `like`, if they are its own.
    pub fn new(tally: &Tally, like: Option<&Self>) -> Self {
        let mut counts = Vec::new();
        for mut count in numbers(tally) {
            while count >= 0x80 {
                counts.push(count as u8 | 0x80);
                count >>= 7;
            }
            counts.push(count as u8);
        }
        let (blank, detail) = (tally.blank(), (tally.detail.trials > 0).then(|| tally.detail.clone().into()));
        let shared = like.map(|like| &like.blank).filter(|shared| ***shared == blank);
        Self { blank: shared.map_or_else(|| Arc::new(blank), Arc::clone), counts: counts[..].into(), detail }
    }

    /// The tally that was packed.
    pub fn unpack(&self) -> Tally {
        let wide = |bytes: &[u8]| bytes.iter().rfold(0, |count, &byte| count << 7 | u128::from(byte & 0x7f));
        let mut numbers = self.counts.split_inclusive(|&byte| byte < 0x80).map(wide);
        let mut tally = Tally::clone(&self.blank);
        let damages = numbers.next().unwrap_or(0) as usize;
        let damages: Vec<u128> = numbers.by_ref().take(damages).collect();
        let mut next = || numbers.next().unwrap_or(0) as u64;
        for damage in damages {
            let source = &mut tally.sources[next() as usize];
            (source.damage, source.uses, source.kills) = (damage, next(), next());
            source.bands = (0..next()).map(|_| (next() as usize, next())).collect();
        }
        tally.detail = self.detail.as_deref().cloned().unwrap_or_default();
        (tally.trials, tally.cut_off) = (next(), next());
        tally.lines.iter_mut().for_each(|line| line.fired = next());
        tally.rounds = (0..next()).map(|_| (next() as u32, next())).collect();
        for length in [&mut tally.shortest, &mut tally.longest] {
            *length = (next() > 0).then(|| (next() as u32, next()));
        }
        tally.units.iter_mut().for_each(|unit| (unit.survived, unit.survivors) = (next(), next()));
        for wins in tally.units.iter_mut().map(|unit| &mut unit.wins).chain([&mut tally.undecided]) {
            *wins = Wins { count: next(), first_trial: (next() > 0).then(&mut next) };
        }
        let mut next = || numbers.next().unwrap_or(0);
        tally.units.iter_mut().for_each(|unit| unit.life = [next(), next()]);
        for report in &mut tally.reports {
            (report.sum, report.squares, report.power) = (signed(next()), next(), next() as u32);
            report.range = (next() > 0).then(|| [(); 2].map(|()| signed(next()) as i64));
            report.bins = (0..next()).map(|_| (signed(next()) as i64, next() as u64)).collect();
        }
        tally
    }
}

/// Every count, in the order that `unpack` reads them. A list, or an option, comes after its length.
fn numbers(tally: &Tally) -> impl Iterator<Item = u128> {
    let is_active = |own: &SourceTally| own.uses | own.kills > 0 || own.damage > 0 || !own.bands.is_empty();
    let active: Vec<_> = (0..).zip(&tally.sources).filter(|(_, source)| is_active(source)).collect();
    let mut numbers: Vec<u64> = Vec::new();
    for &(at, source) in &active {
        numbers.extend([at, source.uses, source.kills, source.bands.len() as u64]);
        numbers.extend(source.bands.iter().flat_map(|&(band, count)| [band as u64, count]));
    }
    numbers.extend([tally.trials, tally.cut_off].into_iter().chain(tally.lines.iter().map(|line| line.fired)));
    numbers.push(tally.rounds.len() as u64);
    numbers.extend(tally.rounds.iter().flat_map(|(&rounds, &count)| [rounds.into(), count]));
    for length in [tally.shortest, tally.longest] {
        numbers.push(length.is_some().into());
        numbers.extend(length.into_iter().flat_map(|(rounds, trial)| [rounds.into(), trial]));
    }
    numbers.extend(tally.units.iter().flat_map(|unit| [unit.survived, unit.survivors]));
    for wins in tally.units.iter().map(|unit| unit.wins).chain([tally.undecided]) {
        numbers.extend([wins.count, wins.first_trial.is_some().into()].into_iter().chain(wins.first_trial));
    }
    let damages = [active.len() as u128].into_iter().chain(active.into_iter().map(|(_, source)| source.damage));
    let reports = tally.reports.iter().flat_map(|report| {
        let head = [unsigned(report.sum), report.squares, report.power.into(), report.range.is_some().into()];
        let range = report.range.into_iter().flatten().map(|end| unsigned(end.into()));
        let bins = report.bins.iter().flat_map(|(&bin, &count)| [unsigned(bin.into()), count.into()]);
        head.into_iter().chain(range).chain([report.bins.len() as u128]).chain(bins)
    });
    damages
        .chain(numbers.into_iter().map(u128::from))
        .chain(tally.units.iter().flat_map(|unit| unit.life))
        .chain(reports)
}

/// With its sign in the lowest bit, so that a small number stays short.
fn unsigned(number: i128) -> u128 {
    (number << 1 ^ number >> 127) as u128
}

fn signed(number: u128) -> i128 {
    (number >> 1) as i128 ^ -((number & 1) as i128)
}

impl From<Tally> for PackedTally {
    fn from(tally: Tally) -> Self {
        Self::new(&tally, None)
    }
}

impl From<PackedTally> for Tally {
    fn from(packed: PackedTally) -> Self {
        packed.unpack()
    }
}
