//! Carries out `replace` and `extend`, which leaves the declarations as if they had been written so.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    diagnostic::{
        Code,
        wording::{closest, quoted},
    },
    includes::Program,
    session::Session,
    symbols::SymbolKind,
    syntax::{
        Head,
        ast::{Line, Name, Node},
    },
};

type Key<'a> = (Head, &'a str);

fn name_of<'a>(node: &Node<'a>) -> Option<Name<'a>> {
    node.line.declared().first().copied()
}

fn key_of<'a>(node: &Node<'a>) -> Option<Key<'a>> {
    Some((node.head?, name_of(node)?.text))
}

fn kind_of(head: Head) -> SymbolKind {
    match head {
        Head::Const => SymbolKind::Const,
        Head::Formula => SymbolKind::Formula,
        Head::Routine => SymbolKind::Routine,
        Head::Table => SymbolKind::Table,
        Head::Ability => SymbolKind::Ability,
        Head::Status => SymbolKind::Status,
        _ => SymbolKind::Archetype,
    }
}

/// What is declared, with the abilities that stand among rules.
fn declared<'a>(declarations: &[&'a Node<'a>]) -> FxHashSet<Key<'a>> {
    let mut keys = FxHashSet::default();
    for node in declarations.iter().filter(|node| node.prefix != Some(Head::Replace) && node.head != Some(Head::For)) {
        keys.extend(key_of(node).filter(|_| node.prefix.is_none()));
        node.any_rule(&mut |line| {
            keys.extend(key_of(line).filter(|key| key.0 == Head::Ability));
            false
        });
    }
    keys
}

/// Makes the replacements that tables and `where`s must see. All of them stay, to be weighed against those that a `for` writes.
pub(crate) fn replace_early<'a>(session: &mut Session<'a>, program: &mut Program<'a>) {
    let replacements = program.declarations.iter().filter(|node| node.prefix == Some(Head::Replace));
    let latest = replacements.filter_map(|&node| Some((key_of(node)?, node))).collect();
    put_in_place(session, program, &latest);
}

/// Puts each replacement in the place of what it replaces. One that finds nothing stays, for [`extend`] to report.
pub(crate) fn replace<'a>(session: &mut Session<'a>, program: &mut Program<'a>) {
    if program.declarations.iter().all(|node| node.prefix != Some(Head::Replace)) {
        return;
    }
    let (known, mut latest) = (declared(&program.declarations), FxHashMap::<Key<'a>, &'a Node<'a>>::default());
    for node in std::mem::take(&mut program.declarations) {
        let Some(key) = key_of(node).filter(|key| node.prefix == Some(Head::Replace) && known.contains(key)) else {
            program.declarations.push(node);
            continue;
        };
        let file = |node: &Node<'_>| session.in_line(node.pos).file;
        if let Some(earlier) = latest.insert(key, node).filter(|earlier| !program.includes(file(node), file(earlier))) {
            let [a, b] = [earlier, node].map(|own| session.span(own.pos).path().display().to_string());
            session
                .sink
                .report(
                    Code::Clash,
                    node.pos,
                    format!("`{a}` and `{b}` both replace {}, and the later wins", quoted(key.1)),
                )
                .related(earlier.pos, "this one has no effect")
                .hint("if one mod is meant to build on the other, have it `include` that");
        }
    }
    put_in_place(session, program, &latest);
}

fn put_in_place<'a>(session: &mut Session<'a>, program: &mut Program<'a>, latest: &FxHashMap<Key<'a>, &'a Node<'a>>) {
    for node in program.declarations.iter_mut().filter(|node| node.prefix != Some(Head::Replace) && !latest.is_empty())
    {
        if let Some(new) = replaced(session, node, latest, true) {
            *node = session.arena.alloc(new);
        }
    }
}

