//! `--watch`, driven as an editor would drive it.

use std::{
    fs,
    io::{self, BufRead, BufReader},
    path::Path,
    process::{Child, Command},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use ledger_vm::Bundle;

const LEDGER: &str = env!("CARGO_BIN_EXE_ledger");
const LEDGERC: &str = env!("CARGO_BIN_EXE_ledgerc");

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(program: &str, folder: &Path, arguments: [&str; 2]) -> Self {
        let (reader, writer) = io::pipe().unwrap();
        let mut command = Command::new(program);
        command.args(arguments).arg("--watch").current_dir(folder).stderr(writer.try_clone().unwrap()).stdout(writer);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child: command.spawn().unwrap(), lines }
    }

    /// Waits for a run that prints `wanted`. On a busy machine, one of a half-made change may come first.
    #[track_caller]
    fn prints(&self, wanted: &str) {
        let mut seen = String::new();
        while let Ok(line) = self.lines.recv_timeout(Duration::from_secs(30)) {
            seen += &(line.clone() + "\n");
            if line.starts_with("watching") && seen.contains(wanted) {
                return;
            }
        }
        panic!("no run printed {wanted:?}:\n{seen}");
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn a_build_follows_includes_and_survives_however_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let rate = || Bundle::load(&fs::read(path("game.lbc")).unwrap()).unwrap().rate();
    fs::write(path("game.ledger"), "include \"part.ledger\"\n").unwrap();
    let watcher = Watcher::start(LEDGERC, folder.path(), ["build", "game.ledger"]);
    watcher.prints("doesn't compile");

    fs::write(path("part.ledger"), "rate 20\n").unwrap();
    watcher.prints("wrote game.lbc");
    assert_eq!(rate(), 20);

    fs::write(path("draft"), "rate (\n").unwrap();
    fs::rename(path("draft"), path("part.ledger")).unwrap();
    watcher.prints("doesn't compile");
    assert_eq!(rate(), 20);

    fs::remove_file(path("game.ledger")).unwrap();
    watcher.prints("can't read game.ledger");
    fs::write(path("part.ledger"), "rate 30\n").unwrap();
    fs::write(path("game.ledger"), "include \"part.ledger\"\n").unwrap();
    watcher.prints("wrote game.lbc");
    assert_eq!(rate(), 30);
}

#[test]
fn a_bundle_that_is_deleted_is_built_again() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.ledger"), "rate 20\n").unwrap();
    let watcher = Watcher::start(LEDGERC, folder.path(), ["build", "game.ledger"]);
    for _ in 0..3 {
        watcher.prints("wrote game.lbc");
        fs::remove_file(folder.path().join("game.lbc")).unwrap();
    }
}

#[test]
fn plays_run_again_when_the_catalog_changes_or_a_play_appears() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let play = "catalog game.ledger\nplay \"reach\"\n  expect Reach = 3\n";
    write("game.ledger", "const Reach = 3\n");
    write("first.play", play);
    let watcher = Watcher::start(LEDGER, folder.path(), ["play", "."]);
    watcher.prints("1 play, 1 step, all passing");

    write("game.ledger", "const Reach = 4\n");
    watcher.prints("failed: play \"reach\"");
    write("game.ledger", "const Reach = 3\n");
    write("second.play", play);
    watcher.prints("2 plays, 2 steps, all passing");
}

#[test]
fn a_file_that_is_missing_from_the_start_is_wrong_usage() {
    let folder = tempfile::tempdir().unwrap();
    for (program, arguments) in [(LEDGERC, ["build", "typo.ledger"]), (LEDGER, ["play", "typo.play"])] {
        let output = Command::new(program).args(arguments).arg("--watch").current_dir(&folder).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
    }
}

#[test]
fn a_build_follows_a_table() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.ledger"), "table T \"t.csv\"\nfor row in T\n  const row = row.N\n").unwrap();
    let watcher = Watcher::start(LEDGERC, folder.path(), ["build", "game.ledger"]);
    watcher.prints("no such file");
    for (rows, printed) in [("name,n\na,#REF!", "t.csv:2:3"), ("name,n\na,1", "wrote")] {
        fs::write(folder.path().join("t.csv"), rows).unwrap();
        watcher.prints(printed);
    }
}
