//! Checks things and zones: their declarations, what they lend and carry, and the lines that name a zone.

use ledger_vm::{
    format::{Carried, Declaration, Instr, Lending, Rules, Type, Zone},
    limits, math,
};

use super::{Checker, Setting, archetype::Written, graph::Wording, settling::Dependencies};
use crate::{
    checked::Value,
    diagnostic::{Code, wording::quoted},
    symbols::SymbolKind,
    syntax::{
        Head, Pos,
        ast::{self, Expr, Line, Name, Names, Node},
    },
};

#[derive(Default)]
pub(super) struct Things {
    /// For each archetype.
    pub is_thing: Vec<bool>,
    pub has_any: bool,
    /// For each ability, whether it is granted under an `in`.
    pub is_lent: Vec<bool>,
    /// Whether the rules under an `in` are being checked.
    pub is_lending: bool,
    /// The rules of each `in` of the thing that is being checked, after its zone.
    pub lent: Vec<(u16, Rules)>,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn declare_zones(&mut self, words: Names<'a>) {
        let is_ordered = words.len() > 1 && words[words.len() - 1].text == "ordered";
        for &name in &words[..words.len() - usize::from(is_ordered)] {
            if name.text == "ordered" && words.len() > 1 {
                self.report(Code::Syntax, name.pos, "`ordered` comes last, and is about every zone of its line")
                    .hint("declare the ordered zones on a line of their own");
            } else if self.declare(SymbolKind::Zone, name, self.catalog.zones.len()) {
                self.catalog.zones.push(Zone { name: name.text.to_owned(), is_ordered });
            }
        }
    }

