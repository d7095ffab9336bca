//! `tags … from`: which lines mean it, and the ancestors that it gives to whatever has a tag.

use rustc_hash::FxHashSet;

use super::{
    Checker, as_set,
    graph::{Edges, Wording},
};
use crate::{
    diagnostic::{Code, wording::quoted},
    limits,
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{Line, Names, Node},
    },
};

pub(super) struct Families<'a> {
    /// The names that are tags whichever way each `from` is read.
    certain: FxHashSet<&'a str>,
    /// The tags of each line that has parents, and those.
    lines: Vec<(Names<'a>, Names<'a>)>,
}

/// The names before a `from` that stands between names, and those after it.
fn split(names: Names<'_>) -> (Names<'_>, Names<'_>) {
    match (1..names.len() - 1).find(|&index| names[index].text == "from") {
        Some(from) => (&names[..from], &names[from + 1..]),
        None => (names, &[]),
    }
}

impl<'a> Families<'a> {
    pub fn new(declarations: &[&Node<'a>]) -> Self {
        let lines =
            declarations.iter().filter_map(|node| if let Line::Tags(names) = node.line { Some(names) } else { None });
        Self { certain: lines.flat_map(|names| split(names).0).map(|name| name.text).collect(), lines: Vec::new() }
    }
}

impl<'a> Checker<'a, '_> {
    /// The tags that a top-level `tags` line declares.
    pub(super) fn tags_declared(&mut self, names: Names<'a>, families: &mut Families<'a>) -> Names<'a> {
        let (children, parents) = split(names);
        if parents.iter().any(|parent| families.certain.contains(parent.text)) {
            families.lines.push((children, parents));
            return children;
        }
        if let Some(parent) = parents.first() {
            let message =
                format!("no other line declares a tag {}, so this declares one called `from`", quoted(parent.text));
            self.report(Code::TagCalledFrom, names[children.len()].pos, message)
                .hint(format!("to make it their parent, add the line `tags {}`", parent.text));
        }
        names
    }

    pub(super) fn check_families(&mut self, families: &Families<'a>) {
        if families.lines.is_empty() {
            return;
        }
        let mut edges: Edges = vec![Vec::new(); self.catalog.tags.len()];
        for &(children, parents) in &families.lines {
            let pos = parents[0].pos;
            let parents: Vec<_> = parents
                .iter()
                .filter_map(|&own| Some((self.resolve(own, &[SymbolKind::Tag])?.index, own.pos)))
                .collect();
            if self.spend(children.len().saturating_mul(parents.len()), pos) {
                let children = children.iter().filter_map(|own| self.names.get_exactly(SymbolKind::Tag, own.text));
                children.for_each(|child| edges[child.index].extend(&parents));
            }
        }
        let names = self.catalog.tags.clone();
        let wording = Wording { verb: "descends from", hint: "give them a third tag as their parent" };
        self.order(&edges, &Vec::from_iter(names.iter().map(String::as_str)), &wording);
        for (tag, parents) in edges.iter().enumerate() {
            let parents = as_set(parents.iter().map(|&(parent, _)| parent as u16).collect());
            self.catalog.tag_parents.extend(parents.into_iter().map(|parent| (tag as u16, parent)));
        }
    }

    /// The tags that something has, if these are written on it.
    pub(super) fn with_ancestors(&mut self, tags: Vec<u16>, pos: Pos) -> Vec<u16> {
        let written = as_set(tags);
        if self.total_operations > limits::TOTAL_OPERATIONS {
            return written;
        }
        let all = self.catalog.with_ancestors(written.iter().copied());
        self.spend(all.len() - written.len(), pos);
        all
    }
}
