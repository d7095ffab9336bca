//! What a screen shows before an order is given.

use godot::prelude::*;
use ledger_vm::{DamageStep, Measure, Number, PoolId, Price, Value};

use super::{
    KeptAlive, LedgerWorld, State, changes::read_damage, forecasts::unless_refused, orders::Given,
    signals::variant_name,
};
use crate::{
    arguments::{Aim, Options},
    error::Fallible,
    forecast::LedgerForecast,
    named_values::{read_as, variant},
    outcome::LedgerOutcome,
    values::{Unit, Untyped, duration_value, maybe_unit, record, rule_value, some_unit, unit_value},
};

#[godot_api(secondary)]
impl LedgerWorld {
    /// What an order would take now, whatever it would be refused for. It needs no target, as for an action bar.
    ///
    /// Returns its `outcome`; its `range` and the `distance` to its target, or `INF`; the `cooldown` that it would start and the
    /// `cooldown_left`; and its `costs`, each a `pool`, a `payer`, an `amount`, what is `held` and whether it `is_affordable`.
    /// Its `blocker` is empty, or has the `tag` that is blocked and the `status` or the `thing` that blocks it.
    #[func]
    fn quote(
        &self,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<VarDictionary> {
        self.ask(|forecaster, world, rules| {
            let quote = forecaster.quote(world, Given::new(world, rules, actor, &ability, &target, &options)?.order())?;
            let price = |price: &Price| {
                record! {
                    "pool": rules.name(price.pool),
                    "payer": unit_value(price.payer),
                    "amount": price.amount.to_f64(),
                    "held": price.held.to_f64(),
                    "is_affordable": price.is_affordable,
                }
            };
            let blocker = quote.blocker.map_or_else(VarDictionary::new, |own| {
                record! { "tag": rules.name(own.tag), "status": rules.name_or_empty(own.status), "thing": unit_value(own.thing) }
            });
            Ok(record! {
                "outcome": LedgerOutcome::of_check(rules, quote.refusal),
                "range": quote.range.map_or(f64::INFINITY, Number::to_f64),
                "distance": quote.distance.map_or(f64::INFINITY, Number::to_f64),
                "cooldown": duration_value(quote.cooldown),
                "cooldown_left": duration_value(quote.cooldown_left),
                "costs": quote.costs.iter().map(price).collect::<Array<VarDictionary>>(),
                "blocker": blocker,
            })
        })
    }

    /// Ends an order's cooldown, and raises each pool that is short of its cost to just enough, if its max allows. After `suppose`,
    /// this gives the odds of an order that is refused for nothing else.
    #[func]
    fn make_ready(
        &self,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<bool> {
        self.perform(|world, rules| {
            let given = Given::new(world, rules, actor, &ability, &target, &options)?;
            Ok(world.make_ready(given.order())?)
        })
    }

    /// Every pool, death, stat and status that an order may change, of every unit that it may touch, in unit order; nothing if it would be refused.
    ///
    /// Each effect has a `unit`; a `kind`, which is `pool`, `stat`, `stacks` or `dead`; the `name` of that pool, stat or status;
    /// what it is `now`; and a `forecast` of what it is afterwards.
    #[func]
    fn forecast_effects(
        &self,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<Array<VarDictionary>> {
        self.ask(|forecaster, world, rules| {
            let given = Given::new(world, rules, actor, &ability, &target, &options)?;
            let effects = unless_refused(forecaster.effects(world, given.order()))?.into_iter().flatten().map(|effect| {
                let (kind, name) = match effect.measure {
                    Measure::Pool(_, pool) => ("pool", rules.name(pool)),
                    Measure::Stat(_, stat) => ("stat", rules.name(stat)),
                    Measure::Stacks(_, status) => ("stacks", rules.name(status)),
                    Measure::Dead(_) => ("dead", StringName::default()),
                    other => unreachable!("{other:?} is no effect in Godot"),
                };
                let (unit, forecast) = (unit_value(effect.unit), LedgerForecast::of_values(rules, Ok(effect.after))?);
                Ok(record! { "unit": unit, "kind": kind, "name": name, "now": effect.now.to_f64(), "forecast": forecast })
            });
            effects.collect()
        })
    }

    /// What `deal` would make of some damage. `steps` has each rule that changes it, as its `stage`, `rule` and `status`, and the
    /// amounts `from` and `to`. `losses` has each `pool` that loses an `amount`.
    ///
    /// It also tells whether the victim `is_immune`, whether it `is_lethal`, and whether it `may_be_intercepted` by a `before`
    /// block. Those can draw, so they aren't run here.
    #[func]
    fn explain_damage(
        &self,
        victim: Unit,
        amount: f64,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<VarDictionary> {
        self.read(|world, rules| {
            let way =
                world.explain_damage(some_unit(victim)?, read_damage(rules, amount, &options, &mut Vec::new())?)?;
            let step = |step: &DamageStep| {
                record! {
                    "stage": variant_name(step.stage),
                    "rule": rule_value(&rules.bundle, Some(step.rule)),
                    "status": rules.name_or_empty(step.status),
                    "from": step.from.to_f64(),
                    "to": step.to.to_f64(),
                }
            };
            let loss = |&(pool, lost): &(PoolId, Number)| record! { "pool": rules.name(pool), "amount": lost.to_f64() };
            Ok(record! {
                "steps": way.steps.iter().map(step).collect::<Array<VarDictionary>>(),
                "losses": way.losses.iter().map(loss).collect::<Array<VarDictionary>>(),
                "is_immune": way.is_immune,
                "is_lethal": way.is_lethal,
                "may_be_intercepted": way.may_be_intercepted,
            })
        })
    }

    /// The value of a `formula` that doesn't draw, for an array of arguments. `holder` is what it calls so.
    #[func]
    fn get_formula(&self, name: StringName, arguments: Variant, #[opt(default = 0)] holder: Unit) -> Fallible<Variant> {
        let _this = KeptAlive(self.to_gd().upcast());
        let (State { world, formulas, .. }, name) = (&mut *self.lock()?, name.to_string());
        // One more than its parameters, so that too many arguments are refused.
        let defaults = formulas.parameters(world.bundle(), &name)?.into_iter().chain([Value::Condition(false)]);
        let read = |(given, default): (Variant, Value)| read_as(default, &given);
        let arguments = arguments.read_items()?.into_iter().zip(defaults).map(read).collect::<Fallible<Vec<_>>>()?;
        Ok(variant(formulas.value(world, &name, maybe_unit(holder), &arguments)?))
    }
}
