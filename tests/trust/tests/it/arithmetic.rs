//! Every operation at every edge, on every engine and in the constant folder, against big integers.

use ledger_jit::{Warmup, accelerate};
use ledger_trust::print::decimal;
use ledger_vm::{internals::VectorPath, *};
use num_bigint::{BigInt, Sign};
use num_rational::BigRational;

use crate::support::{bundle, compile_with};

pub const ONE: i64 = 10_000;
const STORED: i64 = 1_000_000_000 * ONE;
pub const LIMIT: i64 = 100_000 * STORED;

/// The answers to four facts, and the result that they should give.
type Row = ([i64; 4], i64);
type Meaning = fn(BigRational, BigRational) -> BigRational;

fn root(square: BigRational) -> BigRational {
    let scaled = (square * BigInt::from(ONE * ONE)).to_integer();
    BigRational::new(scaled.max(BigInt::ZERO).sqrt(), ONE.into())
}

fn signum(a: &BigRational) -> BigRational {
    BigInt::from(a.numer().sign() as i8 - Sign::NoSign as i8).into()
}

fn abs(a: BigRational) -> BigRational {
    signum(&a) * a
}

const OPERATIONS: [(&str, Meaning); 16] = [
    ("A + B", |a, b| a + b),
    ("A - B", |a, b| a - b),
    ("A * B", |a, b| a * b),
    ("A / B", |a, b| if b == BigRational::default() { b } else { a / b }),
    ("mod(A, B)", |a, b| if b == BigRational::default() { b } else { &a - (&a / &b).floor() * b }),
    ("min(A, B)", |a, b| a.min(b)),
    ("max(A, B)", |a, b| a.max(b)),
    ("clamp(A, B, 1)", |a, b| a.max(b).min(exact(ONE))),
    ("(if A < B then 1 else if A = B then 2 else 3)", |a, b| exact((2 + a.cmp(&b) as i64) * ONE)),
    ("-A", |a, _| -a),
    ("abs(A)", |a, _| abs(a)),
    ("sign(A)", |a, _| signum(&a)),
    ("floor(A)", |a, _| a.floor()),
    ("ceil(A)", |a, _| a.ceil()),
    ("round(A)", |a, _| a.round()),
    ("sqrt(A)", |a, _| root(a)),
];

pub fn exact(raw: i64) -> BigRational {
    BigRational::new(raw.into(), ONE.into())
}

/// Cut to four places, and held within the limit of results.
pub fn held(value: BigRational) -> i64 {
    (value * BigInt::from(ONE)).to_integer().clamp((-LIMIT).into(), LIMIT.into()).try_into().unwrap()
}

/// Zero, halves, wholes, the limits, squares, and where products pass 32, 53 and 63 bits.
pub fn edges(limit: i64) -> Vec<i64> {
    let small = [1, 4_999, 5_000, ONE, 15_000, 3 * ONE, 4 * ONE - 1, 94_906_266, 1 << 31, 3_037_000_500, 1 << 32];
    let large =
        [31_622 * 31_622 * ONE - 1, STORED, STORED + 1, i64::MAX / ONE, i64::MAX / ONE + 1, LIMIT - 5_000, LIMIT];
    let sizes = small.into_iter().chain(large).filter(|&size| size <= limit);
    sizes.flat_map(|size| [size, -size]).chain([0]).collect()
}

pub fn pairs(operation: &str, left: &[i64], right: &[i64]) -> Vec<(i64, i64)> {
    let right = if operation.contains('B') { right } else { &right[..1] };
    left.iter().flat_map(|&a| right.iter().map(move |&b| (a, b))).collect()
}

/// Each engine, with a world of `count` heroes.
fn engines(text: &str, count: usize) -> Vec<(String, World)> {
    let (bundle, plain) = (bundle(text), Bundle::load(&compile_with(text, false)).unwrap());
    let world = |bundle: &Bundle, prepare: &dyn Fn(&mut World)| {
        let mut world = World::new(bundle, 0);
        (0..count).for_each(|_| drop(world.make(bundle.archetype("Hero").unwrap()).finish()));
        prepare(&mut world);
        world
    };
    let native = accelerate(&bundle, Warmup::AtOnce);
    let singly = [("interpreter", &bundle), ("unoptimised", &plain), ("JIT", &native)];
    let mut engines = Vec::from(singly.map(|(name, bundle)| (name.to_owned(), world(bundle, &|_| {}))));
    engines.extend(
        VectorPath::available()
            .map(|path| (format!("lanes, {path:?}"), world(&bundle, &|it| it.set_vector_path(path)))),
    );
    engines
}

