//! Which column holds what, and what must be recomputed when it changes.
//!
//! The stats' values come first, then the pools' amounts, then whichever bases, maxes and links need room of their own.

use super::auras::{AuraReads, Concern};
use crate::format::{Catalog, Follows, Function, FunctionId, Instr, Operand};
use crate::math::{self, Word};
use crate::verify::{Role, dependency_order};

/// An index into a world's columns.
pub type Column = u16;

/// The most pairs of something that is read and a stat that has to follow it. Only a `while` makes them multiply.
const MOST_READERS: usize = 1 << 23;

/// Where a pool's max comes from.
#[derive(Clone, Copy, Debug)]
pub enum Max {
    /// It is the same for every unit, and already within the pool's bounds.
    Constant(i64),
    /// It is a stat's value, once that is brought within the pool's bounds.
    Stat(Column),
    /// It is computed, and kept in this column.
    Kept(Column),
}

/// Where a link is kept.
#[derive(Clone, Copy, Debug)]
pub enum LinkAt {
    /// It is the allegiance, which is in the unit's header.
    Side,
    Column(Column),
}

/// Whether anything must be recomputed when what a pool holds changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Settles {
    Never,
    /// Only a unit's own rules read it, so only for the units that have such a one.
    IfModified,
    Always,
}

#[derive(Clone, Copy, Debug)]
pub struct PoolLayout {
    pub index: u16,
    pub column: Column,
    pub max: Max,
    pub whole: bool,
    pub is_life: bool,
    pub settles: Settles,
}

impl PoolLayout {
    /// An amount as this pool takes it: held at 0 or more, and cut if the pool is whole.
    pub fn portion<W: Word>(&self, amount: W) -> W {
        let amount = amount.at_least(0);
        if self.whole { math::cut(amount) } else { amount }
    }

    /// A unit's max. `read` gives one of its cells, or for `None` whether it isn't gone.
    pub fn max<W: Word>(&self, read: impl FnOnce(Option<Column>) -> W) -> W {
        match self.max {
            Max::Constant(max) => read(None).times(max),
            Max::Stat(column) => self.portion(read(Some(column))),
            Max::Kept(column) => read(Some(column)),
        }
    }
}

pub struct Layout {
    pub columns: usize,
    /// The column of each stat's base. Where nothing can set base and value apart, it is the value's column.
    pub bases: Vec<Column>,
    pub pools: Vec<PoolLayout>,
    pub links: Vec<LinkAt>,
    /// The first of the columns that hold a bit for each stat whose base is no longer its archetype's to change.
    pub overrides: Column,
    pub life: Option<Column>,
    /// The pools that `deal` drains, in order.
    pub damage: Vec<PoolLayout>,
    pub has_pool_modifiers: bool,
    /// The columns of the stats and pools, each after all that it reads. A *rank* is an index into this.
    pub order: Vec<Column>,
    pub ranks: Vec<u16>,
    /// The columns that have to be computed for a new unit.
    pub computed: Vec<Column>,
    /// For each stat's and pool's column, the columns that are computed from it.
    pub readers: Vec<Vec<Column>>,
    /// For each tag, the columns that are computed from it or from the stacks of the status of that name.
    pub tag_readers: Vec<Vec<Column>>,
    /// The same for the size of each zone.
    pub zone_readers: Vec<Vec<Column>>,
    pub auras: AuraReads,
}

impl Layout {
    /// The columns that only things have: the slot of the owner, and which of its [lists](crate::state::Zones) holds the thing.
    pub fn thing_columns(&self) -> [Column; 2] {
        [0, 1].map(|extra| self.columns as Column + extra)
    }

