//! What editors and the formatter are given.

use std::path::Path;

use ledger_compiler::{
    Compiler, MemoryFiles,
    internals::{Dialect, Head, Key, Kind, Symbol, Tokens},
};

fn listed(symbols: &[Symbol]) -> Vec<String> {
    let line = |symbol: &Symbol| {
        format!("{:?} {} {} -> {}", symbol.kind, symbol.name, symbol.span, symbol.declaration.as_ref().unwrap())
    };
    symbols.iter().map(line).collect()
}

#[test]
fn each_use_leads_to_its_declaration_across_files_and_mistakes() {
    let files = MemoryFiles::new()
        .with("p", "catalog c\nplay \"p\"\n  make a Hero\n  expect F(a) = nope")
        .with("c", "formula F(unit u) = u.Aim\narchetype Hero\n  base Aim +\nstat Aim");
    let compiled = Compiler::new(&files).index_symbols(true).play("p").unwrap();
    assert!(compiled.output.is_none());
    let expected = [
        "Local a p:3:8 -> p:3:8",
        "Archetype Hero p:3:10 -> c:2:11",
        "Formula F p:4:10 -> c:1:9",
        "Local a p:4:12 -> p:3:8",
        "Formula F c:1:9 -> c:1:9",
        "Parameter u c:1:16 -> c:1:16",
        "Parameter u c:1:21 -> c:1:16",
        "Stat Aim c:1:23 -> c:4:6",
        "Archetype Hero c:2:11 -> c:2:11",
        "Stat Aim c:4:6 -> c:4:6",
    ];
    assert_eq!(listed(&compiled.symbols), expected);
    assert!(Compiler::new(&files).play("p").unwrap().symbols.is_empty());
}

#[test]
fn tokens_tell_words_from_names_and_flat_lines_have_their_real_depth() {
    let text = "ability A # why\n outcome of 1\n Only\n deal to to to";
    let (file, diagnostics) = Tokens::read(Path::new("a"), text.as_bytes(), Dialect::Catalog);
    assert!(diagnostics.is_empty());
    assert_eq!(
        file.lines.iter().map(|line| (line.indent, line.depth)).collect::<Vec<_>>(),
        [(0, 0), (1, 1), (1, 2), (1, 3)]
    );
    let kinds: Vec<_> = file.tokens[file.lines[3].tokens.clone()].iter().map(|token| token.kind).collect();
    assert_eq!(kinds, [Kind::Head(Head::Deal), Kind::Word, Kind::Key(Key::To), Kind::Word]);
    assert_eq!(file.text(file.comments[0]), "# why");
}
