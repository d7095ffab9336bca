//! What an instruction may write. Forecasts leave work out on the strength of this, so debug builds check every real
//! write against it.

use std::sync::Arc;

use super::layout::{Column, Layout, LinkAt, Max};
use crate::format::{Access, Catalog, Instr, Operand};

/// The most that an instruction writes of its [`subject`](Instr::subject), leaving aside the blocks that it sets off
/// and the copies that end with their source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writes {
    Nothing,
    /// These cells, from which nothing is computed. It sets nothing off.
    Cells([Column; 2]),
    Cooldowns,
    Place,
    /// Anything of that unit but its inert columns, and it may kill it.
    Unit,
    /// Which units there are to be found, and on which sides.
    World,
}

impl Layout {
    /// For each column, whether only the [`Writes::Cells`] that name it can change it.
    pub(super) fn inert_columns(&self, catalog: &Catalog) -> Arc<[bool]> {
        let mut is_inert = vec![false; self.columns];
        is_inert.iter_mut().zip(&catalog.stats).for_each(|(own, stat)| *own = stat.formula.is_none());
        self.pools.iter().for_each(|pool| is_inert[usize::from(pool.column)] = matches!(pool.max, Max::Constant(_)));
        let (pool, functions) = (|index: u16| self.pools[usize::from(index)].column, &catalog.functions);
        let modified = catalog.all_rules().flat_map(|rules| &rules.modifiers).map(|own| own.stat);
        let costs = catalog.abilities.iter().flat_map(|own| &own.costs).map(|cost| pool(cost.0));
        let bills = functions.iter().flat_map(|own| &own.bills).map(|bill| pool(bill.pool));
        let settling = functions.iter().flat_map(|own| &own.code).filter(|instr| self.writes(instr) == Writes::Unit);
        let settling =
            settling.filter_map(|instr| instr.operand(Operand::Stat).or(instr.operand(Operand::Pool).map(pool)));
        let changed =
            modified.chain(costs).chain(bills).chain(settling).chain(self.damage.iter().map(|own| own.column));
        changed.for_each(|column| is_inert[usize::from(column)] = false);
        is_inert.into()
    }

    pub fn writes(&self, instr: &Instr) -> Writes {
        let index = |kind| usize::from(instr.operand(kind).unwrap_or(0));
        let unless_read = |cells: [Column; 2]| {
            if self.readers[usize::from(cells[0])].is_empty() { Writes::Cells(cells) } else { Writes::Unit }
        };
        match instr.access() {
            Access::Registers | Access::ReadsStat | Access::ReadsUnit | Access::ReadsSpace => Writes::Nothing,
            Access::ReadsTime | Access::ReadsMembers | Access::Queues => Writes::Nothing,
            Access::SetsPool if self.pools[index(Operand::Pool)].is_life => Writes::Unit,
            Access::SetsPool | Access::RaisesPool => unless_read([self.pools[index(Operand::Pool)].column; 2]),
            Access::SetsBase => unless_read([index(Operand::Stat) as Column, self.bases[index(Operand::Stat)]]),
            Access::SetsLink => match self.links[index(Operand::Link)] {
                LinkAt::Column(column) => Writes::Cells([column; 2]),
                LinkAt::Side => Writes::World,
            },
            Access::Moves => Writes::Place,
            Access::Resets => Writes::Cooldowns,
            Access::Pays | Access::Damages | Access::Applies | Access::Removes => Writes::Unit,
            Access::SetsCopies | Access::Schedules => Writes::Unit,
            Access::Populates => Writes::World,
        }
    }
}
