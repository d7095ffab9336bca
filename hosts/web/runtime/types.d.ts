/** A unit or a thing. It stays the same across a save, and is never used for another. */
export type Unit = bigint;
export type Place = readonly [x: number, y: number];
export type Duration = { ticks: number } | { turns: number };
/** Numbers are rounded to the language's four decimals on their way in. */
export type Value = number | boolean | Unit | Place | null;
/** The values of a status or an event, by name. */
export type Values = Record<string, Value>;
export type TargetKind = "itself" | "unit" | "point" | "cell" | "thing";
export type NameKind =
  | "ability" | "archetype" | "band" | "event" | "fact" | "link" | "pool" | "question" | "stat" | "status" | "tag" | "zone";

export interface Making {
  at?: Place;
  /** Bases of stats, amounts of pools and ends of links, by name. */
  with?: Record<string, number | Unit | null>;
  /** For a thing: whose it is, and in which of that one's zones. */
  owner?: Unit;
  zone?: string;
}
export interface Dose { stacks?: number; power?: number; lasting?: Duration; source?: Unit; values?: Values }
export interface Blow { tags?: readonly string[]; dealer?: Unit }
export interface Occurrence { values?: Values; raiser?: Unit }
/** `steps` and `work` bound each order or block, and `units` the world. */
export interface Limits { steps?: number; work?: number; units?: number }
/** With `causes`, each event has its `origin` and its `cause`. */
export interface Logging { kinds?: readonly WorldEvent["kind"][]; causes?: boolean }
export interface Advance { isDone: boolean; ticksLeft: number; overruns: number }

/** It must give the same answer for the same world. With none, the stored answer is used. */
export type FactCallback = (pair: { from: Unit; to: Unit; fromPlace: Place | null; toPlace: Place | null }) =>
  number | null | undefined;
/** The characters that block sight or a path, or what each is worth as cover or as ground. */
export type MapFact =
  | { sight: string } | { path: string } | { cover: Record<string, number> } | { ground: Record<string, number> };

export interface Order {
  actor: Unit;
  ability: string;
  target?: Unit | Place | null;
  /** Answers about the actor and the target, for this order alone. */
  facts?: Record<string, number>;
  /** The thing whose ability it is, or the actor for its own. */
  this?: Unit;
  answers?: readonly (readonly [question: string, answer: Value])[];
  /** Whether a question with no answer stops the order, in place of taking its default. */
  asking?: boolean;
}
/** Its lists are all as long as `actors`. */
export interface Batch {
  ability: string;
  actors: Iterable<Unit>;
  targets?: Iterable<Unit>;
  points?: Iterable<Place>;
  facts?: Record<string, Iterable<number>>;
}
/** Any option at random; or the `best` by forecasts of so many steps each; or a `search` of so many playouts. */
export interface Strategy { seed: number | bigint; best?: number; search?: number }

export interface Refusal {
  kind:
    | "Dead" | "NotGranted" | "Blocked" | "OnCooldown" | "BadTarget" | "OutOfRange" | "Requirement" | "CannotAfford"
    | "Overrun" | "BadChoice";
  /** The words of the `requires` that failed. */
  reason: string | null;
}
export interface Outcome {
  isDone: boolean;
  /** It was paid for, and then a `before` block stopped it. */
  isCancelled: boolean;
  refusal: Refusal | null;
  bands: string[];
  /** Nothing has happened yet: give the order again with one more answer. */
  question: Question | null;
}
export type Question = { name: string; of: Unit | null; default: Value } &
  ({ candidates: Value[] } | { lowest: number; highest: number } | { around: Place; within: number });

export interface Quote {
  refusal: Refusal | null;
  range: number | null;
  distance: number | null;
  costs: { pool: string; payer: Unit | null; amount: number; held: number; isAffordable: boolean }[];
  cooldown: Duration | null;
  cooldownLeft: Duration | null;
  blocker: { tag: string; status: string | null; thing: Unit | null } | null;
}
export interface Description { title: string | null; notes: Record<string, string | number> }
export interface Tooltip { text: string; pieces: (string | { value: number; unmodified: number; source: string })[] }
export interface StatusCopy {
  status: string;
  stacks: number;
  power: number;
  source: Unit | null;
  left: Duration | null;
  isInForce: boolean;
  values: Values;
}
export interface StatExplanation {
  value: number;
  parts: {
    kind: "Base" | "Formula" | "Add" | "Boost" | "Scale" | "Cut" | "Clamp" | "Fix";
    status: string | null;
    amount: number;
    change: number;
    source: Unit | null;
    thing: Unit | null;
  }[];
}

