//! `docs/formats.md` is right, and the formats hold still.
//!
//! The bundles and saves in `golden/` are never written again. `rules.lbc` and `world.sav` are in version 1, and `real-time.*` in 2.

use std::collections::HashMap;

use ledger_compiler::{Compiler, MemoryFiles};
use ledger_jit::{Warmup, accelerate};
use ledger_trust::reference::draws;
use ledger_vm::{
    format::{INSTRUCTIONS, Operand, envelope::HEADER},
    internals::VectorPath,
    *,
};

const PAGE: &str = include_str!("../../../../docs/formats.md");
const BUNDLE: &[u8] = include_bytes!("../golden/rules.lbc");
const SAVE: &[u8] = include_bytes!("../golden/world.sav");
const HASH_AS_SAVED: u64 = 0x515f_a889_b4b7_cbc5;
const HASH_AFTERWARDS: u64 = 0xabf1_d8b5_32b4_65a9;

#[test]
fn opcodes_keep_their_numbers() {
    let pinned = "End Return Cancel Move Add Sub Mul Div Mod Min Max Neg Abs Sign Floor Ceil Round Sqrt Less AtMost Equal \
        Not Point X Y Distance Jump JumpIf JumpUnless JumpLess JumpAtMost JumpEqual JumpUnequal ValueTable Stat Pool \
        PoolMax Stacks Has Link PlaceOf Apart Fact Same Alive Dead Ally Enemy Roll Chance ChanceIn DrawTable Random \
        Repeat Loop Query QueryNear Scan Each Reject Count Lowest Highest EndQuery Reach Require Pay Deal GivePool \
        TakePool SetPool Fill GiveStat TakeStat SetStat SetLink SetX SetY Apply TakeStacks Remove Revive Reset Make \
        Unmake Act Pow Until Is Part PartFrom Cooldown Now SetPart SetPartFrom SetOwnPart Dismiss RemoveFrom SetCooldown \
        MoveTo Raise Raised After Toward Angle Offset FactAt QueryCells ScanCell EachCell RandomCell Owner Bearer ZoneSize \
        Contains QueryThings QueryThingsNear QueryZone Put Drop SetOwner This DealFor Choose Fits RequireFit \
        Best Worst RollDice Explode Dice AddDie Total Tally Nth Matches Straight Beats";
    let found: Vec<(u8, &str)> = INSTRUCTIONS.iter().map(|it| (it.opcode, it.name)).collect();
    assert_eq!(found, (0..).zip(pinned.split(' ')).collect::<Vec<_>>(), "a new instruction goes at the end");
}

#[test]
fn the_table_of_instructions_is_in_step() {
    let register =
        |kind: Option<format::Type>| kind.map_or("any".to_owned(), |kind| format!("{kind:?}").to_lowercase());
    let operand = |(field, operand): (&&str, &Operand)| match *operand {
        Operand::In(kind) => format!("{field}: {}", register(kind)),
        Operand::Out(kind) => format!("{field}: out {}", register(kind)),
        Operand::InOut(kind) => format!("{field}: inout {}", register(Some(kind))),
        _ => format!("{field}: #{operand:?}").to_lowercase(),
    };
    let row = |it: &format::InstructionRow| {
        let operands: Vec<String> = it.fields.iter().zip(it.operands).map(operand).collect();
        format!("| {} | {} | {} | {:?} | {} |\n", it.opcode, it.name, operands.join(", "), it.class, it.meaning)
    };
    let table: String = INSTRUCTIONS.iter().map(row).collect();
    assert!(PAGE.contains(&format!("|---|\n{table}\n")), "the page needs this table:\n{table}");
}

/// A second reader, which knows only the page: its schemas, its table of instructions and its rules for encoding.
struct Reader<'a> {
    schemas: HashMap<&'static str, Vec<&'static str>>,
    bytes: &'a [u8],
    version: u8,
    /// Each number and text, by its field's name.
    fields: HashMap<&'static str, Vec<String>>,
}

impl<'a> Reader<'a> {
    fn of(file: &'a [u8]) -> Self {
        let (mut schemas, mut name) = (HashMap::<_, Vec<_>>::new(), "");
        let blocks = PAGE.split("```schema\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        for line in blocks.flat_map(str::lines) {
            let (head, rest) = line.split_once(" = ").map_or((name, line), |(head, rest)| (head.trim(), rest));
            name = head;
            schemas.entry(name).or_default().extend(rest.split('#').next().unwrap().split_whitespace());
        }
        Self { schemas, bytes: &file[HEADER..], version: file[4], fields: HashMap::new() }
    }

