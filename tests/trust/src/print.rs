//! Prints a tree as source text, with no more parentheses than precedence asks for.

use std::fmt::{self, Debug, Display, Formatter};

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

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(index) => write!(f, "v{index}"),
            name => f.write_str(&word(name)),
        }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stat(index) => write!(f, "Stat{index}"),
            Self::Pool(index) => write!(f, "Pool{index}"),
            Self::Link(index) => write!(f, "link{index}"),
            Self::Status(index) => write!(f, "Status{index}"),
            Self::X | Self::Y => f.write_str(&word(self)),
        }
    }
}

impl Display for Tag {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(index) => write!(f, "Tag{index}"),
            Self::Status(index) => write!(f, "Status{index}"),
        }
    }
}

impl Op {
    pub fn text(self) -> &'static str {
        match self {
            Self::If => "if",
            Self::Or => "or",
            Self::And => "and",
            Self::Not => "not",
            Self::Equal => "=",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Negate => "negate",
            Self::Min => "min",
            Self::Max => "max",
            Self::Clamp => "clamp",
            Self::Abs => "abs",
            Self::Sign => "sign",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Round => "round",
            Self::Sqrt => "sqrt",
            Self::Mod => "mod",
            Self::Pick => "pick",
            Self::Point => "point",
            Self::Distance => "distance",
            Self::Alive => "alive",
            Self::Dead => "dead",
            Self::Ally => "ally",
            Self::Enemy => "enemy",
            Self::Roll => "roll",
            Self::Chance => "chance",
            Self::ChanceIn => "chance-in",
        }
    }
}

const COMPARISON: u8 = 4;
const SUM: u8 = 5;
const ATOM: u8 = 8;

impl Expr {
    fn tightness(&self) -> u8 {
        match self {
            Self::Op(Op::If, _) => 0,
            Self::Op(Op::Or, _) => 1,
            Self::Op(Op::And, _) => 2,
            Self::Op(Op::Not, _) => 3,
            Self::Op(Op::Equal | Op::Unequal | Op::Less | Op::AtMost | Op::Greater | Op::AtLeast, _) => COMPARISON,
            Self::Op(Op::Add | Op::Subtract, _) => SUM,
            Self::Op(Op::Multiply | Op::Divide, _) => 6,
            Self::Op(Op::Negate, _) | Self::Number(..0) => 7,
            _ => ATOM,
        }
    }

    fn at_least(&self, tightness: u8) -> String {
        if self.tightness() < tightness { format!("({self})") } else { self.to_string() }
    }

    fn coordinate(&self) -> String {
        if let Self::Number(raw) = self { decimal(*raw) } else { format!("({self})") }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let own = self.tightness();
        match self {
            Self::Number(raw @ 1..ONE) if raw % 200 == 0 => write!(f, "{}%", raw / 100),
            Self::Number(raw) => f.write_str(&decimal(*raw)),
            Self::Truth(truth) => write!(f, "{truth}"),
            Self::Nobody => f.write_str("none"),
            Self::Name(name) => write!(f, "{name}"),
            Self::Const(index) => write!(f, "Const{index}"),
            Self::Dice(count, sides) => write!(f, "{count}d{sides}"),
            Self::Field(unit, field) => write!(f, "{}.{field}", unit.at_least(ATOM)),
            Self::PoolMax(unit, pool) => write!(f, "max({}.Pool{pool})", unit.at_least(ATOM)),
            Self::Has(unit, tag) => write!(f, "has({unit}, {tag})"),
            Self::Fact(fact, pair) => write!(f, "fact(Fact{fact}, {}, {})", pair[0], pair[1]),
            Self::Call(formula, arguments) => write!(f, "formula{formula}({})", joined(arguments, ", ")),
            Self::Fold(fold) => match &**fold {
                (query, Fold::Count) => write!(f, "count({query})"),
                (query, Fold::Random) => write!(f, "random({query})"),
                (query, Fold::Sum(by)) => write!(f, "sum({query} by {by})"),
                (query, Fold::Lowest(by)) => write!(f, "lowest({query} by {by})"),
                (query, Fold::Highest(by)) => write!(f, "highest({query} by {by})"),
            },
            Self::Op(Op::If, parts) => write!(f, "if {} then {} else {}", parts[0], parts[1], parts[2]),
            Self::Op(Op::Not, parts) => write!(f, "not {}", parts[0].at_least(own)),
            Self::Op(Op::Negate, parts) => write!(f, "-{}", parts[0].at_least(own)),
            Self::Op(Op::ChanceIn, parts) => write!(f, "chance({} in {})", parts[0], parts[1]),
            Self::Op(op, parts) if own == ATOM => write!(f, "{}({})", op.text(), joined(parts, ", ")),
            Self::Op(op, parts) => {
                let left = parts[0].at_least(own + u8::from(own == COMPARISON));
                write!(f, "{left} {} {}", op.text(), parts[1].at_least(own + 1))
            }
        }
    }
}

