use serde_json::{Value, json};

use crate::desk::{BATTLE, Desk, PLAYS, RULES, number, points};

/// The odds that the first striker lands two hits of 60% before the second does.
const RED_WINS: f64 = 0.626_822_157_434;

fn desk() -> Desk {
    Desk::stocked().with("rules.play", format!("{PLAYS}{BATTLE}"))
}

#[test]
fn the_constant_is_the_duels_true_odds() {
    let second_hit_on = |turn: i32| f64::from(turn - 1) * 0.36 * 0.4f64.powi(turn - 2);
    let wins: f64 = (2..100).map(|red| second_hit_on(red) * (red..100).map(second_hit_on).sum::<f64>()).sum();
    assert!((wins - RED_WINS).abs() < 1e-9, "{wins}");
}

#[test]
fn a_report_agrees_with_the_rules_and_with_itself() {
    let point = &points(&desk(), "ledger sim rules.play --trials 4000")[0];
    let (red, blue, strike) = (&point["sides"][0], &point["sides"][1], &point["abilities"][0]);
    assert!(red["name"] == "red" && (number(&red["low"])..number(&red["high"])).contains(&RED_WINS), "{red}");
    assert_eq!(number(&red["wins"]) + number(&blue["wins"]), 4000.0);
    assert_eq!([&red["survivors"], &point["units"][0]["survives"]], [&red["odds"]; 2]);
    let [hits, misses] = [0, 1].map(|band| number(&strike["bands"][band]["count"]));
    assert_eq!(["uses", "damage", "kills"].map(|field| number(&strike[field])), [hits + misses, 3.0 * hits, 4000.0]);
    assert!((hits / (hits + misses) - 0.6).abs() < 0.015);
}

#[test]
fn exact_odds_are_fractions_or_too_wide() {
    let point = &points(&desk(), "ledger sim rules.play --exact")[0];
    assert!((number(&point["sides"][0]["odds"]) - RED_WINS).abs() < 1e-9);

    // In two rounds red wins with both its strikes, and blue with both of its own if red doesn't.
    let short = desk().with("rules.play", format!("{PLAYS}{BATTLE}  rounds 2\n"));
    let swept = points(&short, "ledger sim rules.play --exact --vary Fighter.Aim=50,60");
    let exactly =
        |point: &Value| json!([point["sides"][0]["exact"], point["sides"][1]["exact"], point["nobody"]["exact"]]);
    assert_eq!(exactly(&swept[0]), json!(["1/4", "3/16", "9/16"]));
    assert_eq!(exactly(&swept[1]), json!(["9/25", "144/625", "256/625"]));
    short.run("ledger sim rules.play --exact --html out.html").gives(0, "144/625");
    assert!(short.read("out.html").contains("144/625"));

    let wide = desk().with("rules.ledger", RULES.replace("deal Punch", "give Aim 1d1000000 * Punch"));
    wide.run("ledger sim rules.play --exact").gives(1, "TooWide");
}

#[test]
fn only_the_seed_changes_the_output() {
    let desk = desk();
    let output =
        |options: &str| desk.run(&format!("ledger sim rules.play --trials 1500 {options}")).gives(0, "red").out;
    let usual = output("--threads 1 --engine interp");
    assert_eq!(output("--threads 3"), usual);
    assert_eq!(output(if cfg!(feature = "jit") { "--threads 2 --engine jit" } else { "--threads 2" }), usual);
    assert_ne!(output("--seed 1").replace("seed 1", "seed 0"), usual);
}

#[test]
fn precision_plays_until_the_interval_is_that_tight() {
    let desk = desk();
    let [point, again] =
        [1, 3].map(|threads| points(&desk, &format!("ledger sim rules.play --precision 1% --threads {threads}")));
    let red = &point[0]["sides"][0];
    assert!((0.018..=0.02).contains(&(number(&red["high"]) - number(&red["low"]))), "{red}");
    assert_eq!(point, again);
}

#[test]
fn the_trials_that_a_report_names_replay_as_it_says() {
    let desk = desk();
    let point = &points(&desk, "ledger sim rules.play --trials 500 --seed 9")[0];
    let replay = |at: usize| {
        desk.run(&format!("ledger sim rules.play --seed 9 --json --replay {}", point["replays"][at]["trial"])).json()
    };
    assert_eq!([&replay(0)["rounds"], &replay(1)["rounds"]], [&point["rounds"]["min"], &point["rounds"]["max"]]);
    assert_eq!([&point["replays"][2]["why"], &replay(2)["winner"]], ["upset", "blue"]);
    desk.run("ledger sim rules.play --replay 1").gives(0, "round 2\n  a's turn starts").gives(0, "dies, killed by");
}

