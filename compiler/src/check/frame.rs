//! What is known about the function that is being checked, and the limits on its size.

use ledger_vm::format::{Function, FunctionId};

use super::{Checker, descriptions::TEXT};
use crate::{
    checked::{Block, Setting, Value},
    diagnostic::Code,
    limits,
    lower::{self, Lowered, Options},
    syntax::Pos,
};

/// Data that is copied with the code counts towards the size of the whole at this rate.
pub(super) const BYTES_AN_OPERATION: usize = 32;

/// What a piece of code does and how large it is, with its calls expanded.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub draw: Option<Pos>,
    pub effect: Option<Pos>,
    /// The first read of what changes with no event: a fact, or anything about time.
    pub unsteady: Option<Pos>,
    pub after: Option<Pos>,
    pub queries: usize,
    pub draws: usize,
    pub has_table: bool,
    pub operations: usize,
    pub deepest_value: usize,
    pub deepest_block: usize,
}

pub(crate) struct Frame {
    pub setting: Setting,
    /// What is being checked, if it may not draw.
    pub no_draw: Option<&'static str>,
    pub extent: Extent,
    pub value_depth: usize,
    pub block_depth: usize,
    /// If an `after` block is being checked: the id of the last local before it.
    pub later: Option<u32>,
    /// The input registers that it sets, as bits.
    pub set_inputs: u8,
    /// Whether it has been reported as too deep.
    pub too_deep: bool,
    /// Whether it is incomplete because of a mistake that was reported elsewhere.
    pub poisoned: bool,
}

