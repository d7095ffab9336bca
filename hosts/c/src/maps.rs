//! Maps, which answer facts about places as a play's do.

use std::ffi::c_char;

use ledger_vm::{Map, Number};

use crate::{
    error::{LedgerResult, guard},
    handles::{Object, find, register},
    memory::{Out, array, text},
    values::{LedgerId, LedgerNumber, choice, id},
    world::{LedgerWorld, with_world},
};

/// A grid with a character in each cell. The first row is y = 0, and its first character x = 0.
pub struct LedgerMap(Map);

impl Object for LedgerMap {
    fn noun() -> &'static str {
        "map"
    }
}

/// What a map can answer, from the first place to the second.
#[repr(u32)]
pub enum LedgerMapFact {
    /// 1 unless a cell with one of the characters lies between.
    Sight = 0,
    /// The highest value among the second's neighbours that lie toward the first.
    Cover = 1,
    /// The fewest moves, around the cells with one of the characters, or 10^9.
    Path = 2,
    /// The value of the second's cell.
    Ground = 3,
}

/// Reads a map, with a row on each line. The message of a mistake names its row and column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_map_parse(rows: *const c_char, map: *mut *mut LedgerMap) -> LedgerResult {
    guard(|| {
        let (out, parsed) = (Out::new(map, "map")?, Map::parse(text(rows, "rows")?));
        out.set(register(LedgerMap(parsed.map_err(|error| LedgerResult::LedgerErrorArgument.because(error))?)))
    })
}

/// How many columns and rows it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_map_size(map: *const LedgerMap, width: *mut u32, height: *mut u32) -> LedgerResult {
    guard(|| {
        let (width, height, map) = (Out::new(width, "width")?, Out::new(height, "height")?, find(map)?);
        width.set(map.0.width())?;
        height.set(map.0.height())
    })
}

/// The code point of a cell's character; 0 off the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_map_cell(map: *const LedgerMap, x: i32, y: i32, character: *mut u32) -> LedgerResult {
    guard(|| Out::new(character, "character")?.set(find(map)?.0.get(x, y).map_or(0, u32::from)))
}

/// Has a map answer a fact, in place of its callback about places. `kind` is a `LedgerMapFact`. For cover and ground, `values`
/// has a number for each of the `characters`, and any other is worth 0; for the rest it may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_fact_set_map(
    world: *mut LedgerWorld,
    fact: LedgerId,
    map: *const LedgerMap,
    kind: u32,
    characters: *const c_char,
    values: *const LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| {
        use LedgerMapFact::{Cover, Ground, Path, Sight};
        let (map, characters) = (&find(map)?.0, text(characters, "characters")?);
        let valued = || {
            let values = array(values, characters.chars().count(), "values");
            values.map(|values| Vec::from_iter(characters.chars().zip(values.iter().copied().map(Number::from_raw))))
        };
        let answers = match choice(kind, [Sight, Cover, Path, Ground], "LedgerMapFact")? {
            Sight => map.sight(characters),
            Cover => map.cover(&valued()?),
            Path => map.path(characters),
            Ground => map.ground(&valued()?),
        };
        Ok(world.set_map_fact(id(fact)?, &answers)?)
    })
}
