//! The verified catalog with what is derived from it at load. None of this is in the file, so a bundle can't lie
//! about it.

use super::{
    flow::Analyses,
    layout::{Layout, PoolLayout, constant_result},
    names::{self, Names},
    verify,
    verify_code::Role,
};
use crate::{
    Error, Id, Kind,
    batch::LazyPlan,
    format::{Ability, Archetype, Catalog, Class, Function, FunctionId, Instr, Rules, Status, When},
    hashing::absorb_bytes,
    math,
};

/// Which kinds of rule a unit has, so that the usual answer, none, costs one test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Hooks(pub u16);

impl Hooks {
    // `applied` and `removed` are asked of a status and never of a unit, which leaves their bits free.
    pub const IMMUNE: Self = Self(1 << When::Applied as u16);
    pub const BLOCKS: Self = Self(1 << When::Removed as u16);
    pub const WATCHES: Self = Self(1 << 14);
    /// It has any status at all.
    pub const STATUSES: Self = Self(1 << 15);

    #[inline(always)]
    pub const fn on(when: When) -> Self {
        if matches!(when, When::Applied | When::Removed) { Self(0) } else { Self(1 << when as u16) }
    }

    #[inline(always)]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub const fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    fn of(rules: &Rules) -> Self {
        [(rules.immune.len(), Self::IMMUNE), (rules.blocks.len(), Self::BLOCKS), (rules.watches.len(), Self::WATCHES)]
            .into_iter()
            .filter_map(|(count, bit)| (count > 0).then_some(bit))
            .chain(rules.hooks.iter().map(|hook| Self::on(hook.when)))
            .fold(Self(0), Self::or)
    }
}

/// What running a function needs beside its bytecode.
#[derive(Debug)]
pub(crate) struct Code {
    /// Its registers as it starts: zeros, and then its constants.
    pub frame: Box<[i64]>,
    /// What it returns, if that is a constant.
    pub constant: Option<i64>,
    /// Whether it neither draws nor changes anything.
    pub only_reads: bool,
    /// The most steps that its own instructions can take, if there is a most.
    pub most_steps: Option<u64>,
}

impl Code {
    pub(super) fn new(function: &Function) -> Self {
        let zeros = function.registers.iter().map(|_| 0);
        let steps = function.code.iter().map(|instr| match (*instr, instr.class()) {
            (Instr::Roll { count, .. }, _) => {
                let count = function.constant(count).map_or(math::MOST_DICE, |count| count.value / math::ONE);
                Some(count.clamp(0, math::MOST_DICE) as u64)
            }
            (Instr::Act { .. } | Instr::Make { .. }, _) | (_, Class::Loop) => None,
            (_, class) => Some(u64::from(class == Class::Draw)),
        });
        Self {
            frame: zeros.chain(function.constants.iter().map(|constant| constant.value)).collect(),
            constant: constant_result(function),
            only_reads: !function.code.iter().any(|instr| matches!(instr.class(), Class::Draw | Class::Effect)),
            most_steps: steps.sum(),
        }
    }
}

pub(crate) struct Program {
    pub catalog: Catalog,
    /// A hash of all the names, which every id carries.
    pub stamp: u32,
    /// A hash of the names that make up a unit, which sets this catalog's unit handles apart from another's.
    pub unit_salt: u64,
    pub names: Names,
    pub layout: Layout,
    pub(super) roles: Vec<Role>,
    pub code: Vec<Code>,
    /// For each ability; see [`Program::plan`].
    pub plans: Box<[LazyPlan]>,
    pub archetype_hooks: Vec<Hooks>,
    pub status_hooks: Vec<Hooks>,
    /// The events that any rule watches.
    pub watched: Hooks,
    /// For each event, how far its farthest watcher sees.
    pub watch_reach: [i64; When::Died as usize + 1],
    /// Whether no statement can set off a block or a query, so that code takes only its own steps.
    pub is_quiet: bool,
    /// A typical range of the catalog's range queries and watchers, if it has any.
    pub typical_reach: Option<i64>,
    pub analyses: Analyses,
}