#[test]
fn a_sweep_equals_editing_the_rules_and_shares_its_seeds() {
    let swept = points(&desk(), "ledger sim rules.play --trials 300 --vary Hero.Aim=40..80:40 --vary Punch=2,3");
    let settings: Vec<&Value> = swept.iter().map(|point| &point["settings"]).collect();
    assert_eq!((settings.len(), settings[2]), (4, &json!({ "Hero.Aim": 80.0, "Punch": 2.0 })));
    let edited = desk().with("rules.ledger", format!("{}  base Aim 80\n", RULES.replace("Punch = 3", "Punch = 2")));
    let alone = &points(&edited, "ledger sim rules.play --trials 300")[0];
    assert_eq!([&swept[2]["sides"], &swept[2]["abilities"]], [&alone["sides"], &alone["abilities"]]);
}

#[test]
fn tuning_finds_a_fair_value_or_says_that_there_is_none() {
    let desk = desk();
    let tune = |options: &str| desk.run(&format!("ledger tune rules.play --trials 1000 {options}"));
    let goal = &tune("--vary Hero.Aim=10..100 --win red=62.68% --json").gives(0, "").json()["tune"];
    assert!((number(&goal["low"])..=number(&goal["high"])).contains(&60.0), "{goal}");
    assert!((number(&goal["value"]) - 60.0).abs() <= 3.0, "{goal}");
    tune("--vary Hero.Aim=80..82:1 --win red=10%").gives(1, "No value of Hero.Aim from 80 to 82 gives red 10%");
    tune("--vary Hero.Aim=1..99 --win green=50%").gives(2, "no side named `green`; it has red and blue");
}

#[test]
fn a_cell_a_duration_and_a_make_line_vary_as_if_they_were_edited() {
    let more = "table Blows \"blows.csv\"\nstatus Dazed\n  lasts 1 turn\n  scale Aim 0.5\nfor blow in Blows\n  routine blow(unit foe)\n    \
                deal blow.Harm to foe\n    apply Dazed to foe\n";
    let rules = RULES.replace("deal Punch to target", "do LeftHook(target)").replace("const Punch = 3\n", "") + more;
    let (plays, table) = (format!("{PLAYS}{BATTLE}"), "blow;harm\nleft hook;2\n");
    let desk = |rules: &str, plays: &str, table: &str| {
        Desk::new().with("rules.ledger", rules).with("rules.play", plays).with("blows.csv", table)
    };
    let sides = |desk: Desk, options: &str| {
        points(&desk, &format!("ledger sim rules.play --trials 300{options}"))[0]["sides"].clone()
    };
    for (setting, edited) in [
        ("Blows.LeftHook.Harm=3.5", desk(&rules, &plays, &table.replace('2', "3,5"))),
        ("Dazed.lasts=3", desk(&rules.replace("1 turn", "3 turns"), &plays, table)),
        ("b.Aim=95", desk(&rules, &plays.replace("team = blue", "team = blue, Aim = 95"), table)),
        ("a.Health=2", desk(&rules, &plays.replace("team = red", "Health = 2, team = red"), table)),
    ] {
        let varied = sides(desk(&rules, &plays, table), &format!(" --vary {setting}"));
        assert!(varied == sides(edited, "") && varied != sides(desk(&rules, &plays, table), ""), "{setting}");
    }
    for (setting, message) in [
        ("Blow.LeftHook.Harm=1", "no table called `Blow`; did you mean `Blows`?"),
        ("Blows.LeftHok.Harm=1", "has no row called `LeftHok`; did you mean `LeftHook`?"),
        ("Blows.LeftHook.Hurm=1", "has no column called `Hurm`"),
        ("Blows.LeftHook.Blow=1", "holds the names"),
        ("Dazed.lasts=0", "a duration is above 0"),
        ("Dozed.lasts=2", "did you mean `Dazed`?"),
    ] {
        desk(&rules, &plays, table).run(&format!("ledger sim rules.play --vary {setting}")).gives(2, message);
    }
}