    fn take(&mut self, count: usize) -> &'a [u8] {
        self.bytes.split_off(..count).unwrap()
    }

    fn uint(&mut self) -> u64 {
        let length = self.bytes.iter().position(|&byte| byte < 0x80).unwrap() + 1;
        self.take(length).iter().rev().fold(0, |value, &byte| value << 7 | u64::from(byte & 0x7f))
    }

    fn read(&mut self, field: &'static str, kind: &'static str) {
        if let Some(item) = kind.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).or(kind.strip_suffix('?')) {
            return (0..self.uint()).for_each(|_| self.read(field, item));
        }
        let value = match kind {
            "uint" | "flag" => self.uint().to_string(),
            "int" => Some(i128::from(self.uint()))
                .map(|it| if it % 2 == 0 { it / 2 } else { -(it + 1) / 2 })
                .unwrap()
                .to_string(),
            "text" => {
                Some(self.uint()).map(|length| String::from_utf8(self.take(length as usize).to_vec())).unwrap().unwrap()
            }
            "instruction" => {
                let (opcode, width) = (self.bytes[0] & 0x7f, 1 + usize::from(self.bytes[0] >> 7));
                let more = self.bytes.get(1).filter(|_| opcode == 127);
                let (opcode, lead) = more.map_or((opcode, 1), |more| (opcode + more, 2));
                let row = PAGE
                    .split("| Opcode |")
                    .nth(1)
                    .unwrap()
                    .lines()
                    .find(|it| it.starts_with(&format!("| {opcode} |")));
                let operands = row.unwrap().split('|').nth(3).unwrap().matches(':').count();
                self.take((lead + operands * width).next_multiple_of(4));
                opcode.to_string()
            }
            _ => return self.read_declared(field, kind),
        };
        self.fields.entry(field).or_default().push(value);
    }

    fn read_declared(&mut self, field: &'static str, kind: &'static str) {
        let words = self.schemas[kind].iter().copied();
        let words: Vec<_> = words.take_while(|&word| word != "+" || self.version > 1).collect();
        let words = match words[0] {
            "0" => {
                let number = self.uint().to_string();
                self.fields.entry(field).or_default().push(number.clone());
                let choice =
                    |word: &[&'static str]| word.iter().copied().filter(|&word| word != "+").collect::<Vec<_>>();
                words.split(|&word| word == "|").map(choice).find(|choice| choice[0] == number).unwrap()
            }
            _ => words,
        };
        words.iter().filter_map(|word| word.split_once(':')).for_each(|(field, kind)| self.read(field, kind));
    }

    fn holds(&self, field: &str, values: impl IntoIterator<Item = impl ToString>) {
        assert_eq!(
            self.fields[field],
            values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>(),
            "{field}"
        );
    }
}

fn golden() -> (Bundle, World) {
    let bundle = Bundle::load(BUNDLE).unwrap();
    let (world, patch) = World::load(&bundle, SAVE).unwrap();
    assert!(patch.is_empty());
    (bundle, world)
}

#[test]
fn the_page_is_enough_to_read_a_bundle() {
    let (mut reader, bundle) = (Reader::of(BUNDLE), golden().0);
    reader.read("", "Catalog");
    assert!(reader.bytes.is_empty());
    let functions = || bundle.catalog().functions.iter();
    reader.holds("reasons", &bundle.catalog().reasons);
    reader.holds("code", functions().flat_map(|it| &it.code).map(|it| it.opcode()));
    reader.holds("bits", functions().flat_map(|it| &it.constants).map(|it| it.value));
    reader.holds("site", functions().flat_map(|it| &it.acts).map(|it| it.site));
    let unused = INSTRUCTIONS[..86].iter().filter(|it| !reader.fields["code"].contains(&it.opcode.to_string()));
    assert_eq!(
        unused.map(|it| it.name).collect::<Vec<_>>(),
        [""; 0],
        "the golden bundle has every instruction of version 1"
    );
}

#[test]
fn the_page_is_enough_to_read_a_save_and_to_hash_it() {
    let (mut reader, (bundle, world)) = (Reader::of(SAVE), golden());
    reader.read("", "Names");
    let contents = reader.bytes;
    reader.read("", "Contents");
    assert!(reader.bytes.is_empty());
    let mut units: Vec<UnitId> = world.units().collect();
    units.sort_by_key(|unit| unit.to_bits() as u32);
    reader.holds("clock", [world.clock()]);
    reader.holds("is_dead", units.iter().map(|&unit| u8::from(!world.is_alive(unit))));
    reader.holds("power", units.iter().flat_map(|&unit| world.statuses(unit).unwrap()).map(|held| held.power.raw()));

    let absorb = |hash: u64, word: u64| draws::mix(hash.wrapping_add(draws::ROOT_STEP) ^ word);
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let mut hash = contents.chunks(8).map(word).fold(absorb(0, contents.len() as u64), absorb);
    for stat in bundle.all::<StatId>() {
        for (slot, generation) in (1..).zip(&reader.fields["generations"]) {
            let unit = UnitId::from_bits(generation.parse::<u64>().unwrap() << 32 | slot).unwrap();
            hash = absorb(hash, world.stat(unit, stat).map_or(0, Number::raw) as u64);
        }
    }
    assert_eq!(hash, HASH_AS_SAVED);
}

