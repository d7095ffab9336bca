//! Writes a catalog again with `for`, `replace` and `extend`, so that it means the same.

use ledger_compiler::MemoryFiles;

/// `files`, with the catalog `text` as `name`. Each ability, status and archetype is the one row of a table, whose cells are its
/// names and its literals. Each ability replaces an empty one, and the others get their last lines from an extension.
pub fn as_tables(mut files: MemoryFiles, name: &str, text: &str) -> MemoryFiles {
    let lines = Vec::from_iter(text.lines().filter(|line| !line.is_empty()));
    let (mut game, mut changes) = (String::new(), String::new());
    for (number, declaration) in lines.chunk_by(|_, next| next.starts_with(' ')).enumerate() {
        let mut words = declaration[0].split([' ', '(']);
        let (Some(word @ ("ability" | "status" | "archetype" | "thing")), Some(own)) = (words.next(), words.next())
        else {
            game += &(declaration.join("\n") + "\n");
            continue;
        };
        let (mut cells, mut block) = (vec![own.to_owned()], Vec::new());
        block.extend(declaration[1..].iter().map(|line| format!("  {}\n", with_holes(line, &mut cells))));
        let headers = Vec::from_iter((0..cells.len()).map(|column| format!("C{column}")));
        files = files.with(format!("{number}.tsv"), format!("{}\n{}\n", headers.join("\t"), cells.join("\t")));

        let is_outermost = |&at: &usize| !block[at].starts_with("     ");
        let kept = if word == "ability" {
            0
        } else {
            (block.len() / 2..block.len()).find(is_outermost).unwrap_or(block.len())
        };
        let (each, head) = (format!("for row in Table{number}"), declaration[0].replacen(own, "row", 1));
        game += &format!("table Table{number} \"{number}.tsv\"\n{each}\n  {head}\n{}", block[..kept].concat());
        let verb = if word == "ability" { "replace" } else { "extend" };
        changes += &format!("{each}\n  {verb} {word} row\n{}", block[kept..].concat());
    }
    files.with(name, game + &changes)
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
