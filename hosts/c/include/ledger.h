// Ledger's C interface. Generated from hosts/c/src; to update it, run `UPDATE_HEADER=1 cargo test -p ledger-c`.
//
// Errors    A call returns LEDGER_OK or an error, and ledger_last_error() then says why. A call that fails has changed
//           nothing, its outputs included. A refused or cancelled order is not an error.
// Handles   Pointers to LedgerBundle, LedgerWorld and the other opaque types are checked and never followed: one that
//           is null, freed, made up or of another kind is an error. ledger_free() frees any of them.
// Pointers  Any other pointer must be null or valid for what it describes, until the call returns. Null is an error,
//           unless the text allows it or its count is 0. Text is UTF-8 and ends with a 0.
// Structs   Zero a struct that has a `size`, and set that to its sizeof, whether it goes in or comes out. Later
//           releases add fields at its end. The other structs never change.
// Lists     Up to `capacity` items are written, and `*count` is how many there are. Pass NULL and 0 just to count.
//           If the items have a `size`, set it in the first.
// Enums     Later releases may add values.
// Threads   A world may move between threads, but takes one call at a time: a second one, from another thread or from
//           a callback, gives LEDGER_ERROR_BUSY. Everything else may be shared freely.

#ifndef LEDGER_H
#define LEDGER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call ended.
enum LedgerResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  LEDGER_OK = 0,
  // A pointer that is needed is null.
  LEDGER_ERROR_NULL = 1,
  // A handle has been freed, is of another kind, or never was one.
  LEDGER_ERROR_BAD_HANDLE = 2,
  // An argument or a field has a value that it can't have.
  LEDGER_ERROR_ARGUMENT = 3,
  // The world is in the middle of another call.
  LEDGER_ERROR_BUSY = 4,
  // The bundle has no such name.
  LEDGER_ERROR_UNKNOWN_NAME = 5,
  // An id is of another kind, or comes from a bundle with other names.
  LEDGER_ERROR_FOREIGN_ID = 6,
  // A unit has been unmade, belongs to another world, or is 0.
  LEDGER_ERROR_STALE_UNIT = 7,
  // The world holds as many units as it may.
  LEDGER_ERROR_TOO_MANY_UNITS = 8,
  // With its triggers the change took too much, and was undone; see `ledger_world_last_overrun`.
  LEDGER_ERROR_OVERRUN = 9,
  // A bundle, a save or a translation is damaged, of another kind, or from a later release; or a file can't be read.
  LEDGER_ERROR_LOAD = 10,
  // A fault in Ledger itself. The world that met it gives this error from then on, and can only be freed.
  LEDGER_ERROR_INTERNAL = 11,
  // A world or a save has a unit whose archetype the new bundle lacks.
  LEDGER_ERROR_MISSING_ARCHETYPE = 12,
  // A forecast would pass its limits, or one of its paths overruns; see `ledger_world_last_too_wide`.
  LEDGER_ERROR_TOO_WIDE = 13,
  // The snapshot to roll back to runs other rules.
  LEDGER_ERROR_OTHER_RULES = 14,
  // The status or the event has no value of this name and kind.
  LEDGER_ERROR_UNKNOWN_VALUE = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerResult LedgerResult;
#else
typedef uint32_t LedgerResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an ability must be aimed at.
enum LedgerTargetKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  LEDGER_TARGET_KIND_ITSELF = 0,
  LEDGER_TARGET_KIND_POINT = 1,
  LEDGER_TARGET_KIND_UNIT = 2,
  LEDGER_TARGET_KIND_ALLY = 3,
  LEDGER_TARGET_KIND_ENEMY = 4,
  LEDGER_TARGET_KIND_DEAD_UNIT = 5,
  LEDGER_TARGET_KIND_DEAD_ALLY = 6,
  LEDGER_TARGET_KIND_DEAD_ENEMY = 7,
  // A point whose coordinates are whole.
  LEDGER_TARGET_KIND_CELL = 8,
  LEDGER_TARGET_KIND_THING = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerTargetKind LedgerTargetKind;
#else
typedef uint32_t LedgerTargetKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a value is written in the rules.
enum LedgerWritten
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is no such line.
  LEDGER_WRITTEN_ABSENT = 0,
  // It is the same for every order.
  LEDGER_WRITTEN_FIXED = 1,
  // It is worked out for each, and `ledger_order_quote` has it. Here it is 0.
  LEDGER_WRITTEN_VARIES = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerWritten LedgerWritten;
#else
typedef uint32_t LedgerWritten;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why an order was not carried out. Unless it was cancelled, it has changed nothing.
enum LedgerRefusal
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was carried out.
  LEDGER_REFUSAL_NONE = 0,
  LEDGER_REFUSAL_DEAD = 1,
  LEDGER_REFUSAL_NOT_GRANTED = 2,
  LEDGER_REFUSAL_BLOCKED = 3,
  LEDGER_REFUSAL_ON_COOLDOWN = 4,
  LEDGER_REFUSAL_BAD_TARGET = 5,
  LEDGER_REFUSAL_OUT_OF_RANGE = 6,
  LEDGER_REFUSAL_REQUIREMENT = 7,
  LEDGER_REFUSAL_CANNOT_AFFORD = 8,
  LEDGER_REFUSAL_OVERRUN = 9,
  // Neither done nor refused: a `before acted` block stopped it. Its costs, its cooldown and what those blocks did
  // stand.
  LEDGER_REFUSAL_CANCELLED = 10,
  // A `choose` of its head has no candidate, or an answer that isn't one.
  LEDGER_REFUSAL_BAD_CHOICE = 11,
  // Neither done nor refused: it was asking, and has stopped with nothing changed. See `ledger_world_question`.
  LEDGER_REFUSAL_ASKED = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerRefusal LedgerRefusal;
#else
typedef uint32_t LedgerRefusal;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a measure reads.
enum LedgerMeasureKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // What the pool `id` of `unit` holds.
  LEDGER_MEASURE_KIND_POOL = 0,
  // The stat `id` of `unit`.
  LEDGER_MEASURE_KIND_STAT = 1,
  // The stacks of the status `id` on `unit`.
  LEDGER_MEASURE_KIND_STACKS = 2,
  // 1 if `unit` is dead, else 0.
  LEDGER_MEASURE_KIND_DEAD = 3,
  // 1 if the ordered ability has entered the band `id`, else 0.
  LEDGER_MEASURE_KIND_ENTERED = 4,
  // 1 if the order is cancelled, else 0.
  LEDGER_MEASURE_KIND_CANCELLED = 5,
  // How many things the zone `id` of `unit` holds: those of `archetype` and its heirs, or with 0 all.
  LEDGER_MEASURE_KIND_ZONE = 6,
  // 1 if the zone `id` of `unit` holds `thing`, else 0.
  LEDGER_MEASURE_KIND_CONTAINS = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerMeasureKind LedgerMeasureKind;
#else
typedef uint32_t LedgerMeasureKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an overrun, or a forecast that is too wide, ran out of.
enum LedgerLimit
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  LEDGER_LIMIT_STEPS = 0,
  LEDGER_LIMIT_WORK = 1,
  LEDGER_LIMIT_UNITS = 2,
  // The bytes that one order may add to a world.
  LEDGER_LIMIT_MEMORY = 3,
  LEDGER_LIMIT_FORECAST_STATES = 4,
  LEDGER_LIMIT_FORECAST_STEPS = 5,
  // The bytes that a forecast's states may take, which grow with its limit on states.
  LEDGER_LIMIT_FORECAST_MEMORY = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerLimit LedgerLimit;
#else
typedef uint32_t LedgerLimit;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened, and which fields of a `LedgerEvent` tell of it. The others are 0.
enum LedgerEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The log is empty.
  LEDGER_EVENT_KIND_NONE = 0,
  // `unit` is about to pay for `ability` and use it, on `other` or at `place`.
  LEDGER_EVENT_KIND_ORDERED = 1,
  // A rule queued `ability` for `unit`, and `outcome` says why it was refused.
  LEDGER_EVENT_KIND_SKIPPED = 2,
  // A draw gave `value`, from `lowest` to `highest`.
  LEDGER_EVENT_KIND_DREW = 3,
  // A block of `unit` entered the band `id`, in `ability`.
  LEDGER_EVENT_KIND_ENTERED = 4,
  // `unit` lost `amount` to damage with `tags`, dealt by `other` in `ability`.
  LEDGER_EVENT_KIND_DAMAGED = 5,
  // The pool `id` of `unit` went from `previous` to `amount`.
  LEDGER_EVENT_KIND_POOL_CHANGED = 6,
  // `other` applied the status `id` to `unit`, and that copy now has `stacks`.
  LEDGER_EVENT_KIND_APPLIED = 7,
  // A copy of the status `id` of `unit` ended for an `end_reason`. `other` was its source.
  LEDGER_EVENT_KIND_REMOVED = 8,
  // `unit` died, killed by `other` in `ability`.
  LEDGER_EVENT_KIND_DIED = 9,
  // `unit` lives again.
  LEDGER_EVENT_KIND_REVIVED = 10,
  // `unit` was made from the archetype `id`, by `other`.
  LEDGER_EVENT_KIND_MADE = 11,
  // `unit` is gone.
  LEDGER_EVENT_KIND_UNMADE = 12,
  // `unit` moved to `place`, or off the map.
  LEDGER_EVENT_KIND_MOVED = 13,
  // The turn of `unit` started.
  LEDGER_EVENT_KIND_TURN_STARTED = 14,
  // The turn of `unit` ended.
  LEDGER_EVENT_KIND_TURN_ENDED = 15,
  // An `every` or `after` block, a turn event or an expiry of `unit` overran, and was undone.
  LEDGER_EVENT_KIND_OVERRAN = 16,
  // A copy of `id` on `unit` was just applied or had its time set, and has `left` to go; none is `lasts until`.
  LEDGER_EVENT_KIND_LASTS = 17,
  // The cooldown of `ability` started or was set for `unit`, with `left` to go.
  LEDGER_EVENT_KIND_COOLDOWN_STARTED = 18,
  // A `take` lowered the status `id` of `unit` from `value` stacks to `stacks`.
  LEDGER_EVENT_KIND_STACKS_LOST = 19,
  // The trigger `rule` of `unit`, at `line`, was set off but doesn't run, for a `reason`.
  LEDGER_EVENT_KIND_TRIGGER_DROPPED = 20,
  // A rule queued `ability` for `unit`, and it isn't tried, for a `reason`.
  LEDGER_EVENT_KIND_ORDER_DROPPED = 21,
  // Damage of `amount` with `tags`, dealt by `other` to `unit`, was stopped for a `reason`.
  LEDGER_EVENT_KIND_DAMAGE_STOPPED = 22,
  // `other` applied the status `id` to `unit`, and it was stopped for a `reason`.
  LEDGER_EVENT_KIND_STATUS_STOPPED = 23,
  // A value of `unit`, at `line` unless the game gave it, would have been `previous` and was held at `amount`.
  LEDGER_EVENT_KIND_CAPPED = 24,
  // `unit` had paid for `ability`, and a `before acted` block cancelled it.
  LEDGER_EVENT_KIND_CANCELLED = 25,
  // `other` raised the declared event `id` on `unit`, and it went ahead; see `ledger_world_event_values`.
  LEDGER_EVENT_KIND_RAISED = 26,
  // The `after` block `rule` of `unit`, at `line`, will run once `left` has passed. A cast has no such event.
  LEDGER_EVENT_KIND_SCHEDULED = 27,
  // The thing `unit` went to the zone `id` of its owner `other`, from `from_zone` of `from_owner`. Any may be 0.
  LEDGER_EVENT_KIND_PUT = 28,
  // `other` gave the pool `id` of `unit` an `amount`, in `ability` or by its `status`, and there was no room for the `wasted`
  // rest. No level has this kind or those below; ask for them with `ledger_world_log_only`.
  LEDGER_EVENT_KIND_GIVEN = 29,
  // Damage with `tags`, dealt by `other` in `ability`, was `amount` more than the pools of `unit` held.
  LEDGER_EVENT_KIND_OVERKILL = 30,
  // The `damage` pool `id` of `unit`, which isn't its life, took `amount` of the damage that follows.
  LEDGER_EVENT_KIND_ABSORBED = 31,
  // The `rule` of `unit` at `line`, from its `status` or not, took damage from `previous` to `amount` at some `stage`.
  LEDGER_EVENT_KIND_DAMAGE_CHANGED = 32,
  // The base of the stat `id` of `unit` went from `previous` to `amount`.
  LEDGER_EVENT_KIND_BASE_CHANGED = 33,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerEventKind LedgerEventKind;
