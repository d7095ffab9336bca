//! The words that start lines: where each may stand, how the rest of its line is read, and an example for hints.

use super::{Dialect, Key};

/// A kind of block that a line may stand in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// The top of a `.ledger`.
    Catalog,
    /// Directly in an ability.
    Ability,
    /// Directly in a status.
    Status,
    /// Directly in an archetype.
    Archetype,
    /// Directly in a thing.
    Thing,
    /// Directly in a `while`.
    While,
    /// Directly in a thing's `in`.
    Zone,
    /// Any block of statements, which includes abilities, plays and battles.
    Statements,
    /// The top of a `.play`.
    PlayFile,
    /// Directly in a play, `setup` or a battle.
    Play,
    /// Directly in a battle.
    Battle,
}

impl Home {
    /// Whether a line that belongs in `home` may stand here.
    pub fn admits(self, home: Self) -> bool {
        self == home
            || matches!(
                (self, home),
                (Self::Ability | Self::Play | Self::Battle, Self::Statements)
                    | (Self::Battle, Self::Play)
                    | (Self::Thing, Self::Archetype)
                    | (Self::Zone, Self::While)
            )
    }

    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::Catalog => "at the top level of a `.ledger` file",
            Self::Ability => "directly in an ability",
            Self::Status => "directly in a status",
            Self::Archetype => "directly in an archetype",
            Self::Thing => "directly in a thing",
            Self::While => "directly in a `while`",
            Self::Zone => "directly under a thing's `in`",
            Self::Statements => "in an ability, a routine, a play or a block such as `on damaged`",
            Self::PlayFile => "at the top level of a `.play` file",
            Self::Play => "directly in a play",
            Self::Battle => "directly in a battle",
        }
    }
}

/// What comes straight after a line's first word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// An expression, or words that the checker reads.
    Value,
    /// So many names, whatever their spelling.
    Names(usize),
    /// A name, whatever its spelling, and then an expression.
    NameValue,
}

/// One kind of line.
#[derive(Debug)]
pub struct Form {
    /// Its first word.
    pub word: &'static str,
    /// That word as a token.
    pub head: Head,
    /// Where it may stand.
    pub homes: &'static [Home],
    /// The words that may follow a value in it, outside brackets.
    pub joiners: &'static [Key],
    /// A line of this kind.
    pub example: &'static str,
    pub(crate) start: Start,
}

use Start::{NameValue, Names, Value};
const LIST: Start = Names(usize::MAX);

macro_rules! forms {
    ($($head:ident $word:literal [$($home:ident)+] $start:expr, [$($key:ident)*] $example:literal;)*) => {
        /// The word that starts a line.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "each is the language's own word")]
        pub enum Head { $($head,)* }

        /// Every kind of line but bands and the lines of plans, maps and tables.
        pub const FORMS: &[Form] = &[$(Form {
            word: $word,
            head: Head::$head,
            homes: &[$(Home::$home),+],
            joiners: &[$(Key::$key),*],
            example: $example,
            start: $start,
        }),*];

        impl Head {
            /// The head that is spelled `word`.
            pub fn of(word: &str, dialect: Dialect) -> Option<Self> {
                #[allow(unreachable_patterns, reason = "`fact` is in the table twice")]
                match word {
                    "fact" if dialect == Dialect::Play => Some(Self::Answer),
                    $($word => Some(Self::$head),)*
                    _ => None,
                }
            }
        }
    };
}