    pub(super) fn new(catalog: &Catalog, roles: &[Role]) -> Result<Self, String> {
        let mut pairs = 0;
        let first_pool = catalog.stats.len() as Column;
        let values = catalog.stats.len() + catalog.pools.len();
        let mut readers = vec![Vec::new(); values];
        let mut tag_readers = vec![Vec::new(); catalog.tag_count()];
        let mut zone_readers = vec![Vec::new(); catalog.zones.len()];
        let mut is_derived = vec![false; values];
        let mut settles = vec![Settles::Never; catalog.pools.len()];
        for (id, columns) in derivations(catalog, roles) {
            columns.iter().for_each(|&column| is_derived[usize::from(column)] = true);
            let is_modifier = catalog.stats.get(usize::from(columns[0])).is_some_and(|stat| stat.formula != Some(id));
            let mut read = Vec::new();
            for instr in &catalog.functions[id as usize].code {
                if let Instr::Pool { pool, unit, .. } = *instr {
                    let settles = &mut settles[usize::from(pool)];
                    *settles = if is_modifier && unit == crate::format::input::HOLDER {
                        Settles::IfModified
                    } else {
                        Settles::Always
                    }
                    .max(*settles);
                }
                read.extend(instr.operands().filter_map(|(kind, index)| match kind {
                    Operand::Stat => Some((0, index)),
                    Operand::Pool => Some((0, first_pool + index)),
                    Operand::Status => Some((1, catalog.tag_of_status(index))),
                    Operand::Tag => Some((1, index)),
                    Operand::Zone => Some((2, index)),
                    _ => None,
                }));
            }
            read.sort_unstable();
            read.dedup();
            pairs += read.len() * columns.len();
            if pairs > MOST_READERS {
                return Err("its `while`s read too much for the stats that they modify".to_owned());
            }
            for (kind, index) in read {
                [&mut readers, &mut tag_readers, &mut zone_readers][kind][usize::from(index)].extend(&columns);
            }
        }
        let auras = AuraReads::new(catalog);
        for ((column, settles), &is_of_others) in (first_pool..).zip(&mut settles).zip(&auras.pools_of_others) {
            if auras.of_column(column) != Concern::None {
                *settles = if is_of_others { Settles::Always } else { Settles::IfModified }.max(*settles);
            }
        }
        for list in readers.iter_mut().chain(&mut tag_readers).chain(&mut zone_readers) {
            list.sort_unstable();
            list.dedup();
        }
        let order = dependency_order(&readers).ok_or("a stat or pool depends on itself")?;
        let mut ranks = vec![0; values];
        for (rank, &column) in (0..).zip(&order) {
            ranks[usize::from(column)] = rank;
        }

        let mut next = values as Column;
        let mut add_column = || {
            next += 1;
            next - 1
        };
        let bases = (0..).zip(&catalog.stats).map(|(column, stat)| {
            let is_plain = !is_derived[usize::from(column)] && !stat.whole && stat.min.or(stat.max).is_none();
            if is_plain { column } else { add_column() }
        });
        let bases: Vec<Column> = bases.collect();
        let pools = (first_pool..).zip(&catalog.pools).map(|(column, pool)| {
            let index = column - first_pool;
            let (is_life, settles) = (catalog.damage.last() == Some(&index), settles[usize::from(index)]);
            let layout = |max| PoolLayout { index, column, max, whole: pool.whole, is_life, settles };
            let function = &catalog.functions[pool.max as usize];
            layout(match (constant_result(function), &function.code[..]) {
                (Some(max), _) => Max::Constant(layout(Max::Constant(0)).portion(math::stored(max))),
                // One that follows its max needs the old one.
                (_, &[Instr::Stat { to, stat, .. }, Instr::Return { value }])
                    if to == value && pool.follows == Follows::Stays =>
                {
                    Max::Stat(stat)
                }
                _ => Max::Kept(add_column()),
            })
        });
        let pools: Vec<PoolLayout> = pools.collect();
        let computed_stats = (0..first_pool).filter(|&stat| bases[usize::from(stat)] != stat);
        let computed_maxes = pools.iter().filter(|pool| matches!(pool.max, Max::Kept(_))).map(|pool| pool.column);
        let computed = computed_stats.chain(computed_maxes).collect();
        let links = (0..catalog.links.len() as u16)
            .map(|link| if catalog.allegiance == Some(link) { LinkAt::Side } else { LinkAt::Column(add_column()) })
            .collect();
        Ok(Self {
            columns: usize::from(next) + catalog.stats.len().div_ceil(64),
            bases,
            damage: catalog.damage.iter().map(|&pool| pools[usize::from(pool)]).collect(),
            has_pool_modifiers: settles.contains(&Settles::IfModified),
            pools,
            links,
            overrides: next,
            life: catalog.damage.last().map(|&pool| first_pool + pool),
            order,
            ranks,
            computed,
            readers,
            tag_readers,
            zone_readers,
            auras,
        })
    }

    /// The column and the bit that say whether a stat's base has been overridden.
    pub fn override_bit(&self, stat: u16) -> (Column, i64) {
        (self.overrides + stat / 64, 1 << (stat % 64))
    }
}

/// Each function that stats or maxes are computed from, with their columns. A `while` counts for each modifier in it.
fn derivations(catalog: &Catalog, roles: &[Role]) -> Vec<(FunctionId, Vec<Column>)> {
    let own = (0..)
        .zip(roles)
        .filter_map(|(id, role)| if let Role::Derives(column) = *role { Some((id, column)) } else { None });
    let conditions = catalog.all_rules().flat_map(|rules| {
        rules
            .modifiers
            .iter()
            .filter_map(|own| Some((rules.conditions[usize::from(own.condition?)].function, own.stat)))
    });
    let mut pairs: Vec<(FunctionId, Column)> = own.chain(conditions).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs.chunk_by(|a, b| a.0 == b.0).map(|pairs| (pairs[0].0, pairs.iter().map(|pair| pair.1).collect())).collect()
}

/// What an expression gives, if that is a constant.
pub fn constant_result(function: &Function) -> Option<i64> {
    let Instr::Return { value } = function.code[0] else { return None };
    Some(function.constant(value)?.value)
}
