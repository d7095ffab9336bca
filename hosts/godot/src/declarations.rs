//! What the rules say of an ability, a status or an archetype, with no world at hand.

use godot::prelude::*;
use ledger_vm::{CostLine, Number, Written};

use crate::{
    bundle::{LedgerBundle, target_words},
    error::Fallible,
    values::{duration_value, record},
};

fn if_fixed<T, V: ToGodot>(written: Option<Written<T>>, value: impl FnOnce(T) -> V) -> Variant {
    if let Some(Written::Fixed(fixed)) = written { value(fixed).to_variant() } else { Variant::nil() }
}

fn numbers(entries: impl Iterator<Item = (StringName, Number)>) -> VarDictionary {
    let mut numbers = VarDictionary::new();
    entries.for_each(|(name, value)| numbers.set(&name.to_variant(), value.to_f64()));
    numbers
}

#[godot_api(secondary)]
impl LedgerBundle {
    /// An ability's head as it is written: its `tags`, its `target` as `get_target_kind` has it, whether it `has_range` and
    /// `has_cooldown`, that `range` and `cooldown`, and its `costs`, each a `pool`, an `amount` and whether it `has_payer`.
    ///
    /// What is worked out for each order is `null` here, and `LedgerWorld.quote` has it.
    #[func]
    fn get_ability_info(&self, ability: StringName) -> Fallible<VarDictionary> {
        let rules = self.rules()?;
        let info = rules.bundle.ability_info(rules.id(&ability)?)?;
        let cost = |line: &CostLine| {
            let amount = if_fixed(Some(line.amount), Number::to_f64);
            record! { "pool": rules.name(line.pool), "amount": amount, "has_payer": line.has_payer }
        };
        Ok(record! {
            "tags": rules.names(info.tags),
            "target": target_words(info.target),
            "has_range": info.range.is_some(),
            "range": if_fixed(info.range, Number::to_f64),
            "has_cooldown": info.cooldown.is_some(),
            "cooldown": if_fixed(info.cooldown, |cooldown| duration_value(Some(cooldown))),
            "costs": info.costs.iter().map(cost).collect::<Array<VarDictionary>>(),
        })
    }

    /// A status's `tags`, its `most_stacks`, its `duration` in `ticks` or `turns`, and whether it `waits_for_turn`. With neither
    /// of the last two, it stays until it is removed.
    #[func]
    fn get_status_info(&self, status: StringName) -> Fallible<VarDictionary> {
        let rules = self.rules()?;
        let info = rules.bundle.status_info(rules.id(&status)?)?;
        Ok(record! {
            "tags": rules.names(info.tags),
            "most_stacks": info.most_stacks,
            "duration": duration_value(info.duration),
            "waits_for_turn": info.waits_for_turn,
        })
    }

    /// An archetype's `tags`, its `bases` by stat, and what it `grants` or lends, with all that it inherits.
    #[func]
    fn get_archetype_info(&self, archetype: StringName) -> Fallible<VarDictionary> {
        let rules = self.rules()?;
        let info = rules.bundle.archetype_info(rules.id(&archetype)?)?;
        let bases = numbers(info.bases.into_iter().map(|(stat, base)| (rules.name(stat), base)));
        Ok(record! { "tags": rules.names(info.tags), "bases": bases, "grants": rules.names(info.grants) })
    }

    /// The value of a `const`.
    #[func]
    fn get_constant(&self, name: StringName) -> Fallible<f64> {
        Ok(self.rules()?.bundle.constant(&name.to_string())?.to_f64())
    }

    /// Each `const`, by name.
    #[func]
    fn get_constants(&self) -> Fallible<VarDictionary> {
        Ok(numbers(self.rules()?.bundle.constants().map(|(name, value)| (name.into(), value))))
    }

    /// A hash of the compiled rules, for peers to compare before they play. Comments, layout and texts are left out.
    #[func]
    fn get_fingerprint(&self) -> Fallible<i64> {
        Ok(self.rules()?.bundle.fingerprint().cast_signed())
    }
}
