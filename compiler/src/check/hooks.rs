//! Checks the rules that answer events: triggers, `before` blocks, `outgoing` and `incoming`.

use ledger_vm::format::{self, Hook, Relation, Rules, Timing, Watch, When};

use super::{Checker, Setting, ability::RELATIONS, rules::Context};
use crate::{
    diagnostic::{
        Code,
        wording::{closest, either, quoted},
    },
    lower::Payment,
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{Clause, Clauses, Expr, Line, Name, Names, Node, Parameter},
    },
};

/// The language's own events, as `on` and `before` name them.
pub const EVENTS: [When; 21] = {
    use When::*;
    [
        Applied,
        Removed,
        Gained,
        Expired,
        TurnStart,
        TurnEnd,
        Acted,
        Dealt,
        Damaged,
        Hit,
        Struck,
        Received,
        Killed,
        Died,
        Made,
        Moved,
        Used,
        BeforeApplied,
        BeforeDamaged,
        BeforeDied,
        BeforeActed,
    ]
};

/// Whether a tag may narrow the event.
pub fn takes_tag(when: When) -> bool {
    use When::*;
    matches!(when, Acted | Dealt | Damaged | Hit | Struck | Received | BeforeApplied | BeforeDamaged | BeforeActed)
}

/// Whether a declared event of the same name hides this one.
fn can_be_hidden(when: When) -> bool {
    when > When::Incoming && when != When::BeforeActed
}

/// Whose event a line answers, if not its own unit's, and the words after that.
fn watched(words: Names<'_>) -> (Option<Relation>, Names<'_>) {
    match RELATIONS.iter().find(|&&(word, _)| word == words[0].text && words.len() > 1) {
        Some(&(_, relation)) => (Some(relation), &words[1..]),
        None => (None, words),
    }
}

