//! Tables as people save them, and what `for`, `lookup` and `blend` make of their cells.

use ledger_compiler::{Compiler, MemoryFiles};
use ledger_vm::{Bundle, Number, World};

use crate::{build, compile_with_table, found};

const TABLE: &str = "table Rows \"rows.csv\"\n";
const CONSTS: &str = "for row in Rows\n  const row = row.BasePower\n";

/// Each const, as in `Jab=3`.
#[track_caller]
fn consts(rows: impl Into<Vec<u8>>, source: &str) -> String {
    let compiled = compile_with_table(rows, &format!("{TABLE}{source}"));
    let build = compiled.into_result().unwrap_or_else(|diagnostics| panic!("{diagnostics}"));
    let each = build.catalog().constants.iter().map(|(name, value)| format!("{name}={}", Number::from_raw(*value)));
    each.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    let clean = "move,base power\nquick jab,0.15\nélan,-2\n";
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(unit).collect()
    };
    let mut saves: Vec<Vec<u8>> = vec![utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    saves.extend(
        [
            clean,
            "\u{feff}move,base power\r\nquick jab,0.15\r\nélan,-2",
            "move,base power\rquick jab,0.15\re\u{301}lan,-2\r",
            "move;base power\nquick jab;0,15\nélan;−2\n",
            "move;base power;note, long\nquick jab;0,15\nélan;-2,0\n",
            "Moves, draft\nmove;base power\nquick jab;0,15\nélan;-2,0\n",
            "move, base power\nquick jab, \"max(0, 0.15)\"\n \"élan\", -2\n",
            "sep=;\nmove;base power\nquick jab;15 %\nélan;-2,0\n",
            "Moves, second draft\n\nmove;base power;notes\nquick jab;15\u{a0}%;a, b\nélan;-2;c\n",
            "Moves,,\n,,\nMOVE,BASE POWER,\n\n  quick jab , 0.15 \n,,\n# gone,9\nélan,-2,,,\n",
            "\"move\",\"base\npower\",notes\n\"quick jab\",\"0.15\",\"one\n\"\"two\"\"\"\nélan,-2\n",
        ]
        .map(Vec::from),
    );
    for save in saves {
        assert_eq!(consts(save.clone(), CONSTS), "QuickJab=0.15 Élan=-2", "{}", String::from_utf8_lossy(&save));
    }
}

#[test]
fn a_mistake_in_a_cell_names_its_row_and_column_and_the_line() {
    let rows = "Title,,\nmove,notes,base power\njab,\"two\nlines\",3\n\nkick,,Misspelt + 1\n";
    let diagnostics = compile_with_table(rows, &format!("{TABLE}{CONSTS}")).diagnostics;
    let [only] = &diagnostics[..] else { panic!("{diagnostics}") };
    assert!(only.message.starts_with("in row 5, column C (\"base power\"), "), "{only}");
    assert_eq!((only.span().to_string(), only.span().text()), ("rows.csv:6:7".to_owned(), "Misspelt + 1"));
    assert_eq!((only.related[0].span.line(), only.related[0].span.text()), (3, "row.BasePower"));
}

#[test]
fn no_cell_can_reach_outside_its_place() {
    for cell in ["1) + (2", "1 # and more", "\"1\nstat Smuggled\"", "1 +", "2024-01-06", "1/6/24"] {
        let diagnostics =
            compile_with_table(format!("move,base power\njab,{cell}"), &format!("{TABLE}{CONSTS}")).diagnostics;
        assert!(
            matches!(&diagnostics[..], [only] if only.span().path().ends_with("rows.csv")),
            "{cell}: {diagnostics}"
        );
    }
}