#else
typedef uint32_t LedgerEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why something was dropped or stopped.
enum LedgerReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  LEDGER_REASON_NONE = 0,
  // The same line, for the same unit, is among those that led to it.
  LEDGER_REASON_REPEATS = 1,
  // Its unit has died.
  LEDGER_REASON_DIED = 2,
  // Its unit has been unmade.
  LEDGER_REASON_GONE = 3,
  // The status whose trigger it is has ended.
  LEDGER_REASON_STATUS_ENDED = 4,
  // An `immune` rule.
  LEDGER_REASON_IMMUNE = 5,
  // A `before` block's `cancel`.
  LEDGER_REASON_CANCEL = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerReason LedgerReason;
#else
typedef uint32_t LedgerReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a copy of a status has ended.
enum LedgerEndReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  LEDGER_END_REASON_NONE = 0,
  // Its time ran out.
  LEDGER_END_REASON_EXPIRED = 1,
  // A `remove`, or the game, took it away.
  LEDGER_END_REASON_REMOVED = 2,
  // It ran its own `dismiss`.
  LEDGER_END_REASON_DISMISSED = 3,
  // Its last stack was taken.
  LEDGER_END_REASON_SPENT = 4,
  // A newer copy needed its place.
  LEDGER_END_REASON_REPLACED = 5,
  // No aura gives it any more.
  LEDGER_END_REASON_AURA_LEFT = 6,
  // Its unit died.
  LEDGER_END_REASON_DIED = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerEndReason LedgerEndReason;
#else
typedef uint32_t LedgerEndReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What damage goes through, in this order.
enum LedgerDamageStage
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  LEDGER_DAMAGE_STAGE_NONE = 0,
  // An `outgoing` rule of its dealer.
  LEDGER_DAMAGE_STAGE_OUTGOING = 1,
  // An `incoming` rule of its victim.
  LEDGER_DAMAGE_STAGE_INCOMING = 2,
  // A `before damaged` block.
  LEDGER_DAMAGE_STAGE_BEFORE = 3,
  // A `damage` pool.
  LEDGER_DAMAGE_STAGE_POOL = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerDamageStage LedgerDamageStage;
#else
typedef uint32_t LedgerDamageStage;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the candidates of a question are.
enum LedgerCandidates
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Those that `ledger_world_candidates` lists: units, things, cells, or false and true.
  LEDGER_CANDIDATES_LISTED = 0,
  // The whole numbers from `lowest` to `highest`.
  LEDGER_CANDIDATES_NUMBERS = 1,
  // Any place that is `within` so far of `around`.
  LEDGER_CANDIDATES_POINTS = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerCandidates LedgerCandidates;
#else
typedef uint32_t LedgerCandidates;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of things that have names.
enum LedgerKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  LEDGER_KIND_STAT = 0,
  LEDGER_KIND_POOL = 1,
  LEDGER_KIND_LINK = 2,
  LEDGER_KIND_TAG = 3,
  LEDGER_KIND_STATUS = 4,
  LEDGER_KIND_FACT = 5,
  LEDGER_KIND_ABILITY = 6,
  LEDGER_KIND_ARCHETYPE = 7,
  LEDGER_KIND_BAND = 8,
  // A declared event.
  LEDGER_KIND_EVENT = 9,
  LEDGER_KIND_ZONE = 10,
  // The name of a `choose`.
  LEDGER_KIND_QUESTION = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerKind LedgerKind;
#else
typedef uint32_t LedgerKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of steps from nothing to a stat's value.
enum LedgerStatPartKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  LEDGER_STAT_PART_KIND_BASE = 0,
  LEDGER_STAT_PART_KIND_FORMULA = 1,
  LEDGER_STAT_PART_KIND_ADD = 2,
  LEDGER_STAT_PART_KIND_BOOST = 3,
  LEDGER_STAT_PART_KIND_SCALE = 4,
  // The fraction that `whole` cuts off.
  LEDGER_STAT_PART_KIND_CUT = 5,
  // What its `min` or `max` holds back.
  LEDGER_STAT_PART_KIND_CLAMP = 6,
  LEDGER_STAT_PART_KIND_FIX = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerStatPartKind LedgerStatPartKind;
#else
typedef uint32_t LedgerStatPartKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How much a world writes to its event log.
enum LedgerLogging
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing, at no cost. This is the default.
  LEDGER_LOGGING_OFF = 0,
  // What happened to units.
  LEDGER_LOGGING_EVENTS = 1,
  // Each draw too.
  LEDGER_LOGGING_EVENTS_AND_DRAWS = 2,
  // All that, and what explains it: the kinds from `LEDGER_EVENT_KIND_LASTS` to `_CAPPED`, and `_SCHEDULED`.
  LEDGER_LOGGING_DETAILS = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerLogging LedgerLogging;
#else
typedef uint32_t LedgerLogging;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a duration counts.
enum LedgerClock
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is no duration.
  LEDGER_CLOCK_NONE = 0,
  // Ticks of the world's clock.
  LEDGER_CLOCK_TICKS = 1,
  // Ends of the unit's own turns.
  LEDGER_CLOCK_TURNS = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerClock LedgerClock;
#else
typedef uint32_t LedgerClock;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// When a function of the rules gets native code.
enum LedgerWarmup
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Once it has been used enough to repay the work, on a thread of the JIT's own. No call waits for it.
  LEDGER_WARMUP_WHEN_HOT = 0,
  // Before its first use.
  LEDGER_WARMUP_AT_ONCE = 1,
  // All of them before `ledger_bundle_accelerate` returns. No thread is started.
  LEDGER_WARMUP_AHEAD = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerWarmup LedgerWarmup;
#else
typedef uint32_t LedgerWarmup;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of a `LedgerValue` or a `LedgerAnswer`, and so which of its fields count. The others are 0 coming out.
enum LedgerValueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `number`.
  LEDGER_VALUE_KIND_NUMBER = 0,
  // `unit`, where 0 is none.
  LEDGER_VALUE_KIND_UNIT = 1,
  // `place`, unless it `is_nowhere`.
  LEDGER_VALUE_KIND_PLACE = 2,
  // `number`, where 0 is false. Only an answer or a formula has one.
  LEDGER_VALUE_KIND_CONDITION = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerValueKind LedgerValueKind;
#else
typedef uint32_t LedgerValueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a map can answer, from the first place to the second.
enum LedgerMapFact
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // 1 unless a cell with one of the characters lies between.
  LEDGER_MAP_FACT_SIGHT = 0,
  // The highest value among the second's neighbours that lie toward the first.
  LEDGER_MAP_FACT_COVER = 1,
  // The fewest moves, around the cells with one of the characters, or 10^9.
  LEDGER_MAP_FACT_PATH = 2,
  // The value of the second's cell.
  LEDGER_MAP_FACT_GROUND = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerMapFact LedgerMapFact;
#else
typedef uint32_t LedgerMapFact;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How an opponent picks among a unit's options.
enum LedgerMethod
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Any order, evenly. It passes only when there is none.
  LEDGER_METHOD_RANDOM = 0,
  // The order after which the exact mean of its goal is highest, if that is a gain. One whose forecast needs more steps than
  // the `budget` is sampled instead.
  LEDGER_METHOD_BEST = 1,
  // The option that ends best for its goal over as many playouts as the `budget`, in which every unit plays at random. What it
  // picks may improve between releases.
  LEDGER_METHOD_SEARCH = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerMethod LedgerMethod;
#else
typedef uint32_t LedgerMethod;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A number that each unit has.
enum LedgerColumn
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A stat's value.
  LEDGER_COLUMN_STAT = 0,
  // A stat's base.
  LEDGER_COLUMN_BASE = 1,
  // What a pool holds.
  LEDGER_COLUMN_POOL = 2,
  // The most that it can hold.
  LEDGER_COLUMN_POOL_MAX = 3,
  // A status's stacks.
  LEDGER_COLUMN_STACKS = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerColumn LedgerColumn;
