//! The disassembler.

use std::fmt::{self, Write};

use crate::format::{
    At, Constant, Copies, Extent, Field, Function, FunctionId, Instr, Location, Operand, Parameter, Reg, Relation,
    Rules, Span, Timing, Type, names, part,
};
use crate::lanes::{self, Profile};
use crate::{Kind, Number, Point, link::Program, machine::Compiler, verify::Role};

pub(super) struct Listing<'a>(pub &'a Program, pub Option<&'a dyn Compiler>);

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let catalog = &self.0.catalog;
        writeln!(f, "rate {}, metric {}", catalog.rate, lower(catalog.metric))?;
        for (word, names) in [("link", &catalog.links), ("fact", &catalog.facts), ("tags", &catalog.tags)] {
            if !names.is_empty() {
                writeln!(f, "{word} {}", names.join(" "))?;
            }
        }
        for zone in &catalog.zones {
            writeln!(f, "zone {}{}", zone.name, if zone.is_ordered { " ordered" } else { "" })?;
        }
        if !catalog.damage.is_empty() {
            writeln!(f, "damage {}", self.names(Kind::Pool, &catalog.damage))?;
        }
        for stat in &catalog.stats {
            writeln!(f, "stat {}", stat.name)?;
            stat.formula.map_or(Ok(()), |formula| self.function(f, formula))?;
        }
        for pool in &catalog.pools {
            writeln!(f, "pool {}{}, with the max", pool.name, if pool.whole { " whole" } else { "" })?;
            self.function(f, pool.max)?;
        }
        for (index, ability) in catalog.abilities.iter().enumerate() {
            let (line, aim) = (self.line(ability.location), lower(ability.aim));
            writeln!(f, "\nability {} (line {line}), target {aim}", ability.name)?;
            match lanes::build(self.0, index as u16, Profile::default()) {
                Ok(_) => writeln!(f, "  batches run in lanes")?,
                Err(why) => writeln!(f, "  batches run one order at a time: {why}")?,
            }
            self.function(f, ability.function)?;
        }
        for status in &catalog.statuses {
            let (line, lasts) = (self.line(status.location), lower(status.lasts));
            writeln!(f, "\nstatus {} (line {line}), lasts {lasts}, stacks {}", status.name, status.stacks)?;
            if status.copies != Copies::One || !status.values.is_empty() {
                let highest = if status.only_highest { ", only highest" } else { "" };
                let copies = match status.copies {
                    Copies::One => "one copy".to_owned(),
                    Copies::PerSource => "copies per source".to_owned(),
                    Copies::PerApply(most) => format!("copies per apply, up to {most}"),
                };
                let values = (!status.values.is_empty()).then(|| format!(", values ({})", names_of(&status.values)));
                writeln!(f, "  {copies}{highest}{}", values.unwrap_or_default())?;
            }
            self.rules(f, &status.rules)?;
        }
        for archetype in &catalog.archetypes {
            let word = if archetype.is_thing { "thing" } else { "archetype" };
            writeln!(f, "\n{word} {} (line {})", archetype.name, self.line(archetype.location))?;
            for own in &archetype.carries {
                let (thing, zone) = (self.name(Kind::Archetype, own.thing), self.name(Kind::Zone, own.zone));
                writeln!(f, "  carries {} {thing} in {zone}", own.count)?;
            }
            for &(stat, base) in &archetype.bases {
                writeln!(f, "  base {} {}", self.name(Kind::Stat, stat), Number(base))?;
            }
            self.rules(f, &archetype.rules)?;
        }
        for lending in &catalog.lendings {
            writeln!(f, "\n{}", catalog.lending_name(lending))?;
            self.rules(f, &lending.rules)?;
        }
        for event in &catalog.events {
            writeln!(f, "\nevent {}({}) (line {})", event.name, names_of(&event.values), self.line(event.location))?;
        }
        for (owner, text) in catalog.descriptions.iter().filter_map(|own| Some((own.owner, own.text.as_ref()?))) {
            writeln!(f, "\ntext of {} (line {}), {:?}", catalog.name_of(owner), self.line(text.location), text.words)?;
            text.numbers
                .iter()
                .try_for_each(|own| self.code(f, &own.function, Role::Script { parameters: own.parameters }))?;
        }
        for (index, later) in catalog.laters.iter().enumerate() {
            writeln!(f, "\nafter {index} of {}, holding ({})", catalog.name_of(later.owner), names_of(&later.names))?;
            self.function(f, later.function)?;
            later
                .otherwise
                .map_or(Ok(()), |otherwise| writeln!(f, "  else").and_then(|()| self.function(f, otherwise)))?;
        }
        Ok(())
    }
}