/// A result is too wide for a stat, so it comes back in two.
pub const SPLIT: i64 = 100_000;

/// Has a hero work out `expression` for each row of facts, and gives the results.
fn calculate(world: &mut World, ability: &str, rows: &[[i64; 4]], in_lanes: bool) -> Vec<i64> {
    let (bundle, heroes): (_, Vec<UnitId>) = (world.bundle().clone(), world.units().take(rows.len()).collect());
    let columns: Vec<Vec<Number>> =
        (0..4).map(|at| rows.iter().map(|row| Number::from_raw(row[at])).collect()).collect();
    // A batch of one runs as a single order.
    let size = if in_lanes { rows.len() } else { 1 };
    for start in (0..rows.len()).step_by(size) {
        let batch = Batch::new(bundle.ability(ability).unwrap(), &heroes[start..][..size]);
        let facts = bundle.all().zip(&columns);
        let batch = facts.fold(batch, |batch, (fact, column)| batch.with_fact(fact, &column[start..][..size]));
        world.order_batch(&batch, &mut Vec::new()).unwrap();
    }
    let read = |hero, stat| world.stat(hero, bundle.stat(stat).unwrap()).unwrap().raw();
    heroes.iter().map(|&hero| read(hero, "High") * SPLIT + read(hero, "Low")).collect()
}

/// Rules with an ability for each expression of the facts `P`, `Q`, `R` and `S`.
fn rules(metric: &str, expressions: &[&str]) -> String {
    let mut text = format!("metric {metric}\nfact P Q R S\nstat High\nstat Low\n");
    for (index, expression) in expressions.iter().enumerate() {
        let facts = ["P", "Q", "R", "S"].map(|fact| format!("  let {fact} = fact({fact}, holder, holder)\n")).concat();
        text += &format!("ability Case{index}\n{facts}  let result = {expression}\n  let high = result / {SPLIT}\n");
        text += &format!("  set holder.High = high\n  set holder.Low = result - high * {SPLIT}\n");
    }
    text + "archetype Hero\n" + &crate::support::lines(expressions.len(), |index| format!("  grants Case{index}"))
}

/// What the interpreter makes of an expression, for each row of facts.
pub fn interpret(expression: &str, rows: &[[i64; 4]]) -> Vec<i64> {
    calculate(&mut engines(&rules("euclidean", &[expression]), rows.len())[0].1, "Case0", rows, false)
}

/// Requires these results of every engine.
pub fn check(metric: &str, cases: &[(String, Vec<Row>)]) {
    let text = rules(metric, &Vec::from_iter(cases.iter().map(|case| case.0.as_str())));
    for (engine, mut world) in engines(&text, cases.iter().map(|case| case.1.len()).max().unwrap()) {
        for (index, (expression, rows)) in cases.iter().enumerate() {
            let (facts, earlier): (Vec<_>, _) = (rows.iter().map(|row| row.0).collect(), world.orders_in_kernels());
            let in_lanes = engine.starts_with("lanes");
            let results = calculate(&mut world, &format!("Case{index}"), &facts, in_lanes);
            for ((facts, expected), found) in rows.iter().zip(results) {
                assert_eq!(found, *expected, "{engine}: {expression} of {facts:?}");
            }
            assert_eq!(world.orders_in_kernels() > earlier, in_lanes, "{engine}: {expression}");
        }
    }
}

fn substitute(operation: &str, a: &str, b: &str) -> String {
    operation.replace('A', &format!("({a})")).replace('B', &format!("({b})"))
}

#[test]
fn operations_on_the_widest_results() {
    let case = |(operation, meaning): (&str, Meaning)| {
        let row =
            |(a, b): (i64, i64)| ([a / SPLIT, a % SPLIT, b / SPLIT, b % SPLIT], held(meaning(exact(a), exact(b))));
        let rows = pairs(operation, &edges(LIMIT), &edges(LIMIT)).into_iter().map(row).collect();
        (substitute(operation, &format!("P * {SPLIT} + Q"), &format!("R * {SPLIT} + S")), rows)
    };
    check("euclidean", &OPERATIONS.map(case));
}

