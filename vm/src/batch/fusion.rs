//! Finds the runs of ops that an interpreter can do in one step.

use super::kernel::{Binary, Op, Value};

/// An operand of a fused step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Op(Value),
    Const(i64),
}

/// A value as `max(floor, core × scale + offset)`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Linear {
    pub core: Value,
    pub scale: i64,
    pub offset: Term,
    pub floor: i64,
    /// How many ops it stands for, beside the core.
    pub ops: usize,
}

/// A test as a comparison: it holds when `left < right` is `when_less`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Comparison {
    pub left: Term,
    pub right: Term,
    pub when_less: bool,
}

/// Ops, and how often each is used in computing some results.
pub(super) struct Graph<'a> {
    pub ops: &'a [Op],
    pub uses: Vec<usize>,
}

impl<'a> Graph<'a> {
    /// A result counts as two uses. So does an operand of a comparison that is used twice, since a comparison is made
    /// anew for each use.
    pub fn new(ops: &'a [Op], results: impl Iterator<Item = Value>) -> Self {
        let mut uses = vec![0; ops.len()];
        results.for_each(|result| uses[usize::from(result)] = 2);
        for (index, op) in ops.iter().enumerate().rev() {
            let count =
                uses[index].min(if matches!(op, Op::Binary(Binary::Less | Binary::AtMost, ..)) { 2 } else { 1 });
            op.operands().for_each(|operand| uses[usize::from(operand)] += count);
        }
        Self { ops, uses }
    }

    pub fn op(&self, value: Value) -> Op {
        self.ops[usize::from(value)]
    }

    pub fn term(&self, value: Value) -> Term {
        if let Op::Const(constant) = self.op(value) { Term::Const(constant) } else { Term::Op(value) }
    }

    /// Whether an op can be a part of its only user's step.
    pub fn is_absorbed(&self, value: Value) -> bool {
        self.op(value).operands().next().is_some() && self.uses[usize::from(value)] == 1
    }

    /// No test is negative.
    pub fn comparison(&self, test: Value) -> Comparison {
        let (left, right, when_less) = match self.op(test) {
            Op::Binary(Binary::Less, a, b) => (self.term(a), self.term(b), true),
            Op::Binary(Binary::AtMost, a, b) => (self.term(b), self.term(a), false),
            _ => (Term::Const(0), self.term(test), true),
        };
        Comparison { left, right, when_less }
    }

    pub fn linear(&self, whole: Value) -> Linear {
        let mut linear = Linear { core: whole, scale: 1, offset: Term::Const(0), floor: i64::MIN, ops: 0 };
        let outermost = |linear: &Linear| match self.op(linear.core) {
            Op::Binary(op, a, b) if linear.ops == 0 || self.is_absorbed(linear.core) => Some((op, a, b, self.term(b))),
            _ => None,
        };
        if let Some((Binary::Max, core, _, Term::Const(floor))) = outermost(&linear) {
            linear = Linear { core, floor, ops: 1, ..linear };
        }
        let sum = match outermost(&linear) {
            Some((Binary::Add, a, b, _)) if self.is_absorbed(b) => Some((b, 1, self.term(a))),
            Some((Binary::Add, a, _, b)) => Some((a, 1, b)),
            Some((Binary::Sub, a, _, Term::Const(less))) => Some((a, 1, Term::Const(less.wrapping_neg()))),
            Some((Binary::Sub, a, b, _)) => Some((b, -1, self.term(a))),
            _ => None,
        };
        if let Some((core, scale, offset)) = sum {
            linear = Linear { core, scale, offset, ops: linear.ops + 1, ..linear };
        }
        if let Some((Binary::Times, core, _, Term::Const(factor))) = outermost(&linear) {
            linear = Linear { core, scale: linear.scale.wrapping_mul(factor), ops: linear.ops + 1, ..linear };
        }
        linear
    }
}
