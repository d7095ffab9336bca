//! Checks a catalog's declarations, in an order that lets any name be used above its declaration.

use std::borrow::Cow;

use ledger_vm::{
    Number,
    format::{Catalog, Copies, Declaration, Follows, Lasts, Metric, Pool, Renew, Rules, Stat, Status, TimeUnit, Type},
    limits, math,
};

use super::{Checker, Setting, archetype::Written, families::Families, hooks::payment_of, settling::Dependencies};
use crate::{
    Build,
    compiler::Options,
    diagnostic::{
        Code,
        wording::{missing, quoted},
    },
    includes::Program,
    session::Session,
    symbols::SymbolKind,
    syntax::{
        Head,
        ast::{Clause, Clauses, Expr, Line, Name, Names, Node},
    },
    text,
};

const METRICS: &[(&str, Metric)] = &[
    ("euclidean", Metric::Euclidean),
    ("chebyshev", Metric::Chebyshev),
    ("manhattan", Metric::Manhattan),
    ("hex", Metric::Hex),
];

/// The declarations of each kind that has a body, in declaration order.
#[derive(Default)]
struct Declared<'a> {
    constants: Vec<&'a Node<'a>>,
    definitions: Vec<(&'a Node<'a>, Option<u32>)>,
    stats: Vec<(Clauses<'a>, Option<Expr<'a>>)>,
    pools: Vec<(Expr<'a>, Clauses<'a>)>,
    abilities: Vec<(Name<'a>, &'a Node<'a>)>,
    statuses: Vec<&'a Node<'a>>,
    archetypes: Vec<(Name<'a>, Names<'a>, &'a Node<'a>)>,
}

/// After an error, the catalog has only its names and there are no bytes. It fails if an override names nothing.
pub(crate) fn check_catalog<'a>(
    session: &mut Session<'a>,
    program: Program<'a>,
    options: &Options,
) -> Result<Build, String> {
    let catalog = Cow::Owned(Catalog {
        files: program.files,
        sources: std::mem::take(&mut session.kept.files),
        ..Catalog::default()
    });
    let mut checker = Checker::new(session, catalog, options.optimize);
    let mut declared = Declared::default();
    let mut families = Families::new(&program.declarations);
    for node in &program.declarations {
        checker.declare_line(node, &mut declared, &mut families);
    }
    checker.find_lent_abilities(&program.declarations);
    program.declarations.iter().for_each(|node| checker.find_questions(node));
    checker.check_families(&families);
    checker.find_auras(&program.declarations);
    checker.check_constants(&declared.constants, &options.constants);
    checker.settings(&program.declarations);
    for (index, status) in declared.statuses.iter().enumerate() {
        checker.status_terms(index, status);
    }
    let overridden_durations = checker.override_durations(options, &declared.statuses);
    checker.check_definitions(&declared.definitions);

    let mut dependencies = vec![Vec::new(); declared.stats.len() + declared.pools.len()];
    checker.fields(&declared, &mut dependencies);
    for &(name, node) in &declared.abilities {
        checker.ability(name, node);
    }
    for (index, status) in declared.statuses.iter().enumerate() {
        let rules = checker.rules(status, Declaration::Status(index as u16), &mut dependencies);
        checker.check_rule_counts(&rules, status.pos);
        checker.catalog.statuses[index].rules = rules;
        checker.describe_rules(Declaration::Status(index as u16), status);
    }
    let archetypes = declared.archetypes.iter().enumerate();
    let mut written: Vec<_> =
        archetypes.map(|(index, &own)| checker.archetype(index as u16, own, &mut dependencies)).collect();
    let overridden = checker.apply_overrides(options, &mut written);
    checker.inherit(&written);
    checker.check_carrying(&written);
    checker.check_settling(&dependencies);
    checker.renames(&program.declarations);

    // After an error, a name may seem unused only because the line that uses it is broken.
    if checker.session.sink.has_errors() {
        checker.session.sink.forget(Code::Unused);
        return Ok(Build { catalog: checker.catalog.0.into_owned(), bytes: Vec::new() });
    }
    overridden.and(overridden_durations)?;
    checker.check_unused();
    checker.check_changes();
    checker.catalog.definitions.append(&mut checker.curves.definitions);
    let names: Vec<_> = declared.archetypes.iter().map(|&(name, ..)| name).collect();
    let bytes = checker.seal(&names, program.start);
    Ok(Build { catalog: checker.catalog.0.into_owned(), bytes })
}

