//! Emits instructions, folding those whose operands are known and sharing those that were already computed.

use ledger_vm::{
    format::{Class, Instr, Location, Metric, Operand, Reg, Type},
    limits, math,
};
use rustc_hash::FxHashMap;

use super::Lowered;

/// One of the unlimited registers.
#[derive(Clone, Copy)]
pub(super) struct Virtual {
    pub kind: Type,
    pub constant: Option<i64>,
    /// Whether its value can change once it has been read.
    pub mutable: bool,
}

/// A place in the code, which jumps may name before it is reached.
pub(super) type Label = u16;

/// Counts the changes to each thing that a value can depend on. A value is shared only within one count of each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Epochs {
    pub locals: u32,
    /// Stats, pools, statuses, links, and who lives.
    pub state: u32,
    /// Places and facts.
    pub space: u32,
}

impl Epochs {
    pub fn latest(self, other: Self) -> Self {
        Self {
            locals: self.locals.max(other.locals),
            state: self.state.max(other.state),
            space: self.space.max(other.space),
        }
    }
}

pub(super) struct Builder {
    pub lowered: Lowered,
    pub location: Location,
    pub epochs: Epochs,
    /// Whether the next instruction could ever run.
    pub reachable: bool,
    optimize: bool,
    metric: Metric,
    registers: Vec<Virtual>,
    constants: FxHashMap<(Type, i64), Reg>,
    /// The values that every path to here has computed, and the order in which they were.
    computed: FxHashMap<(Instr, Epochs), Reg>,
    history: Vec<(Instr, Epochs)>,
    last_epoch: u32,
    /// Each label's instruction, and whether anything goes there.
    labels: Vec<(u16, bool)>,
    overflowed: bool,
}

impl Builder {
    pub fn new(optimize: bool, metric: Metric, location: Location) -> Self {
        Self {
            lowered: Lowered::default(),
            location,
            epochs: Epochs::default(),
            reachable: true,
            optimize,
            metric,
            registers: Vec::new(),
            constants: FxHashMap::default(),
            computed: FxHashMap::default(),
            history: Vec::new(),
            last_epoch: 0,
            labels: Vec::new(),
            overflowed: false,
        }
    }

    /// The index of the last of `count` things, which must fit an operand.
    pub fn last_of(&mut self, count: usize) -> u16 {
        self.overflowed |= count > limits::INSTRUCTIONS;
        if self.overflowed { 0 } else { count as u16 - 1 }
    }

    pub fn fresh(&mut self, kind: Type, mutable: bool) -> Reg {
        self.registers.push(Virtual { kind, constant: None, mutable });
        self.last_of(self.registers.len())
    }

    pub fn constant(&mut self, kind: Type, value: i64) -> Reg {
        if let Some(&reg) = self.constants.get(&(kind, value)) {
            return reg;
        }
        self.registers.push(Virtual { kind, constant: Some(value), mutable: false });
        let reg = self.last_of(self.registers.len());
        *self.constants.entry((kind, value)).or_insert(reg)
    }

    /// The value of `reg`, if it is known and may be used to simplify the code.
    pub fn known(&self, reg: Reg) -> Option<i64> {
        self.registers[usize::from(reg)].constant.filter(|_| self.optimize)
    }

    /// A register that keeps the value that `reg` has now.
    pub fn snapshot(&mut self, reg: Reg) -> Reg {
        let Virtual { kind, mutable, .. } = self.registers[usize::from(reg)];
        if mutable { self.copy(reg, kind, false) } else { reg }
    }

    pub fn copy(&mut self, from: Reg, kind: Type, mutable: bool) -> Reg {
        let to = self.fresh(kind, mutable);
        self.emit(Instr::Move { to, from });
        to
    }

    pub fn emit(&mut self, instr: Instr) {
        if !self.reachable {
            return;
        }
        self.push(instr);
        match instr.class() {
            Class::Exit => self.reachable = false,
            Class::Effect => (self.epochs.state, self.epochs.space) = (self.next_epoch(), self.next_epoch()),
            _ => {
                self.reachable =
                    !matches!(instr, Instr::Jump { .. } | Instr::DrawTable { .. } | Instr::ValueTable { .. })
            }
        }
    }

    /// Emits an instruction that the structure of the code needs, even if it can't be reached.
    pub fn push(&mut self, instr: Instr) {
        let function = &mut self.lowered.function;
        function.visit_operands(&instr, |kind, label| {
            if kind == Operand::Label {
                self.labels[usize::from(label)].1 = true;
            }
        });
        function.code.push(instr);
        function.lines.push(self.location);
    }

    pub fn next_epoch(&mut self) -> u32 {
        self.last_epoch += 1;
        self.last_epoch
    }

