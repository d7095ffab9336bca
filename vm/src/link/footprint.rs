//! What an instruction may write. Forecasts leave work out on the strength of this, so debug builds check every real
//! write against it.

use super::layout::{Column, Layout, LinkAt};
use crate::format::{Access, Instr, Operand};

/// The most that an instruction writes of its [`subject`](Instr::subject), leaving aside the blocks that it sets off
/// and the copies that end with their source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writes {
    Nothing,
    /// These cells, from which nothing is computed. It sets nothing off.
    Cells([Column; 2]),
    Cooldowns,
    Place,
    /// Anything of that unit, which it may kill.
    Unit,
    /// Which units there are to be found, and on which sides.
    World,
}

impl Layout {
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
