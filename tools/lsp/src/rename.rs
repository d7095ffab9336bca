//! Renaming. The edits are tried on a copy first, and refused if any name would then mean something else.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use gen_lsp_types::{PrepareRenamePlaceholder, TextEdit};
use ledger_compiler::{
    Files, Severity,
    internals::{Dialect, Head, Kind, Line, Tokens},
};
use ledger_text::reading::{extent, line_at};

use crate::{
    analysis::{Analysis, Shared},
    client::Edits,
    navigation::Occurrences,
    places::identity,
    scope::Cursor,
    workspace::Workspace,
};

pub fn prepare(workspace: &mut Workspace, cursor: &Cursor) -> Option<PrepareRenamePlaceholder> {
    let (analysis, token) = (workspace.context(&cursor.file)?, cursor.token()?);
    cursor.name(&analysis)?;
    let range = workspace.positions(&cursor.file, &cursor.tokens.source).range(token.range());
    Some(PrepareRenamePlaceholder { range, placeholder: cursor.text(token).to_owned() })
}

/// The edits, or why there can be none.
pub fn rename(workspace: &mut Workspace, cursor: &Cursor, new_name: &str) -> Result<Edits, String> {
    let occurrences = Occurrences::of(workspace, cursor).ok_or("only a name that you have declared can be renamed")?;
    let Some(old_name) =
        occurrences.members.values().find(|member| member.is_declaration).map(|member| member.span.text())
    else {
        return Err("this name comes from a built `.lbc`; rename it in the `.ledger`".to_owned());
    };
    if let Some((file, _)) = occurrences.members.keys().find(|(file, _)| !ledger_text::reading::is_source(file)) {
        return Err(format!("this name stands in `{}`; rename it in the spreadsheet first", file.display()));
    }
    if !is_name(new_name) {
        return Err(format!("`{new_name}` is not a name: use letters, digits and `_`, and don't start with a digit"));
    }
    let (renamed, shared) = (Renamed::new(workspace, &occurrences, new_name), Shared::default());
    for before in occurrences.analyses.values() {
        check_nothing_is_missed(workspace, before, old_name, occurrences.is_local)?;
        let Some(after) = Analysis::of(&renamed, &before.root, &shared) else { continue };
        if after.diagnostics.count(Severity::Error) > before.diagnostics.count(Severity::Error) {
            let is_new = |message: &&String| before.diagnostics.iter().all(|old| old.message != **message);
            let why =
                after.diagnostics.iter().map(|new| &new.message).find(is_new).unwrap_or(&after.diagnostics[0].message);
            return Err(format!("`{old_name}` can't become `{new_name}`: {why}"));
        }
        if bindings(before) != bindings(&after) {
            return Err(format!("`{new_name}` already means something else where `{old_name}` is used"));
        }
    }
    let mut changes = Edits::new();
    for ((file, _), member) in &occurrences.members {
        let edit = TextEdit { range: workspace.range(file, &member.span), new_text: new_name.to_owned() };
        changes.entry(file.to_path_buf()).or_default().push(edit);
    }
    Ok(changes)
}

fn is_name(text: &str) -> bool {
    let (file, _) = Tokens::read(Path::new(""), format!("link {text}").as_bytes(), Dialect::Catalog);
    matches!(file.tokens[..], [_, name] if name.kind == Kind::Word && file.text(name) == text)
}

/// A mistake or a `replace` may keep the compiler from seeing a use, which a rename would then leave behind.
fn check_nothing_is_missed(
    workspace: &Workspace,
    analysis: &Analysis,
    name: &str,
    is_local: bool,
) -> Result<(), String> {
    let files = Vec::from_iter(analysis.files().filter_map(|path| Some((path, workspace.tokens(path)?))));
    let has_errors = analysis.diagnostics.has_errors();
    let declarations =
        files.iter().flat_map(|(_, file)| file.lines.iter().filter_map(move |line| declaration(file, line)));
    let replaced = Vec::from_iter(declarations.filter(|own| own.1 && !is_local).map(|own| own.0));
    for (path, file) in files.iter().filter(|_| has_errors || !replaced.is_empty()) {
        let uses =
            file.tokens.iter().chain(&file.inner).filter(|&&own| own.kind == Kind::Word && file.text(own) == name);
        for missed in uses.map(|token| token.range().start).filter(|&at| analysis.name_at(path, at).is_none()) {
            let Some(index) = line_at(file, missed) else { continue };
            let mut indent = usize::MAX;
            let mut heads = file.lines[..=index].iter().rev().filter(|line| {
                line.indent < indent && {
                    indent = line.indent;
                    true
                }
            });
            let (line, shown) = (
                file.source.position(extent(file, &file.lines[index]).start).0,
                path.file_name().unwrap_or_default().display(),
            );
            if has_errors {
                return Err(format!("a mistake hides what `{name}` means on line {line} of {shown}; mend that first"));
            } else if heads.any(|head| declaration(file, head).is_some_and(|own| replaced.contains(&own.0))) {
                return Err(format!(
                    "line {line} of {shown} uses `{name}`, but is replaced; take the replacement out first"
                ));
            }
        }
    }
    Ok(())
}

/// A line's first two words after any `replace`, and whether it has one.
fn declaration<'f>(file: &'f Tokens, line: &Line) -> Option<([&'f str; 2], bool)> {
    let tokens = &file.tokens[line.tokens.clone()];
    let is_replacement = tokens[0].kind == Kind::Head(Head::Replace);
    Some((tokens[usize::from(is_replacement)..].first_chunk()?.map(|own| file.text(own)), is_replacement))
}

/// For each name in order, the first that means the same.
fn bindings(analysis: &Analysis) -> Vec<usize> {
    let mut firsts = HashMap::new();
    analysis.names().enumerate().map(|(index, name)| *firsts.entry(name.meaning()).or_insert(index)).collect()
}

/// The workspace as it would be afterwards.
struct Renamed<'w> {
    workspace: &'w Workspace,
    texts: HashMap<PathBuf, String>,
}

impl<'w> Renamed<'w> {
    fn new(workspace: &'w Workspace, occurrences: &Occurrences, new_name: &str) -> Self {
        let mut texts = HashMap::new();
        for ((file, _), member) in occurrences.members.iter().rev() {
            let text = texts.entry(file.to_path_buf()).or_insert_with(|| member.span.source().text().to_owned());
            text.replace_range(member.span.range(), new_name);
        }
        Self { workspace, texts }
    }
}

impl Files for Renamed<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.texts.get(&identity(path)).map_or_else(|| self.workspace.read(path), |text| Ok(text.clone().into_bytes()))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        identity(path)
    }
}
