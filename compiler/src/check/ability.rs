//! Checks an ability: its head lines, and where it pays.

use ledger_vm::{
    format::{Ability, Aim, Declaration, Relation, Type},
    limits,
};

use super::{Checker, Setting, text_inputs::TextInputs};
use crate::{
    checked::{Action, Form, Local, Statement},
    diagnostic::{Code, wording::quoted},
    lower::Body,
    symbols::SymbolKind,
    syntax::{
        Head, Pos,
        ast::{Expr, Line, Name, Names, Node},
        literal,
    },
};

pub(super) const RELATIONS: &[(&str, Relation)] =
    &[("enemy", Relation::Enemy), ("ally", Relation::Ally), ("unit", Relation::Any)];

fn is_head_line(node: &Node<'_>) -> bool {
    matches!(node.head, Some(Head::Tags | Head::Target | Head::Requires | Head::Cost | Head::Cooldown))
}

fn is_preamble(node: &Node<'_>) -> bool {
    matches!(node.head, Some(Head::Let | Head::Choose | Head::For | Head::Title | Head::Text | Head::Note))
}

impl<'a> Checker<'a, '_> {
    /// Declares `this`, if a thing may grant the ability that is beginning.
    fn this(&mut self, pos: Pos) -> Option<&'a Local<'a>> {
        self.things.is_lent[self.catalog.abilities.len()].then(|| {
            // A const hides it.
            let text = if self.names.get_exactly(SymbolKind::Const, "this").is_some() { "" } else { "this" };
            self.bind_given(Name { text, pos }, Type::Unit)
        })
    }

    pub(super) fn ability(&mut self, name: Name<'a>, node: &Node<'a>) {
        let aim = self.aim(node);
        self.begin(Setting::Ability(aim));
        self.declaration = Declaration::Ability(self.catalog.abilities.len() as u16);
        if let Some(extra) =
            node.block.iter().filter(|line| matches!(line.line, Line::Cost(.., Some(_)))).nth(limits::BILLS)
        {
            let message = format!("an ability has at most {} costs with `from`", limits::BILLS);
            self.report(Code::Limit, extra.pos, message).hint("add up those of one payer");
        }
        self.scoped(|checker| {
            let (this, location) = (checker.this(node.pos), checker.session.location(node.pos));
            let (mut inputs, mut tags) = (TextInputs::new(node), Vec::new());
            let mut statements = Vec::from_iter(this.map(|this| Statement { action: Action::This(this), location }));
            checker.ability_lines(node, &mut inputs, &mut tags, &mut statements);
            if let Line::Ability(name) = node.line {
                checker.check_own_orders(name.text, node.block);
            }
            let tags = checker.with_ancestors(tags, node.pos);
            let lowered = checker.lower(Body::Block(checker.list(&statements)), &tags, node.pos);
            let ability = Ability {
                name: name.text.to_owned(),
                location,
                tags,
                aim: aim.unwrap_or(Aim::Itself),
                costs: lowered.costs,
                cooldown: lowered.cooldown,
                function: checker.add_function(lowered.function),
            };
            checker.catalog.abilities.push(ability);
            checker.describe_ability(node, &inputs, this);
        });
    }

    fn ability_lines(
        &mut self,
        node: &Node<'a>,
        inputs: &mut TextInputs<'a>,
        tags: &mut Vec<u16>,
        statements: &mut Vec<Statement<'a>>,
    ) {
        let body_lines = node.block.iter().rev().take_while(|line| !is_head_line(line)).count();
        let (mut head, mut body) = node.block.split_at(node.block.len() - body_lines);
        let may_grow = head.iter().all(|line| is_head_line(line) || is_preamble(line));
        let (mut cooldown, mut late, mut last) = (None, None, node.pos);
        while let Some(line) = head.first() {
            if !is_head_line(line) {
                statements.extend(self.traced(inputs, &mut head));
                let extent = self.frame.extent;
                late = late.or(extent.effect.or(extent.draw).map(|_| (line.pos, extent.effect.is_some())));
                continue;
            }
            late.inspect(|&late| self.late_head_line(line, late));
            let action = self.head_line(line, tags, &mut cooldown);
            statements.extend(action.map(|action| Statement { action, location: self.session.location(line.pos) }));
            (head, last) = (&head[1..], line.pos);
        }
        inputs.extend_head();
        // A `choose` that only `let`s precede belongs to the head too, unless one of those draws.
        let (mut paid_at, mut is_growing) = (statements.len(), may_grow);
        while let Some(line) = body.first() {
            is_growing &= is_preamble(line);
            statements.extend(self.traced(inputs, &mut body));
            if is_growing && line.head == Some(Head::Choose) && self.frame.extent.draw.is_none() {
                (paid_at, last) = (statements.len(), line.pos);
                inputs.extend_head();
            }
        }
        statements.insert(paid_at, Statement { action: Action::Pay, location: self.session.location(last) });
    }

    /// What the ability is aimed at, which the lines above its `target` line need too.
    fn aim(&mut self, ability: &Node<'a>) -> Option<Aim> {
        let mut aim = Some(Aim::Itself).filter(|_| ability.block.iter().all(|line| line.head.is_some()));
        let mut first = None;
        for line in ability.block.iter().filter(|line| line.head == Some(Head::Target)) {
            let is_first = self.once(&mut first, line.pos, "target");
            aim = match line.line {
                Line::Target(words, within) if is_first => self.target(words, within),
                _ => None,
            };
        }
        aim
    }

    fn target(&mut self, words: Names<'a>, within: Option<Expr<'a>>) -> Option<Aim> {
        const FORMS: &str = "write `target self`, `target point`, `target cell`, `target one thing` or `target one [dead] enemy|ally|unit`";
        let forgot_one =
            RELATIONS.iter().any(|&(word, _)| word == words[0].text) || matches!(words[0].text, "dead" | "thing");
        let kinds =
            [("self", Some(Aim::Itself)), ("point", Some(Aim::Point)), ("cell", Some(Aim::Cell)), ("one", None)];
        if let Some(hint) = super::foreign::target(words[0].text) {
            self.report(Code::UnknownWord, words[0].pos, format!("{} is not a kind of target", quoted(words[0].text)))
                .hint(hint);
            return None;
        }
        let kind = if forgot_one { None } else { self.choose(words[0], "a kind of target", &kinds)? };
        match (kind, words) {
            (Some(Aim::Itself), [_]) if let Some(within) = within => {
                self.report(Code::Syntax, within.pos, "`target self` has no range").hint("remove the `within`");
                None
            }
            (Some(aim), [_]) => Some(aim),
            (None, &[_, whom]) if !forgot_one && whom.text == "thing" => Some(Aim::Thing),
            (None, &[_, whom]) if !forgot_one && !matches!(whom.text, "cell" | "point") => {
                self.choose(whom, "a kind of unit", RELATIONS).map(Aim::Living)
            }
            (None, &[_, dead, whom]) if !forgot_one && dead.text == "dead" && whom.text != "thing" => {
                self.choose(whom, "a kind of unit", RELATIONS).map(Aim::Dead)
            }
            _ => {
                let pos = words[0].pos.to(words[words.len() - 1].pos);
                let message = format!("{} is not a kind of target", quoted(&self.session.written(pos)));
                self.report(Code::UnknownWord, pos, message).hint(FORMS);
                None
            }
        }
    }

    fn late_head_line(&mut self, line: &Node<'a>, (earlier, changes): (Pos, bool)) {
        let word = line.head.map_or("", |head| head.form().word);
        let (deed, label) =
            if changes { ("changes something", "this changes something") } else { ("draws", "this draws") };
        self.report(Code::LateHead, line.pos, format!("`{word}` must come before any line that {deed}"))
            .related(earlier, label)
            .hint("move it up: an order is checked and paid for before it does anything");
    }

    fn head_line(&mut self, node: &Node<'a>, tags: &mut Vec<u16>, cooldown: &mut Option<Pos>) -> Option<Action<'a>> {
        self.count_operations(1);
        Some(match node.line {
            Line::Tags(names) => {
                tags.extend(self.tags(names));
                return None;
            }
            Line::Target(_, Some(within)) => {
                let within = self.without_draws("a range", |checker| checker.number(within));
                let (reg, kind) = self.given("target")?;
                let target = self.typed(Form::Input(reg), kind, node.pos);
                Action::Reach(self.distance(self.holder(node.pos), target, node.pos), within)
            }
            Line::Requires(test, why) => {
                let text = why.map_or_else(|| self.session.written(test.pos), |why| literal::prose(why.text));
                Action::Require(
                    self.without_draws("`requires`", |checker| checker.condition(test)),
                    self.reason(text, node.pos),
                )
            }
            Line::Cost(pool, amount, payer) => self.without_draws("a cost", |checker| {
                let (pool, amount) = (checker.id(pool, SymbolKind::Pool), checker.number(amount));
                checker.check_amount(amount, super::slips::Use::Cost(pool));
                Action::Cost(pool, amount, payer.map(|own| checker.unit(own)))
            }),
            Line::Cooldown(duration) if self.once(cooldown, node.pos, "cooldown") => {
                Action::Cooldown(duration.unit, self.without_draws("a cooldown", |checker| checker.span(duration)))
            }
            _ => return None,
        })
    }

    fn reason(&mut self, text: String, pos: Pos) -> u16 {
        if self.reasons.len() >= limits::NAMES && !self.reasons.contains_key(&text) {
            self.too_many(pos, "different texts of `requires`", limits::NAMES);
            return 0;
        }
        *self.reasons.entry(text).or_insert_with_key(|text| {
            self.catalog.reasons.push(text.clone());
            self.catalog.reasons.len() as u16 - 1
        })
    }
}
