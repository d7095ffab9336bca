//! The arrows between the crates point one way.

use std::process::Command;

use serde_json::Value;

/// What each of these crates depends on when a game builds it: everything but its dev-dependencies.
fn dependencies<const N: usize>(names: [&str; N]) -> [Vec<String>; N] {
    let arguments = ["metadata", "--format-version", "1", "--no-deps", "--offline"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    names.map(|name| {
        let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == name).unwrap();
        let built = package["dependencies"].as_array().unwrap().iter().filter(|dependency| dependency["kind"] != "dev");
        built.map(|dependency| dependency["name"].as_str().unwrap().to_owned()).collect()
    })
}

fn starting<'a>(names: &'a [String], prefixes: &[&str]) -> Vec<&'a str> {
    names.iter().map(String::as_str).filter(|name| prefixes.iter().any(|prefix| name.starts_with(prefix))).collect()
}

#[test]
fn the_vm_stands_alone_and_the_compiler_and_jit_need_only_it() {
    let [vm, compiler, jit, sim] = dependencies(["ledger-vm", "ledger-compiler", "ledger-jit", "ledger-sim"]);
    assert_eq!(starting(&vm, &["ledger", "lalrpop", "cranelift", "rayon"]), [""; 0]);
    assert_eq!(starting(&compiler, &["ledger", "cranelift"]), ["ledger-vm"]);
    assert_eq!(starting(&jit, &["ledger", "lalrpop"]), ["ledger-vm"]);
    assert_eq!(starting(&sim, &["ledger", "clap"]), ["ledger-compiler", "ledger-jit", "ledger-vm"]);
}
