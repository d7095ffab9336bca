//! Bringing auras up to date, by judging every one afresh.

use super::{endings::Ending, statuses::Dose, *};

impl<'c> Reference<'c> {
    /// Each copy that the auras now give, with its holder, in the order in which new ones are applied.
    fn judge_auras(&mut self) -> Flow<Vec<(Id, Dose<'c>)>> {
        let mut all = Vec::new();
        for source in self.units() {
            let mut given: Vec<(Id, Dose<'c>)> = Vec::new();
            for owned in self.rules(source, |rule| matches!(rule, Rule::Aura(_))) {
                let Rule::Aura(Aura { status, query, with }) = owned.rule() else { continue };
                if !self.is_alive(source) || !self.counts(&owned) {
                    continue;
                }
                for member in self.query(query, &mut owned.scope())? {
                    let Value::Unit(Some(unit)) = member else { unreachable!("an aura picks units") };
                    if self.is_immune(unit, &self.status_tags(*status)) {
                        self.cover("immune-to-an-aura");
                    } else if given.iter().any(|(other, dose)| (*other, dose.status) == (unit, *status)) {
                        self.cover("second-aura-of-a-status");
                    } else {
                        let with = self.settings(with, &mut owned.scope().with(query.name, Value::Unit(Some(unit))))?;
                        given.push((
                            unit,
                            Dose { with: self.status_values(*status, &with), ..Dose::of(*status, Some(source)) },
                        ));
                    }
                }
            }
            all.extend(given);
        }
        Ok(all)
    }

    /// Gives whether anything changed.
    pub(super) fn update_auras(&mut self) -> Flow<bool> {
        if !self.of_auras.contains(&true) {
            return Ok(false);
        }
        let mut new = self.without_steps(Self::judge_auras);
        let (mut lost, mut changed) = (Vec::new(), Vec::new());
        for unit in self.units() {
            for held in self.copies_where(unit, |held| self.of_auras[held.status]) {
                let gives =
                    |(to, dose): &(Id, Dose<'_>)| (*to, dose.status, dose.source) == (unit, held.status, held.source);
                let as_read = |&(name, value): &(Name, Value)| (name, value.map(|unit| self.present(Some(unit))));
                match new.iter().position(gives).map(|at| new.remove(at).1.with) {
                    None => lost.push((unit, held.serial, self.is_alive(unit))),
                    Some(values) if held.values.iter().map(as_read).eq(values.iter().copied()) => {}
                    Some(values) => changed.push((unit, held.serial, values)),
                }
            }
        }

        let (steps, scope) = (self.root.steps, Scope::default());
        for (unit, serial, was_alive) in lost {
            if self.present(Some(unit)).and(self.copy(unit, serial)).is_some() && (self.is_alive(unit) || !was_alive) {
                self.cover("aura-lost");
                self.step()?;
                self.end_copy(unit, serial, Ending::Removal, None, &scope)?;
            }
        }
        for (unit, serial, values) in changed {
            if self.is_alive(unit) && self.copy(unit, serial).is_some() {
                self.cover("aura-given-new-values");
                self.step()?;
                self.change(unit, None, &scope, |world| {
                    world.copy_mut(unit, serial).values = values;
                    Ok(())
                })?;
            }
        }
        for (unit, dose) in new {
            if self.is_alive(unit) {
                self.cover("aura-gained");
                self.step()?;
                self.admit(unit, dose, None, &scope)?;
            }
        }
        Ok(self.root.steps > steps)
    }
}
