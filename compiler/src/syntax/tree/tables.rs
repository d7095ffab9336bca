//! Nests the bands of an `outcome`, whether they are indented or flat.

use super::Tree;
use crate::{
    diagnostic::{Code, wording::quoted},
    syntax::{
        Head, Home, Kind,
        ast::{Line, Node},
        layout::DEEPEST,
        tagger::Shape,
    },
};

impl<'a> Tree<'a, '_> {
    /// Whether the next line has the shape of a band, which is all that tells one in a flat table.
    pub(super) fn is_band(&self) -> bool {
        match *self.tokens() {
            [only] if self.text(only) == "dismiss" => !self.dismisses,
            [first, ..] if self.has_weight() => Head::of(self.text(first), self.dialect).is_none(),
            [only] => only.kind == Kind::Word && !matches!(self.text(only), "cancel" | "else"),
            [first, second, ..] => {
                let takes_a_name =
                    matches!(self.text(first), "let" | "set") && self.tokens().iter().any(|t| t.kind == Kind::Equal);
                first.kind == Kind::Word && self.text(second) == "below" && !takes_a_name
            }
            [] => false,
        }
    }

    fn has_weight(&self) -> bool {
        matches!(*self.tokens(), [first, second, ..] if first.kind == Kind::Word && self.text(second) == "weight")
    }

    pub(super) fn bands(&mut self, indent: usize, table: Line<'a>) -> &'a [Node<'a>] {
        let mut bands = Vec::new();
        while self.is_at(indent) {
            if self.is_for() && self.depth < DEEPEST {
                bands.push(self.repeated(|tree| tree.bands(indent + 1, table)));
                continue;
            }
            let first = self.tokens()[0];
            let is_band = self.is_band()
                || self.tokens().len() == 1 && self.text(first) == "dismiss"
                || matches!(table, Line::OutcomeByWeight) && self.has_weight();
            if !is_band && Head::of(self.text(first), self.dialect).is_some() {
                let pos = first.pos(self.make.file);
                self.sink
                    .report(
                        Code::Misplaced,
                        pos,
                        format!("{} stands in a table, but in no band", quoted(self.text(first))),
                    )
                    .hint("indent it under the band that it belongs to");
                self.next += 1;
                self.skip(indent);
                continue;
            }
            bands.push(self.band(indent, false));
        }
        self.make.list(bands)
    }

    /// A table whose bands stand level with its `outcome`. One within another's band ends at its own last band.
    pub(super) fn flat_bands(&mut self, indent: usize, table: Line<'a>, within_flat: bool) -> &'a [Node<'a>] {
        let outer = self.dismisses;
        if !within_flat && self.is_at(indent) && self.is_band() {
            self.dismisses = self.has_all_last_bands(indent);
        }
        let is_inner_weighted = within_flat && matches!(table, Line::OutcomeByWeight);
        let mut bands = Vec::new();
        while self.is_at(indent) && self.is_band() && (!is_inner_weighted || self.has_weight()) {
            let band = self.band(indent, true);
            bands.push(band);
            if within_flat && matches!(band.line, Line::Band(_, None)) {
                break;
            }
        }
        self.dismisses = outer;
        self.make.list(bands)
    }

    /// Whether the flat tables from the line above on have their last bands without one that is called `dismiss`.
    fn has_all_last_bands(&self, indent: usize) -> bool {
        let lines = &self.file.lines[self.next - 1..];
        let (mut tables, mut last_bands) = (0, 0);
        for (index, line) in lines.iter().enumerate().take_while(|(_, line)| line.indent >= indent) {
            let is_flat = lines.get(index + 1).is_none_or(|next| next.indent <= indent);
            let words: Vec<_> =
                self.file.tokens[line.tokens.clone()].iter().take(2).map(|&own| self.text(own)).collect();
            match words[..] {
                _ if line.indent > indent => {}
                ["outcome", "out" | "of"] if is_flat => tables += 1,
                [word] if !matches!(word, "cancel" | "else" | "dismiss") => last_bands += 1,
                _ => {}
            }
        }
        last_bands >= tables
    }

    fn band(&mut self, indent: usize, flat: bool) -> Node<'a> {
        let mut band = self.line(Shape::Band, Home::Statements, false);
        self.depth += 1;
        band.block = self.statements(indent + 1, Home::Statements, false);
        if flat {
            band.block = self.make.list([band.block, self.statements(indent, Home::Statements, true)].concat());
        }
        self.depth -= 1;
        band.damaged |= band.block.iter().any(|line| line.damaged);
        band
    }
}
