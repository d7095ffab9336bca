//! Explanations, and what a unit may do.

use ledger_vm::{Damage, Dose, Forecaster, Measure, Number, Refusal, StatPartKind, Target};

use super::{Field, ratio};

const RULES: &str = "
fact Cover
stat Aim max 110 whole = holder.MaxHealth
formula falloff(range) = 4 * max(0, range)
ability Act
  target one enemy within 2
  cooldown 1 turn
  let hit = holder.Aim - 20 * fact(Cover, holder, target) - falloff(distance(holder, target) + 2)
  outcome out of 100
    Hit below hit
      let luck = 1d2
      outcome of 1d6
        Crit below luck + 1
        Plain
    Miss
ability Rest
  requires holder.Health < max(holder.Health)
status Focused
  scale Aim 1.25
  add Aim 10.5
status Inspired
  boost Aim 20%
archetype Hero
  base MaxHealth 5
  base Aim 70
  full Health
  grants Act Rest
";

#[test]
fn a_bound_is_explained_by_its_terms_as_the_order_would_find_them() {
    let field = Field::new(RULES, 2);
    let facts = [(field.bundle().fact("Cover").unwrap(), Number::ONE)];
    let tables = Forecaster::new().explain(&field.world, field.order().with_facts(&facts)).unwrap();
    let hit = &tables[0].bands[0];
    let terms: Vec<_> = hit.terms.iter().map(|term| (term.text.as_str(), term.value.whole())).collect();
    assert_eq!(terms[..2], [("holder.Aim", 75), ("20 * fact(Cover, holder, target)", -20)]);
    assert_eq!((terms.len(), terms[2].1, hit.bound, tables[0].size), (3, -12, Some(43.into()), Some(100)));
    let mut nested: Vec<_> = tables[1..].iter().map(|table| (table.size, table.bands[0].bound)).collect();
    nested.sort();
    assert_eq!(nested, [(None, Some(2.into())), (None, Some(3.into()))]);
}

#[test]
fn a_stats_parts_name_their_statuses_and_add_up() {
    use StatPartKind::*;
    let mut field = Field::new(RULES, 1);
    let [focused, inspired] = ["Focused", "Inspired"].map(|name| field.bundle().status(name).unwrap());
    for status in [inspired, focused] {
        field.world.apply(field.heroes[0], Dose::of(status)).unwrap();
    }
    let explained = field.world.explain_stat(field.heroes[0], field.bundle().stat("Aim").unwrap()).unwrap();
    let parts: Vec<_> = explained.parts.iter().map(|part| (part.kind, part.status, part.change.to_f64())).collect();
    let expected = [
        (Base, None, 70.0),
        (Formula, None, 5.0),
        (Add, Some(focused), 10.5),
        (Boost, Some(inspired), 17.1),
        (Scale, Some(focused), 25.65),
        (Cut, None, -0.25),
        (Clamp, None, -18.0),
    ];
    assert_eq!((&parts[..], explained.value), (&expected[..], 110.into()));
}

#[test]
fn choices_say_what_may_be_done_to_whom_and_why_not() {
    let mut field = Field::new(RULES, 4);
    let listed = |field: &Field| -> Vec<_> {
        let choices = field.world.choices(field.heroes[0]).unwrap();
        choices.iter().map(|choice| (choice.target, choice.refusal.map(Refusal::name))).collect()
    };
    let (at, resting) = (|hero: usize| Target::Unit(field.heroes[hero]), (Target::Nothing, Some("Requirement")));
    assert_eq!(listed(&field), [(at(1), None), (at(2), None), (at(3), Some("OutOfRange")), resting]);
    assert_eq!(field.world.check(field.order()), Ok(None));
    assert!(field.world.order(field.order()).unwrap().is_done());
    assert_eq!(listed(&field), [(Target::Nothing, Some("OnCooldown")), resting]);
    assert_eq!(field.world.check(field.order()), Ok(Some(Refusal::OnCooldown)));
}

#[test]
fn a_corpse_that_may_be_unmade_is_among_the_effects() {
    let hero = "archetype Hero\n  base MaxHealth 1\n  full Health\n  grants Act";
    let mut it =
        Field::new(&format!("{hero}\nability Act\n  target one dead unit\n  if 1d2 = 1\n    unmake target"), 2);
    it.world.deal(it.heroes[1], Damage::of(1)).unwrap();
    let effects = Forecaster::new().effects(&it.world, it.order()).unwrap();
    assert_eq!((effects[0].measure, effects[0].after.mean()), (Measure::Dead(it.heroes[1]), &ratio(1, 2)));
}
