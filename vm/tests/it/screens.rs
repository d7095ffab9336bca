//! What a game's screen asks: the rules' own numbers, previews, a combat log, and what has changed.

use ledger_compiler::{Compiler, FormulaError, Formulas, MemoryFiles};
use ledger_vm::*;

use crate::skirmish::{compile as bundle, compile_edited};

const RULES: &str = include_str!("../../../hosts/fixtures/screen.ledger");

/// A mage at 0 0, and imps at 3 0, 4 0 and 9 0.
struct Scene {
    world: World,
    mage: UnitId,
    imps: [UnitId; 3],
}

impl Scene {
    fn new(more: &str) -> Self {
        let mut world = World::new(&bundle(&format!("{RULES}\n{more}")), 1);
        let rules = world.bundle().clone();
        let [ours, theirs] = [(); 2].map(|()| world.make(rules.archetype("Side").unwrap()).finish().unwrap());
        let mut make = |name, side, x: i32| {
            let making = world.make(rules.archetype(name).unwrap()).link(rules.link("team").unwrap(), side);
            making.at(Point::new(x, 0)).finish().unwrap()
        };
        let (mage, imps) = (make("Mage", ours, 0), [3, 4, 9].map(|x| make("Imp", theirs, x)));
        Self { world, mage, imps }
    }

    fn id<I: Id>(&self, name: &str) -> I {
        self.world.bundle().find(name).unwrap()
    }

    fn order(&self, ability: &str) -> Order<'static> {
        Order::new(self.mage, self.id(ability))
    }

    fn apply(&mut self, unit: UnitId, status: &str) {
        self.world.apply(unit, Dose::of(self.id(status))).unwrap();
    }

    fn set(&mut self, unit: UnitId, pool: &str, amount: i32) {
        self.world.set_pool(unit, self.id::<PoolId>(pool), amount).unwrap();
    }

    /// Each event's kind, its rule's name and its cause.
    fn traced(&mut self) -> Vec<(EventKind, String, Option<usize>)> {
        let rules = self.world.bundle().clone();
        let name = |rule: Option<RuleId>| rule.map_or("", |rule| rules.rule_name(rule).unwrap()).to_owned();
        self.world.drain_traced().map(|own| (own.event.kind(), name(own.rule), own.cause)).collect()
    }
}

fn number(whole: i32) -> Number {
    whole.into()
}

#[test]
fn the_rules_tell_what_is_written() {
    let (scene, rules) = (Scene::new(""), bundle(RULES));
    let [bolt, nova] = ["Firebolt", "Nova"].map(|name| rules.ability_info(scene.id(name)).unwrap());
    assert_eq!(bolt.tags, ["Spell", "Fire"].map(|name| scene.id::<TagId>(name)));
    assert_eq!((bolt.range, bolt.costs[0].amount), (Some(Written::Varies), Written::Varies));
    assert_eq!(bolt.cooldown, Some(Written::Fixed(Duration::Ticks(20))));
    assert_eq!((nova.range, nova.costs[0].amount), (Some(Written::Fixed(number(9))), Written::Fixed(number(40))));
    assert_eq!((nova.target, nova.cooldown), (TargetKind::Point, None));
    let burning = rules.status_info(scene.id("Burning")).unwrap();
    assert_eq!((burning.most_stacks, burning.duration, burning.tags.len()), (3, Some(Duration::Ticks(30)), 2));
    let mage = rules.archetype_info(scene.id("Mage")).unwrap();
    assert_eq!((mage.bases, mage.grants.len()), (vec![(scene.id("MaxHealth"), number(20))], 3));
    assert_eq!(
        (rules.constant("Burst"), rules.constant("Bust")),
        (Ok(number(2)), Err(Error::UnknownConstant("Bust".into())))
    );
}

