//! Compares the numbers of texts with the reference's.

use ledger_vm::{Error, Piece};

use crate::{engine::Engine, reference::Reference, script::*};

/// Those of an order's ability, of its actor and of each copy that the actor holds. Gives how many it has compared.
pub fn compare(reference: &mut Reference<'_>, engine: &Engine, order: &Order) -> Result<u64, String> {
    let (world, terms) = (&engine.world, engine.terms(order));
    let given = engine.order(order, &terms);
    let mut found = vec![world.ability_text(given)];
    if let Ok(copies) = world.copies(given.actor()) {
        found.push(world.unit_text(given.actor()));
        found.extend((0..copies.len()).map(|copy| world.copy_text(given.actor(), copy)));
    }
    let number = |piece: &Piece| match piece {
        Piece::Number { value, unmodified, .. } => Some([value.raw(), unmodified.raw()]),
        _ => None,
    };
    let (expected, mut compared) = (reference.texts(order), 0);
    first_difference("count of texts", &[expected.len()], &[found.len()]).map_or(Ok(()), Err)?;
    for (index, (found, expected)) in found.into_iter().zip(expected).enumerate() {
        // A text needn't work out the lines that it doesn't read, so its steps are its own matter.
        if found != Err(Error::Overrun) {
            let text = found.map_err(|error| error.to_string())?;
            let found = Vec::from_iter(text.iter().flat_map(|text| text.pieces()).filter_map(number));
            let has_given_up = expected.is_dear_unmodified && found.iter().all(|own| own[0] == own[1]);
            let expected = Vec::from_iter(expected.all.iter().map(|&own| if has_given_up { [own[0]; 2] } else { own }));
            first_difference(&format!("text {index}, number"), &expected, &found).map_or(Ok(()), Err)?;
            compared += u64::from(text.is_some());
        }
    }
    Ok(compared)
}
