//! The limits of `docs/limits.md` that the VM enforces, from just inside and just outside. The compiler tests its own.

use ledger_vm::{format::*, limits, *};

use crate::support::{act, bundle, hero, lines};

/// The verifier takes the catalog that `make` gives for `limit`, and says `problem` of the next.
fn holds_at(limit: usize, problem: &str, make: impl Fn(usize) -> Catalog) {
    Bundle::load(&make(limit).to_bytes()).unwrap();
    let message = Bundle::load(&make(limit + 1).to_bytes()).unwrap_err().to_string();
    assert!(message.contains(problem), "{message}");
}

fn names(count: usize) -> Vec<String> {
    (0..count).map(|index| index.to_string()).collect()
}

/// `count` copies of a catalog's one ability or pool, each with a name and a function of its own.
fn copies<T: Clone>(
    catalog: &Catalog,
    item: &T,
    count: usize,
    edit: impl Fn(&mut T, String, u32),
) -> (Vec<T>, Vec<Function>) {
    let mut items = vec![item.clone(); count];
    (0..).zip(&mut items).for_each(|(index, item)| edit(item, index.to_string(), index));
    (items, vec![catalog.functions[0].clone(); count])
}

/// A catalog whose one ability has this code after its `Pay`, and this many registers.
fn with_code(code: Vec<Instr>, registers: usize) -> Catalog {
    let mut catalog = bundle("ability Go\n  target self\narchetype Hero\n  grants Go").catalog().clone();
    let code = [vec![Instr::Pay {}], code, vec![Instr::End {}]].concat();
    let mut function = Function { lines: vec![Location::default(); code.len()], code, ..Function::default() };
    function.registers = input::OF_ABILITY.to_vec();
    function.registers.resize(registers, Type::Number);
    catalog.functions[0] = function;
    catalog
}

const COUNTER: &str =
    "stat Passes\nability Count\n  repeat holder.Passes\n    give Passes 0 to holder\narchetype Hero\n  grants Count";

fn set(world: &mut World, unit: UnitId, stat: &str, value: i32) {
    world.set_base(unit, world.bundle().stat(stat).unwrap(), value).unwrap();
}

