//! Taking out of a checked save the units whose archetype a bundle lacks, and every reference to them.

use super::format::{Contents, Save, Saved, Status};
use super::patch::Renumbering;
use crate::state::{FIRST_THING, NONE, Slot, is_thing};
use crate::{UnitId, hashing::QuickSet, link::Program};

/// Gives each unit that has gone, with its archetype's name.
pub(super) fn drop_units(Save { names, contents }: &mut Save, program: &Program) -> Vec<(UnitId, String)> {
    let indexes = Renumbering::new(names, program).0;
    let lacking = contents.all_units().filter(|unit| indexes.archetype(program, unit).is_none());
    let mut gone: QuickSet<Slot> = lacking.map(|unit| unit.slot).collect();
    for home in contents.things.homes_from_the_top() {
        gone.extend((home.zone.is_some() && gone.contains(&home.owner)).then_some(home.thing));
    }
    let units = contents.all_units().filter(|unit| gone.contains(&unit.slot));
    let dropped = Vec::from_iter(units.map(|unit| (unit.slot, names.archetypes[usize::from(unit.archetype)].clone())));
    forget(contents, &gone);
    dropped.into_iter().filter_map(|(slot, name)| Some((release(contents, slot)?, name))).collect()
}

/// Frees a slot, and gives the handle that its unit had.
fn release(contents: &mut Contents, slot: Slot) -> Option<UnitId> {
    let row = (slot % FIRST_THING) as usize - 1;
    let generation = if is_thing(slot) {
        contents.things.free.push(slot);
        contents.things.generations[row]
    } else {
        contents.free.push(slot);
        contents.bases.iter_mut().for_each(|column| column[row] = None);
        contents.pools.iter_mut().for_each(|column| column[row] = 0);
        contents.links.iter_mut().for_each(|column| column[row] = NONE);
        contents.generations[row]
    };
    UnitId::new(slot, generation)
}

fn forget(contents: &mut Contents, gone: &QuickSet<Slot>) {
    let Contents { units, links, statuses, cooldowns, facts, waiting, things, .. } = contents;
    let stays = |slot: &Slot| !gone.contains(slot);
    units.retain(|unit| stays(&unit.slot));
    things.things.retain(|thing| stays(&thing.unit.slot));
    things.things.iter_mut().for_each(|thing| thing.links.retain(|link| stays(&link.1)));
    things.homes.retain(|home| stays(&home.thing) && stays(&home.owner));
    statuses.retain(|row| stays(&row.unit) && (stays(&row.source) || !row.is_of_aura));
    cooldowns.retain(|row| stays(&row.unit));
    waiting.retain(|row| stays(&row.holder));
    facts.iter_mut().for_each(|fact| fact.pairs.retain(|((from, to), _)| stays(from) && stays(to)));
    links.iter_mut().flatten().filter(|to| !stays(to)).for_each(|to| *to = NONE);

    let mut values = Vec::from_iter(waiting.iter_mut().flat_map(|row| &mut row.block.values));
    for Status { source, is_source_gone, values: own, block, .. } in statuses {
        if !stays(source) {
            (*source, *is_source_gone) = (NONE, true);
        }
        values.extend(own.iter_mut().chain(block.iter_mut().flat_map(|block| &mut block.values)));
    }
    let is_gone = |value: &&mut Saved| matches!(&**value, Saved::Unit(unit) if !stays(unit));
    values.into_iter().filter(is_gone).for_each(|value| *value = Saved::Unit(NONE));
}
