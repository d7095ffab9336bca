//! Ledger's virtual machine for JavaScript. The comments on what is exported become those of its TypeScript types.

#[path = "../../arguments.rs"]
mod arguments;
mod bundle;
mod inputs;
mod outputs;
mod world;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("../types.d.ts");
