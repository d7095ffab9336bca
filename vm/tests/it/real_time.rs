//! Copies, auras, events and waiting blocks as a game meets them: its calls, the log, saves and patches.

use ledger_vm::{Batch, Dose, Duration, Event, Logging, Number, Occurrence, Order, Outcome, Patch, Point};
use ledger_vm::{StatPartKind, UnitId, Value, World};

use crate::skirmish::compile;

const RULES: &str = "
rate 10
stat Faith
stat Armor
pool Health max 100 whole
damage Health
event Healed(amount)

archetype Hero
  full Health
  base Faith 2
  grants Bolt Mine Jab
  every 1 / holder.Faith seconds
    take Health 1 from holder

archetype Priest from Hero
  aura Blessed on unit u within 3 with power = holder.Faith

status Blessed
  while holder.Health < 50
    add Armor power

status Ward(absorb, unit giver)
  copies per apply
  lasts 6s
  add Armor absorb

status Wounded
  before Healed
    set amount = amount / 2

status Silenced
  before acted
    cancel

status Restless
  on moved
    take Health 1 from holder

status Casting
  lasts 1s

ability Bolt
  target one unit
  let strength = 7
  after 2 seconds of Casting
    deal strength + 1d6 to target
  else
    take Health 5 from holder

ability Mine
  target one unit
  let blast = 20
  after 3 seconds
    deal blast + 1d20 to target

ability Jab
  target one unit
  cooldown 1s
  deal 1d20 to target
";

/// A priest, a hero within its aura, and one outside it.
#[derive(Clone)]
struct Chapel {
    world: World,
    priest: UnitId,
    near: UnitId,
    far: UnitId,
}

impl Chapel {
    fn new() -> Self {
        let bundle = compile(RULES);
        let mut world = World::new(&bundle, 3);
        let [priest, near, far] = [("Priest", 0), ("Hero", 2), ("Hero", 9)]
            .map(|(name, x)| world.make(bundle.archetype(name).unwrap()).at(Point::new(x, 0)).finish().unwrap());
        Self { world, priest, near, far }
    }

    /// With two wards, a cast and a mine under way.
    fn under_way() -> Self {
        let mut it = Self::new();
        it.ward(10);
        it.world.advance(4);
        it.ward(30);
        assert!(it.order(it.priest, "Bolt", it.far).is_done() && it.order(it.near, "Mine", it.far).is_done());
        it.world.advance(3);
        it
    }

    fn dose(&self, name: &str) -> Dose {
        Dose::of(self.world.bundle().status(name).unwrap())
    }

    fn ward(&mut self, absorb: i32) {
        let values = [("absorb", Value::Number(absorb.into())), ("giver", Value::Unit(Some(self.priest)))];
        self.world.apply_with(self.far, self.dose("Ward"), &values).unwrap();
    }

    fn order(&mut self, actor: UnitId, ability: &str, target: UnitId) -> Outcome {
        self.world.order(Order::new(actor, self.world.bundle().ability(ability).unwrap()).at(target)).unwrap()
    }

    fn health(&self, unit: UnitId) -> Number {
        self.world.pool(unit, self.world.bundle().pool("Health").unwrap()).unwrap()
    }

    fn powers(&self, unit: UnitId) -> Vec<Number> {
        self.world.copies(unit).unwrap().map(|copy| copy.power).collect()
    }

    fn waits(&self) -> Vec<(UnitId, Option<Duration>)> {
        self.world.waiting().map(|block| (block.holder, block.left)).collect()
    }

    /// Moves to edited rules. A save must come to the same as the live world.
    fn patch(&mut self, edits: &[(&str, &str)]) -> Patch {
        let bundle = crate::skirmish::compile_edited(RULES, edits);
        let (loaded, of_save) = World::load(&bundle, &self.world.save()).unwrap();
        let patch = self.world.reload(&bundle).unwrap();
        assert_eq!((self.world.diff(&loaded), &patch), (None, &of_save));
        patch
    }
}

#[test]
fn a_game_reads_each_copy_and_their_sum() {
    let it = Chapel::under_way();
    let copies: Vec<_> = it.world.copies(it.far).unwrap().map(|copy| (copy.values, copy.left)).collect();
    let copy = |absorb: i32, left| {
        (vec![Value::Number(absorb.into()), Value::Unit(Some(it.priest))], Some(Duration::Ticks(left)))
    };
    assert_eq!(copies, [copy(10, 53), copy(30, 57)]);
    let statuses: Vec<_> = it.world.statuses(it.far).unwrap().map(|held| (held.stacks, held.left)).collect();
    assert_eq!(statuses, [(2, Some(Duration::Ticks(57)))]);
    assert_eq!(it.waits(), [(it.near, Some(Duration::Ticks(27))), (it.priest, Some(Duration::Ticks(17)))]);
}

