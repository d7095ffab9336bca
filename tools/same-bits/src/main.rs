//! Reads the war's bundle from standard input, plays it, and prints the result.

use std::{
    error::Error,
    io::{self, Read},
};

use ledger_vm::Bundle;

fn main() -> Result<(), Box<dyn Error>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    println!("{}", ledger_same_bits::play_through_saves(&Bundle::load(&bytes)?)?);
    Ok(())
}
