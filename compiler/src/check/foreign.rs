//! What other languages and other games call things, for the hints about names that aren't known.

/// For a bare name.
pub(super) fn value(name: &str) -> Option<&'static str> {
    Some(match name {
        "self" | "me" | "actor" | "caster" | "user" | "owner" => "the unit that has the ability or rule is `holder`",
        "attacker" | "killer" | "dealer" => {
            "in an event, the unit that did it is `other`; in an ability, it is `holder`"
        }
        "victim" | "defender" | "enemy" | "foe" => {
            "an ability's unit is its `target`; in an event, the second unit is `other`"
        }
        "nil" | "null" | "NULL" | "nullptr" | "nobody" => "no unit is `none`",
        "math" | "Math" | "Mathf" => "functions have no prefix: write `floor(x)`, `min(a, b)` and so on",
        "random" | "rand" | "rng" => ROLLS,
        "damage" | "dmg" => "in a rule about damage, that is `amount`",
        "left" => "the time that a status has left is read as in `holder.Burning.left`",
        "turn" | "turns" | "seconds" => "a duration is a number and its unit, as in `2 turns` or `2s`",
        _ => return None,
    })
}

pub(super) const ROLLS: &str = "a whole number from 1 to 6 is `1d6`, and luck is `chance(25%)`";

/// For the name of a call.
pub(super) fn function(name: &str) -> Option<&'static str> {
    Some(match name {
        "rand" | "randi" | "randf" | "randint" | "randrange" | "randi_range" | "randf_range" | "rand_range"
        | "range" => ROLLS,
        "int" | "trunc" | "floori" | "floorf" => "round down with `floor(x)`",
        "float" | "double" => "there is one kind of number, so leave the call out",
        "len" | "size" | "length" => "units are counted with `count(enemy e)`, and a zone's size is `holder.Hand`",
        "lerp" | "lerpf" => "write it out, as `a + (b - a) * t`",
        "dist" | "distance_to" => "write `distance(a, b)`",
        _ => return None,
    })
}

/// For a name after a dot.
pub(super) fn field(name: &str) -> Option<&'static str> {
    Some(match name {
        "alive" | "dead" | "is_alive" | "is_dead" => "life is tested with a call: `alive(target)` or `dead(target)`",
        "max" | "maximum" => MAX,
        "position" | "pos" | "location" => {
            "a unit stands for its place, as in `distance(holder, target)`, and has an `x` and a `y`"
        }
        "distance" => "write `distance(a, b)`",
        _ => return None,
    })
}

pub(super) const MAX: &str = "a pool's max is read with a call, as in `max(target.Health)`";

/// For the word after `target`.
pub(super) fn target(word: &str) -> Option<&'static str> {
    Some(match word {
        "a" | "an" | "any" | "single" => "write `target one enemy`, `target point` or `target cell`",
        "all" | "each" | "every" | "enemies" | "allies" | "area" => {
            "write `target self` or `target point`, and go through the units with `each enemy e within 3`"
        }
        "nearest" | "closest" | "random" | "weakest" => {
            "an order says who its target is; rules pick a unit with `lowest(enemy e by distance(holder, e))` or `random(enemy e)`"
        }
        _ => return None,
    })
}

/// For the word after `on`.
pub(super) fn event(name: &str) -> Option<&'static str> {
    Some(match name {
        "death" | "die" | "dies" | "dead" => "write `on died`",
        "kill" | "kills" => "write `on killed`",
        "attack" | "attacked" | "attacks" => {
            "the attacker has `on hit` and `on dealt`, and the victim `on struck` and `on damaged`"
        }
        "cast" | "use" | "action" => "write `on acted`, or in a thing `on used`",
        "play" | "played" => "a card has `on used`",
        "equip" | "equipped" | "worn" => {
            "a thing lends its owner the rules that stand under `in Gear`, with the name of a zone"
        }
        "spawn" | "spawned" | "created" | "ready" => "write `on made`",
        "turn" | "round" | "start" | "end" | "each" | "every" | "turn begin" | "turn begins" | "turn starts"
        | "turn ends" => "write `on turn start` or `on turn end`",
        "tick" | "update" | "process" => "write `every 1 tick` or `every 1s`",
        _ => return None,
    })
}
