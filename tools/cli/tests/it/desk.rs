//! A scratch folder to run the commands in.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

pub const RULES: &str = "\
link team
allegiance team
const Punch = 3
stat Aim
pool Health max Size whole
pool Actions max 1 whole
damage Health

ability Strike
  target one enemy
  cost Actions 1
  outcome out of 100
    Hit below holder.Aim
      deal Punch to target
    Miss

archetype Side

archetype Fighter
  base Aim 60
  base Size 6
  full Health Actions
  grants Strike
  on turn start
    fill Actions on holder

stat Size

archetype Hero from Fighter
";

pub const PLAYS: &str = "\
catalog rules.ledger

setup
  make red Side
  make blue Side
  make a Hero with team = red
  make b Fighter with team = blue

play \"a hit\"
  draws 59
  act a Strike at b
  expect b.Health = 3 from sum: 6 less a Punch
";

pub const BATTLE: &str = "
battle \"a duel\"
  plan Fighter
    Strike at lowest(enemy e by e.Health)
";

/// The findings of the first battle, at each setting.
pub fn points(desk: &Desk, line: &str) -> Vec<Value> {
    desk.run(&format!("{line} --json")).gives(0, "").json()["battles"][0]["points"].as_array().unwrap().clone()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub struct Desk(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `rules.ledger` and `rules.play`.
    pub fn stocked() -> Self {
        Self::new().with("rules.ledger", RULES).with("rules.play", PLAYS)
    }

    pub fn with(self, file: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// `ledger` or `ledgerc`, ready to start in the folder.
    pub fn command(&self, program: &str) -> Command {
        let path = if program == "ledgerc" { env!("CARGO_BIN_EXE_ledgerc") } else { env!("CARGO_BIN_EXE_ledger") };
        let mut command = Command::new(path);
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs a command line whose arguments hold no spaces, such as `ledger play rules.play`.
    pub fn run(&self, line: &str) -> Run {
        let mut words = line.split(' ');
        self.command(words.next().unwrap()).args(words).output().unwrap().into()
    }

    pub fn ledger(&self, arguments: &[impl AsRef<OsStr>]) -> Run {
        self.command("ledger").args(arguments).output().unwrap().into()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().expect("no signal ends it"), out, err }
    }
}

impl Run {
    /// Asserts its exit code, and that it printed `text` to either stream.
    #[track_caller]
    pub fn gives(self, code: i32, text: &str) -> Self {
        assert!(
            self.code == code && (self.out.contains(text) || self.err.contains(text)),
            "no {code}, {text:?}: {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}
