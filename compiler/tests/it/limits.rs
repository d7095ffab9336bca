//! Each limit, just inside and just outside, and texts that are large in each direction.

use ledger_compiler::{Compiler, MemoryFiles, limits};

use crate::{check, check_play, compile, compile_bytes, found};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// `text` compiles at `limit`, and gives one `code` past it.
#[track_caller]
fn holds_at(limit: usize, code: &str, text: impl Fn(usize) -> String) {
    let inside = compile(&text(limit));
    assert!(inside.output.is_some(), "{}", inside.diagnostics);
    let codes: Vec<_> = compile(&text(limit + 1)).diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    assert_eq!(codes, [code]);
}

fn nested_blocks(depth: usize, head: &str, innermost: &str) -> String {
    let heads = lines(depth, |level| format!("{}{head}", " ".repeat(level + 1)));
    format!("ability Deep\n{heads}{}{innermost}", " ".repeat(depth + 1))
}

#[test]
fn blocks_nest_to_64() {
    for head in ["if holder.Aim > 0", "repeat 1", "each unit u where alive(u)", "repeat until true", "after 1s"] {
        holds_at(limits::NESTING, "E0601", |depth| nested_blocks(depth, head, "deal 1 to holder"));
    }
    holds_at(limits::NESTING, "E0601", |depth| {
        let tables = lines(depth, |level| format!("{0}outcome out of 2\n{0} Only", " ".repeat(2 * level + 1)));
        format!("ability Deep\n{tables}")
    });
    holds_at(limits::NESTING, "E0601", |depth| {
        nested_blocks(depth, "while true", "add Aim 1").replace("ability", "status")
    });
    check(&nested_blocks(2_000, "if true", "deal 1 to holder"), "E0601:134");
    let flat = compile(&format!("ability Deep\n{}", " outcome out of 2\n Low below 1\n".repeat(5_000))).diagnostics;
    assert!(flat.iter().all(|diagnostic| diagnostic.code == "E0601") && (1..=2).contains(&flat.len()), "{flat}");
}

#[test]
fn expressions_nest_to_64() {
    for (open, close) in [("(", ")"), ("abs(", ")"), ("-", ""), ("-(1 + ", ")"), ("(if true then ", " else 0)")] {
        let nested = |depth: usize| format!("stat Luck = {}1{}", open.repeat(depth), close.repeat(depth));
        holds_at(limits::NESTING, "E0601", nested);
        check(&nested(10_000), "E0601:1");
    }
    holds_at(limits::NESTING, "E0601", |depth| format!("ability Far\n  unmake holder{}", ".team".repeat(depth)));
}

#[test]
fn calls_count_towards_nesting() {
    holds_at(limits::NESTING, "E0601", |depth| {
        format!(
            "stat Luck = F{depth}()\nformula F1() = 1\n{}",
            lines(depth - 1, |n| format!("formula F{}() = F{}()", n + 2, n + 1))
        )
    });
    holds_at(limits::NESTING, "E0601", |depth| {
        format!(
            "ability Go\n  do R{depth}()\nroutine R1()\n{}",
            lines(depth - 1, |n| format!("routine R{}()\n  do R{}()", n + 2, n + 1))
        )
    });
}

/// Windows gives a program's first thread 1 MiB, and a debug build has the largest frames.
#[test]
fn the_deepest_program_fits_a_small_stack() {
    let (open, close) = ("count(unit u where false or true and 0 < 1 + 2 * ".repeat(64), ")".repeat(64));
    for head in ["each unit u where true", "after 1s"] {
        let source = nested_blocks(64, head, &format!("deal {open}1{close} to holder"));
        let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(move || check(&source, ""));
        thread.unwrap().join().unwrap();
    }
}

