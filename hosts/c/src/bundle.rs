//! Bundles and their names.

use std::{
    ffi::c_char,
    sync::{Mutex, MutexGuard, PoisonError},
};

use ledger_vm::{
    AbilityId, ArchetypeId, BandId, Bundle, EventId, FactId, Id, Kind, LinkId, PoolId, QuestionId, Reason, StatId,
    StatusId, TagId, TargetKind, ZoneId,
};

use crate::{
    error::{Fallible, LedgerResult, guard},
    handles::{Object, find, register},
    memory::{Out, OutGrowingList, OutList, array, text},
    named_values::LedgerValue,
    texts::Texts,
    values::{LedgerId, choice, id, id_bits},
};

/// Compiled rules, verified and ready to run. Any number of worlds and threads may share one.
pub struct LedgerBundle {
    pub rules: Bundle,
    texts: Mutex<Texts>,
}

impl Object for LedgerBundle {
    fn noun() -> &'static str {
        "bundle"
    }
}

impl LedgerBundle {
    pub fn register(rules: Bundle) -> *mut Self {
        register(Self { rules, texts: Mutex::default() })
    }

    pub fn texts(&self) -> MutexGuard<'_, Texts> {
        self.texts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The kinds of things that have names.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum LedgerKind {
    Stat = 0,
    Pool = 1,
    Link = 2,
    Tag = 3,
    Status = 4,
    Fact = 5,
    Ability = 6,
    Archetype = 7,
    Band = 8,
    /// A declared event.
    Event = 9,
    Zone = 10,
    /// The name of a `choose`.
    Question = 11,
}

impl From<Kind> for LedgerKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Stat => Self::Stat,
            Kind::Pool => Self::Pool,
            Kind::Link => Self::Link,
            Kind::Tag => Self::Tag,
            Kind::Status => Self::Status,
            Kind::Fact => Self::Fact,
            Kind::Ability => Self::Ability,
            Kind::Archetype => Self::Archetype,
            Kind::Band => Self::Band,
            Kind::Event => Self::Event,
            Kind::Zone => Self::Zone,
            Kind::Question => Self::Question,
            other => unreachable!("{other} has no number in C"),
        }
    }
}

/// The names of one kind, for a caller that knows the kind only at run time.
#[derive(Clone, Copy)]
struct Names {
    find: fn(&Bundle, &str) -> Fallible<LedgerId>,
    all: fn(&Bundle) -> Vec<LedgerId>,
    name: fn(&Bundle, LedgerId) -> Option<Fallible<&str>>,
}

const fn names<I: Id>() -> Names {
    Names {
        find: |bundle, name| Ok(bundle.find::<I>(name)?.to_bits()),
        all: |bundle| bundle.all::<I>().map(I::to_bits).collect(),
        name: |bundle, bits| I::from_bits(bits).map(|id| Ok(bundle.name(id)?)),
    }
}

/// By `LedgerKind`.
const KINDS: [Names; 12] = [
    names::<StatId>(),
    names::<PoolId>(),
    names::<LinkId>(),
    names::<TagId>(),
    names::<StatusId>(),
    names::<FactId>(),
    names::<AbilityId>(),
    names::<ArchetypeId>(),
    names::<BandId>(),
    names::<EventId>(),
    names::<ZoneId>(),
    names::<QuestionId>(),
];

/// What an ability must be aimed at.
#[repr(u32)]
pub enum LedgerTargetKind {
    Itself = 0,
    Point = 1,
    Unit = 2,
    Ally = 3,
    Enemy = 4,
    DeadUnit = 5,
    DeadAlly = 6,
    DeadEnemy = 7,
    /// A point whose coordinates are whole.
    Cell = 8,
    Thing = 9,
}

/// When a function of the rules gets native code.
#[repr(u32)]
pub enum LedgerWarmup {
    /// Once it has been used enough to repay the work, on a thread of the JIT's own. No call waits for it.
    WhenHot = 0,
    /// Before its first use.
    AtOnce = 1,
    /// All of them before `ledger_bundle_accelerate` returns. No thread is started.
    Ahead = 2,
}

/// Loads the bytes of an `.lbc` file. Everything is verified, so a bundle from anywhere is safe to run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_load(
    bytes: *const u8,
    size: usize,
    bundle: *mut *mut LedgerBundle,
) -> LedgerResult {
    guard(|| Out::new(bundle, "bundle")?.set(LedgerBundle::register(Bundle::load(array(bytes, size, "bytes")?)?)))
}

/// Makes a second bundle with the same ids, whose worlds run native code. They give the same results.
/// Where there is no JIT, in this build or on this machine, they interpret. `warmup` is a `LedgerWarmup`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_accelerate(
    bundle: *const LedgerBundle,
    warmup: u32,
    accelerated: *mut *mut LedgerBundle,
) -> LedgerResult {
    guard(|| {
        let warmup =
            choice(warmup, [LedgerWarmup::WhenHot, LedgerWarmup::AtOnce, LedgerWarmup::Ahead], "LedgerWarmup")?;
        Out::new(accelerated, "accelerated")?.set(LedgerBundle::register(accelerate(&find(bundle)?.rules, warmup)))
    })
}

