//! Habits from other languages and from plain English get the language's own line, and where that is certain, a fix.

use ledger_compiler::{Compiler, DiskFiles, internals::edited};

use crate::{compile, found};

const ABILITY: &str =
    "ability Go\n  target one enemy\n  let x = 1\n  @\n  deal x to target\nstatus Lit\ntags _Fire\nroutine _Hurt(n)";
const BLOCK: &str = "ability Go\n  target one enemy\n  let x = 1\n  @\n    deal x to target\nstatus Lit";
const STATUS: &str = "status Lit\n  @";
const TRIGGER: &str = "status Lit\n  @\n    deal 1 to holder";
const ARCHETYPE: &str = "archetype Hero\n  full Health\n  @";
const TOP: &str = "@\narchetype Base\n  full Health";

/// The text after every fix, as `ledger check --fix` leaves it.
fn fixed(mut source: String) -> String {
    loop {
        let diagnostics = compile(&source).diagnostics;
        let Some(fix) = diagnostics.iter().find_map(|own| own.fix.as_ref()) else { return source };
        source = String::from_utf8(edited(source.as_bytes(), &[(fix.span.range(), &fix.text)]).unwrap()).unwrap();
    }
}

#[test]
fn a_certain_habit_is_fixed() {
    let cases: &[(&str, &[(&str, &str)])] = &[
        (
            ABILITY,
            &[
                ("-- don't (ever) miss", "# don't (ever) miss"),
                ("// a note", "# a note"),
                ("/* a note */", "# a note"),
                ("deal 2 to target // the basic attack", "deal 2 to target # the basic attack"),
                ("var _y := 2", "let _y = 2"),
                ("var _y: int = 2", "let _y = 2"),
                ("local _y = 2", "let _y = 2"),
                ("int _y = 2;", "let _y = 2"),
                ("const _y = 2", "let _y = 2"),
                ("let _y be 2", "let _y = 2"),
                ("_y := 2", "let _y = 2"),
                ("set x to 2", "set x = 2"),
                ("x -= 1 + 2", "set x = x - (1 + 2)"),
                ("set x *= 2", "set x = x * 2"),
                ("target.Aim /= 2", "set target.Aim = target.Aim / 2"),
                ("x++;", "set x = x + 1"),
                ("x--", "set x = x - 1"),
                ("++x", "set x = x + 1"),
                ("target.team.Aim = 3;", "set target.team.Aim = 3"),
                ("deal 2 to target;", "deal 2 to target"),
                ("call _Hurt(2)", "do _Hurt(2)"),
                ("deal self->Aim to target", "deal holder.Aim to target"),
                ("deal target’s Aim + holder's Aim to target", "deal target.Aim + holder.Aim to target"),
                ("deal 2 x 3 to target", "deal 2 * 3 to target"),
                ("deal 2 x target.Aim to target", "deal 2 * target.Aim to target"),
                ("deal 20 plus 10% times x to target", "deal 20 + 10% * x to target"),
                ("deal 20 minus 10% * x to target", "deal 20 - 10% * x to target"),
                ("deal x times (x plus 1d6) to target", "deal x * (x + 1d6) to target"),
                ("deal holder.Aim divided by 2 minus x to target", "deal holder.Aim / 2 - x to target"),
                ("set x = x multiplied by 2", "set x = x * 2"),
                ("deal 1 plus x times 2 to target", "deal 1 + x * 2 to target"),
                ("set x = 10 minus x minus 1", "set x = 10 - x - 1"),
                ("set x = x x x", "set x = x * x"),
                ("give Aim 5 plus max(1, x) to holder", "give Aim 5 + max(1, x) to holder"),
                ("take Aim 5 plus -1 from holder", "take Aim 5 + -1 from holder"),
                ("set x = count(enemy e where (e.Aim > x)) x 2", "set x = count(enemy e where (e.Aim > x)) * 2"),
                ("deal 2 × 3 to target", "deal 2 * 3 to target"),
                ("deal 2D6 + d4 to target", "deal 2d6 + 1d4 to target"),
                ("deal x * .5 + 1.5f to target", "deal x * 0.5 + 1.5 to target"),
                ("deal 5 damage to target", "deal 5 to target"),
                ("Deal holder.aim to Target", "deal holder.Aim to target"),
                ("give 5 Health to target", "give Health 5 to target"),
                ("give target 5 Health", "give Health 5 to target"),
                ("take 5 Mana from target", "take Mana 5 from target"),
                ("apply Lit on target", "apply Lit to target"),
                ("deal holder's max Health to target", "deal max(holder.Health) to target"),
                ("deal 2d6 x 2 to target", "deal 2d6 * 2 to target"),
                ("cost 2 mana", "cost Mana 2"),
                ("cost 2 Mana", "cost Mana 2"),
                ("cost Mana: 2", "cost Mana 2"),
                ("cooldown = 3sec", "cooldown 3s"),
                ("remove the Lit from target", "remove Lit from target"),
                ("apply 1 stack of Lit to target", "apply Lit to target with stacks = 1"),
                ("deal 3-8 to target", "deal 1d6 + 2 to target"),
            ],
        ),
        (
            BLOCK,
            &[
                ("if x > 1:", "if x > 1"),
                ("if x > 1 then", "if x > 1"),
                ("if (x > 1 && x < 5 || x == 9) {", "if (x > 1 and x < 5 or x == 9)"),
                ("if target ~= nil then", "if target != none"),
                ("if x <> 1", "if x != 1"),
                ("if x =< 1", "if x <= 1"),
                ("if True", "if true"),
                ("unless x > 1", "if not (x > 1)"),
                ("repeat 3 times", "repeat 3"),
                ("do 3 times", "repeat 3"),
                ("loop 3 times", "repeat 3"),
                ("if chance 25%", "if chance(25%)"),
                ("for each ally a within 3:", "each ally a within 3"),
                ("if !has(target, Lit)", "if not has(target, Lit)"),
                ("if chance(1 out of 6)", "if chance(1 in 6)"),
                ("if chance(1/20000)", "if chance(1 in 20000)"),
            ],
        ),
        (
            STATUS,
            &[
                ("add 5 to Aim", "add Aim 5"),
                ("immune damage\ntags Damage", "immune Damage\ntags Damage"),
                ("max stacks 3", "stacks 3"),
                ("stacks up to 3", "stacks 3"),
                ("stacks up to 1_000", "stacks 1_000"),
                ("Aim *= 2", "scale Aim 2"),
                ("lasts for 3 turns", "lasts 3 turns"),
                ("scale Aim 2/3", "scale Aim 2 over 3"),
            ],
        ),
        (ARCHETYPE, &[("base Aim = 75", "base Aim 75"), ("base Aim:75", "base Aim 75")]),
        (
            TOP,
            &[
                ("archetype Hero extends Base", "archetype Hero from Base"),
                ("archetype Hero(Base):", "archetype Hero from Base"),
                ("const int _Reach = 9;", "const _Reach = 9"),
                ("spell Zap", "ability Zap"),
                ("pool Rage max: 100 whole", "pool Rage max 100 whole"),
            ],
        ),
    ];
    for &(frame, lines) in cases {
        for &(wrong, right) in lines {
            let (before, after) = (frame.replace('@', wrong), frame.replace('@', right));
            assert_eq!(fixed(before.clone()), after, "\n{}", compile(&before).diagnostics);
            assert_eq!(found(&compile(&after).diagnostics), "", "{after}");
        }
    }
}