#else
typedef uint32_t LedgerColumn;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The bits of a `LedgerUnitChange`. For a unit that is new or gone, only that one is set.
enum LedgerChanged
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  LEDGER_CHANGED_NEW = 1,
  LEDGER_CHANGED_GONE = 2,
  // It has died, or lives again.
  LEDGER_CHANGED_LIFE = 4,
  LEDGER_CHANGED_PLACE = 8,
  // A pool, or its max.
  LEDGER_CHANGED_POOLS = 16,
  LEDGER_CHANGED_STATS = 32,
  // A copy of a status has come, gone or been changed. Time that merely passes on the clock is no change.
  LEDGER_CHANGED_STATUSES = 64,
  LEDGER_CHANGED_COOLDOWNS = 128,
  // A link, its owner, its zone, or what its own zones hold.
  LEDGER_CHANGED_LINKS = 256,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerChanged LedgerChanged;
#else
typedef uint32_t LedgerChanged;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A run of the compiler. `ledger_text` gives all its diagnostics, with their source lines.
typedef struct LedgerBuild LedgerBuild;

// Compiled rules, verified and ready to run. Any number of worlds and threads may share one.
typedef struct LedgerBundle LedgerBundle;

// The first field in which two worlds differ.
typedef struct LedgerDifference LedgerDifference;

// Why something overran, or why a forecast was too wide.
typedef struct LedgerExcess LedgerExcess;

// The `outcome` tables that an order can reach, with the terms of their bounds.
typedef struct LedgerExplanation LedgerExplanation;

// Exactly what an order would do.
typedef struct LedgerForecast LedgerForecast;

// A grid with a character in each cell. The first row is y = 0, and its first character x = 0.
typedef struct LedgerMap LedgerMap;

// What a move to another bundle added and dropped.
typedef struct LedgerPatch LedgerPatch;

// The bytes of a saved world.
typedef struct LedgerSave LedgerSave;

// A `text` with its numbers filled in. `ledger_text` gives it whole.
typedef struct LedgerText LedgerText;

// Titles and texts in another language. It serves any bundle.
typedef struct LedgerTranslation LedgerTranslation;

// Units, their statuses, the clock and the draws. The same bundle, seed and calls give the same world, bit for bit.
typedef struct LedgerWorld LedgerWorld;

// A unit of a world, and of that world's copies, saves and lockstep peers; 0 is none. It never names another unit.
typedef uint64_t LedgerUnit;

// A number of the language, in ten-thousandths: 2.5 is 25000.
typedef int64_t LedgerNumber;

// A place on the map. Each coordinate is held within 100,000 of 0.
typedef struct {
  LedgerNumber x;
  LedgerNumber y;
} LedgerPoint;

// A name of a bundle, resolved; 0 is none. It knows its kind, and is good for every bundle with the same names in the
// same order.
typedef uint64_t LedgerId;

// What is different about a unit or a thing.
typedef struct {
  LedgerUnit unit;
  // `LedgerChanged` bits.
  uint32_t parts;
} LedgerUnitChange;

// One of the values that a status or an event declares. They come out in the order of that declaration.
typedef struct {
  size_t size;
  // Coming out, it is good until the bundle or the world that gave it is freed.
  const char *name;
  // A `LedgerValueKind`.
  uint32_t kind;
  // 1 for no place.
  uint32_t is_nowhere;
  LedgerNumber number;
  LedgerUnit unit;
  LedgerPoint place;
} LedgerValue;

// A number for a stat, a pool or a fact.
typedef struct {
  LedgerId id;
  LedgerNumber value;
} LedgerSetting;

// A unit for a link.
typedef struct {
  LedgerId link;
  LedgerUnit to;
} LedgerLinking;

// A unit to make. All but its archetype is optional.
typedef struct {
  size_t size;
  LedgerId archetype;
  const LedgerPoint *place;
  // Bases of stats, in place of the archetype's.
  const LedgerSetting *bases;
  size_t base_count;
  // What pools start with, in place of the archetype's.
  const LedgerSetting *pools;
  size_t pool_count;
  const LedgerLinking *links;
  size_t link_count;
  // For a thing: its owner, and a zone of that to put it in.
  LedgerUnit owner;
  LedgerId zone;
} LedgerMaking;

// A length of time, or none.
typedef struct {
  // A `LedgerClock`.
  uint32_t clock;
  uint64_t count;
} LedgerDuration;

// A status to apply. All but the status is optional.
typedef struct {
  size_t size;
  LedgerId status;
  // 0 counts as 1.
  uint32_t stacks;
  LedgerNumber power;
  // Replaces its `lasts`.
  LedgerDuration duration;
  LedgerUnit source;
} LedgerDose;

// Damage to deal. All but the amount is optional.
typedef struct {
  size_t size;
  LedgerNumber amount;
  LedgerUnit dealer;
  const LedgerId *tags;
  size_t tag_count;
} LedgerDamage;

// A declared event to raise. All but the event is optional.
typedef struct {
  size_t size;
  LedgerId event;
  // Whom its rules see as `other`.
  LedgerUnit raiser;
  // Some of the event's values, in any order. The rest get their defaults.
  const LedgerValue *values;
  size_t value_count;
} LedgerOccurrence;

// A file that is held in memory.
typedef struct {
  const char *path;
  const uint8_t *bytes;
  size_t byte_count;
} LedgerFile;

// What to compile.
typedef struct {
  size_t size;
  // A `.ledger` file, or an `.lbc` that was built moddable.
  const char *path;
  // The `.ledger` file of each mod, in order. A mod may read only what is in its own folder.
  const char *const *mods;
  size_t mod_count;
  // These are read in place of the disk's.
  const LedgerFile *files;
  size_t file_count;
  // 1 to keep the source files in the bundle, for mods to build on.
  uint64_t is_moddable;
} LedgerCompiling;

// What a build holds. Its pointers are good until the build is freed.
typedef struct {
  size_t size;
  // The bundle, for `ledger_bundle_load`; null if there are errors.
  const uint8_t *bytes;
  size_t byte_count;
  // Every file that was read or looked for.
  const char *const *files;
  size_t file_count;
} LedgerBuildInfo;

// An error or a warning. Its pointers are good until the build is freed.
typedef struct {
  size_t size;
  bool is_error;
  // Such as "E0301".
  const char *code;
  const char *message;
  const char *path;
  // Both are counted from 1.
  uint32_t line;
  uint32_t column;
  // All of that, with the marked source lines and a hint.
  const char *text;
} LedgerDiagnostic;

// A status that a unit has, with its copies taken together: `stacks` and `power` are summed over those in force.
typedef struct {
  size_t size;
  LedgerId status;
  uint32_t stacks;
  LedgerNumber power;
  // The longest that any copy has left; none if one stays until it is removed, or `lasts until`.
  LedgerDuration left;
  // Who last applied the oldest copy in force, unless that was the game or a unit that is gone.
  LedgerUnit source;
} LedgerActiveStatus;

// One copy of a status.
typedef struct {
  size_t size;
  LedgerId status;
  uint32_t stacks;
  // False if `only highest` has a higher copy count instead.
  bool is_in_force;
  LedgerNumber power;
  // None if it stays until it is removed, or `lasts until`.
  LedgerDuration left;
  // Who applied it last, unless that was the game or a unit that is gone.
  LedgerUnit source;
  // How many `ledger_unit_copy_values` lists.
  size_t value_count;
} LedgerStatusCopy;

// A line of the rules' source, or none.
typedef struct {
  // Its path from the folder of the file that was compiled, whose own is "". Null if there is no line.
  const char *file;
  // Counted from 1; 0 if there is no line.
  uint32_t number;
} LedgerLine;

// A rule, or none. Its texts are good until the world is freed.
typedef struct {
  // For people, such as "`on ally died` of Soldier". Null if there is no rule.
  const char *name;
  LedgerLine line;
} LedgerRule;

// An `after` block that is yet to run.
typedef struct {
  size_t size;
  LedgerUnit holder;
  LedgerRule rule;
  // How long until it runs; none if it is tied to a copy that has no duration.
  LedgerDuration left;
  // The status that it is tied to, or 0.
  LedgerId status;
} LedgerWaitingBlock;

// An ability's `within` and its `cooldown`.
typedef struct {
  size_t size;
  LedgerWritten range_is;
  LedgerWritten cooldown_is;
  LedgerNumber range;
  LedgerDuration cooldown;
} LedgerAbilityInfo;

// A `cost` line.
typedef struct {
  size_t size;
  LedgerId pool;
  LedgerWritten amount_is;
  // Whether it names who pays, who may be another than the actor.
  bool has_payer;
  LedgerNumber amount;
} LedgerCostLine;

// A status's head.
typedef struct {
  size_t size;
  uint32_t most_stacks;
  // Whether it `lasts until` a turn starts or ends. With neither this nor a duration, it stays until it is removed.
  bool waits_for_turn;
  LedgerDuration duration;
} LedgerStatusInfo;

// A `note`. Its pointers are good until the bundle's handle is freed.
typedef struct {
  size_t size;
  const char *key;
  // Its string; null if it is a number.
  const char *text;
  LedgerNumber number;
} LedgerNote;

// An answer for a `choose`.
typedef struct {
  // The name of the `choose`, of `LEDGER_KIND_QUESTION`.
  LedgerId question;
  // A `LedgerValueKind`.
  uint32_t kind;
  // 1 for no place.
  uint32_t is_nowhere;
  LedgerNumber number;
  LedgerUnit unit;
  LedgerPoint place;
} LedgerAnswer;

// A unit's use of an ability, to be carried out, checked, forecast or explained.
typedef struct {
  size_t size;
  LedgerUnit actor;
  LedgerId ability;
  // A unit to aim at, or 0.
  LedgerUnit target;
  // Or else a point to aim at, or null.
  const LedgerPoint *point;
  // Answers about the actor and its target, for this order and its triggers. They win over the world's.
  const LedgerSetting *facts;
  size_t fact_count;
  // The thing whose ability it is, as in `with this = …`; the actor for its own; 0 for the first that isn't refused.
  LedgerUnit thing;
  // Each `choose` of the ability and of what it sets off takes the next of its name.
  const LedgerAnswer *answers;
  size_t answer_count;
  // 1 to have it stop at the first `choose` that has no usable answer and more than one candidate.
  uint64_t is_asking;
} LedgerOrder;

