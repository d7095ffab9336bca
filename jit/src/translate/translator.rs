//! Recording native operations, and where in memory they find things.
//!
//! Generated code makes no bounds checks. It relies on these:
//!
//! - The verifier has seen to it that a unit register holds a slot of the world, and that every index is in its list.
//! - A world has a header for each slot, and a cell in each of its program's columns for each that isn't a thing's.
//! - An address that has been loaded is forgotten after any routine that could move what it points to.

use std::cell::RefCell;

use ledger_vm::{
    math::{Range, Word},
    native::{
        Callee, Code, Column, Engine, FIRST_THING, Flow, Graph, IdSet, Known, Node, Program, Routine, STOPPED, Symbol,
        Value, call_address, offsets,
    },
};

use crate::ops::{Call, Op};

pub(super) type Sym<'g> = Symbol<'g, Op>;

/// The variable that holds the function's result, and the label at which it returns that.
const RESULT: usize = 0;
const EXIT: usize = 0;

pub(super) struct Translator<'g, 'p> {
    pub graph: &'g RefCell<Graph<Op>>,
    pub program: &'p Program,
    pub code: &'p Code,
    /// The sets of tags that a script brings.
    pub tags: &'p [IdSet],
    pub machine: Sym<'g>,
    /// Native code holds their addresses.
    #[allow(clippy::vec_box, reason = "they must not move")]
    pub callees: Vec<Box<Callee>>,
    /// Whether the next operation can be reached.
    pub is_open: bool,
    /// How many operations have been recorded that mark a block as seldom run, and how many that mark it as usual.
    pub rare_ops: usize,
    pub usual_ops: usize,
    /// The loads of cells.
    cells: Vec<(Value, Column)>,
    labels: usize,
    variables: usize,
}

impl<'g, 'p> Translator<'g, 'p> {
    pub fn new(graph: &'g RefCell<Graph<Op>>, program: &'p Program, code: &'p Code, tags: &'p [IdSet]) -> Self {
        let machine = Sym::new(graph, |graph| graph.push(Node::Other(Op::Argument(0)), Range::ANY));
        let (callees, cells, is_open, labels, variables) = (Vec::new(), Vec::new(), true, EXIT + 1, RESULT + 1);
        Self {
            graph,
            program,
            code,
            tags,
            machine,
            callees,
            is_open,
            rare_ops: 0,
            usual_ops: 0,
            cells,
            labels,
            variables,
        }
    }

