//! Random rules that use small dice, so that every sequence of their draws can be tried.

use ledger_vm::hashing::absorb;

pub const STATUSES: [&str; 3] = ["Red", "Green", "Blue"];

pub struct Generator {
    state: u64,
    text: String,
    names: u32,
}

/// The names that a block can use.
#[derive(Clone)]
struct Scope {
    units: Vec<String>,
    numbers: Vec<String>,
    extra: &'static [&'static str],
}

impl Scope {
    fn new(units: &[&str], numbers: &[&str], extra: &'static [&'static str]) -> Self {
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        Self { units: owned(units), numbers: owned(numbers), extra }
    }
}

impl Generator {
    /// A catalog in which a `Hero` can `Act`, and has whatever rules come up.
    pub fn catalog(seed: u64) -> String {
        let head = "pool Mana max 4 whole\nstat Armour = floor(holder.Mana / 2)\nlink friend\n";
        let mut generator = Self { state: seed, text: head.to_owned(), names: 0 };
        for (name, statements) in [("Act", 3), ("Answer", 1)] {
            generator.text += &format!("ability {name}\n  target one unit\n  cost Mana 1\n");
            generator.block(1, statements, Scope::new(&["holder", "target", "target"], &[], &[]));
        }
        for status in STATUSES {
            generator.text += &format!("status {status}\n  stacks 2\n");
            (0..generator.below(3)).for_each(|_| generator.rule(true));
        }
        generator.text += "archetype Hero\n  base MaxHealth 4\n  full Health\n  with Mana = 2\n  grants Act Answer\n";
        (0..generator.below(3)).for_each(|_| generator.rule(false));
        generator.text
    }

    fn below(&mut self, count: usize) -> usize {
        self.state = absorb(self.state, 1);
        (self.state % count as u64) as usize
    }

    fn pick(&mut self, choices: &[impl AsRef<str>]) -> String {
        choices[self.below(choices.len())].as_ref().to_owned()
    }

    fn line(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(depth));
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn rule(&mut self, in_status: bool) {
        let (own, pair) = (&["holder"][..], &["holder", "holder", "other"][..]);
        let (head, mut scope) = match self.below(if in_status { 14 } else { 12 }) {
            0 => return self.line(1, "incoming = amount - holder.Armour"),
            1 => return self.line(1, "add MaxHealth -1"),
            2 | 3 => ("on damaged", Scope::new(pair, &["amount"], &[])),
            4 => ("on dealt", Scope::new(pair, &["amount"], &[])),
            5 => ("on died", Scope::new(pair, &[], &["revive holder with 1"])),
            6 => ("on acted", Scope::new(pair, &[], &[])),
            7 => ("before damaged", Scope::new(pair, &["amount"], &["cancel", "set amount = amount - 1d2"])),
            8 => ("before died", Scope::new(pair, &[], &["cancel", "give Health 1d2 - 1 to holder"])),
            9 => ("before applied", Scope::new(pair, &[], &["cancel"])),
            10 => ("on ally damaged within 1", Scope::new(&["holder", "subject"], &["amount"], &[])),
            11 => ("on unit died", Scope::new(&["holder", "other"], &[], &[])),
            12 => ("on applied", Scope::new(own, &[], &[])),
            _ => ("on removed", Scope::new(own, &[], &[])),
        };
        if in_status {
            scope.units.push("source".to_owned());
            scope.numbers.push("stacks".to_owned());
        }
        self.line(1, head);
        self.block(2, 2, scope);
    }

    fn plain(&mut self, scope: &Scope) -> String {
        match self.below(6) {
            0 | 1 if !scope.numbers.is_empty() => self.pick(&scope.numbers),
            2 => format!("{}.{}", self.pick(&scope.units), self.pick(&["Health", "Score", "Mana", "Red"])),
            3 if self.below(3) == 0 => format!("count(ally {} within 1)", self.name()),
            _ => (1 + self.below(2)).to_string(),
        }
    }

    fn number(&mut self, scope: &Scope) -> String {
        if self.below(2) == 0 { self.plain(scope) } else { self.pick(&["1d2", "1d2", "1d3", "2d2", "1d2 * 3"]) }
    }

    fn unit(&mut self, scope: &Scope) -> String {
        match (self.below(14), self.name()) {
            (0, name) => format!("random(unit {name} within 1)"),
            (1, name) => format!("lowest(unit {name} by {name}.Health)"),
            _ => self.pick(&scope.units),
        }
    }

    fn block(&mut self, depth: usize, most: usize, mut scope: Scope) {
        (0..=self.below(most)).for_each(|_| self.statement(depth, &mut scope));
    }

    fn statement(&mut self, depth: usize, scope: &mut Scope) {
        let (unit, number, status, name) = (self.unit(scope), self.number(scope), self.pick(&STATUSES), self.name());
        if !scope.extra.is_empty() && self.below(3) == 0 {
            let extra = self.pick(scope.extra);
            self.line(depth, "if chance(1 in 2)");
            return self.line(depth + 1, &extra);
        }
        let mut inner = scope.clone();
        let line = match self.below(if depth < 3 { 30 } else { 18 }) {
            0..=5 => format!("deal {number} to {unit}"),
            6 | 7 => format!("apply {status} to {unit}"),
            8 => format!("remove {status} from {unit}"),
            9 | 10 => format!("give {} {number} to {unit}", self.pick(&["Score", "Mana", "Health"])),
            11 => format!("take {} {number} from {unit}", self.pick(&["Mana", "Health", "MaxHealth", "Red"])),
            12 => format!("set {}.x = {number}", self.pick(&scope.units)),
            13 => format!("act {} Answer at {}", self.pick(&scope.units), self.pick(&scope.units)),
            14 => match self.below(4) {
                0 => format!("unmake {unit}"),
                1 => format!("set holder.{} = {unit}", self.pick(&["friend", "team"])),
                _ => {
                    scope.units.push(name.clone());
                    format!("make {name} Hero with team = holder.team at 1 0")
                }
            },
            15..=17 => {
                scope.numbers.push(name.clone());
                format!("let {name} = {number}")
            }
            18 | 19 => format!("if chance({} in 3)", self.plain(scope)),
            20 => format!("if {number} {} {}", self.pick(&[">", "<", ">=", "<="]), self.plain(scope)),
            21 | 22 => format!("repeat {}", self.pick(&["2", "2", "1d2"])),
            23..=26 => {
                inner.units.extend([name.clone(), name.clone(), name.clone(), name.clone()]);
                let (relation, around) = (self.pick(&["enemy", "enemy", "unit"]), self.pick(&scope.units));
                format!("each {relation} {name} within {} of {around}", 1 + self.below(2))
            }
            _ => return self.table(depth, scope),
        };
        self.line(depth, &line);
        if ["if ", "repeat ", "each "].iter().any(|word| line.starts_with(word)) {
            self.block(depth + 1, 2, inner);
        }
    }

    fn table(&mut self, depth: usize, scope: &Scope) {
        let head = self.pick(&["outcome out of 3", "outcome out of 4", "outcome of 2d2 - 2", "outcome of 1d4"]);
        self.line(depth, &head);
        let (bound, names) = (self.plain(scope), [["Hit", "Graze", "Miss"], ["High", "Hit", "Low"]][self.below(2)]);
        let bounds = [format!(" below {bound}"), format!(" below {bound} + 0.5"), String::new()];
        for (name, bound) in names.iter().zip(bounds) {
            self.line(depth + 1, &format!("{name}{bound}"));
            if self.below(3) > 0 {
                self.block(depth + 2, 1, scope.clone());
            }
        }
    }
}