capped! {
    #[cfg(target_os = "linux")]
    fn the_cap_is_real() {
        assert!(std::hint::black_box(Vec::<u8>::new()).try_reserve(1 << 30).is_err());
    }

    fn the_size_of_a_bundle() {
        let with_text = |length| Catalog { reasons: vec![" ".repeat(length)], ..Catalog::default() };
        let overhead = with_text(1 << 23).to_bytes().len() - (1 << 23);
        holds_at(limits::BUNDLE_BYTES as usize, "larger than 16777216 bytes", |size| with_text(size - overhead));
    }

    fn names_of_one_kind() {
        let one = bundle("status Lit\narchetype Hero\nability Go\n  target self").catalog().clone();
        let empty = Catalog::default;
        holds_at(limits::NAMES, "`fact`", |count| Catalog { facts: names(count), ..empty() });
        holds_at(limits::NAMES, "`band`", |count| Catalog { bands: names(count), ..empty() });
        holds_at(limits::NAMES, "too many reasons", |count| Catalog { reasons: names(count), ..empty() });
        holds_at(limits::NAMES, "files", |count| Catalog { files: names(count), ..empty() });
        holds_at(limits::NAMES, "`tag`", |count| Catalog { tags: names(count - 1), statuses: one.statuses.clone(), ..empty() });
        holds_at(limits::NAMES, "`archetype`", |count| {
            Catalog { archetypes: copies(&one, &one.archetypes[0], count, |it, name, _| it.name = name).0, ..empty() }
        });
        holds_at(limits::NAMES, "`ability`", |count| {
            let (abilities, functions) = copies(&one, &one.abilities[0], count, |it, name, at| (it.name, it.function) = (name, at));
            Catalog { abilities, functions, ..empty() }
        });
    }

    fn stats_pools_and_links() {
        let (one, empty) = (bundle("stat Aim\npool Mana max 1").catalog().clone(), Catalog::default);
        holds_at(limits::FIELDS, "`link`", |count| Catalog { links: names(count), ..empty() });
        holds_at(limits::FIELDS, "`stat`", |count| {
            Catalog { stats: copies(&one, &one.stats[0], count, |it, name, _| it.name = name).0, ..empty() }
        });
        holds_at(limits::FIELDS, "`pool`", |count| {
            let (pools, functions) = copies(&one, &one.pools[0], count, |it, name, at| (it.name, it.max) = (name, at));
            Catalog { pools, functions, ..empty() }
        });
    }

    fn instructions_and_registers_of_a_function() {
        let negate = |register| Instr::Neg { to: register, a: register };
        holds_at(limits::INSTRUCTIONS, "too many instructions", |count| with_code(vec![negate(3); count - 2], 4));
        holds_at(limits::REGISTERS, "too many registers", |count| with_code(vec![negate(count as u16 - 1)], count));
    }

    fn the_nesting_of_loops_and_queries() {
        let nested = |depth| with_code([vec![Instr::Query { relation: 0 }; depth], vec![Instr::EndQuery {}; depth]].concat(), 3);
        holds_at(limits::NESTING, "nest too deep", nested);
        let bundle = Bundle::load(&nested(limits::NESTING).to_bytes()).unwrap();
        let mut world = World::new(&bundle, 0);
        let hero = world.make(bundle.archetype("Hero").unwrap()).finish().unwrap();
        assert_eq!(act(&mut world, hero, "Go"), None);
    }

    fn the_rate() {
        holds_at(limits::RATE as usize, "rate is out of range", |rate| Catalog { rate: rate as u32, ..Catalog::default() });
    }

    fn the_steps_of_an_order() {
        let (mut world, hero) = hero(COUNTER);
        for (passes, refusal) in [(1_000_000, None), (1_000_001, Some(Refusal::Overrun)), (1_000_000_000, Some(Refusal::Overrun))] {
            set(&mut world, hero, "Passes", passes);
            assert_eq!(act(&mut world, hero, "Count"), refusal);
        }
    }

    fn the_step_limit_of_a_save() {
        let (mut world, _) = hero(COUNTER);
        let mut save_with = |steps| {
            world.set_step_limit(steps);
            world.save()
        };
        let (below, at) = (save_with(limits::SAVED_STEPS - 2), save_with(limits::SAVED_STEPS));
        assert_eq!(save_with(limits::SAVED_STEPS + 1), at);
        World::load(world.bundle(), &at).unwrap();
        let mut past = at.clone();
        past[(envelope::HEADER..at.len()).find(|&index| below[index] != at[index]).unwrap()] += 1;
        envelope::reseal(&mut past);
        assert!(World::load(world.bundle(), &past).unwrap_err().to_string().contains("step limit"));
    }

    /// Triggers that lead to triggers use no stack, however deep they go.
    fn a_chain_of_triggers_as_long_as_the_steps() {
        let rules = "status Spark\n  on applied\n    make next Ember\narchetype Ember\n  starts Spark\n";
        let (mut world, hero) = hero(&format!("{rules}ability Light\n  make first Ember\narchetype Hero\n  grants Light"));
        world.set_step_limit(100_000);
        assert_eq!((act(&mut world, hero, "Light"), world.unit_count()), (Some(Refusal::Overrun), 1));
    }

    fn the_units_of_a_world() {
        let (mut world, hero) = hero("ability Split\n  make twin Hero\narchetype Hero\n  grants Split");
        let usual = world.state_hash();
        world.set_unit_limit(limits::UNITS + 1);
        assert_eq!(world.state_hash(), usual, "the limit can't be raised");
        world.set_unit_limit(2);
        assert_eq!([(); 2].map(|()| act(&mut world, hero, "Split")), [None, Some(Refusal::Overrun)]);
        assert_eq!(world.make(world.archetype(hero).unwrap()).finish(), Err(Error::TooManyUnits));
    }

    fn the_memory_that_an_order_adds() {
        let make = "  repeat holder.S0\n    make twin Hero\n    if holder.S1 > 0\n      apply Lit to twin\n";
        let stats = lines(4_096, |index| format!("stat S{index}"));
        let (mut world, hero) = hero(&format!("{stats}status Lit\nability Breed\n{make}archetype Hero\n  grants Breed"));
        // A unit counts as 256 bytes, 8 for each stat, and 8 for each 64 stats. A status counts as 128.
        let most = (limits::MADE_BYTES / (256 + 8 * (4_096 + 64))) as i32;
        for (units, with_status, refusal) in [(most + 1, 0, Some(Refusal::Overrun)), (most, 1, Some(Refusal::Overrun)), (most, 0, None)] {
            set(&mut world, hero, "S0", units);
            set(&mut world, hero, "S1", with_status);
            assert_eq!(act(&mut world, hero, "Breed"), refusal);
        }
    }

    fn the_growth_of_a_save_into_a_wider_bundle() {
        let wide = bundle(&(lines(4_096, |index| format!("stat S{index}")) + "archetype Hero"));
        let (mut world, hero) = hero("archetype Hero");
        let (archetype, most) = (world.archetype(hero).unwrap(), limits::MADE_BYTES / (8 * (4_096 + 64)));
        (1..most).for_each(|_| drop(world.make(archetype).finish()));
        assert_eq!(World::load(&wide, &world.save()).unwrap().0.unit_count(), most);
        world.make(archetype).finish().unwrap();
        assert!(World::load(&wide, &world.save()).unwrap_err().to_string().contains("too many for its size"));
    }

    fn the_dice_of_a_roll() {
        let (mut world, hero) = hero("stat Dice\nability Roll\n  set holder.Dice = roll(holder.Dice, 1)\narchetype Hero\n  grants Roll");
        for (asked, rolled) in [(999, 999), (1_000, 1_000), (1_001, 1_000)] {
            set(&mut world, hero, "Dice", asked);
            act(&mut world, hero, "Roll");
            assert_eq!(world.stat(hero, world.bundle().stat("Dice").unwrap()), Ok(rolled.into()));
        }
    }

    fn the_events_of_the_log() {
        let (mut world, hero) = hero("ability Roll\n  repeat 500\n    let sum = 1000d2\narchetype Hero\n  grants Roll");
        world.set_logging(Logging::EventsAndDraws);
        (0..9).for_each(|_| assert_eq!(act(&mut world, hero, "Roll"), None));
        assert_eq!(world.drain_events().len(), limits::EVENTS);
        act(&mut world, hero, "Roll");
        assert_eq!(world.drain_events().len(), 500_001);
    }

    fn the_states_and_steps_of_a_forecast() {
        let rules = "stat Dice\nstat Sides\nability Roll\n  set holder.Sides = roll(holder.Dice, holder.Sides)\n";
        let (mut world, hero) = hero(&format!("{rules}archetype Hero\n  grants Roll"));
        let (order, sides) = (Order::new(hero, world.bundle().ability("Roll").unwrap()), world.bundle().stat("Sides").unwrap());
        let mut values = |dice, faces, limits| {
            set(&mut world, hero, "Dice", dice);
            set(&mut world, hero, "Sides", faces);
            let mut forecaster = Forecaster::new();
            forecaster.set_limits(limits);
            forecaster.distribution(&world, order, Measure::Stat(hero, sides)).map(|found| found.iter().len())
        };
        let usual = ForecastLimits::default();
        assert_eq!(usual, usual.states(100_000).steps(100_000_000));
        assert_eq!(values(1, 100_000, usual), Ok(100_000));
        assert_eq!(values(1, 100_001, usual), Err(ForecastError::TooWide));
        assert_eq!(values(1_000, 1_000_000_000, usual), Err(ForecastError::TooWide));
        // A hundred million steps take too long for a test, so this finds the line that a lower limit draws.
        let needed = (1..1_000).find(|&steps| values(2, 6, usual.steps(steps)) != Err(ForecastError::TooWide)).unwrap();
        assert!(needed >= 11);
        assert_eq!(values(2, 6, usual.steps(needed)), Ok(11));
    }
}