impl Display for Query {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", word(self.relation), self.name)?;
        if let Some((range, centre)) = &self.within {
            write!(f, " within {range}{}", optional(" of ", centre.as_ref()))?;
        }
        f.write_str(&optional(" where ", self.filter.as_ref()))
    }
}

impl Display for Span {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self(Expr::Number(raw @ 0..), Clock::Seconds) => write!(f, "{}s", decimal(*raw)),
            Self(length, clock) => write!(f, "{} {}", length.at_least(SUM), word(clock)),
        }
    }
}

impl Display for When {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&word(self).replace("turn", "turn "))
    }
}

impl Display for At {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::One(target) => write!(f, " at {target}"),
            Self::Coordinates(x, y) => write!(f, " at {} {}", x.coordinate(), y.coordinate()),
        }
    }
}

impl Display for PlanLine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Ability{}{}{}", self.ability, self.at, optional(" if ", self.condition.as_ref()))
    }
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

    fn block(&mut self, head: impl Display, block: &Block) {
        self.under(head, |page| block.iter().for_each(|statement| page.statement(statement)));
    }

    fn statement(&mut self, statement: &Stmt) {
        let coordinates = |x: &Expr, y: &Expr| format!("{} {}", x.coordinate(), y.coordinate());
        match statement {
            Stmt::Let(name, value) => self.line(format!("let {name} = {value}")),
            Stmt::Assign(name, value) => self.line(format!("set {name} = {value}")),
            Stmt::If(arms, otherwise) => {
                for (index, (condition, block)) in arms.iter().enumerate() {
                    self.block(format!("{}if {condition}", if index > 0 { "else " } else { "" }), block);
                }
                if !otherwise.is_empty() {
                    self.block("else", otherwise);
                }
            }
            Stmt::Repeat(count, block) => self.block(format!("repeat {count}"), block),
            Stmt::Each(query, block) => self.block(format!("each {query}"), block),
            Stmt::Outcome { draws, over, bands } => {
                self.under(format!("outcome {}of {over}", if *draws { "out " } else { "" }), |page| {
                    for band in bands {
                        page.block(
                            format!("Band{}{}", band.name, optional(" below ", band.bound.as_ref())),
                            &band.block,
                        );
                    }
                });
            }
            Stmt::Deal(Deal { amount, victim, tags, only, past, by }) => {
                let tags = optional(if *only { " as only " } else { " as " }, tags.first().map(|_| joined(tags, " ")));
                let past = optional(" past ", past.first().map(|_| numbered("Pool", past.clone())));
                self.line(format!("deal {amount} to {victim}{tags}{past}{}", optional(" by ", by.as_ref())));
            }
            Stmt::Give(field, amount, unit) => self.line(format!("give {field} {amount} to {unit}")),
            Stmt::Take(field, amount, unit) => self.line(format!("take {field} {amount} from {unit}")),
            Stmt::Set(unit, field, value) => self.line(format!("set {}.{field} = {value}", unit.at_least(ATOM))),
            Stmt::Fill(pool, unit) => self.line(format!("fill Pool{pool} on {unit}")),
            Stmt::Apply { status, unit, span, stacks, power } => {
                let settings = [("stacks", stacks), ("power", power)];
                let settings =
                    settings.iter().filter_map(|(name, value)| Some(format!("{name} = {}", value.as_ref()?)));
                let with = optional(" with ", Some(joined(settings, ", ")).filter(|text| !text.is_empty()));
                self.line(format!("apply Status{status} to {unit}{}{with}", optional(" for ", span.as_ref())));
            }
            Stmt::Remove(tag, unit) => self.line(format!("remove {tag} from {unit}")),
            Stmt::Revive(unit, life) => self.line(format!("revive {unit} with {life}")),
            Stmt::Reset(ability, unit) => self.line(format!("reset Ability{ability} on {unit}")),
            Stmt::Make { name, archetype, with, at } => {
                let settings = joined(with.iter().map(|(field, value)| format!("{field} = {value}")), ", ");
                let with = optional(" with ", with.first().map(|_| settings));
                let at = optional(" at ", at.as_ref().map(|(x, y)| coordinates(x, y)));
                self.line(format!("make {name} Archetype{archetype}{with}{at}"));
            }
            Stmt::Unmake(unit) => self.line(format!("unmake {unit}")),
            Stmt::Act { actor, ability, at } => {
                self.line(format!("act {} Ability{ability}{at}", actor.at_least(ATOM)));
            }
            Stmt::Do(routine, arguments) => self.line(format!("do routine{routine}({})", joined(arguments, ", "))),
            Stmt::Cancel => self.line("cancel"),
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
            Rule::Outgoing(tag, amount) => self.line(format!("outgoing{} = {amount}", tagged(tag))),
            Rule::Incoming(tag, amount) => self.line(format!("incoming{} = {amount}", tagged(tag))),
            Rule::Every(span, block) => self.block(format!("every {span}"), block),
            Rule::On(when, tag, block) => self.block(format!("on {when}{}", tagged(tag)), block),
            Rule::Watch { relation, when, tag, within, block } => {
                let within = optional(" within ", within.as_ref());
                self.block(format!("on {} {when}{}{within}", word(relation), tagged(tag)), block);
            }
            Rule::Before(when, tag, block) => self.block(format!("before {when}{}", tagged(tag)), block),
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
                        Aim::Point => "point".to_owned(),
                    };
                    format!("target {aim}{}", optional(" within ", range.as_ref()))
                }
                Head::Requires(condition, text) => format!("requires {condition} else \"{text}\""),
                Head::Cost(pool, amount) => format!("cost Pool{pool} {amount}"),
                Head::Cooldown(span) => format!("cooldown {span}"),
            });
        }
        ability.body.iter().for_each(|statement| self.statement(statement));
    }

    fn status(&mut self, status: &Status) {
        match &status.lasts {
            Lasts::Always => {}
            Lasts::For(span) => self.line(format!("lasts {span}")),
            Lasts::UntilTurnStart => self.line("lasts until turn start"),
        }
        if status.most > 1 {
            self.line(format!("stacks {}", status.most));
        }
        if status.renew != Renew::Refresh {
            self.line(format!("renew {}", word(status.renew)));
        }
        status.rules.iter().for_each(|rule| self.rule(rule));
    }

    fn archetype(&mut self, archetype: &Archetype) {
        for start in &archetype.starts {
            self.line(match start {
                Start::Base(stat, value) => format!("base Stat{stat} {value}"),
                Start::Full(pool) => format!("full Pool{pool}"),
                Start::With(pool, value) => format!("with Pool{pool} = {value}"),
                Start::Status(status) => format!("starts Status{status}"),
            });
        }
        archetype.rules.iter().for_each(|rule| self.rule(rule));
    }
}

