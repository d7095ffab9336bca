//! From an ability to its kernel: tracing it, dropping what isn't used, fusing steps and giving each a row.

use arrayvec::ArrayVec;

use super::{
    kernel::{ALONE, Action, Exit, FIXED_ROWS, FLAGS, Input, Kernel, LARGEST_PRODUCT, MOST_WRITES, Step, Who, Write},
    paths::walk,
    profile::{Archetypes, Profile},
    tracer::{Sym, Tracer},
};
use crate::{
    format::{Aim, Relation},
    link::{Liveness, Program, Uses},
    math::{Binary, Range, Word},
    semantics::{Aimed, Engine, Field, admit},
    state::Life,
    symbolic::{Graph, Node, Value},
};

/// The most instructions, registers or costs of an ability that is traced.
const LARGEST: usize = 512;

/// The kernel of an ability for units of a profile, or why it has none.
pub(crate) fn build(program: &Program, ability: u16, profile: Profile) -> Result<Kernel, &'static str> {
    let (declared, code) = (program.ability(ability), program.code(program.ability(ability).function));
    let relation = match declared.aim {
        Aim::Itself => None,
        Aim::Living(relation) => Some(relation),
        Aim::Dead(_) | Aim::Point => return Err("it isn't aimed at a living unit"),
    };
    let (registers, pools) = (code.frame.len(), program.layout.damage.len());
    if code.function.code.len().max(registers).max(declared.costs.len()) > LARGEST || pools > MOST_WRITES {
        return Err("it is too large");
    }
    let graph = Graph::new(Some(LARGEST_PRODUCT));
    let mut tracer = Tracer::new(&graph, program, profile, ability);
    let ([actor, target], mut aimed) = (tracer.units, Aimed::nothing());
    if let Some(relation) = relation {
        // The headers' guard sees to the relation.
        let is_related = relation.between(tracer.read(actor, Field::Side), tracer.read(target, Field::Side));
        graph.borrow_mut().assume(is_related.value);
        aimed = Aimed::unit(target);
        if relation != Relation::Enemy {
            tracer.flag(actor.is(target), ALONE);
        }
    }
    let live = Liveness::new(&code.function, Some(declared), registers, Uses::All, |_| true);
    let inputs = admit(&mut tracer, code.order(), actor, aimed);
    let ends = inputs.and_then(|inputs| walk(&mut tracer, code, &inputs, Some(&live))).is_ok();
    if !ends && (code.has_loops || !tracer.exits.iter().any(|exit| matches!(exit, Exit::Resume(_)))) {
        return Err("every order soon needs the interpreter");
    }
    let (writes, actions, outcome) = outputs(&mut tracer, ends).ok_or("it writes too many pools")?;
    let guards = [Who::Actor, Who::Target].map(|who| {
        let (met, alive) = (profile.of(who), (Life::Alive as i64) << 48);
        let unexpected = i64::from(tracer.asked[who as usize].0 & !met.hooks.0) | 0xff << 48;
        match met.archetypes {
            Archetypes::One(archetype) => [unexpected | 0xffff << 32, alive | i64::from(archetype) << 32],
            Archetypes::None | Archetypes::Many => [unexpected, alive],
        }
    });
    let (steps, loads) = (tracer.most_steps as u64, tracer.loads.iter().map(|own| (own.0, own.1)).collect());
    let (exits, code, rows) = (tracer.exits, Vec::new(), Vec::new());
    let mut kernel = Kernel {
        ability,
        steps,
        relation,
        guards,
        code,
        rows,
        row_count: FIXED_ROWS,
        loads,
        exits,
        writes,
        actions,
        outcome,
    };
    schedule(&mut kernel, &graph.into_inner());
    Ok(kernel)
}

/// What the lanes that reach the end commit.
fn outputs(tracer: &mut Tracer<'_, '_>, ends: bool) -> Option<(Vec<Write>, Vec<Action>, Value)> {
    let in_row = |tracer: &Tracer<'_, '_>, value| match value {
        Value::Const(value) => tracer.input(Input::Fill(value), Range::ANY).value,
        Value::Node(_) => value,
    };
    let (written, mut writes) = (if ends { tracer.path.cells.clone() } else { Vec::new() }, Vec::new());
    for (who, column, old) in tracer.loads.clone().into_iter().filter(|own| written.iter().any(|cell| cell.1 == own.1))
    {
        let new = tracer.cell_on(&written, who, column).value;
        writes.push(Write { who, column, old: old.value, new: in_row(tracer, new) });
    }
    writes.sort_by_key(|write| write.who as u8);
    let action = |own: &Action| Action {
        is_wanted: in_row(tracer, own.is_wanted),
        words: own.words.map(|word| in_row(tracer, word)),
        ..*own
    };
    let outcome: Sym<'_> = tracer.path.band.shift_left(16).or(i64::from(tracer.program.stamp) << 32);
    (writes.len() <= MOST_WRITES)
        .then(|| (writes, tracer.actions.iter().map(action).collect(), in_row(tracer, outcome.value)))
}

