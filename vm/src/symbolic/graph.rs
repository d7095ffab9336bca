//! Recording operations. Each is simplified by what is known of its operands, so that most of the checks which the
//! language asks for, such as holding a sum of two stats, cost nothing.

use std::cell::RefCell;

use crate::math::{self, Binary, Compound, ONE, RESULT_LIMIT, Range, Word};

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// A constant.
    Const(i64),
    /// What an earlier node gave.
    Node(usize),
}

impl Value {
    pub fn node(self) -> Option<usize> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

/// An operation. `X` is whatever else an engine does.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "see `Word`")]
pub enum Node<X> {
    Binary(Binary, Value, Value),
    Compound(Compound, Value, Value),
    Select([Value; 3]),
    Other(X),
}

/// The nodes that needn't be computed again at some point of the code, each with its value.
pub type Known = Vec<(usize, Value)>;

/// Only this many of the latest nodes are reused, which keeps recording linear.
const MOST_KNOWN: usize = 256;

pub struct Graph<X> {
    pub nodes: Vec<Node<X>>,
    pub ranges: Vec<Range>,
    pub known: Known,
    /// For the lanes: compounds are kept whole, and a lane with a larger product or ratio than this is turned away.
    largest_product: Option<i64>,
}

impl<X: PartialEq> Graph<X> {
    pub fn new(largest_product: Option<i64>) -> RefCell<Self> {
        RefCell::new(Self { nodes: Vec::new(), ranges: Vec::new(), known: Vec::new(), largest_product })
    }

    pub fn range(&self, value: Value) -> Range {
        match value {
            Value::Const(value) => value.into(),
            Value::Node(node) => self.ranges[node],
        }
    }

    pub fn node(&self, value: Value) -> Option<&Node<X>> {
        value.node().map(|node| &self.nodes[node])
    }

    pub fn push(&mut self, node: Node<X>, range: Range) -> Value {
        self.nodes.push(node);
        self.ranges.push(range);
        Value::Node(self.nodes.len() - 1)
    }

    /// Adds a node, unless its value is known.
    pub fn share(&mut self, node: Node<X>, range: Range) -> Value {
        let known = self.known.iter().rev().find(|known| self.nodes[known.0] == node).map(|known| known.1);
        range.known().map(Value::Const).or(known).unwrap_or_else(|| {
            if self.known.len() == MOST_KNOWN {
                self.known.remove(0);
            }
            self.known.push((self.nodes.len(), Value::Node(self.nodes.len())));
            self.push(node, range)
        })
    }

    /// The conditions that all hold just when `test` does.
    pub fn conjuncts(&self, test: Value) -> Vec<Value> {
        /// Parts may be shared, so following them all could take for ever.
        const MOST: usize = 8;
        let (mut parts, mut at) = (vec![test], 0);
        while at < parts.len() && parts.len() < MOST {
            match self.node(parts[at]) {
                Some(&Node::Binary(Binary::And, a, b)) if self.is_condition(a) && self.is_condition(b) => {
                    parts.splice(at..=at, [a, b]);
                }
                _ => at += 1,
            }
        }
        parts
    }

    /// From here on, `test` is known to hold.
    pub fn assume(&mut self, test: Value) {
        for part in self.conjuncts(test) {
            self.known.iter_mut().filter(|known| known.1 == part).for_each(|known| known.1 = Value::Const(1));
        }
    }

    fn is_condition(&self, value: Value) -> bool {
        Range::CONDITION.covers(self.range(value))
    }

    fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        use Binary::*;
        let commutes = matches!(op, Add | Times | Min | Max | And | Or | Xor | Equal | Product);
        let (a, b) = if commutes && matches!(a, Value::Const(_)) { (b, a) } else { (a, b) };
        let (left, right) = (self.range(a), self.range(b));
        let mut range = left.apply(op, right);
        let inner = match self.node(a) {
            Some(&Node::Binary(op, x, Value::Const(k))) => Some((op, x, k)),
            _ => None,
        };
        let fits = |factor: i64| left.times(factor) != Range::ANY;
        match (op, right.known(), inner) {
            _ if range.known().is_some() => Value::Const(range.low),
            (Add | Sub | Or | Xor | ShiftLeft, Some(0), _) | (Times | Quotient, Some(1), _) | (And, Some(-1), _) => a,
            (And | Equal, Some(1), _) if self.is_condition(a) => a,
            (Equal, Some(0), _) if self.is_condition(a) => self.binary(Xor, a, Value::Const(1)),
            (Xor, Some(k), Some((Xor, x, own))) if k == own => x,
            (Equal, ..) if a == b => Value::Const(1),
            (Less, ..) if left.known() == Some(0) && self.is_condition(b) => b,
            (Min, ..) if left.high <= right.low => a,
            (Min, ..) if right.high <= left.low => b,
            (Max, ..) if left.low >= right.high => a,
            (Max, ..) if right.low >= left.high => b,
            (Hold, Some(limit), _) if Range::new(-limit, limit).covers(left) => a,
            // Cutting a whole number, and counting one.
            (Times, Some(ONE), Some((Quotient, x, ONE))) if self.range(x).whole => x,
            (Quotient, Some(k), Some((Times, x, own))) if own % k == 0 && left != Range::ANY => {
                self.binary(Times, x, Value::Const(own / k))
            }
            (Product, _, Some((Times, x, ONE))) if left != Range::ANY && self.range(x).times(right) != Range::ANY => {
                let product = self.binary(Times, x, b);
                self.binary(Hold, product, Value::Const(RESULT_LIMIT))
            }
            (Product, Some(k), _) if fits(k / common(k)) => self.scale(a, k / common(k), ONE / common(k)),
            (Ratio, Some(k @ 1..), _) if fits(ONE / common(k)) => self.scale(a, ONE / common(k), k / common(k)),
            (_, Some(_), _) if self.is_choice_of_constants(a, 8) && !matches!(op, Call(_)) => {
                let Some(&Node::Select([test, then, otherwise])) = self.node(a) else {
                    unreachable!("it is no constant")
                };
                let (then, otherwise) = (self.binary(op, then, b), self.binary(op, otherwise, b));
                self.select(test, then, otherwise)
            }
            _ => {
                if let (Product | Ratio, Some(largest)) = (op, self.largest_product) {
                    // A lane that is turned away holds 0.
                    let range_if_kept = Range { low: range.low.max(-largest), high: range.high.min(largest), ..range };
                    range = range_if_kept.join(0.into()).join(Range { whole: range.whole, ..1.into() });
                }
                self.share(Node::Binary(op, a, b), range)
            }
        }
    }