/// `node` with the replacements made in it, if there are any.
fn replaced<'a>(
    session: &mut Session<'a>,
    node: &Node<'a>,
    latest: &FxHashMap<Key<'a>, &'a Node<'a>>,
    is_top: bool,
) -> Option<Node<'a>> {
    let key = key_of(node).filter(|key| node.prefix.is_none() && (is_top || key.0 == Head::Ability));
    let new = key.and_then(|key| latest.get(&key)).map(|&&new| Node { prefix: None, ..new });
    let is_other = |new: Node<'_>| session.in_line(new.pos) != session.in_line(node.pos);
    if let Some((key, name)) = key.zip(name_of(node)).filter(|_| new.is_some_and(is_other)) {
        session.mention(kind_of(key.0), name, None);
    }
    let node = new.unwrap_or(*node);
    if !matches!(node.head, Some(Head::Status | Head::Archetype | Head::Thing | Head::While | Head::In)) {
        return new;
    }
    let lines = Vec::from_iter(node.block.iter().map(|line| replaced(session, line, latest, false)));
    if lines.iter().all(Option::is_none) {
        return new;
    }
    let block =
        session.arena.alloc_slice_fill_iter(lines.into_iter().zip(node.block).map(|(new, old)| new.unwrap_or(*old)));
    Some(Node { block, ..node })
}

/// Adds each extension's lines to what it extends, and reports those and the replacements that have found nothing.
pub(crate) fn extend<'a>(session: &mut Session<'a>, program: &mut Program<'a>) {
    let changes = Vec::from_iter(program.declarations.extract_if(.., |node| node.prefix.is_some()));
    if changes.is_empty() {
        return;
    }
    let (known, mut added) = (declared(&program.declarations), FxHashMap::<Key<'a>, Vec<&Node<'a>>>::default());
    for node in changes {
        let Some((key, name)) = key_of(node).zip(name_of(node)) else { continue };
        if let Line::Status(_, [_, ..]) | Line::Archetype(_, [_, ..]) = node.line
            && node.prefix == Some(Head::Extend)
        {
            let report =
                session.sink.report(Code::Syntax, node.pos, "an extension adds lines, but no parents or values");
            report.hint("to change those, `replace` it");
        }
        if node.prefix == Some(Head::Extend) && known.contains(&key) {
            session.mention(kind_of(key.0), name, None);
            added.entry(key).or_default().push(node);
        } else if !session.may_be_declared(name.text) {
            let [verb, noun] = [node.prefix.unwrap_or(Head::Extend), key.0].map(|head| head.form().word);
            let other = known.iter().filter(|own| own.1 == key.1).map(|own| own.0.form().word).min();
            let hint = other
                .map_or("`include` the game that declares it".to_owned(), |own| format!("it is declared with `{own}`"));
            let near =
                closest(key.1, known.iter().filter(|own| own.0 == key.0).map(|own| own.1)).filter(|_| other.is_none());
            let message = format!("there is no {noun} called {} to {verb}", quoted(key.1));
            session.sink.report(Code::UnknownName, name.pos, message).hint(hint).suggest(near);
            session.maybe_declared.insert(name.text);
        }
    }
    for node in &mut program.declarations {
        if let Some(extensions) = key_of(node).and_then(|key| added.remove(&key)) {
            let parts = || std::iter::once(*node).chain(extensions.iter().copied());
            let mut lines = Vec::new();
            for part in parts() {
                // An extension's title, text or note takes the place of an earlier one, as an heir's does.
                let said = FxHashSet::from_iter(part.block.iter().filter_map(|own| own.line.describes()));
                if !said.is_empty() {
                    lines.retain(|own: &Node<'a>| own.line.describes().is_none_or(|own| !said.contains(&own)));
                }
                lines.extend(part.block);
            }
            let block = session.arena.alloc_slice_copy(&lines);
            *node = session.arena.alloc(Node { block, damaged: parts().any(|own| own.damaged), ..**node });
        }
    }
}