/// The page's figures are the code's.
#[test]
fn the_table_is_in_step() {
    use ledger_compiler::limits as compiler;
    let page = include_str!("../../../../docs/limits.md").replace(',', "");
    let (count, mib) = (|count: usize| count.to_string(), |bytes: usize| format!("{} MiB", bytes >> 20));
    for (row, figure) in [
        ("A source file", mib(compiler::FILE_BYTES)),
        ("A catalog with its includes", mib(compiler::SOURCE_BYTES)),
        ("A chain of includes", count(compiler::INCLUDE_DEPTH)),
        ("Tokens in a line", count(compiler::LINE_TOKENS)),
        ("Nesting of blocks", count(compiler::NESTING)),
        ("Operations in a block", count(compiler::OPERATIONS)),
        ("Operations in a catalog", count(compiler::TOTAL_OPERATIONS)),
        ("Ancestors and inherited lines", count(compiler::INHERITED)),
        ("Digits of an expected value", count(compiler::EXPECTED_DIGITS)),
        ("Diagnostics", count(compiler::DIAGNOSTICS)),
        ("A bundle", mib(limits::BUNDLE_BYTES as usize)),
        ("Names of one kind", count(limits::NAMES)),
        ("Stats pools links or zones", count(limits::FIELDS)),
        ("Instructions in a function", count(limits::INSTRUCTIONS)),
        ("Registers and constants", count(limits::REGISTERS)),
        ("Nesting of loops", count(limits::NESTING)),
        ("Ticks a second", count(limits::RATE as usize)),
        ("Steps of an order", count(limits::STEPS as usize)),
        ("Units in a world", count(limits::UNITS as usize)),
        ("Memory that one order adds", mib(limits::MADE_BYTES)),
        ("Events in the log", count(limits::EVENTS)),
        ("Step limit in a save", count(limits::SAVED_STEPS as usize)),
        ("Blocks and steps of a `wait`", count(ledger_sim::Limits::PLAY as usize)),
    ] {
        let line = page
            .lines()
            .find(|line| line.starts_with(&format!("| {row}")))
            .unwrap_or_else(|| panic!("no row for {row}"));
        assert_eq!(line.split('|').nth(2).unwrap().trim(), figure, "{row}");
    }
}
