//! Hovers for names and for the language's words, in Markdown.

use std::fmt::Write;

use ledger_compiler::internals::{Function, Kind, SymbolKind, Token, Tokens};
use ledger_sim::wording::listed;
use ledger_text::{
    Role,
    reading::{block_end, extent, line_at, remarks_on},
    roles,
    words::meaning,
};
use ledger_vm::{Bundle, Error, Id, Number, PoolId, StatId, World};

use crate::{
    analysis::{Analysis, Name, kind_word},
    scope::Cursor,
    workspace::Workspace,
};

/// The most rows of a declaration that are shown.
const MOST_ROWS: usize = 14;

pub fn describe(workspace: &Workspace, analysis: &Analysis, cursor: &Cursor) -> Option<String> {
    match cursor.name(analysis) {
        Some(name) => Some(describe_name(workspace, analysis, name)),
        None => describe_word(&cursor.tokens, cursor.token()?),
    }
}

/// A user's words, with nothing in them that Markdown would act on.
pub fn literal(text: &str) -> String {
    text.chars().fold(String::new(), |mut escaped, character| {
        escaped.extend("\\`*_[]<>|&#~".contains(character).then_some('\\'));
        escaped.push(character);
        escaped
    })
}

fn code(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}ledger-rules\n{text}\n{fence}")
}

fn describe_word(file: &Tokens, token: Token) -> Option<String> {
    let word = file.text(token);
    let example = match (token.kind, roles(file).into_iter().find(|own| own.0 == token)?.1) {
        (Kind::Head(head), _) => head.form().example,
        (_, Role::Function) => Function::named(word)?.example,
        (_, Role::Keyword | Role::Given) => word,
        _ => return None,
    };
    Some(format!("{}\n\n{}", code(example), meaning(word)?))
}

fn describe_name(workspace: &Workspace, analysis: &Analysis, name: &Name) -> String {
    let (kind, word) = (name.symbol.kind, &name.symbol.name);
    let declared = name.declared.as_ref().and_then(|(file, offset)| {
        let file = workspace.tokens(file)?;
        let index = line_at(&file, *offset)?;
        Some((declaration(&file, index, kind), remarks_on(&file, &file.lines[index]).join("\n")))
    });
    let (text, remarks) = declared.unwrap_or_else(|| (format!("{} {word}", kind_word(kind)), String::new()));
    let result = match (kind, analysis.bundle()) {
        (SymbolKind::Archetype, Some(bundle)) => resulting_unit(bundle, word).unwrap_or_default(),
        (SymbolKind::Archetype, None) => "Its stats are shown once the errors are mended.".to_owned(),
        (SymbolKind::Const, Some(bundle)) => {
            bundle.constant(word).map_or_else(|_| String::new(), |value| format!("Its value is {value}."))
        }
        _ => String::new(),
    };
    let parts = [code(&text), literal(&remarks), result];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// A line, and for some kinds the start of its block.
fn declaration(file: &Tokens, index: usize, kind: SymbolKind) -> String {
    let shows_block = matches!(kind, SymbolKind::Ability | SymbolKind::Status | SymbolKind::Routine);
    let lines = &file.lines[index..=if shows_block { block_end(file, index) } else { index }];
    let rows = lines
        .iter()
        .take(MOST_ROWS)
        .map(|line| "  ".repeat(line.depth - lines[0].depth) + &file.source.text()[extent(file, line)]);
    rows.chain((lines.len() > MOST_ROWS).then(|| "  …".to_owned())).collect::<Vec<_>>().join("\n")
}

/// What a unit of an archetype is when it has just been made, with all that it inherits and starts with.
fn resulting_unit(bundle: &Bundle, archetype: &str) -> Result<String, Error> {
    let mut world = World::new(bundle, 0);
    let unit = world.make(bundle.archetype(archetype)?).finish()?;
    let mut rows = String::new();
    for stat in bundle.all::<StatId>() {
        let (value, base) = (world.stat(unit, stat)?, world.base(unit, stat)?);
        let note = if base == value || base == Number::ZERO { String::new() } else { format!(" (base {base})") };
        if value != Number::ZERO || base != Number::ZERO {
            let _ = writeln!(rows, "| {} | {value}{note} |", literal(bundle.name(stat)?));
        }
    }
    for pool in bundle.all::<PoolId>() {
        let (amount, max) = (world.pool(unit, pool)?, world.pool_max(unit, pool)?);
        if max != Number::ZERO {
            let _ = writeln!(rows, "| {} | {amount} of {max} |", literal(bundle.name(pool)?));
        }
    }
    let mut text =
        if rows.is_empty() { "Every stat is 0.\n".to_owned() } else { format!("| When made | |\n|---|--:|\n{rows}") };
    let abilities: Result<Vec<_>, _> = world.abilities(unit)?.map(|ability| bundle.name(ability)).collect();
    let statuses: Result<Vec<_>, _> = world.statuses(unit)?.map(|active| bundle.name(active.status)).collect();
    let lines = &bundle.catalog().archetypes[bundle.archetype(archetype)?.index()].carries;
    let carried = Vec::from_iter(lines.iter().map(|own| {
        let (thing, zone) =
            (&bundle.catalog().archetypes[usize::from(own.thing)], &bundle.catalog().zones[usize::from(own.zone)]);
        format!("{} {} in {}", own.count, thing.name, zone.name)
    }));
    let carried = carried.iter().map(String::as_str).collect();
    for (label, names) in [("It can use", abilities?), ("It starts with", statuses?), ("It carries", carried)] {
        if !names.is_empty() {
            let _ = writeln!(text, "\n{label} {}.", literal(&listed(names)));
        }
    }
    Ok(text)
}
