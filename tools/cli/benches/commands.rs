//! What the commands pay for many play files that name one catalog, for many settings of a sweep, and for long tables.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

const CONTENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../content");
const ABILITIES: usize = 2_000;
const PARTS: usize = 200;
const RUNS: usize = 9;

fn ledger() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ledger"));
    command.stdout(Stdio::null());
    command
}

/// The system keeps only the peak of all children, so the smaller sweeps go first.
#[cfg(unix)]
fn sweeps() {
    use nix::sys::resource::{UsageWho, getrusage};
    let folder = tempfile::tempdir().unwrap();
    for settings in [100, 1_000, 10_000] {
        let (file, vary) = (format!("{CONTENT}/benchmarks/tactics/battles.play"), format!("Trooper.Aim=1..{settings}"));
        let flags = ["--battle", "patrol", "--trials", "20", "--json", "--vary", &vary, "--html"];
        assert!(
            ledger().args(["sim", &file]).args(flags).arg(folder.path().join("page.html")).status().unwrap().success()
        );
        let peak = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss();
        let megabytes = peak as f64 / if cfg!(target_os = "macos") { 1e6 } else { 1e6 / 1024.0 };
        println!("A sweep of {settings} settings takes {megabytes:.1} MB");
    }
}

/// A catalog in many parts, with an ability and a formula for each of many weapons, and play files that name it.
fn write_project(folder: &Path, plays: usize) -> Vec<PathBuf> {
    let mut rules = "stat Aim\npool Health max 100\ndamage Health\n".to_owned();
    let mut parts = vec![String::new(); PARTS];
    for index in 0..ABILITIES {
        parts[index % PARTS] += &format!(
            "formula Harm{index}(unit u) = u.Aim / 10 + {index}\nability Use{index}\n  target one unit\n  outcome out of 100\n    \
             Hit below holder.Aim\n      deal Harm{index}(holder) to target\n    Miss\n"
        );
    }
    for (index, part) in parts.iter().enumerate() {
        fs::write(folder.join(format!("{index}.ledger")), part).unwrap();
        rules += &format!("include \"{index}.ledger\"\n");
    }
    rules += "archetype Hero\n  base Aim 100\n  full Health\n";
    rules.extend((0..ABILITIES).map(|index| format!("  grants Use{index}\n")));
    fs::write(folder.join("rules.ledger"), rules).unwrap();
    let play = |index| {
        let text = format!(
            "catalog rules.ledger\nplay \"p\"\n  make a Hero\n  act a Use{index} at a\n  expect a.Health = 100 - Harm{index}(a)\n"
        );
        let path = folder.join(format!("{index}.play"));
        fs::write(&path, text).unwrap();
        path
    };
    (0..plays).map(play).collect()
}

/// Opens every file in the language server, and waits for each one's diagnostics.
fn open_in_an_editor(plays: &[PathBuf]) {
    let mut server = ledger().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        let text = message.to_string();
        input.write_all(format!("Content-Length: {}\r\n\r\n{text}", text.len()).as_bytes()).unwrap();
    };
    send(json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }));
    send(json!({ "method": "initialized", "params": {} }));
    for path in plays {
        let (uri, text) = (format!("file://{}", path.display()), fs::read_to_string(path).unwrap());
        let document = json!({ "uri": uri, "languageId": "ledger-rules", "version": 1, "text": text });
        send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
    }
    let mut published = 0;
    while published < plays.len() {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert!(output.read_line(&mut head).unwrap() > 0, "the server has ended");
        }
        let mut body = vec![0; head.split_whitespace().nth(1).unwrap().parse().unwrap()];
        output.read_exact(&mut body).unwrap();
        published += usize::from(serde_json::from_slice::<Value>(&body).unwrap()["params"]["diagnostics"] == json!([]));
    }
    server.kill().and_then(|()| server.wait()).unwrap();
}

fn median(mut run: impl FnMut()) -> Duration {
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        run();
        start.elapsed()
    });
    times.sort_unstable();
    times[RUNS / 2]
}

fn median_time(command: &str, plays: &[PathBuf]) -> Duration {
    median(|| match command {
        "lsp" => open_in_an_editor(plays),
        _ => assert!(ledger().arg(command).args(plays).status().unwrap().success()),
    })
}

/// Builds the monster battler with a table of so many moves, each with a title and a text.
fn tables() {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(format!("{CONTENT}/monsters")).unwrap().flatten().filter(|own| own.path().is_file()) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let moves = fs::read_to_string(folder.path().join("moves.csv")).unwrap();
    let (header, rows) = moves.split_once('\n').unwrap();
    for count in [1_000, 10_000] {
        let rows = rows.lines().cycle().take(count).enumerate().map(|(index, row)| format!("\nm{index} {row}"));
        fs::write(folder.path().join("moves.csv"), header.to_owned() + &rows.collect::<String>()).unwrap();
        let mut build = Command::new(env!("CARGO_BIN_EXE_ledgerc"));
        build.arg("build").arg(folder.path().join("moves.ledger")).stdout(Stdio::null());
        println!("A table of {count} moves builds in {:.0?}", median(|| assert!(build.status().unwrap().success())));
    }
}

fn main() {
    #[cfg(unix)]
    sweeps();
    tables();
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let projects = [(&folders[0], 1), (&folders[1], 40)].map(|(folder, plays)| write_project(folder.path(), plays));
    println!("\n| Command | One play file | 40 | Ratio |\n|---|---|---|---|");
    for command in ["play", "check", "lsp"] {
        let [one, many] = projects.each_ref().map(|plays| median_time(command, plays));
        println!("| `ledger {command}` | {one:.0?} | {many:.0?} | {:.2} |", many.div_duration_f64(one));
    }
}