#[test]
fn a_fingerprint_goes_by_the_rules_and_not_by_their_layout_or_texts() {
    let own = bundle(RULES).fingerprint();
    let edited = |old, new| compile_edited(RULES, &[(old, new)]).fingerprint();
    assert_eq!(bundle(&format!("# A comment\n\n{RULES}").replace('\n', "\r\n")).fingerprint(), own);
    assert_eq!(edited("status Ward\n", "status Ward\n  title \"Warded\"\n"), own);
    assert_ne!(edited("1d6", "1d8"), own);
    assert_ne!(edited("amount - 3", "amount - 4"), own);

    let spaced = |test| bundle(&format!("stat A\nstat B\nstatus S\n  while {test}\n    add B 1")).fingerprint();
    assert_eq!(spaced("holder.A < 5"), spaced("holder.A<5"));
    let with_cell = |cell| {
        let rules = "table Levels \"t.csv\"\nformula _need(n) = lookup(Levels.Xp, n)";
        let files = MemoryFiles::new().with("rules.ledger", rules).with("t.csv", format!("level,Xp\n1,{cell}"));
        Bundle::load(Compiler::new(&files).catalog("rules.ledger").unwrap().output.unwrap().bytes())
            .unwrap()
            .fingerprint()
    };
    assert_ne!(with_cell(100), with_cell(700));
}

#[test]
fn a_formula_has_a_value_unless_it_draws() {
    let (mut scene, mut formulas) =
        (Scene::new("formula _is_near(place spot) = distance(holder, spot) < 4"), Formulas::new());
    let (mage, imp) = (Some(scene.mage), Value::Unit(Some(scene.imps[0])));
    let arguments = [imp, Value::Number(number(10))];
    assert_eq!(formulas.value(&scene.world, "falloff", mage, &arguments), Ok(Value::Number(number(7))));
    assert_eq!(formulas.value(&scene.world, "_is_near", mage, &[imp]), Ok(Value::Condition(true)));
    let mut why = |name, arguments: &[Value]| formulas.value(&scene.world, name, mage, arguments).unwrap_err();
    assert_eq!(why("falloff", &[imp, imp]).to_string(), "the arguments don't fit `falloff(unit victim, power)`");
    assert_eq!(why("_luck", &[]).to_string(), "`_luck` draws, so it has no one value");
    assert!(
        matches!(why("faloff", &[]), FormulaError::Unknown(message) if message.ends_with("did you mean `falloff`?"))
    );
    assert!(["", "1 +", "a b", "Burst"].into_iter().all(|name| matches!(why(name, &[]), FormulaError::Unknown(_))));
    scene.world.reload(&bundle(&RULES.replace("power - dist", "power + dist"))).unwrap();
    assert_eq!(formulas.value(&scene.world, "falloff", mage, &arguments), Ok(Value::Number(number(13))));
}

#[test]
fn a_quote_has_every_number_whatever_the_refusal() {
    let mut scene = Scene::new("");
    let (mage, bolt) = (scene.mage, scene.order("Firebolt"));
    scene.world.set_base(mage, scene.id::<StatId>("Thrift"), 2).unwrap();
    let bare = scene.world.quote(bolt).unwrap();
    assert_eq!((bare.refusal, bare.range, bare.distance), (Some(Refusal::BadTarget), Some(number(4)), None));
    assert_eq!(
        (bare.costs[0].amount, bare.cooldown, bare.cooldown_left),
        (number(18), Some(Duration::Ticks(20)), None)
    );
    scene.set(mage, "Mana", 12);
    scene.apply(mage, "Silenced");
    scene.world.set_cooldown(mage, bolt.ability(), Duration::Ticks(7)).unwrap();
    let (hash, far) = (scene.world.state_hash(), scene.world.quote(bolt.at(scene.imps[2])).unwrap());
    assert_eq!(
        (far.refusal, far.distance, far.cooldown_left),
        (Some(Refusal::Blocked), Some(number(9)), Some(Duration::Ticks(7)))
    );
    assert_eq!(far.blocker.map(|own| (own.tag, own.status)), Some((scene.id("Spell"), Some(scene.id("Silenced")))));
    assert_eq!((far.costs[0].held, far.costs[0].is_affordable, scene.world.state_hash()), (number(12), false, hash));
}

