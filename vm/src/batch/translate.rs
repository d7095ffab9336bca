//! Derives an ability's kernel from its verified bytecode, by running it on values that stand for any order.

use std::collections::BTreeMap;

use super::{
    fusion::Graph,
    kernel::{
        Binary, Kernel, MOST_FACTS, MOST_WRITES, Obstacle, Op, PLAIN_ACTOR, PLAIN_TARGET, Probe, Range, Value, Who,
        Write,
    },
    lower::Dice,
    paths::Path,
    values::Values,
};
use crate::{
    bundle::{Hooks, Program},
    format::{Aim, Function, Instr, Location, Metric, Relation, Table, TimeUnit, When, input},
    math,
    order::Verdict,
};

/// Every lane runs every op, so past these sizes branching is the better way.
const MOST_OPS: usize = 1024;
const MOST_INSTRUCTIONS: usize = 512;
const MOST_REGISTERS: usize = 256;
const MOST_WAYS: usize = 24;
/// Each kernel has an entry for each archetype. This bounds them all to 64 MiB.
const MOST_TRAITS: usize = 1 << 24;

pub(super) type Translated<T> = Result<T, &'static str>;

const TOO_LARGE: &str = "makes the ability too large";

pub(super) struct Translator<'a> {
    pub program: &'a Program,
    pub ability: u16,
    pub values: Values,
    /// The target: the actor itself, with `target self`.
    pub target: Who,
    pub traits: Vec<u32>,
    /// The next free bit of `traits`; 0 once all are taken.
    pub next_trait: u32,
    pub awkward: [Hooks; 2],
    pub events: Hooks,
    pub checks: Vec<(Value, u32)>,
    pub cooldown: Option<(Value, TimeUnit)>,
    pub is_paid: bool,
    pub detour: Option<Obstacle>,
    /// The ways that have met something that only the interpreter can do.
    detours: Value,
    facts: Vec<(u16, u16)>,
    probes: Vec<Probe>,
    tables: usize,
}

pub(crate) fn derive(program: &Program, index: u16) -> Result<Kernel, Obstacle> {
    let ability = program.ability(index);
    let whole_ability = |why| Obstacle { location: ability.location, why };
    if program.catalog.abilities.len().saturating_mul(program.catalog.archetypes.len()) > MOST_TRAITS {
        return Err(whole_ability("starts an ability of a catalog with too many abilities and archetypes"));
    }
    let function = program.function(ability.function).0;
    let relation = if let Aim::Living(relation) = ability.aim { Some(relation) } else { None };
    let mut values = Values::default();
    let mut translator = Translator {
        program,
        ability: index,
        detours: values.constant(0),
        values,
        target: if relation.is_some() { Who::Target } else { Who::Actor },
        traits: vec![PLAIN_ACTOR | PLAIN_TARGET; program.catalog.archetypes.len().max(1)],
        next_trait: 4,
        awkward: [Hooks(0); 2],
        events: Hooks(0),
        checks: Vec::new(),
        cooldown: None,
        is_paid: false,
        detour: None,
        facts: Vec::new(),
        probes: Vec::new(),
        tables: 0,
    };
    let barred = translator.admit_actors();
    let (zero, nowhere) = (translator.values.constant(0), translator.values.constant(math::NO_PLACE));
    let mut start = Path {
        tests: Vec::new(),
        regs: Vec::new(),
        cells: BTreeMap::new(),
        pending: None,
        dice: Dice::new(zero),
        verdict: zero,
        hard: zero,
    };
    start.regs = translator.frame(function).map_err(whole_ability)?;
    start.regs[usize::from(input::HOLDER)] = translator.unit_value(Some(Who::Actor));
    start.regs[usize::from(input::TARGET)] = translator.unit_value(Some(translator.target));
    start.regs[usize::from(input::POINT)] = nowhere;
    let mut end = translator.follow(function, start)?;
    translator.flush(&mut end);
    match (ability.aim, translator.detour) {
        (Aim::Point | Aim::Dead(_), Some(detour)) => Err(detour),
        (Aim::Point, None) => Err(whole_ability("starts an ability that targets a point")),
        (Aim::Dead(_), None) => Err(whole_ability("starts an ability that targets the dead")),
        _ => translator.finish(&end, relation, barred).map_err(whole_ability),
    }
}