#[test]
fn several_numbers_are_tuned_to_several_goals() {
    let desk = desk().with("rules.play", format!("{PLAYS}{BATTLE}  report \"length\" = round\n"));
    let tune = |goals: &str| {
        desk.run(&format!("ledger tune rules.play --trials 400 --vary a.Aim=5..100 --vary b.Aim=5..100 {goals}"))
    };
    let values = &tune("--win red=40% --report length=5 --json").gives(0, "").json()["tune"]["values"];
    let at = format!("--vary a.Aim={} --vary b.Aim={}", values["a.Aim"], values["b.Aim"]);
    let exact = &points(&desk, &format!("ledger sim rules.play --exact {at}"))[0];
    assert!(
        (number(&exact["sides"][0]["odds"]) - 0.4).abs() < 0.09 && (number(&exact["rounds"]["mean"]) - 5.0).abs() < 0.6,
        "{at}"
    );
    tune("--win red=90% --win blue=90%").gives(1, "Nothing that was tried meets every goal");
    tune("--win red=50% --vary a.Aim=1..2").gives(2, "a.Aim is varied twice");
}

#[test]
fn excel_is_told_that_a_table_is_utf_8() {
    let desk = desk().with("rules.play", format!("{PLAYS}{}", BATTLE.replace("a duel", "un défi")));
    desk.run("ledger sim rules.play --trials 9 --csv plain.csv").gives(0, "");
    desk.run("ledger sim rules.play --trials 9 --csv excel.csv --excel").gives(0, "");
    assert_eq!(desk.read("excel.csv"), format!("\u{feff}{}", desk.read("plain.csv").replace('\n', "\r\n")));
    assert!(desk.read("plain.csv").starts_with("battle,") && desk.read("plain.csv").contains("un défi"));
}

#[test]
fn a_report_is_shown_swept_tuned_and_merged() {
    let reports =
        "  each trial\n    let luck = 1d4 - Penalty\n  report \"<luck>\" = luck\n  report \"long\" = round > 2\n";
    let mut desk = desk().with("rules.play", format!("{PLAYS}{BATTLE}{reports}"));
    desk = desk.with("rules.ledger", format!("{RULES}const Penalty = 3\nstat Luck = Penalty\n"));
    let exact = &points(&desk, "ledger sim rules.play --exact")[0]["reports"];
    assert_eq!((&exact[0]["exact"], &exact[0]["shares"][0]), (&json!("-1/2"), &json!([-2.0, 0.25])));
    assert_eq!((&exact[1]["condition"], &exact[1]["exact"]), (&json!(true), &json!("256/625")));
    desk.run("ledger sim rules.play --trials 999 --html one.html").gives(0, "from -2 to 1, median");
    assert!(desk.read("one.html").contains("&lt;luck&gt;") && !desk.read("one.html").contains("<luck>"));

    let sweep = "ledger sim rules.play --trials 999 --vary Penalty=0,3,6";
    let whole = points(&desk, sweep);
    assert!((number(&whole[2]["reports"][0]["mean"]) + 3.5).abs() < 0.15, "{whole:?}");
    desk.run(&format!("{sweep} --csv all.csv --html all.html")).gives(0, "<luck>");
    assert!(desk.read("all.csv").contains("rounds,report <luck>,report <luck> low,"));
    for part in ["1", "2"] {
        let shard = desk.run(&format!("{sweep} --shard {part}/2")).gives(0, "").out;
        desk = desk.with(part, shard);
    }
    assert_eq!(points(&desk, "ledger merge 2 1"), whole);

    let tune =
        |goal: &str| desk.run(&format!("ledger tune rules.play --trials 999 --vary Penalty=0..12 --report {goal}"));
    tune("<luck>=-4.5").gives(0, "Penalty = 7 gives \"<luck>\" a mean of -4.");
    tune("luck=1").gives(2, "no report named `luck`; it has <luck> and long");
}

#[test]
fn shards_merge_into_exactly_the_whole() {
    let study = "ledger sim rules.play --trials 1001 --vary Hero.Aim=50,70";
    let mut desk = desk();
    for (file, options) in [("1", "1/3"), ("2", "2/3"), ("3", "3/3"), ("seed", "3/3 --seed 1"), ("of4", "3/4")] {
        let shard = desk.run(&format!("{study} --shard {options}")).gives(0, "").out;
        desk = desk.with(file, shard);
    }
    let detailed = "ledger sim rules.play --trials 1200 --html whole.html";
    for part in ["1", "2"] {
        let shard = desk.run(&format!("ledger sim rules.play --trials 1200 --shard {part}/2")).out;
        desk = desk.with(format!("half{part}"), shard);
    }
    assert_eq!(
        desk.run("ledger merge half2 half1 --html merged.html").out,
        desk.run(detailed).gives(0, "first 1,000").out
    );
    assert!(desk.read("merged.html") == desk.read("whole.html") && desk.read("whole.html").contains("step by step"));
    for format in ["", " --json"] {
        assert_eq!(
            desk.run(&format!("ledger merge 3 1 2{format}")).out,
            desk.run(&format!("{study}{format}")).gives(0, "red").out
        );
    }
    desk.run("ledger merge 1 3").gives(1, "shard 2/3 is missing");
    desk.run("ledger merge 1 2 3 2").gives(1, "shard 2/3 is repeated");
    desk.run("ledger merge 1 2 seed").gives(1, "differ in --seed");
    desk.run("ledger merge 1 2 of4").gives(1, "differ in the number of shards");
    desk.run("ledger merge 1 2 3 --csv 1").gives(2, "is an input");

    let (third, desk) = (desk.read("3"), desk.with("rules.ledger", RULES.replace("Punch = 3", "Punch = 2")));
    let other_rules = desk.run(&format!("{study} --shard 3/3")).out;
    let desk = desk
        .with("rules", other_rules)
        .with("cut", &third[..200])
        .with("edited", third.replace("\"uses\": ", "\"uses\": 1"));
    desk.run("ledger merge 1 2 rules").gives(1, "differ in the rules");
    desk.run("ledger merge 1 2 cut").gives(1, "not a whole shard");
    desk.run("ledger merge 1 2 edited").gives(1, "checksum");
}