// A stretch of a text: words, or a number. Its pointers are good until the text is freed.
typedef struct {
  size_t size;
  // As a player reads it.
  const char *shown;
  // The expression of a number; null for words.
  const char *source;
  LedgerNumber value;
  // What the number would be if no `add`, `boost`, `scale` or `fix` counted, or `value` if finding that overruns.
  LedgerNumber unmodified;
} LedgerPiece;

// What came of an order.
typedef struct {
  LedgerRefusal refusal;
  // The first band that the ability entered, or 0.
  LedgerId band;
  // For a failed `requires`, what `ledger_bundle_name` turns into its text; else 0.
  LedgerId reason;
} LedgerOutcome;

// What an explanation holds.
typedef struct {
  size_t size;
  // If the order would be refused, this says why and there are no tables.
  LedgerOutcome outcome;
  size_t table_count;
} LedgerExplanationInfo;

// An `outcome` table as an order reaches it.
typedef struct {
  size_t size;
  // The line of its `outcome`.
  uint32_t line;
  // What it draws out of; 0 for `outcome of`.
  uint64_t out_of;
  size_t band_count;
} LedgerTable;

// A band of a table.
typedef struct {
  size_t size;
  LedgerId band;
  // The last band has none.
  bool has_bound;
  // It is entered below this, which its terms add up to.
  LedgerNumber bound;
  size_t term_count;
} LedgerBand;

// A part of a band's bound.
typedef struct {
  size_t size;
  // As the designer wrote it, without the sign before it. Good until the explanation is freed.
  const char *text;
  // What it adds: below 0 if it lowers the bound.
  LedgerNumber value;
} LedgerTerm;

// The pair that a callback is asked about. Its pointers are good until the callback returns.
typedef struct {
  size_t size;
  // In a forecast, either unit may be one that the order would make. A callback about places gets 0 where the rule
  // has named a place.
  LedgerUnit from;
  LedgerUnit to;
  // Where each stands at this moment of the order; null if it has no place.
  const LedgerPoint *from_place;
  const LedgerPoint *to_place;
} LedgerFactQuery;

// Writes an answer and returns true, or returns false to leave it to the table. It must return: no `longjmp`, and no
// C++ exception.
typedef bool (*LedgerFactCallback)(void *context, const LedgerFactQuery *query, LedgerNumber *answer);

// Told that a context is no longer needed.
typedef void (*LedgerRelease)(void *context);

// The odds of one band.
typedef struct {
  // From 0 to 1; 0 if the order would be refused.
  double value;
  LedgerOutcome outcome;
} LedgerOdds;

// One fact's answers for a batch: for each order, about its actor and its target.
typedef struct {
  LedgerId fact;
  const LedgerNumber *answers;
} LedgerFactColumn;

// Many uses of one ability. Each column has `count` entries.
typedef struct {
  size_t size;
  LedgerId ability;
  size_t count;
  const LedgerUnit *actors;
  // Units to aim at, or null.
  const LedgerUnit *targets;
  // Or else points to aim at, or null.
  const LedgerPoint *points;
  const LedgerFactColumn *facts;
  size_t fact_count;
} LedgerBatch;

// A number to be read once an order and its triggers are done.
typedef struct {
  size_t size;
  // A `LedgerMeasureKind`.
  uint32_t kind;
  LedgerUnit unit;
  LedgerId id;
  LedgerId archetype;
  LedgerUnit thing;
} LedgerMeasure;

// An exact fraction, in lowest terms.
typedef struct {
  // The nearest double.
  double value;
  // Both are 0 if either doesn't fit.
  int64_t numerator;
  uint64_t denominator;
  // At any size, such as "3/4" or "2".
  const char *text;
} LedgerFraction;

// A band or a value, with its odds.
typedef struct {
  // In a forecast of bands; else 0.
  LedgerId band;
  // In a forecast of a measure; else 0.
  LedgerNumber value;
  LedgerFraction odds;
} LedgerChance;

// One thing that an order may change.
typedef struct {
  LedgerUnit unit;
  // A pool, a stat, a status's stacks, or its death.
  LedgerMeasureKind kind;
  LedgerId id;
  LedgerNumber now;
  // Which of the forecast's chances are its values afterwards.
  size_t first_chance;
  size_t chance_count;
  LedgerFraction mean;
  // That it isn't 0 afterwards.
  LedgerFraction odds;
} LedgerEffect;

// What a forecast holds. Its pointers are good until the forecast is freed.
typedef struct {
  size_t size;
  // If the order would be refused, this says why and there are no chances.
  LedgerOutcome outcome;
  // Each band of the ability in the order of its text, or each value of the measure in rising order.
  const LedgerChance *chances;
  size_t chance_count;
  // Of a measure: its mean, and the odds that it isn't 0.
  LedgerFraction mean;
  LedgerFraction odds;
  // Of `ledger_forecast_effects`.
  const LedgerEffect *effects;
  size_t effect_count;
} LedgerForecastInfo;

// Two odds, from 0 to 1, that the true ones are surely between.
typedef struct {
  size_t size;
  // If the order would be refused, this says why and the rest is 0.
  LedgerOutcome outcome;
  // They are equal if no path was left out.
  double low;
  double high;
} LedgerBounds;

// The mean of a measure over sampled orders. It is not exact.
typedef struct {
  size_t size;
  // If the order would be refused, this says why and the rest is 0.
  LedgerOutcome outcome;
  double mean;
  // Half the width of a 95% interval around it.
  double margin;
  uint64_t trials;
  // Trials that overran, which count as having changed nothing.
  uint64_t overruns;
} LedgerEstimate;

// What an excess holds. Its pointers are good until the excess is freed.
typedef struct {
  size_t size;
  LedgerLimit limit;
  // How much of that there was.
  uint64_t most;
  // That of the dearest rule; for a forecast, the draw at which the states multiplied most, or where a path overran.
  LedgerLine line;
  // For a forecast, what to try, in words for people; else "".
  const char *advice;
  // For an overrun, how many rules it names, up to 64; else 0.
  size_t rule_count;
} LedgerExcessInfo;

// What one rule took in an overrun. Its pointers are good until the excess is freed.
typedef struct {
  size_t size;
  // For people, such as "`on ally died` of Soldier".
  const char *name;
  LedgerLine line;
  // How often it began to run.
  uint64_t runs;
  // How often it was queued, whether or not its turn came.
  uint64_t queued;
  uint64_t steps;
  uint64_t work;
} LedgerRuleCost;

// Something that happened. `other` is 0 where no unit did it, and `ability` is 0 in a trigger or an `every` block.
typedef struct {
  size_t size;
  LedgerEventKind kind;
  uint32_t stacks;
  LedgerUnit unit;
  LedgerUnit other;
  LedgerId ability;
  LedgerId id;
  LedgerNumber amount;
  LedgerNumber previous;
  bool has_place;
  LedgerPoint place;
  LedgerOutcome outcome;
  uint64_t value;
  uint64_t lowest;
  uint64_t highest;
  // This and the pointers below are good until this world's next event is taken, or the world is freed.
  const LedgerId *tags;
  size_t tag_count;
  LedgerDuration left;
  LedgerReason reason;
  // For people, such as "`on ally died` of Soldier".
  const char *rule;
  LedgerLine line;
  LedgerUnit from_owner;
  LedgerId from_zone;
  LedgerId status;
  LedgerNumber wasted;
  LedgerEndReason end_reason;
  LedgerDamageStage stage;
  // Counts the events that have been taken from this world, from 1. It is 0 for those of a question.
  uint64_t serial;
  // With `ledger_world_log_causes`: the `serial` of the order or of the event that led to it, or 0; and the ability or the
  // block that was running.
  uint64_t cause;
  LedgerRule origin;
} LedgerEvent;

// An opponent. It keeps nothing between calls.
typedef struct {
  size_t size;
  // A `LedgerMethod`.
  uint32_t method;
  uint32_t budget;
  // That of its own draws. Give another for each choice.
  uint64_t seed;
  // Its goal is the sum of these measures, each times its weight. With none, it is the life of the unit's side less that of the others.
  const LedgerMeasure *measures;
  const LedgerNumber *weights;
  size_t measure_count;
  // How many rounds a playout lasts after the unit's present turn. A round ends with its next.
  uint32_t rounds;
  // Any but 0 has no turn started or ended in a playout.
  uint8_t has_no_turns;
  // The ticks that pass in each round, and after an order that `Best` weighs.
  uint64_t ticks;
  // Who acts in a playout, in a ring. With none, each living unit that has a side does, in unit order.
  const LedgerUnit *turn_order;
  size_t turn_count;
} LedgerOpponent;

// An order that a unit could be given.
typedef struct {
  size_t size;
  LedgerId ability;
  // The thing that grants it, or the unit itself if its archetype or a status does.
  LedgerUnit thing;
  // 0 for none. For `target point`, a unit stands for its place.
  LedgerUnit target;
  // For `target cell`.
  bool has_point;
  LedgerPoint point;
  // For the head's `choose` lines. They are good until this world's options are next listed or chosen from, or it is freed.
  const LedgerAnswer *answers;
  size_t answer_count;
  // Why the order would be refused, if it would.
  LedgerOutcome outcome;
} LedgerOption;

// An ability that a unit has, aimed at one target.
typedef struct {
  size_t size;
  LedgerId ability;
  // 0 for none. For `target point`, a unit stands for its place.
  LedgerUnit target;
  // Why the order would be refused, if it would.
  LedgerOutcome outcome;
} LedgerChoice;

// What an order would take now. Each part is there whatever the order would be refused for.
typedef struct {
  size_t size;
  // As `ledger_order_check` gives it.
  LedgerOutcome outcome;
  bool has_range;
  // Whether both the actor and its target have a place.
  bool has_distance;
  LedgerNumber range;
  LedgerNumber distance;
  // The cooldown that it would start, and what is left of the last one.
  LedgerDuration cooldown;
  LedgerDuration cooldown_left;
  // The tag of the first `blocks` that stops it, or 0; and the status or the thing that has that, unless the archetype does.
  LedgerId blocked_tag;
  LedgerId blocking_status;
  LedgerUnit blocking_thing;
} LedgerQuote;

