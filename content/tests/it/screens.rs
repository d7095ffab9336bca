//! The code of `docs/screens.md`. A test in `docs` checks that its examples are found here.

use ledger_compiler::{Compiler, DiskFiles, Formulas};
use ledger_vm::*;

#[test]
#[rustfmt::skip]
fn a_screen_is_drawn_as_its_page_says() -> Result<(), Box<dyn std::error::Error>> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../hosts/fixtures/screen.ledger");
    let rules = Bundle::load(Compiler::new(&DiskFiles).catalog(path)?.into_result()?.bytes())?;
    let (mut world, mut forecaster) = (World::new(&rules, 1), Forecaster::new());
    let mut enlist = |name, x: i32| {
        let side = world.make(rules.archetype("Side")?).finish()?;
        world.make(rules.archetype(name)?).link(rules.link("team")?, side).at(Point::new(x, 0)).finish()
    };
    let (mage, imp) = (enlist("Mage", 0)?, enlist("Imp", 7)?);

    let arguments = [Value::Unit(Some(imp)), Value::Number(13.into())];
    assert_eq!(Formulas::new().value(&world, "falloff", Some(mage), &arguments)?, Value::Number(6.into()));

    let bolt = Order::new(mage, rules.ability("Firebolt")?).at(imp);
    world.take(mage, rules.pool("Mana")?, 38)?;
    let quote = world.quote(bolt)?;
    assert_eq!(quote.refusal, Some(Refusal::OutOfRange));
    assert_eq!((quote.distance, quote.range), (Some(7.into()), Some(4.into())));
    assert_eq!(format!("needs {}, has {}", quote.costs[0].amount, quote.costs[0].held), "needs 20, has 12");

    let mut supposed = World::new(&rules, 0);
    supposed.suppose(&world);
    supposed.set_place(mage, Point::new(4, 0))?;
    supposed.make_ready(bolt)?;
    assert_eq!(forecaster.odds(&supposed, bolt, Measure::Dead(imp))?.to_string(), "1");

    let nova = Order::new(mage, rules.ability("Nova")?).at(Point::new(6, 0));
    supposed.make_ready(nova)?;
    let effects = forecaster.effects(&supposed, nova)?;
    let death = effects.iter().find(|effect| effect.measure == Measure::Dead(imp)).expect("it may die");
    assert_eq!(death.after.mean().to_string(), "1/2");

    world.apply(imp, Dose::of(rules.status("Ward")?))?;
    let way = world.explain_damage(imp, Damage::of(8).by(mage))?;
    assert_eq!((way.steps[0].from, way.steps[0].to, way.is_lethal), (8.into(), 5.into(), false));

    world.log_only(&[EventKind::Ordered, EventKind::Damaged]);
    world.log_causes(true);
    world.give(mage, rules.pool("Mana")?, 50)?;
    assert!(world.order(nova)?.is_done());
    let log = Vec::from_iter(world.drain_traced());
    assert_eq!(Vec::from_iter(log.iter().map(|own| own.cause)), [None, Some(0), Some(1)]);
    assert_eq!(log[2].rule.and_then(|rule| rules.rule_name(rule)), Some("`on damaged` of Imp"));

    world.set_user_value(imp, 77)?;
    world.changed_units();
    world.set_places(&[imp], &[Some(Point::new(8, 0))])?;
    let change = world.changed_units()[0];
    assert!(change.place && world.user_value(change.unit) == 77);
    Ok(())
}