#[test]
fn titles_stay_text_in_every_format() {
    let title = "=1+1, <script>\"x\"</script> & co";
    let desk = desk().with("rules.play", format!("{PLAYS}{}", BATTLE.replace("a duel", &title.replace('"', "\\\""))));
    for sweep in ["", " --vary Punch=2,3", " --vary Punch=2,3 --vary Hero.Aim=50,60"] {
        let run = desk.run(&format!("ledger sim rules.play --trials 50 --json --csv out.csv --html out.html{sweep}"));
        assert_eq!(run.json()["battles"][0]["title"], title);
        let page = desk.read("out.html");
        assert!(
            page.contains("<h1>=1+1, &lt;script&gt;&quot;x&quot;&lt;/script&gt; &amp; co</h1>")
                && page.contains("<svg")
        );
        assert!(["<script", "://", "NaN"].iter().all(|text| !page.contains(text)));
        let row = csv::Reader::from_path(desk.path("out.csv")).unwrap().records().next().unwrap().unwrap();
        assert_eq!(row[0], format!("'{title}"));
    }
}

#[test]
fn wrong_usage_is_explained() {
    let desk = desk()
        .with("two.play", format!("{PLAYS}{BATTLE}{}", BATTLE.replace("a duel", "a duel again")))
        .with("none.play", PLAYS);
    for (options, message) in [
        ("none.play", "no `battle` block"),
        ("two.play --battle siege", "\"a duel again\""),
        ("two.play --replay 1", "needs one battle"),
        ("rules.play --vary Heroe.Aim=1..2", "Heroe"),
        ("rules.play --vary Punch=1..2 --replay 1", "needs one setting"),
        ("rules.play --trials 0", "whole number from 1"),
        ("rules.play --threads 0", "--threads"),
        ("rules.play --precision 0", "such as 0.1%"),
        ("rules.play --shard 0/2", "from 1 to N"),
        ("rules.play --html rules.play", "is an input"),
        ("rules.play --csv nowhere/out.csv", "its folder doesn't exist"),
    ] {
        desk.run(&format!("ledger sim {options}")).gives(2, message);
    }
    desk.ledger(&["sim", "two.play", "--battle", "a duel", "--replay", "1"]).gives(0, "won by");
}

#[test]
fn an_endless_turn_names_its_line_and_its_trial() {
    let desk = desk().with("rules.ledger", RULES.replace("  cost Actions 1\n", ""));
    desk.run("ledger sim rules.play --vary Punch=0")
        .gives(1, "rules.play:16:5")
        .gives(1, "with Punch=0")
        .gives(1, "(in trial 1)");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_what_is_known() {
    use std::process::{Command, Stdio};
    let desk = desk();
    let mut command = desk.command("ledger");
    let child = command
        .args(["sim", "rules.play", "--trials", "1000000000000", "--json"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    // Half a second of its own processor time is far more than it needs to start playing.
    let user_ticks = || {
        std::fs::read_to_string(format!("/proc/{}/stat", child.id()))
            .unwrap()
            .split(' ')
            .nth(13)
            .unwrap()
            .parse::<u32>()
    };
    for _ in (0..3000).take_while(|_| user_ticks().unwrap() < 50) {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let report = crate::desk::Run::from(child.wait_with_output().unwrap()).gives(130, "").json();
    assert!(report["interrupted"] == true && number(&report["battles"][0]["points"][0]["trials"]) > 0.0);
}
