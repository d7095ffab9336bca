//! From an ability to its kernel: tracing it, dropping what isn't used, fusing operations and giving each a row.

use super::{kernel::*, paths::walk, profile::Archetypes, profile::Profile, tracer::Traced, tracer::Tracer};
use crate::link::{Liveness, Program};
use crate::semantics::{Aimed, Engine, Field, admit};
use crate::symbolic::{Graph, Node, Value};
use crate::{format::Aim, format::Relation, math::Binary, math::Word, state::Life};

/// The most instructions, registers or costs of an ability that is traced.
const LARGEST: usize = 512;

/// The kernel of an ability for units of a profile, or why it has none.
pub(crate) fn build(program: &Program, ability: u16, profile: Profile) -> Result<Kernel, &'static str> {
    let (declared, code) = (program.ability(ability), program.code(program.ability(ability).function));
    let relation = match declared.aim {
        Aim::Itself => None,
        Aim::Living(relation) => Some(relation),
        Aim::Dead(_) | Aim::Point | Aim::Cell | Aim::Thing => return Err("it isn't aimed at a living unit"),
    };
    if code.size() > LARGEST || program.layout.damage.len() > MOST_WRITES {
        return Err("it is too large");
    } else if program.catalog.archetypes.is_empty() {
        return Err("there can be no units");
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
    let live = Liveness::new(&code.function, Some(declared), code.frame.len());
    let inputs = admit(&mut tracer, code.order(), actor, aimed);
    let ends = inputs.and_then(|inputs| walk(&mut tracer, code, &inputs, Some(&live))).is_ok();
    if !ends && (code.has_loops || !tracer.exits.iter().any(|exit| matches!(exit, Exit::Resume(_)))) {
        return Err("every order soon needs the interpreter");
    }
    let (written, mut writes) = (if ends { tracer.path.cells.clone() } else { Vec::new() }, Vec::new());
    for (who, column, old) in tracer.loads.clone() {
        if written.iter().any(|cell| cell.1 == column) {
            writes.push(Write { who, column, old: old.value, new: tracer.cell_on(&written, who, column).value });
        }
    }
    writes.sort_by_key(|write| write.who as u8);
    let guards = [Who::Actor, Who::Target].map(|who| {
        let (met, alive) = (profile.of(who), (Life::Alive as i64) << LIFE_SHIFT);
        let unexpected = i64::from(tracer.asked[who as usize].0 & !met.hooks.0) | 0xff << LIFE_SHIFT;
        match met.archetypes {
            Archetypes::One(archetype) => {
                [unexpected | 0xffff << ARCHETYPE_SHIFT, alive | i64::from(archetype) << ARCHETYPE_SHIFT]
            }
            Archetypes::None | Archetypes::Many => [unexpected, alive],
        }
    });
    let mut kernel = Kernel {
        ability,
        steps: tracer.most_steps as u64,
        work: code.work + tracer.most_work,
        rule_charges: tracer.rule_charges,
        events: tracer.events,
        relation,
        guards,
        code: Vec::new(),
        constants: vec![None; FIXED_ROWS],
        filled: Vec::new(),
        loads: tracer.loads.iter().map(|own| (own.0, own.1)).collect(),
        exits: tracer.exits,
        writes,
        actions: tracer.actions,
        outcome: tracer.path.band.shift_left(16).or(i64::from(program.stamp) << 32).value,
    };
    schedule(&mut kernel, &graph.borrow());
    let fits = kernel.writes.len() <= MOST_WRITES && kernel.actions.len() <= MOST_ACTIONS;
    if fits && kernel.constants.len() <= 256 { Ok(kernel) } else { Err("it does too much") }
}

/// The values that are read after the last operation, each with whether a whole row of it is.
fn results(kernel: &mut Kernel) -> impl Iterator<Item = (&mut Value, bool)> {
    let writes = kernel.writes.iter_mut().flat_map(|write| [&mut write.old, &mut write.new]);
    let actions = kernel.actions.iter_mut().flat_map(|action| action.words.iter_mut().chain([&mut action.is_wanted]));
    let resumptions =
        kernel.exits.iter_mut().filter_map(|exit| if let Exit::Resume(own) = exit { Some(own) } else { None });
    let resumed = resumptions.flat_map(|Resumption { regs, cells, counts, .. }| {
        regs.iter_mut().map(|reg| &mut reg.1).chain(cells.iter_mut().map(|cell| &mut cell.2)).chain(counts)
    });
    let whole = writes.chain(actions).chain([&mut kernel.outcome]).map(|value| (value, true));
    whole.chain(resumed.map(|value| (value, false)))
}

type Fused = (Op, [Value; 4]);
type Schedule = Vec<(usize, Fused)>;

/// Whether a node can flag a lane. What was folded on the strength of a product's range holds only if it does so.
fn may_turn_away(graph: &Graph<Traced>, node: usize) -> bool {
    match graph.nodes[node] {
        Node::Binary(Binary::Product | Binary::Ratio, ..) => {
            let range = graph.range(Value::Node(node));
            range.low <= -LARGEST_PRODUCT || range.high >= LARGEST_PRODUCT
        }
        Node::Other((op, _)) => matches!(op, Op::Flag),
        _ => false,
    }
}

