//! What the catalog's auras read, so that a change to anything else costs them nothing.

use super::flow::aliases;
use crate::format::{
    Access, Aura, Catalog, Class, Extent, Function, FunctionId, Instr, Operand, Reg, Rules, Type, input,
};

/// Which auras have to be judged again when something of a unit changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    #[default]
    None,
    /// Its own, and those that reach it.
    Near,
    /// Also those whose own queries may find it.
    Around,
    /// Also every aura that can come upon a third unit anywhere.
    Far,
}

#[derive(Default)]
pub struct AuraReads {
    /// Of a change of place, side or life. It is `None` just if the catalog has no aura.
    pub header: Concern,
    /// Of a thing's going to another zone or owner.
    pub things: Concern,
    /// By the column of a stat or a pool, by link, and by tag.
    columns: Vec<Concern>,
    links: Vec<Concern>,
    tags: Vec<Concern>,
    /// The pools that are read of any unit but the holder.
    pub pools_of_others: Vec<bool>,
    /// By function, for those that an update may run.
    scopes: Vec<Option<ReadScope>>,
}

/// How much of the world one function looks at.
#[derive(Clone, Copy, Default)]
struct ReadScope {
    /// Whether it can come upon a third unit.
    looks_further: bool,
    /// Whether it reads where any unit stands.
    reads_places: bool,
    /// How far from its two units it finds all the others that it reads, if there is a most.
    margin: Option<i64>,
}

impl Aura {
    pub(super) fn functions(&self) -> impl Iterator<Item = FunctionId> + use<> {
        let extent = if let Extent::Computed(function) = self.extent { Some(function) } else { None };
        [self.function].into_iter().chain(extent)
    }
}

/// The functions of these rules that an update of auras may run.
pub(super) fn judging_functions(rules: &Rules) -> impl Iterator<Item = FunctionId> {
    let conditions = rules.auras.iter().filter_map(|aura| Some(&rules.conditions[usize::from(aura.condition?)]));
    let conditions = conditions.chain(rules.conditions.iter().filter(|own| !own.immune.is_empty()));
    rules.auras.iter().flat_map(Aura::functions).chain(conditions.map(|own| own.function))
}

/// Whether a register always holds one of an aura's two units.
fn is_near(aliases: &[Option<Reg>], reg: Reg) -> bool {
    matches!(aliases.get(usize::from(reg)), Some(Some(input::HOLDER | input::SUBJECT)))
}

/// The greatest range of a function's queries, if each is constant and around `holder` or `subject`, and nothing else gives it
/// a third unit.
fn margin(function: &Function, aliases: &[Option<Reg>]) -> Option<i64> {
    let (inputs, is_near) = (function.rule_inputs(), |reg| is_near(aliases, reg));
    let is_unit = |reg: Reg| function.registers.get(usize::from(reg)) == Some(&Type::Unit);
    let mut is_elsewhere = vec![false; function.registers.len()];
    for instr in &function.code {
        let mut is_third = instr.written().any(is_unit) && matches!(instr.class(), Class::Own | Class::Read);
        function.visit_operands(instr, |kind, reg| {
            is_third |= matches!(kind, Operand::In(_)) && reg < inputs && is_unit(reg) && !is_near(reg);
        });
        if is_third || instr.lists_things() || matches!(instr, Instr::Query { .. } | Instr::PartFrom { .. }) {
            return None;
        } else if !matches!(*instr, Instr::PlaceOf { unit, .. } if is_near(unit)) {
            instr.written().for_each(|reg| is_elsewhere[usize::from(reg)] = true);
        }
    }
    function.code.iter().try_fold(None, |most: Option<i64>, instr| {
        let Instr::QueryNear { around, within, .. } = *instr else { return Some(most) };
        let is_around_them = around >= inputs && is_elsewhere.get(usize::from(around)) == Some(&false);
        Some(most.max(Some(function.constant(within).filter(|_| is_around_them)?.value.max(0))))
    })?
}

impl AuraReads {
    pub(super) fn new(catalog: &Catalog) -> Self {
        if catalog.all_rules().all(|rules| rules.auras.is_empty()) {
            return Self::default();
        }
        let mut reads = Self {
            header: Concern::Near,
            things: Concern::None,
            columns: vec![Concern::None; catalog.stats.len() + catalog.pools.len()],
            links: vec![Concern::None; catalog.links.len()],
            tags: vec![Concern::None; catalog.tag_count()],
            pools_of_others: vec![false; catalog.pools.len()],
            scopes: vec![None; catalog.functions.len()],
        };
        let auras = catalog.all_rules().flat_map(|rules| &rules.auras);
        let of_fixed_range = auras.filter(|aura| !matches!(aura.extent, Extent::Computed(_))).map(|aura| aura.function);
        let others = catalog.all_rules().flat_map(judging_functions).map(|id| (id, false));
        for (id, is_of_fixed_range) in of_fixed_range.map(|id| (id, true)).chain(others) {
            if reads.scopes[id as usize].is_none() {
                reads.scopes[id as usize] =
                    Some(reads.add(catalog, &catalog.functions[id as usize], is_of_fixed_range));
            }
        }
        if let Some(side) = catalog.allegiance.map(|link| &mut reads.links[usize::from(link)]) {
            *side = reads.header.max(*side);
        }
        reads
    }

