//! What the plays have reached, as text, as JSON and as LCOV.

use std::{fmt::Write, path::Path};

use ledger_compiler::{DiskFiles, Files, internals::Dialect, internals::Tokens};
use ledger_sim::{Coverage, FileCoverage};
use serde_json::{Value, json};

use crate::output::{ACCENT, BOLD, plain, say};

/// How many were reached, and how many there are.
fn tally<'a>(flags: impl Iterator<Item = &'a bool>) -> [usize; 2] {
    flags.fold([0, 0], |[reached, all], &flag| [reached + usize::from(flag), all + 1])
}

fn totals(Coverage(files): &Coverage) -> [[usize; 2]; 2] {
    [tally(files.iter().flat_map(|file| file.lines.values())), tally(files.iter().flat_map(|file| file.bands.values()))]
}

fn missed_lines(file: &FileCoverage) -> impl Iterator<Item = u32> {
    file.lines.iter().filter(|own| !own.1).map(|own| *own.0)
}

fn missed_bands(file: &FileCoverage) -> impl Iterator<Item = (u32, &str)> {
    file.bands.iter().filter(|own| !own.1).map(|((line, _, name), _)| (*line, name.as_str()))
}

pub fn print(coverage: &Coverage) {
    for file in &coverage.0 {
        let source = DiskFiles.read(&file.path).ok().filter(|_| !crate::paths::has_extension(&file.path, "lbc"));
        let tokens = Tokens::read(Path::new(""), &source.unwrap_or_default(), Dialect::Catalog).0;
        let texts = Vec::from_iter(tokens.source.text().lines());
        let lines = missed_lines(file)
            .map(|line| (line, texts.get(line as usize - 1).unwrap_or(&"this line of its source").trim().to_owned()));
        let mut missed =
            Vec::from_iter(lines.chain(missed_bands(file).map(|(line, name)| (line, format!("its band {name}")))));
        missed.sort_by_key(|own| own.0);
        if !missed.is_empty() {
            say!("{BOLD}not reached in {}{BOLD:#}", plain(file.path.display()));
            missed.iter().for_each(|(line, text)| say!("{ACCENT}{line:>5} |{ACCENT:#} {}", plain(text)));
            say!();
        }
    }
    let [[lines, all_lines], [bands, all_bands]] = totals(coverage);
    say!("reached {lines} of {all_lines} lines, and {bands} of {all_bands} bands");
}

pub fn json(coverage: &Coverage) -> Value {
    let [lines, bands] = totals(coverage).map(|[reached, all]| json!({ "reached": reached, "of": all }));
    let files = coverage.0.iter().map(|file| {
        let bands = Value::from_iter(missed_bands(file).map(|(line, name)| json!({ "line": line, "band": name })));
        json!({ "file": file.path.to_string_lossy(), "missed_lines": Value::from_iter(missed_lines(file)), "missed_bands": bands })
    });
    json!({ "lines": lines, "bands": bands, "files": Value::from_iter(files) })
}

/// A band is a branch on the line of its `outcome`. Each count is 0 or 1.
pub fn lcov(Coverage(files): &Coverage) -> String {
    let mut text = String::new();
    for FileCoverage { path, lines, bands } in files {
        let _ = writeln!(text, "SF:{}", path.to_string_lossy().replace(char::is_control, " "));
        for (branch, ((line, ..), &is_reached)) in bands.iter().enumerate() {
            let taken = if lines.get(line) == Some(&true) { u8::from(is_reached).to_string() } else { "-".to_owned() };
            let _ = writeln!(text, "BRDA:{line},0,{branch},{taken}");
        }
        let ([bands_hit, all_bands], [lines_hit, all_lines]) = (tally(bands.values()), tally(lines.values()));
        let _ = writeln!(text, "BRF:{all_bands}\nBRH:{bands_hit}");
        lines.iter().for_each(|(line, &is_reached)| _ = writeln!(text, "DA:{line},{}", u8::from(is_reached)));
        let _ = writeln!(text, "LF:{all_lines}\nLH:{lines_hit}\nend_of_record");
    }
    text
}
