//! Naming the first field in which two worlds differ.

use std::fmt;

use super::format::find;
use super::format::{Block, Contents, Left, Names, Pace, Phase, Saved, Thing, Unit};
use crate::state::{FIRST_THING, Slot, Store, is_thing};
use crate::{Number, UnitId, World, format::Parameter};

/// The first field in which two worlds differ; see [`World::diff`].
///
/// It prints as `Health of unit#3.9f: 5 against 1`. The words are for people, and may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    unit: Option<UnitId>,
    field: String,
    values: [String; 2],
}

impl Difference {
    /// The unit whose field it is; `None` for one of the world's own, such as its clock.
    pub fn unit(&self) -> Option<UnitId> {
        self.unit
    }

    /// The name of a stat, pool, link or status, or else a few words such as `place` or `cooldown of Shoot`.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// Its value in this world and in the other.
    pub fn values(&self) -> (&str, &str) {
        (&self.values[0], &self.values[1])
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = self.unit.map(|unit| format!(" of {unit:?}")).unwrap_or_default();
        write!(f, "{}{owner}: {} against {}", self.field, self.values[0], self.values[1])
    }
}

/// The walk stops at the first difference, so that is its error.
type Same = Result<(), Difference>;

struct Side<'a> {
    world: &'a World,
    names: Names,
    contents: Contents,
}

struct Pair<'a>([Side<'a>; 2]);

/// Compares what a player could see before the counters behind it, which nearly every difference moves too.
pub(super) fn first_difference(a: &World, b: &World) -> Option<Difference> {
    let pair = Pair([a, b].map(|world| Side {
        world,
        names: Names::of(&world.bundle.program),
        contents: Contents::of(world),
    }));
    let units = || pair.0[0].contents.all_units().map(|unit| unit.slot);
    let walk = || {
        pair.outline()?;
        units().try_for_each(|slot| pair.unit(slot))?;
        pair.homes()?;
        pair.waiting()?;
        pair.facts()?;
        pair.counters()?;
        units().try_for_each(|slot| {
            pair.same(slot, "draws", |side| side.unit(slot).stream, |_, stream| format!("{stream:#x}"))
        })
    };
    walk().err()
}

fn plain<T: fmt::Display>(_: &Side<'_>, value: T) -> String {
    value.to_string()
}

fn or_none(text: Option<String>) -> String {
    text.unwrap_or_else(|| "none".to_owned())
}

fn place(_: &Side<'_>, place: Option<(i64, i64)>) -> String {
    or_none(place.map(|(x, y)| format!("{} {}", Number(x), Number(y))))
}

fn beats(paces: &[Pace]) -> String {
    paces.iter().map(|pace| format!(", a beat in {} ticks less {}", pace.left, Number(pace.late))).collect()
}

fn time(left: Left) -> String {
    match left {
        Left::Ticks(ticks) => format!("{ticks} ticks left"),
        Left::Turns(turns) => format!("{turns} turns left"),
    }
}

/// The first key of two sorted lists whose rows aren't the same in both.
fn first_mismatch<T: PartialEq, K: Ord>([a, b]: [&[T]; 2], key: fn(&T) -> K) -> Option<K> {
    let at = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    a.get(at).into_iter().chain(b.get(at)).map(key).min()
}

