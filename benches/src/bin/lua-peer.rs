//! Measures the Lua that this was built with, and prints a line for each workload for `compare` to read. A program can
//! link only one Lua, which is why this is apart.

use ledger_benches::{Workload, lua, measure::measure};

fn main() {
    for workload in Workload::ALL {
        let Some(contender) = lua::contender(workload) else { continue };
        let result = measure(&mut [contender], workload.units() as u64, 100)[0];
        println!("{} {} {} {} {}", lua::NAME, workload.name(), result.rate, result.damage, result.damage_error);
    }
}