/// What the rules of a declaration may do while an order is paid for.
pub(super) fn payment_of(node: &Node<'_>) -> Payment {
    let has_before = |event: &str| {
        node.any_rule(&mut |line| matches!(line.line, Line::Before(_, words, _) if watched(words).1[0].text == event))
    };
    if has_before("acted") {
        Payment::AlwaysRunsRules
    } else if has_before("died") {
        Payment::CostsRunRules
    } else {
        Payment::Quiet
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn declare_event(&mut self, name: Name<'a>, values: &[Parameter<'a>], pos: Pos) {
        let is_taken = |&when: &When| !can_be_hidden(when) && when.words().1.split(' ').next() == Some(name.text);
        if EVENTS.iter().any(is_taken) {
            self.report(Code::Reserved, name.pos, format!("{} is one of the language's own events", quoted(name.text)))
                .hint("choose another name");
        }
        let values = self.declare_values((SymbolKind::Event, self.catalog.events.len() as u16), name, values);
        let location = self.session.location(pos);
        self.catalog.events.push(format::Event { name: name.text.to_owned(), location, values });
    }

    /// The event of a `raise`.
    pub(super) fn raised(&mut self, name: Name<'a>) -> Option<u16> {
        let found = self.find(name, &[SymbolKind::Event]);
        if found.is_none() && EVENTS.iter().any(|when| when.words().1 == name.text) {
            self.report(Code::WrongKind, name.pos, format!("only the language raises {}", quoted(name.text)))
                .hint("declare an event of your own, as in `event Healed(amount)`");
        } else if found.is_none() {
            self.unresolved(name, &[SymbolKind::Event], &[]);
        }
        found.map(|entry| entry.id())
    }

    pub(super) fn rewrite(&mut self, node: &Node<'a>, context: &Context<'a, '_>) -> Option<Hook> {
        let Line::Rewrite(timing, when, tag, value) = node.line else { return None };
        let tag = tag.map(|tag| self.tag(tag));
        self.begin(Setting::Rule { status: context.status, when: Some(when), watches: false });
        let what = if when == When::Outgoing { "`outgoing`" } else { "`incoming`" };
        let value = self.without_draws(what, |checker| checker.number(value));
        self.check_rewrite(value);
        Some(Hook { timing, condition: context.condition, ..Hook::new(when, tag, self.add_value(value, value.pos)) })
    }

    /// Adds a trigger or a `before` block to `rules`.
    pub(super) fn hook(&mut self, node: &Node<'a>, context: &Context<'a, '_>, rules: &mut Rules) {
        let (is_before, timing, words, clauses) = match node.line {
            Line::On(words, clauses) => (false, Timing::Usual, words, clauses),
            Line::Before(timing, words, clauses) => (true, timing, words, clauses),
            _ => return,
        };
        let (relation, words) = watched(words);
        let Some((when, tag)) = self.event(words, is_before) else { return };
        if when.is_of_copy() && (relation.is_some() || context.status.is_none()) {
            let hint = "only a status has this event, and only for itself";
            self.report(Code::Misplaced, words[0].pos, format!("{} can't be answered here", quoted(words[0].text)))
                .hint(if when == When::Applied {
                    format!("{hint}; any rule may answer `received`")
                } else {
                    hint.to_owned()
                });
        }
        if when == When::Used && (relation.is_some() || self.things.is_lending || !self.may_be_thing()) {
            self.report(Code::Misplaced, words[0].pos, "`used` can't be answered here")
                .hint("only a thing has this event, in its own rules; its owner has `on acted`");
        }
        let mut hook = Hook { timing, condition: context.condition, ..Hook::new(when, tag, 0) };
        let within = self.hook_clauses(clauses, &mut hook);
        if let (Some(within), None) = (within, relation) {
            let word = when.words().0;
            self.report(Code::Syntax, within.pos, "a unit's own event has no range")
                .hint(format!("to watch other units, write `{word} enemy …`, `{word} ally …` or `{word} unit …`"));
            return;
        }
        let within = within.and_then(|within| self.constant(within, "a trigger's `within`"));
        hook.function = self.scoped(|checker| {
            tag.filter(|_| when.is_declared())
                .inspect(|&event| checker.bind_arguments((SymbolKind::Event, event), node.pos));
            let setting = Setting::Rule { status: context.status, when: Some(when), watches: relation.is_some() };
            checker.rule_block(node, setting, context)
        });
        match relation {
            Some(relation) => rules.watches.push(Watch { hook, relation, within }),
            None => rules.hooks.push(hook),
        }
    }

    /// Puts `even dead` and `up to` into `hook`, and gives the `within`.
    fn hook_clauses(&mut self, clauses: Clauses<'a>, hook: &mut Hook) -> Option<Expr<'a>> {
        let ([mut ranged, mut even, mut deep], mut within) = ([None; 3], None);
        for &(clause, pos) in clauses {
            match clause {
                Clause::Within(range) if self.once(&mut ranged, pos, "within") => within = Some(range),
                Clause::EvenDead | Clause::Deep(_) if hook.when.is_before() => {
                    self.report(Code::Misplaced, pos, "a `before` block can't have this")
                        .hint("it runs at once and is never queued; this belongs on an `on` line");
                }
                Clause::EvenDead if self.once(&mut even, pos, "even dead") => hook.even_dead = true,
                Clause::Deep(depth) if self.once(&mut deep, pos, "up to") => hook.repeats = self.repeats(depth),
                _ => {}
            }
        }
        within
    }

    /// How often an entry that may go `depth` deep may follow from itself.
    pub(super) fn repeats(&mut self, depth: Expr<'a>) -> u32 {
        self.up_to(depth) - 1
    }

    /// The event that `words` name, and the tag that narrows it or the declared event that it is.
    fn event(&mut self, words: Names<'a>, is_before: bool) -> Option<(When, Option<u16>)> {
        let (event, rest) = words.split_at(if words[0].text == "turn" { words.len().min(2) } else { 1 });
        let pos = event[0].pos.to(event[event.len() - 1].pos);
        let text = self.session.written(pos);
        let own = EVENTS.into_iter().find(|when| when.is_before() == is_before && when.words().1 == text);
        let declared = own.is_none_or(can_be_hidden).then(|| self.find(event[0], &[SymbolKind::Event])).flatten();
        let when = match (declared, own) {
            (Some(_), _) if is_before => When::BeforeRaised,
            (Some(_), _) => When::Raised,
            (None, Some(when)) => when,
            (None, None) => {
                self.unknown_event(Name { text: &text, pos }, is_before);
                return None;
            }
        };
        if let Some(extra) = rest.get(usize::from(takes_tag(when))) {
            let (problem, hint) = if takes_tag(when) {
                ("takes one tag at most", "write a block for each tag")
            } else if matches!(when, When::Applied | When::Gained) {
                (
                    "is about this status itself, so it takes no tag",
                    "for other statuses, write `on received` and the tag",
                )
            } else if when.is_of_copy() {
                ("is about this status itself, so it takes no tag", "put the block in the status that ends")
            } else {
                ("takes no tag", "test for it inside the block, with `has`")
            };
            self.report(Code::Syntax, extra.pos, format!("`{text}` {problem}")).hint(hint);
        }
        let tag = rest.first().filter(|_| takes_tag(when)).map(|&tag| self.tag(tag));
        Some((when, declared.map(|entry| entry.id()).or(tag)))
    }

    fn unknown_event(&mut self, name: Name<'_>, is_before: bool) {
        if self.session.may_be_declared(name.text) && name.text.starts_with(char::is_uppercase) {
            return;
        }
        if name.text == "thing" {
            self.report(Code::UnknownWord, name.pos, "things can't be watched")
                .hint("give the thing a trigger of its own, or watch an `ally`, an `enemy` or any `unit`");
            return;
        }
        let own = || EVENTS.into_iter().filter(|when| when.is_before() == is_before).map(|when| when.words().1);
        let candidates = own().chain(self.names.of(&[SymbolKind::Event]));
        let near = self.session.sink.wants_suggestions().then(|| closest(name.text, candidates)).flatten();
        let what = if is_before { "an event that `before` can stop" } else { "an event" };
        let report = self.report(Code::UnknownWord, name.pos, format!("{} is not {what}", quoted(name.text)));
        match super::foreign::event(name.text).filter(|_| !is_before) {
            Some(hint) => report.hint(hint),
            None => {
                report.hint(format!("write {}, or declare it with `event`", either(own().map(quoted)))).suggest(near)
            }
        };
    }
}