impl Side<'_> {
    fn thing(&self, slot: Slot) -> &Thing {
        let things = &self.contents.things.things;
        &things[things.partition_point(|thing| thing.unit.slot < slot)]
    }

    fn unit(&self, slot: Slot) -> &Unit {
        let units = &self.contents.units;
        if is_thing(slot) { &self.thing(slot).unit } else { &units[units.partition_point(|unit| unit.slot < slot)] }
    }

    /// What a unit has in its row of a column, or what `of_thing` finds for a thing.
    fn cell<T: Copy>(&self, slot: Slot, column: &[T], of_thing: impl Fn(&Thing) -> T) -> T {
        if is_thing(slot) { of_thing(self.thing(slot)) } else { column[slot as usize - 1] }
    }

    fn unit_name(&self, slot: Slot) -> Option<String> {
        self.world.state().present_handle(slot).map(|unit| format!("{unit:?}"))
    }

    fn values(&self, names: &[Parameter], values: &[Saved]) -> String {
        let value = |(name, &value): (&Parameter, &Saved)| {
            let value = match value {
                Saved::Number(number) => Number(number).to_string(),
                Saved::Condition(holds) => holds.to_string(),
                Saved::Unit(unit) => or_none(self.unit_name(unit)),
                Saved::Place(at) => place(self, at),
            };
            format!(", {} {value}", name.name)
        };
        names.iter().zip(values).map(value).collect()
    }

    fn block(&self, block: &Block) -> String {
        let later = &self.names.laters[block.later as usize];
        format!("`after` {} of {}{}", later.place + 1, later.owner, self.values(&later.names, &block.values))
    }
}

