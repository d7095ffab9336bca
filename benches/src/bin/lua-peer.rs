//! Measures the Lua that this was built with, and prints a line for each workload for `compare` to read. A program can
//! link only one Lua, which is why this is apart.

use std::time::Duration;

use ledger_benches::{
    Workload, lua,
    measure::{Mean, Measurement, measure},
};

fn main() {
    for workload in Workload::ALL {
        let Some(contender) = lua::contender(workload) else { continue };
        let measured = measure(workload, &mut [workload.by_hand(workload.size()), contender], Duration::from_secs(5));
        let Measurement { rate, spread: [low, high], ratio, work, .. } = &measured[1];
        let Mean { value, error } = work[0];
        println!("{} {} {rate} {low} {high} {ratio} {value} {error}", lua::NAME, workload.name());
    }
}