forms! {
    Include "include" [Catalog] Value, [] "include \"units.ledger\"";
    Rate "rate" [Catalog] Value, [] "rate 10";
    Metric "metric" [Catalog] Names(1), [] "metric hex";
    Link "link" [Catalog] LIST, [] "link team";
    Allegiance "allegiance" [Catalog] Names(1), [] "allegiance team";
    Fact "fact" [Catalog] LIST, [] "fact Sight Cover";
    Tags "tags" [Catalog Ability Status Archetype Zone] LIST, [] "tags Fire Blast";
    Stat "stat" [Catalog] Names(1), [Min Max Whole] "stat Aim [min 0] [max 100] [whole] [= holder.Skill * 2]";
    Pool "pool" [Catalog] Names(1), [Max Whole Shifts Scales] "pool Health max MaxHealth [whole] [shifts | scales]";
    Damage "damage" [Catalog] LIST, [] "damage Shield Health";
    Const "const" [Catalog] Names(1), [] "const Reach = 9";
    Formula "formula" [Catalog] Names(1), [] "formula Margin(unit foe, bonus) = holder.Aim - foe.Defense + bonus";
    Routine "routine" [Catalog] Names(1), [] "routine Hurt(unit victim, harm)";
    Ability "ability" [Catalog Status Archetype While] Names(1), [] "ability Shoot";
    Status "status" [Catalog] Names(1), [] "status Burning[(heat, unit lighter)]";
    Archetype "archetype" [Catalog] Names(1), [From] "archetype Sniper [from Soldier]";
    Thing "thing" [Catalog] Names(1), [From] "thing Dagger [from Weapon]";
    Zone "zone" [Catalog] LIST, [] "zone Deck Hand [ordered]";
    Event "event" [Catalog] Names(1), [] "event Healed[(amount, unit healer)]";
    Table "table" [Catalog] Names(1), [] "table Moves \"moves.csv\"";
    For "for" [Catalog Status Archetype While Statements PlayFile] Names(1), [In Where] "for row in Moves [where row.Power > 0]";
    Replace "replace" [Catalog] Value, [] "replace const … | formula … | routine … | table … | ability … | status … | archetype … | thing …";
    Extend "extend" [Catalog] Value, [] "extend status Burning | archetype Soldier | thing Dagger";
    Renamed "renamed" [Catalog] Names(2), [To] "renamed stat Strength to Might";
    Title "title" [Ability Status Archetype] Value, [] "title \"Storm Bolt\"";
    Text "text" [Ability Status Archetype] Value, [] "text \"Deals {holder.Might * 2} damage.\"";
    Note "note" [Ability Status Archetype] NameValue, [] "note icon \"bolt.png\" | note volume 0.5";
    Target "target" [Ability] Value, [Within] "target one enemy [within 9]";
    Requires "requires" [Ability] Value, [] "requires holder.Aim > 0 [else \"can't aim\"]";
    Cost "cost" [Ability] NameValue, [From] "cost Mana 2 [from this]";
    Cooldown "cooldown" [Ability] Value, [Seconds Ticks Turns] "cooldown 2 turns";
    Let "let" [Statements] Names(1), [] "let harm = 2d6";
    Set "set" [Statements] Value, [] "set holder.Mana = 3";
    If "if" [Statements] Value, [] "if holder.Health < 3";
    Else "else" [Statements] Value, [] "else [if holder.Health < 3]";
    Repeat "repeat" [Statements] Value, [] "repeat 3 | until 1d6 = 6";
    Each "each" [Statements] Value, [Within Of Where In] "each enemy foe [within 3 [of target]] [where foe.Health > 2]";
    Outcome "outcome" [Statements] Value, [] "outcome [out] of 100 | by weight";
    Deal "deal" [Statements] Value, [To As Past By] "deal 4 to target [as [only] Fire] [past Shield] [by holder]";
    Give "give" [Statements] NameValue, [To] "give Health 2 to target";
    Take "take" [Statements] NameValue, [From] "take Mana 2 from target";
    Fill "fill" [Statements] Names(1), [On] "fill Actions on holder";
    Apply "apply" [Statements] Names(1), [To For With By Seconds Ticks Turns]
        "apply Burning to target [for 3s] [with stacks = 2, power = 5] [by holder]";
    Remove "remove" [Statements] Names(1), [From By] "remove Burning from target [by holder]";
    Revive "revive" [Statements] Value, [With] "revive target with 5";
    Reset "reset" [Statements] Names(1), [On] "reset Dash on holder";
    Make "make" [Statements] Names(2), [With At In] "make pet Wolf [with team = holder.team] [at 3 (holder.y)] [in holder.Bag]";
    Unmake "unmake" [Statements] Value, [] "unmake target";
    Act "act" [Statements] Value, [At Up Deep With Asking] "act holder Shoot [at other | at 3 (holder.y)] [with slot = 2] [up to 3 deep]";
    Do "do" [Statements] Names(1), [] "do Hurt(target, 3)";
    Cancel "cancel" [Statements] Value, [] "cancel";
    Dismiss "dismiss" [Statements] Value, [] "dismiss";
    Move "move" [Statements] Value, [To] "move holder to point(3, 4)";
    Raise "raise" [Statements] Names(1), [On With] "raise Healed on target [with amount = 5]";
    After "after" [Statements] Value, [Seconds Ticks Turns Of] "after 2s [of Casting]";
    Put "put" [Statements] Value, [First In] "put card [first] in holder.Hand";
    Drop "drop" [Statements] Value, [] "drop card";
    Choose "choose" [Statements] Names(1), [From To Within Of Where In By Default]
        "choose slot from 1 to 3 | enemy foe [within 3] | point spot within 3 | whether block [by target] [default …]";
    Lasts "lasts" [Status Battle] Value, [Seconds Ticks Turns] "lasts 3s | 2 turns | until [source] turn start | until [source] [next] turn end";
    Stacks "stacks" [Status] Value, [] "stacks 3";
    Renew "renew" [Status] Names(1), [] "renew extend";
    Copies "copies" [Status] Value, [] "copies per source | per apply [up to 5]";
    Only "only" [Status] Value, [] "only highest";
    Kept "kept" [Status] Value, [] "kept on death";
    Base "base" [Archetype] NameValue, [] "base Aim 75";
    Full "full" [Archetype] LIST, [] "full Health";
    With "with" [Archetype] Value, [] "with Actions = 1";
    Starts "starts" [Archetype] LIST, [] "starts Hidden";
    Carries "carries" [Archetype] Value, [In] "carries [5] Strike, Bash in Deck";
    In "in" [Thing] Names(1), [] "in Hand";
    Grants "grants" [Status Archetype While] LIST, [] "grants Shoot Reload";
    Add "add" [Status Archetype While] NameValue, [] "add Aim 10";
    Boost "boost" [Status Archetype While] NameValue, [] "boost Aim 20%";
    Scale "scale" [Status Archetype While] NameValue, [Over] "scale Aim 2 [over 3]";
    Fix "fix" [Status Archetype While] NameValue, [] "fix Speed 0";
    Blocks "blocks" [Status Archetype While] LIST, [] "blocks Spell";
    Immune "immune" [Status Archetype While] LIST, [] "immune Fire";
    Outgoing "outgoing" [Status Archetype While] Value, [] "outgoing [Fire] = amount * 2";
    Incoming "incoming" [Status Archetype While] Value, [] "incoming [Fire] = amount - 1";
    Every "every" [Status Archetype While] Value, [Seconds Ticks Turns] "every 1s";
    On "on" [Status Archetype While] Value, [Within Even Up Deep]
        "on [enemy] damaged [Fire] [within 3] [even dead] [up to 3 deep]";
    Before "before" [Status Archetype While] Value, [Within Even Up Deep] "before [enemy] damaged [Fire] [within 3]";
    Early "early" [Status Archetype While] Value, [] "early outgoing … | incoming … | before …";
    Late "late" [Status Archetype While] Value, [] "late outgoing … | incoming … | before …";
    While "while" [Status Archetype While] Value, [] "while holder.Health < 3";
    Aura "aura" [Status Archetype While] Names(1), [On Within Of Where In With]
        "aura Blessed on ally friend [within 3] [where friend != holder] [with power = 2]";
    Catalog "catalog" [PlayFile] Value, [] "catalog rules.ledger";
    Setup "setup" [PlayFile] Value, [] "setup";
    Play "play" [PlayFile] Value, [] "play \"a shot spends an action\"";
    Battle "battle" [PlayFile] Value, [] "battle \"two against three\"";
    Answer "fact" [Play] NameValue, [] "fact Cover scout any 1";
    Map "map" [Play] Value, [] "map [\"alley.txt\"]";
    Wait "wait" [Play] Value, [Seconds Ticks Turns] "wait 2s";
    Start "start" [Play] Value, [] "start turn scout";
    End "end" [Play] Value, [] "end turn scout";
    Seed "seed" [Play] Value, [] "seed 7";
    Draws "draws" [Play] Value, [] "draws 3 5";
    Expect "expect" [Play] Value, [] "expect scout.Health = 3 [from spec: a note]";
    Rounds "rounds" [Battle] Value, [] "rounds 30 | rounds unlimited";
    Order "order" [Battle] Value, [] "order by holder.Speed | order shuffled";
    Pause "pause" [Battle] Value, [Seconds Ticks Turns] "pause 1s";
    Plan "plan" [Battle] Names(1), [] "plan Soldier";
    Win "win" [Battle] Value, [] "win squad if dead(boss)";
    Report "report" [Battle] Value, [] "report \"health left\" = hero.Health";
}

