//! Types the calls of built-in functions, and queries.

use ledger_vm::{
    Number,
    format::{Instr, Type},
    math,
};

use super::Checker;
use crate::{
    checked::{Aggregate, Form, Query, Value},
    diagnostic::{
        Code,
        wording::{counted, quoted},
    },
    functions::{FUNCTIONS, Function},
    symbols::SymbolKind,
    syntax::{
        AGGREGATES, Kind, Pos,
        ast::{self, Comparison, Connective, Expr, Members, Name, Operator},
        decimal_comma,
    },
};

impl<'a> Checker<'a, '_> {
    pub(super) fn call(&mut self, name: Name<'a>, arguments: &[Expr<'a>], pos: Pos) -> Value<'a> {
        if let Some(entry) = self.find(name, &[SymbolKind::Formula]) {
            return self.call_formula(name, entry.index, arguments, pos);
        }
        match (name.text, arguments) {
            ("max", &[pool]) => self.pool_max(name, pool, pos),
            ("min" | "max", [_, _, ..]) | ("clamp", [_, _, _]) => self.extreme(name, arguments, pos),
            ("pick", &[index, _, ..]) => self.pick(index, &arguments[1..], pos),
            ("distance", &[a, b]) => {
                let (a, b) = (self.nested(a), self.nested(b));
                self.distance(a, b, pos)
            }
            ("fact", &[fact, a, b]) => self.fact(name, fact, [a, b], pos),
            ("has", &[unit, tag]) => self.has(name, unit, tag, pos),
            ("is", &[unit, archetype]) => self.is(name, unit, archetype, pos),
            ("cooldown", _) => match self.cooldown_of(name, arguments, pos, Code::NoEffect) {
                Some((unit, ability)) => {
                    self.apply(Instr::Cooldown { to: 0, unit: 0, ability }, &[unit], Type::Number, pos)
                }
                None => self.mistake(pos),
            },
            ("contains", &[zone, thing]) => self.contains(zone, thing, pos),
            ("lookup" | "blend", &[column, at]) => self.curve(name, column, at, pos),
            ("dice", _) => self.bad_call(name, "takes a count, `of`, and a die", pos),
            ("won", &[side]) => self.won(side, pos),
            ("random", _) if !self.session.may_be_declared(name.text) => {
                let hint = format!("{}; a unit at random is `random(enemy foe)`", super::foreign::ROLLS);
                self.report(Code::Arguments, pos, "`random` takes a query").hint(hint);
                self.mistake(pos)
            }
            (aggregate, _) if AGGREGATES.contains(&aggregate) => self.bad_call(name, "takes a query", pos),
            _ => self.call_plain(name, arguments, pos),
        }
    }

    fn call_plain(&mut self, name: Name<'a>, arguments: &[Expr<'a>], pos: Pos) -> Value<'a> {
        let signature = Function::named(name.text).and_then(Function::signature);
        let count = signature.as_ref().map(|(_, takes, _)| takes.len());
        let Some((instr, takes, gives)) = signature.filter(|_| count == Some(arguments.len())) else {
            let takes = if name.text == "clamp" { Some(3) } else { count };
            if takes.is_some_and(|takes| self.finds_decimal_comma(arguments, takes)) {
                return self.mistake(pos);
            }
            return self.bad_call(name, &format!("can't take {}", counted(arguments.len(), "argument")), pos);
        };
        let values: Vec<_> =
            arguments.iter().zip(takes).map(|(argument, kind)| self.nested_converted(argument, kind)).collect();
        if matches!(instr, Instr::Roll { .. } | Instr::Chance { .. } | Instr::Explode { .. }) {
            self.draw(pos, None);
        }
        if let (Instr::Chance { .. }, Some(odds)) = (instr, values[0].constant.filter(|&odds| odds > math::ONE)) {
            let odds = Number::from_raw(odds);
            self.report(Code::LargeRatio, values[0].pos, format!("a chance of {odds} always comes true"))
                .hint(format!("1 is certainty; did you mean `{odds}%`?"));
        }
        if let Instr::Chance { .. } = instr {
            self.check_chance(values[0], arguments[0].pos);
        }
        self.apply(instr, &values, gives, pos)
    }

    /// Reports a lone comma between digits, if that explains one argument more than a call `takes`: `chance(0,5)`.
    pub(super) fn finds_decimal_comma(&mut self, arguments: &[Expr<'a>], takes: usize) -> bool {
        let Some(first) = arguments.first().filter(|_| arguments.len() == takes + 1) else { return false };
        let file = self.session.tokens(first.pos);
        let commas = arguments.array_windows().filter_map(|[before, after]| {
            let (whole, fraction) = (*file.within(before.pos).last()?, *file.within(after.pos).first()?);
            let fits = whole.kind == Kind::Number && fraction.kind == Kind::Number && whole.end + 1 == fraction.start;
            let pos = whole.pos(first.pos.file).to(fraction.pos(first.pos.file));
            fits.then(|| (format!("{},{}", file.text(whole), file.text(fraction)), pos))
        });
        let [(written, pos)] = &commas.collect::<Vec<_>>()[..] else { return false };
        decimal_comma(written, *pos, &mut self.session.sink);
        true
    }

    /// Reports a call that names nothing, or a built-in function that has this `problem`.
    pub(super) fn bad_call(&mut self, name: Name<'a>, problem: &str, pos: Pos) -> Value<'a> {
        match Function::named(name.text) {
            _ if self.session.may_be_declared(name.text) => {}
            Some(Function { example, .. }) => {
                self.report(Code::Arguments, pos, format!("{} {problem}", quoted(name.text)))
                    .hint(format!("it is written `{example}`"));
            }
            None if matches!(name.text, "odds" | "mean") => {
                self.report(Code::Misplaced, name.pos, format!("{} can't stand here", quoted(name.text)))
                    .hint("it follows `expect forecast name Ability` in a play, or `expect` in a battle");
            }
            None if self.is_declared(SymbolKind::Formula, name.text) => {
                self.report(Code::Arguments, pos, format!("{} {problem}", quoted(name.text)))
                    .hint("a formula's arguments are values, with commas between them");
            }
            None => {
                let words: Vec<_> = FUNCTIONS.iter().map(|function| function.name).collect();
                self.unresolved(name, &[SymbolKind::Formula], &words);
            }
        }
        self.mistake(pos)
    }

    fn pool_max(&mut self, name: Name<'a>, pool: Expr<'a>, pos: Pos) -> Value<'a> {
        let ast::Form::Field(owner, pool) = pool.bare().form else {
            return self.bad_call(name, "takes a unit's pool, or at least two numbers", pos);
        };
        let unit = self.nested_as(owner, Type::Unit);
        let pool = self.id(pool, SymbolKind::Pool);
        self.apply(Instr::PoolMax { to: 0, unit: 0, pool }, &[unit], Type::Number, pos)
    }

    /// `min`, `max`, and `clamp`, which is a `max` and then a `min`.
    fn extreme(&mut self, name: Name<'a>, arguments: &[Expr<'a>], pos: Pos) -> Value<'a> {
        let first = self.nested_as(arguments[0], Type::Number);
        let mut rest = Vec::with_capacity(arguments.len());
        for argument in &arguments[1..] {
            let is_max = name.text == "max" || name.text == "clamp" && rest.is_empty();
            rest.push((if is_max { Operator::Max } else { Operator::Min }, self.nested_as(argument, Type::Number)));
        }
        self.chain(first, &rest, pos)
    }

    fn pick(&mut self, index: Expr<'a>, choices: &[Expr<'a>], pos: Pos) -> Value<'a> {
        let index = self.nested_as(index, Type::Number);
        let mut choices: Vec<_> = choices.iter().map(|choice| self.nested(choice)).collect();
        self.alike_handfuls(&mut choices);
        self.count_operations(choices.len());
        let kind = self.common_type(&choices);
        let chosen = index.constant.filter(|_| choices.iter().all(|choice| choice.constant.is_some()));
        let constant =
            chosen.and_then(|index| choices[(index / math::ONE).clamp(0, choices.len() as i64 - 1) as usize].constant);
        self.folded(Form::Pick(index, self.list(&choices)), kind, constant, pos)
    }

    pub(super) fn distance(&mut self, a: Value<'a>, b: Value<'a>, pos: Pos) -> Value<'a> {
        if a.kind == Some(Type::Unit) && b.kind == Some(Type::Unit) {
            return self.apply(Instr::Apart { to: 0, a: 0, b: 1 }, &[a, b], Type::Number, pos);
        }
        let places = [self.as_place(a), self.as_place(b)];
        self.apply(Instr::Distance { to: 0, a: 0, b: 1 }, &places, Type::Number, pos)
    }

    fn fact(&mut self, name: Name<'a>, fact: Expr<'a>, pair: [Expr<'a>; 2], pos: Pos) -> Value<'a> {
        let Some(fact) = fact.name() else { return self.bad_call(name, "takes the name of a fact first", pos) };
        let Some(fact) = self.resolve(fact, &[SymbolKind::Fact]) else { return self.mistake(pos) };
        let pair = pair.map(|party| {
            let party = self.nested(party);
            self.require_located(party)
        });
        let (to, fact, a, b) = (0, fact.id(), 0, 1);
        let has_place = pair.iter().any(|party| party.kind == Some(Type::Place));
        let instr = if has_place { Instr::FactAt { to, fact, a, b } } else { Instr::Fact { to, fact, a, b } };
        self.apply(instr, &pair, Type::Number, pos)
    }

    fn has(&mut self, name: Name<'a>, unit: Expr<'a>, tag: Expr<'a>, pos: Pos) -> Value<'a> {
        let is_tag =
            |own: Name<'_>| [SymbolKind::Tag, SymbolKind::Status].iter().any(|&kind| self.is_declared(kind, own.text));
        let is_swapped = unit.name().is_some_and(is_tag) && !tag.name().is_some_and(is_tag);
        let Some(tag) = tag.name().filter(|_| !is_swapped) else {
            return self.bad_call(name, "takes the name of a tag or a status second", pos);
        };
        let unit = self.nested_as(unit, Type::Unit);
        let tag = self.tag(tag);
        self.apply(Instr::Has { to: 0, unit: 0, tag }, &[unit], Type::Condition, pos)
    }

    fn is(&mut self, name: Name<'a>, unit: Expr<'a>, archetype: Expr<'a>, pos: Pos) -> Value<'a> {
        let Some(archetype) = archetype.name() else {
            return self.bad_call(name, "takes the name of an archetype second", pos);
        };
        let unit = self.nested_as(unit, Type::Unit);
        let archetype = self.id(archetype, SymbolKind::Archetype);
        self.apply(Instr::Is { to: 0, unit: 0, archetype }, &[unit], Type::Condition, pos)
    }

    /// The unit and the ability of `cooldown(…)`, whether it is read or set. `code` is for an ability that has none.
    pub(super) fn cooldown_of(
        &mut self,
        name: Name<'a>,
        arguments: &[Expr<'a>],
        pos: Pos,
        code: Code,
    ) -> Option<(Value<'a>, u16)> {
        let &[unit, &ast::Expression { form: ast::Form::Name(ability), .. }] = arguments else {
            self.bad_call(name, "takes a unit and the name of an ability", pos);
            return None;
        };
        let unit = self.nested_as(unit, Type::Unit);
        let entry = self.resolve(ability, &[SymbolKind::Ability])?;
        if !self.cooldowns[entry.index] {
            self.report(code, ability.pos, format!("{} has no cooldown", quoted(ability.text))).hint(
                "give it a `cooldown` line, which says whether it counts seconds or turns; `cooldown 0s` will do",
            );
        }
        Some((unit, entry.id()))
    }

    fn won(&mut self, side: Expr<'a>, pos: Pos) -> Value<'a> {
        let side = self.nested_as(side, Type::Unit);
        let Some(winner) = self.winner else {
            self.report(Code::Unavailable, pos, "there is no `won` here")
                .hint("only the end of a `battle` has a winner, as in `expect odds(won(squad)) = 100%`");
            return self.mistake(pos);
        };
        let winner = self.typed(Form::Local(winner), Some(Type::Unit), pos);
        let nobody = self.literal(Type::Unit, 0, pos);
        let tests = [
            self.compare(side, Comparison::Equal, winner, pos),
            self.compare(winner, Comparison::Unequal, nobody, pos),
        ];
        self.typed(Form::Logic(Connective::And, self.list(&tests)), Some(Type::Condition), pos)
    }

    pub(super) fn chance_in(&mut self, name: Name<'a>, below: Expr<'a>, size: Expr<'a>, pos: Pos) -> Value<'a> {
        if name.text != "chance" {
            return self.bad_call(name, "can't take `in`", pos);
        }
        let values = [self.nested_as(below, Type::Number), self.nested_as(size, Type::Number)];
        self.draw(pos, None);
        self.apply(Instr::ChanceIn { to: 0, below: 0, size: 1 }, &values, Type::Condition, pos)
    }

    pub(super) fn aggregate(
        &mut self,
        name: Name<'a>,
        query: &ast::Query<'a>,
        by: Option<Expr<'a>>,
        pos: Pos,
    ) -> Value<'a> {
        let (query, by) = self.scoped(|checker| {
            let query = checker.query(query);
            (query, by.map(|by| checker.without_draws("a query", |checker| checker.nested_as(by, Type::Number))))
        });
        let member = query.members.kind();
        let (aggregate, kind) = match (name.text, by) {
            ("count", None) => (Aggregate::Count, Type::Number),
            ("random", None) => (Aggregate::Random, member),
            // All tie, and a tie goes to the earliest.
            ("first", None) => (Aggregate::Lowest(self.literal(Type::Number, 0, pos)), member),
            ("last", None) => (Aggregate::Last, member),
            ("sum", Some(by)) => (Aggregate::Sum(by), Type::Number),
            ("lowest", Some(by)) => (Aggregate::Lowest(by), member),
            ("highest", Some(by)) => (Aggregate::Highest(by), member),
            (_, Some(_)) => return self.bad_call(name, "takes no `by`", pos),
            (_, None) => return self.bad_call(name, "needs `by` and a number for each unit", pos),
        };
        if name.text == "random" {
            self.draw(pos, None);
        }
        self.typed(Form::Aggregate(query, aggregate), Some(kind), pos)
    }

    /// Checks a query, and leaves its unit's name declared.
    pub(super) fn query(&mut self, query: &ast::Query<'a>) -> &'a Query<'a> {
        self.count_operations(2);
        self.frame.extent.queries += 1;
        self.without_draws("a query", |checker| {
            let zone = query.zone.and_then(|zone| {
                if query.members != Members::Things || query.within.is_some() {
                    checker
                        .report(Code::Syntax, zone.pos, "only a query over things, with no `within`, can be in a zone")
                        .hint("write it as in `thing card in holder.Hand [where …]`");
                }
                checker.zone_of(zone)
            });
            let within = query.within.map(|(reach, around)| {
                let reach = checker.nested_as(reach, Type::Number);
                let around = match around {
                    Some(around) => checker.nested(around),
                    None => checker.holder(reach.pos),
                };
                (reach, checker.as_place(around))
            });
            if query.members == Members::Cells && within.is_none() {
                checker
                    .report(Code::Syntax, query.name.pos, "a query over cells needs a range")
                    .hint(format!("write `cell {} within 3`, or there would be no end to them", query.name.text));
            }
            let unit = checker.bind(query.name, Some(query.members.kind()), SymbolKind::Local);
            let filter = query.filter.map(|filter| checker.nested_as(filter, Type::Condition));
            &*checker.session.arena.alloc(Query { members: query.members, zone, unit, within, filter })
        })
    }
}