#[test]
fn mistakes_of_a_table_are_told_once() {
    for (rows, source, expected) in [
        ("a,b\nx y,1\nX-Y,2", "", "E0302:3"),
        ("a,b c,B-C\n", "", "E0302:1"),
        ("a,b\n???,1", "", "E0210:2"),
        ("a,b\n", "  name \"c\"", "E0209:2"),
        ("a,b\n", "  column C else 1", "E0301:2"),
        ("a,b\n", "  colum B", "E0202:2"),
        ("a,b\nx,1\ny,2", "for r in Row\n  stat r\nability A\n  give X 1 to holder", "E0301:2"),
        ("a,b\nx,1\ny,2", "for r in Rows\n  ability r\n    deal r.C to holder", "E0301:4"),
        ("a,b\nx,1\ny,2", "for r in Rows\n  ability r\n    deal r.B to nobody", "E0301:4"),
        ("a,b\nx,1\ny,2", "for r in Rows\n  ability r\n    deal r.B", "E0202:4"),
        ("a,b\nx,1\ny,2", "for r in Rows where r.B > holder.Aim\n  stat r", "E0403:2"),
        ("a,b\nx,1", "for r in Rows\n  include \"x\"", "E0203:3"),
        ("a,b\nx,", "for r in Rows\n  ability r\n    target one enemy within r.B", "E0210:2"),
        (
            "a,b\nx,1",
            "ability A\n  for r in Rows\n    let n = r.B\n    deal n to holder\n  deal n to holder",
            "E0301:6",
        ),
        ("a,b\n-10,1\n1.5,2\n10,3\n15,4", "const _A = lookup(Rows.B, 1)", ""),
        ("a,b\nx,\"oops\ny,2\nz,12\" blade", "", "E0209:2"),
        ("a,b\nx,#REF!", "for r in Rows where r.B = \"a\"\n  stat r", "E0210:2"),
        ("a,b,c\nx,9 lives,8 lives", "for r in Rows where r.B = r.C\n  stat r", ""),
        ("a,b\nx,1 000\ny,1E+06", "for r in Rows\n  const r = r.B", "E0210:2 E0210:3"),
        (&format!("a,{}b\n{}", ",".repeat(5_000), "x\n".repeat(1_000)), "", "E0603:1"),
        (&format!("a,b{}\nx,1{}", ",".repeat(5_000), "\n,".repeat(1_000)), "", ""),
        ("a,b\n2,1\n2,2", "const _A = lookup(Rows.B, 1)", "E0302:3"),
        ("a,b\n2,1\n1,2", "const _A = lookup(Rows.B, 1)", "E0210:3"),
        ("a,b\n1,\n2,2", "const _A = blend(Rows.B, 1)", "E0210:2"),
        ("a,b\n1,\"lookup(Rows.B, 1)\"", "const _A = lookup(Rows.B, 1)", "E0203:2"),
    ] {
        let diagnostics = compile_with_table(rows, &format!("{TABLE}{source}")).diagnostics;
        assert_eq!(found(&diagnostics), expected, "{source}\n{diagnostics}");
    }
}

#[test]
fn where_reads_consts_strings_and_empty_cells() {
    let rows = "move,base power,rank,class\njab,1,1,Melee\nbolt,2,,spell\nnova,3,5,";
    let chosen = |test: &str| {
        consts(rows, &format!("const _Top = 4\n{}", CONSTS.replace("Rows\n", &format!("Rows where {test}\n"))))
    };
    assert_eq!(chosen("row.Rank < _Top"), "_Top=4 Jab=1");
    assert_eq!(chosen("not (row.Rank + 1) * 2 < 5"), "_Top=4 Bolt=2 Nova=3");
    assert_eq!(chosen("row.Rank != 1"), "_Top=4 Nova=3");
    assert_eq!(chosen("(row.Class = \"MELEE\" or row.Class = \"\") and row.BasePower > 1"), "_Top=4 Nova=3");
}