#[test]
fn a_wrong_value_is_an_error_and_changes_nothing() {
    let mut it = Chapel::new();
    let (before, ward) = (it.world.state_hash(), it.dose("Ward"));
    for value in [("absorbs", Value::Number(1.into())), ("absorb", Value::Unit(None))] {
        let error = it.world.apply_with(it.far, ward, &[value]).unwrap_err();
        assert!(error.to_string().contains(value.0), "{error}");
    }
    assert_eq!(it.world.state_hash(), before);
}

#[test]
fn an_event_that_the_game_raises_comes_back_as_its_rules_left_it() {
    let mut it = Chapel::new();
    it.world.apply(it.far, it.dose("Wounded")).unwrap();
    it.world.set_logging(Logging::Events);
    let values = [("amount", Value::Number(30.into()))];
    let healed = Occurrence::of(it.world.bundle().event("Healed").unwrap()).with(&values).by(it.priest);
    let halved = vec![Value::Number(15.into())];
    assert_eq!(it.world.raise(it.far, healed).unwrap(), Some(halved.clone()));
    let events: Vec<Event> = it.world.drain_events().collect();
    assert!(
        matches!(&events[..], [Event::Raised { other, values, .. }] if *other == Some(it.priest) && **values == halved)
    );
}

#[test]
fn a_cancelled_order_is_neither_done_nor_refused_alone_or_in_a_batch() {
    let mut it = Chapel::new();
    it.world.apply(it.near, it.dose("Silenced")).unwrap();
    let (jab, mut batched) = (it.world.bundle().ability("Jab").unwrap(), it.world.clone());
    let singly = [it.priest, it.near].map(|actor| it.order(actor, "Jab", it.far));
    assert_eq!(
        singly.map(|own| (own.is_done(), own.is_cancelled(), own.refusal())),
        [(true, false, None), (false, true, None)]
    );
    assert_eq!(it.world.cooldown(it.near, jab), Ok(Some(Duration::Ticks(10))));

    let mut outcomes = Vec::new();
    batched.order_batch(&Batch::new(jab, &[it.priest, it.near]).at_units(&[it.far; 2]), &mut outcomes).unwrap();
    assert_eq!((outcomes, batched.diff(&it.world)), (singly.to_vec(), None));
}

#[test]
fn the_log_credits_an_ability_with_its_later_blocks() {
    let mut it = Chapel::under_way();
    it.world.set_logging(Logging::Events);
    it.world.advance(30);
    let events: Vec<Event> = it.world.drain_events().collect();
    let credited = events.iter().filter_map(|event| match event {
        Event::Damaged { ability, .. } => Some(ability.map(|own| it.world.bundle().name(own).unwrap())),
        _ => None,
    });
    assert_eq!(credited.collect::<Vec<_>>(), [Some("Bolt"), Some("Mine")]);
}

#[test]
fn setting_a_place_takes_a_turn_of_the_draws_only_if_a_trigger_answers() {
    for (is_restless, is_the_same) in [(false, true), (true, false)] {
        let mut it = Chapel::new();
        if is_restless {
            it.world.apply(it.near, it.dose("Restless")).unwrap();
        }
        let (health, mut still) = (it.world.bundle().pool("Health").unwrap(), it.world.clone());
        for x in [20, 2] {
            it.world.set_place(it.near, Point::new(x, 0)).unwrap();
            assert_eq!(it.powers(it.near).contains(&2.into()), x == 2);
        }
        [&mut it.world, &mut still].into_iter().for_each(|world| world.set_pool(it.near, health, 100).unwrap());
        assert_eq!(it.world.state_hash() == still.state_hash(), is_the_same);
    }
}

#[test]
fn a_stat_names_the_aura_the_copy_and_the_while_behind_each_term() {
    let mut it = Chapel::new();
    let bundle = it.world.bundle().clone();
    let armor = bundle.stat("Armor").unwrap();
    assert_eq!(it.world.explain_stat(it.near, armor).unwrap().parts.len(), 1);
    it.world.set_pool(it.near, bundle.pool("Health").unwrap(), 40).unwrap();
    let part = it.world.explain_stat(it.near, armor).unwrap().parts[1];
    assert_eq!(
        (part.kind, part.change, part.copy, part.source),
        (StatPartKind::Add, 2.into(), Some(0), Some(it.priest))
    );
    let names = [part.aura, part.condition].map(|rule| bundle.rule_name(rule.unwrap()).unwrap());
    assert!(names[0].contains("aura Blessed") && names[1].contains("holder.Health < 50"), "{names:?}");

    let it = Chapel::under_way();
    let parts = it.world.explain_stat(it.far, it.world.bundle().stat("Armor").unwrap()).unwrap().parts;
    let copies: Vec<_> = parts[1..].iter().map(|part| (part.copy, part.change)).collect();
    assert_eq!(copies, [(Some(0), 10.into()), (Some(1), 30.into())]);
}