    fn is_choice_of_constants(&self, value: Value, depth: u32) -> bool {
        match self.node(value) {
            Some(&Node::Select([_, Value::Const(_), otherwise])) => {
                depth > 0 && self.is_choice_of_constants(otherwise, depth - 1)
            }
            node => node.is_none(),
        }
    }

    /// `value × factor / divisor` as a number, where the product fits in a word.
    fn scale(&mut self, value: Value, factor: i64, divisor: i64) -> Value {
        let steps = [(Binary::Times, factor), (Binary::Quotient, divisor), (Binary::Hold, RESULT_LIMIT)];
        steps.into_iter().fold(value, |value, (op, constant)| self.binary(op, value, Value::Const(constant)))
    }

    fn select(&mut self, test: Value, then: Value, otherwise: Value) -> Value {
        match (test, then, otherwise) {
            (Value::Const(0), ..) => otherwise,
            (Value::Const(_), ..) => then,
            _ if then == otherwise => then,
            (_, _, Value::Const(0)) if self.is_condition(then) => self.binary(Binary::And, test, then),
            _ => match self.node(test) {
                Some(&Node::Binary(Binary::Xor, test, Value::Const(1))) => self.select(test, otherwise, then),
                _ => self.share(Node::Select([test, then, otherwise]), self.range(then).join(self.range(otherwise))),
            },
        }
    }
}

/// The greatest common divisor of a number and [`ONE`].
fn common(number: i64) -> i64 {
    math::gcd(number.unsigned_abs(), ONE as u64) as i64
}

/// A word of a graph. Constants belong to none.
pub struct Symbol<'g, X> {
    pub value: Value,
    graph: Option<&'g RefCell<Graph<X>>>,
}

impl<X> Clone for Symbol<'_, X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<X> Copy for Symbol<'_, X> {}

impl<X> From<i64> for Symbol<'_, X> {
    fn from(value: i64) -> Self {
        Self { value: Value::Const(value), graph: None }
    }
}

impl<'g, X: PartialEq> Symbol<'g, X> {
    pub fn new(graph: &'g RefCell<Graph<X>>, record: impl FnOnce(&mut Graph<X>) -> Value) -> Self {
        let value = record(&mut graph.borrow_mut());
        Self { value, graph: Some(graph) }
    }

    pub fn range(self) -> Range {
        self.known()
            .map_or_else(|| self.graph.map_or(Range::ANY, |graph| graph.borrow().range(self.value)), Range::from)
    }
}

impl<X: PartialEq> Word for Symbol<'_, X> {
    fn apply(self, op: Binary, other: Self) -> Self {
        match self.graph.or(other.graph) {
            Some(graph) => Self::new(graph, |graph| graph.binary(op, self.value, other.value)),
            None => self.range().apply(op, other.range()).low.into(),
        }
    }

    fn select(self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        let (then, otherwise) = (then.into(), otherwise.into());
        match self.graph {
            Some(graph) => Self::new(graph, |graph| graph.select(self.value, then.value, otherwise.value)),
            None if self.value == Value::Const(0) => otherwise,
            None => then,
        }
    }

    fn known(self) -> Option<i64> {
        if let Value::Const(value) = self.value { Some(value) } else { None }
    }

    fn compound(self, op: Compound, other: Self) -> Option<Self> {
        let range = Range::new(0, if op == Compound::SquaredDistance { i64::MAX } else { math::FAR });
        let graph = self.graph.or(other.graph).filter(|graph| graph.borrow().largest_product.is_some())?;
        Some(Self::new(graph, |graph| graph.share(Node::Compound(op, self.value, other.value), range)))
    }
}
