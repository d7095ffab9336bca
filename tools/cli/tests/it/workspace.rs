//! The arrows between the crates point one way, and so do those between the modules of each.

mod modules;

use std::{fs, path::Path, process::Command};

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

/// The library's sources under `folder`, each named from `src`. A program is a crate of its own.
fn sources(folder: &Path, prefix: &str) -> Vec<(String, String)> {
    let read = |entry: fs::DirEntry| {
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if name == "bin" || name == "main.rs" => Vec::new(),
            Some("rs" | "lalrpop") => vec![(name, fs::read_to_string(path).unwrap())],
            _ if path.is_dir() => sources(&path, &format!("{name}/")),
            _ => Vec::new(),
        }
    };
    fs::read_dir(folder).unwrap().map(Result::unwrap).flat_map(read).collect()
}

#[test]
fn no_crate_has_a_cycle_among_its_modules() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut crates = ["vm", "compiler", "jit", "benches", "tests/trust"].map(String::from).to_vec();
    for folder in ["tools", "hosts"] {
        let entries = fs::read_dir(root.join(folder)).unwrap().map(Result::unwrap);
        let libraries = entries.filter(|entry| entry.path().join("src/lib.rs").exists());
        crates.extend(libraries.map(|entry| format!("{folder}/{}", entry.file_name().display())));
    }
    let mut found = Vec::new();
    for name in &crates {
        let cycles = modules::cycles(&sources(&root.join(name).join("src"), ""));
        found.extend(cycles.iter().map(|cycle| format!("{name}: {cycle}")));
    }
    assert!(found.is_empty(), "modules use each other:\n{}", found.join("\n"));
}

#[test]
fn a_cycle_is_found_however_its_paths_are_written() {
    let cycles = |b: &str| {
        let root = "mod a; mod b; mod c; pub use a::{inner::Thing as Renamed}; pub fn start() { c::run() }";
        let files =
            [("lib.rs", root), ("a/inner.rs", "use super::super::b;"), ("b.rs", b), ("c.rs", "use crate::b::B;")];
        Vec::from_iter(modules::cycles(&files.map(|(path, text)| (path.to_owned(), text.to_owned()))))
    };
    for b in [
        "use crate::a::inner;",
        "use crate::{b::B, Renamed};",
        "fn f() { println!(\"{}\", super::Renamed::new()) }",
        "mod inner { use super::super::a; }",
    ] {
        assert_eq!(cycles(b), ["a -> b -> a"], "{b}");
    }
    assert_eq!(cycles("use crate::start;"), ["b -> lib -> c -> b"]);
    let in_a_folder =
        [("a/mod.rs", "mod x; mod y; use y::Y;"), ("a/x.rs", "use super::Y;"), ("a/y.rs", "use crate::a::x;")];
    let found = modules::cycles(&in_a_folder.map(|(path, text)| (path.to_owned(), text.to_owned())));
    assert_eq!(Vec::from_iter(found), ["x -> y -> x"]);
    for b in ["// crate::a", "mod inner { use super::a; }", "#[cfg(test)] mod tests { use crate::a; }"] {
        assert_eq!(cycles(b), [""; 0], "{b}");
    }
}
