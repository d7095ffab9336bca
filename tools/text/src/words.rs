//! The language's words, each with a line on what it means.

use ledger_compiler::internals::FUNCTIONS;

/// What may follow `metric`.
pub const METRICS: &[&str] = &["euclidean", "chebyshev", "manhattan", "hex"];
/// What may follow `renew`.
pub const RENEWALS: &[&str] = &["refresh", "extend", "keep", "restart", "longest"];
/// The words of a `target` line.
pub const TARGETS: &[&str] = &["self", "one", "point", "cell", "dead", "enemy", "ally", "unit", "thing"];
/// What every copy of a status has, as in `holder.Burning.left`.
pub const PARTS: &[&str] = &["left", "power", "source", "stacks"];
/// The values that the language supplies, in the blocks that have them.
pub const GIVEN: &[&str] = &[
    "holder", "target", "other", "amount", "subject", "stacks", "power", "source", "duration", "now", "round", "true",
    "false", "none", "this",
];
/// What starts a line of a `map`, other than a row.
pub const MAP_LINES: &[&str] = &["sight", "cover", "path", "ground"];

/// What a word of the language means.
pub fn meaning(word: &str) -> Option<&'static str> {
    glossary().find(|entry| entry.word == word).map(|entry| entry.meaning)
}

/// A word of the language.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The heading that it is listed under.
    pub topic: &'static str,
    /// The word.
    pub word: &'static str,
    /// A sentence or two, with code between backticks.
    pub meaning: &'static str,
}

/// Every word that has a meaning of its own, by topic. Those that only join others, such as `to`, have none.
pub fn glossary() -> impl Iterator<Item = Entry> {
    let words = TOPICS
        .iter()
        .flat_map(|&(topic, words)| words.iter().map(move |&(word, meaning)| Entry { topic, word, meaning }));
    words.chain(FUNCTIONS.iter().map(|own| Entry { topic: "Functions", word: own.name, meaning: own.meaning }))
}

type Topic = (&'static str, &'static [(&'static str, &'static str)]);