impl<'a> Checker<'a, '_> {
    fn declare_line(&mut self, node: &'a Node<'a>, declared: &mut Declared<'a>, families: &mut Families<'a>) {
        use SymbolKind as Kind;
        self.payment = self.payment.max(payment_of(node));
        self.has_damage |= node.head == Some(Head::Damage);
        match node.line {
            Line::Links(names) => self.declare_all(Kind::Link, names, |catalog| &mut catalog.links),
            Line::Facts(names) => self.declare_all(Kind::Fact, names, |catalog| &mut catalog.facts),
            Line::Tags(names) => {
                let names = self.tags_declared(names, families);
                self.declare_all(Kind::Tag, names, |catalog| &mut catalog.tags);
            }
            Line::Stat(name, clauses, formula) if self.declare(Kind::Stat, name, declared.stats.len()) => {
                self.catalog.stats.push(Stat {
                    name: name.text.to_owned(),
                    min: None,
                    max: None,
                    whole: false,
                    formula: None,
                });
                declared.stats.push((clauses, formula));
            }
            Line::Pool(name, max, clauses) if self.declare(Kind::Pool, name, declared.pools.len()) => {
                let name = name.text.to_owned();
                let whole = clauses.iter().any(|own| matches!(own.0, Clause::Whole));
                self.catalog.pools.push(Pool { name, max: 0, whole, follows: Follows::Stays });
                declared.pools.push((max, clauses));
            }
            Line::Const(name, _) if self.declare(Kind::Const, name, declared.constants.len()) => {
                declared.constants.push(node)
            }
            Line::Formula(name, ..) if self.declare(Kind::Formula, name, declared.definitions.len()) => {
                declared.definitions.push((node, None));
            }
            Line::Routine(name, _) if self.declare(Kind::Routine, name, declared.definitions.len()) => {
                declared.definitions.push((node, None));
            }
            Line::Ability(name) if self.declare(Kind::Ability, name, declared.abilities.len()) => {
                declared.abilities.push((name, node));
                self.cooldowns.push(node.damaged || node.block.iter().any(|line| line.head == Some(Head::Cooldown)));
            }
            Line::Event(name, values) if self.declare(Kind::Event, name, self.catalog.events.len()) => {
                self.declare_event(name, values, node.pos);
            }
            Line::Status(name, values) if self.declare(Kind::Status, name, declared.statuses.len()) => {
                let values = self.declare_values((Kind::Status, declared.statuses.len() as u16), name, values);
                self.catalog.statuses.push(Status {
                    name: name.text.to_owned(),
                    location: self.session.location(node.pos),
                    lasts: Lasts::Forever,
                    stacks: 1,
                    renew: Renew::Refresh,
                    rules: Rules::default(),
                    values,
                    copies: Copies::One,
                    only_highest: false,
                    kept_on_death: false,
                });
                declared.statuses.push(node);
            }
            Line::Archetype(name, parents) if self.declare(Kind::Archetype, name, declared.archetypes.len()) => {
                declared.archetypes.push((name, parents, node));
                self.things.is_thing.push(node.head == Some(Head::Thing));
            }
            Line::Zones(names) => self.declare_zones(names),
            _ => {}
        }
        if matches!(node.line, Line::Status(..) | Line::Archetype(..)) {
            node.any_rule(&mut |line| {
                matches!(line.line, Line::Ability(_)).then(|| self.declare_line(line, declared, families));
                false
            });
        }
    }

    fn declare_all(&mut self, kind: SymbolKind, names: Names<'a>, list: fn(&mut Catalog) -> &mut Vec<String>) {
        for &name in names {
            let index = list(&mut self.catalog).len();
            if self.declare(kind, name, index) {
                list(&mut self.catalog).push(name.text.to_owned());
            }
        }
    }

    /// The lines that appear once at most.
    fn settings(&mut self, declarations: &[&Node<'a>]) {
        let [mut rate, mut metric, mut allegiance, mut damage] = [None; 4];
        for node in declarations {
            match node.line {
                Line::Rate(value) if self.once(&mut rate, node.pos, "rate") => self.rate(value),
                Line::Metric(name) if self.once(&mut metric, node.pos, "metric") => {
                    self.catalog.metric = self.choose(name, "a metric", METRICS).unwrap_or(Metric::Euclidean);
                }
                Line::Allegiance(link) if self.once(&mut allegiance, node.pos, "allegiance") => {
                    self.catalog.allegiance = Some(self.id(link, SymbolKind::Link));
                }
                Line::Damage(pools) if self.once(&mut damage, node.pos, "damage") => {
                    let mut listed = vec![None; self.catalog.pools.len()];
                    for &name in pools {
                        let Some(pool) = self.resolve(name, &[SymbolKind::Pool]) else { continue };
                        if self.once(&mut listed[pool.index], name.pos, name.text) {
                            self.catalog.damage.push(pool.id());
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn rate(&mut self, expr: Expr<'a>) {
        let Some(rate) = self.constant(expr, "`rate`") else { return };
        if rate % math::ONE == 0 && (1..=i64::from(limits::RATE)).contains(&(rate / math::ONE)) {
            self.catalog.rate = (rate / math::ONE) as u32;
        } else {
            self.report(Code::Range, expr.pos, format!("`rate` can't be {}", Number::from_raw(rate)))
                .hint(format!("it is a whole number of ticks a second, from 1 to {}", limits::RATE));
        }
    }

    fn fields(&mut self, declared: &Declared<'a>, dependencies: &mut Dependencies) {
        for (index, &(clauses, formula)) in declared.stats.iter().enumerate() {
            self.stat_bounds(index, clauses);
            self.catalog.stats[index].formula = formula.map(|formula| {
                let (value, reads) = self.settling(formula, Setting::standing(None), "a stat's formula", Type::Number);
                dependencies[index].extend(reads);
                self.add_value(value, value.pos)
            });
        }
        for (index, &(max, clauses)) in declared.pools.iter().enumerate() {
            let (value, reads) = self.settling(max, Setting::PoolMax, "a pool's max", Type::Number);
            dependencies[declared.stats.len() + index].extend(reads);
            self.note_pool_max(index as u16, value);
            self.catalog.pools[index].max = self.add_value(value, value.pos);
            self.pool_clauses(index, clauses);
        }
    }

    fn pool_clauses(&mut self, index: usize, clauses: Clauses<'a>) {
        let [mut whole, mut follows] = [None; 2];
        for &(clause, pos) in clauses {
            match clause {
                Clause::Whole => _ = self.once(&mut whole, pos, "whole"),
                Clause::Follows(how) if self.once(&mut follows, pos, "shifts` or `scales") => {
                    self.catalog.pools[index].follows = how;
                }
                _ => {}
            }
        }
    }

    fn stat_bounds(&mut self, index: usize, clauses: Clauses<'a>) {
        let [mut min, mut max, mut whole] = [None; 3];
        for &(clause, pos) in clauses {
            match clause {
                Clause::Min(value) if self.once(&mut min, pos, "min") => {
                    self.catalog.stats[index].min = self.constant(value, "a stat's `min`").map(math::stored);
                }
                Clause::Max(value) if self.once(&mut max, pos, "max") => {
                    self.catalog.stats[index].max = self.constant(value, "a stat's `max`").map(math::stored);
                }
                Clause::Whole if self.once(&mut whole, pos, "whole") => self.catalog.stats[index].whole = true,
                _ => {}
            }
        }
        let stat = &self.catalog.stats[index];
        if let Some((min, max)) = min.zip(max).filter(|_| stat.min.zip(stat.max).is_some_and(|(low, high)| low > high))
        {
            self.report(Code::Range, max, "this stat's `max` is below its `min`")
                .related(min, "its `min`")
                .hint("swap them");
        }
    }

    fn apply_overrides(&self, options: &Options, archetypes: &mut [Written<'a>]) -> Result<(), String> {
        let find = |kind, name: &str| self.overridden(kind, name);
        for (name, _) in &options.constants {
            find(SymbolKind::Const, name)?;
        }
        for (archetype, stat, value) in &options.bases {
            let bases = &mut archetypes[find(SymbolKind::Archetype, archetype)?].lines.bases;
            bases.push((find(SymbolKind::Stat, stat)? as u16, math::stored(value.raw())));
        }
        Ok(())
    }

    fn override_durations(&mut self, options: &Options, statuses: &[&Node<'a>]) -> Result<(), String> {
        for (name, amount) in &options.durations {
            let index = self.overridden(SymbolKind::Status, name)?;
            let mut lines = statuses[index].block.iter();
            let unit =
                lines.find_map(|own| if let Line::Lasts(duration) = own.line { Some(duration.unit) } else { None });
            let per_unit = if unit == Some(TimeUnit::Seconds) { self.catalog.rate } else { 1 };
            let (Lasts::Turns(count) | Lasts::Ticks(count)) = &mut self.catalog.statuses[index].lasts else {
                return Err(format!("{} has no `lasts` line with a duration", quoted(name)));
            };
            *count = math::count_up(amount.raw(), per_unit);
            if *count < 1 {
                return Err(format!("{} can't last {amount}: a duration is above 0", quoted(name)));
            }
        }
        Ok(())
    }

    /// The index of what an override names.
    fn overridden(&self, kind: SymbolKind, name: &str) -> Result<usize, String> {
        let entry = self.names.get_exactly(kind, &text::composed(name));
        entry
            .map(|own| own.index)
            .ok_or_else(|| missing(&format!("there is no {}", kind.noun()), name, self.names.of(&[kind])))
    }

    /// A game can reach every other kind of name, so only these can be of no use.
    fn check_unused(&mut self) {
        use SymbolKind::{Const, Formula, Routine, Tag};
        let unused = self.names.all().filter(|(name, entry)| {
            !entry.used
                && matches!(entry.kind, Const | Formula | Routine | Tag)
                && !name.starts_with('_')
                && !self.session.read_by_where.contains(name)
        });
        for (name, pos) in unused.filter_map(|(name, entry)| Some((name, entry.pos?))).collect::<Vec<_>>() {
            self.unused(name, pos);
        }
    }
}