    fn add(&mut self, catalog: &Catalog, function: &Function, is_of_fixed_range: bool) -> ReadScope {
        let (aliases, mut looks_further) = (aliases(function), false);
        let margin = margin(function, &aliases);
        let of_third = if is_of_fixed_range && margin.is_some() { Concern::Around } else { Concern::Far };
        for instr in &function.code {
            let is_near = |reg| is_near(&aliases, reg);
            let (mut concern, mut is_of_holder) = (Concern::Near, true);
            // A unit that is neither of those two stays so when it goes.
            let is_plain_test = matches!(*instr, Instr::Same { a, b, .. } if is_near(a) || is_near(b));
            function.visit_operands(instr, |kind, reg| {
                if matches!(kind, Operand::In(_)) && function.registers.get(usize::from(reg)) == Some(&Type::Unit) {
                    is_of_holder &= aliases[usize::from(reg)] == Some(input::HOLDER);
                    if !is_near(reg) && !is_plain_test {
                        (concern, looks_further) = (of_third, true);
                    }
                }
            });
            // A unit that it gives, or whose copies it asks for, reads as `none` once that is gone.
            looks_further |=
                instr.written().any(|reg| reg < function.rule_inputs() && function.type_of(reg) == Some(Type::Unit));
            looks_further |= matches!(*instr, Instr::PartFrom { source, .. } if !is_near(source));
            let raise = |own: &mut Concern| *own = concern.max(*own);
            for (kind, index) in instr.operands() {
                match (kind, usize::from(index)) {
                    (Operand::Stat, stat) => raise(&mut self.columns[stat]),
                    (Operand::Pool, pool) => {
                        raise(&mut self.columns[catalog.stats.len() + pool]);
                        self.pools_of_others[pool] |= !is_of_holder;
                    }
                    (Operand::Zone, _) => raise(&mut self.things),
                    (Operand::Link, link) => raise(&mut self.links[link]),
                    (Operand::Tag, tag) => raise(&mut self.tags[tag]),
                    (Operand::Status, _) => raise(&mut self.tags[usize::from(catalog.tag_of_status(index))]),
                    _ => {}
                }
            }
            match (instr, instr.access()) {
                (Instr::Query { .. } | Instr::QueryNear { .. }, _) => {
                    (self.header, looks_further) = (self.header.max(of_third), true)
                }
                (Instr::Owner { .. } | Instr::Bearer { .. }, _) => (self.things, looks_further) = (Concern::Far, true),
                _ if instr.lists_things() => {
                    (self.header, self.things, looks_further) = (Concern::Far, Concern::Far, true)
                }
                (Instr::Same { .. }, _) => {}
                (Instr::Alive { .. } | Instr::Dead { .. }, _) | (_, Access::ReadsSpace) => raise(&mut self.header),
                _ => {}
            }
        }
        let reads_place = |instr: &Instr| matches!(instr, Instr::PlaceOf { .. } | Instr::Apart { .. });
        let reads_places = looks_further || function.code.iter().any(reads_place);
        ReadScope { looks_further, reads_places, margin }
    }

    fn scope(&self, function: FunctionId) -> ReadScope {
        self.scopes[function as usize].unwrap_or_default()
    }

    pub fn has_auras(&self) -> bool {
        self.header != Concern::None
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn of_column(&self, column: u16) -> Concern {
        self.columns.get(usize::from(column)).copied().unwrap_or_default()
    }

    pub fn of_link(&self, link: u16) -> Concern {
        self.links.get(usize::from(link)).copied().unwrap_or_default()
    }

    /// Of any change to a status with these rules and tags.
    pub(super) fn of_status(&self, rules: &Rules, tags: impl Iterator<Item = u16>) -> Concern {
        let matters = !rules.immune.is_empty() || judging_functions(rules).next().is_some();
        let own = if matters { self.header.min(Concern::Near) } else { Concern::None };
        tags.filter_map(|tag| self.tags.get(usize::from(tag)).copied()).fold(own, Concern::max)
    }

    /// Whether a move can change what it gives in any other way than by crossing a constant range.
    pub fn reads_places(&self, aura: &Aura) -> bool {
        matches!(aura.extent, Extent::Computed(_)) || self.scope(aura.function).reads_places
    }

    /// How far past its own area and its holder it reads other units, if it does, and no farther.
    pub fn margin(&self, aura: &Aura) -> Option<i64> {
        let is_extent_near = aura.functions().skip(1).all(|id| !self.scope(id).looks_further);
        self.scope(aura.function).margin.filter(|_| is_extent_near)
    }

    /// Whether it can come upon a third unit anywhere.
    pub fn looks_further(&self, aura: &Aura) -> bool {
        self.margin(aura).is_none() && aura.functions().any(|id| self.scope(id).looks_further)
    }
}