#[test]
fn a_block_from_lua_or_from_c_is_fixed_whole() {
    let right =
        "ability Go\n  if holder.Aim > 1\n    deal 1 to holder\n  else if holder.Aim > 0\n    deal 2 to holder\n";
    let lua = "ability Go\n  if self.Aim > 1 then\n    deal 1 to self\n  elseif self.Aim > 0 then\n    deal 2 to self\n  end\nend\n";
    let c = "ability Go {\n  if holder.Aim > 1 {\n    deal 1 to holder;\n  } else if holder.Aim > 0 {\n    deal 2 to holder;\n  }\n}\n";
    assert_eq!([lua, c].map(|text| fixed(text.to_owned())), [right; 2]);
}

#[test]
fn the_end_of_a_block_stays_if_the_indentation_says_otherwise() {
    for lines in
        ["    deal 1 to holder\n  deal 2 to holder\n  end", "    deal 1 to holder\n  end\n    deal 2 to holder"]
    {
        let text = format!("ability Go\n  if holder.Aim > 1\n{lines}");
        assert_eq!(fixed(text.clone()), text);
    }
}

#[test]
fn a_file_of_many_habits_is_fixed() {
    let diagnostics = compile(&format!("ability Go\n{}", "  deal 1 to holder;\n".repeat(300))).diagnostics;
    assert_eq!(diagnostics.iter().filter(|own| own.fix.is_some()).count(), 300);
}

