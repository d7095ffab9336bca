//! What a newcomer meets: `ledger new`, the help, completions, pipes and an editor's handshake.

use std::{
    io::{self, Write},
    process::Stdio,
};

use crate::desk::{Desk, Run};

#[test]
fn each_command_in_a_new_projects_readme_works() {
    let desk = Desk::new();
    desk.run("ledger new deep/game").gives(0, "ledger play deep/game");
    desk.run("ledger play deep/game").gives(0, "4 plays, 22 steps, all passing");
    desk.run("ledger fmt --check deep/game").gives(0, "3 already in style");
    assert!(!desk.run("ledger check deep/game").gives(0, "all good").out.contains("warning"));

    desk.run("ledger new .").gives(0, "Started");
    let readme = desk.read("README.md");
    let commands: Vec<_> = readme.lines().filter(|row| row.starts_with("ledger")).collect();
    assert_eq!(commands.len(), 5);
    for command in commands {
        desk.run(command.split("  ").next().unwrap()).gives(0, "");
    }
}

#[test]
fn new_overwrites_nothing() {
    let desk = Desk::new().with("game/battle.play", "mine").with("file", "mine");
    desk.run("ledger new game").gives(2, "battle.play already exists");
    assert_eq!((desk.read("game/battle.play").as_str(), desk.path("game/rules.ledger").exists()), ("mine", false));
    desk.run("ledger new file").gives(2, "can't write file");
}

/// The subcommands that a program's help lists.
fn subcommands(desk: &Desk, program: &str) -> Vec<String> {
    let help = desk.run(&format!("{program} --help")).gives(0, &format!("Examples:\n  {program} ")).out;
    let rows = help.lines().skip_while(|row| *row != "Commands:").skip(1).take_while(|row| !row.is_empty());
    let names: Vec<_> =
        rows.map(|row| row.split_whitespace().next().unwrap().to_owned()).filter(|name| name != "help").collect();
    assert!(names.len() >= 2);
    names
}

#[test]
fn every_help_has_an_example_of_its_own_command() {
    let desk = Desk::new();
    for program in ["ledger", "ledgerc"] {
        for command in subcommands(&desk, program).iter().map(|name| format!("{program} {name}")) {
            let help = desk.run(&format!("{command} --help")).out;
            assert!(help.split_once("\nExample").is_some_and(|(_, examples)| examples.contains(&command)), "{help}");
        }
    }
}

#[test]
fn every_shell_completes_every_command() {
    let desk = Desk::new();
    for (program, flag) in [("ledger", ""), ("ledgerc", " --ledgerc")] {
        let names = subcommands(&desk, program);
        for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
            let script = desk.run(&format!("ledger completions {shell}{flag}")).gives(0, program).out;
            assert!(names.iter().all(|name| script.contains(name)), "{shell}");
        }
    }
}

#[test]
fn output_into_a_pipe_that_has_closed_ends_quietly() {
    let desk = Desk::new();
    for line in [
        "ledger new .",
        "ledger --help",
        "ledger check .",
        "ledger play rules.play --trace",
        "ledger play rules.play --json",
        "ledger forecast rules.play --line 11",
        "ledger sim battle.play --trials 50",
        "ledger sim battle.play --replay 1",
        "ledger fmt --check .",
        "ledger doc .",
        "ledger completions bash",
        "ledgerc build rules.ledger",
        "ledgerc dump rules.lbc",
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let (program, arguments) = line.split_once(' ').unwrap();
        let run = Run::from(desk.command(program).args(arguments.split(' ')).stdout(writer).output().unwrap());
        assert_eq!((run.code, run.err.as_str()), (0, ""), "{line}");
    }
}

#[test]
fn the_language_server_speaks_over_standard_streams() {
    let converse = |messages: &[&str]| {
        let desk = Desk::new();
        let mut command = desk.command("ledger");
        let mut child = command
            .args(["lsp", "--clientProcessId=1"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let framed: String =
            messages.iter().map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).collect();
        child.stdin.take().unwrap().write_all(framed.as_bytes()).unwrap();
        Run::from(child.wait_with_output().unwrap())
    };
    let start = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}"#;
    let (stop, exit) = (r#"{"jsonrpc":"2.0","id":2,"method":"shutdown"}"#, r#"{"jsonrpc":"2.0","method":"exit"}"#);
    converse(&[start, stop, exit]).gives(0, r#""hoverProvider":true"#);
    converse(&[start, exit]).gives(1, "serverInfo");
    let malformed = ["{", "[]", r#"{"id":7,"method":3}"#];
    let run = converse(&[&[start], &malformed[..], &[stop, exit]].concat()).gives(0, r#""id":2"#);
    assert_eq!(["-32700", "-32600", r#""id":7"#].map(|part| run.out.matches(part).count()), [1, 2, 1]);
}
