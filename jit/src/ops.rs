//! What native code does beside arithmetic.

use ledger_vm::native::{Node, Routine, Value};

/// An operation of native code. Memory is aligned and little-endian, and a narrow load fills with zeros.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Op {
    /// One of the function's two arguments.
    Argument(usize),
    /// The `bytes` at `base + offset`.
    Load { base: Value, offset: usize, bytes: usize },
    /// Writes them.
    Store { base: Value, offset: usize, bytes: usize, value: Value },
    /// What a variable was last set to.
    Get(usize),
    /// Sets a variable.
    Set(usize, Value),
    /// Starts the block of a `label`. The one before it is a `Jump` or a `Return`.
    Label { label: usize, is_rare: bool },
    /// Goes to a label.
    Jump(usize),
    /// Goes to a label if a condition holds.
    JumpIf(Value, usize),
    /// What a function gives.
    Call(Call),
    /// Ends the function.
    Return(Value),
}

/// A call of a C function that takes a context and the address of its arguments, and gives a word.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Call {
    /// The function's address.
    pub function: usize,
    /// Its context.
    pub context: Value,
    /// They are stored in every other word, in room for [`ROOM`](Self::ROOM).
    pub arguments: Vec<Value>,
}

impl Call {
    /// How many arguments there is room for, at two words each.
    pub const ROOM: usize = 1 + Routine::MOST_ARGUMENTS;
}

/// Which nodes have an effect, or lead to one that has. Cranelift would keep a load that nothing uses.
pub(crate) fn needed(nodes: &[Node<Op>]) -> Vec<bool> {
    let mut is_needed = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let (has_effect, operands) = match *node {
            Node::Binary(_, a, b) | Node::Compound(_, a, b) => (false, vec![a, b]),
            Node::Select(operands) => (false, operands.into()),
            Node::Other(Op::Argument(_) | Op::Get(_)) => (false, Vec::new()),
            Node::Other(Op::Load { base, .. }) => (false, vec![base]),
            Node::Other(Op::Store { base, value, .. }) => (true, vec![base, value]),
            Node::Other(Op::Set(_, value) | Op::JumpIf(value, _) | Op::Return(value)) => (true, vec![value]),
            Node::Other(Op::Label { .. } | Op::Jump(_)) => (true, Vec::new()),
            Node::Other(Op::Call(ref call)) => (true, [&call.arguments[..], &[call.context]].concat()),
        };
        is_needed[index] |= has_effect;
        operands.into_iter().filter_map(Value::node).for_each(|operand| is_needed[operand] |= is_needed[index]);
    }
    is_needed
}
