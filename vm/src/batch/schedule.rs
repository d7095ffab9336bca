//! Lays a kernel out for the lane interpreter: only the ops that are used, in as few rows of lanes as will do.

use super::fusion::{Comparison, Graph, Linear, Term};
use super::kernel::{Binary, Kernel, Op, Unary, Value, Who, Write};

/// An index into the rows of a [`Lanes`](super::lanes::Lanes).
pub(super) type Row = u8;

// The rows that are filled before any step runs.
/// Not 0 for a lane that has to run alone.
pub(super) const TURNED_AWAY: Row = 0;
pub(super) const STREAM: Row = 1;
/// The actor's and the target's.
pub(super) const PLACES: [Row; 2] = [2, 3];
const FIXED_ROWS: usize = 4;
/// Stands for that row among the kernel's ops, none of which has so many probes.
const IS_TURNED_AWAY: Op = Op::Probe(u16::MAX);

/// In place of a verdict: the order must be run by the interpreter.
pub(super) const ALONE: i64 = 0xffff;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Row(Row),
    Const(i64),
}

/// One pass over the lanes. Its operands are first the kernel's terms, and then rows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step<Operand = Source> {
    Fill(i64),
    Traits(Who),
    Cell(Who, u16),
    Fact(u16),
    Probe(u16),
    Unary(Unary, Operand),
    Binary(Binary, [Operand; 2]),
    /// `max(floor, operands[0] × scale + operands[1])`.
    Linear {
        operands: [Operand; 2],
        scale: i64,
        floor: i64,
    },
    /// The third if the first is less than the second, else the fourth.
    Select([Operand; 4]),
    /// Its offset and its size.
    Draw([Operand; 2]),
}

impl Step<Term> {
    /// `None` for an op that needs no step.
    fn of(graph: &Graph<'_>, value: Value) -> Option<Self> {
        let Linear { core, scale, offset, floor, ops } = graph.linear(value);
        let terms = |operands: [Value; 2]| operands.map(|operand| graph.term(operand));
        Some(match graph.op(value) {
            _ if ops > 1 => Self::Linear { operands: [graph.term(core), offset], scale, floor },
            Op::Const(_) | Op::Place(_) | IS_TURNED_AWAY => return None,
            Op::Register(_) | Op::PlaceOf(_) | Op::CellOf(..) => unreachable!("only spans have these"),
            Op::Traits(who) => Self::Traits(who),
            Op::Cell(who, column) => Self::Cell(who, column),
            Op::Fact(index) => Self::Fact(index),
            Op::Probe(index) => Self::Probe(index),
            Op::Unary(op, a) => Self::Unary(op, graph.term(a)),
            Op::Binary(op, a, b) => Self::Binary(op, terms([a, b])),
            Op::Select(test, a, b) => {
                let Comparison { left, right, when_less } = graph.comparison(test);
                let [a, b] = terms(if when_less { [a, b] } else { [b, a] });
                Self::Select([left, right, a, b])
            }
            Op::Draw(offset, size) => Self::Draw(terms([offset, size])),
        })
    }

    fn map<T>(self, mut convert: impl FnMut(Term) -> T) -> Step<T> {
        match self {
            Self::Fill(value) => Step::Fill(value),
            Self::Traits(who) => Step::Traits(who),
            Self::Cell(who, column) => Step::Cell(who, column),
            Self::Fact(index) => Step::Fact(index),
            Self::Probe(index) => Step::Probe(index),
            Self::Unary(op, a) => Step::Unary(op, convert(a)),
            Self::Binary(op, operands) => Step::Binary(op, operands.map(convert)),
            Self::Linear { operands, scale, floor } => Step::Linear { operands: operands.map(convert), scale, floor },
            Self::Select(operands) => Step::Select(operands.map(convert)),
            Self::Draw(operands) => Step::Draw(operands.map(convert)),
        }
    }

    /// The indexes of the ops that it reads.
    fn inputs(self) -> Vec<usize> {
        let mut inputs = Vec::new();
        self.map(|term| inputs.extend(if let Term::Op(value) = term { Some(usize::from(value)) } else { None }));
        inputs
    }
}