#[test]
fn a_save_goes_on_as_the_world_does_wherever_a_tick_is_cut() {
    let (mut it, mut whole) = (Chapel::under_way(), Chapel::under_way().world);
    let end = whole.clock() + 60;
    whole.advance(60);
    let mut cuts = 0;
    while it.world.clock() < end || it.world.is_mid_tick() {
        let _ = it.world.advance_within(1, 1);
        cuts += usize::from(it.world.is_mid_tick());
        let (loaded, patch) = World::load(it.world.bundle(), &it.world.save()).unwrap();
        assert!(patch.is_empty() && loaded.diff(&it.world).is_none());
        it.world = loaded;
    }
    assert!(cuts > 10 && it.waits().is_empty() && it.health(it.far) < 60.into());
    assert_eq!(it.world.diff(&whole), None);
}

#[test]
fn a_rollback_brings_back_what_was_waiting() {
    let mut it = Chapel::under_way();
    let copy = it.world.clone();
    it.world.advance(60);
    let first = it.world.state_hash();
    it.world.roll_back(&copy).unwrap();
    assert_eq!((it.waits().len(), it.world.diff(&copy)), (2, None));
    it.world.advance(60);
    assert_eq!(it.world.state_hash(), first);
}

#[test]
fn a_waiting_block_takes_its_new_text_and_keeps_the_names_that_it_held() {
    let mut it = Chapel::under_way();
    let edits = [
        ("blast + 1d20", "blast * 2"),
        ("blast = 20", "blast = 1"),
        ("strength + 1d6", "0"),
        ("take Health 1", "take Health 0"),
    ];
    assert!(it.patch(&edits).is_empty());
    let before = it.health(it.far);
    it.world.advance(30);
    assert_eq!(before.raw() - it.health(it.far).raw(), Number::from(40).raw());
}

#[test]
fn a_waiting_block_that_no_longer_fits_is_dropped_and_reported() {
    let retyped = [("blast = 20", "blast = holder"), ("blast + 1d20", "blast.Faith")];
    let with_a_new_name = [("blast = 20", "blast = 20\n  let more = 1d4"), ("blast + 1d20", "more")];
    let gone = [("after 3 seconds", "if true"), ("blast = 20", "blast = 2")];
    for edits in [retyped, with_a_new_name, gone] {
        let mut it = Chapel::under_way();
        let patch = it.patch(&edits);
        assert_eq!(patch.dropped_blocks().collect::<Vec<_>>(), [(it.near, "Mine", 1)]);
        assert_eq!(it.waits(), [(it.priest, Some(Duration::Ticks(17)))]);
    }
}

#[test]
fn copies_past_a_new_limit_are_dropped_and_values_go_by_name() {
    let mut it = Chapel::under_way();
    let patch =
        it.patch(&[("copies per apply", "copies per apply up to 1"), ("(absorb, unit giver)", "(spare, absorb)")]);
    assert_eq!(patch.dropped_copies().collect::<Vec<_>>(), [(it.far, "Ward")]);
    let values: Vec<_> = it.world.copies(it.far).unwrap().map(|copy| copy.values).collect();
    assert_eq!(values, [[0, 30].map(|own| Value::Number(own.into()))]);
}

#[test]
fn auras_are_judged_by_the_new_rules() {
    let mut it = Chapel::new();
    it.patch(&[("within 3 with power = holder.Faith", "within 10 where u.x > 5 with power = 7")]);
    assert_eq!([it.near, it.far].map(|unit| it.powers(unit)), [vec![], vec![7.into()]]);
    it.patch(&[("  aura Blessed on unit u within 3 with power = holder.Faith\n", "")]);
    assert!(it.powers(it.far).is_empty());
}

#[test]
fn an_aura_that_a_patch_strengthens_heals_nobody() {
    let mut it = Chapel::new();
    let edits = [("max 100 whole", "max 100 + Armor whole shifts"), ("while holder.Health < 50\n    add", "add")];
    it.patch(&edits);
    it.patch(&[edits[0], edits[1], ("power = holder.Faith", "power = 50")]);
    assert_eq!((it.powers(it.near), it.health(it.near)), (vec![50.into()], 100.into()));
}

#[test]
fn the_blocks_of_a_unit_that_is_gone_use_up_no_budget() {
    let mut it = Chapel::new();
    for actor in [it.near].into_iter().chain([it.priest; 20]) {
        assert!(it.order(actor, "Mine", it.far).is_done());
    }
    it.world.unmake(it.near).unwrap();
    let mut loaded = World::load(it.world.bundle(), &it.world.save()).unwrap().0;
    while it.world.clock() <= 30 {
        let [own, theirs] = [&mut it.world, &mut loaded].map(|world| world.advance_within(1, 1).is_done);
        assert_eq!((own, it.world.diff(&loaded)), (theirs, None));
    }
}