impl<'a> Translator<'a> {
    fn finish(mut self, end: &Path<'a>, relation: Option<Relation>, barred: Value) -> Translated<Kernel> {
        // A cell that is only read must still be checked at commit, if another lane may write its column.
        let is_written = |column| end.cells.keys().any(|&(_, written)| written == column);
        let mut cells = end.cells.clone();
        for (value, op) in (0..).zip(&self.values.ops) {
            if let Op::Cell(who, column) = *op
                && is_written(column)
            {
                cells.entry((who, column)).or_insert(value);
            }
        }
        let writes: Vec<Write> = cells
            .into_iter()
            .map(|((who, column), new)| Write { who, column, old: self.load(who, column), new })
            .collect();
        if writes.len() > MOST_WRITES || self.values.ops.len() > MOST_OPS {
            return Err("starts an ability that writes too many pools and stats, or is too large");
        }
        if self.traits.iter().all(|traits| traits & PLAIN_ACTOR == 0) {
            return Err("starts an ability that no archetype is granted, or can use without a trigger of its own");
        }
        let hard = self.values.binary(Binary::Or, end.hard, end.dice.is_odd);
        let hard = self.values.binary(Binary::Or, hard, self.detours);
        let results = writes.iter().map(|write| write.new).chain(self.cooldown.map(|cooldown| cooldown.0));
        self.spare_roots(results.chain([hard, end.verdict]).collect());
        Ok(Kernel {
            ability: self.ability,
            hard,
            loads: self
                .values
                .ops
                .iter()
                .filter_map(|op| if let Op::Cell(who, column) = *op { Some((who, column)) } else { None })
                .collect(),
            ops: self.values.ops,
            ranges: self.values.ranges,
            relation,
            traits: self.traits,
            awkward: self.awkward.map(|hooks| hooks.0),
            barred,
            checks: self.checks,
            writes,
            cooldown: self.cooldown,
            verdict: end.verdict,
            facts: self.facts,
            probes: self.probes,
            steps: end.dice.steps,
            events: self.events,
            has_one_table: self.tables <= 1,
            detour: self.detour,
        })
    }

    /// Checks a range by squares where nothing else needs the distance, which is the usual case and saves a root.
    fn spare_roots(&mut self, results: Vec<Value>) {
        let Some((&(first, _), others)) = self.checks.split_first() else { return };
        let ops = &self.values.ops;
        if let Op::Binary(Binary::AtMost, distance, reach) = ops[usize::from(first)]
            && let Op::Binary(Binary::Distance(Metric::Euclidean), a, b) = ops[usize::from(distance)]
            && let Some(bound) = self.values.as_constant(reach).and_then(math::squared_bound)
            && Graph::new(ops, others.iter().map(|check| check.0).chain(results)).uses[usize::from(distance)] == 0
        {
            let square = self.values.binary(Binary::SquaredDistance, a, b);
            self.checks[0].0 = self.values.with_constant(Binary::Less, square, bound);
        }
    }

    /// Keeps out the actors that would be refused before the ability's code runs, or that answer `acted`.
    fn admit_actors(&mut self) -> Value {
        let (program, index) = (self.program, self.ability);
        let ability = program.ability(index);
        let may_be_learned = program.catalog.statuses.iter().any(|status| status.rules.grants.contains(&index));
        self.awkward[0] = Hooks::BLOCKS;
        self.exclude(Who::Actor, |rules| {
            rules.blocks.iter().any(|tag| ability.tags.contains(tag))
                || !(may_be_learned || rules.grants.contains(&index))
        });
        self.exclude_listeners(Who::Actor, When::Acted, &ability.tags);
        let mut barred = self.values.constant(0);
        if may_be_learned {
            let is_granted = self.probe(Probe::IsGranted(index), Range::FLAG);
            barred = self.values.not(is_granted);
        }
        if ability.cooldown.is_some() {
            let is_cooling_down = self.probe(Probe::IsCoolingDown(index), Range::FLAG);
            barred = self.values.binary(Binary::Or, barred, is_cooling_down);
        }
        barred
    }

