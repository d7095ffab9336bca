//! Checks titles, texts and notes. A text's code only reads, and gives a number for each `{…}`.

use super::checks::{Checked, check_declaration, ensure, is_number};
use super::code::{self, Role};
use crate::format::{Catalog, Description, Location, Script, Type, template};

pub(super) fn verify(catalog: &Catalog) -> Checked {
    ensure(catalog.descriptions.is_sorted_by(|a, b| a.owner < b.owner), "its texts are out of order")?;
    catalog.descriptions.iter().try_for_each(|own| {
        check_declaration(catalog, own.owner)?;
        description(catalog, own)
            .map_err(|problem| format!("in the texts of {:?}, {problem}", catalog.name_of(own.owner)))
    })
}

fn description(catalog: &Catalog, Description { owner, title, text, notes }: &Description) -> Checked {
    let is_known = |line: &Location| usize::from(line.file) < catalog.files.len();
    ensure(title.iter().chain(text).all(|own| is_known(&own.location)), "a line is in an unknown file")?;
    ensure(title.iter().all(|own| own.numbers.is_none()), "a title has numbers")?;
    ensure(notes.iter().all(|own| is_number(own.number)), "a note is out of range")?;
    let Some(text) = text else { return Ok(()) };
    let count = template::numbers(&text.words).ok_or("a brace has no partner")?.len();
    let Some(Script { function, parameters }) = &text.numbers else { return ensure(count == 0, "it has no code") };
    code::verify(catalog, function, Role::Script { parameters: *parameters })?;
    let wanted = [catalog.text_inputs(*owner), vec![Type::Number; count]].concat();
    ensure(function.registers[..=usize::from(*parameters)] == wanted, "its code doesn't give its numbers")?;
    ensure(function.only_reads() && function.lines.iter().all(is_known), "its code does more than read")
}
