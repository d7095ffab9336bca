use std::process::Stdio;

use serde_json::json;

use crate::desk::{Desk, PLAYS, RULES, Run};

const PASSING: &str = "1 play, 3 steps, all passing\n";

#[test]
fn a_passing_run_prints_only_its_summary() {
    let desk = Desk::stocked();
    let engines = if cfg!(feature = "jit") { &["auto", "interp", "jit"][..] } else { &["auto", "interp"] };
    for engine in engines {
        let run = desk.run(&format!("ledger play rules.play --engine {engine}"));
        assert_eq!((run.code, &*run.out, &*run.err), (0, PASSING, ""));
    }
}

#[test]
fn a_failure_shows_the_step_both_values_and_the_note() {
    let desk = Desk::stocked().with("rules.play", PLAYS.replace("= 3", "= 2"));
    let run = desk.run("ledger play rules.play");
    let shown = "\
failed: play \"a hit\"
  --> rules.play:12:3
      step expect b.Health = 2
  expected b.Health = 2
     found b.Health is 3
      from sum: 6 less a Punch

1 play, 3 steps, 1 failing
";
    assert_eq!((run.code, &*run.out), (1, shown));

    let document = desk.run("ledger play rules.play --json").gives(1, "").json();
    assert_eq!([&document["ok"], &document["failing"]], [&json!(false), &json!(1)]);
    let failure = &document["results"][0]["failures"][0];
    assert_eq!([&failure["line"], &failure["found"]], [&json!(12), &json!("b.Health is 3")]);
    assert_eq!(failure["from"], json!({ "word": "sum", "text": "6 less a Punch" }));
}

#[test]
fn a_trace_tells_draws_and_events() {
    let run = Desk::stocked().run("ledger play rules.play --trace").gives(0, PASSING);
    let told: Vec<&str> =
        run.out.lines().skip_while(|line| !line.contains("act a")).map(|line| line[7..].trim()).take(7).collect();
    let events = ["a uses Strike at b", "a.Actions 1 -> 0", "draws 59 (0 to 99)", "outcome Hit", "b.Health 6 -> 3"];
    assert_eq!(told[1..6], events);
    assert_eq!(told[6], "b takes 3 damage from a");
}

#[test]
fn folders_are_searched_and_each_file_runs_once() {
    let deep = PLAYS.replace("rules.ledger", "..\\..\\rules.ledger");
    let desk = Desk::stocked().with("a b/c/deep.play", deep).with(".hidden.play", "?").with("empty/notes.txt", "");
    desk.run("ledger play . rules.play").gives(0, "2 plays, 6 steps, all passing");
    desk.ledger(&["play", "a b\\c\\deep.play"]).gives(0, PASSING);
    desk.run("ledger play empty").gives(2, "empty holds no .play file");
}

#[test]
fn a_file_that_cannot_run_is_never_called_passing() {
    let desk = Desk::stocked().with("bad.play", "catalog rules.ledger\nplay \"x\"\n  make a Heroe\n");
    desk.run("ledger play .").gives(1, "1 play, 3 steps, 1 file with errors").gives(1, "bad.play:3:10");
    desk.run("ledger play rules.play gone.play").gives(2, "can't read gone.play").gives(2, "1 file with errors");
    desk.run("ledger play rules.ledger").gives(2, "did you mean rules.play?");
    assert_eq!(desk.run("ledger play bad.play --json").json()["diagnostics"][0]["line"], 3);
}

#[test]
fn warnings_fail_nothing() {
    let desk = Desk::stocked().with("rules.ledger", format!("{RULES}archetype Ghost\n  base Size 1\n"));
    desk.run("ledger play rules.play").gives(0, "warning").gives(0, PASSING);
    desk.run("ledger check .").gives(0, "2 files checked, all good, 1 warning");
}

#[test]
fn a_title_cannot_steer_the_terminal() {
    let desk = Desk::stocked().with("rules.play", PLAYS.replace("a hit", "a\u{9b}2J").replace("= 3", "= 2"));
    let run = Run::from(desk.command("ledger").args(["play", "."]).env("CLICOLOR_FORCE", "1").output().unwrap());
    assert!(run.code == 1 && !run.out.contains('\u{9b}') && run.out.contains("\x1b["), "{run:?}");
}

#[test]
fn a_reader_that_leaves_early_ends_nothing_loudly() {
    let long = format!("{PLAYS}{}", "  expect b.Health > 0\n".repeat(4000));
    let desk = Desk::stocked().with("rules.play", long);
    let mut command = desk.command("ledger");
    let mut child =
        command.args(["play", ".", "--trace"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.code, &*run.err), (0, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_is_lost_is_an_error() {
    let (desk, full) = (Desk::stocked(), std::fs::File::create("/dev/full").unwrap());
    Run::from(desk.command("ledger").args(["play", "."]).stdout(full).output().unwrap())
        .gives(2, "can't write the output");
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_need_not_be_unicode() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};
    let folder = Path::new(OsStr::from_bytes(b"caf\xe9"));
    let desk = Desk::new().with(folder.join("rules.ledger"), RULES).with(folder.join("rules.play"), PLAYS);
    desk.ledger(&[Path::new("play"), folder]).gives(0, PASSING);
    assert_eq!(desk.ledger(&[Path::new("play"), folder, Path::new("--json")]).json()["ok"], true);
    Run::from(desk.command("ledgerc").arg("build").arg(folder.join("rules.ledger")).output().unwrap())
        .gives(0, "wrote");
}

#[test]
fn every_command_has_an_example_and_a_version() {
    let desk = Desk::new();
    for program in ["ledger", "ledgerc"] {
        let help = desk.run(&format!("{program} --help")).gives(0, "Example").out;
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let commands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
        assert!(commands.len() > 2);
        for command in commands.into_iter().filter(|&command| command != "help") {
            desk.run(&format!("{program} {command} --help")).gives(0, "Example");
        }
        desk.run(&format!("{program} --version")).gives(0, env!("CARGO_PKG_VERSION"));
        desk.run(program).gives(2, "Usage");
    }
    desk.run("ledger play x.play --engine fast").gives(2, "interp");
}