impl Head {
    /// Its row of the table.
    pub fn form(self) -> &'static Form {
        &FORMS[self as usize]
    }

    /// Whether it may stand in `place`.
    pub fn fits(self, place: Home) -> bool {
        self.form().homes.iter().any(|&home| place.admits(home))
    }

    /// Whether it may stand before `next`, which then says what kind of line it is.
    pub fn may_precede(self, next: Self) -> bool {
        let has_rules = matches!(next, Self::Status | Self::Archetype | Self::Thing);
        match self {
            Self::Early | Self::Late => matches!(next, Self::Outgoing | Self::Incoming | Self::Before),
            Self::Extend => has_rules,
            Self::Replace => {
                has_rules || matches!(next, Self::Const | Self::Formula | Self::Routine | Self::Table | Self::Ability)
            }
            _ => false,
        }
    }

    /// What its block holds, unless it takes none, or one of bands, orders or a map's lines.
    pub fn block(self) -> Option<Home> {
        match self {
            Self::Ability => Some(Home::Ability),
            Self::Status => Some(Home::Status),
            Self::Archetype => Some(Home::Archetype),
            Self::Thing => Some(Home::Thing),
            Self::While => Some(Home::While),
            Self::In => Some(Home::Zone),
            Self::Play | Self::Setup => Some(Home::Play),
            Self::Battle => Some(Home::Battle),
            Self::Routine
            | Self::If
            | Self::Else
            | Self::Repeat
            | Self::Each
            | Self::Raise
            | Self::After
            | Self::Every
            | Self::On
            | Self::Before => Some(Home::Statements),
            _ => None,
        }
    }
}