#[test]
fn a_quote_is_of_the_thing_that_the_order_would_use() {
    let wands =
        "stat Drain\npool Charge max 3\nthing Wand\n  in Worn\n    ability Zap\n      cost Charge this.Drain from this";
    let mut scene = Scene::new(wands);
    let (zap, wand, worn, drain, charge) =
        (scene.order("Zap"), scene.id("Wand"), scene.id("Worn"), scene.id("Drain"), scene.id("Charge"));
    assert_eq!(scene.world.quote(zap).unwrap().refusal, Some(Refusal::NotGranted));
    let mut make = |cost: i32| {
        scene.world.make(wand).in_zone(scene.mage, worn).base(drain, cost).pool(charge, 2).finish().unwrap()
    };
    let [dear, cheap] = [make(3), make(1)];
    let price = |order| {
        scene.world.quote(order).map(|own| (own.costs[0].payer, own.costs[0].amount, own.costs[0].is_affordable))
    };
    assert_eq!(price(zap), Ok((Some(cheap), number(1), true)));
    assert_eq!(price(zap.with_this(dear)), Ok((Some(dear), number(3), false)));
}

#[test]
fn damage_is_explained_as_it_is_dealt() {
    let mut scene = Scene::new("");
    let (mage, imp, fire) = (scene.mage, scene.imps[0], [scene.id("Fire")]);
    scene.apply(mage, "Fury");
    scene.apply(imp, "Ward");
    scene.set(imp, "Shield", 4);
    let blow = Damage::of(6).tagged(&fire).by(mage);
    let way = scene.world.explain_damage(imp, blow).unwrap();
    let steps = Vec::from_iter(way.steps.iter().map(|own| (own.stage, own.status.unwrap(), own.to)));
    assert_eq!(
        steps,
        [(DamageStage::Outgoing, scene.id("Fury"), number(12)), (DamageStage::Incoming, scene.id("Ward"), number(9))]
    );
    assert_eq!(
        (way.losses, way.is_lethal),
        (vec![(scene.id("Shield"), number(4)), (scene.id("Health"), number(5))], false)
    );
    assert!(scene.world.explain_damage(imp, Damage::of(17)).unwrap().is_lethal);
    scene.world.deal(imp, blow).unwrap();
    assert_eq!(scene.world.pool(imp, scene.id("Health")), Ok(number(5)));
}

#[test]
fn an_area_is_forecast_for_all_that_it_touches() {
    let scene = Scene::new("");
    let effects = Forecaster::new().effects(&scene.world, scene.order("Nova").at(Point::new(3, 1))).unwrap();
    let mean = |measure| effects.iter().find(|own| own.measure == measure).map(|own| own.after.mean().to_string());
    for imp in &scene.imps[..2] {
        assert_eq!(mean(Measure::Dead(*imp)).unwrap(), "1/2");
        assert_eq!(mean(Measure::Pool(*imp, scene.id("Health"))).unwrap(), "3/4");
        assert_eq!(mean(Measure::Stacks(*imp, scene.id("Burning"))).unwrap(), "1/2");
    }
    // Each imp that lives hits back.
    assert_eq!(mean(Measure::Pool(scene.mage, scene.id("Health"))).unwrap(), "19");
    assert_eq!((effects.len(), mean(Measure::Dead(scene.mage))), (8, None));
}