#[derive(Debug)]
pub(super) struct Schedule {
    /// Each step, with the row that it fills. That is never one that it reads.
    pub steps: Vec<(Row, Step)>,
    pub rows: usize,
    /// The verdict, a refusal or [`ALONE`].
    pub result: Row,
    /// For each of the kernel's writes, the rows of its old and new values.
    pub writes: Vec<(Row, Row)>,
    pub cooldown: Option<Row>,
    /// Whether some column is among the writes of both the actor and the target.
    pub shares_columns: bool,
}

impl Schedule {
    /// `None` if it needs more rows than can be named.
    pub fn new(kernel: &Kernel) -> Option<Self> {
        let mut ops = kernel.ops.clone();
        // One chain of selects gives each lane's result, in the order that `Kernel` states.
        let (alone, turned_away) = (push(&mut ops, Op::Const(ALONE)), push(&mut ops, IS_TURNED_AWAY));
        let mut result = push_select(&mut ops, kernel.hard, alone, kernel.verdict);
        for &(passes, refusal) in kernel.checks.iter().rev() {
            let refusal = push(&mut ops, Op::Const(refusal.into()));
            result = push_select(&mut ops, passes, result, refusal);
        }
        result = push_select(&mut ops, kernel.barred, alone, result);
        result = push_select(&mut ops, turned_away, alone, result);

        let written = kernel.writes.iter().flat_map(|write| [write.old, write.new]);
        let outputs: Vec<Value> = written.chain(kernel.cooldown.map(|(amount, _)| amount)).chain([result]).collect();
        let graph = Graph::new(&ops, outputs.iter().copied());
        let (mut steps, mut last_use) = (vec![None; ops.len()], vec![None; ops.len()]);
        outputs.iter().for_each(|&output| last_use[usize::from(output)] = Some(usize::MAX));
        for at in (0..ops.len()).rev() {
            steps[at] = last_use[at].and_then(|_| Step::of(&graph, at as Value));
            for input in steps[at].into_iter().flat_map(Step::inputs) {
                last_use[input].get_or_insert(at);
            }
        }

        let is_shared = |a: &Write| kernel.writes.iter().any(|b| a.column == b.column && a.who != b.who);
        let shares_columns = kernel.writes.iter().any(is_shared);
        let mut schedule =
            Self { steps: Vec::new(), rows: FIXED_ROWS, result: 0, writes: Vec::new(), cooldown: None, shares_columns };
        let (mut sources, mut free) = (Vec::with_capacity(ops.len()), Vec::new());
        for (at, step) in steps.into_iter().enumerate() {
            let source = |term| match term {
                Term::Op(value) => sources[usize::from(value)],
                Term::Const(constant) => Source::Const(constant),
            };
            sources.push(match (step, ops[at]) {
                (Some(step), _) => Source::Row(schedule.add(step.map(source), free.pop())?),
                (_, Op::Const(constant)) => Source::Const(constant),
                (_, Op::Place(who)) => Source::Row(PLACES[who as usize]),
                // That one, or an op that nothing reads.
                _ => Source::Row(TURNED_AWAY),
            });
            for input in step.into_iter().flat_map(Step::inputs).filter(|&input| last_use[input] == Some(at)) {
                if let Source::Row(row) = sources[input]
                    && usize::from(row) >= FIXED_ROWS
                    && !free.contains(&row)
                {
                    free.push(row);
                }
            }
        }
        let mut row_of = |value: Value| match sources[usize::from(value)] {
            Source::Row(row) => Some(row),
            Source::Const(constant) => schedule.add(Step::Fill(constant), None),
        };
        let writes =
            kernel.writes.iter().map(|write| row_of(write.old).zip(row_of(write.new))).collect::<Option<_>>()?;
        let cooldown = kernel.cooldown.map_or(Some(None), |(amount, _)| row_of(amount).map(Some))?;
        let result = row_of(result)?;
        Some(Self { result, writes, cooldown, ..schedule })
    }

    fn add(&mut self, step: Step, free: Option<Row>) -> Option<Row> {
        let row = free.or_else(|| self.rows.try_into().ok())?;
        self.rows = self.rows.max(usize::from(row) + 1);
        self.steps.push((row, step));
        Some(row)
    }
}

fn push_select(ops: &mut Vec<Op>, test: Value, a: Value, b: Value) -> Value {
    match ops[usize::from(test)] {
        Op::Const(0) => b,
        Op::Const(_) => a,
        _ => push(ops, Op::Select(test, a, b)),
    }
}

fn push(ops: &mut Vec<Op>, op: Op) -> Value {
    ops.push(op);
    (ops.len() - 1) as Value
}