    pub fn push(&mut self, op: Op, range: Range) -> Sym<'g> {
        Sym::new(self.graph, |graph| graph.push(Node::Other(op), range))
    }

    /// Loads what native code or any routine may write.
    pub fn load(&mut self, base: Sym<'g>, offset: usize, bytes: usize, range: Range) -> Sym<'g> {
        self.push(Op::Load { base: base.value, offset, bytes }, range)
    }

    /// Loads what only a routine that writes units can change.
    pub fn load_once(&mut self, base: Sym<'g>, offset: usize, bytes: usize, range: Range) -> Sym<'g> {
        Sym::new(self.graph, |graph| graph.share(Node::Other(Op::Load { base: base.value, offset, bytes }), range))
    }

    pub fn store(&mut self, base: Sym<'g>, offset: usize, bytes: usize, value: Sym<'g>) {
        self.push(Op::Store { base: base.value, offset, bytes, value: value.value }, Range::ANY);
    }

    pub fn forget_loads(&mut self) {
        let Graph { nodes, known, .. } = &mut *self.graph.borrow_mut();
        known.retain(|known| !matches!(nodes[known.0], Node::Other(_)));
    }

    pub fn header(&mut self, unit: Sym<'g>, offset: usize, bytes: usize, range: Range) -> Sym<'g> {
        let headers = self.load_once(self.machine, offsets::HEADERS, 8, Range::ANY);
        let (mut headers, mut row) = (headers, unit);
        if self.program.has_things {
            let of_things = self.load_once(self.machine, offsets::THING_HEADERS, 8, Range::ANY);
            (headers, row) = (self.is_thing(unit).select(of_things, headers), unit.and(i64::from(FIRST_THING) - 1));
        }
        self.load_once(headers.plus(row.times(offsets::HEADER_SIZE as i64)), offset, bytes, range)
    }

    fn cell_address(&mut self, unit: Sym<'g>, column: Column) -> Sym<'g> {
        let columns = self.load_once(self.machine, offsets::COLUMNS, 8, Range::ANY);
        let at = usize::from(column) * offsets::COLUMN_SIZE + offsets::CELLS;
        self.load_once(columns, at, 8, Range::ANY).plus(unit.shift_left(3))
    }

    pub fn load_cell(&mut self, unit: Sym<'g>, column: Column) -> Sym<'g> {
        let address = self.cell_address(unit, column);
        let cell = self.load_once(address, 0, 8, self.program.cell_range(column));
        self.cells.push((cell.value, column));
        cell
    }

    pub fn store_cell(&mut self, unit: Sym<'g>, column: Column, value: Sym<'g>) {
        let address = self.cell_address(unit, column);
        self.store(address, 0, 8, value);
        self.graph.borrow_mut().known.retain(|known| !self.cells.contains(&(Value::Node(known.0), column)));
    }

    pub fn new_label(&mut self) -> usize {
        self.labels += 1;
        self.labels - 1
    }

    pub fn new_variables(&mut self, count: usize) -> usize {
        self.variables += count;
        self.variables - count
    }

    pub fn set(&mut self, variable: usize, value: Sym<'g>) {
        self.push(Op::Set(variable, value.value), Range::ANY);
    }

    pub fn jump(&mut self, label: usize) {
        if std::mem::take(&mut self.is_open) {
            self.push(Op::Jump(label), Range::ANY);
        }
    }

    pub fn jump_if(&mut self, test: Sym<'g>, label: usize) {
        self.push(Op::JumpIf(test.value, label), Range::ANY);
    }

    /// A branch for each part of an `and` is cheaper than working it out.
    pub fn jump_unless(&mut self, test: Sym<'g>, label: usize) {
        let parts = self.graph.borrow().conjuncts(test.value);
        parts.into_iter().for_each(|part| self.jump_if(Sym::new(self.graph, |_| part).not(), label));
    }

    /// Starts a label's block, which the present one runs into.
    pub fn place(&mut self, label: usize, is_rare: bool) {
        self.jump(label);
        self.is_open = true;
        self.push(Op::Label { label, is_rare }, Range::ANY);
    }

    pub fn known(&self) -> Known {
        self.graph.borrow().known.clone()
    }

    /// Ends the function with `result` unless `test` holds.
    pub fn exit_unless(&mut self, test: Sym<'g>, result: Sym<'g>) {
        let (failure, next, known) = (self.new_label(), self.new_label(), self.known());
        self.jump_unless(test, failure);
        self.jump(next);
        self.place(failure, true);
        self.exit(result);
        self.place(next, false);
        let mut graph = self.graph.borrow_mut();
        graph.known = known;
        graph.assume(test.value);
    }

    pub fn exit(&mut self, result: Sym<'g>) {
        self.set(RESULT, result);
        self.jump(EXIT);
    }

    pub fn finish(&mut self) {
        self.place(EXIT, false);
        let result = self.push(Op::Get(RESULT), Range::ANY);
        self.push(Op::Return(result.value), Range::ANY);
    }

    /// What `then` gives if `test` holds, and else what `otherwise` does. A way that only calls or logs is moved aside.
    pub fn branch(
        &mut self,
        test: Sym<'g>,
        then: impl FnOnce(&mut Self) -> Flow<Sym<'g>>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Sym<'g>>,
    ) -> Flow<Sym<'g>> {
        match test.known() {
            Some(0) => return otherwise(self),
            Some(_) => return then(self),
            None => {}
        }
        let ([first, second, join], result, before) =
            ([(); 3].map(|()| self.new_label()), self.new_variables(1), self.known());
        self.jump_unless(test, second);
        self.jump(first);
        let (range, known) = self.way([first, join], result, &before, |translator| {
            translator.graph.borrow_mut().assume(test.value);
            then(translator)
        })?;
        let (other_range, other_known) = self.way([second, join], result, &before, otherwise)?;
        self.place(join, false);
        let is_kept =
            |own: &(usize, Value)| [&known, &other_known].iter().all(|way| way.iter().any(|kept| kept.0 == own.0));
        self.graph.borrow_mut().known = before.into_iter().filter(is_kept).collect();
        let range = range.join(other_range);
        Ok(range.known().map_or_else(|| self.push(Op::Get(result), range), Sym::from))
    }

    fn way(
        &mut self,
        [start, join]: [usize; 2],
        result: usize,
        known: &Known,
        body: impl FnOnce(&mut Self) -> Flow<Sym<'g>>,
    ) -> Flow<(Range, Known)> {
        let (first, counts) = (self.graph.borrow().nodes.len(), (self.rare_ops, self.usual_ops));
        self.place(start, false);
        self.graph.borrow_mut().known.clone_from(known);
        let value = body(self)?;
        self.set(result, value);
        self.jump(join);
        if self.rare_ops > counts.0 && self.usual_ops == counts.1 {
            for node in &mut self.graph.borrow_mut().nodes[first..] {
                if let Node::Other(Op::Label { is_rare, .. }) = node {
                    *is_rare = true;
                }
            }
        }
        Ok((value.range(), self.known()))
    }

    pub fn invoke(&mut self, callee: Callee, arguments: &[Sym<'g>], range: Range) -> Sym<'g> {
        let (function, callee) = (call_address(callee), Box::new(callee));
        let address = Value::Const(std::ptr::from_ref(&*callee).expose_provenance() as i64);
        let is_usual = matches!(*callee, Callee::Routine(Routine::Announce(..) | Routine::Apply(..)));
        *if is_usual { &mut self.usual_ops } else { &mut self.rare_ops } += 1;
        self.callees.push(callee);
        let arguments = [address].into_iter().chain(arguments.iter().map(|word| word.value)).collect();
        self.push(Op::Call(Call { function, context: self.machine.value, arguments }), range)
    }

    /// Calls a routine that gives a word within `range`, and ends the function if it stops the work.
    pub fn run(&mut self, routine: Routine, arguments: &[Sym<'g>], range: Range) -> Sym<'g> {
        let result = self.invoke(Callee::Routine(routine), arguments, Range::ANY);
        if !leaves_units_alone(routine) {
            self.forget_loads();
        }
        self.exit_unless(result.is_at_most(STOPPED - 1).not(), result);
        self.narrowed(result, range)
    }

    /// The same value, which from here on is known to be within `range`.
    pub fn narrowed(&mut self, value: Sym<'g>, range: Range) -> Sym<'g> {
        let variable = self.new_variables(1);
        self.set(variable, value);
        self.push(Op::Get(variable), range)
    }
}

/// Whether a routine is known to change no unit and move no column.
fn leaves_units_alone(routine: Routine) -> bool {
    use Routine::*;
    matches!(routine, Rewrite(..) | Announce(..) | With(_) | Act(..) | Query(_) | QueryNear(_) | Next | Count | Random)
        || matches!(routine, Roll | CheckSteps | Fact(_) | QueryLazily(_) | CountRelated(_) | Farther(_))
        || matches!(
            routine,
            This | Owner | Bearer | ZoneSize(_) | Contains(_) | QueryThings | QueryZone(_) | Choose(..) | Fits
        )
        || matches!(routine, ChargeRules | AtLine(_) | CapPool(..) | CapCoordinate(_) | NoteLife | LogGiven(_))
        || matches!(
            routine,
            RewriteInGroups(..) | AskConditions(_) | Cooldown(_) | Pass | PartFrom(..) | Raised(..) | NoteLaterBand
        )
}
