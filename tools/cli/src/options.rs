//! Options that several commands share.

use clap::ValueEnum;
use ledger_sim::Engine;

use crate::status::Fault;

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum EngineOption {
    /// Interpret, and compile the rules that grow hot
    #[default]
    Auto,
    /// Only interpret
    Interp,
    /// Compile rules to native code at once
    Jit,
}

impl EngineOption {
    pub fn engine(self) -> Result<Engine, Fault> {
        match self {
            Self::Auto => Ok(Engine::Auto),
            Self::Interp => Ok(Engine::Interpreter),
            Self::Jit if Engine::HAS_JIT => Ok(Engine::Jit),
            Self::Jit => Err(Fault::usage("this ledger was built without its `jit` feature; use --engine interp")),
        }
    }
}
