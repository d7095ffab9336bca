//! What the rules say of an ability, a status or an archetype, with no world at hand.

use super::{Bundle, TargetKind};
use crate::format::{Catalog, Definition, Instr, Location, Reg};
use crate::{AbilityId, ArchetypeId, Duration, Error, Id, Number, PoolId, StatId, StatusId, TagId};
use crate::{hashing::absorb_bytes, state::Timer, wire::Writer};

/// A value in the rules, which may be an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written<T> {
    /// It is the same for every order.
    Fixed(T),
    /// It is worked out for each; [`World::quote`](crate::World::quote) has it.
    Varies,
}

/// An ability's head, as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AbilityInfo {
    /// Its tags, with their ancestors.
    pub tags: Vec<TagId>,
    /// What it must be aimed at.
    pub target: TargetKind,
    /// Its `within`.
    pub range: Option<Written<Number>>,
    /// Its `cost` lines, the actor's own first.
    pub costs: Vec<CostLine>,
    /// Its `cooldown`.
    pub cooldown: Option<Written<Duration>>,
}

/// A `cost` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CostLine {
    /// Its pool.
    pub pool: PoolId,
    /// Its amount, as the pool takes it.
    pub amount: Written<Number>,
    /// Whether it names who pays, who may be another than the actor.
    pub has_payer: bool,
}

/// A status's head.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatusInfo {
    /// Its tags, with their ancestors and its own name.
    pub tags: Vec<TagId>,
    /// The most stacks that a copy can have.
    pub most_stacks: u32,
    /// Its `lasts`, if that is a count.
    pub duration: Option<Duration>,
    /// Whether it `lasts until` a turn starts or ends. With neither this nor a duration, it stays until it is removed.
    pub waits_for_turn: bool,
}

/// An archetype, with all that it inherits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArchetypeInfo {
    /// Its tags, with their ancestors.
    pub tags: Vec<TagId>,
    /// Each stat that it has a `base` line for. The others start at 0.
    pub bases: Vec<(StatId, Number)>,
    /// What it grants, in a `while` or not, or lends as a thing; in declaration order.
    pub grants: Vec<AbilityId>,
}

impl Bundle {
    fn ids<I: Id>(&self, indexes: impl IntoIterator<Item = u16>) -> Vec<I> {
        indexes.into_iter().map(|index| self.program.id(index)).collect()
    }

    /// An ability's tags, target, range, costs and cooldown.
    pub fn ability_info(&self, ability: AbilityId) -> Result<AbilityInfo, Error> {
        let (program, declared) = (&self.program, self.program.ability(self.program.index(ability)?));
        let function = program.function(declared.function);
        fn written<T>(constant: Option<i64>, read: impl FnOnce(i64) -> T) -> Written<T> {
            constant.map_or(Written::Varies, |value| Written::Fixed(read(value)))
        }
        let constant = |reg: Reg| function.constant(reg).map(|own| own.value);
        let cost = |(pool, amount): (u16, Reg), has_payer| CostLine {
            pool: program.id(pool),
            amount: written(constant(amount), |amount| Number(program.pool(pool).portion(amount))),
            has_payer,
        };
        let bills = function.bills.iter().map(|bill| cost((bill.pool, bill.amount), true));
        Ok(AbilityInfo {
            tags: self.ids(declared.tags.iter().copied()),
            target: self.target_kind(ability)?,
            range: function.code.iter().find_map(|instr| match *instr {
                Instr::Reach { within, .. } => Some(written(constant(within), Number)),
                _ => None,
            }),
            costs: declared.costs.iter().map(|&own| cost(own, false)).chain(bills).collect(),
            cooldown: declared.cooldown.map(|span| {
                let left = |amount| Timer::after(program, 0, amount, span.unit)?.left(0);
                written(constant(span.amount), |amount| left(amount).unwrap_or(Duration::Ticks(0)))
            }),
        })
    }

    /// A status's tags, most stacks and duration.
    pub fn status_info(&self, status: StatusId) -> Result<StatusInfo, Error> {
        let index = self.program.index(status)?;
        let declared = self.program.status(index);
        Ok(StatusInfo {
            tags: self.ids(self.program.status_rules[usize::from(index)].tags.ids()),
            most_stacks: declared.stacks,
            duration: Timer::lasting(declared.lasts, 0).left(0),
            waits_for_turn: declared.lasts.is_until(),
        })
    }

    /// An archetype's tags, bases and grants.
    pub fn archetype_info(&self, archetype: ArchetypeId) -> Result<ArchetypeInfo, Error> {
        let (program, index) = (&self.program, self.program.index(archetype)?);
        let grants = std::collections::BTreeSet::from_iter(program.catalog.grants_of(index.into()));
        Ok(ArchetypeInfo {
            tags: self.ids(program.archetype_rules[usize::from(index)].tags.ids()),
            bases: program
                .archetype(index)
                .bases
                .iter()
                .map(|&(stat, base)| (program.id(stat), Number::from_raw(base)))
                .collect(),
            grants: self.ids(grants),
        })
    }

    /// Each `const` with its value, in declaration order.
    pub fn constants(&self) -> impl ExactSizeIterator<Item = (&str, Number)> {
        self.program.catalog.constants.iter().map(|(name, value)| (name.as_str(), Number::from_raw(*value)))
    }

    /// The value of the `const` of this name.
    pub fn constant(&self, name: &str) -> Result<Number, Error> {
        self.constants().find(|own| own.0 == name).map(|own| own.1).ok_or_else(|| Error::UnknownConstant(name.into()))
    }

    /// A hash of the compiled rules, for peers to compare before they play. It finds accidents, not cheats.
    ///
    /// Comments, layout, the names of files, titles, texts and notes are left out. The words of a `requires` count, since ids go by
    /// them. Rules that mean the same may still differ in it, as when two releases have compiled them.
    pub fn fingerprint(&self) -> u64 {
        let (files, descriptions, sources) = Default::default();
        let mut rules = Catalog { files, descriptions, sources, ..self.program.catalog.clone() };
        rules.visit_locations(|location| *location = Location::default());
        let bands = rules.functions.iter_mut().flat_map(|own| &mut own.tables).flat_map(|table| &mut table.bands);
        bands.flat_map(|band| &mut band.terms).for_each(|term| term.text.clear());
        let held = rules
            .statuses
            .iter_mut()
            .map(|own| &mut own.rules)
            .chain(rules.lendings.iter_mut().map(|own| &mut own.rules));
        let all = rules.archetypes.iter_mut().map(|own| &mut own.rules).chain(held);
        all.flat_map(|own| &mut own.conditions).for_each(|own| own.text.clear());
        // A game may ask for a formula that no rule's code holds, and that may look up a table's column.
        rules.definitions.retain(|own| own.text.starts_with("formula") || own.name.contains('.'));
        for Definition { text, .. } in &mut rules.definitions {
            *text = text.lines().filter_map(|line| line.split('#').next()).flat_map(str::split_whitespace).collect();
        }
        absorb_bytes(0, &Writer::write_all(&rules, 0).bytes)
    }
}