/** Exact, in lowest terms, with the nearest `value` for the screen. */
export interface Fraction { numerator: bigint; denominator: bigint; value: number }
/** `dead`, `entered` and `cancelled` are 1 or 0, so their mean is their odds. `zone` counts things. */
export type Measure =
  | { kind: "pool" | "stat" | "stacks" | "zone"; unit: Unit; name: string }
  | { kind: "dead"; unit: Unit }
  | { kind: "entered"; name: string }
  | { kind: "cancelled" };
export interface Distribution { mean: Fraction; values: { value: number; odds: Fraction }[] }
export interface Effect { measure: Measure; now: number; after: Distribution }
/** The mean's 95% interval reaches `margin` to each side. */
export interface Estimate { mean: number; margin: number; trials: number; overruns: number }
export interface TableExplanation {
  line: number;
  size: number | null;
  bands: { band: string; bound: number | null; terms: { text: string; value: number }[] }[];
}

type DropReason = "Repeats" | "Died" | "Gone" | "StatusEnded";
type Hit = { victim: Unit; dealer: Unit | null; amount: number; tags: string[] };
/** `origin` names the rule that did it, and `cause` is the index of the event that set that off. */
export type WorldEvent = { origin: string | null; cause: number | null } & (
  | { kind: "Ordered"; actor: Unit; ability: string; target: Unit | Place | null }
  | { kind: "Skipped"; actor: Unit; ability: string; refusal: Refusal }
  | { kind: "Cancelled"; actor: Unit; ability: string }
  | { kind: "OrderDropped"; actor: Unit; ability: string; reason: DropReason }
  | { kind: "Drew"; value: number; lowest: number; highest: number }
  | { kind: "Entered"; holder: Unit | null; band: string; ability: string | null }
  | ({ kind: "Damaged" | "Overkill"; ability: string | null } & Hit)
  | ({ kind: "DamageStopped"; by: "Immune" | "Cancel" } & Hit)
  | {
      kind: "DamageChanged"; holder: Unit; stage: "Outgoing" | "Incoming" | "Before"; rule: string; status: string | null;
      from: number; to: number;
    }
  | { kind: "Absorbed"; victim: Unit; pool: string; amount: number }
  | { kind: "PoolChanged"; unit: Unit; pool: string; from: number; to: number }
  | {
      kind: "Given"; unit: Unit; pool: string; giver: Unit | null; amount: number; wasted: number; ability: string | null;
      status: string | null;
    }
  | { kind: "BaseChanged"; unit: Unit; stat: string; from: number; to: number }
  | { kind: "Capped"; unit: Unit | null; wanted: number; kept: number; line: { file: string | null; line: number } | null }
  | { kind: "Applied"; unit: Unit; status: string; source: Unit | null; stacks: number }
  | { kind: "Lasts"; unit: Unit; status: string; left: Duration | null }
  | { kind: "StacksLost"; unit: Unit; status: string; from: number; to: number }
  | { kind: "StatusStopped"; unit: Unit; status: string; source: Unit | null; by: "Immune" | "Cancel" }
  | {
      kind: "Removed"; unit: Unit; status: string; source: Unit | null;
      reason: "Expired" | "Removed" | "Dismissed" | "Spent" | "Replaced" | "AuraLeft" | "Died";
    }
  | { kind: "Made"; unit: Unit; archetype: string; maker: Unit | null }
  | { kind: "Died"; unit: Unit; killer: Unit | null; ability: string | null }
  | { kind: "Moved"; unit: Unit; to: Place | null }
  | { kind: "Put"; thing: Unit; owner: Unit | null; zone: string | null; fromOwner: Unit | null; fromZone: string | null }
  | { kind: "Revived" | "Unmade" | "TurnStarted" | "TurnEnded" | "Overran"; unit: Unit }
  | { kind: "Raised"; unit: Unit; event: string; other: Unit | null; values: Values }
  | { kind: "Scheduled"; holder: Unit; rule: string; left: Duration }
  | { kind: "CooldownStarted"; unit: Unit; ability: string; left: Duration }
  | { kind: "TriggerDropped"; holder: Unit; rule: string; reason: DropReason }
);
