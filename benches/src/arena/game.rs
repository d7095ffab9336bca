//! The game's own part: it steers, chooses targets and abilities, and replaces what the rules leave dead. It knows
//! places, health and mana from the log.

use std::collections::VecDeque;

use super::{Ability, Aim, Class, Happening, Place, Pool, RATE, Recruit, Rules};
use crate::{Contender, random::Random};

/// What a game's totals count. Auras are left out of the statuses: see `tests/arena.rs`.
pub const TOTALS: [&str; 6] = ["moves", "orders", "damage", "healing", "statuses", "deaths"];

/// One side of one front.
const COMPANY: [Class; 20] = {
    use Class::*;
    [
        Tower, Colossus, Warden, Kindler, Mender, Stalker, Rimecaller, Piper, Footman, Footman, Footman, Footman,
        Footman, Footman, Footman, Footman, Archer, Archer, Archer, Archer,
    ]
};
const FRONT: usize = 2 * COMPANY.len();
/// The width and height of a front, in cells. They lie side by side, in rows.
const FRONT_SIZE: [i32; 2] = [40, 24];
const FRONTS_IN_A_ROW: usize = 7;
/// Each unit decides once in this many ticks.
const THINKING_TICKS: u32 = 6;
const REPLACING_TICKS: u32 = 5 * RATE;
/// A hero waits for this much mana, or its cheap spells would starve its dear ones.
const DEAREST_SPELL: i32 = 40;

fn corner(unit: usize) -> [i32; 2] {
    let (column, row) = (unit / FRONT % FRONTS_IN_A_ROW, unit / FRONT / FRONTS_IN_A_ROW);
    [column as i32 * FRONT_SIZE[0] * Place::CELL, row as i32 * FRONT_SIZE[1] * Place::CELL]
}

fn lay_out(count: usize) -> Vec<Recruit> {
    assert!(count.is_multiple_of(FRONT), "a front has {FRONT} units");
    let mut random = Random::default();
    let recruit = |unit: usize| {
        let (class, side) = (COMPANY[unit % COMPANY.len()], unit / COMPANY.len() % 2);
        let mut between = |low: i32, high: i32| random.from(low * Place::CELL, ((high - low) * Place::CELL) as u32);
        let (depth, y) =
            if class == Class::Tower { (between(9, 11), between(11, 13)) } else { (between(2, 10), between(3, 21)) };
        let (x, [left, top]) = (if side == 0 { depth } else { FRONT_SIZE[0] * Place::CELL - depth }, corner(unit));
        let home = (unit - unit % COMPANY.len()) as u32;
        Recruit { class, side: side as u8, post: Place { x: left + x, y: top + y }, home }
    };
    (0..count).map(recruit).collect()
}

struct Pawn {
    class: Class,
    post: Place,
    place: Place,
    health: i32,
    is_low_on_mana: bool,
    foe: Option<u32>,
    /// The place in its kit of the ability that it tried last.
    last_tried: u8,
}

/// The fight, over some rules.
pub struct Game<R> {
    rules: R,
    pawns: Vec<Pawn>,
    /// The dead that aren't heroes, and the tick at which each comes back.
    fallen: VecDeque<(u32, u32)>,
    now: u32,
    totals: [u64; TOTALS.len()],
}

impl<R: Rules> Game<R> {
    /// Lays out this many units, which is a multiple of 40, and gives them to the rules.
    pub fn new(count: usize, rules: impl FnOnce(&[Recruit]) -> R) -> Self {
        let recruits = lay_out(count);
        let pawn = |&Recruit { class, post, .. }| Pawn {
            class,
            post,
            place: post,
            health: class.max_health(),
            is_low_on_mana: false,
            foe: None,
            last_tried: 0,
        };
        let pawns = recruits.iter().map(pawn).collect();
        Self { rules: rules(&recruits), pawns, fallen: VecDeque::new(), now: 0, totals: Default::default() }
    }

    /// Plays one tick, and shows its log to `watch`.
    pub fn tick(&mut self, mut watch: impl FnMut(Happening)) {
        while let Some((unit, _)) = self.fallen.pop_front_if(|(_, due)| *due == self.now) {
            self.rules.revive(unit, self.pawns[unit as usize].post);
        }
        (0..self.pawns.len()).for_each(|unit| self.steer(unit));
        let thinkers = ((self.now % THINKING_TICKS) as usize..self.pawns.len()).step_by(THINKING_TICKS as usize);
        thinkers.for_each(|unit| self.think(unit));
        self.rules.advance();
        self.now += 1;
        let [moves, orders, damage, healing, statuses, deaths] = &mut self.totals;
        self.rules.drain(|happening| {
            watch(happening);
            match happening {
                Happening::Moved { unit, to } => (self.pawns[unit as usize].place, *moves) = (to, *moves + 1),
                Happening::PoolChanged { unit, pool: Pool::Health, to } => self.pawns[unit as usize].health = to,
                Happening::PoolChanged { unit, pool: Pool::Mana, to } => {
                    self.pawns[unit as usize].is_low_on_mana = to < DEAREST_SPELL
                }
                Happening::Ordered { .. } => *orders += 1,
                Happening::Damaged { amount, .. } => *damage += amount as u64,
                Happening::Healed { amount, .. } => *healing += amount as u64,
                Happening::Applied { status, .. } => *statuses += u64::from(!status.is_from_aura()),
                Happening::Died { unit, .. } => {
                    *deaths += 1;
                    if !self.pawns[unit as usize].class.is_hero() {
                        self.fallen.push_back((unit, self.now + REPLACING_TICKS));
                    }
                }
                _ => {}
            }
        });
    }