// What one payer owes in one pool.
typedef struct {
  size_t size;
  LedgerId pool;
  LedgerUnit payer;
  LedgerNumber amount;
  // What the pool holds.
  LedgerNumber held;
  // A cost may not empty the life pool.
  bool is_affordable;
} LedgerPrice;

// What comes of some damage.
typedef struct {
  size_t size;
  // Whether the victim is `immune`, which stops it after the `outgoing` rules.
  bool is_immune;
  bool is_lethal;
  // Whether a `before damaged` or `before died` block may have a say too. They can draw, so they aren't run here.
  bool may_be_intercepted;
} LedgerDamageInfo;

// A `rule`, of the status `id` or of none, that takes damage from `previous` to `amount`; or the pool `id` losing `amount`.
typedef struct {
  size_t size;
  LedgerDamageStage stage;
  LedgerId id;
  LedgerRule rule;
  LedgerNumber previous;
  LedgerNumber amount;
} LedgerDamageStep;

// A `choose` at which an order that is asking has stopped. Give the same order again, with one more answer.
typedef struct {
  size_t size;
  // The candidate that would be taken with no answer, with the name of the `choose`.
  LedgerAnswer default_answer;
  // Who is asked, or 0.
  LedgerUnit of;
  LedgerCandidates candidates;
  LedgerNumber lowest;
  LedgerNumber highest;
  LedgerPoint around;
  LedgerNumber within;
  // See `ledger_world_question_event`.
  size_t event_count;
} LedgerQuestion;

// A name that may be in no bundle at hand.
typedef struct {
  LedgerKind kind;
  const char *name;
} LedgerName;

// A copy of a status that the new rules leave no place for.
typedef struct {
  LedgerUnit holder;
  const char *status;
} LedgerDroppedCopy;

// A waiting `after` block that will never run.
typedef struct {
  LedgerUnit holder;
  // The name of the ability, status or archetype that it stood in.
  const char *owner;
  // Its place among that one's `after`s, from 1.
  uint32_t number;
} LedgerDroppedBlock;

// A name that a `renamed` has carried over.
typedef struct {
  LedgerKind kind;
  const char *old_name;
  const char *new_name;
} LedgerRenamed;

// A unit or a thing that `ledger_world_load_dropping` has left out.
typedef struct {
  LedgerUnit unit;
  const char *archetype;
} LedgerDroppedUnit;

// What a patch holds. Its pointers are good until the patch is freed.
typedef struct {
  size_t size;
  const LedgerName *added;
  size_t added_count;
  // Whatever the world held under these names is gone too.
  const LedgerName *dropped;
  size_t dropped_count;
  // The units whose life pool the new rules leave empty. They are dead, and no trigger has run for it.
  const LedgerUnit *died;
  size_t died_count;
  // Ticks a second, if that changed; else both are 0. Durations keep their length in seconds.
  uint32_t old_rate;
  uint32_t new_rate;
  const LedgerDroppedCopy *dropped_copies;
  size_t dropped_copy_count;
  const LedgerDroppedBlock *dropped_blocks;
  size_t dropped_block_count;
  const LedgerRenamed *renamed;
  size_t renamed_count;
  const LedgerDroppedUnit *dropped_units;
  size_t dropped_unit_count;
  // Whether the ids from before a reload have to be looked up again.
  bool changes_ids;
} LedgerPatchInfo;

// What a difference holds. Its texts are for people, and good until the difference is freed.
typedef struct {
  size_t size;
  // 0 for one of the world's own fields, such as its clock.
  LedgerUnit unit;
  const char *field;
  const char *value;
  const char *other_value;
} LedgerDifferenceInfo;

// One step from nothing to a stat's value.
typedef struct {
  size_t size;
  LedgerStatPartKind kind;
  // The status that gives a modifier, or 0.
  LedgerId status;
  // The value of its expression, such as 0.2 for a boost of 20%; for a cut or a clamp, the value after it.
  LedgerNumber amount;
  // How much it moves the stat.
  LedgerNumber change;
  // Whether it is a `scale` with an `over`, and what that is.
  bool has_over;
  LedgerNumber over;
  // The modifier or the formula.
  LedgerRule rule;
  // If there is a `status`: which copy, as an index into the list of `ledger_unit_copies`, and that copy's source.
  size_t copy;
  LedgerUnit source;
  // The aura of that source that gives the copy.
  LedgerRule aura;
  // The `while` that the modifier stands in. Its name has the condition.
  LedgerRule condition;
  // The thing whose `in` block has the modifier, or 0.
  LedgerUnit thing;
} LedgerStatPart;

// The blocks that overran while time passed. Each was undone with its triggers, and time went on.
typedef struct {
  uint64_t count;
  // Whose block overran first. The event log names them all.
  LedgerUnit first;
} LedgerOverruns;

// How far `ledger_world_advance_within` got.
typedef struct {
  size_t size;
  // Whether all the time has passed.
  bool is_done;
  // The ticks that haven't begun. Pass them to the next call, which first finishes the tick that is under way.
  uint64_t ticks_left;
  // The work that it took.
  uint64_t work;
  LedgerOverruns overruns;
} LedgerAdvance;

// The number 1.
#define LEDGER_ONE 10000

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Moves each unit in turn, as `ledger_unit_set_place` does. A move that overruns is undone and counted, and the rest stand.
// `overruns` may be null.
LedgerResult ledger_units_set_places(LedgerWorld *world,
                                     const LedgerUnit *units,
                                     const LedgerPoint *places,
                                     size_t unit_count,
                                     size_t *overruns);

// Reads one number of each unit. `column` is a `LedgerColumn`, and `of` its stat, pool or status. `values` has room for all.
LedgerResult ledger_units_read(const LedgerWorld *world,
                               const LedgerUnit *units,
                               size_t unit_count,
                               uint32_t column,
                               LedgerId of,
                               LedgerNumber *values);

// Reads each unit's place, which is 0 0 if it has none. `places` has room for all, and so has `have_places` unless it is null.
LedgerResult ledger_units_places(const LedgerWorld *world,
                                 const LedgerUnit *units,
                                 size_t unit_count,
                                 LedgerPoint *places,
                                 bool *have_places);

// The units and things that differ from what they were at the last call, even by a rollback. At the first, all are new. The
// list is the world's, and is good until this is called again or the world is freed.
LedgerResult ledger_world_changed_units(LedgerWorld *world,
                                        const LedgerUnitChange **changes,
                                        size_t *count);

// Keeps a value of the game's own on a unit. It is in neither the state hash nor a save. A reload keeps it, and
// a copy or a rollback has that of its source.
LedgerResult ledger_unit_set_user_value(LedgerWorld *world, LedgerUnit unit, uint64_t value);

// The game's own value, or 0. A unit that is gone still has it, until another in its slot is given one.
LedgerResult ledger_unit_user_value(const LedgerWorld *world, LedgerUnit unit, uint64_t *value);

// Loads the bytes of an `.lbc` file. Everything is verified, so a bundle from anywhere is safe to run.
LedgerResult ledger_bundle_load(const uint8_t *bytes, size_t size, LedgerBundle **bundle);

// Makes a second bundle with the same ids, whose worlds run native code. They give the same results.
// Where there is no JIT, in this build or on this machine, they interpret. `warmup` is a `LedgerWarmup`.
LedgerResult ledger_bundle_accelerate(const LedgerBundle *bundle, uint32_t warmup, LedgerBundle **accelerated);

// Resolves a name. `kind` is a `LedgerKind`.
LedgerResult ledger_bundle_find(const LedgerBundle *bundle, uint32_t kind, const char *name, LedgerId *id);

// Lists everything of one `LedgerKind`, in declaration order.
LedgerResult ledger_bundle_all(const LedgerBundle *bundle,
                               uint32_t kind,
                               LedgerId *ids,
                               size_t capacity,
                               size_t *count);

// The name of an id of any kind, or the text of a refusal's `reason`. It is good until this handle is freed.
LedgerResult ledger_bundle_name(const LedgerBundle *bundle, LedgerId id, const char **name);

// What an ability must be aimed at.
LedgerResult ledger_bundle_target_kind(const LedgerBundle *bundle, LedgerId ability, LedgerTargetKind *kind);

// Lists the values that a status or an event declares, each with its name, its kind and its default.
LedgerResult ledger_bundle_values(const LedgerBundle *bundle,
                                  LedgerId status_or_event,
                                  LedgerValue *values,
                                  size_t capacity,
                                  size_t *count);

// Whether an archetype is declared with `thing`.
LedgerResult ledger_bundle_is_thing(const LedgerBundle *bundle, LedgerId archetype, bool *is_thing);

// The pool whose emptying kills a unit, or 0 if there is none.
LedgerResult ledger_bundle_life_pool(const LedgerBundle *bundle, LedgerId *pool);

// Ticks a second.
LedgerResult ledger_bundle_rate(const LedgerBundle *bundle, uint32_t *rate);

// Makes a unit, which comes last in unit order.
LedgerResult ledger_unit_make(LedgerWorld *world, const LedgerMaking *making, LedgerUnit *unit);

// Takes a unit out of the world, with no trigger. It goes stale, and links to it read none.
LedgerResult ledger_unit_unmake(LedgerWorld *world, LedgerUnit unit);

// Sets a stat's base. Like every change but a link's or a place's, it does nothing to a dead unit.
LedgerResult ledger_unit_set_base(LedgerWorld *world, LedgerUnit unit, LedgerId stat, LedgerNumber value);

// Sets a pool, within 0 and its max.
LedgerResult ledger_unit_set_pool(LedgerWorld *world, LedgerUnit unit, LedgerId pool, LedgerNumber amount);

// Points a link at a unit, or with 0 at none.
LedgerResult ledger_unit_set_link(LedgerWorld *world, LedgerUnit unit, LedgerId link, LedgerUnit to);

// Moves a unit, which fires `moved`, or with null takes it off the map.
LedgerResult ledger_unit_set_place(LedgerWorld *world, LedgerUnit unit, const LedgerPoint *place);