impl Frame {
    pub fn new(setting: Setting) -> Self {
        Self {
            setting,
            no_draw: None,
            extent: Extent::default(),
            value_depth: 0,
            block_depth: 0,
            later: None,
            set_inputs: 0,
            too_deep: false,
            poisoned: false,
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub fn begin(&mut self, setting: Setting) {
        self.frame = Frame::new(setting);
        self.scope.forget_ended();
    }

    pub fn count_operations(&mut self, count: usize) {
        self.frame.extent.operations = self.frame.extent.operations.saturating_add(count);
    }

    /// Checks something that may not draw. `what` is the subject of "… can't draw".
    pub fn without_draws<T>(&mut self, what: &'static str, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.no_draw.replace(what);
        let result = check(self);
        self.frame.no_draw = outer;
        result
    }

    /// Notes a draw at `pos`, which is a call if the draw itself is `inside` a formula.
    pub(super) fn draw(&mut self, pos: Pos, inside: Option<Pos>) {
        let Some(what) = self.frame.no_draw else {
            self.frame.extent.draw.get_or_insert(inside.unwrap_or(pos));
            self.frame.extent.draws += 1;
            return;
        };
        let hint = match self.frame.setting {
            _ if what == TEXT => "show the least and the most, as in `{holder.Might + 1} to {holder.Might + 6}`",
            Setting::Ability(_) | Setting::Definition => "draw in a `let` of its own, below any head lines",
            Setting::Script if matches!(what, "a `win`" | "a `report`" | "a plan") => {
                "draw in an ability, or under `each trial`, as in `let luck = 1d6`"
            }
            Setting::Script => "draw in a step of its own, such as `let luck = 1d6`",
            _ => "draw in a block instead, such as `on turn start` or `before damaged`",
        };
        let report = self.report(Code::Draw, pos, format!("{what} can't draw")).label("this draws").hint(hint);
        if let Some(inside) = inside {
            report.related(inside, "the draw is here");
        }
    }

    pub(super) fn effect(&mut self, pos: Pos) {
        self.frame.extent.effect.get_or_insert(pos);
    }

    pub(super) fn read_unsteady(&mut self, pos: Pos) {
        self.frame.extent.unsteady.get_or_insert(pos);
    }

    /// Notes that values reach `depth`, and says whether that is allowed.
    pub(super) fn reach_value_depth(&mut self, depth: usize, pos: Pos) -> bool {
        self.frame.extent.deepest_value = self.frame.extent.deepest_value.max(depth);
        self.allows_depth(depth, pos, "this expression is", "name its inner parts with `let`")
    }

    /// Notes that blocks reach `depth`, and says whether that is allowed.
    pub(super) fn reach_block_depth(&mut self, depth: usize, pos: Pos) -> bool {
        self.frame.extent.deepest_block = self.frame.extent.deepest_block.max(depth);
        self.allows_depth(depth, pos, "blocks are", "flatten them, with `else if` or `and`")
    }

    fn allows_depth(&mut self, depth: usize, pos: Pos, subject: &str, hint: &str) -> bool {
        if depth > limits::NESTING && !std::mem::replace(&mut self.frame.too_deep, true) {
            let message = format!("{subject} nested more than {} deep, counting calls", limits::NESTING);
            self.report(Code::Nesting, pos, message).hint(hint);
        }
        depth <= limits::NESTING
    }

    /// Whether the function that starts at `pos` is small enough to expand.
    pub(super) fn fits(&mut self, pos: Pos) -> bool {
        if self.frame.extent.operations > limits::OPERATIONS {
            self.report(Code::Operations, pos, "this is more than 10,000 operations, with its calls expanded")
                .hint("each call copies its formula or routine; use `repeat`, or keep a repeated call in a `let`");
        }
        self.frame.extent.operations <= limits::OPERATIONS && !self.frame.too_deep
    }

    /// Counts `size` towards the whole, and says whether there is still room.
    pub fn spend(&mut self, size: usize, pos: Pos) -> bool {
        let had_room = self.total_operations <= limits::TOTAL_OPERATIONS;
        self.total_operations = self.total_operations.saturating_add(size);
        if had_room && self.total_operations > limits::TOTAL_OPERATIONS {
            let message =
                format!("this takes the whole past {} operations, with calls expanded", limits::TOTAL_OPERATIONS);
            self.report(Code::Limit, pos, message)
                .hint("each call copies its formula or routine; make the largest smaller");
        }
        self.total_operations <= limits::TOTAL_OPERATIONS
    }

    /// Lowers the function that has just been checked, unless there has been an error anywhere.
    pub fn lower(&mut self, body: lower::Body<'a, '_>, tags: &[u16], pos: Pos) -> Lowered {
        // Each `deal` has its own copy of the tags.
        let size = self.frame.extent.operations.saturating_mul(1 + tags.len() / BYTES_AN_OPERATION);
        let arguments = self.scope.arguments().to_vec();
        let size = size.saturating_add(arguments.len());
        if !self.fits(pos) || !self.spend(size, pos) || self.session.sink.has_errors() {
            return Lowered::default();
        }
        if self.frame.poisoned {
            self.report(Code::BadBundle, pos, "this uses a formula or routine that its bundle doesn't hold whole")
                .hint("build the bundle again");
            return Lowered::default();
        }
        let options = Options {
            setting: self.frame.setting,
            tags,
            optimize: self.optimize,
            metric: self.catalog.metric,
            explains: self.frame.extent.has_table && matches!(self.frame.setting, Setting::Ability(_)),
            payment: self.payment,
            may_be_thing: self.may_be_thing(),
            is_lent: self.things.is_lending,
            arguments: &arguments,
            set_inputs: self.frame.set_inputs,
            owner: self.declaration,
            first_later: self.catalog.laters.len() as u32,
            first_function: self.catalog.functions.len() as FunctionId,
            location: self.session.location(pos),
        };
        let (lowered, laters) = lower::function(self.session, options, body).unwrap_or_else(|| {
            self.report(Code::Limit, pos, "this needs more instructions or registers than one function can have")
                .hint("split it into several abilities or blocks");
            Default::default()
        });
        let tables = laters.functions.iter().chain([&lowered.function]).flat_map(|function| &function.tables);
        let terms = tables.flat_map(|table| &table.bands).flat_map(|band| &band.terms);
        self.spend(terms.map(|term| 1 + term.text.len() / BYTES_AN_OPERATION).sum(), pos);
        // A play has none, and must not copy its catalog by writing to it.
        if !laters.records.is_empty() {
            let names = laters.records.iter().flat_map(|later| &later.names);
            self.spend(names.map(|own| 1 + own.name.len() / BYTES_AN_OPERATION).sum(), pos);
            self.catalog.laters.extend(laters.records);
            self.catalog.functions.extend(laters.functions);
        }
        lowered
    }

    pub(super) fn add_function(&mut self, function: Function) -> FunctionId {
        self.catalog.functions.push(function);
        self.catalog.functions.len() as FunctionId - 1
    }

    pub(super) fn add_block(&mut self, block: Block<'a>, tags: &[u16], pos: Pos) -> FunctionId {
        let lowered = self.lower(lower::Body::Block(block), tags, pos);
        self.add_function(lowered.function)
    }

    pub(super) fn add_value(&mut self, value: Value<'a>, pos: Pos) -> FunctionId {
        let lowered = self.lower(lower::Body::Value(value), &[], pos);
        self.add_function(lowered.function)
    }
}