#[test]
fn only_a_world_that_needs_it_is_saved_in_version_2() {
    let (bundle, mut world) = golden();
    assert_eq!(world.save(), SAVE);
    world.set_work_limit(123_456);
    assert!(!world.advance_within(1_000, 1).is_done);
    let save = world.save();
    let mut reader = Reader::of(&save);
    ["Names", "Contents"].into_iter().for_each(|kind| reader.read("", kind));
    assert!(reader.bytes.is_empty() && save[4] == 2);
    reader.holds("work_limit", [123_456]);
    assert_eq!(World::load(&bundle, &save).unwrap().0.state_hash(), world.state_hash());
}

#[test]
fn the_page_is_enough_to_read_version_2() {
    let dice = "ability Throw\n  let h = best(4d6, 3)\n  let g = dice(3 of exploding(6, 2))
  deal total(best(h, 2)) + nth(worst(g, 2), 1) + matches(h) + straight(h) + beats(h, g) + tally(h, 5, 6) to holder\n";
    let files = MemoryFiles::new().with("rules.ledger", [include_str!("../golden/real-time.ledger"), dice].concat());
    let build = Compiler::new(&files).catalog("rules.ledger").unwrap().into_result().unwrap();
    let (mut reader, bundle) = (Reader::of(build.bytes()), Bundle::load(build.bytes()).unwrap());
    reader.read("", "Catalog");
    assert!(reader.bytes.is_empty() && reader.version == 2);
    let unused = INSTRUCTIONS[86..].iter().filter(|it| !reader.fields["code"].contains(&it.opcode.to_string()));
    assert_eq!(unused.map(|it| it.name).collect::<Vec<_>>(), [""; 0], "the rules have every new instruction");

    let mut world = World::new(&bundle, 7);
    for x in 0..4 {
        world.make(bundle.archetype("Mage").unwrap()).at(Point::new(x, 0)).finish().unwrap();
    }
    play_on(&mut world);
    assert!((0..20).any(|_| !world.advance_within(1, 1).is_done));
    let save = world.save();
    let mut reader = Reader::of(&save);
    ["Names", "Contents"].into_iter().for_each(|kind| reader.read("", kind));
    assert!(reader.bytes.is_empty() && reader.version == 2);
    let copies = || world.units().flat_map(|unit| world.copies(unit).unwrap());
    reader.holds("power", copies().map(|copy| copy.power.raw()));
    assert_eq!(reader.fields["later"].len(), world.waiting().count());
    for field in ["late", "number", "holder", "tick", "owner", "index"] {
        assert!(reader.fields.contains_key(field), "the world has no {field}");
    }
}

#[test]
fn the_example_draws_are_the_generators() {
    let stream = draws::first_stream(7, 1);
    let [first, second] = [1, 2].map(|n| draws::draw(stream.wrapping_add(draws::DRAW_STEP.wrapping_mul(n)), 100));
    let wide = draws::draw(stream.wrapping_add(draws::DRAW_STEP), 1 << 40);
    let example = format!(
        "`{stream:#018x}`. Out of 100 its first root draws {first} and then {second}; out of 2^40 it would first draw {wide}."
    );
    assert!(PAGE.replace('\n', " ").contains(&example), "{example}");
}

/// Every unit tries every ability on the units after it, and time passes.
fn play_on(world: &mut World) {
    let abilities: Vec<AbilityId> = world.bundle().all().collect();
    for round in 1..=4 {
        let units: Vec<UnitId> = world.units().collect();
        let others: Vec<UnitId> = units.iter().cycle().skip(round).take(units.len()).copied().collect();
        units.iter().for_each(|&unit| drop(world.start_turn(unit)));
        for &ability in &abilities {
            let is_aimed = world.bundle().target_kind(ability) != Ok(TargetKind::Itself);
            let batch = Batch::new(ability, &units);
            world.order_batch(&if is_aimed { batch.at_units(&others) } else { batch }, &mut Vec::new()).unwrap();
        }
        units.iter().for_each(|&unit| drop(world.end_turn(unit)));
        world.advance(7);
    }
}

#[test]
fn the_golden_files_lead_to_their_hashes_on_every_engine() {
    leads_to(BUNDLE, SAVE, [HASH_AS_SAVED, HASH_AFTERWARDS]);
    leads_to(
        include_bytes!("../golden/real-time.lbc"),
        include_bytes!("../golden/real-time.sav"),
        [0xcef0_d619_14a6_1f3e, 0x094d_0442_3c94_8e0f],
    );
}

fn leads_to(bundle: &[u8], save: &[u8], hashes: [u64; 2]) {
    let bundle = Bundle::load(bundle).unwrap();
    let [world, native] = [&bundle, &accelerate(&bundle, Warmup::AtOnce)].map(|own| World::load(own, save).unwrap().0);
    let mut worlds = vec![world.clone(), native];
    worlds[0].set_logging(Logging::Events);
    for path in VectorPath::available() {
        worlds.push(world.clone());
        worlds.last_mut().unwrap().set_vector_path(path);
    }
    for mut world in worlds {
        let as_saved = world.state_hash();
        play_on(&mut world);
        assert_eq!([as_saved, world.state_hash()], hashes);
    }
}