// Applies a status, unless the unit's rules stop it or only auras give it.
LedgerResult ledger_unit_apply(LedgerWorld *world, LedgerUnit unit, const LedgerDose *dose);

// The same, with some of the status's values, in any order. The rest get their defaults.
LedgerResult ledger_unit_apply_with(LedgerWorld *world,
                                    LedgerUnit unit,
                                    const LedgerDose *dose,
                                    const LedgerValue *values,
                                    size_t value_count);

// Ends each copy of a status, unless an aura gives it.
LedgerResult ledger_unit_remove(LedgerWorld *world, LedgerUnit unit, LedgerId status);

// Deals damage, through all the rules of its dealer and its victim.
LedgerResult ledger_unit_deal(LedgerWorld *world, LedgerUnit victim, const LedgerDamage *damage);

// Raises a pool, up to its max.
LedgerResult ledger_unit_give(LedgerWorld *world, LedgerUnit unit, LedgerId pool, LedgerNumber amount);

// Lowers a pool, down to 0. It is no damage, so no rule changes it; but emptying the life pool kills.
LedgerResult ledger_unit_take(LedgerWorld *world, LedgerUnit unit, LedgerId pool, LedgerNumber amount);

// Has this much be `left` of an ability's cooldown. It is in turns just if the `cooldown` line is, and no duration ends it.
LedgerResult ledger_unit_set_cooldown(LedgerWorld *world,
                                      LedgerUnit unit,
                                      LedgerId ability,
                                      LedgerDuration left);

// Raises a declared event, and lists the values that its `before` blocks leave. It doesn't go ahead, and there are no
// values, if one of those cancels it or the unit is dead. `went_ahead` may be null.
LedgerResult ledger_unit_raise(LedgerWorld *world,
                               LedgerUnit unit,
                               const LedgerOccurrence *occurrence,
                               bool *went_ahead,
                               LedgerValue *values,
                               size_t capacity,
                               size_t *count);

// Brings a dead unit back with `life` in its life pool, if that comes to more than 0.
LedgerResult ledger_unit_revive(LedgerWorld *world, LedgerUnit unit, LedgerNumber life);

// Ends an ability's cooldown.
LedgerResult ledger_unit_reset_cooldown(LedgerWorld *world, LedgerUnit unit, LedgerId ability);

// Compiles rules, with their mods. Mistakes in them are no error of the call, but diagnostics of the build.
// In a library that was built without its `compiler` feature, this function and the two after it give `LEDGER_ERROR_ARGUMENT`.
LedgerResult ledger_compile(const LedgerCompiling *compiling,
                            LedgerBuild **build);

// Reads a build.
LedgerResult ledger_build_info(const LedgerBuild *build, LedgerBuildInfo *info);

// Lists a build's errors, and then its warnings.
LedgerResult ledger_build_diagnostics(const LedgerBuild *build,
                                      LedgerDiagnostic *diagnostics,
                                      size_t capacity,
                                      size_t *count);

// How many stacks of a status it has, over its copies in force; 0 if none.
LedgerResult ledger_unit_stacks(const LedgerWorld *world, LedgerUnit unit, LedgerId status, uint32_t *stacks);

// Lists its statuses, each once, in declaration order.
LedgerResult ledger_unit_statuses(const LedgerWorld *world,
                                  LedgerUnit unit,
                                  LedgerActiveStatus *statuses,
                                  size_t capacity,
                                  size_t *count);

// Lists each copy that it holds, in declaration order and then from the oldest.
LedgerResult ledger_unit_copies(const LedgerWorld *world,
                                LedgerUnit unit,
                                LedgerStatusCopy *copies,
                                size_t capacity,
                                size_t *count);

// Lists the values of one of those copies, counted from 0.
LedgerResult ledger_unit_copy_values(const LedgerWorld *world,
                                     LedgerUnit unit,
                                     size_t copy,
                                     LedgerValue *values,
                                     size_t capacity,
                                     size_t *count);

// Lists the `after` blocks that are yet to run: those in time, the soonest first; then those in turns; then the casts.
LedgerResult ledger_world_waiting(const LedgerWorld *world, LedgerWaitingBlock *blocks, size_t capacity, size_t *count);

// An ability's range and cooldown, as they are written.
LedgerResult ledger_bundle_ability_info(const LedgerBundle *bundle, LedgerId ability, LedgerAbilityInfo *info);

// Lists an ability's `cost` lines, the actor's own first.
LedgerResult ledger_bundle_costs(const LedgerBundle *bundle,
                                 LedgerId ability,
                                 LedgerCostLine *costs,
                                 size_t capacity,
                                 size_t *count);

// A status's most stacks and its duration.
LedgerResult ledger_bundle_status_info(const LedgerBundle *bundle, LedgerId status, LedgerStatusInfo *info);

// Lists the tags of an ability, a status or an archetype, with their ancestors. A status's own name is among its tags.
LedgerResult ledger_bundle_tags(const LedgerBundle *bundle,
                                LedgerId owner,
                                LedgerId *tags,
                                size_t capacity,
                                size_t *count);

// Lists the bases of an archetype, with those that it inherits. Its other stats start at 0.
LedgerResult ledger_bundle_bases(const LedgerBundle *bundle,
                                 LedgerId archetype,
                                 LedgerSetting *bases,
                                 size_t capacity,
                                 size_t *count);

// Lists the abilities that an archetype grants, in a `while` or not, or lends as a thing.
LedgerResult ledger_bundle_grants(const LedgerBundle *bundle,
                                  LedgerId archetype,
                                  LedgerId *abilities,
                                  size_t capacity,
                                  size_t *count);

// The value of a `const`.
LedgerResult ledger_bundle_constant(const LedgerBundle *bundle, const char *name, LedgerNumber *value);

// Lists each `const` with its value, in declaration order.
LedgerResult ledger_bundle_constants(const LedgerBundle *bundle,
                                     LedgerValue *constants,
                                     size_t capacity,
                                     size_t *count);

// A hash of the compiled rules, for peers to compare before they play. Comments, layout and texts are left out.
LedgerResult ledger_bundle_fingerprint(const LedgerBundle *bundle, uint64_t *fingerprint);

// Loads the bytes of a gettext `.po` file, and checks that each text keeps its original's `{…}`. The message of a
// mistake names its line. Wherever a translation is taken, null is the rules' own language.
LedgerResult ledger_translation_load(const uint8_t *bytes, size_t size, LedgerTranslation **translation);

// The `title` of an ability, a status or an archetype, or null if it has none; or the text of a refusal's `reason`.
// It is good until the bundle's handle is freed.
LedgerResult ledger_bundle_title(const LedgerBundle *bundle,
                                 LedgerId id,
                                 const LedgerTranslation *translation,
                                 const char **title);

// Lists the `note`s of an ability, a status or an archetype, in the order of their keys.
LedgerResult ledger_bundle_notes(const LedgerBundle *bundle,
                                 LedgerId id,
                                 LedgerNote *notes,
                                 size_t capacity,
                                 size_t *count);

// The `text` of an order's ability, or null if it has none. Nothing is checked, and the order needs no target.
LedgerResult ledger_order_text(const LedgerWorld *world,
                               const LedgerOrder *order,
                               const LedgerTranslation *translation,
                               LedgerText **text);

// The `text` of a status, for the unit's oldest copy in force; or if `status` is 0, that of the unit's archetype. It is
// null if there is none.
LedgerResult ledger_unit_text(const LedgerWorld *world,
                              LedgerUnit unit,
                              LedgerId status,
                              const LedgerTranslation *translation,
                              LedgerText **text);

// The same for the copy at an index into the list of `ledger_unit_copies`.
LedgerResult ledger_unit_copy_text(const LedgerWorld *world,
                                   LedgerUnit unit,
                                   size_t copy,
                                   const LedgerTranslation *translation,
                                   LedgerText **text);

// Lists a text's words and numbers, for a game to colour.
LedgerResult ledger_text_pieces(const LedgerText *text, LedgerPiece *pieces, size_t capacity, size_t *count);

// Why this thread's last failed call failed, or "" if none has. It is good until the next one fails.
const char *ledger_last_error(void);

// The library's release, such as "0.1.0".
const char *ledger_version(void);

// Explains each table that the ordered ability can reach, in the order of its text.
LedgerResult ledger_order_explain(const LedgerWorld *world, const LedgerOrder *order, LedgerExplanation **explanation);

// Reads an explanation.
LedgerResult ledger_explanation_info(const LedgerExplanation *explanation, LedgerExplanationInfo *info);

// Reads one of its tables, counted from 0.
LedgerResult ledger_explanation_table(const LedgerExplanation *explanation, size_t table, LedgerTable *info);

// Reads one band of a table.
LedgerResult ledger_explanation_band(const LedgerExplanation *explanation, size_t table, size_t band, LedgerBand *info);

// Reads one term of a band.
LedgerResult ledger_explanation_term(const LedgerExplanation *explanation,
                                     size_t table,
                                     size_t band,
                                     size_t term,
                                     LedgerTerm *info);

// Stores an answer. 0 stands for any unit: the pair wins over `from` with any, that over any with `to`, and that over
// any with any.
LedgerResult ledger_fact_set(LedgerWorld *world, LedgerId fact, LedgerUnit from, LedgerUnit to, LedgerNumber answer);

// Has a fact answered on demand, ahead of the table. The callback may be asked any number of times, on the thread of
// whichever call needs it, and must give a pair the same answer throughout that call. It can't use the world that
// asks. Copies of the world share it; saves don't hold it.
//
// `release` may be null. It is called once, when no world has the callback any more; not at all if this call fails.
LedgerResult ledger_fact_set_callback(LedgerWorld *world,
                                      LedgerId fact,
                                      LedgerFactCallback callback,
                                      void *context,
                                      LedgerRelease release);

// Has a fact answered from two places, whether a rule names units or places. It is asked unless the pair of units has an
// answer of its own, and ahead of those stored for any unit. The rest is as for `ledger_fact_set_callback`.
LedgerResult ledger_fact_set_place_callback(LedgerWorld *world,
                                            LedgerId fact,
                                            LedgerFactCallback callback,
                                            void *context,
                                            LedgerRelease release);