    pub(super) fn find_lent_abilities(&mut self, declarations: &[&Node<'a>]) {
        self.things.has_any = self.things.is_thing.contains(&true);
        self.things.is_lent = vec![false; self.cooldowns.len()];
        let lines = declarations.iter().filter(|node| node.head == Some(Head::Thing)).flat_map(|node| node.block);
        for zone in lines.filter(|line| line.head == Some(Head::In)) {
            zone.any_rule(&mut |line| {
                let names = match &line.line {
                    Line::Grants(names) => names,
                    Line::Ability(name) => std::slice::from_ref(name),
                    _ => return false,
                };
                let abilities = names.iter().filter_map(|name| self.names.get_exactly(SymbolKind::Ability, name.text));
                abilities.for_each(|ability| self.things.is_lent[ability.index] = true);
                false
            });
        }
    }

    /// Whether `holder` may be a thing in what is being checked.
    pub(super) fn may_be_thing(&self) -> bool {
        match self.declaration {
            _ if self.frame.setting == Setting::Script => false,
            Declaration::Archetype(index) => self.things.is_thing[usize::from(index)],
            _ => self.things.has_any,
        }
    }

    pub(super) fn may_inherit(&mut self, heir: u16, (parent, pos): (usize, Pos)) -> bool {
        let [is_thing, is_parent_thing] = [heir.into(), parent].map(|index| self.things.is_thing[index]);
        if is_thing != is_parent_thing {
            let (message, hint) = match is_thing {
                true => {
                    ("a thing inherits only from things", "declare its parent with `thing`, or this with `archetype`")
                }
                false => {
                    ("only a thing inherits from a thing", "declare this with `thing`, or its parent with `archetype`")
                }
            };
            self.report(Code::WrongKind, pos, message).hint(hint);
        }
        is_thing == is_parent_thing
    }

    /// Reports an archetype that isn't a thing. `what` is the subject of "… needs a thing".
    pub(super) fn require_thing(&mut self, name: Name<'a>, what: &str) -> Option<u16> {
        let entry = self.names.get_exactly(SymbolKind::Archetype, name.text)?;
        if !self.things.is_thing[entry.index] {
            self.report(
                Code::WrongKind,
                name.pos,
                format!("{what} needs a thing, but {} is an archetype", quoted(name.text)),
            )
            .hint(format!("if it has no life of its own, declare it with `thing {}`", name.text));
            return None;
        }
        Some(entry.id())
    }

    pub(super) fn carries(&mut self, items: &[(Option<Expr<'a>>, Name<'a>)], zone: Name<'a>) -> Vec<(Carried, Pos)> {
        let zone = self.id(zone, SymbolKind::Zone);
        let carried = items.iter().filter_map(|&(written, name)| {
            let count = written.map_or(Some(math::ONE), |count| self.constant(count, "a count of things"))?;
            if let Some(written) = written.filter(|_| count < 0 || count % math::ONE != 0 || count > math::STORED_LIMIT)
            {
                self.report(Code::Range, written.pos, "a count of things is a whole number, 0 or more")
                    .hint("write it as in `carries 5 Strike in Deck`");
                return None;
            }
            self.resolve(name, &[SymbolKind::Archetype])?;
            Some((
                Carried { count: (count / math::ONE) as u32, thing: self.require_thing(name, "`carries`")?, zone },
                name.pos,
            ))
        });
        carried.collect()
    }

    /// Reports a thing that carries itself, and a chain that is too long.
    pub(super) fn check_carrying(&mut self, written: &[Written<'a>]) {
        // An inherited line is reported at the heir's name.
        let edges = self.catalog.archetypes.iter().zip(written).map(|(archetype, own)| {
            let inherited = &archetype.carries[..archetype.carries.len().saturating_sub(own.carried.len())];
            own.carried
                .iter()
                .copied()
                .chain(inherited.iter().map(|carried| (carried.thing.into(), own.name.pos)))
                .collect()
        });
        let (edges, names): (Vec<Vec<_>>, Vec<_>) =
            (edges.collect(), written.iter().map(|own| own.name.text).collect());
        let wording =
            Wording { verb: "carries", hint: "making one would never end; make the next in an `on` block instead" };
        let mut depths = vec![0; edges.len()];
        for (index, in_cycle) in self.order(&edges, &names, &wording) {
            depths[index] =
                edges[index].iter().filter(|_| !in_cycle).map(|&(thing, _)| depths[thing] + 1).max().unwrap_or(0);
            if depths[index] == limits::CARRYING + 1 {
                let message = format!("things are carried within things more than {} deep", limits::CARRYING);
                self.report(Code::Nesting, written[index].name.pos, message).hint("carry some of them side by side");
            }
        }
    }

    /// Checks an `in` of the present thing, and adds its rules to [`Things::lent`].
    pub(super) fn lend(&mut self, node: &Node<'a>, zone: Name<'a>, dependencies: &mut Dependencies) {
        let zone = self.id(zone, SymbolKind::Zone);
        self.require_block(node);
        self.things.is_lending = true;
        let rules = self.rules(node, self.declaration, dependencies);
        self.things.is_lending = false;
        self.things.lent.push((zone, rules));
    }

    pub(super) fn add_lending(&mut self, lending: Lending, pos: Pos) {
        self.check_rule_counts(&lending.rules, pos);
        if self.catalog.statuses.len() + self.catalog.lendings.len() >= limits::NAMES {
            return self.too_many(pos, "statuses and `in` blocks, with those that are inherited", limits::NAMES);
        }
        self.catalog.lendings.push(lending);
    }

    /// The unit and the zone of `unit.Zone`.
    pub(super) fn zone_of(&mut self, expr: Expr<'a>) -> Option<(Value<'a>, u16)> {
        let ast::Form::Field(unit, zone) = expr.bare().form else {
            let zone = expr.name().map_or("Hand", |name| name.text);
            self.report(Code::Type, expr.pos, "a unit's zone is needed here")
                .hint(format!("say whose it is, as in `holder.{zone}`"));
            self.frame.poisoned = true;
            return None;
        };
        let unit = self.nested_as(unit, Type::Unit);
        Some((unit, self.resolve(zone, &[SymbolKind::Zone])?.id()))
    }

    pub(super) fn contains(&mut self, zone: Expr<'a>, thing: Expr<'a>, pos: Pos) -> Value<'a> {
        let (zone, thing) = (self.zone_of(zone), self.nested_as(thing, Type::Unit));
        let Some((unit, zone)) = zone else { return self.mistake(pos) };
        self.apply(Instr::Contains { to: 0, unit: 0, zone, thing: 1 }, &[unit, thing], Type::Condition, pos)
    }
}
