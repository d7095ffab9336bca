//! Prints a tree as source text, with no more parentheses than precedence asks for.

mod phrases;
mod renames;
mod statements;
mod tables;

use std::fmt::{Debug, Display};

use self::phrases::ATOM;
pub use self::{
    renames::{renamed, renamed_back},
    tables::as_tables,
};
use crate::tree::*;

/// A number of ten-thousandths as a literal.
pub fn decimal(raw: i64) -> String {
    let (sign, whole, part) = (if raw < 0 { "-" } else { "" }, raw.abs() / ONE, raw.abs() % ONE);
    format!("{sign}{whole}.{part:04}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn word(value: impl Debug) -> String {
    format!("{value:?}").to_lowercase()
}

fn joined(items: impl IntoIterator<Item = impl Display>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

fn numbered(prefix: &str, indices: impl IntoIterator<Item = usize>) -> String {
    joined(indices.into_iter().map(|index| format!("{prefix}{index}")), " ")
}

fn optional(before: &str, item: Option<impl Display>) -> String {
    item.map_or(String::new(), |item| format!("{before}{item}"))
}

fn settings(with: &[(impl Display, Expr)]) -> String {
    let settings = joined(with.iter().map(|(name, value)| format!("{name} = {value}")), ", ");
    optional(" with ", with.first().map(|_| settings))
}

fn up_to(depth: usize) -> String {
    if depth > 1 { format!(" up to {depth} deep") } else { String::new() }
}

/// Text being written, a line at a time.
#[derive(Default)]
struct Page {
    text: String,
    depth: usize,
}

impl Page {
    fn line(&mut self, line: impl Display) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
    }

    fn under(&mut self, head: impl Display, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn shown(&mut self, numbers: &[Expr]) {
        if !numbers.is_empty() {
            self.line(format!("text \"{{{}}}\"", joined(numbers, "} and {")));
        }
    }

    fn rule(&mut self, rule: &Rule) {
        let tagged = |tag: &Option<Tag>| optional(" ", *tag);
        match rule {
            Rule::Tags(tags) => self.line(format!("tags {}", joined(tags, " "))),
            Rule::Grants(abilities) => self.line(format!("grants {}", numbered("Ability", abilities.clone()))),
            Rule::Modify(how, stat, by) => self.line(format!("{} Stat{stat} {by}", word(how))),
            Rule::Blocks(tags) => self.line(format!("blocks {}", joined(tags, " "))),
            Rule::Immune(tags) => self.line(format!("immune {}", joined(tags, " "))),
            Rule::ScaleOver(stat, by, over) => self.line(format!("scale Stat{stat} {by} over {over}")),
            Rule::Outgoing(timing, tag, amount) => self.line(format!("{timing}outgoing{} = {amount}", tagged(tag))),
            Rule::Incoming(timing, tag, amount) => self.line(format!("{timing}incoming{} = {amount}", tagged(tag))),
            Rule::Every(span, block) | Rule::Paced(span, block) => self.block(format!("every {span}"), block),
            Rule::On { hook, even_dead, depth } => {
                let even_dead = if *even_dead { " even dead" } else { "" };
                self.block(format!("on {hook}{even_dead}{}", up_to(*depth)), &hook.block);
            }
            Rule::Before(timing, hook) => self.block(format!("{timing}before {hook}"), &hook.block),
            Rule::While(condition, rules) => {
                self.under(format!("while {condition}"), |page| rules.iter().for_each(|rule| page.rule(rule)));
            }
            Rule::In(zone, rules) => {
                self.under(format!("in Zone{zone}"), |page| rules.iter().for_each(|rule| page.rule(rule)))
            }
            Rule::Aura(Aura { status, query, with }) => {
                self.line(format!("aura Status{status} on {query}{}", settings(with)));
            }
        }
    }

    fn ability(&mut self, ability: &Ability) {
        if !ability.tags.is_empty() {
            self.line(format!("tags {}", joined(&ability.tags, " ")));
        }
        for head in &ability.heads {
            self.line(match head {
                Head::Let(name, value) => format!("let {name} = {value}"),
                Head::Target(range) => {
                    let aim = match ability.aim {
                        Aim::Itself => "self".to_owned(),
                        Aim::One { dead, relation } => {
                            format!("one {}{}", if dead { "dead " } else { "" }, word(relation))
                        }
                        Aim::Point | Aim::Cell => word(ability.aim),
                        Aim::Thing => "one thing".to_owned(),
                    };
                    format!("target {aim}{}", optional(" within ", range.as_ref()))
                }
                Head::Requires(condition, text) => format!("requires {condition} else \"{text}\""),
                Head::Cost(pool, amount) => format!("cost Pool{pool} {amount}"),
                Head::CostFrom(pool, amount, payer) => format!("cost Pool{pool} {amount} from {payer}"),
                Head::Choose(choice) => choice.to_string(),
                Head::Cooldown(span) => format!("cooldown {span}"),
            });
        }
        self.shown(&ability.text);
        ability.body.iter().for_each(|statement| self.statement(statement));
    }

    fn status(&mut self, status: &Status) {
        match &status.lasts {
            Lasts::Always => {}
            Lasts::For(span) => self.line(format!("lasts {span}")),
            Lasts::Until { moment, of_source } => {
                let moment = ["turn start", "turn end", "next turn end"][*moment as usize];
                self.line(format!("lasts until {}{moment}", if *of_source { "source " } else { "" }));
            }
        }
        match status.copies {
            None => {}
            Some(Copies::PerSource) => self.line("copies per source"),
            Some(Copies::PerApply(most)) => self.line(format!("copies per apply{}", optional(" up to ", most))),
        }
        if status.only_highest {
            self.line("only highest");
        }
        if status.kept_on_death {
            self.line("kept on death");
        }
        if status.most > 1 {
            self.line(format!("stacks {}", status.most));
        }
        if status.renew != Renew::Refresh {
            self.line(format!("renew {}", word(status.renew)));
        }
        self.shown(&status.text);
        status.rules.iter().for_each(|rule| self.rule(rule));
    }

    fn archetype(&mut self, archetype: &Archetype) {
        for start in &archetype.starts {
            self.line(match start {
                Start::Base(stat, value) => format!("base Stat{stat} {value}"),
                Start::Full(pool) => format!("full Pool{pool}"),
                Start::With(pool, value) => format!("with Pool{pool} = {value}"),
                Start::Carries { count, thing, zone } => format!("carries {count} Archetype{thing} in Zone{zone}"),
                Start::Status(status) => format!("starts Status{status}"),
            });
        }
        self.shown(&archetype.text);
        archetype.rules.iter().for_each(|rule| self.rule(rule));
    }
}

fn parameters(parameters: &[(Name, Type)]) -> String {
    let parameter = |&(name, kind): &(Name, Type)| match kind {
        Type::Number => name.to_string(),
        Type::Handful => format!("dice {name}"),
        _ => format!("{} {name}", word(kind)),
    };
    joined(parameters.iter().map(parameter), ", ")
}

pub const CURVE_FILE: &str = "curve.csv";

/// The text of [`CURVE_FILE`].
pub fn curve(catalog: &Catalog) -> String {
    format!("key,Cell\n{}", joined(catalog.curve.iter().map(|row| joined(row.map(decimal), ",")), "\n"))
}

/// The text of a `.ledger` file. Each kind is declared in the order of its indices.
pub fn catalog(catalog: &Catalog) -> String {
    let mut page = Page::default();
    page.line(format!("rate {}\nmetric {}", catalog.rate, word(catalog.metric)));
    page.line(format!("link {}\nfact {}", numbered("link", 0..catalog.links), numbered("Fact", 0..catalog.facts)));
    for tag in 0..catalog.tags {
        let parents = numbered("Tag", catalog.tag_parents.iter().filter(|pair| pair.0 == tag).map(|pair| pair.1));
        page.line(format!("tags Tag{tag}{}{parents}", if parents.is_empty() { "" } else { " from " }));
    }
    page.line(optional("table Curve ", catalog.curve.first().map(|_| format!("\"{CURVE_FILE}\""))));
    let values = |values: &Parameters| optional("", values.first().map(|_| format!("({})", parameters(values))));
    for (index, event) in catalog.events.iter().enumerate() {
        page.line(format!("event Event{index}{}", values(event)));
    }
    for (index, &is_ordered) in catalog.zones.iter().enumerate() {
        page.line(format!("zone Zone{index}{}", if is_ordered { " ordered" } else { "" }));
    }
    page.line(optional("allegiance link", catalog.allegiance));
    page.line(optional("damage ", catalog.damage.first().map(|_| numbered("Pool", catalog.damage.clone()))));
    let whole = |whole: bool| if whole { " whole" } else { "" };
    for (index, stat) in catalog.stats.iter().enumerate() {
        let bounds = optional(" min ", stat.min.map(decimal)) + &optional(" max ", stat.max.map(decimal));
        page.line(format!("stat Stat{index}{bounds}{}{}", whole(stat.whole), optional(" = ", stat.derived.as_ref())));
    }
    for (index, pool) in catalog.pools.iter().enumerate() {
        let max = pool.max.to_string();
        let max =
            if index % 2 == 0 { max.replace("holder.Stat0", "Stat0").replace("holder.Stat1", "Stat1") } else { max };
        page.line(format!("pool Pool{index} max {max}{}{}", whole(pool.whole), optional(" ", pool.follows.map(word))));
    }
    for (index, ability) in catalog.abilities.iter().enumerate() {
        page.under(format!("ability Ability{index}"), |page| page.ability(ability));
    }
    for (index, status) in catalog.statuses.iter().enumerate() {
        page.under(format!("status Status{index}{}", values(&status.values)), |page| page.status(status));
    }
    for (index, archetype) in catalog.archetypes.iter().enumerate() {
        let parents = archetype.parents.first().map(|_| numbered("Archetype", archetype.parents.clone()));
        let word = if archetype.is_thing { "thing" } else { "archetype" };
        page.under(format!("{word} Archetype{index}{}", optional(" from ", parents)), |page| page.archetype(archetype));
    }
    for (index, value) in catalog.consts.iter().enumerate() {
        page.line(format!("const Const{index} = {value}"));
    }
    for (index, formula) in catalog.formulas.iter().enumerate() {
        page.line(format!("formula formula{index}({}) = {}", parameters(&formula.parameters), formula.body));
    }
    for (index, routine) in catalog.routines.iter().enumerate() {
        page.block(format!("routine routine{index}({})", parameters(&routine.parameters)), &routine.body);
    }
    page.text
}

/// The text of a `.play` file for `catalog_file`, with a play of one step for each block.
pub fn plays<'a>(catalog_file: &str, blocks: impl Iterator<Item = &'a Block>) -> String {
    let mut page = Page::default();
    page.line(format!("catalog {catalog_file}"));
    for (index, block) in blocks.enumerate() {
        page.under(format!("play \"step {index}\""), |page| page.block("repeat 1", block));
    }
    page.text
}

fn map_lines(fact: usize, Map { rows, line }: &Map) -> impl Iterator<Item = String> {
    let valued = |values: [i64; 2]| format!("\"c\" = {}, \"#\" = {}", Expr::Number(values[0]), Expr::Number(values[1]));
    let line = match *line {
        MapLine::Sight => format!("sight Fact{fact} blocked by \"#\""),
        MapLine::Cover(values) => format!("cover Fact{fact} {}", valued(values)),
        MapLine::Path => format!("path Fact{fact} blocked by \"#c\""),
        MapLine::Ground(values) => format!("ground Fact{fact} {}", valued(values)),
    };
    rows.iter().map(|row| format!("\"{row}\"")).chain([line])
}

/// The text of a `.play` file for `catalog_file`, with one battle.
pub fn battle(catalog_file: &str, battle: &Battle) -> String {
    let mut page = Page::default();
    page.line(format!("catalog {catalog_file}"));
    page.under("battle \"case\"", |page| {
        for step in &battle.steps {
            match step {
                Step::Run(statement) => page.statement(statement),
                Step::Fact(fact, pair, answer) => {
                    let pair = pair.map(|name| name.map_or("any".to_owned(), |name| name.to_string()));
                    page.line(format!(
                        "fact Fact{fact} {} {}",
                        joined(pair, " "),
                        Expr::Number(*answer).at_least(ATOM)
                    ));
                }
                Step::Map(fact, map) => {
                    page.under("map", |page| map_lines(*fact, map).for_each(|line| page.line(line)))
                }
            }
        }
        if !battle.opening.is_empty() {
            page.under("each trial", |page| battle.opening.iter().for_each(|statement| page.statement(statement)));
        }
        let rounds = battle.rounds.map_or("unlimited".to_owned(), |last| last.to_string());
        page.line(if battle.is_timed { format!("lasts {rounds} ticks") } else { format!("rounds {rounds}") });
        page.line(if battle.is_shuffled {
            "order shuffled".to_owned()
        } else {
            optional("order by ", battle.order_by.as_ref())
        });
        page.line(optional("pause ", battle.pause.as_ref().filter(|_| !battle.is_timed)));
        battle.wins.iter().for_each(|(side, condition)| page.line(format!("win {side} if {condition}")));
        page.line(format!("report \"measure\" = {}", battle.measure));
        for (at, (archetype, lines)) in battle.plans.iter().enumerate() {
            page.under(format!("plan Archetype{archetype}"), |page| {
                for line in lines {
                    if let (Some(name), At::One(target)) = (line.alias, &line.at) {
                        page.line(format!("let {name} = {target}"));
                    }
                    page.line(line);
                }
                battle.policy_line().filter(|_| at == 0).into_iter().for_each(|line| page.line(line));
            });
        }
    });
    page.text
}
