//! TEMPORARY: stands in for two methods until the VM has them, and goes then.

pub trait Pending {
    fn set_horizon(&mut self, _: u64) {}
    fn is_cancelled(&self) -> bool {
        false
    }
}
impl Pending for ledger_vm::Forecaster {}
impl Pending for ledger_vm::Outcome {}