    /// The register that holds the result of `instr`, whose `to` is ignored.
    pub fn compute(&mut self, instr: Instr, kind: Type) -> Reg {
        // Paying starts a cooldown even where it changes nothing else.
        if !self.optimize || instr.class() == Class::Draw || matches!(instr, Instr::Cooldown { .. }) {
            return self.define(instr, kind);
        }
        // A coordinate that is too large is left for the world to tell of.
        let is_off_the_map = |reg| self.known(reg).is_some_and(|at| at.abs() > math::COORDINATE_LIMIT);
        let is_capped = matches!(instr, Instr::Point { x, y, .. } if is_off_the_map(x) || is_off_the_map(y));
        if let Some(value) = instr.compute(self.metric, |reg| self.known(reg)).filter(|_| !is_capped) {
            return self.constant(kind, value);
        }
        if let Some(reg) = self.identity(instr) {
            return reg;
        }
        // One in a head tells of no coordinate, so it can't stand for one in the body.
        if matches!(instr, Instr::Point { .. }) {
            return self.define(instr, kind);
        }
        let key = (commuted(instr), self.epochs_of(instr));
        if let Some(&reg) = self.computed.get(&key) {
            return reg;
        }
        let reg = self.define(instr, kind);
        self.computed.insert(key, reg);
        self.history.push(key);
        reg
    }

    /// Emits `instr` with a new register for its result.
    pub fn define(&mut self, instr: Instr, kind: Type) -> Reg {
        let to = self.fresh(kind, false);
        self.emit(instr.map_operands(|operand, value| if matches!(operand, Operand::Out(_)) { to } else { value }));
        to
    }

    /// The operand that `instr` would give back unchanged.
    fn identity(&self, instr: Instr) -> Option<Reg> {
        let is = |reg, value| self.known(reg) == Some(value);
        match instr {
            Instr::Add { a, b, .. } | Instr::Sub { a, b, .. } if is(b, 0) => Some(a),
            Instr::Mul { a, b, .. } | Instr::Div { a, b, .. } if is(b, math::ONE) => Some(a),
            Instr::Add { a, b, .. } if is(a, 0) => Some(b),
            Instr::Mul { a, b, .. } if is(a, math::ONE) => Some(b),
            _ => None,
        }
    }

    /// The present epochs of what `instr` depends on, and 0 for the rest.
    fn epochs_of(&self, instr: Instr) -> Epochs {
        let mut reads = instr.operands().filter(|(kind, _)| matches!(kind, Operand::In(_)));
        let locals =
            if reads.any(|(_, reg)| self.registers[usize::from(reg)].mutable) { self.epochs.locals } else { 0 };
        match instr {
            Instr::PlaceOf { .. } | Instr::Apart { .. } | Instr::Fact { .. } | Instr::FactAt { .. } => {
                Epochs { locals, state: 0, ..self.epochs }
            }
            _ if instr.class() == Class::Pure => Epochs { locals, ..Epochs::default() },
            _ => Epochs { locals, space: 0, ..self.epochs },
        }
    }

    /// Marks the start of code that may not run, for [`forget_since`](Self::forget_since).
    pub fn mark(&self) -> usize {
        self.history.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for key in self.history.drain(mark..) {
            self.computed.remove(&key);
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push((0, false));
        self.last_of(self.labels.len())
    }

    /// Puts `label` at the next instruction.
    pub fn place(&mut self, label: Label) {
        let next = self.last_of(self.lowered.function.code.len() + 1);
        let (at, used) = &mut self.labels[usize::from(label)];
        *at = next;
        self.reachable |= *used;
    }

    /// The code with its labels turned into indices, and its registers.
    pub fn finish(mut self) -> Option<(Lowered, Vec<Virtual>)> {
        self.last_of(self.lowered.function.code.len());
        if self.overflowed {
            return None;
        }
        self.lowered.map_labels(|label| self.labels[usize::from(label)].0);
        Some((self.lowered, self.registers))
    }
}

/// `instr` with its operands in one fixed order, where that doesn't change its result.
fn commuted(mut instr: Instr) -> Instr {
    use Instr::{Add, Ally, Apart, Distance, Enemy, Equal, Max, Min, Mul, Same};
    match &mut instr {
        Add { a, b, .. } | Mul { a, b, .. } | Min { a, b, .. } | Max { a, b, .. } | Equal { a, b, .. } => {
            (*a, *b) = (*a.min(b), *a.max(b))
        }
        Distance { a, b, .. } | Apart { a, b, .. } | Same { a, b, .. } | Ally { a, b, .. } | Enemy { a, b, .. } => {
            (*a, *b) = (*a.min(b), *a.max(b));
        }
        _ => {}
    }
    instr
}
