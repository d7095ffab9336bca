//! Checks `renamed`.

use ledger_vm::{Kind, format::Rename};
use rustc_hash::FxHashMap;

use super::Checker;
use crate::{
    diagnostic::{Code, wording::quoted},
    symbols::SymbolKind,
    syntax::ast::{Line, Name, Node},
};

const KINDS: &[(&str, (Kind, SymbolKind))] = &[
    ("stat", (Kind::Stat, SymbolKind::Stat)),
    ("pool", (Kind::Pool, SymbolKind::Pool)),
    ("link", (Kind::Link, SymbolKind::Link)),
    ("fact", (Kind::Fact, SymbolKind::Fact)),
    ("zone", (Kind::Zone, SymbolKind::Zone)),
    ("status", (Kind::Status, SymbolKind::Status)),
    ("ability", (Kind::Ability, SymbolKind::Ability)),
    ("archetype", (Kind::Archetype, SymbolKind::Archetype)),
    ("thing", (Kind::Archetype, SymbolKind::Archetype)),
];

/// How often one thing may be renamed.
const LONGEST_CHAIN: usize = 64;

impl<'a> Checker<'a, '_> {
    pub(super) fn renames(&mut self, declarations: &[&Node<'a>]) {
        let (mut lines, mut by_old) = (Vec::new(), FxHashMap::<_, (Name<'a>, Name<'a>)>::default());
        for node in declarations {
            let Line::Renamed(word, old, new) = node.line else { continue };
            let Some((kind, symbol)) = self.choose(word, "a kind of name that saves hold", KINDS) else { continue };
            match *by_old.entry((kind, old.text)).or_insert((old, new)) {
                _ if old.text == new.text => {
                    self.report(Code::Cycle, new.pos, format!("{} is renamed to itself", quoted(old.text)))
                        .hint("the first name is the one that saves have, and the second the one that is declared now");
                }
                (first, _) if first.pos == old.pos => lines.push((kind, symbol, old, new)),
                (first, other) if other.text != new.text => {
                    self.report(Code::Repeated, old.pos, format!("{} is renamed twice", quoted(old.text)))
                        .related(first.pos, format!("here it is renamed to {}", quoted(other.text)))
                        .hint("keep one of them");
                }
                _ => {}
            }
        }
        let mut renames = Vec::new();
        for (kind, symbol, old, new) in lines {
            // The new name may have been renamed in its turn.
            let is_gone = |name: &Name<'a>| !self.is_declared(symbol, name.text);
            let next = |name: &Name<'a>| by_old.get(&(kind, name.text)).filter(|_| is_gone(name)).map(|own| own.1);
            let (steps, last) =
                (0..LONGEST_CHAIN).zip(std::iter::successors(Some(new), next)).last().unwrap_or((0, new));
            if let Some(entry) = self.resolve(last, &[symbol]) {
                renames.push((steps, Rename { kind: kind as u8, old: old.text.to_owned(), new: entry.id() }));
            }
        }
        // Of two names in one chain, a save that has both is from the time of the later.
        renames.sort_by_key(|own| own.0);
        renames.into_iter().for_each(|own| self.catalog.renames.push(own.1));
    }
}