// Forgets all of a fact's stored answers, and its callbacks.
LedgerResult ledger_fact_clear(LedgerWorld *world, LedgerId fact);

// The answer that a rule would get.
LedgerResult ledger_fact_get(const LedgerWorld *world,
                             LedgerId fact,
                             LedgerUnit from,
                             LedgerUnit to,
                             LedgerNumber *answer);

// The same about two places. Null is no place.
LedgerResult ledger_fact_get_at(const LedgerWorld *world,
                                LedgerId fact,
                                const LedgerPoint *from,
                                const LedgerPoint *to,
                                LedgerNumber *answer);

// The odds that an order would enter one band. Once warm, it allocates nothing for a plain table.
LedgerResult ledger_forecast_odds(const LedgerWorld *world, const LedgerOrder *order, LedgerId band, LedgerOdds *odds);

// The same for each order of a batch, as if it were the next one. `odds` has room for them all.
LedgerResult ledger_forecast_batch(const LedgerWorld *world, const LedgerBatch *batch, LedgerId band, LedgerOdds *odds);

// The exact odds that an order would enter each of its ability's bands at least once.
LedgerResult ledger_forecast_bands(const LedgerWorld *world, const LedgerOrder *order, LedgerForecast **forecast);

// Every value that a measure could have after an order and its triggers, with its exact odds.
LedgerResult ledger_forecast_measure(const LedgerWorld *world,
                                     const LedgerOrder *order,
                                     const LedgerMeasure *measure,
                                     LedgerForecast **forecast);

// Every pool, death, stat and status that an order may leave changed, of every unit that it may touch, in unit order: the
// preview of an area. Each effect has its own odds, which say nothing of how they go together.
LedgerResult ledger_forecast_effects(const LedgerWorld *world,
                                     const LedgerOrder *order,
                                     LedgerForecast **forecast);

// Reads a forecast.
LedgerResult ledger_forecast_info(const LedgerForecast *forecast, LedgerForecastInfo *info);

// Sure bounds on the odds that a measure isn't 0, for an order that may be too wide. The least likely paths are left out,
// and counted. It takes a few times as long as finding the order too wide does.
LedgerResult ledger_forecast_bounds(const LedgerWorld *world,
                                    const LedgerOrder *order,
                                    const LedgerMeasure *measure,
                                    LedgerBounds *bounds);

// Estimates a measure's mean from `trials` tries, for an order that is too wide. No other forecast ever samples.
LedgerResult ledger_forecast_sample(const LedgerWorld *world,
                                    const LedgerOrder *order,
                                    const LedgerMeasure *measure,
                                    uint64_t trials,
                                    uint64_t seed,
                                    LedgerEstimate *estimate);

// Sets how many states a forecast of this world may hold at once (100,000 by default) and how many steps it may take
// (100,000,000). Copies and saves don't take these along.
LedgerResult ledger_world_set_forecast_limits(LedgerWorld *world, size_t states, uint64_t steps);

// Has this many ticks pass after the order in each later forecast of this world, so that its casts and projectiles
// land; 0 by default. All that falls due in that time is played out. Copies and saves don't take this along.
LedgerResult ledger_world_set_forecast_horizon(LedgerWorld *world, uint64_t ticks);

// The value of a `formula` that doesn't draw. `holder` is what it calls so, or 0. The `arguments` go by position, and need no
// names. The first call for a name compiles it, so this needs the library's `compiler` feature.
LedgerResult ledger_world_formula(const LedgerWorld *world,
                                  const char *name,
                                  LedgerUnit holder,
                                  const LedgerValue *arguments,
                                  size_t argument_count,
                                  LedgerValue *value);

// Frees a handle of any kind; null is fine. The order doesn't matter: a world keeps what it needs of its bundle.
LedgerResult ledger_free(void *handle);

// A `LedgerText` as a player reads it; or a patch, a difference, an excess or a build as text for people, whose wording
// may change. It is good until that is freed.
LedgerResult ledger_text(const void *report, const char **text);

// Sets how many steps an order and its triggers may take; 1,000,000 by default.
LedgerResult ledger_world_set_step_limit(LedgerWorld *world, uint64_t steps);

// Sets how much work an order and its triggers may take. A unit of work is about one instruction, and the same on
// every machine and engine. The default is 2,000,000,000, or 2,000 for each step of a higher step limit.
LedgerResult ledger_world_set_work_limit(LedgerWorld *world, uint64_t work);

// Sets how many units the world may hold, up to the default of 100,000,000.
LedgerResult ledger_world_set_unit_limit(LedgerWorld *world, uint32_t units);

// How often a value has been held at 10^9, or a coordinate at 100,000. It is no part of the hash or of a save.
LedgerResult ledger_world_capped_count(const LedgerWorld *world, uint64_t *count);

// The report of the world's latest overrun, or null if it has had none since it was made, reloaded or rolled back.
LedgerResult ledger_world_last_overrun(const LedgerWorld *world, LedgerExcess **excess);

// Why the world's latest forecast that gave `LEDGER_ERROR_TOO_WIDE` did, or null if none has.
LedgerResult ledger_world_last_too_wide(const LedgerWorld *world, LedgerExcess **excess);

// Reads an excess.
LedgerResult ledger_excess_info(const LedgerExcess *excess, LedgerExcessInfo *info);

// Reads one of an overrun's rules. The dearest is the first.
LedgerResult ledger_excess_rule(const LedgerExcess *excess, size_t rule, LedgerRuleCost *cost);

// Sets how much is written to the event log, as a `LedgerLogging`. The log grows until its events are taken.
LedgerResult ledger_world_set_logging(LedgerWorld *world, uint32_t logging);

// Logs these `LedgerEventKind`s and no others, in place of a level.
LedgerResult ledger_world_log_only(LedgerWorld *world, const uint32_t *kinds, size_t kind_count);

// Has each event tell of its `cause` and its `origin`, or not. While they do, a batch's orders run one by one.
LedgerResult ledger_world_log_causes(LedgerWorld *world, bool keeps);

// Takes the oldest event from the log. Its kind is `LEDGER_EVENT_KIND_NONE` when there are no more.
LedgerResult ledger_world_next_event(LedgerWorld *world, LedgerEvent *event);

// Lists the values of the event that was last taken. Only `LEDGER_EVENT_KIND_RAISED` has any.
LedgerResult ledger_world_event_values(const LedgerWorld *world, LedgerValue *values, size_t capacity, size_t *count);

// Reads a map, with a row on each line. The message of a mistake names its row and column.
LedgerResult ledger_map_parse(const char *rows, LedgerMap **map);

// How many columns and rows it has.
LedgerResult ledger_map_size(const LedgerMap *map, uint32_t *width, uint32_t *height);

// The code point of a cell's character; 0 off the map.
LedgerResult ledger_map_cell(const LedgerMap *map, int32_t x, int32_t y, uint32_t *character);

// Has a map answer a fact, in place of its callback about places. `kind` is a `LedgerMapFact`. For cover and ground, `values`
// has a number for each of the `characters`, and any other is worth 0; for the rest it may be null.
LedgerResult ledger_fact_set_map(LedgerWorld *world,
                                 LedgerId fact,
                                 const LedgerMap *map,
                                 uint32_t kind,
                                 const char *characters,
                                 const LedgerNumber *values);

// Picks a unit's next order, without changing the world or seeing its draws. The option's `ability` is 0 if it passes.
LedgerResult ledger_unit_choose(const LedgerWorld *world,
                                LedgerUnit unit,
                                const LedgerOpponent *opponent,
                                LedgerOption *option);

// Carries out an order and its triggers, or refuses it and changes nothing; or it is paid for and then cancelled. An
// actor that is gone is refused as dead, and a target that is gone as a bad target. `outcome` may be null.
LedgerResult ledger_order(LedgerWorld *world, const LedgerOrder *order, LedgerOutcome *outcome);

// Gives exactly what the same orders give one by one, but faster. `outcomes` is null, or has room for them all.
LedgerResult ledger_order_batch(LedgerWorld *world, const LedgerBatch *batch, LedgerOutcome *outcomes);

// Says whether the order would be refused now, without giving it. A cancel, or an overrun past its head,
// isn't foreseen.
LedgerResult ledger_order_check(const LedgerWorld *world, const LedgerOrder *order, LedgerOutcome *outcome);

// Lists what a unit may do now and to whom, with the refusal for the rest: each granted ability, once for each unit of
// the right kind and side. It comes once with no target if it takes none, has none, or is refused whatever its target.
LedgerResult ledger_unit_choices(const LedgerWorld *world,
                                 LedgerUnit unit,
                                 LedgerChoice *choices,
                                 size_t capacity,
                                 size_t *count);

// Lists the bands that the ability of the last `ledger_order` entered, each once, in the order that it did.
LedgerResult ledger_world_last_bands(const LedgerWorld *world, LedgerId *bands, size_t capacity, size_t *count);

// Whether a `LedgerRefusal` says that the order was refused: not done, cancelled or stopped to ask.
bool ledger_is_refused(uint32_t refusal);

// A `LedgerRefusal`'s name in the language, such as "OutOfRange"; "" for any other number.
const char *ledger_refusal_name(uint32_t refusal);

// An order's range and cooldown for this actor now, and the numbers behind any refusal. It lists its costs, one for each payer
// and pool. The order needs no target, as for an action bar.
LedgerResult ledger_order_quote(const LedgerWorld *world,
                                const LedgerOrder *order,
                                LedgerQuote *quote,
                                LedgerPrice *costs,
                                size_t capacity,
                                size_t *count);

// Ends an order's cooldown, and raises each pool that is short of its cost to just enough, if its max allows. After
// `ledger_world_suppose`, this gives the odds of an order that is refused for nothing else.
LedgerResult ledger_order_make_ready(LedgerWorld *world, const LedgerOrder *order);

// What `ledger_unit_deal` would make of some damage. It lists each rule that changes it, and then each pool that loses some.
LedgerResult ledger_unit_explain_damage(const LedgerWorld *world,
                                        LedgerUnit victim,
                                        const LedgerDamage *damage,
                                        LedgerDamageInfo *info,
                                        LedgerDamageStep *steps,
                                        size_t capacity,
                                        size_t *count);

