//! Renaming. The edits are tried on a copy first, and refused if any name would then mean something else.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use gen_lsp_types::{PrepareRenamePlaceholder, TextEdit};
use ledger_compiler::{
    Files, Severity,
    internals::{Dialect, Kind, Tokens},
};
use ledger_text::reading::{extent, line_at};

use crate::{
    analysis::{Analysis, Shared},
    client::Edits,
    navigation::Family,
    places::identity,
    scope::Cursor,
    workspace::Workspace,
};

pub fn prepare(workspace: &mut Workspace, cursor: &Cursor) -> Option<PrepareRenamePlaceholder> {
    let (analysis, token) = (workspace.context(&cursor.file)?, cursor.token()?);
    cursor.name(&analysis)?;
    let range = workspace.ruler(&cursor.file, &cursor.tokens.source).range(token.range());
    Some(PrepareRenamePlaceholder { range, placeholder: cursor.text(token).to_owned() })
}

/// The edits, or why there can be none.
pub fn rename(workspace: &mut Workspace, cursor: &Cursor, new_name: &str) -> Result<Edits, String> {
    let family = Family::of(workspace, cursor).ok_or("only a name that you have declared can be renamed")?;
    let Some(old_name) = family.members.values().find(|member| member.is_declaration).map(|member| member.span.text())
    else {
        return Err("this name comes from a built `.lbc`; rename it in the `.ledger`".to_owned());
    };
    if let Some((file, _)) = family.members.keys().find(|(file, _)| !crate::workspace::is_source(file)) {
        return Err(format!("this name stands in `{}`; rename it in the spreadsheet first", file.display()));
    }
    if !is_name(new_name) {
        return Err(format!("`{new_name}` is not a name: use letters, digits and `_`, and don't start with a digit"));
    }
    let (renamed, shared) = (Renamed::new(workspace, &family, new_name), Shared::default());
    for before in family.analyses.values() {
        check_nothing_is_missed(workspace, before, old_name)?;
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
    for ((file, _), member) in &family.members {
        let edit = TextEdit { range: workspace.range(file, &member.span), new_text: new_name.to_owned() };
        changes.entry(file.to_path_buf()).or_default().push(edit);
    }
    Ok(changes)
}

fn is_name(text: &str) -> bool {
    let (file, _) = Tokens::read(Path::new(""), format!("link {text}").as_bytes(), Dialect::Catalog);
    matches!(file.tokens[..], [_, name] if name.kind == Kind::Word && file.text(name) == text)
}

/// A mistake may keep the compiler from seeing a use, which a rename would then leave behind.
fn check_nothing_is_missed(workspace: &Workspace, analysis: &Analysis, name: &str) -> Result<(), String> {
    for path in analysis.files().filter(|_| analysis.diagnostics.has_errors()) {
        let Some(file) = workspace.tokens(path) else { continue };
        let uses = file
            .tokens
            .iter()
            .chain(&file.inner)
            .filter(|&&token| token.kind == Kind::Word && file.text(token) == name);
        if let Some(missed) = uses.map(|token| token.range().start).find(|&at| analysis.name_at(path, at).is_none()) {
            let start = line_at(&file, missed).map_or(missed, |index| extent(&file, &file.lines[index]).start);
            let (line, file) = (file.source.position(start).0, path.file_name().unwrap_or_default().display());
            return Err(format!("a mistake hides what `{name}` means on line {line} of {file}; mend that first"));
        }
    }
    Ok(())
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
    fn new(workspace: &'w Workspace, family: &Family, new_name: &str) -> Self {
        let mut texts = HashMap::new();
        for ((file, _), member) in family.members.iter().rev() {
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
