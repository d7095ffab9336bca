//! Checks statuses, and the rules that statuses and archetypes share.

use ledger_vm::{
    Number,
    format::{Every, Hook, Lasts, Modifier, ModifierKind, Relation, Renew, Rules, TimeUnit, Watch, When},
    math,
};

use super::{Checker, Setting, ability::RELATIONS, as_set, settling::Dependencies};
use crate::{
    diagnostic::{Code, wording::quoted},
    symbols::SymbolKind,
    syntax::{
        Head,
        ast::{Duration, Expr, Line, Name, Names, Node},
    },
};

const MOST_STACKS: i64 = math::STORED_LIMIT / math::ONE;
/// The largest constant `boost` that isn't taken for a percentage that lost its sign.
const LIKELY_BOOST: i64 = 10 * math::ONE;

const EVENTS: &[(&str, When)] = &[
    ("applied", When::Applied),
    ("removed", When::Removed),
    ("turn start", When::TurnStart),
    ("turn end", When::TurnEnd),
    ("acted", When::Acted),
    ("dealt", When::Dealt),
    ("damaged", When::Damaged),
    ("killed", When::Killed),
    ("died", When::Died),
];
const STOPPABLE: &[(&str, When)] =
    &[("applied", When::BeforeApplied), ("damaged", When::BeforeDamaged), ("died", When::BeforeDied)];

/// Whose rules are being checked.
#[derive(Clone, Copy)]
struct Owner<'t> {
    in_status: bool,
    /// The tags that its damage has.
    tags: &'t [u16],
}