// What the last order that was asking stopped at. It lasts until another that is asking, or has answers or a thing.
LedgerResult ledger_world_question(const LedgerWorld *world, LedgerQuestion *question);

// Lists that question's candidates, each ready to give, if they are `LEDGER_CANDIDATES_LISTED`.
LedgerResult ledger_world_candidates(const LedgerWorld *world, LedgerAnswer *answers, size_t capacity, size_t *count);

// Reads what the log would have told of the order up to that question, counted from 0. It counts as the event last taken.
LedgerResult ledger_world_question_event(const LedgerWorld *world,
                                         size_t index,
                                         LedgerEvent *event);

// Lists the name of each answer that no `choose` took, of the last order that was asking, or had answers or a thing.
LedgerResult ledger_world_unused_answers(const LedgerWorld *world, LedgerId *questions, size_t capacity, size_t *count);

// Lists what a unit may do now, with the refusal for the rest: by ability, then by the thing that grants it, by target, and
// by the answers of its head. An ability comes once for a thing, with no target and no answers, if it has no target to take,
// is refused whatever its target, or has more than 10,000 ways to be tried.
LedgerResult ledger_unit_options(const LedgerWorld *world,
                                 LedgerUnit unit,
                                 LedgerOption *options,
                                 size_t capacity,
                                 size_t *count);

// Lists all the units but the things, the dead and the sides included, in the order that they were made.
LedgerResult ledger_world_units(const LedgerWorld *world, LedgerUnit *units, size_t capacity, size_t *count);

// Whether it is a unit of this world, alive or dead. A stale unit is no error here.
LedgerResult ledger_unit_exists(const LedgerWorld *world, LedgerUnit unit, bool *exists);

// Whether it is in this world and not dead. A stale unit is no error here.
LedgerResult ledger_unit_is_alive(const LedgerWorld *world, LedgerUnit unit, bool *alive);

// What it was made as.
LedgerResult ledger_unit_archetype(const LedgerWorld *world, LedgerUnit unit, LedgerId *archetype);

// A stat's value, with all its modifiers.
LedgerResult ledger_unit_stat(const LedgerWorld *world, LedgerUnit unit, LedgerId stat, LedgerNumber *value);

// A stat's base.
LedgerResult ledger_unit_base(const LedgerWorld *world, LedgerUnit unit, LedgerId stat, LedgerNumber *value);

// What a pool holds.
LedgerResult ledger_unit_pool(const LedgerWorld *world, LedgerUnit unit, LedgerId pool, LedgerNumber *amount);

// The most that a pool can hold now.
LedgerResult ledger_unit_pool_max(const LedgerWorld *world, LedgerUnit unit, LedgerId pool, LedgerNumber *amount);

// The unit that a link points at, or 0.
LedgerResult ledger_unit_link(const LedgerWorld *world, LedgerUnit unit, LedgerId link, LedgerUnit *to);

// The unit that its `allegiance` link points at, or 0.
LedgerResult ledger_unit_side(const LedgerWorld *world, LedgerUnit unit, LedgerUnit *side);

// Whether the tag is on its archetype or one of its statuses, or is lent by a thing.
LedgerResult ledger_unit_has_tag(const LedgerWorld *world, LedgerUnit unit, LedgerId tag, bool *has_tag);

// How long until an ability's cooldown is over; none if it is.
LedgerResult ledger_unit_cooldown(const LedgerWorld *world, LedgerUnit unit, LedgerId ability, LedgerDuration *left);

// Where it stands; 0, 0 if it has no place. `has_place` may be null.
LedgerResult ledger_unit_place(const LedgerWorld *world, LedgerUnit unit, LedgerPoint *place, bool *has_place);

// Lists the abilities that its archetype, its statuses and its things grant, in declaration order.
LedgerResult ledger_unit_abilities(const LedgerWorld *world,
                                   LedgerUnit unit,
                                   LedgerId *abilities,
                                   size_t capacity,
                                   size_t *count);

// Saves the whole world, draws included, but not its rules, log or callbacks. Later releases will open it.
LedgerResult ledger_world_save(const LedgerWorld *world, LedgerSave **save);

// A save's bytes, good until it is freed.
LedgerResult ledger_save_bytes(const LedgerSave *save, const uint8_t **bytes, size_t *size);

// Opens the bytes of a save, which may come from anywhere. With another bundle than its own, it moves over as in
// `ledger_world_reload`. Its units are the saved world's, its log is off, and it has no callbacks. `patch` may be null.
LedgerResult ledger_world_load(const LedgerBundle *bundle,
                               const uint8_t *bytes,
                               size_t size,
                               LedgerWorld **world,
                               LedgerPatch **patch);

// The same for a save whose rules have lost archetypes, as when a mod is removed. It leaves out their units, with what
// those hold in their zones, and the patch lists them.
LedgerResult ledger_world_load_dropping(const LedgerBundle *bundle,
                                        const uint8_t *bytes,
                                        size_t size,
                                        LedgerWorld **world,
                                        LedgerPatch **patch);

// Moves a live world to new rules, matching everything by name. A unit takes its archetype's new bases, except those
// that a rule or the game has set. Take the log's events first, and look ids up again if the patch says so. `patch` may be null.
LedgerResult ledger_world_reload(LedgerWorld *world,
                                 const LedgerBundle *bundle,
                                 LedgerPatch **patch);

// Reads a patch.
LedgerResult ledger_patch_info(const LedgerPatch *patch, LedgerPatchInfo *info);

// A hash of the world's state, the same on every machine and engine, for lockstep peers to compare.
LedgerResult ledger_world_hash(const LedgerWorld *world, uint64_t *hash);

// Finds the first field in which two worlds differ; null if there is none.
LedgerResult ledger_world_diff(const LedgerWorld *world, const LedgerWorld *other, LedgerDifference **difference);

// Reads a difference.
LedgerResult ledger_difference_info(const LedgerDifference *difference, LedgerDifferenceInfo *info);

// Lists a stat's base and each modifier. Their changes add up to its value.
LedgerResult ledger_unit_explain_stat(const LedgerWorld *world,
                                      LedgerUnit unit,
                                      LedgerId stat,
                                      LedgerStatPart *parts,
                                      size_t capacity,
                                      size_t *count);

// Lists every thing, in the order that they were made.
LedgerResult ledger_world_things(const LedgerWorld *world, LedgerUnit *things, size_t capacity, size_t *count);

// Lists the things in one of a unit's zones, in the zone's order.
LedgerResult ledger_unit_zone(const LedgerWorld *world,
                              LedgerUnit unit,
                              LedgerId zone,
                              LedgerUnit *things,
                              size_t capacity,
                              size_t *count);

// A thing's owner, and which zone of that it is in. Either may be 0, and both are for what isn't a thing.
LedgerResult ledger_thing_owner(const LedgerWorld *world, LedgerUnit thing, LedgerUnit *owner, LedgerId *zone);

// Puts a thing last in a unit's zone, or first. It does nothing with what isn't a thing, or would come to own itself.
LedgerResult ledger_thing_put(LedgerWorld *world, LedgerUnit thing, LedgerUnit owner, LedgerId zone, bool is_first);

// Takes a thing out of its zone, and gives it this owner, or with 0 none. With the owner that it has, this is `drop`.
LedgerResult ledger_thing_set_owner(LedgerWorld *world, LedgerUnit thing, LedgerUnit owner);

// Lets ticks pass. It costs what is due, however many units and ticks there are. `overruns` may be null.
LedgerResult ledger_world_advance(LedgerWorld *world, uint64_t ticks, LedgerOverruns *overruns);

// Lets ticks pass, but starts no more blocks once it has taken this much work. It runs at least one, and never stops
// inside one or its triggers. However the time is cut up, the world ends the same.
LedgerResult ledger_world_advance_within(LedgerWorld *world, uint64_t ticks, uint64_t work, LedgerAdvance *advance);

// Whether a tick has begun and isn't over. The world can be read, changed, copied and saved there.
LedgerResult ledger_world_is_mid_tick(const LedgerWorld *world, bool *is_mid_tick);

// How many ticks have passed.
LedgerResult ledger_world_clock(const LedgerWorld *world, uint64_t *ticks);

// Ends the unit's statuses that last until its turn, and fires `turn start`. `overruns` may be null.
LedgerResult ledger_unit_start_turn(LedgerWorld *world, LedgerUnit unit, LedgerOverruns *overruns);

// Fires `turn end`, and takes one off each of the unit's durations and cooldowns in turns. `overruns` may be null.
LedgerResult ledger_unit_end_turn(LedgerWorld *world, LedgerUnit unit, LedgerOverruns *overruns);

// Makes an empty world.
LedgerResult ledger_world_new(const LedgerBundle *bundle, uint64_t seed, LedgerWorld **world);

// Makes a copy, with the same units, clock, draws, facts, callbacks and limits, and an empty log.
LedgerResult ledger_world_clone(const LedgerWorld *world, LedgerWorld **copy);

// Turns `world` into a copy of `source`, with its rules and callbacks, in the memory that it has: the way to take a
// snapshot.
LedgerResult ledger_world_copy_from(LedgerWorld *world, const LedgerWorld *source);

// Goes back to a snapshot, and empties the log. The world keeps its own callbacks and never changes its rules: a
// snapshot from before a reload gives `LEDGER_ERROR_OTHER_RULES`.
LedgerResult ledger_world_roll_back(LedgerWorld *world, const LedgerWorld *snapshot);

// Turns `world` into a copy of `source` in which to ask "what if". Change it, and then ask it anything. Stats and auras follow
// such changes, but no trigger or `before` block runs for them, so they give away no roll. Orders and forecasts run as ever.
LedgerResult ledger_world_suppose(LedgerWorld *world,
                                  const LedgerWorld *source);

// A new handle to the bundle that the world runs.
LedgerResult ledger_world_bundle(const LedgerWorld *world, LedgerBundle **bundle);

// Starts all draws over from a new seed. Units stay as they are.
LedgerResult ledger_world_reseed(LedgerWorld *world, uint64_t seed);

// Makes room for `more` units at once, so that no `make` has to. Without it, a large world grows a little at a time.
LedgerResult ledger_world_reserve(LedgerWorld *world, size_t more);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LEDGER_H */