    /// A function's registers as it starts.
    pub(super) fn frame(&mut self, function: &Function) -> Translated<Vec<Value>> {
        let size = function.registers.len() + function.constants.len();
        if function.code.len() > MOST_INSTRUCTIONS || size > MOST_REGISTERS || self.values.ops.len() > MOST_OPS {
            return Err("starts an ability that is too large");
        }
        let starts =
            function.registers.iter().map(|_| 0).chain(function.constants.iter().map(|constant| constant.value));
        Ok(starts.map(|value| self.values.constant(value)).collect())
    }

    /// Follows every way through a function, and merges those that reach an end. An expression leaves its result in
    /// register 0.
    pub(super) fn follow(&mut self, function: &'a Function, start: Path<'a>) -> Result<Path<'a>, Obstacle> {
        let end = function.code.len();
        let is_ability = std::ptr::eq(function, self.program.function(self.program.ability(self.ability).function).0);
        let mut waiting = BTreeMap::from([(0, vec![start])]);
        let mut first_obstacle = None;
        while let Some((at, paths)) = waiting.pop_first() {
            let Some(path) = self.merge_all(paths) else { continue };
            if at == end {
                return Ok(path);
            }
            let (tests, location) = (path.tests.clone(), function.lines[at]);
            match self.step(function, at, path) {
                Ok(next) => next.into_iter().for_each(|(at, path)| waiting.entry(at).or_default().push(path)),
                Err(why) if is_ability && self.is_paid => {
                    let gets_here = self.all_of(&tests);
                    self.detours = self.values.binary(Binary::Or, self.detours, gets_here);
                    first_obstacle.get_or_insert(Obstacle { location, why });
                    self.detour = self.detour.or(first_obstacle);
                }
                Err(why) => return Err(Obstacle { location, why }),
            }
            if self.values.ops.len() > MOST_OPS || waiting.values().map(Vec::len).sum::<usize>() > MOST_WAYS {
                return Err(Obstacle { location, why: TOO_LARGE });
            }
        }
        Err(first_obstacle.unwrap_or(Obstacle { location: Location::default(), why: "never ends" }))
    }

    /// Gives where each part of `path` goes after one instruction.
    fn step(&mut self, function: &'a Function, at: usize, mut path: Path<'a>) -> Translated<Vec<(usize, Path<'a>)>> {
        let instr = function.code[at];
        let regs = path.regs.clone();
        let reg = |reg: u16| regs[usize::from(reg)];
        if let Some((test, label)) = self.values.jump(instr, &reg) {
            let ways = [(usize::from(label), test), (at + 1, self.values.not(test))];
            return Ok(ways.into_iter().filter_map(|(at, test)| Some((at, self.narrow(&path, test)?))).collect());
        }
        if let Some((table, value)) = self.values.table(instr, &reg, &mut path.dice) {
            return self.bands(&function.tables[usize::from(table)], value, path);
        }
        let result = match instr {
            Instr::End {} => return Ok(vec![(function.code.len(), path)]),
            Instr::Return { value } => {
                path.regs[0] = reg(value);
                return Ok(vec![(function.code.len(), path)]);
            }
            _ => self.values.arithmetic(self.program.catalog.metric, instr, &reg),
        };
        match result.map_or_else(|| self.read_or_draw(instr, &reg, &mut path), |value| Ok(Some(value)))? {
            Some(value) => path.regs[usize::from(instr.values()[0])] = value,
            None => self.effect(function, at, &reg, &mut path)?,
        }
        Ok(vec![(at + 1, path)])
    }

    fn bands(&mut self, table: &Table, value: Value, path: Path<'a>) -> Translated<Vec<(usize, Path<'a>)>> {
        if table.bands.len() > MOST_WAYS {
            return Err(TOO_LARGE);
        }
        self.tables += 1;
        let (mut ways, mut rest) = (Vec::new(), Some(path));
        for band in &table.bands {
            let Some(path) = rest else { break };
            let is_below = match band.bound {
                Some(bound) => self.values.binary(Binary::Less, value, path.regs[usize::from(bound)]),
                None => self.values.constant(1),
            };
            if let Some(mut way) = self.narrow(&path, is_below) {
                let entered = self.values.constant(band.name.map_or(Verdict::DONE, Verdict::entered).0.into());
                let has_entered = self.values.is_positive(way.verdict);
                way.verdict = self.values.select(has_entered, way.verdict, entered);
                ways.push((usize::from(band.label), way));
            }
            let is_not_below = self.values.not(is_below);
            rest = self.narrow(&path, is_not_below);
        }
        Ok(ways)
    }

    /// The result of an instruction that reads the two units or draws; `None` if it is neither kind.
    fn read_or_draw(
        &mut self,
        instr: Instr,
        reg: &impl Fn(u16) -> Value,
        path: &mut Path<'a>,
    ) -> Translated<Option<Value>> {
        let program = self.program;
        Ok(Some(match instr {
            Instr::Stat { unit, stat, .. } => self.cell(path, self.who(reg(unit))?, stat),
            Instr::Pool { unit, pool, .. } => {
                self.flush(path);
                self.cell(path, self.who(reg(unit))?, program.pool(pool).column)
            }
            Instr::PoolMax { unit, pool, .. } => self.pool_max(path, self.who(reg(unit))?, pool),
            Instr::Stacks { unit, status, .. } => {
                self.probe(Probe::Stacks(self.who(reg(unit))?, status), Range { low: 0, whole: true, ..Range::STORED })
            }
            Instr::Has { unit, tag, .. } => self.probe(Probe::Has(self.who(reg(unit))?, tag), Range::FLAG),
            Instr::PlaceOf { unit, .. } => self.values.push(Op::Place(self.who(reg(unit))?), Range::PLACE),
            Instr::Apart { a, b, .. } => {
                let (a, b) = (self.who(reg(a))?, self.who(reg(b))?);
                let [a, b] = [a.min(b), a.max(b)].map(|who| self.values.push(Op::Place(who), Range::PLACE));
                self.values.binary(Binary::Distance(program.catalog.metric), a, b)
            }
            Instr::Fact { fact, a, b, .. } => self.fact(fact, self.who(reg(a))?, self.who(reg(b))?)?,
            Instr::Same { a, b, .. } => self.values.binary(Binary::Equal, reg(a), reg(b)),
            // Both are alive throughout the plain course.
            Instr::Alive { unit, .. } => self.values.is_positive(reg(unit)),
            Instr::Dead { .. } => self.values.constant(0),
            Instr::Ally { a, b, .. } => {
                self.probe(Probe::Related(Relation::Ally, self.who(reg(a))?, self.who(reg(b))?), Range::FLAG)
            }
            Instr::Enemy { a, b, .. } => {
                self.probe(Probe::Related(Relation::Enemy, self.who(reg(a))?, self.who(reg(b))?), Range::FLAG)
            }
            _ => return self.values.drawn(instr, reg, &mut path.dice),
        }))
    }

    /// A unit register holds 0 for `none`, 1 for the actor and 2 for the target.
    pub(super) fn unit_value(&mut self, who: Option<Who>) -> Value {
        self.values.constant(who.map_or(0, |who| who as i64 + 1))
    }

    pub(super) fn who(&self, unit: Value) -> Translated<Who> {
        match self.values.as_constant(unit) {
            Some(1) => Ok(Who::Actor),
            Some(2) => Ok(Who::Target),
            _ => Err("uses a unit that isn't simply the actor or the target"),
        }
    }

    fn probe_index(&mut self, probe: Probe) -> u16 {
        let known = self.probes.iter().position(|&known| known == probe);
        self.probes.extend(known.is_none().then_some(probe));
        known.unwrap_or(self.probes.len() - 1) as u16
    }

    fn probe(&mut self, probe: Probe, range: Range) -> Value {
        let index = self.probe_index(probe);
        self.values.push(Op::Probe(index), range)
    }

    fn fact(&mut self, fact: u16, a: Who, b: Who) -> Translated<Value> {
        if (a, b) != (Who::Actor, self.target) {
            return Ok(self.probe(Probe::Fact(fact, a, b), Range::STORED));
        }
        let entry = (fact, self.probe_index(Probe::Fact(fact, a, b)));
        let index = self.facts.iter().position(|&known| known == entry).unwrap_or(self.facts.len());
        if index == MOST_FACTS {
            return Err("reads too many facts");
        }
        self.facts.extend((index == self.facts.len()).then_some(entry));
        Ok(self.values.push(Op::Fact(index as u16), Range::STORED))
    }
}