impl Program {
    pub(super) fn new(catalog: Catalog) -> Result<Self, String> {
        let roles = verify::verify(&catalog)?;
        let code: Vec<Code> = catalog.functions.iter().map(Code::new).collect();
        let mut watched = Hooks(0);
        let mut watch_reach = [0; When::Died as usize + 1];
        for watch in catalog.all_rules().flat_map(|rules| &rules.watches) {
            watched = watched.or(Hooks::on(watch.hook.when));
            let reach = &mut watch_reach[watch.hook.when as usize];
            *reach = watch.within.unwrap_or(math::FAR).max(*reach);
        }
        let hooks =
            catalog.all_rules().flat_map(|rules| rules.hooks.iter().chain(rules.watches.iter().map(|w| &w.hook)));
        let is_quiet = hooks.into_iter().all(|hook| match hook.when {
            When::TurnStart | When::TurnEnd => true,
            When::Outgoing | When::Incoming => code[hook.function as usize].most_steps == Some(0),
            _ => false,
        });
        let of_names = names::fingerprint(&catalog, &Kind::ALL);
        Ok(Self {
            stamp: catalog.reasons.iter().fold(of_names, |hash, text| absorb_bytes(hash, text.as_bytes())) as u32,
            unit_salt: names::fingerprint(&catalog, &[Kind::Stat, Kind::Pool, Kind::Link, Kind::Archetype]),
            names: Names::new(&catalog)?,
            layout: Layout::new(&catalog, &roles)?,
            archetype_hooks: catalog.archetypes.iter().map(|archetype| Hooks::of(&archetype.rules)).collect(),
            status_hooks: catalog.statuses.iter().map(|status| Hooks::of(&status.rules).or(Hooks::STATUSES)).collect(),
            typical_reach: typical_reach(&catalog),
            plans: catalog.abilities.iter().map(|_| LazyPlan::new()).collect(),
            analyses: Analyses::default(),
            roles,
            code,
            watched,
            watch_reach,
            is_quiet,
            catalog,
        })
    }

    #[inline]
    pub fn id<I: Id>(&self, index: u16) -> I {
        I::new(self.stamp, index)
    }

    /// The index in an id that a game passed in.
    #[inline]
    pub fn index<I: Id>(&self, id: I) -> Result<u16, Error> {
        let (stamp, index) = id.parts();
        if stamp == self.stamp && index < self.names.count(I::KIND) {
            Ok(index)
        } else {
            Err(Error::ForeignId(I::KIND))
        }
    }

    #[inline]
    pub fn function(&self, id: FunctionId) -> (&Function, &Code) {
        (&self.catalog.functions[id as usize], &self.code[id as usize])
    }

    #[inline]
    pub fn ability(&self, index: u16) -> &Ability {
        &self.catalog.abilities[usize::from(index)]
    }

    #[inline]
    pub fn status(&self, index: u16) -> &Status {
        &self.catalog.statuses[usize::from(index)]
    }

    #[inline]
    pub fn archetype(&self, index: u16) -> &Archetype {
        &self.catalog.archetypes[usize::from(index)]
    }

    #[inline]
    pub fn pool(&self, index: u16) -> &PoolLayout {
        &self.layout.pools[usize::from(index)]
    }

    /// Whether a status is `tag` or has it.
    #[inline]
    pub fn status_has(&self, status: u16, tag: u16) -> bool {
        self.catalog.tag_of_status(status) == tag || self.status(status).rules.tags.contains(&tag)
    }
}

fn typical_reach(catalog: &Catalog) -> Option<i64> {
    /// Stands in for a range that isn't constant. The grid adapts to the ranges that are really asked for.
    const GUESS: i64 = 4 * math::ONE;
    let of_queries = catalog.functions.iter().flat_map(|function| {
        function.code.iter().filter_map(|instr| match *instr {
            Instr::QueryNear { within, .. } => Some(function.constant(within).map_or(GUESS, |reach| reach.value)),
            _ => None,
        })
    });
    let of_watchers = catalog.all_rules().flat_map(|rules| &rules.watches).filter_map(|watch| watch.within);
    let mut reaches: Vec<i64> = of_queries.chain(of_watchers).collect();
    reaches.sort_unstable();
    reaches.get(reaches.len() / 2).copied()
}