fn names_of(values: &[Parameter]) -> String {
    values.iter().map(|value| value.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// What follows a rule that stands in a `while`.
fn within(condition: Option<u16>) -> String {
    condition.map_or(String::new(), |index| format!(", in while {index}"))
}

fn lower(value: impl fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

impl Listing<'_> {
    fn name(&self, kind: Kind, index: u16) -> &str {
        names::name(&self.0.catalog, kind, index)
    }

    fn names(&self, kind: Kind, indexes: &[u16]) -> String {
        indexes.iter().map(|&index| self.name(kind, index)).collect::<Vec<_>>().join(" ")
    }

    fn line(&self, Location { file, line }: Location) -> String {
        match self.0.catalog.files[usize::from(file)].as_str() {
            "" => line.to_string(),
            file => format!("{file}:{line}"),
        }
    }

    fn sets(&self, f: &mut fmt::Formatter<'_>, sets: [&[u16]; 4], condition: Option<u16>) -> fmt::Result {
        let words = [("tags", Kind::Tag), ("grants", Kind::Ability), ("blocks", Kind::Tag), ("immune", Kind::Tag)];
        let mut sets = words.into_iter().zip(sets).filter(|own| !own.1.is_empty());
        sets.try_for_each(|((word, kind), set)| writeln!(f, "  {word} {}{}", self.names(kind, set), within(condition)))
    }

    fn rules(&self, f: &mut fmt::Formatter<'_>, rules: &Rules) -> fmt::Result {
        self.sets(f, [&rules.tags, &rules.grants, &rules.blocks, &rules.immune], None)?;
        for (index, condition) in (0..=u16::MAX).zip(&rules.conditions) {
            writeln!(f, "  while {index}: {}", condition.text)?;
            self.function(f, condition.function)?;
            self.sets(f, [&[], &condition.grants, &condition.blocks, &condition.immune], Some(index))?;
        }
        for modifier in &rules.modifiers {
            writeln!(
                f,
                "  {} {}{}",
                lower(modifier.kind),
                self.name(Kind::Stat, modifier.stat),
                within(modifier.condition)
            )?;
            self.function(f, modifier.function)?;
            modifier.over.map_or(Ok(()), |over| writeln!(f, "  over").and_then(|()| self.function(f, over)))?;
        }
        for every in &rules.every {
            if let Some((pace, unit)) = every.pace {
                writeln!(f, "  every so many {}{}", lower(unit), within(every.condition))?;
                self.function(f, pace)?;
                writeln!(f, "  do")?;
            } else {
                writeln!(f, "  every {} ticks{}", every.period, within(every.condition))?;
            }
            self.function(f, every.function)?;
        }
        for aura in &rules.auras {
            let (status, whom) = (self.name(Kind::Status, aura.status), lower(aura.relation));
            match aura.extent {
                Extent::Everywhere => writeln!(f, "  aura {status} on {whom}{}", within(aura.condition))?,
                Extent::Near(reach) => {
                    writeln!(f, "  aura {status} on {whom} within {}{}", Number(reach), within(aura.condition))?
                }
                Extent::Computed(extent) => {
                    writeln!(f, "  aura {status} on {whom}{}, within", within(aura.condition))?;
                    self.function(f, extent)?;
                    writeln!(f, "  giving")?;
                }
            }
            self.function(f, aura.function)?;
        }
        let own = rules.hooks.iter().map(|hook| (hook, String::new()));
        let watching = rules.watches.iter().map(|watch| {
            let range = watch.within.map_or(String::new(), |reach| format!(" within {}", Number(reach)));
            (&watch.hook, format!(", of {}{range}", lower(watch.relation)))
        });
        for (hook, whose) in own.chain(watching) {
            let kind = if hook.when.is_declared() { Kind::Event } else { Kind::Tag };
            let tag = hook.tag.map_or(String::new(), |tag| format!(" {}", self.name(kind, tag)));
            let words = [
                (hook.timing != Timing::Usual).then(|| format!(", {}", lower(hook.timing))),
                hook.even_dead.then(|| ", even dead".to_owned()),
                (hook.repeats > 0).then(|| format!(", up to {} deep", u64::from(hook.repeats) + 1)),
            ];
            writeln!(
                f,
                "  {:?}{tag}{whose}{}{}",
                hook.when,
                String::from_iter(words.into_iter().flatten()),
                within(hook.condition)
            )?;
            self.function(f, hook.function)?;
        }
        Ok(())
    }

    fn function(&self, f: &mut fmt::Formatter<'_>, id: FunctionId) -> fmt::Result {
        match self.1.map(|jit| jit.compile(id as usize)) {
            Some(Ok(())) => writeln!(f, "  the JIT compiles this function")?,
            Some(Err(why)) => writeln!(f, "  the JIT leaves this function to the interpreter: {why}")?,
            None => {}
        }
        self.code(f, self.0.function(id), self.0.role(id))
    }

    fn code(&self, f: &mut fmt::Formatter<'_>, function: &Function, role: Role) -> fmt::Result {
        let operands = Operands { listing: self, function, role };
        let mut previous = None;
        for (at, (instr, &location)) in function.code.iter().zip(&function.lines).enumerate() {
            let line = if previous.replace(location) == Some(location) { String::new() } else { self.line(location) };
            let row = format!("{line:>8} | {at:>3}  {:<12}{}", instr.description().name, operands.of(instr));
            writeln!(f, "{}", row.trim_end())?;
        }
        Ok(())
    }
}

struct Operands<'a> {
    listing: &'a Listing<'a>,
    function: &'a Function,
    role: Role,
}

impl Operands<'_> {
    fn of(&self, instr: &Instr) -> String {
        let mut parts: Vec<String> = instr.operands().map(|(kind, value)| self.operand(instr, kind, value)).collect();
        if let (Instr::Pay {}, Role::Ability(index)) = (instr, self.role) {
            let ability = self.listing.0.ability(index);
            let cost = |(pool, amount)| format!("{} {}", self.listing.name(Kind::Pool, pool), self.register(amount));
            parts.extend(ability.costs.iter().copied().map(cost));
            let bills = self.function.bills.iter();
            parts
                .extend(bills.map(|own| format!("{} from {}", cost((own.pool, own.amount)), self.register(own.payer))));
            parts.extend(ability.cooldown.map(|span| format!("cooldown {}", self.span(span))));
        }
        parts.retain(|part| !part.is_empty());
        parts.join(", ")
    }

    fn span(&self, span: Span) -> String {
        format!("{} {}", self.register(span.amount), lower(span.unit))
    }

    fn registers(&self, regs: &[Reg]) -> String {
        regs.iter().map(|&reg| self.register(reg)).collect::<Vec<_>>().join(", ")
    }

    fn register(&self, reg: Reg) -> String {
        let inputs: &[&str] = if matches!(self.role, Role::Ability(_)) { &["holder", "target"] } else { &["holder"] };
        match self.function.constant(reg) {
            Some(Constant { kind: Type::Number, value }) => Number(value).to_string(),
            Some(Constant { kind: Type::Condition, value }) => (value != 0).to_string(),
            Some(Constant { kind: Type::Unit | Type::Handful, .. }) => "none".to_owned(),
            Some(Constant { kind: Type::Place, value }) => {
                Point::from_place(value).map_or("nowhere".to_owned(), |point| format!("{point:?}"))
            }
            None => inputs.get(usize::from(reg)).map_or_else(|| format!("r{reg}"), |&name| name.to_owned()),
        }
    }

    fn operand(&self, instr: &Instr, kind: Operand, value: u16) -> String {
        match kind {
            Operand::In(_) | Operand::Out(_) | Operand::InOut(_) => self.register(value),
            Operand::Label => format!("@{value}"),
            Operand::Reason => format!("{:?}", self.listing.0.catalog.reasons[usize::from(value)]),
            Operand::Relation => lower(Relation::from_operand(value)),
            Operand::Part => match (value.checked_sub(part::VALUES), instr.operand(Operand::Status)) {
                (Some(index), Some(status)) => self.listing.0.status(status).values[usize::from(index)].name.clone(),
                _ => ["stacks", "power", "source", "left"][usize::from(value % part::VALUES)].to_owned(),
            },
            Operand::Raise => {
                let raise = &self.function.raises[usize::from(value)];
                format!("{}({})", self.listing.name(Kind::Event, raise.event), self.registers(&raise.values))
            }
            Operand::Choice => {
                let choice = &self.function.choices[usize::from(value)];
                let (name, among) = (self.listing.name(Kind::Question, choice.question), lower(choice.among));
                let default = choice.default.map_or(String::new(), |reg| format!(" default {}", self.register(reg)));
                format!(
                    "{name} among {among}({}) by {}{default}",
                    self.registers(&choice.operands),
                    self.register(choice.by)
                )
            }
            Operand::After => {
                let after = &self.function.afters[usize::from(value)];
                format!("after {} ({})", after.later, self.registers(&after.values))
            }
            Operand::Table | Operand::Deal | Operand::Apply | Operand::Make | Operand::Act => {
                let mut text = String::new();
                self.side_table(&mut text, kind, value.into()).map_or(String::new(), |()| text.trim().to_owned())
            }
            _ => kind.names().map_or_else(|| value.to_string(), |kind| self.listing.name(kind, value).to_owned()),
        }
    }

    fn side_table(&self, out: &mut String, kind: Operand, index: usize) -> fmt::Result {
        let (listing, function) = (self.listing, self.function);
        match kind {
            Operand::Table => function.tables[index].bands.iter().try_for_each(|band| {
                let name = band.name.map_or("", |name| listing.name(Kind::Band, name));
                match band.bound {
                    Some(bound) => write!(out, "{name} below {} @{}; ", self.register(bound), band.label),
                    None => write!(out, "{name} @{}", band.label),
                }
            }),
            Operand::Deal => {
                let deal = &function.deals[index];
                [("as", Kind::Tag, &deal.tags), ("past", Kind::Pool, &deal.past)]
                    .into_iter()
                    .filter(|(_, _, list)| !list.is_empty())
                    .try_for_each(|(word, kind, list)| write!(out, "{word} {} ", listing.names(kind, list)))
            }
            Operand::Apply => {
                let apply = &function.applies[index];
                let (stacks, power) = (self.register(apply.stacks), self.register(apply.power));
                write!(out, "{} stacks {stacks} power {power}", listing.name(Kind::Status, apply.status))?;
                if !apply.values.is_empty() {
                    write!(out, " with ({})", self.registers(&apply.values))?;
                }
                apply.source.map_or(Ok(()), |source| write!(out, " by {}", self.register(source)))?;
                apply.span.map_or(Ok(()), |span| write!(out, " for {}", self.span(span)))
            }
            Operand::Make => {
                let make = &function.makes[index];
                out.push_str(listing.name(Kind::Archetype, make.archetype));
                for &(field, value) in &make.with {
                    let name = match field {
                        Field::Stat(stat) => listing.name(Kind::Stat, stat),
                        Field::Pool(pool) => listing.name(Kind::Pool, pool),
                        Field::Link(link) => listing.name(Kind::Link, link),
                        Field::Owner => "owner",
                        Field::Zone(zone) => listing.name(Kind::Zone, zone),
                    };
                    write!(out, " {name}={}", self.register(value))?;
                }
                make.place.map_or(Ok(()), |place| write!(out, " at {}", self.register(place)))
            }
            _ => {
                let act = &function.acts[index];
                out.push_str(listing.name(Kind::Ability, act.ability));
                if let At::Unit(target) | At::Place(target) = act.at {
                    write!(out, " at {}", self.register(target))?;
                }
                let answers = act.answers.iter().map(|&(question, reg)| (listing.name(Kind::Question, question), reg));
                let mut terms = act.this.map(|reg| ("this", reg)).into_iter().chain(answers);
                terms.try_for_each(|(name, reg)| write!(out, " {name}={}", self.register(reg)))
            }
        }
    }
}
