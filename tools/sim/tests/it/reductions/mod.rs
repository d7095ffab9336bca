//! Each way of keeping exact odds small, on content that is generated to meet it. `LEDGER_REDUCTION_CASES` tries more.

mod battles;
mod corners;
mod orders;

use std::collections::BTreeMap;

use ledger_vm::hashing::absorb;

fn cases(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("LEDGER_REDUCTION_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

/// Writes text from a grammar. Each of its lines is `name: choice | choice…`, `<name>` stands for one of those, `/` begins a
/// line as deep as the choice's first, and `/>` one that is deeper than the last.
struct Writer {
    grammar: String,
    state: u64,
    /// The choices that it has taken for each name.
    taken: BTreeMap<String, Vec<usize>>,
}

impl Writer {
    fn new(grammar: &[&str], seed: u64) -> Self {
        Self { grammar: grammar.concat(), state: seed, taken: BTreeMap::new() }
    }

    fn below(&mut self, count: usize) -> usize {
        self.state = absorb(self.state, 1);
        (self.state % count as u64) as usize
    }

    /// Half the time it takes a choice again, so that statements meet on the same zone, unit or event.
    fn pick(&mut self, name: &str, count: usize) -> usize {
        let earlier = self.taken.get(name).map_or(0, Vec::len);
        let (again, fresh) = (self.below(2 * earlier.max(1)), self.below(count));
        let taken = self.taken.entry(name.to_owned()).or_default();
        taken.push(taken.get(again).copied().unwrap_or(fresh));
        taken[earlier]
    }

    /// `text` with its names filled in, as it would stand at this depth.
    fn write(&mut self, text: &str, mut depth: usize) -> String {
        let (mut written, outer) = (String::new(), depth);
        for word in text.split(' ') {
            if let "/" | "/>" = word {
                depth = if word == "/" { outer } else { depth + 1 };
                written += &format!("\n{}", "  ".repeat(depth));
                continue;
            }
            let mut rest = word;
            while let Some((before, (name, after))) =
                rest.split_once('<').and_then(|own| Some((own.0, own.1.split_once('>')?)))
            {
                let rules = self.grammar.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
                let choices = Vec::from_iter(rules.flat_map(|rule| rule.split(" | ")).map(str::to_owned));
                let choice = &choices[self.pick(name, choices.len())];
                written += &(before.to_owned() + self.write(choice, depth).trim_end());
                rest = after;
            }
            written += &format!("{rest} ");
        }
        written
    }
}
