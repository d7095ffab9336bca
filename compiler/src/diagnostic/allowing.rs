//! The comments that allow warnings: `# allow W0011` on or above a line, and `# allow W0011 in this file` anywhere.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::Code;
use crate::syntax::Tokens;

/// For each code that one file allows, the stretches in which it does, in order.
pub(crate) struct Allowances<'t>(FxHashMap<&'t str, Vec<RangeInclusive<u32>>>);

impl<'t> Allowances<'t> {
    pub fn of(file: &'t Tokens) -> Self {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for &comment in &file.comments {
            // A reason may follow a colon.
            let words = file.text(comment)[1..].split(':').next().unwrap_or_default().trim();
            let Some(codes) = words.strip_prefix("allow ") else { continue };
            let ends = |line: &crate::syntax::Line| [line.tokens.start, line.tokens.end - 1].map(|at| file.tokens[at]);
            let row = file.source.line_range(comment.start as usize).start as u32;
            let line = file.lines.get(file.lines.partition_point(|line| ends(line)[1].end <= row));
            let stretch = match line.map(ends) {
                _ if codes.ends_with("in this file") => 0..=u32::MAX,
                Some([first, last]) => first.start..=last.end,
                None => continue,
            };
            for code in codes.split([' ', ',']).filter(|word| word.starts_with('W')) {
                let stretches = all.entry(code).or_default();
                if *stretch.end() == u32::MAX {
                    stretches.clear();
                }
                if stretches.last().is_none_or(|last: &RangeInclusive<u32>| last.end() < stretch.end()) {
                    stretches.push(stretch.clone());
                }
            }
        }
        Self(all)
    }

    pub fn allows(&self, code: Code, offset: u32) -> bool {
        let stretches = self.0.get(code.text()).map_or(&[][..], Vec::as_slice);
        stretches.get(stretches.partition_point(|own| *own.end() < offset)).is_some_and(|own| own.contains(&offset))
    }
}