/// Kernels leave out the checks that the ranges of their operands make needless.
#[test]
fn operations_on_narrow_whole_and_constant_operands() {
    let mut cases = Vec::new();
    for (operation, meaning) in OPERATIONS {
        let mut add = |a: (&str, fn(i64) -> i64), b: &str, right: &[i64]| {
            let row = |(p, q): (i64, i64)| ([p, q, 0, 0], held(meaning(exact(a.1(p)), exact(q))));
            cases.push((
                substitute(operation, a.0, b),
                pairs(operation, &edges(STORED), right).into_iter().map(row).collect(),
            ));
        };
        add(("P", |p| p), "Q", &edges(STORED));
        if operation.contains(['*', '/']) || operation.contains("mod") {
            add(("floor(P)", |p| p.div_euclid(ONE) * ONE), "Q", &edges(STORED));
            add(("clamp(P, 0, 300000)", |p| p.clamp(0, 300_000 * ONE)), "Q", &edges(STORED));
            for constant in [1, 5_000, -ONE, 3 * ONE, 15_001, STORED] {
                add(("P", |p| p), &decimal(constant), &[constant]);
            }
        }
    }
    check("euclidean", &cases);
}

#[test]
fn distances_in_each_metric() {
    const EDGE: i64 = 100_000 * ONE;
    let metrics: [(&str, Meaning); 4] = [
        ("euclidean", |x, y| root(&x * &x + &y * &y)),
        ("chebyshev", |x, y| abs(x).max(abs(y))),
        ("manhattan", |x, y| abs(x) + abs(y)),
        ("hex", |x, y| (abs(&x + &y) + abs(x) + abs(y)) / BigInt::from(2)),
    ];
    // The last two are the legs of a triangle whose long side's square is one short of a square, past what a double holds.
    let along = [0, 1, -3 * ONE, 4 * ONE, -EDGE, EDGE + 1, 40_000, 800_000_000];
    let points = pairs("B", &along, &along);
    for (metric, meaning) in metrics {
        let gap = |a: i64, b: i64| exact(a.clamp(-EDGE, EDGE) - b.clamp(-EDGE, EDGE));
        let ends = [(0, 0), (-EDGE, -EDGE), (EDGE, -EDGE), (1, -1)];
        let rows =
            points.iter().flat_map(|&(p, q)| ends.map(|(r, s)| ([p, q, r, s], held(meaning(gap(p, r), gap(q, s))))));
        let rows: Vec<_> = rows.collect();
        check(metric, &[("distance(point(P, Q), point(R, S))".to_owned(), rows.clone())]);

        // A query's `within` takes no root, and must draw the line in the same place.
        let rules = "ability Look\n  set holder.Seen = count(unit u within holder.Seen of holder.Far where u = holder)";
        let (mut world, hero) = crate::support::hero(&format!(
            "metric {metric}\nstat Seen\nlink Far\n{rules}\narchetype Hero\n  grants Look"
        ));
        let bundle = world.bundle().clone();
        let (seen, far) =
            (bundle.stat("Seen").unwrap(), world.make(bundle.archetype("Hero").unwrap()).finish().unwrap());
        world.set_link(hero, bundle.link("Far").unwrap(), Some(far)).unwrap();
        for (row, distance) in rows {
            let [p, q, r, s] = row.map(Number::from_raw);
            world.set_place(hero, Point::new(p, q)).and(world.set_place(far, Point::new(r, s))).unwrap();
            for (range, count) in [(distance, 1), (distance - 1, 0)] {
                world.set_base(hero, seen, Number::from_raw(range)).unwrap();
                assert_eq!(crate::support::act(&mut world, hero, "Look"), None);
                assert_eq!(world.stat(hero, seen), Ok(count.into()), "{metric}: {row:?} within {range}");
            }
        }
    }
}

#[test]
fn the_constant_folder() {
    let literal = |raw: i64| format!("{} * {SPLIT} + {}", decimal(raw / SPLIT), decimal(raw % SPLIT));
    let edges = edges(LIMIT);
    let named: String =
        edges.iter().enumerate().map(|(index, &raw)| format!("const E{index} = {}\n", literal(raw))).collect();
    let name = |raw: i64| format!("E{}", edges.iter().position(|&edge| edge == raw).unwrap());
    for (operation, meaning) in OPERATIONS.into_iter().filter(|operation| !operation.0.contains("if")) {
        let mut pairs = pairs(operation, &edges, &edges);
        pairs.retain(|&(_, b)| b != 0 || !(operation.contains('/') || operation.contains("mod")));
        let line = |index: usize| {
            format!("const C{index} = {}", substitute(operation, &name(pairs[index].0), &name(pairs[index].1)))
        };
        let bundle = bundle(&(named.clone() + &crate::support::lines(pairs.len(), line)));
        let found: Vec<i64> = bundle.catalog().constants[edges.len()..].iter().map(|constant| constant.1).collect();
        let expected: Vec<i64> = pairs.iter().map(|&(a, b)| held(meaning(exact(a), exact(b)))).collect();
        assert_eq!(found, expected, "{operation}");
    }
}