#[test]
fn a_supposed_world_follows_changes_with_no_trigger_and_runs_orders_as_ever() {
    let mut scene = Scene::new("");
    let (mage, imp, health) = (scene.mage, scene.imps[2], scene.id("Health"));
    let (bolt, ring) = (scene.order("Firebolt").at(imp), scene.world.make(scene.id("Ring")).finish().unwrap());
    scene.set(mage, "Mana", 0);
    scene.world.set_cooldown(mage, bolt.ability(), Duration::Ticks(5)).unwrap();
    let mut supposed = World::new(scene.world.bundle(), 0);
    supposed.suppose(&scene.world);
    supposed.set_place(imp, Point::new(4, 0)).unwrap();
    supposed.put(ring, mage, scene.id("Worn")).unwrap();
    supposed.make_ready(bolt).unwrap();
    assert_eq!((supposed.pool(imp, health), supposed.pool(mage, scene.id("Mana"))), (Ok(number(10)), Ok(number(15))));
    assert!(supposed.order(bolt).unwrap().is_done());
    assert_eq!(supposed.pool(mage, health), Ok(number(19)));
    supposed = supposed.clone();
    supposed.set_place(scene.imps[0], Point::new(5, 5)).unwrap();
    assert_eq!(supposed.pool(scene.imps[0], health), Ok(number(9)));
}

#[test]
fn each_event_has_its_rule_and_its_cause() {
    use EventKind::*;
    let mut scene = Scene::new(
        "extend archetype Mage\n  before damaged\n    give Mana 1 to holder\n  on damaged\n    act holder Mend at holder",
    );
    let imp = scene.imps[1];
    scene.world.log_only(&[Ordered, Damaged, Applied, Given, Removed]);
    scene.world.log_causes(true);
    assert!(scene.world.order(scene.order("Firebolt").at(imp)).unwrap().is_done());
    scene.world.advance(30);
    let expected = [
        (Ordered, "ability Firebolt", None),
        (Damaged, "ability Firebolt", Some(0)),
        (Applied, "ability Firebolt", Some(0)),
        (Given, "`before damaged` of Mage", Some(1)),
        (Damaged, "`on damaged` of Imp", Some(1)),
        (Ordered, "ability Mend", Some(4)),
        (Given, "ability Mend", Some(5)),
        (Removed, "", None),
    ];
    assert_eq!(scene.traced(), expected.map(|(kind, rule, cause)| (kind, rule.to_owned(), cause)));
    scene.world.log_causes(false);
    assert!(scene.world.order(scene.order("Mend").at(scene.mage)).unwrap().is_done());
    assert_eq!(scene.traced(), [(Ordered, String::new(), None), (Given, String::new(), None)]);
}

#[test]
fn the_log_tells_what_was_absorbed_wasted_and_changed() {
    let mut scene = Scene::new("");
    let (mage, thrift, shield) = (scene.mage, scene.id("Thrift"), scene.id::<PoolId>("Shield"));
    scene.apply(mage, "Ward");
    scene.world.log_only(&EventKind::ALL[EventKind::Given as usize..]);
    scene.world.give(mage, shield, 7).unwrap();
    scene.world.deal(mage, Damage::of(9)).unwrap();
    (0..2).for_each(|_| scene.world.set_base(mage, thrift, 2).unwrap());
    let numbers = scene.world.drain_events().map(|event| match event {
        Event::Given { amount, wasted, .. } => ("given", amount, wasted),
        Event::DamageChanged { from, to, status: Some(_), stage: DamageStage::Incoming, .. } => ("warded", from, to),
        Event::Absorbed { amount, pool, .. } if pool == shield => ("absorbed", amount, amount),
        Event::BaseChanged { from, to, .. } => ("based", from, to),
        other => panic!("{other:?}"),
    });
    let expected = [("given", 5, 2), ("warded", 9, 6), ("absorbed", 5, 5), ("based", 0, 2)];
    assert_eq!(Vec::from_iter(numbers), expected.map(|(what, a, b)| (what, number(a), number(b))));
}