#[rustfmt::skip]
const TOPICS: &[Topic] = &[
    ("Declarations", &[
        ("include", "Reads another file here, once. Its path is relative to this file."),
        ("rate", "How many ticks make a second; 10 unless it is given."),
        ("metric", "How distance is measured: `euclidean`, `chebyshev`, `manhattan` or `hex`."),
        ("link", "Declares a name under which each unit may point at one other."),
        ("allegiance", "Names the link that is a unit's side."),
        ("tags", "Declares tags, or puts them on an ability, a status or an archetype. Whatever has a tag has those that it is declared `from`."),
        ("stat", "Declares a number that is worked out from a base and its modifiers."),
        ("pool", "Declares an amount that is spent and refilled, between 0 and its max."),
        ("whole", "Drops the fraction of a stat, or of each amount that a pool gains or loses."),
        ("shifts", "When the pool's max changes, its amount changes by as much."),
        ("scales", "When the pool's max changes, its amount keeps its share of it."),
        ("damage", "Lists the pools that `deal` drains, in order. A unit dies when the last is emptied."),
        ("const", "Names a fixed number."),
        ("formula", "Names an expression, which may take parameters."),
        ("routine", "Names a block of statements, to be run with `do`."),
        ("ability", "Declares something that a unit can be ordered to do."),
        ("status", "Declares a set of rules that can be put on a unit for a while."),
        ("archetype", "Declares a kind of unit. With `from`, it inherits everything from others."),
        ("thing", "Declares a kind of unit that has no life, such as a card or a sword. In a query, it picks those."),
        ("zone", "Declares a list of things that every unit has, such as a hand. An `ordered` one keeps them as they were put."),
        ("table", "Reads a spreadsheet as the catalog is compiled, for `for`, `lookup` and `blend`."),
        ("for", "As a line, repeats its block for each row of a table. In an `apply`, how long the status lasts."),
        ("replace", "In a mod, stands in for the declaration of the same name."),
        ("extend", "Adds lines to an archetype, a thing or a status. After `renew`, the durations are added."),
        ("renamed", "Has saves and live worlds carry what they hold under an old name over to a new one."),
        ("title", "What players call an ability, a status, an archetype or a thing. After `expect`, checks it."),
        ("text", "Its tooltip, with `{…}` for each number that the rules work out. After `expect`, checks one."),
        ("note", "A string or a constant for the game, such as an icon, under a key. After `expect`, checks one."),
        ("event", "Declares an event of the catalog's own, with its values, for `raise`, `on` and `before`."),
    ]),
    ("Abilities", &[
        ("target", "As a line, what an ability may be aimed at. As a value, what it was aimed at."),
        ("within", "Keeps to what is no further away than this."),
        ("requires", "Refuses the order unless a condition holds, with a reason for the player."),
        ("cost", "Takes from a pool when the order is accepted, and refuses it if there is too little. With `from`, another unit pays."),
        ("cell", "A place with whole coordinates: as a `target`, or as what a query picks."),
    ]),
    ("Statements", &[
        ("let", "Names a value until the end of the block. Its dice are rolled once."),
        ("set", "Changes a local, a pool, a stat's base, a link, an owner, a coordinate, a cooldown or a part of a status."),
        ("if", "Runs a block, or picks a value, only when a condition holds."),
        ("else", "What happens when the condition before it doesn't hold, or when the cast before it is cut short."),
        ("repeat", "Runs a block so many times, or `until` a condition holds."),
        ("each", "Runs a block for every living unit that fits, in the order they were made."),
        ("where", "Keeps only the units for which a condition holds."),
        ("outcome", "A table: one draw, or one value, picks the band that runs. Forecasts give the odds of each band."),
        ("below", "A band's bound. The first band whose bound is above the value runs."),
        ("weight", "A band's share of the draw, in an `outcome by weight`."),
        ("deal", "Does damage, which passes the dealer's `outgoing` and the victim's `immune` and `incoming`."),
        ("as", "Gives damage more tags; with `only`, just those."),
        ("past", "Lets damage skip some of the damage pools."),
        ("give", "Adds to a pool or to a stat's base."),
        ("take", "Lowers a pool or a stat's base, or strips stacks of a status. It isn't damage."),
        ("fill", "Raises a pool to its max."),
        ("apply", "Puts a status on a unit, or adds to its stacks."),
        ("remove", "Ends every status that has this name or tag."),
        ("revive", "Brings a dead unit back, with so much in its life pool."),
        ("reset", "Ends an ability's cooldown."),
        ("make", "Creates a unit of an archetype and names it."),
        ("unmake", "Takes a unit out of the world, with no event."),
        ("act", "Gives a unit an order, with all its checks and costs. In a block, it waits until the block ends."),
        ("do", "Runs a routine."),
        ("cancel", "In a `before` block, stops the event from happening."),
        ("dismiss", "In a status's block, removes the copy that the block belongs to."),
        ("move", "Puts a unit in a place, and fires `moved`."),
        ("put", "Moves a thing to the end of a unit's zone, or with `first` to its start. That unit becomes its owner."),
        ("drop", "Takes a thing out of its zone. It keeps its owner."),
        ("choose", "Names the order's next answer: a number, a unit, a thing, a place, or `whether` to do something."),
        ("default", "What a `choose` takes when it has no answer, if that is a candidate. Otherwise it takes the first."),
        ("raise", "Announces a declared event on a unit. Its block runs unless a `before` block cancels it."),
        ("after", "Runs a block later. With `of`, a status holds the wait, and removing that interrupts it."),
    ]),
    ("Statuses and archetypes", &[
        ("lasts", "How long a status stays; without it, until it is removed. In a battle, the time that it is fought for, with no turns."),
        ("stacks", "As a line, the most stacks that a status can have. As a value, how many it has."),
        ("renew", "What applying a status again does to its time: `refresh`, `extend`, `keep`, `restart` or `longest`."),
        ("copies", "Lets a unit hold a status several times over: once for each source, or for each `apply`."),
        ("only", "As `only highest`, just the copy with the most `power` counts. After `as`, damage has just these tags."),
        ("kept", "As `kept on death`, the status stays on a unit that dies."),
        ("base", "An archetype's starting value for a stat."),
        ("full", "Pools that start at their max."),
        ("starts", "Statuses that a unit has from the moment it is made."),
        ("carries", "Things that are made with a unit, in one of its zones."),
        ("in", "As a line of a thing, rules that its owner has while it is in this zone. In a query, the zone to pick from."),
        ("grants", "Abilities that the holder may use."),
        ("add", "Adds to a stat, before boosts and scales."),
        ("boost", "Raises a stat by a share. Boosts add up: 20% and 25% make 145%."),
        ("scale", "Multiplies a stat. Scales compound: 1.2 and 1.25 make 150%."),
        ("fix", "Holds a stat at a value, whatever else modifies it."),
        ("blocks", "Keeps the holder from using abilities with these tags."),
        ("immune", "Damage and statuses with these tags don't touch the holder."),
        ("outgoing", "Rewrites the `amount` of damage that the holder deals."),
        ("incoming", "Rewrites the `amount` of damage that the holder takes."),
        ("early", "Puts an `outgoing`, `incoming` or `before` ahead of the others of its kind."),
        ("late", "Puts an `outgoing`, `incoming` or `before` behind the others of its kind."),
        ("while", "Rules that count only as long as a condition holds."),
        ("aura", "Keeps a status on every unit that a query picks, for as long as it picks it."),
    ]),
    ("Events", &[
        ("every", "Runs a block again and again as time passes."),
        ("on", "A trigger: runs a block after an event, the holder's own or a watched unit's."),
        ("before", "Runs a block just ahead of an event, in time to `cancel` it."),
        ("even", "As `even dead`, a trigger still runs if its holder has just died."),
        ("deep", "How many times over a trigger or an `act` may follow from itself; once unless it is given."),
        ("gained", "The event of a new copy of a status beginning."),
        ("expired", "The event of a copy of a status running out of time."),
        ("received", "The event of a unit being given a status; `other` is its source."),
        ("applied", "The event of a status being put on a unit."),
        ("removed", "The event of a status ending, other than by death."),
        ("acted", "The event of a unit finishing an ability."),
        ("dealt", "The event of a unit doing damage; `other` is the victim."),
        ("damaged", "The event of a unit taking damage; `other` is the dealer."),
        ("hit", "As `dealt`, but even if nothing was lost; `amount` is all that reached the pools."),
        ("struck", "As `damaged`, but even if nothing was lost; `amount` is all that reached the pools."),
        ("made", "The event of a unit coming into the world; `other` is its maker."),
        ("moved", "The event of a unit changing its place; `amount` is how far."),
        ("used", "The event of a thing's ability being carried out; `other` is the actor."),
        ("killed", "The event of a unit killing another; `other` is the victim."),
        ("died", "The event of a unit dying; `other` is the killer."),
    ]),
    ("Values", &[
        ("holder", "The unit that is acting, or that has this rule."),
        ("other", "The second unit of an event, such as the dealer of the damage."),
        ("amount", "How much there is of an event: the damage, the stacks received or the distance moved."),
        ("subject", "The watched unit whose event this is."),
        ("this", "The thing that grants this ability, or that lends this rule."),
        ("owner", "The unit that a thing belongs to."),
        ("power", "The number that a status was applied with."),
        ("source", "The unit that applied this status."),
        ("left", "The seconds or turns that a status has to go."),
        ("duration", "In `before applied`, how long the status will last. The block may set it."),
        ("now", "The seconds since the world began."),
        ("none", "No unit. Its fields read 0, and statements aimed at it do nothing."),
    ]),
    ("Plays and battles", &[
        ("catalog", "Names the rules that this file's plays are run against."),
        ("setup", "Steps that run before each play and battle of the file."),
        ("play", "A test: steps that run in a new world."),
        ("map", "Answers facts about places from rows of characters, as a game would."),
        ("sight", "In a `map`, a fact that is 1 unless one of these characters lies between two places."),
        ("cover", "In a `map`, a fact that is the best of the cells beside the second place, on the side of the first."),
        ("path", "In a `map`, a fact that is the fewest moves between two places, around these characters."),
        ("ground", "In a `map`, a fact that is the value of the second place's cell."),
        ("wait", "Lets time pass."),
        ("start", "Starts a unit's turn."),
        ("end", "Ends a unit's turn."),
        ("seed", "Restarts the draws from another seed."),
        ("draws", "Fixes the next draws: a die's face, or a value counted from 0."),
        ("expect", "Fails the play unless something holds."),
        ("refused", "Expects an order to be turned down, for this reason."),
        ("cancelled", "Expects an order to be paid for, and then stopped by a `before acted` block."),
        ("asking", "Has an order stop, with nothing changed, at the first `choose` that it has no answer for."),
        ("asked", "Expects an order that was `asking` to have stopped at this `choose`."),
        ("forecast", "The exact odds of what an order would do, without giving it."),
        ("odds", "How likely a condition is to hold afterwards."),
        ("mean", "The average of a number afterwards."),
        ("battle", "Sets up a world and plays it out in rounds."),
        ("rounds", "The most rounds that a battle lasts; 100 unless it is given."),
        ("unlimited", "Has a battle fought to the end, however many rounds that takes."),
        ("order", "Who goes first in each round: the highest."),
        ("shuffled", "Has units take their turns in a fair random order, drawn anew in each round."),
        ("trial", "The steps under `each trial` run anew in every trial, so their draws are part of the odds."),
        ("win", "Ends a battle in favour of a side, as soon as a condition holds."),
        ("report", "A number about the end of a battle, which `ledger sim` shows and `ledger tune` aims at."),
        ("pass", "In a plan, ends the turn."),
        ("search", "Ends a plan, and takes the option that so many playouts find best."),
        ("optimal", "Ends a plan, and takes the option with the highest exact mean at the end of the battle."),
        ("pause", "The time that passes after each round."),
        ("plan", "What units of an archetype do on their turn: the first order that they can, until none is left."),
    ]),
];
