//! Checks `outcome` tables and their bands.

use ledger_vm::Number;

use super::Checker;
use crate::{
    checked::{Action, Band},
    diagnostic::{Code, wording::quoted},
    syntax::ast::{self, Expr, Line, Name, Node},
};

impl<'a> Checker<'a, '_> {
    pub(super) fn table(&mut self, node: &Node<'a>, draws: bool, value: Expr<'a>) -> Action<'a> {
        let value = self.number(value);
        if draws {
            self.draw(node.pos, None);
        }
        self.begin_table(node, "`Hit below 75` and its block, and last one with no bound, such as `Miss`");
        let mut bands: Vec<Band<'a>> = Vec::with_capacity(node.block.len());
        for (index, band) in node.block.iter().enumerate() {
            let Line::Band(name, bound) = band.line else {
                if matches!(band.line, Line::WeightedBand(..)) && !node.damaged {
                    self.report(Code::Bands, band.pos, "this band has a weight, but its table goes by bounds")
                        .hint("write `below` here, or start the table with `outcome by weight`");
                }
                self.block(band);
                continue;
            };
            self.check_band_position(name, bound, index + 1 == node.block.len(), node.damaged);
            let checked = bound.map(|bound| self.without_draws("a band's bound", |checker| checker.number(bound)));
            if let Some((bound, checked)) = bound.zip(checked) {
                self.check_bound(bound, checked.constant, bands.last(), draws);
            }
            let (name, location) = (self.band(name), self.session.location(band.pos));
            bands.push(Band { name, bound: checked, block: self.block(band), location });
        }
        Action::Table { draws, value, bands: self.list(&bands) }
    }

    pub(super) fn weighted_table(&mut self, node: &Node<'a>) -> Action<'a> {
        self.draw(node.pos, None);
        self.begin_table(node, "each a line such as `Rare weight 2`, and its block");
        // Each weight is held, cut and added to those above it.
        self.count_operations(3 * node.block.len());
        let mut bands = Vec::with_capacity(node.block.len());
        for band in node.block {
            let Line::WeightedBand(name, weight) = band.line else {
                if let Line::Band(name, _) = band.line {
                    self.report(Code::Bands, band.pos, format!("{} has no weight", quoted(name.text)))
                        .hint(format!("every band of `outcome by weight` has one, as in `{} weight 1`", name.text));
                }
                self.block(band);
                continue;
            };
            let checked = self.without_draws("a weight", |checker| checker.number(weight));
            self.check_percent(
                weight,
                checked.constant,
                "a weight is cut to a whole number",
                "as a share of 100, write `weight",
            );
            let (name, location) = (self.band(name), self.session.location(band.pos));
            bands.push(Band { name, bound: Some(checked), block: self.block(band), location });
        }
        Action::Weighted(self.list(&bands), node.pos)
    }

    fn begin_table(&mut self, node: &Node<'a>, example: &str) {
        self.frame.extent.has_table = true;
        self.count_operations(node.block.len());
        if node.block.is_empty() && !node.damaged {
            self.report(Code::MissingBlock, node.pos, "this `outcome` has no bands")
                .hint(format!("list them below it: {example}"));
        }
    }

    fn check_band_position(&mut self, name: Name<'a>, bound: Option<Expr<'a>>, is_last: bool, damaged: bool) {
        match bound {
            _ if damaged => {}
            Some(bound) if is_last => {
                self.report(Code::Bands, bound.pos, "the last band can't have a bound")
                    .hint("it takes all that is left; add a band for that, such as `Miss`");
            }
            None if !is_last => {
                self.report(
                    Code::Bands,
                    name.pos,
                    format!("{} has no bound, but it isn't the last band", quoted(name.text)),
                )
                .hint(format!("write `{} below …`", name.text));
            }
            _ => {}
        }
    }

    fn check_bound(&mut self, bound: Expr<'a>, constant: Option<i64>, previous: Option<&Band<'a>>, draws: bool) {
        let previous = previous.and_then(|band| band.bound).and_then(|bound| Some((bound.constant?, bound.pos)));
        if let Some((this, (last, last_pos))) = constant.zip(previous).filter(|&(this, (last, _))| this <= last) {
            let (this, last) = (Number::from_raw(this), Number::from_raw(last));
            let hint = if this > Number::ZERO {
                format!(
                    "a bound is where a band ends, not its width: for the next {this}, write `below {}`",
                    last + this
                )
            } else {
                "list the bands from the lowest bound to the highest".to_owned()
            };
            self.report(Code::BoundOrder, bound.pos, format!("this band can never run: {this} is not above {last}"))
                .related(last_pos, "the bound before it")
                .hint(hint);
        }
        if draws {
            self.check_percent(bound, constant, "the draw is a whole number", "out of 100, write `below");
        }
    }

    /// Warns of a `%` literal where a whole number is meant. The hint is `advice`, and then that number.
    fn check_percent(&mut self, expr: Expr<'a>, constant: Option<i64>, reason: &str, advice: &str) {
        if let (ast::Form::Number(text), Some(value)) = (expr.bare().form, constant)
            && let Some(whole) = text.strip_suffix('%')
        {
            let message = format!("`{text}` is {}, but {reason}", Number::from_raw(value));
            self.report(Code::PercentBound, expr.pos, message).hint(format!("{advice} {whole}`"));
        }
    }
}
