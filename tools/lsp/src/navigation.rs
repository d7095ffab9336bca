//! Going to a name's declaration, and finding its uses.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use gen_lsp_types::{DocumentHighlight, Location, Range};
use ledger_compiler::Span;
use ledger_compiler::internals::SymbolKind;
use ledger_text::reading::{named_files, table_file};

use crate::{
    analysis::{Analysis, Place},
    places::identity,
    scope::Cursor,
    workspace::Workspace,
};

pub fn definition(workspace: &mut Workspace, cursor: &Cursor) -> Option<Location> {
    let token = cursor.token()?;
    if let Some((_, path)) = named_files(&cursor.tokens).find(|(name, _)| *name == token) {
        let file = identity(&path);
        return workspace.tokens(&file).map(|_| Location { uri: workspace.uri_of(&file), range: Range::default() });
    }
    let table = cursor.line().and_then(|line| table_file(&cursor.tokens, &cursor.tokens.lines[line]));
    if let Some((_, path)) = table.filter(|(name, path)| *name == token && path.is_file()) {
        return Some(Location { uri: workspace.uri_of(&identity(&path)), range: Range::default() });
    }
    let analysis = workspace.context(&cursor.file)?;
    Some(workspace.location(cursor.name(&analysis)?.symbol.declaration.as_ref()?))
}

pub fn highlights(workspace: &mut Workspace, cursor: &Cursor) -> Option<Vec<DocumentHighlight>> {
    let analysis = workspace.context(&cursor.file)?;
    let meaning = cursor.name(&analysis)?.meaning();
    let here = analysis.names().filter(|name| name.meaning() == meaning && *name.place.0 == *cursor.file);
    Some(
        here.map(|name| DocumentHighlight { range: workspace.range(&cursor.file, &name.symbol.span), kind: None })
            .collect(),
    )
}

pub fn references(workspace: &mut Workspace, cursor: &Cursor, with_declaration: bool) -> Option<Vec<Location>> {
    let occurrences = Occurrences::of(workspace, cursor)?;
    let wanted = occurrences.members.values().filter(|member| with_declaration || !member.is_declaration);
    Some(wanted.map(|member| workspace.location(&member.span)).collect())
}

pub struct Member {
    pub span: Span,
    pub is_declaration: bool,
}

/// Every place that has to agree on one name.
///
/// A file that two catalogs include may use a name that each of them declares for itself, so a family can have
/// several declarations.
pub struct Occurrences {
    pub members: BTreeMap<Place, Member>,
    /// The catalogs and play files that read any of them.
    pub analyses: BTreeMap<PathBuf, Arc<Analysis>>,
    /// Whether no other declaration can name it.
    pub is_local: bool,
}

impl Occurrences {
    pub fn of(workspace: &mut Workspace, cursor: &Cursor) -> Option<Self> {
        let context = workspace.context(&cursor.file)?;
        let first = cursor.name(&context)?;
        let member = Member { span: first.symbol.span.clone(), is_declaration: first.is_declaration() };
        let is_local = matches!(first.symbol.kind, SymbolKind::Local | SymbolKind::Parameter);
        let mut occurrences =
            Self { members: BTreeMap::from([(first.place.clone(), member)]), analyses: BTreeMap::new(), is_local };
        let mut searched: HashSet<Arc<Path>> = HashSet::new();
        loop {
            let known = occurrences.members.len();
            for (file, _) in occurrences.members.keys().filter(|(file, _)| searched.insert(file.clone())) {
                occurrences
                    .analyses
                    .extend(workspace.analyses(file).into_iter().map(|analysis| (analysis.root.clone(), analysis)));
            }
            for analysis in occurrences.analyses.values() {
                let meanings: HashSet<_> = analysis
                    .names()
                    .filter(|name| occurrences.members.contains_key(&name.place))
                    .map(|name| name.meaning())
                    .collect();
                for name in analysis.names().filter(|name| meanings.contains(&name.meaning())) {
                    let member = Member { span: name.symbol.span.clone(), is_declaration: name.is_declaration() };
                    occurrences.members.entry(name.place.clone()).or_insert(member);
                }
            }
            if occurrences.members.len() == known {
                return Some(occurrences);
            }
        }
    }
}
