//! The text of each diagnostic.

use ledger_compiler::{Compiler, Diagnostics, MemoryFiles, internals::CODES};

use crate::{compile, compile_bytes, compile_play, compile_with_table};

const HERO: &str = "ability Shoot\n  outcome out of 2\n    Hit below 1\n    Miss\narchetype Hero\n  full Health";

fn catalog(source: &str) -> Diagnostics {
    compile(source).diagnostics
}

fn ability(body: &str) -> Diagnostics {
    catalog(&format!("ability Shoot\n{body}"))
}

fn play(steps: &str) -> Diagnostics {
    compile_play(HERO, &format!("play \"a test\"\n  make a Hero\n{steps}")).diagnostics
}

fn table(rows: &str) -> Diagnostics {
    let rules =
        "table Moves \"rows.csv\"\nfor m in Moves\n  ability m\n    let harm = m.Power\n    deal harm to holder";
    compile_with_table(rows, rules).diagnostics
}

fn play_file(text: &str) -> Diagnostics {
    let files = MemoryFiles::new().with("rules.play", text).with("cut.lbc", &b"\x89LBC\x01"[..]);
    Compiler::new(&files).play("rules.play").unwrap().diagnostics
}

/// Texts that give nothing but `code`.
fn cases(code: &str) -> Vec<Diagnostics> {
    match code {
        "E0101" => vec![
            compile_bytes(&b"stat Aim\nstat Gr\xf6\xdfe\n"[..]).diagnostics,
            compile_bytes(compile("").output.unwrap().bytes()).diagnostics,
        ],
        "E0102" => vec![catalog("include \"parts\\units.ledger\""), play_file("catalog gone.ledger")],
        "E0103" => vec![play_file("catalog cut.lbc"), compile_bytes(&b"\x89LBC"[..]).diagnostics],
        "E0104" => vec![ability("  if holder.Aim > 3:\n    give Aim 2 × 3 to holder\n  give Aim \u{7}1 to holder")],
        "E0105" => vec![ability("  requires true else \"why")],
        "E0106" => vec![ability("  give Aim max(1, (2 + 3) to holder")],
        "E0107" => vec![
            ability("  give Aim 0,5 to holder\n  give Aim .5 to holder\n  cooldown 2turns"),
            ability("  give Aim 4d6kh3 to holder"),
        ],
        "E0108" => vec![ability("  give Aim 12.345% to holder")],
        "E0109" => vec![ability("  give Aim 1_000_000_001 to holder")],
        "E0110" => vec![ability("    cost Mana 1\n\tgive Aim 1 to holder")],
        "E0111" => {
            vec![ability("    cost Mana 1\n  give Aim 1 to holder"), ability("  cost Mana 1\n    give Aim 1 to holder")]
        }
        "E0201" => vec![catalog("Stat Luck\nabilty Shoot\n  holder.Aim = 3\n  // a comment")],
        "E0202" => vec![ability(
            "  deal 3\n  deal to target\n  take Mana 1 form holder\n  if 1 < 2 < 3\n  if true then\n  let n = 1 +\n  \
             cooldown 3\n  let m = count(enemy within 3)\n  set holder.Aim += 1",
        )],
        "E0203" => vec![
            ability("  grants Shoot"),
            ability("  else\n    cancel"),
            catalog("deal 3 to holder"),
            play("  expect odds(true) ~ 1"),
            ability("  dismiss\n  while true\n  after 1s\n    fill Mana on holder\n  else\n    fill Mana on holder"),
            catalog(
                "status Hurt\n  while true\n    tags Hurt\n  before damaged even dead\n    after 1s\n      cancel\n  \
                 on ally gained",
            ),
            play("  after 1s\n    fill Mana on a\n  act a Shoot up to 2 deep"),
            ability("  let thrown = dice(4 of 1d6)\n  after 1s\n    give Aim total(thrown) to holder"),
        ],
        "E0204" => vec![ability("  repeat 3\n  outcome out of 6")],
        "E0205" => vec![catalog("rate 10\nrate 20")],
        "E0206" => vec![
            catalog("metric Hex\nstatus Hurt\n  on damage\n  renew always"),
            ability("  target enemy"),
            play("  expect refused OutOfrange"),
        ],
        "E0207" => vec![play_file("play \"a test\"\n  seed 1")],
        "E0208" => vec![play("  map\n    \"..\"\n    \".\t.\"")],
        "E0209" => vec![table(""), table("move,power\njab,\"3\nkick,4"), catalog("table Moves \"moves.xls\"")],
        "E0210" => vec![table("move,power\njab,\"1,000\"\nkick,6-Jan\n\nbite,#REF!\nnap,\nslap,\"0,5\"")],
        "E0301" => vec![
            ability(
                "  let harm = d6\n  deal hrm to self\n  if true\n    let n = flor(1.5)\n  give aim n to holder\n  apply Burning to holder",
            ),
            play("  expect outcome hit"),
            catalog(
                "status Ward(absorb)\n  on applied\n    apply Ward to holder with soak = holder.Ward.absorbs\n    raise Healed on holder",
            ),
        ],
        "E0302" => vec![catalog("stat Luck\ntags Luck")],
        "E0303" => vec![catalog("archetype Hero\n  base Health 5"), ability("  give Mana Aim to holder")],
        "E0304" => vec![ability("  let holder = 1")],
        "E0305" => vec![catalog("status Hurt\n  on turn start\n    deal amount to holder"), play("  expect won(a)")],
        "E0306" => vec![
            catalog("stat Might = holder.Fury\nstat Fury\nstatus Raging\n  add Fury holder.Might"),
            catalog("const A = B\nconst B = C\nconst C = A"),
        ],
        "E0401" => vec![
            ability("  target point\n  if holder\n    deal true to target\n  let n = if true then 1 else none"),
            catalog("formula Luck(who) = who.Aim"),
            ability("  let sum = 4d6\n  give Aim total(sum) to holder\n  give Aim best(4d6, 3) to holder"),
        ],
        "E0402" => vec![
            ability("  let n = clamp(1, 2) + sum(unit u) + count(3)"),
            catalog("formula Half(n) = n / 2\nstat Luck = Half()"),
        ],
        "E0403" => vec![catalog("archetype Hero\n  base Aim 1d6")],
        "E0404" => vec![ability("  give Aim holder.Aim / (2 - 2) to holder")],
        "E0405" => vec![catalog("rate 0.5\nstat Luck min 5 max 1\nstatus Hurt\n  stacks 0\n  every 0s")],
        "E0406" => vec![
            catalog("status Hurt\n  on damaged\n    set amount = 1\n    set holder.Hurt = 2"),
            catalog(
                "event Healed(amount)\nstatus Hurt\n  on Healed\n    set amount = 1\n    set holder.Hurt.source = other",
            ),
        ],
        "E0501" => {
            vec![catalog("formula Luck() = 1d6\nability Shoot\n  cost Mana Luck()"), play("  expect chance(50%)")]
        }
        "E0502" => vec![
            catalog("formula Near() = count(ally a)\nstat Morale = Near()"),
            catalog("status Hurt\n  while holder.Hurt.left > 1\n    add Aim now"),
        ],
        "E0503" => vec![ability("  let luck = 1d6\n  cost Mana 1")],
        "E0504" => vec![
            ability("  outcome out of 100\n    Hit\n    Miss below 100"),
            ability("  outcome by weight\n    Hit below 3\n  outcome of 1\n    Hit weight 3"),
        ],
        "E0505" => vec![ability("  outcome out of 100\n    Hit below 75\n    Graze below 10\n    Miss")],
        "E0506" => vec![catalog("status Hurt\nability Shoot\n  apply Hurt to holder with stacks = 2")],
        "E0507" => vec![
            catalog("status Hurt\n  lasts 2s\n  on died\n    apply Hurt to other for 1 turn"),
            play("  wait 1 turn"),
        ],
        "E0508" => vec![compile_bytes("pool Health max 5\nability Shoot\n  deal 1 to holder").diagnostics],
        "E0509" => vec![catalog(
            "status Lit\n  copies per apply\narchetype Lamp\n  full Health\n  aura Lit on ally a\n  starts Lit",
        )],
        "E0510" => {
            vec![catalog("formula Late() = now > 60\nstatus Lit\nstatus Lamp\n  aura Lit on ally a where Late()")]
        }
        "E0511" => vec![ability("  set cooldown(holder, Shoot) = 2")],
        "E0601" => vec![catalog(&format!("stat Luck = {}1{}", "(".repeat(65), ")".repeat(65)))],
        "E0602" => vec![ability(&"  give Aim 1 to holder\n".repeat(10_001))],
        "E0603" => vec![catalog(&(0..4097).map(|index| format!("link l{index}\n")).collect::<String>())],
        "W0001" => {
            vec![ability("  outcome out of 100\n    Hit below 75%\n    Miss\n  outcome by weight\n    Rare weight 5%")]
        }
        "W0002" => {
            vec![catalog("status Keen\n  boost Aim 20\n  on died\n    if chance(25)\n      revive holder with 1")]
        }
        "W0003" => vec![catalog("archetype Hero\n  base Aim 1")],
        "W0004" => vec![ability("  cooldown 0.25s")],
        "W0005" => vec![catalog("const Reach = 3\nability Shoot\n  let harm = 2")],
        "W0006" => vec![catalog("tags Fire from Elemental\nstatus Hot\n  tags Fire from Elemental")],
        "W0008" => {
            let files = ["a.ledger", "b.ledger"]
                .into_iter()
                .fold(MemoryFiles::new(), |files, name| files.with(name, "replace const _Reach = 2"));
            let files = files.with("rules.ledger", "const _Reach = 1");
            vec![
                Compiler::new(&files)
                    .with_mod("a.ledger")
                    .with_mod("b.ledger")
                    .catalog("rules.ledger")
                    .unwrap()
                    .diagnostics,
            ]
        }
        "W0009" => vec![ability("  let harm = 1\n  if chance(0.5)\n    set harm = 2\n  text \"{harm}\"")],
        "W0011" => vec![ability("  deal 2-7 to holder"), ability("  deal 10/20/30 to holder")],
        "W0012" => vec![ability("  deal holder.Aim * (2 / 3) to holder")],
        "W0013" => vec![ability("  deal -5 to holder")],
        "W0014" => vec![ability("  requires holder.Health < 50%")],
        "W0015" => vec![ability("  act holder Shoot at holder")],
        "W0016" => vec![compile_play(HERO, "battle \"a test\"\n  let luck = 1d6").diagnostics],
        "W0010" => vec![table("move,power\njab,1-6\nkick,1,000"), table("move;power\njab;1.000\nkick;0,5")],
        "W0007" => vec![
            catalog("status Lit\n  lasts 1s\nstatus Lamp\n  aura Lit on ally a"),
            ability("  deal cooldown(holder, Shoot) to holder"),
        ],
        _ => panic!("{code} has no case"),
    }
}

