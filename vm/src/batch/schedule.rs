//! Lays a kernel out for the lane interpreter: only the ops that are used, in as few rows of lanes as will do.

use super::kernel::{Binary, Kernel, Op, Unary, Value, Who};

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

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Fill(i64),
    Traits(Who),
    Cell(Who, u16),
    Fact(u16),
    Probe(u16),
    Unary(Unary, Row),
    Binary(Binary, Source, Source),
    Select(Row, Source, Source),
    Draw(Source, Source),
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
        let mut last_use = vec![None; ops.len()];
        outputs.iter().for_each(|&output| last_use[usize::from(output)] = Some(usize::MAX));
        for (at, op) in ops.iter().enumerate().rev() {
            for operand in op.operands().filter(|_| last_use[at].is_some()).collect::<Vec<_>>() {
                last_use[usize::from(operand)].get_or_insert(at);
            }
        }

        let mut schedule = Self { steps: Vec::new(), rows: FIXED_ROWS, result: 0, writes: Vec::new(), cooldown: None };
        let (mut sources, mut free) = (Vec::with_capacity(ops.len()), Vec::new());
        for (at, &op) in ops.iter().enumerate() {
            let source = |value: Value| sources[usize::from(value)];
            let row = |value: Value| if let Source::Row(row) = source(value) { Some(row) } else { None };
            let placed = match op {
                Op::Const(value) => Err(Source::Const(value)),
                _ if last_use[at].is_none() => Err(Source::Const(0)),
                Op::Place(who) => Err(Source::Row(PLACES[who as usize])),
                Op::Traits(who) => Ok(Step::Traits(who)),
                Op::Register(_) | Op::PlaceOf(_) | Op::CellOf(..) => return None,
                IS_TURNED_AWAY => Err(Source::Row(TURNED_AWAY)),
                Op::Cell(who, column) => Ok(Step::Cell(who, column)),
                Op::Fact(index) => Ok(Step::Fact(index)),
                Op::Probe(index) => Ok(Step::Probe(index)),
                Op::Unary(op, a) => Ok(Step::Unary(op, row(a)?)),
                Op::Binary(op, a, b) => Ok(Step::Binary(op, source(a), source(b))),
                Op::Select(test, a, b) => Ok(Step::Select(row(test)?, source(a), source(b))),
                Op::Draw(offset, size) => Ok(Step::Draw(source(offset), source(size))),
            };
            let placed = match placed {
                Ok(step) => Source::Row(schedule.add(step, free.pop())?),
                Err(source) => source,
            };
            for row in op.operands().filter(|&operand| last_use[usize::from(operand)] == Some(at)).filter_map(row) {
                if usize::from(row) >= FIXED_ROWS && !free.contains(&row) {
                    free.push(row);
                }
            }
            sources.push(placed);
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
