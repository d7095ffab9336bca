//! The comments that allow warnings: `# allow W0011` on or above a line, and `# allow W0011 in this file` anywhere.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::{Line, Tokens};
use crate::diagnostic::Code;

/// The codes that a comment allows, in capitals, and whether it does so for its whole file. Any reason follows a colon.
pub fn allowed_codes(comment: &str) -> (Vec<String>, bool) {
    let is_code = |word: &&str| word.len() == 5 && word.strip_prefix('W').is_some_and(|own| own.parse::<u16>().is_ok());
    let comment = comment.to_uppercase();
    let rest = comment.split('#').find_map(|part| part.trim_start().strip_prefix("ALLOW ")).unwrap_or_default();
    let words = rest.split(':').next().unwrap_or_default();
    let codes = words.split(|own: char| !own.is_alphanumeric()).filter(is_code).map(str::to_owned);
    (codes.collect(), words.contains("IN THIS FILE"))
}

/// For each code that one file allows, the stretches in which it does, in order.
pub(crate) struct Allowances(FxHashMap<String, Vec<RangeInclusive<u32>>>);

impl Allowances {
    pub fn of(file: &Tokens) -> Self {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for &comment in &file.comments {
            let (codes, is_for_file) = allowed_codes(file.text(comment));
            let ends = |line: &Line| [line.tokens.start, line.tokens.end - 1].map(|at| file.tokens[at]);
            let row = file.source.line_range(comment.start as usize).start as u32;
            let line = file.lines.get(file.lines.partition_point(|line| ends(line)[1].end <= row));
            let stretch = match line.map(ends) {
                _ if is_for_file => 0..=u32::MAX,
                Some([first, last]) => first.start..=last.end,
                None => continue,
            };
            for code in codes {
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