#[cfg(feature = "jit")]
fn accelerate(bundle: &Bundle, warmup: LedgerWarmup) -> Bundle {
    match warmup {
        LedgerWarmup::WhenHot => ledger_jit::accelerate(bundle, ledger_jit::Warmup::WhenHot),
        LedgerWarmup::AtOnce => ledger_jit::accelerate(bundle, ledger_jit::Warmup::AtOnce),
        LedgerWarmup::Ahead => ledger_jit::accelerate(bundle, ledger_jit::Warmup::Ahead),
    }
}

#[cfg(not(feature = "jit"))]
fn accelerate(bundle: &Bundle, _: LedgerWarmup) -> Bundle {
    bundle.clone()
}

/// Resolves a name. `kind` is a `LedgerKind`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_find(
    bundle: *const LedgerBundle,
    kind: u32,
    name: *const c_char,
    id: *mut LedgerId,
) -> LedgerResult {
    guard(|| {
        Out::new(id, "id")?.set((choice(kind, KINDS, "LedgerKind")?.find)(&find(bundle)?.rules, text(name, "name")?)?)
    })
}

/// Lists everything of one `LedgerKind`, in declaration order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_all(
    bundle: *const LedgerBundle,
    kind: u32,
    ids: *mut LedgerId,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    guard(|| OutList::new(ids, capacity, count)?.set((choice(kind, KINDS, "LedgerKind")?.all)(&find(bundle)?.rules)))
}

/// The name of an id of any kind, or the text of a refusal's `reason`. It is good until this handle is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_name(
    bundle: *const LedgerBundle,
    id: LedgerId,
    name: *mut *const c_char,
) -> LedgerResult {
    guard(|| {
        let bundle = find(bundle)?;
        let named = KINDS.iter().find_map(|kind| (kind.name)(&bundle.rules, id)).transpose()?;
        let found = named.or_else(|| bundle.rules.reason(Reason::from_bits(id)?));
        let found = found.ok_or_else(|| LedgerResult::LedgerErrorForeignId.because("this is no id of the bundle"))?;
        Out::new(name, "name")?.set(bundle.texts().lend(found))
    })
}

/// What an ability must be aimed at.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_target_kind(
    bundle: *const LedgerBundle,
    ability: LedgerId,
    kind: *mut LedgerTargetKind,
) -> LedgerResult {
    guard(|| {
        Out::new(kind, "kind")?.set(match find(bundle)?.rules.target_kind(id(ability)?)? {
            TargetKind::Point => LedgerTargetKind::Point,
            TargetKind::Unit { dead: false, ally: true, .. } => LedgerTargetKind::Ally,
            TargetKind::Unit { dead: false, enemy: true, .. } => LedgerTargetKind::Enemy,
            TargetKind::Unit { dead: false, .. } => LedgerTargetKind::Unit,
            TargetKind::Unit { ally: true, .. } => LedgerTargetKind::DeadAlly,
            TargetKind::Unit { enemy: true, .. } => LedgerTargetKind::DeadEnemy,
            TargetKind::Unit { .. } => LedgerTargetKind::DeadUnit,
            TargetKind::Cell => LedgerTargetKind::Cell,
            TargetKind::Thing => LedgerTargetKind::Thing,
            TargetKind::Itself => LedgerTargetKind::Itself,
            other => unreachable!("{other:?} has no number in C"),
        })
    })
}

/// Lists the values that a status or an event declares, each with its name, its kind and its default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_values(
    bundle: *const LedgerBundle,
    status_or_event: LedgerId,
    values: *mut LedgerValue,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    guard(|| {
        let (bundle, out) = (find(bundle)?, OutGrowingList::new(values, capacity, count, "values")?);
        let lend = |(name, default)| LedgerValue::new(&mut bundle.texts(), name, default);
        match EventId::from_bits(status_or_event) {
            Some(event) => out.set(bundle.rules.event_values(event)?.map(lend)),
            None => out.set(bundle.rules.status_values(id(status_or_event)?)?.map(lend)),
        }
    })
}

/// Whether an archetype is declared with `thing`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_is_thing(
    bundle: *const LedgerBundle,
    archetype: LedgerId,
    is_thing: *mut bool,
) -> LedgerResult {
    guard(|| Out::new(is_thing, "is_thing")?.set(find(bundle)?.rules.is_thing(id(archetype)?)?))
}

/// The pool whose emptying kills a unit, or 0 if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_life_pool(bundle: *const LedgerBundle, pool: *mut LedgerId) -> LedgerResult {
    guard(|| Out::new(pool, "pool")?.set(id_bits(find(bundle)?.rules.life_pool())))
}

/// Ticks a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_rate(bundle: *const LedgerBundle, rate: *mut u32) -> LedgerResult {
    guard(|| Out::new(rate, "rate")?.set(find(bundle)?.rules.rate()))
}