    /// Closes in on the foe, or backs away from one that is too near. At the right distance, a hero circles it.
    fn steer(&mut self, unit: usize) {
        let pawn = &self.pawns[unit];
        let Some(foe) = pawn.foe.map(|foe| &self.pawns[foe as usize]).filter(|foe| foe.health > 0 && pawn.health > 0)
        else {
            return;
        };
        let [nearest, farthest] = if pawn.class.kit()[0] == Ability::Shoot { [4.0, 7.0] } else { [0.5, 1.5] };
        let (dx, dy) = ((foe.place.x - pawn.place.x) as f32, (foe.place.y - pawn.place.y) as f32);
        let distance = (dx * dx + dy * dy).sqrt();
        let (dx, dy) = match distance {
            0.0 => return,
            _ if distance > farthest * Place::CELL as f32 => (dx, dy),
            _ if distance < nearest * Place::CELL as f32 => (-dx, -dy),
            _ if pawn.class.is_hero() => (-dy, dx),
            _ => return,
        };
        let (stride, [left, top]) = (self.rules.speed(unit as u32) as f32 / (RATE as f32 * distance), corner(unit));
        let x = (pawn.place.x + (dx * stride) as i32).clamp(left, left + FRONT_SIZE[0] * Place::CELL);
        let y = (pawn.place.y + (dy * stride) as i32).clamp(top, top + FRONT_SIZE[1] * Place::CELL);
        if (Place { x, y }) != pawn.place {
            self.rules.step(unit as u32, Place { x, y });
        }
    }

    /// The living unit of a company that is least by some measure.
    fn least(&self, company: usize, by: impl Fn(&Pawn) -> i64) -> Option<u32> {
        let first = company * COMPANY.len();
        // The measure and the unit in one number, so that the search has no branch.
        let key = |(unit, pawn): (i64, &Pawn)| if pawn.health > 0 { by(pawn) << 20 | unit } else { i64::MAX };
        let least = (first as i64..).zip(&self.pawns[first..][..COMPANY.len()]).map(key).fold(i64::MAX, i64::min);
        (least != i64::MAX).then_some(least as u32 & 0xf_ffff)
    }

    /// Takes the nearest enemy as its foe, tries its next ability, and attacks. The rules refuse what isn't ready.
    fn think(&mut self, unit: usize) {
        let (&Pawn { class, place, health, is_low_on_mana, .. }, company) = (&self.pawns[unit], unit / COMPANY.len());
        if health == 0 || class == Class::Tower {
            return;
        }
        let foe = self.least(company ^ 1, |enemy| enemy.place.squared_distance(place));
        self.pawns[unit].foe = foe;
        let Some(foe) = foe else { return };
        let (kit, foe_s_place) = (class.kit(), self.pawns[foe as usize].place);
        let is_within = |cells| place.is_within(cells, foe_s_place);
        if kit.len() > 1 && !is_low_on_mana && is_within(10) {
            let tried = self.pawns[unit].last_tried % (kit.len() as u8 - 1) + 1;
            self.pawns[unit].last_tried = tried;
            let ability = kit[usize::from(tried)];
            use Ability::*;
            let aim = match ability {
                Mend | Ward | Purify => {
                    let is_near = |ally: &Pawn| ally.place.is_within(10, place);
                    let need = |ally: &Pawn| if is_near(ally) { ally.class.max_health() - ally.health } else { -1 };
                    self.least(company, |ally| -i64::from(need(ally))).map(Aim::Unit)
                }
                Meteor | Blizzard | Shackle | Boulder => Some(Aim::Point(foe_s_place)),
                Barricade | Bristle | Thunderclap | Stomp => is_within(4).then_some(Aim::Actor),
                Hymn | Crescendo => Some(Aim::Actor),
                _ => Some(Aim::Unit(foe)),
            };
            if let Some(aim) = aim {
                self.rules.order(unit as u32, ability, aim);
            }
        }
        if is_within(if kit[0] == Ability::Shoot { 8 } else { 2 }) {
            self.rules.order(unit as u32, kit[0], Aim::Unit(foe));
        }
    }
}

impl<R: Rules> Contender for Game<R> {
    fn round(&mut self) -> u64 {
        self.tick(|_| {});
        self.pawns.len() as u64
    }

    fn totals(&self) -> Vec<u64> {
        self.totals.to_vec()
    }

    fn world(&mut self) -> Option<&mut ledger_vm::World> {
        self.rules.world()
    }
}
