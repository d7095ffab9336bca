//! Checks the rules that statuses and archetypes share, and the `while`s around them.

use ledger_vm::{
    format::{Condition, Declaration, Every, Modifier, Rules, TimeUnit, Type},
    limits, math,
};

use super::{
    Checker, Setting, as_set,
    frame::BYTES_AN_OPERATION,
    settling::{Dependencies, Reads},
};
use crate::{
    checked::{Form, Value},
    diagnostic::Code,
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{Connective, Duration, Expr, Line, Node},
    },
};

/// Where a rule stands.
#[derive(Clone, Default)]
pub(super) struct Context<'a, 't> {
    pub status: Option<u16>,
    /// The tags that its damage has.
    pub tags: &'t [u16],
    /// The innermost `while` around it.
    pub condition: Option<u16>,
    /// The conditions of all those, with their size and what they read.
    tests: Vec<Value<'a>>,
    operations: usize,
    reads: Reads,
}

impl<'a> Checker<'a, '_> {
    /// A constant duration above 0.
    pub(super) fn period(&mut self, duration: Duration<'a>, what: &str) -> Option<i64> {
        let count = self.constant_span(duration, what)?;
        if count < 1 {
            self.report(Code::Range, duration.pos, format!("{what} must be above 0")).hint("the shortest is `1 tick`");
        }
        Some(count).filter(|&count| count >= 1)
    }

    /// The rules written in a status or an archetype.
    pub(super) fn rules(&mut self, node: &Node<'a>, owner: Declaration, dependencies: &mut Dependencies) -> Rules {
        self.declaration = owner;
        let status = if let Declaration::Status(status) = owner { Some(status) } else { None };
        let mut tags = Vec::new();
        for line in node.block {
            if let Line::Tags(names) = line.line {
                tags.extend(self.tags(names));
            }
        }
        let (grants, blocks, immune) = self.sets(node);
        let mut rules = Rules { tags: self.with_ancestors(tags, node.pos), grants, blocks, immune, ..Rules::default() };
        let own_tag = status.map(|status| self.catalog.tag_of_status(status));
        let tags = own_tag.map_or_else(Vec::new, |own| as_set([&rules.tags[..], &[own]].concat()));
        self.scoped(|checker| {
            status.inspect(|&status| checker.bind_arguments((SymbolKind::Status, status), node.pos));
            checker.rule_lines(node, &Context { status, tags: &tags, ..Context::default() }, &mut rules, dependencies);
        });
        rules
    }

    /// The `grants`, `blocks` and `immune` that stand directly under `node`.
    fn sets(&mut self, node: &Node<'a>) -> (Vec<u16>, Vec<u16>, Vec<u16>) {
        let [mut grants, mut blocks, mut immune] = [const { Vec::new() }; 3];
        for line in node.block {
            match line.line {
                Line::Grants(names) => grants.extend(self.ids(names, SymbolKind::Ability)),
                Line::Ability(name) => {
                    grants.extend(self.names.get_exactly(SymbolKind::Ability, name.text).map(|own| own.id()))
                }
                Line::Blocks(names) => blocks.extend(self.tags(names)),
                Line::Immune(names) => immune.extend(self.tags(names)),
                _ => {}
            }
        }
        (as_set(grants), as_set(blocks), as_set(immune))
    }

    fn rule_lines(
        &mut self,
        node: &Node<'a>,
        context: &Context<'a, '_>,
        rules: &mut Rules,
        dependencies: &mut Dependencies,
    ) {
        for line in node.block {
            match line.line {
                Line::Modifier(..) => rules.modifiers.extend(self.modifier(line, context, dependencies)),
                Line::Rewrite(..) => rules.hooks.extend(self.rewrite(line, context)),
                Line::On(..) | Line::Before(..) => self.hook(line, context, rules),
                Line::Every(duration) => rules.every.push(self.every(line, duration, context)),
                Line::Aura(..) => {
                    rules.auras.extend(self.aura(line, Setting::standing(context.status), context.condition))
                }
                Line::While(test) => {
                    self.begin(Setting::standing(context.status));
                    if !self.reach_block_depth(context.tests.len() + 1, line.pos) {
                        continue;
                    }
                    let inner = self.enter_while(line, test, context, rules);
                    self.rule_lines(line, &inner, rules, dependencies);
                }
                // In its place, since saves know an `after` by the order of the text.
                Line::In(zone) => self.lend(line, zone, dependencies),
                _ => {}
            }
        }
    }

    /// Adds a `while` to `rules`, and gives the context of the rules in it.
    fn enter_while<'t>(
        &mut self,
        node: &Node<'a>,
        test: Expr<'a>,
        outer: &Context<'a, 't>,
        rules: &mut Rules,
    ) -> Context<'a, 't> {
        self.require_block(node);
        let (holds, reads) = self.settling(test, Setting::standing(outer.status), "a `while`", Type::Condition);
        self.count_operations(outer.operations + 1);
        let mut inner = Context { condition: Some(rules.conditions.len() as u16), ..outer.clone() };
        inner.tests.push(holds);
        inner.operations = self.frame.extent.operations;
        inner.reads.extend(reads);

        let all = self.typed(Form::Logic(Connective::And, self.list(&inner.tests)), Some(Type::Condition), test.pos);
        let [no, yes] = [0, math::ONE].map(|number| self.literal(Type::Number, number, test.pos));
        let value = self.typed(Form::If(self.list(&[(all, yes)]), no), Some(Type::Number), test.pos);
        let function = self.add_value(value, node.pos);

        let around = outer.condition.map_or("", |outer| &rules.conditions[usize::from(outer)].text);
        let text = match self.session.written(test.pos) {
            own if around.is_empty() || !self.spend(around.len() / BYTES_AN_OPERATION, node.pos) => own,
            own => format!("{around} and {own}"),
        };
        let (grants, blocks, immune) = self.sets(node);
        rules.conditions.push(Condition { text, function, grants, blocks, immune });
        inner
    }

    fn modifier(
        &mut self,
        node: &Node<'a>,
        context: &Context<'a, '_>,
        dependencies: &mut Dependencies,
    ) -> Option<Modifier> {
        let Line::Modifier(kind, stat, value, over) = node.line else { return None };
        let stat = self.resolve(stat, &[SymbolKind::Stat]);
        let mut reads = context.reads.clone();
        let mut operand = |checker: &mut Self, expr| {
            let (value, own) = checker.settling(expr, Setting::standing(context.status), "a modifier", Type::Number);
            reads.extend(own);
            (value, checker.add_value(value, value.pos))
        };
        let ((value, function), over) = (operand(self, value), over.map(|over| operand(self, over)));
        let stat = stat?;
        self.check_modifier(kind, stat.id(), value, over.is_some());
        if self.spend(context.reads.len(), node.pos) {
            dependencies[stat.index].extend(reads);
        }
        Some(Modifier { stat: stat.id(), kind, function, over: over.map(|own| own.1), condition: context.condition })
    }

    fn every(&mut self, node: &Node<'a>, duration: Duration<'a>, context: &Context<'a, '_>) -> Every {
        self.require_time(duration, "every", "for something each turn, use `on turn start` or `on turn end`");
        let setting = Setting::standing(context.status);
        let (period, pace) = if self.is_constant(duration.amount) {
            (self.period(duration, "`every`").unwrap_or(1), None)
        } else {
            self.begin(setting);
            let pace = self.without_draws("`every`", |checker| checker.number(duration.amount));
            (1, Some((self.add_value(pace, node.pos), duration.unit)).filter(|_| duration.unit != TimeUnit::Turns))
        };
        Every { period, function: self.rule_block(node, setting, context), pace, condition: context.condition }
    }

    pub(super) fn rule_block(&mut self, node: &Node<'a>, setting: Setting, context: &Context<'a, '_>) -> u32 {
        self.begin(setting);
        let block = self.body(node.block);
        self.add_block(block, context.tags, node.pos)
    }

    /// Reports more `while`s or `every`s than a bundle can give one status or archetype.
    pub(super) fn check_rule_counts(&mut self, rules: &Rules, pos: Pos) {
        let is_paced = rules.every.iter().any(|every| every.pace.is_some());
        let excess = if rules.conditions.len() > limits::NAMES {
            format!("{} `while`s", limits::NAMES)
        } else if is_paced && rules.every.len() > limits::PACED_BEATS {
            format!("{} `every` blocks, and not all their durations are constant", limits::PACED_BEATS)
        } else {
            return;
        };
        self.report(Code::Limit, pos, format!("this has more than {excess}"))
            .hint("move some into statuses of their own");
    }
}

pub(super) fn make_sets(rules: &mut Rules) {
    for list in [&mut rules.tags, &mut rules.grants, &mut rules.blocks, &mut rules.immune] {
        *list = as_set(std::mem::take(list));
    }
}