/// The operations that the results and the flags need, last first, and how often each node is used.
fn needed(graph: &Graph<Traced>, results: &[Value], is_single: impl Fn(usize) -> bool) -> (Schedule, Vec<usize>) {
    let (mut schedule, mut uses) = (Vec::new(), vec![0; graph.nodes.len()]);
    results.iter().filter_map(|value| value.node()).for_each(|node| uses[node] += 1);
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        if uses[index] > 0 || may_turn_away(graph, index) {
            let fused = fuse(graph, node, &|value| value.node().is_some_and(&is_single));
            fused.1.iter().filter_map(|value| value.node()).for_each(|node| uses[node] += 1);
            schedule.push((index, fused));
        }
    }
    (schedule, uses)
}

fn schedule(kernel: &mut Kernel, graph: &Graph<Traced>) {
    let wanted: Vec<Value> = results(kernel).map(|result| *result.0).collect();
    let (_, uses) = needed(graph, &wanted, |_| false);
    let (schedule, mut uses_left) = needed(graph, &wanted, |node| uses[node] == 1);
    let (mut rows, mut constants) = (vec![FLAGS; graph.nodes.len()], std::mem::take(&mut kernel.constants));
    let new_row = |constants: &mut Vec<_>, constant| {
        constants.push(constant);
        constants.len() - 1
    };
    let find = |rows: &[usize], constants: &mut Vec<_>, value| match value {
        Value::Node(node) => rows[node],
        Value::Const(own) => {
            constants.iter().position(|&it| it == Some(own)).unwrap_or_else(|| new_row(constants, Some(own)))
        }
    };
    // The fewer the rows, the more of them stay in the nearest cache.
    let mut free = Vec::new();
    for (node, (op, values)) in schedule.into_iter().rev() {
        rows[node] = match op {
            Op::Fixed(row) => row,
            Op::Flag => FLAGS,
            _ => free.pop().unwrap_or_else(|| new_row(&mut constants, None)),
        };
        let operands = values.map(|value| find(&rows, &mut constants, value) as u8);
        kernel.code.extend((!matches!(op, Op::Fixed(_))).then_some(RowOp { op, to: rows[node] as u8, operands }));
        for node in values.iter().filter_map(|value| value.node()) {
            uses_left[node] -= 1;
            free.extend(Some(rows[node]).filter(|&row| uses_left[node] == 0 && row >= FIXED_ROWS));
        }
        free.extend(Some(rows[node]).filter(|&row| uses_left[node] == 0 && row >= FIXED_ROWS));
    }
    let mut filled = Vec::new();
    for (value, is_whole) in results(kernel) {
        let row = find(&rows, &mut constants, *value);
        filled.extend(Some(row).filter(|row| is_whole && constants[*row].is_some() && !filled.contains(row)));
        *value = Value::Node(row);
    }
    (kernel.constants, kernel.filled) = (constants, filled);
}

/// A node's operation, which takes in the nodes that it can do in the same pass. Sums must have no other use.
fn fuse(graph: &Graph<Traced>, node: &Node<Traced>, is_single: &impl Fn(Value) -> bool) -> Fused {
    use Value::Const;
    let binary = |value| if let Some(&Node::Binary(op, a, b)) = graph.node(value) { Some((op, a, b)) } else { None };
    // A condition, as whether the first is less than the second and the answer that it wants.
    let comparison = |test| {
        let (test, wanted) = if let Some((Binary::Xor, test, Const(1))) = binary(test) { (test, 0) } else { (test, 1) };
        if let Some((Binary::Less, a, b)) = binary(test) { (a, b, wanted) } else { (Const(0), test, wanted) }
    };
    let scaled = |value| match binary(value).filter(|_| is_single(value)) {
        Some((Binary::Times, a, Const(scale))) => (a, scale),
        _ => (value, 1),
    };
    let linear = |op, a, b, floor| {
        let ((left, left_scale), (right, right_scale)) = (scaled(a), scaled(b));
        let (a, b, scale) = match (op, b) {
            (Binary::Add, _) if left_scale != 1 => (left, b, left_scale),
            (Binary::Add, _) => (right, a, right_scale),
            (Binary::Sub, _) => (right, a, right_scale.wrapping_neg()),
            (Binary::Times, Const(scale)) => (a, Const(0), scale),
            _ => return None,
        };
        Some((Op::Linear, [a, b, Const(scale), Const(floor)]))
    };
    let of_two = |op, a, b| (op, [a, b, Const(0), Const(0)]);
    match *node {
        Node::Binary(op, a, b) => {
            let floored = match (op, binary(a).filter(|_| is_single(a)), b) {
                (Binary::Max, Some((op, a, b)), Const(floor)) => linear(op, a, b, floor),
                _ => None,
            };
            floored.or_else(|| linear(op, a, b, i64::MIN)).unwrap_or(of_two(Op::Binary(op), a, b))
        }
        Node::Compound(op, a, b) => of_two(Op::Compound(op), a, b),
        Node::Select([test, then, otherwise]) => match comparison(test) {
            (a, b, 1) => (Op::Select, [a, b, then, otherwise]),
            (a, b, _) => (Op::Select, [a, b, otherwise, then]),
        },
        Node::Other((Op::Flag, [test, flag])) => {
            let (a, b, wanted) = comparison(test);
            (Op::Flag, [a, b, flag, Const(wanted)])
        }
        Node::Other((op, [a, b])) => of_two(op, a, b),
    }
}
