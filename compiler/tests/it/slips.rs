//! Common slips get a message that names their cause.

use ledger_compiler::Diagnostics;

use crate::{check, compile, compile_play};

#[track_caller]
fn says(diagnostics: Diagnostics, words: &str) {
    assert!(diagnostics.len() == 1 && diagnostics.to_string().contains(words), "{diagnostics}");
}

fn ability(line: &str) -> Diagnostics {
    compile(&format!("ability Go\n  {line}\nformula _Half(n) = n / 2\ntags _Fire\nstatus Hurt\narchetype Side"))
        .diagnostics
}

#[test]
fn a_decimal_comma_is_not_taken_for_one_more_argument() {
    for value in ["abs(0,5)", "clamp(1, 0,5, 2)", "_Half(2 * 0,5 + 1)", "(if chance(0,5) then 1 else 0)"] {
        says(ability(&format!("deal {value} to holder")), "as in `0.5`");
    }
    says(ability("deal 1,000 to holder"), "as in `1_000`");
    says(ability("deal abs(0, 5) to holder"), "can't take 2 arguments");
    says(ability("deal mod(1,2,3) to holder"), "can't take 3 arguments");
    says(ability("deal clamp(1,2) to holder"), "can't take 2 arguments");
    says(ability("deal mud(1,2) to holder"), "did you mean `mod`");
    check("stat Luck = max(0,5) + mod(7,2)", "");
}

#[test]
fn slips_in_a_catalog() {
    says(compile("stat Max Health").diagnostics, "a name is one word");
    says(compile("status Well-Fed").diagnostics, "a name is one word");
    says(compile("stat Luck\u{2028}stat Fate").diagnostics, "line break");
    says(ability("make pet Side at holder.x holder.y"), "stands in brackets");
    says(ability("deal holder._Fire to holder"), "`has(holder, _Fire)`");
    says(ability("give Hurt 1 to holder"), "with `apply`");
    says(ability("set holder.Aim = none"), "write `0`");
    says(ability("requires has(holder, Side)"), "give `Side` a tag");
    says(ability("deal count(enemy e where true within 3) to holder"), "`within` comes before `where`");
    says(ability("cooldown 0.05s"), "`1 tick`");
}

#[test]
fn slips_in_a_play() {
    let block = |head: &str, line: &str| {
        compile_play("ability Go\narchetype Side", &format!("{head} \"t\"\n  make a Side\n  {line}")).diagnostics
    };
    says(block("play", "expect true from the rules: it's so"), "one word between `from` and `:`");
    says(block("play", "expect forecast a Go odds(true) > 40%"), "matched with `=`");
    says(block("battle", "expect won(a)"), "`expect odds(won(squad)) = 100%`");
}
