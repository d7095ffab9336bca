//! Maps as people save them, and the facts that they answer.

use ledger_vm::{Map, MapFact, Number, Point, World};

use crate::skirmish::compile;

const NO_PATH: i64 = 1_000_000_000;

fn asker(metric: &str, answers: &MapFact) -> impl Fn([i32; 2], [i32; 2]) -> i64 + use<> {
    let bundle = compile(&format!("metric {metric}\nfact Asked\n"));
    let (mut world, fact) = (World::new(&bundle, 0), bundle.fact("Asked").unwrap());
    world.set_map_fact(fact, answers).unwrap();
    move |[x, y], [u, v]| world.fact_at(fact, Point::new(x, y), Point::new(u, v)).unwrap().whole()
}

#[test]
fn a_map_reads_alike_however_it_was_saved() {
    let cells = |text| {
        let map = Map::parse(text).unwrap();
        (map.width(), map.height(), [[2, 0], [0, 1], [2, 1], [3, 0]].map(|[x, y]| map.get(x, y)))
    };
    for text in ["..#\né", "..#\r\né\r\n", "..#\ré\r", "\u{feff}..#\né\n", "..#  \né\t\n\n \n"] {
        assert_eq!(cells(text), (3, 2, [Some('#'), Some('é'), Some(' '), None]), "{text:?}");
    }
}

#[test]
fn a_mistake_names_its_row_and_column() {
    assert!(Map::parse("...\n.é\t.").unwrap_err().to_string().contains("row 2, column 3"));
    assert!(Map::parse(" \n").is_err());
    let side = |size| Map::parse(&format!("{}\n", ".".repeat(size)).repeat(1024));
    assert!(side(1024).is_ok() && side(1025).is_err());
}

#[test]
fn a_path_goes_by_the_metric() {
    let answers = Map::parse("...\n.#.\n...").unwrap().path("#");
    let lengths = ["manhattan", "chebyshev", "hex"].map(|metric| asker(metric, &answers)([0, 2], [2, 0]));
    assert_eq!(lengths, [4, 4, 3]);
    let steps = asker("chebyshev", &answers);
    assert_eq!([steps([1, 1], [0, 1]), steps([0, 1], [1, 1]), steps([0, 0], [3, 0])], [1, NO_PATH, NO_PATH]);
}

#[test]
fn paths_on_a_large_map_stay_right_however_many_are_asked() {
    // Every other row is a wall with a gap at alternate ends, so there is one winding way.
    let row = |y: usize| match y % 4 {
        1 => "#".repeat(199) + ".\n",
        3 => ".".to_owned() + &"#".repeat(199) + "\n",
        _ => ".".repeat(200) + "\n",
    };
    let steps = asker("manhattan", &Map::parse(&(0..200).map(row).collect::<String>()).unwrap().path("#"));
    let along = |[x, y]: [i32; 2]| i64::from(y / 2 * 201 + if y % 4 == 0 { x } else { 199 - x });
    for at in (0..300).chain(0..20) {
        let (from, to) = ([at * 37 % 200, at * 13 % 100 * 2], [at * 91 % 200, at * 7 % 100 * 2]);
        assert_eq!(steps(from, to), (along(from) - along(to)).abs(), "{from:?} to {to:?}");
    }
}

#[test]
fn sight_grazes_a_corner_and_cover_faces_the_shooter() {
    let map = Map::parse(".#.\n#..\n..c").unwrap();
    let sight = asker("euclidean", &map.sight("#"));
    assert_eq!(
        [sight([0, 0], [2, 2]), sight([0, 0], [2, 0]), sight([0, 0], [1, 0]), sight([0, 0], [2, 1])],
        [1, 0, 1, 0]
    );
    let cover = asker("euclidean", &map.cover(&[('c', Number::ONE), ('#', 2.into())]));
    assert_eq!([cover([0, 0], [1, 1]), cover([2, 1], [1, 2]), cover([2, 2], [1, 2])], [2, 1, 0]);
}

#[test]
fn a_path_follows_a_reload_to_another_metric() {
    let [first, second] = ["manhattan", "chebyshev"].map(|metric| compile(&format!("metric {metric}\nfact Path")));
    let mut world = World::new(&first, 0);
    world.set_map_fact(first.fact("Path").unwrap(), &Map::parse("...\n...\n...").unwrap().path("#")).unwrap();
    world.reload(&second).unwrap();
    assert_eq!(world.fact_at(second.fact("Path").unwrap(), Point::new(0, 0), Point::new(2, 2)), Ok(2.into()));
}