#[test]
fn chains_cost_no_nesting() {
    check(&format!("const _Sum = 1{}", " + 1".repeat(40_000)), "");
    check(&format!("stat Luck = {}0", "if holder.Aim = 1 then 2 else ".repeat(1_000)), "");
    check(
        &format!(
            "ability Go\n  if false\n    unmake holder\n{}",
            "  else if holder.Aim = 1\n    unmake holder\n".repeat(1_000)
        ),
        "",
    );
    check(&format!("stat Luck = C0\n{}const C5000 = 1", lines(5_000, |n| format!("const C{n} = C{}", n + 1))), "");
    check(&format!("{}const C5000 = C0", lines(5_000, |n| format!("const C{n} = C{}", n + 1))), "E0306:1");
    check(&format!("{}stat S4000", lines(4_000, |n| format!("stat S{n} = holder.S{}", n + 1))), "");
}

#[test]
fn a_block_holds_10_000_operations() {
    holds_at(limits::OPERATIONS, "E0602", |count| {
        format!("ability Long\n{}", "  give Aim 1 to holder\n".repeat(count))
    });
    holds_at(limits::OPERATIONS / 2 - 1, "E0602", |count| {
        let body = "  give Aim 1 to holder\n".repeat(count - 1);
        format!("ability Twice\n  do Long()\n  do Long()\nroutine Long()\n{body}")
    });
}

#[test]
fn doubling_calls_are_refused_before_they_are_expanded() {
    let doubling = lines(60, |n| format!("formula F{}(n) = F{n}(n) + F{n}(n)", n + 1));
    check(&format!("formula F0(n) = n\n{doubling}stat Luck = F60(1)"), "E0602:13");
}

#[test]
fn a_catalog_holds_so_many_operations_in_all() {
    // The mistake on the first line spares the time of lowering them; they are counted all the same.
    let catalog = |count| {
        let callers = lines(count, |n| format!("ability A{n}\n  do Long()"));
        compile_bytes(format!(
            "$\nstat Aim\nroutine Long()\n{}{callers}",
            "  give Aim 1 to holder\n".repeat(limits::OPERATIONS - 2)
        ))
    };
    let most = limits::TOTAL_OPERATIONS / limits::OPERATIONS;
    assert_eq!(found(&catalog(most).diagnostics), "E0104:1");
    assert_eq!(found(&catalog(most + 1).diagnostics), "E0104:1 E0603:10802");
}

#[test]
fn a_line_holds_so_many_tokens() {
    let line = |count: usize| format!("const _Sum = 1{}", " + 1".repeat((count - 4) / 2));
    check(&line(limits::LINE_TOKENS), "");
    check(&line(limits::LINE_TOKENS).replace("= 1", "= -1"), "E0603:1");
}

#[test]
fn a_file_and_a_catalog_hold_so_many_bytes() {
    let padded = |size: usize, text: &str| format!("{text}\n#{}", "a".repeat(size - text.len() - 2));
    assert_eq!(found(&compile_bytes(padded(limits::FILE_BYTES, "")).diagnostics), "");
    assert_eq!(found(&compile_bytes(padded(limits::FILE_BYTES + 1, "")).diagnostics), "E0603:1");
    let files = MemoryFiles::new()
        .with("a", padded(limits::FILE_BYTES, "include \"b\"\ninclude \"c\""))
        .with("b", padded(limits::SOURCE_BYTES - limits::FILE_BYTES, ""));
    for (last, expected) in [("", ""), ("\n", "E0603:2")] {
        assert_eq!(found(&Compiler::new(&files.clone().with("c", last)).catalog("a").unwrap().diagnostics), expected);
    }
}

#[test]
fn includes_nest_to_64() {
    for (depth, expected) in [(limits::INCLUDE_DEPTH, ""), (limits::INCLUDE_DEPTH + 1, "E0601:1")] {
        let last = MemoryFiles::new().with(depth.to_string(), "");
        let files = (0..depth).fold(last, |files, n| files.with(n.to_string(), format!("include \"{}\"", n + 1)));
        assert_eq!(found(&Compiler::new(&files).catalog("0").unwrap().diagnostics), expected);
    }
}

