//! Types expressions, and finds the values of constants.

use ledger_vm::format::{Instr, Type};

use super::{Checker, Setting, copies::is_part};
use crate::{
    checked::{Form, Typed, Value},
    diagnostic::{Code, wording::quoted},
    fold,
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{self, At, Comparison, Connective, Expr, Name, Operator},
        literal::{Digits, Unfit},
    },
};

pub(super) fn phrase(kind: Type) -> &'static str {
    match kind {
        Type::Number => "a number",
        Type::Condition => "a condition",
        Type::Unit => "a unit",
        Type::Place => "a place",
        Type::Handful => "a handful",
    }
}

impl<'a> Checker<'a, '_> {
    pub fn typed(&self, form: Form<'a>, kind: Option<Type>, pos: Pos) -> Value<'a> {
        self.folded(form, kind, None, pos)
    }

    pub(super) fn folded(&self, form: Form<'a>, kind: Option<Type>, constant: Option<i64>, pos: Pos) -> Value<'a> {
        self.session.arena.alloc(Typed { form, kind, constant, pos })
    }

    pub fn literal(&self, kind: Type, value: i64, pos: Pos) -> Value<'a> {
        self.folded(Form::Literal, Some(kind), Some(value), pos)
    }

    /// What stands in for a value whose mistake has been reported.
    pub fn mistake(&mut self, pos: Pos) -> Value<'a> {
        self.frame.poisoned = true;
        self.typed(Form::Literal, None, pos)
    }

    /// The result of one instruction, whose operands are indices into `values`.
    pub(super) fn apply(&mut self, instr: Instr, values: &[Value<'a>], kind: Type, pos: Pos) -> Value<'a> {
        self.count_operations(1);
        if instr.reads_time() || instr.reads_fact() {
            self.read_unsteady(pos);
        }
        let constant = instr.compute(self.catalog.metric, |index| values[usize::from(index)].constant);
        self.folded(Form::Apply(instr, self.list(values)), Some(kind), constant.filter(|_| kind != Type::Place), pos)
    }

    pub fn value(&mut self, expr: Expr<'a>) -> Value<'a> {
        let pos = expr.pos;
        match expr.form {
            ast::Form::Number(text) => self.number_literal(text, pos),
            ast::Form::Dice(text) => self.dice(text, pos),
            ast::Form::Name(name) => self.named(name),
            ast::Form::Bracketed(_) => self.nested(expr),
            ast::Form::Field(owner, name) if let Some(copies) = self.copies_in(owner) => self.part(copies, name, pos),
            // In `math.floor(x)`, the first mistake is the only one.
            ast::Form::FieldFrom(unit, ..)
                if unit.name().is_some_and(|name| name.text != "this" && self.is_unknown(name.text)) =>
            {
                self.value(unit)
            }
            ast::Form::FieldFrom(unit, status, source) => self.stacks_from(unit, status, source, pos),
            ast::Form::Field(owner, name) => {
                let owner = self.nested(owner);
                self.field(owner, name, pos)
            }
            ast::Form::Call(name, arguments) => self.call(name, arguments, pos),
            ast::Form::CallIn(name, below, size) => self.chance_in(name, below, size, pos),
            ast::Form::CallOf(name, count, die) => self.dice_of(name, count, die, pos),
            ast::Form::Aggregate(name, query, by) => self.aggregate(name, query, by, pos),
            ast::Form::Negate(inner) => {
                let inner = self.nested_as(inner, Type::Number);
                self.apply(Instr::Neg { to: 0, a: 0 }, &[inner], Type::Number, pos)
            }
            ast::Form::Not(inner) => {
                let inner = self.nested_as(inner, Type::Condition);
                self.not(inner, pos)
            }
            ast::Form::Chain(first, rest) => self.arithmetic(first, rest, pos),
            ast::Form::Compare(a, comparison, b) => {
                let (a, b) = (self.value(a), self.value(b));
                self.check_compared(a, b).or_else(|| self.check_compared(b, a));
                self.compare(a, comparison, b, pos)
            }
            ast::Form::Logic(connective, operands) => self.logic(connective, operands, pos),
            ast::Form::If(..) => self.choice(expr),
            ast::Form::Broken => self.mistake(pos),
        }
    }

    /// Checks a part that is one level deeper. Brackets around it are that same level.
    pub(super) fn nested(&mut self, expr: Expr<'a>) -> Value<'a> {
        if !self.reach_value_depth(self.frame.value_depth + 1, expr.pos) {
            return self.mistake(expr.pos);
        }
        self.frame.value_depth += 1;
        let value = self.value(if let ast::Form::Bracketed(inner) = expr.form { inner } else { expr });
        self.frame.value_depth -= 1;
        value
    }

    pub(super) fn nested_as(&mut self, expr: Expr<'a>, kind: Type) -> Value<'a> {
        let value = self.nested(expr);
        self.require(value, kind)
    }

    pub(super) fn nested_converted(&mut self, expr: Expr<'a>, kind: Type) -> Value<'a> {
        let value = self.nested(expr);
        self.converted(value, kind)
    }

    pub fn value_as(&mut self, expr: Expr<'a>, kind: Type) -> Value<'a> {
        let value = self.value(expr);
        self.require(value, kind)
    }

    pub fn number(&mut self, expr: Expr<'a>) -> Value<'a> {
        self.value_as(expr, Type::Number)
    }

    pub fn unit(&mut self, expr: Expr<'a>) -> Value<'a> {
        // In `to target and holder`, the operands are not the mistake.
        if let ast::Form::Logic(..) = expr.bare().form {
            return self.require(self.typed(Form::Literal, Some(Type::Condition), expr.pos), Type::Unit);
        }
        self.value_as(expr, Type::Unit)
    }

    pub fn condition(&mut self, expr: Expr<'a>) -> Value<'a> {
        self.value_as(expr, Type::Condition)
    }

    pub fn require(&mut self, value: Value<'a>, wanted: Type) -> Value<'a> {
        if value.kind.is_none_or(|kind| kind == wanted) { value } else { self.wrong_type(value, phrase(wanted)) }
    }

    fn wrong_type(&mut self, value: Value<'a>, wanted: &str) -> Value<'a> {
        let found = value.kind.unwrap_or(Type::Number);
        let text = self.session.written(value.pos);
        let short = if text.len() <= 40 { &text } else { "…" };
        let hint = match (found, wanted) {
            (Type::Condition, "a number") => format!("turn it into one with `(if {short} then 1 else 0)`"),
            (Type::Number, "a condition") if short.ends_with('%') => format!("luck is `chance({short})`"),
            (Type::Number, "a condition") if self.numeral(value).is_some() => {
                "write `true`, `chance(25%)` or a whole comparison, as on each side of `n = 1 or n = 2`".to_owned()
            }
            (Type::Number, "a condition") => format!("compare it, as in `{short} > 0`"),
            (Type::Unit, "a condition") => format!("test it, as in `{short} != none` or `alive({short})`"),
            (Type::Condition, "a unit") => {
                "to choose a unit by it, write `if C then A else B`; for several units, a line for each".to_owned()
            }
            (Type::Unit, "a number") if short == "none" => "`none` means no unit; for no amount, write `0`".to_owned(),
            (Type::Unit, "a number") => format!("read one of its stats or pools, as in `{short}.Health`"),
            (Type::Handful, _) => {
                format!("score it, as in `total({short})`, `nth({short}, 1)` or `tally({short}, 5, 6)`")
            }
            (_, "a handful") => "a handful is dice that are kept apart, as in `dice(4 of 1d6)`".to_owned(),
            (Type::Place, "a number") => format!("read `{short}.x` or `{short}.y`"),
            (Type::Place, "a unit") => format!("reach the units there with `each unit u within 1 of {short}`"),
            (Type::Unit, "a place") => format!("its place is `point({short}.x, {short}.y)`"),
            (Type::Number, "a unit or a place") if !matches!(value.form, Form::Local(_)) => {
                "a place is written `point(3, 4)`".to_owned()
            }
            (Type::Number, _) if matches!(value.form, Form::Local(local) if local.owner.is_some()) => {
                format!("a value is a number unless it is declared with a mark, as in `unit {short}`")
            }
            (Type::Number, _) if matches!(value.form, Form::Local(_)) && self.frame.setting == Setting::Definition => {
                format!("a parameter is a number unless it is marked, as in `unit {short}`")
            }
            (Type::Number, _) if matches!(value.form, Form::Apply(Instr::Pool { .. }, _)) => {
                "name the unit alone; a pool of its own is changed as in `take Mana 5 from target`".to_owned()
            }
            _ => "numbers, conditions, units and places are never converted".to_owned(),
        };
        self.report(
            Code::Type,
            value.pos,
            format!("{wanted} is needed here, but {} is {}", quoted(&text), phrase(found)),
        )
        .hint(hint);
        self.mistake(value.pos)
    }

    pub(super) fn require_located(&mut self, value: Value<'a>) -> Value<'a> {
        match value.kind {
            Some(Type::Number | Type::Condition | Type::Handful) => self.wrong_type(value, "a unit or a place"),
            _ => value,
        }
    }

    /// A place, or the place of a unit.
    pub(super) fn as_place(&mut self, value: Value<'a>) -> Value<'a> {
        if value.kind == Some(Type::Unit) {
            self.typed(
                Form::Apply(Instr::PlaceOf { to: 0, unit: 0 }, self.list(&[value])),
                Some(Type::Place),
                value.pos,
            )
        } else {
            self.require_located(value)
        }
    }

    /// `value` as a parameter or a value of this type takes it: a unit may be given for a place, and a roll for a handful.
    pub(super) fn converted(&mut self, value: Value<'a>, kind: Type) -> Value<'a> {
        match kind {
            Type::Place => self.as_place(value),
            Type::Handful => self.as_handful(value),
            _ => self.require(value, kind),
        }
    }

    /// What follows `at`: a unit or a place.
    pub fn destination(&mut self, at: At<'a>) -> Value<'a> {
        match at {
            At::One(expr) => {
                let value = self.value(expr);
                self.require_located(value)
            }
            At::Point(x, y) => {
                let values = [self.number(x), self.number(y)];
                self.apply(Instr::Point { to: 0, x: 0, y: 1 }, &values, Type::Place, x.pos.to(y.pos))
            }
        }
    }

    fn number_literal(&mut self, text: &str, pos: Pos) -> Value<'a> {
        match Digits::of(text).value() {
            Ok(value) => return self.literal(Type::Number, value, pos),
            Err(Unfit::TooLarge) => self
                .report(Code::TooLarge, pos, format!("{} is too large", quoted(text)))
                .hint("a number may be written up to `1_000_000_000`"),
            Err(Unfit::TooPrecise) => self
                .report(Code::Precision, pos, format!("{} needs a fifth decimal place", quoted(text)))
                .hint("numbers have four places, so percentages have two: `0.3333`, `33.33%`; smaller odds are `chance(1 in 100_000)`"),
        };
        self.mistake(pos)
    }

    fn dice(&mut self, text: &str, pos: Pos) -> Value<'a> {
        let (count, sides) = text.split_once('d').unwrap_or_default();
        let values = [self.number_literal(count, pos), self.number_literal(sides, pos)];
        self.draw(pos, None);
        self.apply(Instr::Roll { to: 0, count: 0, sides: 1 }, &values, Type::Number, pos)
    }

    /// `owner.name`.
    pub(super) fn field(&mut self, owner: Value<'a>, name: Name<'a>, pos: Pos) -> Value<'a> {
        use SymbolKind::{Link, Pool, Stat, Status};
        const FIELDS: &[SymbolKind] = &[Stat, Pool, Link, Status];
        let (to, unit) = (0, 0);
        let is_coordinate = matches!(name.text, "x" | "y");
        let found = if is_coordinate && owner.kind == Some(Type::Place) { None } else { self.find(name, FIELDS) };
        let (instr, kind) = match found.map(|entry| (entry.kind, entry.id())) {
            Some((Stat, stat)) => (Instr::Stat { to, unit, stat }, Type::Number),
            Some((Pool, pool)) => (Instr::Pool { to, unit, pool }, Type::Number),
            Some((Link, link)) => (Instr::Link { to, unit, link }, Type::Unit),
            Some((_, status)) => (Instr::Stacks { to, unit, status }, Type::Number),
            None if let Some(zone) = self.find(name, &[SymbolKind::Zone]) => {
                (Instr::ZoneSize { to, unit, zone: zone.id() }, Type::Number)
            }
            None if name.text == "owner" => (Instr::Owner { to, unit }, Type::Unit),
            None if is_coordinate => {
                let place = self.as_place(owner);
                let instr = if name.text == "x" { Instr::X { to, place: 0 } } else { Instr::Y { to, place: 0 } };
                return self.apply(instr, &[place], Type::Number, pos);
            }
            None if owner.kind != Some(Type::Unit) && is_part(name.text) => {
                if owner.kind.is_some() {
                    self.report(Code::UnknownName, name.pos, format!("only a status has a {}", quoted(name.text)))
                        .hint(format!("name one before it, as in `holder.Burning.{}`", name.text));
                }
                return self.mistake(pos);
            }
            None => {
                self.unresolved(name, FIELDS, &["x", "y"]);
                return self.mistake(pos);
            }
        };
        let owner = self.require(owner, Type::Unit);
        self.apply(instr, &[owner], kind, pos)
    }

    fn arithmetic(&mut self, first: Expr<'a>, rest: &[(Operator, Expr<'a>)], pos: Pos) -> Value<'a> {
        if let Some(&(Operator::Sub, &ast::Expression { form: ast::Form::Negate(last), pos: minus })) = rest.last()
            && last.name().is_some_and(|name| self.is_unknown(name.text) && !self.session.may_be_declared(name.text))
            && self.session.tokens(pos).source.text()[..minus.start as usize].ends_with('-')
        {
            let remark = Pos { start: minus.start - 1, ..minus };
            self.report(Code::Syntax, remark, "`--` subtracts a negative number").hint("a comment starts with `#`");
            return self.mistake(pos);
        }
        let first = self.number(first);
        let mut values = Vec::with_capacity(rest.len());
        for &(operator, operand) in rest {
            let mut operand = self.number(operand);
            if operator == Operator::Div && operand.constant == Some(0) {
                self.report(Code::ZeroDivisor, operand.pos, "this divisor is always 0")
                    .hint("dividing by 0 gives 0, which is never what a constant divisor means");
                operand = self.mistake(operand.pos);
            }
            values.push((operator, operand));
        }
        let value = self.chain(first, &values, pos);
        self.check_arithmetic(value);
        value
    }

    pub(super) fn chain(&mut self, first: Value<'a>, rest: &[(Operator, Value<'a>)], pos: Pos) -> Value<'a> {
        self.count_operations(rest.len());
        let constant = rest.iter().fold(first.constant, |left, &(operator, right)| {
            let operands = [left, right.constant];
            fold::arithmetic(operator, 0, 1).compute(self.catalog.metric, |index| operands[usize::from(index)])
        });
        self.folded(Form::Chain(first, self.list(rest)), Some(Type::Number), constant, pos)
    }

    pub(super) fn compare(&mut self, a: Value<'a>, comparison: Comparison, b: Value<'a>, pos: Pos) -> Value<'a> {
        self.count_operations(1);
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
        let (a, b) = match (a.kind, b.kind) {
            (Some(Type::Unit), Some(Type::Unit)) if !is_equality => {
                self.report(Code::Type, pos, format!("units can't be compared with `{}`", comparison.sign()))
                    .hint("units take `=` and `!=`; to rank them, compare a stat of each");
                return self.mistake(pos);
            }
            (Some(Type::Place), Some(Type::Place)) => {
                self.report(Code::Type, pos, "places can't be compared")
                    .hint("test `distance(a, b) = 0`, or `x` and `y`");
                return self.mistake(pos);
            }
            (None, _) | (_, None) => return self.mistake(pos),
            (Some(kind @ (Type::Unit | Type::Condition)), Some(other)) if is_equality && other != Type::Number => {
                (a, self.require(b, kind))
            }
            _ => match self.require(a, Type::Number) {
                a if a.kind.is_some() => (a, self.require(b, Type::Number)),
                mistake => return mistake,
            },
        };
        let constant = a.constant.zip(b.constant).map(|(a, b)| i64::from(fold::compare(a, comparison, b)));
        self.folded(Form::Compare(a, comparison, b), Some(Type::Condition), constant, pos)
    }

    fn not(&mut self, inner: Value<'a>, pos: Pos) -> Value<'a> {
        self.count_operations(1);
        self.folded(Form::Not(inner), Some(Type::Condition), inner.constant.map(|holds| 1 - holds), pos)
    }

    fn logic(&mut self, connective: Connective, operands: &[Expr<'a>], pos: Pos) -> Value<'a> {
        self.count_operations(operands.len() - 1);
        let mut values = Vec::with_capacity(operands.len());
        for operand in operands {
            values.push(self.condition(operand));
        }
        let join = |a: i64, b: i64| if connective == Connective::And { a & b } else { a | b };
        let constant = values.iter().map(|value| value.constant).reduce(|a, b| Some(join(a?, b?))).flatten();
        self.folded(Form::Logic(connective, self.list(&values)), Some(Type::Condition), constant, pos)
    }

    /// `if … then … else …`. A run of `else if`s is one level, however long.
    fn choice(&mut self, expr: Expr<'a>) -> Value<'a> {
        let (mut tests, mut values) = (Vec::new(), Vec::new());
        let mut rest = expr;
        while let ast::Form::If(test, then, otherwise) = rest.form {
            tests.push(self.inside_choice(test));
            values.push(self.inside_choice(then));
            rest = otherwise;
        }
        values.push(self.inside_choice(rest));
        self.count_operations(tests.len());
        self.alike_handfuls(&mut values);
        let kind = self.common_type(&values);
        let arms: Vec<_> =
            tests.iter().zip(&values).map(|(test, &value)| (self.require(test, Type::Condition), value)).collect();
        let all_constant = tests.iter().chain(&values).all(|value| value.constant.is_some());
        let chosen = tests.iter().position(|test| test.constant == Some(1)).unwrap_or(tests.len());
        let constant = values[chosen].constant.filter(|_| all_constant);
        self.folded(Form::If(self.list(&arms), values[tests.len()]), kind, constant, expr.pos)
    }

    fn inside_choice(&mut self, part: Expr<'a>) -> Value<'a> {
        if matches!(part.form, ast::Form::If(..)) { self.nested(part) } else { self.value(part) }
    }

    /// The one type of all the choices of an `if` or a `pick`.
    pub(super) fn common_type(&mut self, values: &[Value<'a>]) -> Option<Type> {
        let (first, kind) = values.iter().find_map(|value| Some((value, value.kind?)))?;
        let Some((odd, other)) = values.iter().find_map(|value| Some((value, value.kind.filter(|&k| k != kind)?)))
        else {
            return Some(kind);
        };
        self.report(
            Code::Type,
            odd.pos,
            format!("this choice is {}, but an earlier one is {}", phrase(other), phrase(kind)),
        )
        .related(first.pos, phrase(kind))
        .hint("every choice must have the same type");
        None
    }
}