fn parameters(parameters: &[(Name, Type)]) -> String {
    let parameter = |&(name, kind): &(Name, Type)| match kind {
        Type::Number => name.to_string(),
        _ => format!("{} {name}", word(kind)),
    };
    joined(parameters.iter().map(parameter), ", ")
}

/// The text of a `.ledger` file. Each kind is declared in the order of its indices.
pub fn catalog(catalog: &Catalog) -> String {
    let mut page = Page::default();
    page.line(format!("rate {}\nmetric {}", catalog.rate, word(catalog.metric)));
    page.line(format!("link {}\nfact {}", numbered("link", 0..catalog.links), numbered("Fact", 0..catalog.facts)));
    page.line(format!("tags {}", numbered("Tag", 0..catalog.tags)));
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
        page.line(format!("pool Pool{index} max {max}{}", whole(pool.whole)));
    }
    for (index, ability) in catalog.abilities.iter().enumerate() {
        page.under(format!("ability Ability{index}"), |page| page.ability(ability));
    }
    for (index, status) in catalog.statuses.iter().enumerate() {
        page.under(format!("status Status{index}"), |page| page.status(status));
    }
    for (index, archetype) in catalog.archetypes.iter().enumerate() {
        let parents = archetype.parents.first().map(|_| numbered("Archetype", archetype.parents.clone()));
        page.under(format!("archetype Archetype{index}{}", optional(" from ", parents)), |page| {
            page.archetype(archetype)
        });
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
            }
        }
        page.line(format!("rounds {}", battle.rounds));
        page.line(optional("order by ", battle.order_by.as_ref()));
        page.line(optional("pause ", battle.pause.as_ref()));
        for (archetype, lines) in &battle.plans {
            page.under(format!("plan Archetype{archetype}"), |page| lines.iter().for_each(|line| page.line(line)));
        }
    });
    page.text
}