impl Pair<'_> {
    fn same<'s, T: PartialEq>(
        &'s self,
        unit: Slot,
        field: impl fmt::Display,
        read: impl Fn(&'s Side<'_>) -> T,
        show: impl Fn(&Side<'_>, T) -> String,
    ) -> Same {
        let [a, b] = &self.0;
        let (ours, theirs) = (read(a), read(b));
        if ours == theirs {
            return Ok(());
        }
        let mut holders = self.0.iter().map(|side| side.world.state()).filter(|state| state.has_slot(unit));
        let unit = holders.find_map(|state| state.present_handle(unit));
        Err(Difference { unit, field: field.to_string(), values: [show(a, ours), show(b, theirs)] })
    }

    /// After this, both worlds have the same names and the same handles.
    fn outline(&self) -> Same {
        for (at, (kind, _)) in self.0[0].names.by_kind().into_iter().enumerate() {
            let [a, b] = self.0.each_ref().map(|side| side.names.by_kind()[at].1);
            let index = a.iter().zip(b).take_while(|(a, b)| a == b).count();
            let field = format_args!("name of {kind} {index}");
            self.same(0, field, |side| side.names.by_kind()[at].1.get(index), |_, name| or_none(name.cloned()))?;
        }
        self.same(0, "seed", |side| side.contents.seed, plain)?;
        self.same(0, "rate", |side| side.contents.rate, plain)?;
        self.same(0, "clock", |side| side.contents.clock, plain)?;
        self.same(
            0,
            "tick",
            |side| side.contents.tick,
            |_, phase| match phase {
                None => "over".to_owned(),
                Some(Phase::Every(at)) => {
                    format!("at the `every` blocks of unit {}, from {:?}", at.serial, (at.copy, at.every))
                }
                Some(Phase::Later) => "running `after` blocks".to_owned(),
                Some(Phase::Expiry) => "ending statuses".to_owned(),
            },
        )?;
        let [a, b] = self.0.each_ref().map(|side| side.world.state());
        let mut slots = (1..a.slot_count().max(b.slot_count())).chain(FIRST_THING..a.things_end().max(b.things_end()));
        slots.try_for_each(|slot| {
            let handle = |side: &Side<'_>| {
                let state = side.world.state();
                state.has_slot(slot).then(|| state.present_handle(slot)).flatten()
            };
            self.same(slot, "presence", handle, |_, unit| or_none(unit.map(|unit| format!("{unit:?}"))))
        })
    }

    fn unit(&self, slot: Slot) -> Same {
        let names = &self.0[0].names;
        let unit = |side: &Side<'_>| -> Unit { side.unit(slot).clone() };
        self.same(slot, "archetype", |side| &names.archetypes[usize::from(unit(side).archetype)], plain)?;
        for (pool, name) in names.pools.iter().enumerate() {
            let of_thing = |thing: &Thing| find(&thing.pools, pool as u16).unwrap_or(0);
            self.same(slot, name, |side| Number(side.cell(slot, &side.contents.pools[pool], of_thing)), plain)?;
        }
        self.same(slot, "life", |side| if unit(side).is_dead { "dead" } else { "alive" }, plain)?;
        self.same(slot, "place", |side| unit(side).place, place)?;
        for (link, name) in names.links.iter().enumerate() {
            let of_thing = |thing: &Thing| find(&thing.links, link as u16).unwrap_or(0);
            self.same(
                slot,
                name,
                |side| side.cell(slot, &side.contents.links[link], of_thing),
                |side, to| or_none(side.unit_name(to)),
            )?;
        }
        self.statuses(slot)?;
        self.cooldowns(slot)?;
        for (stat, name) in names.stats.iter().enumerate() {
            let show = |_: &Side<'_>, base: Option<i64>| {
                base.map_or("its archetype's base".to_owned(), |base| format!("base {}", Number(base)))
            };
            let of_thing = |thing: &Thing| find(&thing.bases, stat as u16);
            self.same(slot, name, |side| side.cell(slot, &side.contents.bases[stat], of_thing), show)?;
        }
        for (stat, name) in (0..).zip(&names.stats) {
            self.same(slot, name, |side| Number(side.world.state().cell(slot, stat)), plain)?;
        }
        self.same(slot, "place in unit order", |side| unit(side).serial, plain)?;
        self.same(
            slot,
            "beats",
            |side| unit(side).paces,
            |_, paces| format!("({})", beats(&paces).trim_start_matches(", ")),
        )?;
        self.same(slot, "age", |side| unit(side).age, |_, age| or_none(age.map(|age| format!("{age} ticks"))))
    }

    fn statuses(&self, slot: Slot) -> Same {
        let rows = self.0.each_ref().map(|side| side.contents.statuses_of(slot));
        let Some(key) = first_mismatch(rows, |row| (row.status, row.place)) else { return Ok(()) };
        let read = |side: &Side<'_>| {
            side.contents.statuses_of(slot).iter().find(|row| (row.status, row.place) == key).cloned()
        };
        self.same(slot, &self.0[0].names.statuses[usize::from(key.0)], read, |side, row| {
            or_none(row.map(|row| {
                let (stacks, power, source) = (row.stacks, Number(row.power), or_none(side.unit_name(row.source)));
                let names = side.names.values.get(usize::from(row.status)).map_or(&[][..], Vec::as_slice);
                let rest = [
                    row.is_source_gone.then(|| " that has gone".to_owned()),
                    (row.place > 0).then(|| format!(", copy {}", row.place + 1)),
                    Some(side.values(names, &row.values)),
                    row.left.map(|left| format!(", {}", time(left))),
                    row.has_started.then(|| ", its turn started".to_owned()),
                    row.age.map(|age| format!(", {age} ticks old")),
                    Some(beats(&row.paces)),
                    row.block.as_ref().map(|block| format!(", tied to {}", side.block(block))),
                ];
                format!(
                    "(stacks {stacks}, power {power}, source {source}{})",
                    String::from_iter(rest.into_iter().flatten())
                )
            }))
        })
    }

    fn homes(&self) -> Same {
        let [a, b] = self.0.each_ref().map(|side| &side.contents.things.homes);
        let at = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let Some(thing) = a.get(at).into_iter().chain(b.get(at)).min_by_key(|home| (home.owner, home.zone)) else {
            return Ok(());
        };
        let read = |side: &Side<'_>| {
            let homes = &side.contents.things.homes;
            let at = homes.iter().position(|home| home.thing == thing.thing)?;
            let before =
                homes[..at].iter().rev().take_while(|own| (own.owner, own.zone) == (homes[at].owner, homes[at].zone));
            Some((homes[at].clone(), before.count()))
        };
        self.same(thing.thing, "owner and zone", read, |side, home| {
            or_none(home.map(|(home, before)| {
                let zone =
                    home.zone.map(|zone| format!(", number {} in {}", before + 1, side.names.zones[usize::from(zone)]));
                let age = home.age.map(|age| format!(", for {age} ticks")).unwrap_or_default();
                format!(
                    "({}{}{age}{})",
                    or_none(side.unit_name(home.owner)),
                    zone.unwrap_or_default(),
                    beats(&home.paces)
                )
            }))
        })
    }

    fn waiting(&self) -> Same {
        let [a, b] = self.0.each_ref().map(|side| &side.contents.waiting);
        let at = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let holder = a.get(at).or(b.get(at)).map_or(0, |row| row.holder);
        self.same(
            holder,
            format_args!("waiting block {}", at + 1),
            |side| side.contents.waiting.get(at),
            |side, row| {
                or_none(row.map(|row| {
                    format!(
                        "({}, for {}, {})",
                        side.block(&row.block),
                        or_none(side.unit_name(row.holder)),
                        time(row.left)
                    )
                }))
            },
        )
    }

    fn cooldowns(&self, slot: Slot) -> Same {
        let rows = self.0.each_ref().map(|side| side.contents.cooldowns_of(slot));
        let Some(ability) = first_mismatch(rows, |row| row.ability) else { return Ok(()) };
        let read =
            |side: &Side<'_>| Some(side.contents.cooldowns_of(slot).iter().find(|row| row.ability == ability)?.left);
        let name = &self.0[0].names.abilities[usize::from(ability)];
        self.same(slot, format_args!("cooldown of {name}"), read, |_, left| or_none(left.map(time)))
    }

    fn facts(&self) -> Same {
        for (fact, name) in self.0[0].names.facts.iter().enumerate() {
            let field = |(from, to)| {
                let [from, to] = [from, to].map(|unit| self.0[0].unit_name(unit).unwrap_or_else(|| "any".to_owned()));
                format!("fact({name}, {from}, {to})")
            };
            self.same(0, field((0, 0)), |side| Number(side.contents.facts[fact].usual), plain)?;
            let rows = self.0.each_ref().map(|side| &side.contents.facts[fact].pairs[..]);
            if let Some(pair) = first_mismatch(rows, |row| row.0) {
                let read = |side: &Side<'_>| side.contents.facts[fact].pairs.iter().find(|row| row.0 == pair).copied();
                self.same(0, field(pair), read, |_, row| or_none(row.map(|row| Number(row.1).to_string())))?;
            }
        }
        Ok(())
    }

    fn counters(&self) -> Same {
        self.same(0, "step limit", |side| side.contents.step_limit, plain)?;
        let work_limit = |side: &Side<'_>| side.contents.work_limit;
        self.same(0, "work limit", work_limit, |_, work| {
            work.map_or("the default".to_owned(), |work| work.to_string())
        })?;
        self.same(0, "unit limit", |side| side.contents.unit_limit, plain)?;
        self.same(0, "units made", |side| side.contents.last_serial, plain)?;
        let next_handles = |side: &Side<'_>| {
            let (contents, things) = (&side.contents, &side.contents.things);
            let lists = [(0, &contents.free, &contents.generations), (FIRST_THING, &things.free, &things.generations)];
            Vec::from_iter(lists.into_iter().flat_map(|(first, free, generations)| {
                let reused = free
                    .iter()
                    .rev()
                    .map(move |&slot| (slot, generations[(slot - first) as usize - 1].wrapping_add(1)));
                reused.chain([(first + generations.len() as Slot + 1, contents.first_generation)])
            }))
        };
        let [a, b] = self.0.each_ref().map(next_handles);
        let at = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
        let show =
            |_: &Side<'_>, next: Option<(Slot, u32)>| or_none(next.map(|own| format!("unit#{}.{:x}", own.0, own.1)));
        self.same(0, format_args!("handle of new unit {}", at + 1), |side| next_handles(side).get(at).copied(), show)?;
        self.same(0, "draws", |side| side.contents.stream, |_, stream| format!("{stream:#x}"))
    }
}