impl<'a> Checker<'a, '_> {
    /// A status's `lasts`, `stacks` and `renew`, which every `apply` is checked against.
    pub(super) fn status_terms(&mut self, index: usize, node: &Node<'a>) {
        const MODES: &[(&str, Renew)] = &[
            ("refresh", Renew::Refresh),
            ("extend", Renew::Extend),
            ("keep", Renew::Keep),
            ("restart", Renew::Restart),
        ];
        let [mut lasts, mut stacks, mut renew] = [None; 3];
        // A `stacks` line with a mistake must not make errors of the lines that apply the status.
        let mut most = if node.damaged { MOST_STACKS } else { 1 };
        for line in node.block {
            match line.line {
                Line::Lasts(duration) if self.once(&mut lasts, line.pos, "lasts") => {
                    self.catalog.statuses[index].lasts =
                        duration.map_or(Lasts::UntilTurnStart, |span| self.lasts(span));
                }
                Line::Stacks(count) if self.once(&mut stacks, line.pos, "stacks") => {
                    most = self.count(count, "`stacks`", 1..=MOST_STACKS).unwrap_or(MOST_STACKS);
                }
                Line::Renew(mode) if self.once(&mut renew, line.pos, "renew") => {
                    self.catalog.statuses[index].renew =
                        self.choose(mode, "a way to renew", MODES).unwrap_or(Renew::Refresh);
                }
                _ => {}
            }
        }
        self.catalog.statuses[index].stacks = most as u32;
    }

    fn lasts(&mut self, duration: Duration<'a>) -> Lasts {
        let clock = if duration.unit == TimeUnit::Turns { Lasts::Turns } else { Lasts::Ticks };
        self.period(duration, "`lasts`").map_or(Lasts::Forever, clock)
    }

    /// A constant duration above 0.
    fn period(&mut self, duration: Duration<'a>, what: &str) -> Option<i64> {
        let count = self.constant_span(duration, what)?;
        if count < 1 {
            self.report(Code::Range, duration.pos, format!("{what} must be above 0")).hint("the shortest is `1 tick`");
        }
        Some(count).filter(|&count| count >= 1)
    }

    /// The rules written in an archetype, or in the status whose name is the tag `status`.
    pub(super) fn rules(&mut self, node: &Node<'a>, status: Option<u16>, dependencies: &mut Dependencies) -> Rules {
        let mut rules = Rules::default();
        for line in node.block {
            match line.line {
                Line::Tags(names) => rules.tags.extend(self.tags(names)),
                Line::Grants(names) => rules.grants.extend(self.ids(names, SymbolKind::Ability)),
                Line::Blocks(names) => rules.blocks.extend(self.tags(names)),
                Line::Immune(names) => rules.immune.extend(self.tags(names)),
                _ => {}
            }
        }
        make_sets(&mut rules);
        let tags = status.map_or_else(Vec::new, |own| as_set([&rules.tags[..], &[own]].concat()));
        let owner = Owner { in_status: status.is_some(), tags: &tags };
        for line in node.block {
            match line.line {
                Line::Modifier(kind, stat, value) => {
                    rules.modifiers.push(self.modifier(kind, stat, value, owner, dependencies))
                }
                Line::Rewrite(when, tag, value) => rules.hooks.push(self.rewrite(when, tag, value, owner)),
                Line::Every(duration) => {
                    self.require_time(
                        duration,
                        "every",
                        "for something each turn, use `on turn start` or `on turn end`",
                    );
                    let period = self.period(duration, "`every`").unwrap_or(1);
                    rules.every.push(Every { period, function: self.rule_block(line, None, false, owner) });
                }
                Line::On(words, within) => self.trigger(line, words, within, owner, &mut rules),
                Line::Before(words) => {
                    if let Some((when, tag)) = self.event(words, "an event that `before` can stop", STOPPABLE) {
                        rules.hooks.push(Hook { when, tag, function: self.rule_block(line, Some(when), false, owner) });
                    }
                }
                _ => {}
            }
        }
        rules
    }

    fn modifier(
        &mut self,
        kind: ModifierKind,
        stat: Name<'a>,
        value: Expr<'a>,
        owner: Owner<'_>,
        dependencies: &mut Dependencies,
    ) -> Modifier {
        let stat = self.resolve(stat, &[SymbolKind::Stat]).map(|entry| entry.index);
        let setting = Setting::Rule { in_status: owner.in_status, when: None, watches: false };
        let (function, value) = self.settling(value, (setting, "a modifier"), stat, dependencies);
        if let Some(boost) = value.constant.filter(|&boost| kind == ModifierKind::Boost && boost > LIKELY_BOOST) {
            let boost = Number::from_raw(boost);
            let message = format!("a boost of {boost} adds {}%", boost * Number::from(100));
            self.report(Code::LargeRatio, value.pos, message).hint(format!("did you mean `{boost}%`?"));
        }
        Modifier { stat: stat.unwrap_or(0) as u16, kind, function }
    }

    fn rewrite(&mut self, when: When, tag: Option<Name<'a>>, value: Expr<'a>, owner: Owner<'_>) -> Hook {
        let tag = tag.map(|tag| self.tag(tag));
        self.begin(Setting::Rule { in_status: owner.in_status, when: Some(when), watches: false });
        let what = if when == When::Outgoing { "`outgoing`" } else { "`incoming`" };
        let value = self.without_draws(what, |checker| checker.number(value));
        Hook { when, tag, function: self.add_value(value) }
    }

    fn rule_block(&mut self, node: &Node<'a>, when: Option<When>, watches: bool, owner: Owner<'_>) -> u32 {
        self.begin(Setting::Rule { in_status: owner.in_status, when, watches });
        let block = self.body(node.block);
        self.add_block(block, owner.tags, node.pos)
    }

    fn trigger(
        &mut self,
        node: &Node<'a>,
        words: Names<'a>,
        within: Option<Expr<'a>>,
        owner: Owner<'_>,
        rules: &mut Rules,
    ) {
        let relation = RELATIONS
            .iter()
            .find(|&&(word, _)| word == words[0].text && words.len() > 1)
            .map(|&(_, relation)| relation);
        let words = &words[usize::from(relation.is_some())..];
        let Some((when, tag)) = self.event(words, "an event", EVENTS) else { return };
        if matches!(when, When::Applied | When::Removed) && (relation.is_some() || !owner.in_status) {
            let hint = "only a status has this event, and only for itself";
            self.report(Code::Misplaced, words[0].pos, format!("{} can't be answered here", quoted(words[0].text)))
                .hint(hint);
        }
        if let (Some(within), None::<Relation>) = (within, relation) {
            self.report(Code::Syntax, within.pos, "a unit's own event has no range")
                .hint("to watch other units, write `on enemy …`, `on ally …` or `on unit …`");
            return;
        }
        let within = within.and_then(|within| self.constant(within, "a trigger's `within`"));
        let hook = Hook { when, tag, function: self.rule_block(node, Some(when), relation.is_some(), owner) };
        match relation {
            Some(relation) => rules.watches.push(Watch { hook, relation, within }),
            None => rules.hooks.push(hook),
        }
    }

    /// The event that `words` name, and the tag that narrows it.
    fn event(&mut self, words: Names<'a>, what: &str, events: &[(&str, When)]) -> Option<(When, Option<u16>)> {
        let (event, rest) = words.split_at(if words[0].text == "turn" { words.len().min(2) } else { 1 });
        let pos = event[0].pos.to(event[event.len() - 1].pos);
        let text = self.session.written(pos);
        let when = self.choose(Name { text: &text, pos }, what, events)?;
        let takes_tag =
            matches!(when, When::Acted | When::Dealt | When::Damaged | When::BeforeApplied | When::BeforeDamaged);
        if let Some(extra) = rest.get(usize::from(takes_tag)) {
            let (problem, hint) = if takes_tag {
                ("takes one tag at most", "write a block for each tag")
            } else {
                ("takes no tag", "test for it inside the block, with `has`")
            };
            self.report(Code::Syntax, extra.pos, format!("`{text}` {problem}")).hint(hint);
        }
        Some((when, rest.first().filter(|_| takes_tag).map(|&tag| self.tag(tag))))
    }
}

/// Whether a status or an archetype has a `before died` block.
pub(super) fn has_before_died(node: &Node<'_>) -> bool {
    node.head != Some(Head::Ability)
        && node.block.iter().any(|line| matches!(line.line, Line::Before([word, ..]) if word.text == "died"))
}

pub(super) fn make_sets(rules: &mut Rules) {
    for list in [&mut rules.tags, &mut rules.grants, &mut rules.blocks, &mut rules.immune] {
        *list = as_set(std::mem::take(list));
    }
}
