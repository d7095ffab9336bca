//! The copies of statuses that a unit holds: which are in force, and reading and setting their parts.

use super::{arithmetic::*, endings::Ending, statuses::Cast, *};

/// A copy of a status.
#[derive(Clone, Debug)]
pub(super) struct Held<'c> {
    pub status: usize,
    /// Rises with each new copy in the world.
    pub serial: u64,
    pub stacks: i64,
    /// It stays though that unit has gone.
    pub source: Option<Id>,
    /// Its `power`, and then its status's values.
    pub values: Vec<(Name, Value)>,
    pub ends: Option<Timer>,
    /// When its `every` clocks started.
    pub since: i64,
    pub cast: Option<Cast<'c>>,
}

impl Held<'_> {
    pub fn power(&self) -> i64 {
        self.values[0].1.number()
    }

    pub fn put(&mut self, name: Name, value: Value) {
        self.values.iter_mut().find(|it| it.0 == name).expect("it is the status's").1 = value.stored();
    }
}

impl<'c> Reference<'c> {
    pub(super) fn copy(&self, unit: Id, serial: u64) -> Option<Rc<Held<'c>>> {
        self.state.units[unit].copies.iter().find(|held| held.serial == serial).cloned()
    }

    pub(super) fn copy_mut(&mut self, unit: Id, serial: u64) -> &mut Held<'c> {
        Rc::make_mut(self.unit(unit).copies.iter_mut().find(|held| held.serial == serial).expect("it hasn't ended"))
    }

    /// In rule order.
    pub(super) fn copies_where(&self, unit: Id, test: impl Fn(&Held<'c>) -> bool) -> Vec<Rc<Held<'c>>> {
        self.state.units[unit].copies.iter().filter(|held| test(held)).cloned().collect()
    }

    /// What a status's `copies` line says, or what its other lines and its auras imply.
    pub(super) fn copies_line(&self, status: usize) -> Option<Copies> {
        let declared = &self.catalog.statuses[status];
        declared.copies.or((declared.only_highest || self.of_auras[status]).then_some(Copies::PerSource))
    }

    pub(super) fn is_in_force(&self, unit: Id, held: &Held<'_>) -> bool {
        let declared = &self.catalog.statuses[held.status];
        let beats =
            |it: &Rc<Held<'_>>| it.status == held.status && (it.power(), held.serial) > (held.power(), it.serial);
        let only_highest = declared.only_highest || (self.of_auras[held.status] && declared.copies.is_none());
        !only_highest || !self.state.units[unit].copies.iter().any(beats)
    }

    pub(super) fn is_from(&self, held: &Held<'_>, source: Option<Id>) -> bool {
        let stays_apart = self.copies_line(held.status) == Some(Copies::PerSource);
        source == if stays_apart { held.source } else { self.present(held.source) }
    }

    /// A path's unit, and its source if it names one.
    fn follow_path(&mut self, path: &Path, scope: &mut Scope) -> Flow<(Option<Id>, Option<Option<Id>>)> {
        Ok((self.who(&path.unit, scope)?, path.from.as_ref().map(|from| self.who(from, scope)).transpose()?))
    }

    pub(super) fn copies_from(&self, unit: Id, status: usize, from: Option<Option<Id>>) -> Vec<Rc<Held<'c>>> {
        self.copies_where(unit, |held| held.status == status && from.is_none_or(|from| self.is_from(held, from)))
    }

    pub(super) fn read_path(&mut self, path: &Path, scope: &mut Scope) -> Flow<Value> {
        let (unit, from) = self.follow_path(path, scope)?;
        let copies = unit.map_or(0, |unit| self.copies_from(unit, path.status, from).len());
        self.cover(match (path.part, from) {
            _ if copies == 0 => "part-of-no-copy",
            (_, Some(_)) => "part-by-source",
            (Part::Left, _) => "left",
            _ if copies > 1 => "part-of-several-copies",
            _ => "part",
        });
        Ok(self.part(unit, path.status, from, path.part))
    }

    pub(super) fn part(&self, unit: Option<Id>, status: usize, from: Option<Option<Id>>, part: Part) -> Value {
        let mut copies = unit.map_or(Vec::new(), |unit| self.copies_from(unit, status, from));
        if part == Part::Left {
            return Value::Number(copies.iter().map(|held| self.left_as_read(held.ends)).max().unwrap_or(0));
        }
        copies.retain(|held| from.is_some() || unit.is_some_and(|unit| self.is_in_force(unit, held)));
        let read = |stacks: i64, source, values: &[(Name, Value)]| match part {
            Part::Stacks => Value::Number(stacks * ONE),
            Part::Source => Value::Unit(source),
            Part::Value(name) => values.iter().find(|it| it.0 == name).expect("it is the status's").1,
            _ => values[0].1,
        };
        let mut parts = copies.iter().map(|held| read(held.stacks, held.source, &held.values));
        match read(0, None, &self.status_values(status, &[])) {
            Value::Number(_) => Value::Number(parts.map(Value::number).fold(0, add)),
            default => parts.next().unwrap_or(default),
        }
    }

    pub(super) fn set_path(&mut self, path: &Path, value: &Expr, scope: &mut Scope) -> Flow {
        let ((unit, from), value) = (self.follow_path(path, scope)?, self.value(value, scope)?);
        let Some(unit) = self.living(unit) else { return Ok(()) };
        let (copies, killer) = (self.copies_from(unit, path.status, from), self.present(scope.holder));
        let name = match path.part {
            Part::Left => {
                return copies.iter().try_for_each(|held| self.set_left(unit, held.serial, value.number(), scope));
            }
            Part::Value(name) => name,
            _ => Name::Power,
        };
        self.change(unit, killer, scope, |world| {
            for held in copies {
                world.cover(if from.is_some() { "set-part-by-source" } else { "set-part" });
                world.copy_mut(unit, held.serial).put(name, value);
            }
            Ok(())
        })
    }

    fn set_left(&mut self, unit: Id, serial: u64, left: i64, scope: &Scope) -> Flow {
        let held = self.copy(unit, serial).filter(|_| self.is_alive(unit));
        let Some(clock) = held.and_then(|held| held.ends?.clock()) else { return Ok(()) };
        let Some(timer) = self.timer(left, clock) else {
            self.cover("set-left-to-nothing");
            return self.end_copy(unit, serial, Ending::Expiry, self.present(scope.holder), scope);
        };
        self.cover("set-left");
        self.copy_mut(unit, serial).ends = Some(timer);
        Ok(())
    }

    /// Sets a local, or a name of the block's event or of its copy.
    pub(super) fn assign(&mut self, name: Name, value: Value, scope: &mut Scope) -> Flow {
        *scope.get(name) = value;
        let position = scope.names.iter().rposition(|it| it.0 == name);
        let (Some(unit), Some((serial, _))) =
            (self.present(scope.holder), scope.copy.filter(|it| position < Some(it.1)))
        else {
            self.cover(match name {
                Name::Amount => "set-amount",
                Name::Duration => "set-duration",
                _ => "set-local",
            });
            return Ok(());
        };
        if self.copy(unit, serial).is_none() {
            self.cover("set-own-part-too-late");
            return Ok(());
        }
        self.cover("set-own-part");
        self.change(unit, None, scope, |world| {
            world.copy_mut(unit, serial).put(name, value);
            Ok(())
        })
    }
}
