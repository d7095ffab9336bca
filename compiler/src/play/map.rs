//! The `map` step: its rows, and the facts that it answers.

use ledger_vm::{Map, MapError, MapFact, Number};

use crate::{
    Source,
    check::Checker,
    diagnostic::{Code, wording::quoted},
    includes, limits,
    model::{Action, Terrain},
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{Assignments, Line, Name, Node},
    },
    text,
};

type Answering<T> = fn(&Map, &T) -> MapFact;
type Values = [(char, Number)];

const OF_WALLS: &[(&str, Answering<str>)] = &[("sight", Map::sight), ("path", Map::path)];
const OF_VALUES: &[(&str, Answering<Values>)] = &[("cover", Map::cover), ("ground", Map::ground)];
const HINT: &str = "give each cell one visible character, or a space";

impl<'a> Checker<'a, '_> {
    pub(super) fn map(&mut self, node: &Node<'a>, file: Option<Name<'a>>) -> Option<Action> {
        let rows = node.block.iter().filter_map(|own| if let Line::MapRow(row) = own.line { Some(row) } else { None });
        let rows: Vec<_> = rows.collect();
        let map = match (file, rows.first()) {
            _ if node.damaged => None,
            (Some(_), Some(row)) => {
                self.report(Code::Repeated, row.pos, "this map has both a file and rows of its own")
                    .hint("keep one of them");
                None
            }
            (Some(file), None) => self.read_map(file),
            (None, Some(_)) => self.written_map(&rows),
            (None, None) => {
                self.report(Code::MissingBlock, node.pos, "this `map` has no rows")
                    .hint("write each in quotes below it, as in `\"..#.\"`, or name a file: `map \"alley.txt\"`");
                None
            }
        };
        let (mut answers, mut firsts) = (Vec::new(), vec![None; self.catalog.facts.len()]);
        let mut features = String::new();
        for line in node.block {
            let (fact, answer) = match line.line {
                Line::MapWalls([kind, fact, blocked], walls) => {
                    let make = self.map_kind(kind, OF_WALLS);
                    features += walls.text;
                    self.choose(blocked, "part of this line", &[("blocked", ())]);
                    (fact, make.zip(map.as_ref()).map(|(make, map)| make(map, walls.text)))
                }
                Line::MapValues([kind, fact], values) => {
                    let (make, values) = (self.map_kind(kind, OF_VALUES), self.map_values(values));
                    features.extend(values.iter().map(|own| own.0));
                    (fact, make.zip(map.as_ref()).map(|(make, map)| make(map, &values)))
                }
                _ => continue,
            };
            let Some(entry) = self.resolve(fact, &[SymbolKind::Fact]) else { continue };
            let cells = map.as_ref().map_or(0, |map| (map.width() * map.height()) as usize);
            if self.once(&mut firsts[entry.index], fact.pos, fact.text) && self.spend(cells / 64, line.pos) {
                answers.extend(answer.map(|answer| (entry.id(), answer)));
            }
        }
        Some(Action::Map(Terrain { map: map?, features }.into(), answers))
    }

    fn map_kind<T: Copy>(&mut self, kind: Name<'a>, kinds: &[(&str, T)]) -> Option<T> {
        let rest = match kind.text {
            _ if kinds.iter().any(|own| own.0 == kind.text) => return self.choose(kind, "", kinds),
            "sight" | "path" => "blocked by \"#\"",
            "cover" | "ground" => "\"c\" = 1, \"#\" = 2",
            _ => {
                let words = ["sight", "cover", "path", "ground"].map(|word| (word, None));
                return self.choose(kind, "something that a map answers", &words).flatten();
            }
        };
        self.report(Code::Syntax, kind.pos, format!("this is not how {} is written", quoted(kind.text)))
            .hint(format!("write `{} Fact {rest}`", kind.text));
        None
    }

    fn map_values(&mut self, written: Assignments<'a>) -> Vec<(char, Number)> {
        let (mut values, mut firsts) = (Vec::new(), rustc_hash::FxHashMap::default());
        for &(characters, value) in written {
            let value = Number::from_raw(self.constant(value, "a map's value").unwrap_or(0));
            for character in characters.text.chars() {
                if self.once(firsts.entry(character).or_default(), characters.pos, &format!("\"{character}\"")) {
                    values.push((character, value));
                }
            }
        }
        values
    }

    fn written_map(&mut self, rows: &[Name<'a>]) -> Option<Map> {
        let map = Map::from_rows(rows.iter().map(|row| row.text));
        map.map_err(|error| _ = self.report(Code::Map, rows[error.row - 1].pos, error.to_string()).hint(HINT)).ok()
    }

    fn read_map(&mut self, name: Name<'a>) -> Option<Map> {
        let files = self.files?;
        let path = includes::locate(self.session, files, self.session.span(name.pos).path(), name);
        let bytes = includes::read_named(self.session, files, &path, name)?;
        if bytes.len() > limits::FILE_BYTES {
            self.report(Code::Limit, name.pos, "this file is too large for a map").hint("name a text file of rows");
            return None;
        }
        let (mut text, fault) = text::decode(&bytes);
        // What couldn't be decoded is then the mistake, at its own row and column.
        text.extend(fault.map(|_| char::REPLACEMENT_CHARACTER));
        let error = match Map::parse(&text) {
            Ok(map) => return Some(map),
            Err(error) => error,
        };
        let MapError { row, column, .. } = error;
        let line_start: usize = text.split_inclusive('\n').take(row - 1).map(str::len).sum();
        let found = text[line_start..].char_indices().nth(column - 1);
        let (start, length) = found.map_or((line_start, 0), |(at, own)| (line_start + at, own.len_utf8()));
        let file = self.session.add_unparsed(Source::new(crate::files::tidy(&path), text, 1), 0);
        let pos = Pos { file, start: start as u32, end: (start + length) as u32 };
        self.report(Code::Map, pos, error.to_string())
            .related(name.pos, "the map is read here")
            .hint(fault.map_or(HINT, |fault| fault.hint()));
        None
    }
}