#[test]
fn a_status_ends_for_a_reason() {
    let more = "status Echo\n  copies per apply up to 1\nstatus Whim\n  on applied\n    dismiss\nstatus Warm\n\
        extend archetype Mage\n  aura Warm on enemy e within 3\nextend archetype Imp\n  on turn end\n    take Burning 1 from holder";
    let mut scene = Scene::new(more);
    let imp = scene.imps[0];
    scene.world.log_only(&[EventKind::Removed]);
    ["Echo", "Echo", "Whim", "Burning", "Ward"].into_iter().for_each(|status| scene.apply(imp, status));
    scene.world.end_turn(imp).unwrap();
    scene.world.remove(imp, scene.id("Ward")).unwrap();
    scene.apply(imp, "Burning");
    scene.world.advance(30);
    scene.world.set_place(imp, Point::new(8, 8)).unwrap();
    scene.world.take(imp, scene.id::<PoolId>("Health"), 99).unwrap();
    let reason = |event| if let Event::Removed { reason, .. } = event { reason } else { unreachable!() };
    use EndReason::*;
    assert_eq!(
        Vec::from_iter(scene.world.drain_events().map(reason)),
        [Replaced, Dismissed, Spent, Removed, Expired, AuraLeft, Died]
    );
}

#[test]
fn many_units_are_moved_and_read_at_once() {
    let mut scene = Scene::new("");
    let (imps, places) = (scene.imps, [Some(Point::new(1, 1)), None, Some(Point::new(9, 0))]);
    assert_eq!(scene.world.set_places(&imps, &places), Ok(0));
    let (mut values, mut found) = (Vec::new(), Vec::new());
    scene.world.read_column(&imps, Column::Pool(scene.id("Health")), &mut values).unwrap();
    scene.world.read_places(&imps, &mut found).unwrap();
    assert_eq!((values, found), ([9, 10, 10].map(number).to_vec(), places.to_vec()));
    scene.world.unmake(imps[2]).unwrap();
    let hash = scene.world.state_hash();
    assert_eq!(scene.world.set_places(&imps, &[None; 3]), Err(Error::StaleUnit(imps[2])));
    assert_eq!(
        (scene.world.set_places(&imps[..2], &[None]), scene.world.state_hash()),
        (Err(Error::UnevenBatch), hash)
    );
}

#[test]
fn changes_are_found_even_across_a_rollback_and_a_reload() {
    let mut scene = Scene::new("");
    let (mage, imp, snapshot) = (scene.mage, scene.imps[1], scene.world.clone());
    assert_eq!(scene.world.changed_units().iter().filter(|own| own.is_new).count(), 6);
    assert!(scene.world.changed_units().is_empty());
    assert!(scene.world.order(scene.order("Firebolt").at(imp)).unwrap().is_done());
    let seen = |world: &mut World| {
        Vec::from_iter(world.changed_units().iter().map(|it| (it.unit, it.pools, it.statuses, it.cooldowns)))
    };
    assert_eq!(seen(&mut scene.world), [(mage, true, false, true), (imp, true, true, false)]);
    scene.world.advance(19);
    assert_eq!(seen(&mut scene.world), []);
    scene.world.advance(1);
    assert_eq!(seen(&mut scene.world), [(mage, false, false, true)]);
    scene.world.roll_back(&snapshot).unwrap();
    assert_eq!(seen(&mut scene.world), [(mage, true, false, false), (imp, true, true, false)]);
    assert!(!scene.world.reload(&bundle(&RULES.replace("MaxHealth 20", "MaxHealth 15"))).unwrap().changes_ids());
    assert_eq!(seen(&mut scene.world), [(mage, true, false, false)]);
    scene.world.unmake(imp).unwrap();
    let ring = scene.world.make(scene.id("Ring")).finish().unwrap();
    let changes = scene.world.changed_units().iter().map(|own| (own.unit, own.is_new, own.is_gone));
    assert_eq!(Vec::from_iter(changes), [(imp, false, true), (ring, true, false)]);
}

#[test]
fn a_reload_tells_of_ids_that_a_patch_does_not_list() {
    let patch =
        Scene::new("").world.reload(&bundle(&RULES.replace("tags Spell Fire\nstat", "tags Fire Spell\nstat"))).unwrap();
    assert!(patch.is_empty() && patch.changes_ids());
}