#[test]
fn repeated_lines_build_what_written_ones_do() {
    let rows = "move,aim,tag,chance,each,pet\njab,one enemy,bright fire,,yes,wolf pup";
    let around = |lines: &str| {
        format!("{TABLE}tags BrightFire\nstatus Jab\narchetype WolfPup\n  full Health\nability A\n{lines}")
    };
    let repeated = "  for m in Rows
    target m.Aim
    if has(target, m.Tag) and (m.Each)
      deal m.Chance to target
    else
      set holder.m.left = 2
    if holder.Aim > 1
      deal m.Chance to target
    make _pet m.Pet";
    let written = "  target one enemy
  if has(target, BrightFire) and true
    let _nothing = holder
  else
    set holder.Jab.left = 2
  make _pet WolfPup";
    let [repeated, written] = [repeated, written].map(|lines| {
        let build = compile_with_table(rows, &around(lines)).into_result().unwrap_or_else(|faults| panic!("{faults}"));
        let ability = &build.catalog().abilities[0];
        let code = build.catalog().functions[ability.function as usize].code.iter().map(|own| own.opcode());
        (ability.aim, code.collect::<Vec<_>>())
    });
    assert_eq!(repeated, written);
}

#[test]
fn blend_is_the_exact_line_cut_once() {
    let points: [(i128, i128); 5] =
        [(-70_001, 123_457), (3, -9_999), (10_000, -5), (1_230_007, 77_000_001), (50_000_000, 1)];
    let number = |raw: i128| Number::from_raw(raw as i64);
    let rows: String = points.iter().map(|&(x, y)| format!("{},{}\n", number(x), number(y))).collect();
    let rows = format!("at,value\n{rows}");
    let source = format!("{TABLE}stat Blended = blend(Rows.Value, holder.Aim)\narchetype Side");
    let bundle = Bundle::load(compile_with_table(rows, &source).into_result().unwrap().bytes()).unwrap();
    let mut world = World::new(&bundle, 0);
    let unit = world.make(bundle.archetype("Side").unwrap()).finish().unwrap();
    for [(x0, y0), (x1, y1)] in points.array_windows().copied() {
        for x in (0..=97).map(|step| x0 + (x1 - x0) * step / 97) {
            world.set_base(unit, bundle.stat("Aim").unwrap(), number(x)).unwrap();
            let exact = (y0 * (x1 - x) + y1 * (x - x0)) / (x1 - x0);
            assert_eq!(world.stat(unit, bundle.stat("Blended").unwrap()).unwrap(), number(exact), "at {x}");
        }
    }
}

#[test]
fn a_play_of_a_bundle_can_call_a_formula_that_looks_up_but_has_no_rows() {
    let source = format!("{TABLE}const Bonus = 2\nformula _harm(level) = lookup(Rows.Harm, level)");
    let build = compile_with_table("level,harm\n1,1d4\n5,2d6 + Bonus", &source).into_result().unwrap();
    let play = |steps: &str| {
        let files = MemoryFiles::new().with("rules.lbc", build.bytes());
        let files = files.with("rules.play", format!("catalog rules.lbc\nplay \"a test\"\n{steps}"));
        found(&Compiler::new(&files).play("rules.play").unwrap().diagnostics)
    };
    assert_eq!(play("  let _dealt = _harm(1d6)"), "");
    assert_eq!(play("  for row in Rows\n    seed row.Level"), "E0301:3");
}

#[test]
fn a_name_that_a_row_declares_leads_to_that_row() {
    let source = format!("{TABLE}for row in Rows\n  ability row\narchetype Side\n  grants QuickJab");
    let compiled = compile_with_table("move,power\nkick,1\nquick jab,2", &source);
    let used = compiled.symbols.iter().find(|own| own.span.text() == "QuickJab").unwrap();
    assert_eq!(used.declaration.as_ref().unwrap().to_string(), "rows.csv:3:1");
    assert!(compiled.files.iter().any(|file| file.ends_with("rows.csv")));
}

#[test]
fn table_keywords_are_usable_as_names() {
    build(
        "stat table\nconst extend = 1\nformula lookup(a, b) = a + b\nability for\n  outcome out of 2\n    for below extend\n      give table lookup(1, 2) to holder\n    replace",
    );
}

#[test]
fn a_let_is_unused_only_if_no_row_uses_it() {
    let rules = format!("{TABLE}for row in Rows\n  ability row\n    let n = 1\n    give Aim n * row.Power to holder");
    for (rows, expected) in [("move,power\na,\nb,2", ""), ("move,power\na,", "W0005:4")] {
        assert_eq!(found(&compile_with_table(rows, &rules).diagnostics), expected);
    }
}