impl Step {
    fn operands(self) -> ArrayVec<Value, 4> {
        match self {
            Self::Input(Input::Fact(.., value) | Input::Flag(value, _)) => [value].into_iter().collect(),
            Self::Input(Input::Draw(pair)) | Self::Binary(_, pair) | Self::Compound(_, pair) => {
                pair.into_iter().collect()
            }
            Self::Linear { operands, .. } | Self::Flag { operands, .. } => operands.into_iter().collect(),
            Self::Select(operands) => operands.into(),
            Self::Input(_) => ArrayVec::new(),
        }
    }
}

fn results(kernel: &Kernel) -> Vec<Value> {
    let mut values = vec![kernel.outcome];
    values.extend(kernel.writes.iter().flat_map(|write| [write.old, write.new]));
    values.extend(kernel.actions.iter().flat_map(|action| action.words.into_iter().chain([action.is_wanted])));
    for exit in &kernel.exits {
        if let Exit::Resume(own) = exit {
            values
                .extend(own.regs.iter().map(|reg| reg.1).chain(own.cells.iter().map(|cell| cell.2)).chain(own.counts));
        }
    }
    values
}

/// The steps that the results and the flags need, last first, and how often each node is used.
fn needed(
    graph: &Graph<Input>,
    results: &[Value],
    is_single: impl Fn(Value) -> bool,
) -> (Vec<(usize, Step)>, Vec<usize>) {
    let (mut steps, mut uses) = (Vec::new(), vec![0; graph.nodes.len()]);
    let count = |uses: &mut [usize], values: &[Value]| {
        values.iter().for_each(|&value| {
            if let Value::Node(node) = value {
                uses[node] += 1
            }
        });
    };
    count(&mut uses, results);
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        if uses[index] > 0 || matches!(node, Node::Other(Input::Flag(..))) {
            let step = fuse(graph, node, &is_single);
            count(&mut uses, &step.operands());
            steps.push((index, step));
        }
    }
    (steps, uses)
}

fn schedule(kernel: &mut Kernel, graph: &Graph<Input>) {
    let results = results(kernel);
    let (_, uses) = needed(graph, &results, |_| false);
    let (steps, mut uses_left) = needed(graph, &results, |value| matches!(value, Value::Node(node) if uses[node] == 1));
    // The fewer the rows, the more of them stay in the nearest cache.
    let mut free = Vec::new();
    kernel.rows = vec![FLAGS; graph.nodes.len()];
    for (node, step) in steps.into_iter().rev() {
        kernel.rows[node] = match step {
            Step::Input(Input::Fixed(row)) => row,
            Step::Flag { .. } => FLAGS,
            _ => free.pop().unwrap_or_else(|| {
                kernel.row_count += 1;
                kernel.row_count - 1
            }),
        };
        if !matches!(step, Step::Input(Input::Fixed(_))) {
            kernel.code.push((kernel.rows[node], step));
        }
        for value in step.operands() {
            let Value::Node(node) = value else { continue };
            uses_left[node] -= 1;
            free.extend(Some(kernel.rows[node]).filter(|&row| uses_left[node] == 0 && row >= FIXED_ROWS));
        }
    }
}

/// A node's step, which takes in the nodes that it can do in the same pass. Sums must have no other use.
fn fuse(graph: &Graph<Input>, node: &Node<Input>, is_single: &impl Fn(Value) -> bool) -> Step {
    let binary = |value| if let Some(&Node::Binary(op, a, b)) = graph.node(value) { Some((op, a, b)) } else { None };
    // A condition, as whether the first is less than the second and the answer that it wants.
    let comparison = |test| {
        let (test, wanted) =
            if let Some((Binary::Xor, test, Value::Const(1))) = binary(test) { (test, false) } else { (test, true) };
        (if let Some((Binary::Less, a, b)) = binary(test) { [a, b] } else { [Value::Const(0), test] }, wanted)
    };
    let scaled = |value| match binary(value).filter(|_| is_single(value)) {
        Some((Binary::Times, a, Value::Const(scale))) => (a, scale),
        _ => (value, 1),
    };
    let linear = |op, a, b, floor| {
        let ((left, left_scale), (right, right_scale)) = (scaled(a), scaled(b));
        let (operands, scale) = match (op, b) {
            (Binary::Add, _) if left_scale != 1 => ([left, b], left_scale),
            (Binary::Add, _) => ([right, a], right_scale),
            (Binary::Sub, _) => ([right, a], right_scale.wrapping_neg()),
            (Binary::Times, Value::Const(scale)) => ([a, Value::Const(0)], scale),
            _ => return None,
        };
        Some(Step::Linear { operands, scale, floor })
    };
    match *node {
        Node::Binary(op, a, b) => {
            let floored = match (op, binary(a).filter(|_| is_single(a)), b) {
                (Binary::Max, Some((op, a, b)), Value::Const(floor)) => linear(op, a, b, floor),
                _ => None,
            };
            floored.or_else(|| linear(op, a, b, i64::MIN)).unwrap_or(Step::Binary(op, [a, b]))
        }
        Node::Compound(op, a, b) => Step::Compound(op, [a, b]),
        Node::Select([test, then, otherwise]) => match comparison(test) {
            ([a, b], true) => Step::Select([a, b, then, otherwise]),
            ([a, b], false) => Step::Select([a, b, otherwise, then]),
        },
        Node::Other(Input::Flag(test, flag)) => {
            let (operands, wanted) = comparison(test);
            Step::Flag { operands, wanted, flag }
        }
        Node::Other(input) => Step::Input(input),
    }
}
