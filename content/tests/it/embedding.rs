//! The code of `docs/embedding.md` and `docs/saves.md`. A test in `docs` checks that their examples are found here.

use std::{error::Error, path::Path};

use ledger_compiler::{Compiler, DiskFiles};
use ledger_jit::Warmup;
use ledger_vm::{
    Batch, Bundle, Event, Forecaster, Logging, Map, Measure, Number, Order, Piece, Point, Refusal, Target, Translation,
    UnitId, World,
};

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const ODDS: &str = "cookbook/mechanics/odds.ledger";

fn scene(path: &Path) -> Fallible<(Bundle, World, UnitId, UnitId)> {
    let bundle = Bundle::load(&std::fs::read(path)?)?;
    let mut world = World::new(&bundle, 42);

    let (side, team) = (bundle.archetype("Side")?, bundle.link("team")?);
    let squad = world.make(side).finish()?;
    let aliens = world.make(side).finish()?;
    let soldier = world.make(bundle.archetype("Soldier")?).link(team, squad).at(Point::new(0, 0)).finish()?;
    let trooper = world.make(bundle.archetype("Trooper")?).link(team, aliens).at(Point::new(7, 0)).finish()?;
    Ok((bundle, world, soldier, trooper))
}

fn built(name: &str) -> Fallible<(Bundle, World, UnitId, UnitId)> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, Compiler::new(&DiskFiles).catalog(ODDS)?.into_result()?.bytes())?;
    scene(&path)
}

#[test]
fn a_shot_in_a_game() -> Fallible {
    let (bundle, mut world, soldier, trooper) = built("shot.lbc")?;
    let (shoot, health, actions) = (bundle.ability("Shoot")?, bundle.pool("Health")?, bundle.pool("Actions")?);
    let (sight, cover) = (bundle.fact("Sight")?, bundle.fact("Cover")?);

    let shot = Order::new(soldier, shoot).at(trooper);
    let Some(Refusal::Requirement(why)) = world.check(shot)? else { panic!("nobody can see yet") };
    assert_eq!(bundle.reason(why), Some("no line of sight"));

    world.set_fact(sight, None, None, 1)?;
    world.set_fact_callback(cover, |pair| {
        let is_behind_the_wall = pair.from_place?.x() < 6.into() && pair.to_place?.x() == 7.into();
        is_behind_the_wall.then_some(Number::ONE)
    })?;

    let map = Map::parse("...#...\n.......")?;
    let mut indoors = world.clone();
    indoors.set_map_fact(sight, &map.sight("#"))?;
    assert_eq!(indoors.fact_at(sight, soldier, Point::new(6, 0))?, Number::ZERO);

    let choices = world.choices(soldier)?;
    assert_eq!((choices[0].ability, choices[0].target, choices[0].refusal), (shoot, Target::Unit(trooper), None));

    let mut forecaster = Forecaster::new();
    let hit = forecaster.bands(&world, shot)?.get(bundle.band("Hit")?);
    assert_eq!(hit.to_string(), "43/100");
    let left = forecaster.distribution(&world, shot, Measure::Pool(trooper, health))?;
    assert_eq!(format!("{:.2}", left.mean()), "3.08");

    let tables = forecaster.explain(&world, shot)?;
    let terms = &tables[0].bands[0].terms;
    assert_eq!(terms.iter().map(|term| term.value.whole()).collect::<Vec<_>>(), [75, 0, -20, -12]);
    assert_eq!(terms[0].text, "holder.Aim");

    world.set_logging(Logging::Events);
    let outcome = world.order(shot)?;
    assert!(outcome.is_done());
    let mut popups = Vec::new();
    for event in world.drain_events() {
        match event {
            Event::Entered { band, .. } => popups.push(bundle.name(band)?.to_owned()),
            Event::Damaged { amount, .. } => popups.push(format!("-{amount}")),
            _ => {}
        }
    }
    assert_eq!(world.order(shot)?.refusal(), Some(Refusal::CannotAfford));
    let expected: &[&str] = match world.pool(trooper, health)?.whole() {
        1 => &["Hit", "-4"],
        3 => &["Graze", "-2"],
        _ => &["Miss"],
    };
    assert_eq!(popups, expected);

    world.end_turn(soldier)?;
    world.advance(bundle.rate().into());
    world.start_turn(soldier)?;
    world.set_pool(soldier, actions, 1)?;
    world.set_place(soldier, Point::new(3, 0))?;

    world.set_logging(Logging::Off);
    let start = world.clock();
    const WORK_A_FRAME: u64 = 4 * 150_000;
    world.reserve(10_000);
    world.set_work_limit(5_000_000);

    let mut ticks_owed = 0;
    for _frame in 0..60 {
        ticks_owed += 1;
        let advance = world.advance_within(ticks_owed, WORK_A_FRAME);
        ticks_owed = advance.ticks_left;
        if !advance.overruns.is_empty() {
            eprintln!("{}", world.last_overrun().expect("there has been one"));
        }
    }
    assert_eq!(world.clock(), start + 60);

    let (shooters, targets, covers) = ([soldier, soldier], [trooper, trooper], [Number::ZERO, Number::ONE]);
    let mut outcomes = Vec::new();
    world.order_batch(&Batch::new(shoot, &shooters).at_units(&targets).with_fact(cover, &covers), &mut outcomes)?;
    assert!(outcomes[0].is_done() && !outcomes[1].is_done());

    let bundle = ledger_jit::accelerate(&bundle, Warmup::WhenHot);
    assert!(world.reload(&bundle)?.is_empty());
    Ok(())
}

