//! The small checks that the others are made of.

use crate::{Kind, format::Catalog, format::Declaration, format::names, limits, math};

pub(crate) type Checked = Result<(), String>;

pub(crate) fn ensure(holds: bool, problem: &str) -> Checked {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

pub(crate) fn check_count(kind: Kind, count: usize) -> Checked {
    let most =
        if matches!(kind, Kind::Stat | Kind::Pool | Kind::Link | Kind::Zone) { limits::FIELDS } else { limits::NAMES };
    if count > most { Err(format!("it has more than {most} of the kind `{kind}`")) } else { Ok(()) }
}

pub(super) fn is_number(value: i64) -> bool {
    math::hold(value, math::RESULT_LIMIT) == value
}

pub(super) fn check_index(catalog: &Catalog, kind: Kind, index: u16) -> Checked {
    if usize::from(index) < names::count(catalog, kind) { Ok(()) } else { Err(format!("there is no {kind} {index}")) }
}

pub(super) fn check_declaration(catalog: &Catalog, declaration: Declaration) -> Checked {
    match declaration {
        Declaration::Ability(index) => check_index(catalog, Kind::Ability, index),
        Declaration::Status(index) => check_index(catalog, Kind::Status, index),
        Declaration::Archetype(index) => check_index(catalog, Kind::Archetype, index),
    }
}

pub(super) fn check_set(catalog: &Catalog, kind: Kind, set: impl Iterator<Item = u16> + Clone) -> Checked {
    ensure(set.clone().is_sorted_by(|a, b| a < b), "a set is not in rising order")?;
    set.last().map_or(Ok(()), |index| check_index(catalog, kind, index))
}

/// Orders nodes so that each comes before those that its edges lead to; `None` if there is a cycle.
pub(crate) fn dependency_order(edges: &[Vec<u16>]) -> Option<Vec<u16>> {
    let mut waiting = vec![0usize; edges.len()];
    edges.iter().flatten().for_each(|&node| waiting[usize::from(node)] += 1);
    let mut order: Vec<u16> = (0..edges.len() as u16).filter(|&node| waiting[usize::from(node)] == 0).collect();
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        done += 1;
        for &next in &edges[usize::from(node)] {
            waiting[usize::from(next)] -= 1;
            if waiting[usize::from(next)] == 0 {
                order.push(next);
            }
        }
    }
    (order.len() == edges.len()).then_some(order)
}
