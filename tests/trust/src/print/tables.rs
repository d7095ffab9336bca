//! Writes a catalog again with tables, `for`, `include`, `replace` and `extend`, so that it means the same.

use ledger_compiler::MemoryFiles;

/// A table of one row, which leaves a line as it is.
const ONCE: &str = "table Once \"once.csv\"\n";

/// `files`, with the catalog `text` as a game and a mod of it, `name`. Each ability, status and archetype is a row of a table, whose
/// cells are its names and its literals. Constants, routines and abilities replace placeholders, and the others get their last lines
/// from an extension. The seed picks the way that each table is written.
pub fn as_tables(mut files: MemoryFiles, name: &str, text: &str, seed: u64) -> MemoryFiles {
    let lines = Vec::from_iter(text.lines().filter(|line| !line.is_empty()));
    let (mut game, mut changes) = (ONCE.to_owned(), "include \"game.ledger\"\n".to_owned());
    for (number, declaration) in lines.chunk_by(|_, next| next.starts_with(' ')).enumerate() {
        let (whole, mut words) = (declaration.join("\n") + "\n", declaration[0].split([' ', '(']));
        let (word, own) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        if matches!(word, "const" | "formula" | "routine") {
            game += &match word {
                "const" => format!("const {own} = 0\n"),
                "formula" => format!("formula {own}() = 0\n"),
                _ => format!("routine {own}()\n  let unused = 0\n"),
            };
            changes += &format!("replace {whole}");
            continue;
        } else if !matches!(word, "ability" | "status" | "archetype" | "thing") {
            game += &whole;
            continue;
        }
        let mut cells = vec![own.to_owned()];
        let block = Vec::from_iter(declaration[1..].iter().map(|line| in_a_loop(&with_holes(line, &mut cells))));
        let sheet = Sheet::new(&cells, seed.wrapping_add(number as u64));
        let file = format!("{number}.{}", sheet.ending);
        files = files.with(&file, sheet.text);

        let is_outermost = |&at: &usize| !block[at].starts_with("     ");
        let kept = if word == "ability" {
            0
        } else {
            (block.len() / 2..block.len()).find(is_outermost).unwrap_or(block.len())
        };
        let (each, head) =
            (format!("for row in Table{number}{}", sheet.filter), declaration[0].replacen(own, "row", 1));
        game += &format!("table Table{number} \"{file}\"\n{}{each}\n  {head}\n{}", sheet.lines, block[..kept].concat());
        let verb = if word == "ability" { "replace" } else { "extend" };
        changes += &format!("{each}\n  {verb} {word} row\n{}", block[kept..].concat());
    }
    files.with("once.csv", "pass,Blank\nonly,\n").with("game.ledger", game).with(name, changes)
}

/// A file in which one row counts, and what its table needs to find that.
struct Sheet {
    ending: &'static str,
    text: String,
    /// Those under the `table` line.
    lines: String,
    filter: &'static str,
}

impl Sheet {
    /// Its columns come to be `C0`, `C1` and so on.
    fn new(cells: &[String], style: u64) -> Self {
        let headers = |prefix: &str| Vec::from_iter((0..cells.len()).map(|column| format!("{prefix}{column}")));
        let plain = |ending, text| Self { ending, text, lines: String::new(), filter: "" };
        match style % 4 {
            0 => plain("tsv", format!("{}\n{}\n", headers("C").join("\t"), cells.join("\t"))),
            1 => {
                let [headers, row] = [&headers("c ")[..], cells].map(|row| format!("\"{}\"", row.join("\",\"")));
                let text = format!("\u{feff}A title,of two cells\r\nLevel,{headers}\r\n0,# a note\r\n1,{row}\r\n");
                Self { lines: "  name \"c 0\"\n".to_owned(), ..plain("csv", text) }
            }
            2 => {
                let (headers, others) = (headers("C").join(";"), ";0".repeat(cells.len() - 1));
                let row = cells.join(";").replace('.', ",");
                let text = format!("{headers};Kind;Level\nearly{others};old;1\n{row};NEW;2\nlate{others};new;\n");
                Self { filter: " where row.Kind = \"new\" and row.Level < 3", ..plain("csv", text) }
            }
            _ => {
                let (mut row, mut lines) = (cells.to_vec(), "  empty \"NA\"\n".to_owned());
                for (column, cell) in row.iter_mut().enumerate().skip(1) {
                    let gap = (column % 2 == 0).then(|| format!(" else {}", std::mem::replace(cell, "NA".to_owned())));
                    lines += &format!("  column C{column} \"cell {column}\"{}\n", gap.unwrap_or_default());
                }
                Self { lines, ..plain("csv", format!("{}\n{}\n", headers("cell ").join(","), row.join(","))) }
            }
        }
    }
}

/// Indents a line. One that has no block and declares nothing goes in a `for` of its own, before one that is left out.
fn in_a_loop(line: &str) -> String {
    let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
    match rest.split(' ').next() {
        Some("give" | "take" | "add" | "boost") => format!(
            "  {indent}for once in Once\n    {line}\n    {indent}{}\n",
            if rest.starts_with(['g', 't']) { "give Pool0 once.Blank to holder" } else { "add Stat0 once.Blank" }
        ),
        _ => format!("  {line}\n"),
    }
}

/// A line with a hole for each literal and each capitalised name but its first word, whose cells it adds.
fn with_holes(line: &str, cells: &mut Vec<String>) -> String {
    let start = line.len() - line.trim_start().len();
    let (mut written, mut rest) = (line[..start].to_owned(), &line[start..]);
    while let Some(first) = rest.chars().next() {
        let is_number = first.is_ascii_digit();
        let is_in_word = |own: char| own.is_alphanumeric() || is_number && ".%".contains(own);
        let (word, after) = rest.split_at(rest.find(|own| !is_in_word(own)).unwrap_or(rest.len()).max(1));
        let is_in_reason = line.trim_start().starts_with("requires") && written.contains('"');
        // `at row.C1 (2)` would be a call, as it is with any name.
        let is_hole =
            (is_number && !after.starts_with(" (")) || first.is_uppercase() && !matches!(word, "Curve" | "Cell");
        if is_hole && written.len() > start && !is_in_reason {
            written += &format!("row.C{}", cells.len());
            cells.push(word.to_owned());
        } else {
            written += word;
        }
        rest = after;
    }
    written
}
