//! Every host offers what Rust does. This reads their sources for a call of each function.

use std::{fs, path::Path};

use ledger_vm::EventKind;

/// Hosts get these from `notes`, `drain_traced` and `apply_with`. The last is for Ledger's own tools.
const ONLY_IN_RUST: &[&str] = &["note", "drain_events", "apply", "listing", "unit_count"];

/// Each host, and what it alone has no use for.
const HOSTS: [(&str, &[&str]); 2] = [("hosts/c/src", &["odds", "parameters"]), ("hosts/godot/src", &["odds"])];

/// What the hosts call the things that have those methods.
const RECEIVERS: &[&str] =
    &["world.", "bundle.", "bundle().", "rules.", "forecaster.", "formulas.", "World::", "Bundle::", "Forecaster::"];

/// C# has the enum's own names, `Outcome.IsRefused` and `ledger_unit_apply_with` in place of these.
const ONLY_IN_C: &[&str] = &["ledger_refusal_name", "ledger_is_refused", "ledger_unit_apply"];

/// The written files in a folder and those within it, as one text.
fn sources(folder: &str, extension: &str) -> String {
    let mut waiting = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)];
    let mut text = String::new();
    while let Some(path) = waiting.pop() {
        let name = path.file_name().unwrap().to_string_lossy();
        if path.is_dir() {
            waiting.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if name.ends_with(extension) && !name.contains(".g.") {
            text += &fs::read_to_string(&path).unwrap();
        }
    }
    text
}

/// The public methods of the types that a game holds.
fn rust_methods() -> Vec<String> {
    let (text, mut methods) = (sources("vm/src", ".rs") + &sources("compiler/src", ".rs"), Vec::new());
    let (mut is_offered, mut is_hidden) = (false, false);
    for line in text.lines() {
        if line.starts_with("impl") {
            is_offered =
                ["World", "Bundle", "Forecaster", "Formulas"].iter().any(|own| line == format!("impl {own} {{"));
        }
        is_hidden |= line.contains("#[doc(hidden)]") && line.starts_with(' ');
        if line.contains(" fn ") && !std::mem::take(&mut is_hidden) && is_offered {
            methods
                .extend(line.strip_prefix("    pub fn ").map(|rest| rest.split(['(', '<']).next().unwrap().to_owned()));
        }
    }
    methods
}

#[test]
fn c_and_godot_call_each_method_of_rust() {
    let methods = rust_methods();
    assert!(methods.len() > 100, "only {} were found", methods.len());
    let mut lacking = Vec::new();
    for (host, needless) in HOSTS {
        // A chain of calls may be broken over lines.
        let text = String::from_iter(sources(host, ".rs").split_whitespace());
        let is_called = |name: &str| {
            RECEIVERS
                .iter()
                .any(|own| ["(", "::<", ",", ")"].iter().any(|end| text.contains(&format!("{own}{name}{end}"))))
        };
        let missing = methods
            .iter()
            .filter(|name| ![ONLY_IN_RUST, needless].concat().contains(&name.as_str()) && !is_called(name));
        lacking.extend(missing.map(|name| format!("{host} lacks `{name}`")));
    }
    assert!(lacking.is_empty(), "{}", lacking.join("\n"));
}

#[test]
fn csharp_calls_each_function_of_c() {
    let (header, text) = (sources("hosts/c/include", ".h"), sources("hosts/csharp/Ledger", ".cs"));
    let declarations = header.lines().filter(|line| line.starts_with(char::is_alphabetic));
    let functions = Vec::from_iter(declarations.filter_map(|line| Some(&line[line.find("ledger_")?..line.find('(')?])));
    assert!(functions.len() > 100, "only {} were found", functions.len());
    let lacking = functions.into_iter().filter(|name| !ONLY_IN_C.contains(name) && !text.contains(&format!("{name}(")));
    assert_eq!(Vec::from_iter(lacking), [""; 0], "C# lacks these");
}

#[test]
fn each_host_has_each_kind_of_event() {
    let hosts = [
        ("hosts/c/src", ".rs", "Event::{} {"),
        ("hosts/godot/src", ".rs", "Event::{} {"),
        ("hosts/csharp/Ledger", ".cs", "=> new {}("),
    ];
    for (host, extension, form) in hosts {
        let text = sources(host, extension);
        for kind in EventKind::ALL {
            assert!(text.contains(&form.replace("{}", &format!("{kind:?}"))), "{host} lacks {kind:?}");
        }
    }
}