#[test]
fn saves_rollback_and_patches() -> Fallible {
    let (bundle, mut world, soldier, trooper) = built("saves.lbc")?;
    let (health, aim) = (bundle.pool("Health")?, bundle.stat("Aim")?);

    let bytes = world.save();
    let (loaded, patch) = World::load(&bundle, &bytes)?;
    assert!(patch.is_empty() && loaded.is_alive(soldier));

    let confirmed = world.clone();
    world.set_pool(trooper, health, 1)?;
    assert_ne!(world.state_hash(), confirmed.state_hash());
    let difference = world.diff(&confirmed).unwrap();
    assert_eq!(difference.to_string(), format!("Health of {trooper:?}: 1 against 5"));
    world.roll_back(&confirmed)?;
    assert_eq!(world.diff(&confirmed), None);

    let tuned = Compiler::new(&DiskFiles).override_base("Soldier", "Aim", 80.into());
    let new_bytes = tuned.catalog(ODDS)?.into_result()?.bytes().to_vec();
    match Bundle::load(&new_bytes).and_then(|bundle| world.reload(&bundle)) {
        Ok(patch) => println!("reloaded: {patch}"),
        Err(error) => eprintln!("still on the old rules: {error}"),
    }
    assert_eq!(world.stat(soldier, aim)?, 80.into());
    Ok(())
}

#[test]
fn the_guide_to_questions_works() -> Fallible {
    let cards =
        Bundle::load(Compiler::new(&DiskFiles).catalog("../hosts/fixtures/cards.ledger")?.into_result()?.bytes())?;
    let (hand, draw) = (cards.zone("Hand")?, cards.ability("Draw")?);
    let mut table = World::new(&cards, 7);
    let hero = table.make(cards.archetype("Hero")?).finish()?;
    let mut answers = Vec::new();
    while table.order(Order::new(hero, draw).with_answers(&answers).asking())?.is_asked() {
        let question = table.question().expect("it has asked");
        answers.push((question.name, question.default));
    }
    assert_eq!((answers.len(), table.zone(hero, hand)?.len()), (2, 3));
    Ok(())
}

#[test]
fn the_guide_to_tooltips_works() -> Fallible {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../hosts/fixtures");
    let build = Compiler::new(&DiskFiles).catalog(fixtures.join("texts.ledger"))?.into_result()?;
    let (rules, po) = (Bundle::load(build.bytes())?, std::fs::read(fixtures.join("texts.po"))?);
    let mut world = World::new(&rules, 0);
    let mage = world.make(rules.archetype("Mage")?).finish()?;
    world.apply(mage, ledger_vm::Dose::of(rules.status("Rage")?))?;

    let (bolt, french) = (rules.ability("Bolt")?, Translation::load(&po)?);
    assert_eq!((rules.title(bolt)?, french.title(&rules, bolt)?), (Some("Storm Bolt"), Some("Éclair")));
    let text = world.ability_text(Order::new(mage, bolt))?.expect("it has a text");
    let marked = |piece: &Piece| if piece.is_modified() { format!("*{piece}*") } else { piece.to_string() };
    assert_eq!(String::from_iter(text.pieces().iter().map(marked)), "Deals *5* in 2 blows.");
    assert_eq!(french.text(&text).to_string(), "En 2 coups, inflige 5.");
    Ok(())
}

#[test]
fn the_guide_to_mods_works() -> Fallible {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("monsters");
    let compiler = Compiler::new(&DiskFiles).with_mod(folder.join("mods/eclipse/eclipse.ledger"));
    let build = compiler.catalog(folder.join("monsters.ledger"))?.into_result()?;
    let modded = Bundle::load(build.bytes())?;
    modded.ability("Corona")?;
    Ok(())
}
