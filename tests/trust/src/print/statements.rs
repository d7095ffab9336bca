//! Blocks and statements.

use super::*;

impl Page {
    pub(super) fn block(&mut self, head: impl Display, block: &Block) {
        self.under(head, |page| block.iter().for_each(|statement| page.statement(statement)));
    }

    fn otherwise(&mut self, block: &Block) {
        if !block.is_empty() {
            self.block("else", block);
        }
    }

    fn table(&mut self, head: impl Display, word: &str, bands: &[Band]) {
        self.under(head, |page| {
            for band in bands {
                page.block(format!("Band{}{}", band.name, optional(word, band.bound.as_ref())), &band.block);
            }
        });
    }

    pub(super) fn statement(&mut self, statement: &Stmt) {
        let coordinates = |x: &Expr, y: &Expr| format!("{} {}", x.coordinate(), y.coordinate());
        match statement {
            Stmt::Let(name, value) => self.line(format!("let {name} = {value}")),
            Stmt::Assign(name, value) => self.line(format!("set {name} = {value}")),
            Stmt::If(arms, otherwise) => {
                for (index, (condition, block)) in arms.iter().enumerate() {
                    self.block(format!("{}if {condition}", if index > 0 { "else " } else { "" }), block);
                }
                self.otherwise(otherwise);
            }
            Stmt::Repeat(count, block) => self.block(format!("repeat {count}"), block),
            Stmt::Until(condition, block) => self.block(format!("repeat until {condition}"), block),
            Stmt::Each(query, block) => self.block(format!("each {query}"), block),
            Stmt::Outcome { draws, over, bands } => {
                self.table(format!("outcome {}of {over}", if *draws { "out " } else { "" }), " below ", bands);
            }
            Stmt::Weighted(bands) => self.table("outcome by weight", " weight ", bands),
            Stmt::Deal(Deal { amount, victim, tags, only, past, by }) => {
                let tags = optional(if *only { " as only " } else { " as " }, tags.first().map(|_| joined(tags, " ")));
                let past = optional(" past ", past.first().map(|_| numbered("Pool", past.clone())));
                self.line(format!("deal {amount} to {victim}{tags}{past}{}", optional(" by ", by.as_ref())));
            }
            Stmt::Give(field, amount, unit) => self.line(format!("give {field} {amount} to {unit}")),
            Stmt::Take(field, amount, unit) => self.line(format!("take {field} {amount} from {unit}")),
            Stmt::Set(unit, field, value) => self.line(format!("set {}.{field} = {value}", unit.at_least(ATOM))),
            Stmt::Fill(pool, unit) => self.line(format!("fill Pool{pool} on {unit}")),
            Stmt::Apply(Apply { status, unit, span, with, by }) => {
                let (span, by) = (optional(" for ", span.as_ref()), optional(" by ", by.as_ref()));
                self.line(format!("apply Status{status} to {unit}{span}{}{by}", settings(with)));
            }
            Stmt::Remove { tag, unit, by } => {
                self.line(format!("remove {tag} from {unit}{}", optional(" by ", by.as_ref())))
            }
            Stmt::Dismiss => self.line("dismiss"),
            Stmt::SetPart(path, value) => self.line(format!("set {path} = {value}")),
            Stmt::SetCooldown(unit, ability, left) => {
                self.line(format!("set cooldown({unit}, Ability{ability}) = {left}"))
            }
            Stmt::Move(unit, to) => self.line(format!("move {unit} to {to}")),
            Stmt::Raise { event, unit, with, block } => {
                self.block(format!("raise Event{event} on {unit}{}", settings(with)), block);
            }
            Stmt::After(After { span, of, block, otherwise }) => {
                self.block(format!("after {span}{}", optional(" of Status", *of)), block);
                self.otherwise(otherwise);
            }
            Stmt::Revive(unit, life) => self.line(format!("revive {unit} with {life}")),
            Stmt::Reset(ability, unit) => self.line(format!("reset Ability{ability} on {unit}")),
            Stmt::Make { name, archetype, with, at } => {
                let at = optional(" at ", at.as_ref().map(|(x, y)| coordinates(x, y)));
                let (with, zone) = match with.split_last() {
                    Some(((zone @ Field::Zone(_), unit), rest)) => {
                        (rest, format!(" in {}.{zone}", unit.at_least(ATOM)))
                    }
                    _ => (&with[..], String::new()),
                };
                self.line(format!("make {name} Archetype{archetype}{}{zone}{at}", settings(with)));
            }
            Stmt::Unmake(unit) => self.line(format!("unmake {unit}")),
            Stmt::Act { actor, ability, at, with, depth } => {
                self.line(format!(
                    "act {} Ability{ability}{at}{}{}",
                    actor.at_least(ATOM),
                    settings(with),
                    up_to(*depth)
                ));
            }
            Stmt::Put { thing, is_first, unit, zone } => {
                self.line(format!(
                    "put {thing}{} in {}.Zone{zone}",
                    if *is_first { " first" } else { "" },
                    unit.at_least(ATOM)
                ));
            }
            Stmt::Drop(thing) => self.line(format!("drop {thing}")),
            Stmt::Choose(choice) => self.line(choice),
            Stmt::Do(routine, arguments) => self.line(format!("do routine{routine}({})", joined(arguments, ", "))),
            Stmt::Cancel => self.line("cancel"),
        }
    }
}