#[test]
fn a_catalog_holds_so_many_names() {
    use ledger_vm::limits::{FIELDS, NAMES};
    holds_at(FIELDS - 2, "E0603", |count| lines(count, |n| format!("stat S{n}")));
    holds_at(NAMES - 1, "E0603", |count| lines(count, |n| format!("fact F{n}")));
    holds_at(NAMES - 1, "E0603", |count| format!("status Last\n{}", lines(count, |n| format!("tags _T{n}"))));
}

#[test]
fn archetypes_inherit_so_much_in_all() {
    // The `n`th of a chain has `n` ancestors.
    let chain = |count| format!("archetype A0\n{}", lines(count, |n| format!("archetype A{} from A{n}", n + 1)));
    let longest = (1..).take_while(|count| count * (count + 1) / 2 <= limits::INHERITED).last().unwrap();
    holds_at(longest, "E0603", chain);
    let diamonds = lines(200, |n| format!("archetype A{} from A{n} B{n}\narchetype B{} from B{n} A{n}", n + 1, n + 1));
    assert!(compile(&format!("archetype A0\narchetype B0\n{diamonds}")).output.is_some());
}

#[test]
fn an_expected_value_holds_so_many_digits() {
    let battle = |digits: usize| format!("battle \"b\"\n  expect mean(1) = 1.{}", "0".repeat(digits - 1));
    check_play("", &battle(limits::EXPECTED_DIGITS), "");
    check_play("", &battle(limits::EXPECTED_DIGITS + 1), "E0603:3");
}

#[test]
fn only_the_first_diagnostics_are_shown() {
    for (count, says_more) in [(limits::DIAGNOSTICS, false), (limits::DIAGNOSTICS + 1, true)] {
        let diagnostics = compile(&"?\n".repeat(count)).diagnostics;
        assert_eq!(diagnostics.len(), limits::DIAGNOSTICS);
        assert_eq!(diagnostics.last().unwrap().to_string().contains("more errors"), says_more);
    }
}

#[test]
fn a_status_an_event_and_an_after_hold_so_many_values() {
    let values = |count: usize| Vec::from_iter((0..count).map(|index| format!("v{index}"))).join(", ");
    holds_at(ledger_vm::limits::VALUES, "E0603", |count| {
        format!("status S({})\n  on died\n    apply S to other with v0 = v1", values(count))
    });
    holds_at(ledger_vm::limits::VALUES, "E0603", |count| {
        format!("event E({})\nability Go\n  raise E on holder\n    deal v1 to holder", values(count))
    });
    holds_at(ledger_vm::limits::VALUES - 1, "E0603", |count| {
        format!(
            "routine r({})\n  after 1s\n    deal 1 to holder\nstatus S\n  on died\n    do r({})",
            values(count),
            vec!["1"; count].join(", ")
        )
    });
}

#[test]
fn an_archetype_holds_so_many_whiles_and_paced_beats_with_those_that_it_inherits() {
    let split = |first: &str, rest: &str, count: usize| {
        format!("archetype A\n  full Health\n{first}archetype B from A\n{}", rest.repeat(count - 1))
    };
    holds_at(ledger_vm::limits::PACED_BEATS, "E0603", |count| {
        split("  every holder.Aim ticks\n", "  every 1s\n", count)
    });
    let condition = "  while true\n    add Aim 1\n";
    holds_at(ledger_vm::limits::NAMES, "E0603", |count| split(condition, condition, count));
}

#[test]
fn a_long_family_of_tags_counts_towards_the_whole() {
    let family = lines(5_000, |n| format!("tags T{n} from T{}", n + 1)) + "tags T5000\n";
    let statuses = |count| lines(count, |n| format!("status S{n}\n  tags T0"));
    check(&format!("{family}{}", statuses(10)), "");
    assert!(found(&compile(&format!("{family}{}", statuses(1_000))).diagnostics).starts_with("E0603"));
}
