//! Maps, which answer facts about places as a play's do.

use godot::prelude::*;
use ledger_vm::{Map, MapFact, Number};

use crate::{arguments::entries, error::Fallible, values::Untyped};

/// A grid with a character in each cell. The first row is y = 0, and its first character x = 0.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LedgerMap {
    map: Map,
}

/// A map's answers to one fact, for `set_map_fact`. Any number of worlds may share one, and what it has worked out.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LedgerMapFact {
    pub answers: MapFact,
}

fn fact(answers: MapFact) -> Option<Gd<LedgerMapFact>> {
    Some(Gd::from_object(LedgerMapFact { answers }))
}

fn read_values(values: &AnyDictionary) -> Fallible<Vec<(char, Number)>> {
    let mut read = Vec::new();
    for (characters, value) in entries(Some(values.to_variant()))? {
        let value = value.read_number()?;
        read.extend(characters.to_string().chars().map(|character| (character, value)));
    }
    Ok(read)
}

#[godot_api]
impl LedgerMap {
    /// Reads text with a row on each line. The message of a mistake names its row and column.
    #[func]
    fn parse(rows: GString) -> Fallible<Option<Gd<Self>>> {
        Ok(Some(Gd::from_object(Self { map: Map::parse(&rows.to_string())? })))
    }

    /// How many columns and rows it has.
    #[func]
    fn get_size(&self) -> Vector2i {
        Vector2i::new(self.map.width().cast_signed(), self.map.height().cast_signed())
    }

    /// The character of a cell; empty off the map.
    #[func]
    fn get_cell(&self, cell: Vector2i) -> GString {
        GString::from(&String::from_iter(self.map.get(cell.x, cell.y)))
    }

    /// 1 unless a cell with one of these characters lies between two places.
    #[func]
    fn sight(&self, blocked_by: GString) -> Option<Gd<LedgerMapFact>> {
        fact(self.map.sight(&blocked_by.to_string()))
    }

    /// The highest value among the second place's neighbours that lie toward the first. `values` is by characters, as in
    /// `{"c": 1, "#": 2}`, and any other is worth 0.
    #[func]
    fn cover(&self, values: AnyDictionary) -> Fallible<Option<Gd<LedgerMapFact>>> {
        Ok(fact(self.map.cover(&read_values(&values)?)))
    }

    /// The fewest moves between two places, around the cells with one of these characters, or 10^9.
    #[func]
    fn path(&self, blocked_by: GString) -> Option<Gd<LedgerMapFact>> {
        fact(self.map.path(&blocked_by.to_string()))
    }

    /// The value of the second place's cell, with `values` as for `cover`.
    #[func]
    fn ground(&self, values: AnyDictionary) -> Fallible<Option<Gd<LedgerMapFact>>> {
        Ok(fact(self.map.ground(&read_values(&values)?)))
    }
}