#[test]
fn a_games_own_value_is_outside_the_hash_and_outlives_its_unit() {
    let mut scene = Scene::new("");
    let (imp, hash) = (scene.imps[0], scene.world.state_hash());
    scene.world.set_user_value(imp, u64::MAX).unwrap();
    assert_eq!((scene.world.state_hash(), scene.world.clone().user_value(imp)), (hash, u64::MAX));
    scene.world.reload(&bundle(RULES)).unwrap();
    scene.world.unmake(imp).unwrap();
    let heir = scene.world.make(scene.id("Imp")).finish().unwrap();
    assert_eq!([imp, heir].map(|unit| scene.world.user_value(unit)), [u64::MAX, 0]);
}

#[test]
fn an_event_outside_any_rule_has_none_and_nor_has_one_from_before_a_reload() {
    let mut scene = Scene::new("");
    let (mage, bolt) = (scene.mage, scene.order("Firebolt"));
    scene.world.log_only(&[EventKind::Ordered, EventKind::TurnEnded, EventKind::CooldownStarted]);
    scene.world.log_causes(true);
    assert!(scene.world.order(scene.order("Mend").at(mage)).unwrap().is_done());
    scene.world.set_cooldown(mage, bolt.ability(), Duration::Ticks(3)).unwrap();
    scene.world.end_turn(mage).unwrap();
    assert_eq!(
        scene.traced()[1..],
        [EventKind::CooldownStarted, EventKind::TurnEnded].map(|kind| (kind, String::new(), None))
    );
    assert!(scene.world.order(scene.order("Mend").at(mage)).unwrap().is_done());
    scene.world.reload(&bundle("archetype Side\narchetype Mage\narchetype Imp")).unwrap();
    assert_eq!(scene.traced(), [(EventKind::Ordered, String::new(), None)]);
}

#[test]
fn a_trigger_answers_its_own_event_among_others_like_it() {
    let more = "status Eager\n  on applied\n    give Mana 1 to holder\narchetype Twin\n  starts Eager Ward\n\
        extend archetype Imp\n  before died\n    deal 1 to other\nextend archetype Mage\n  on dealt\n    give Mana 1 to holder";
    let mut scene = Scene::new(more);
    scene.world.log_only(&[EventKind::Applied, EventKind::Damaged, EventKind::Given]);
    scene.world.log_causes(true);
    scene.world.make(scene.id("Twin")).finish().unwrap();
    assert_eq!(Vec::from_iter(scene.traced().into_iter().map(|own| own.2)), [None, None, Some(0)]);
    scene.world.deal(scene.imps[0], Damage::of(10).by(scene.mage)).unwrap();
    assert_eq!(Vec::from_iter(scene.traced().into_iter().map(|own| own.2)), [None, None, Some(0)]);
}

#[test]
fn only_a_declared_cooldown_can_be_set_since_a_save_holds_no_other() {
    let mut scene = Scene::new("");
    let (mage, [mend, bolt]) = (scene.mage, ["Mend", "Firebolt"].map(|name| scene.id(name)));
    assert_eq!(scene.world.set_cooldown(mage, mend, Duration::Ticks(7)), Err(Error::NoSuchCooldown));
    assert_eq!(scene.world.set_cooldown(mage, bolt, Duration::Turns(7)), Err(Error::NoSuchCooldown));
}

#[test]
fn a_handle_that_a_rollback_gives_to_another_kind_of_unit_is_a_new_unit() {
    let mut scene = Scene::new("");
    let snapshot = scene.world.clone();
    let predicted = scene.world.make(scene.id("Imp")).finish().unwrap();
    scene.world.changed_units();
    scene.world.roll_back(&snapshot).unwrap();
    assert_eq!(scene.world.make(scene.id("Mage")).finish(), Ok(predicted));
    assert_eq!(Vec::from_iter(scene.world.changed_units().iter().map(|own| own.to_bits())), [2, 1]);
}