#[test]
fn each_code_has_a_snapshot() {
    for &(code, _) in CODES {
        let cases = cases(code);
        for case in &cases {
            assert!(
                !case.is_empty() && case.iter().all(|one| one.code == code && one.hint.is_some()),
                "{code}:\n{case}"
            );
        }
        let text: String = cases.iter().map(Diagnostics::to_string).collect();
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(code, text);
        });
    }
}

#[test]
fn the_docs_list_each_code() {
    let docs = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/errors.md")).unwrap();
    let listed: Vec<_> = docs.lines().filter(|line| line.starts_with("| E0") || line.starts_with("| W0")).collect();
    let known: Vec<_> = CODES.iter().map(|(code, meaning)| format!("| {code} | {meaning} |")).collect();
    assert_eq!(listed, known);
}

#[test]
fn colour_is_only_there_when_asked_for() {
    let diagnostics = catalog("stat Luck \u{1b}[31m\ninclude \"\u{1b}[31m\"");
    assert_eq!(diagnostics.len(), 2);
    assert!(!diagnostics.render(false).contains('\u{1b}'));
    assert!(diagnostics.render(true).starts_with('\u{1b}'));
}

#[test]
fn columns_count_characters() {
    let diagnostics = catalog("stat Größe = 力");
    assert_eq!(diagnostics[0].span().to_string(), "rules.ledger:1:14");
    assert_eq!(diagnostics[0].span().text(), "力");
}