#[test]
fn a_doubtful_habit_gets_one_error_and_a_hint() {
    let cases: &[(&str, &[(&str, &str)])] = &[
        (
            ABILITY,
            &[
                ("x = 2", "`set x = 2`"),
                ("var y", "`let y = 0`"),
                ("cost 2 turns", "`cooldown 2 turns`"),
                ("take 5 damage from target", "`deal 5 to target`"),
                ("--x", "`set x = x - 1`"),
                ("x += 1; x += 2", "a line of its own"),
                ("Health -= 5", "`take Health 5 from target`"),
                ("cost Mana x // n from holder", "`floor(a / b)`"),
                ("set target.x 3", "set"),
                ("call _Hurt 2", "`do _Hurt(…)`"),
                ("Heal 5 to target", "`give Health 5 to target`"),
                ("deal 5 fire damage to target", "`deal 5 to target as fire`"),
                ("deal 2 to target -- don't miss", "`#`"),
                ("deal 2 to target /* ouch */", "`#`"),
                ("\"\"\"A jab.\"\"\"", "`#`"),
                ("deal 5 to all enemies", "`each enemy e`"),
                ("deal 5 to the target", "leave it out"),
                ("deal 50% of target.Health to target", "`50% * "),
                ("deal(5, target)", "`deal 5 to target`"),
                ("deal target.MaxHealth to target", "`max(target.Health)`"),
                ("draw 2 cards", "`put random("),
                ("target.Health += 2 * x", "`give Health 2 * x to target`"),
                ("return", "under an `if`"),
                ("break", "`repeat until"),
                ("pass", "delete the line"),
                ("print(x)", "--trace"),
                ("await timer(2)", "`after 2s`"),
                ("emit_signal(\"hit\")", "`raise"),
                ("deal x ** 2 to target", "`pow(x, 2)`"),
                ("deal x squared to target", "`pow(x, 2)`"),
                ("deal x mod 2 to target", "`mod(a, b)`"),
                ("deal holder.Aim x2 to target", "`holder.Aim * 2`"),
                ("deal 50 percent to target", "`50%`"),
                ("deal 2 times to target", "`repeat 3`"),
                ("deal 5 to holder x 2", "`repeat 3`"),
                ("deal 5 to target 3 times a turn", "`repeat 3`"),
                ("apply Lit to holder x3", "`with stacks = 3`"),
                ("apply Lit to target plus holder", "a line for each"),
                ("deal 5 to (target and holder)", "a line for each"),
                ("deal 2 x plus 1 to target", "`*`"),
                ("deal max(1, x plus 2) to target", "`+`"),
                ("deal 20 plus (10%) to target", "`* (1 + 10%)`"),
                ("deal x cubed to target", "`pow(x, 3)`"),
                ("repeat 3 times heal target", "`repeat 3`, with"),
                ("deal 20 plus -10% to target", "`+`"),
                ("text Halves target's Aim", "text \""),
                ("title Jab -- very quick", "title \""),
                ("deal 2 x + 3 to target", "`*`"),
                ("set x = (3 x - 1) * 2", "`*`"),
                ("text +2 to target's Aim", "text \""),
                ("description Halves target's Aim", "text \""),
                ("text = \"A jab.\"", "`text \"A quick"),
                ("text Hits 3 times a turn", "text \""),
                ("if x > 1 { deal 1 to target }", "`if x > 1`"),
                ("if x > 1; deal 1 to target", "`if x > 1`"),
                ("if x > 1 do deal 1 to target", "`if x > 1`"),
                ("if x > 1 do _Hurt(1)", "`if x > 1`"),
                ("let take = 1\n  if x > take plus 1\n    deal 1 to holder", "`+`"),
                ("let foe = target\n  apply Lit to foe and holder", "a line for each"),
                ("deal 5 to target and holder", "a line for each"),
                ("deal 20 minus 25% to target", "`* (1 - 25%)`"),
                ("if holder.Take > 3 then deal 1 to target", "`if holder.Take > 3`"),
                ("deal 20 plus 10 percent to target", "`10%`"),
                ("deal 20 minus 10 % to target", "`10%`"),
                ("if holder.Take > 3 deal 1 to target", "`if holder.Take > 3`"),
                ("if x deal 1 to target", "`if x`"),
                ("if x > Limit deal 1 to target", "`if x > Limit`"),
                ("if holder = target deal 1 to target", "`if holder = target`"),
                ("if target is dead deal 1 to target", "`dead(target)`"),
                ("if x > 1 return", "`if x > 1`"),
                ("if x > 1, then deal 1 to target", "`if x > 1`"),
                ("if x > 1 then: deal 1 to target", "`if x > 1`"),
                ("stun target x 2", "`apply"),
                ("if alive(target) deal 1 to target", "`if alive(target)`, with what it holds indented"),
                ("deal x // 2 to target", "`floor(a / b)`"),
                ("deal Aim of target to target", "`target.Aim`"),
                ("deal 1 to 6 to target", "dice"),
                ("deal 1..6 to target", "`1d6`"),
                ("deal 5", "`deal 5 to target`"),
                ("deal 5 to target if x > 1", "a line of its own"),
                ("deal (1 if x > 1 else 2) to target", "`if C then A else B`"),
                ("deal 2 to target -- ouch", "`#`"),
                ("deal randi_range(1, 6) to target", "`1d6`"),
                ("deal random(1, 6) to target", "`1d6`"),
                ("deal math.floor(x) to target", "no prefix"),
                ("deal 1 to attacker", "`other`"),
                ("damage target for 5", "`deal 5 to target`"),
                ("heal target by 5", "`give Health 5 to target`"),
                ("restore 5 Health to holder", "`give Health 5 to holder`"),
                ("give Lit to target", "`apply Lit to target`"),
                ("add Aim 5", "`give Aim 1 to holder`"),
                ("add 5 to target.Aim", "`give Aim 5 to target`"),
                ("increase Aim by 5", "`give"),
                ("reduce Aim by 5", "`take"),
                ("spend 2 Mana", "`cost Mana 2`"),
                ("stun target", "`apply"),
                ("kill target", "`deal`"),
                ("summon Wolf", "`make"),
                ("range 5", "within 5"),
                ("target.hurt(5)", "`deal 5 to target`"),
                ("deal holder:Aim to target", "a dot"),
                ("deal 2 d 6 to target", "`2d6`"),
                ("apply 5 Damage to target", "`deal 5 to target`"),
                ("apply Lit to target with power: 2", "`with power = …`"),
                ("act holder Go target", "`act holder Go at target`"),
                ("deal 5 to target.Mana", "the unit alone"),
                ("deal 5 to nearest enemy", "`lowest("),
                ("give Aim 5 to target for 2 turns", "`apply` a status"),
                ("remove self", "`dismiss`"),
                ("remove this", "`unmake this`"),
                ("remove all Mana from target", "`set target.Mana = 0`"),
                ("apply Lit to target with power:Most", "`with power = …`"),
                ("make _b Hero at (1,5) (2,5)", "decimals take a point"),
                ("once per turn", "`cooldown 1 turn`"),
                ("once per turn only", "`cooldown 1 turn`"),
                ("once per 2 turns", "`cooldown 2 turns`"),
                ("deal target:health to target", "`target.Health`"),
                ("description \"A jab\"", "`text"),
                ("deal my Aim to target", "`holder.Aim`"),
                ("deal half of holder.Aim to target", "`holder.Aim / 2`"),
                ("deal 2(x + 1) to target", "`2 * (…)`"),
                ("deal target.max_health to target", "`max(target.Health)`"),
                ("let _y = [1, 2]", "`pick("),
                ("if x > 1: deal 5 to target", "indented below"),
                ("if x > 1 then deal 5 to target", "indented below"),
                ("def hurt():", "`routine hurt(…)`"),
                ("cure Lit from target", "`remove Lit from target`"),
                ("add Lit to target", "`apply Lit to target`"),
                ("apply Lit to target for 3 rounds", "`turns`"),
                ("act holder Go on target", "`act holder Go at target`"),
            ],
        ),
        (
            BLOCK,
            &[
                ("for i in range(3):", "`repeat 3`"),
                ("for i = 1, 3 do", "`repeat 3`"),
                ("for i in range(1, 4):", "`repeat 3`"),
                ("for i in 1..3", "`repeat 3`"),
                ("if target isn't dead", "`alive(target)`"),
                ("if target.alive", "`alive(target)`"),
                ("if 25%", "`chance(25%)`"),
                ("for (int i = 0; i < 3; i++) {", "`repeat 3`"),
                ("for e in enemies:", "`each enemy e`"),
                ("for each enemy within 3", "`each enemy e within 3`"),
                ("while x < 3 do", "`repeat until not (x < 3)`"),
                ("match x:", "`pick("),
                ("if target is dead", "`dead(target)`"),
                ("if target has Lit", "`has(target, Lit)`"),
                ("if target is not None", "`target != none`"),
                ("if x is greater than 5", "`>`"),
                ("if target is burning", "`has(target, Burning)`"),
                ("if Lit in target", "`has(target, Lit)`"),
                ("if x = 1 or 2", "`n = 1 or n = 2`"),
                ("if target is an enemy", "`enemy(holder, target)`"),
                ("if target doesn't have Lit", "`not has(target, Lit)`"),
                ("if target within 3", "`distance(holder, target) <= 3`"),
                ("if has(Lit, target)", "`has("),
                ("each enemy e if e.Aim > 1", "`each enemy e where e.Aim > 1`"),
                ("if chance(1:6)", "`chance(1 in 6)`"),
                ("25% chance to hit", "`if chance(25%)`"),
            ],
        ),
        (
            STATUS,
            &[
                ("duration 3 turns", "`lasts"),
                ("Aim += 5", "`add Aim 5`"),
                ("Aim -10%", "`boost Aim"),
                ("+5 Aim", "`add Aim 10`"),
                ("boost Aim by 10%", "`boost Aim 10%`"),
                ("stacks power", "constant"),
                ("lasts until the end of turn", "`lasts until turn end`"),
                ("stacks 3x", "leave out the `x`"),
                ("weak to Fire", "150%"),
                ("cannot die", "`before died`"),
                ("resist Fire 50%", "`incoming Fire"),
                ("add Aim 5 if holder.Health < 5", "`while holder.Health < 5`"),
                ("incoming damage = 0", "with none"),
                ("cannot act", "`blocks Spell`"),
                ("immune to Lit", "leave this word out"),
            ],
        ),
        (
            TRIGGER,
            &[
                ("each turn", "`on turn start`"),
                ("when damaged", "`on damaged`"),
                ("at the end of turn", "`on turn end`"),
                ("on death", "`on died`"),
                ("on damaged if amount > 5", "`if amount > 5`"),
                ("on damaged if amount > 5 then", "`if amount > 5`"),
                ("before Healed(amount)", "the brackets"),
                ("on equip", "`in Gear`"),
                ("every turn end", "`on turn end`"),
                ("on turn begin", "`on turn start`"),
            ],
        ),
        (
            ARCHETYPE,
            &[
                ("Aim: 75", "`base Aim 75`"),
                ("aim 75", "`base aim 75`"),
                ("extends Base", "from Base"),
                ("knows Go", "`grants Go`"),
            ],
        ),
        (
            TOP,
            &[
                ("def hurt(n):", "`routine hurt(…)`"),
                ("import units", "`include"),
                ("class Hero:", "`archetype Hero`"),
                ("Reach = 9", "`const Reach = 9`"),
                ("from units import *", "`include"),
                ("extends Node", "delete this line"),
                ("pool Rage = 0", "`with Rage = 0`"),
                ("formula _Twice(n): n * 2", "`formula _Twice(n) = n * 2`"),
                ("routine _hurt(foe: unit)", "`unit foe`"),
                ("routine _hurt(foe:unit)", "`unit foe`"),
                ("item Potion", "`thing Potion`"),
                ("pool Rage 50", "`pool Rage max 50`"),
                ("card Strike", "`thing Strike`"),
                ("const Debug = 1\nability Go\n  requires Debug", "`Debug > 0`"),
                ("stat Speed: 5", "`base Speed 5`"),
                ("stat Speed, Luck", "a line of its own"),
                ("ability Go\n  target an enemy", "`target one enemy`"),
                ("ability Go\n  target all enemies", "`each enemy e"),
                ("ability Go\n  target nearest enemy", "`lowest("),
            ],
        ),
    ];
    let mut misses = Vec::new();
    for &(frame, lines) in cases {
        for &(wrong, words) in lines {
            let diagnostics = compile(&frame.replace('@', wrong)).diagnostics;
            let is_helped = matches!(&diagnostics[..], [only] if only.fix.is_none() && only.hint.as_ref().is_some_and(|hint| hint.contains(words)));
            misses.extend(
                (!is_helped || !diagnostics.has_errors()).then(|| format!("{wrong}, wanting {words}:\n{diagnostics}")),
            );
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn a_missing_else_is_not_taken_for_a_condition_at_the_end_of_a_line() {
    let diagnostics = compile(&STATUS.replace('@', "add Aim (if holder.Health < 5 then 5)")).diagnostics.to_string();
    assert!(diagnostics.contains("`else`") && !diagnostics.contains("`while"), "{diagnostics}");
}

/// Each file's first line is `# SEVERITY on line N: … [a word of its message or its hint]`.
#[test]
fn each_slip_gets_what_its_first_line_says() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/slips")).unwrap();
    let paths = Vec::from_iter(files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()));
    assert_eq!(paths.len(), 27);
    for path in paths {
        let (text, compiler) = (std::fs::read_to_string(&path).unwrap(), Compiler::new(&DiskFiles));
        let diagnostics = match path.extension().is_some_and(|own| own == "play") {
            true => compiler.play(&path).unwrap().diagnostics,
            false => compiler.catalog(&path).unwrap().diagnostics,
        };
        let (wanted, word) = text.lines().next().unwrap().trim_end_matches(']').rsplit_once('[').unwrap();
        let [only] = &diagnostics[..] else { panic!("{}:\n{diagnostics}", path.display()) };
        assert!(wanted.starts_with(&format!("# {} on line {}:", only.severity, only.span().line())), "{only}");
        assert!(format!("{} {:?}", only.message, only.hint).contains(word), "{only}");
    }
}

#[test]
fn an_edit_keeps_a_files_encoding_and_its_line_ends() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let edits = [(2..4, "é!"), (3..5, "overlaps"), (7..9, "")];
    assert_eq!(edited(&utf16("\u{feff}a\r\né\r\nb\rc\r\nd"), &edits), Some(utf16("\u{feff}a\r\né!\r\nb\rd")));
    assert_eq!(edited(b"\xe9", &[]), None);
}
