//! Running the scripts that plays and battles compile to.

use super::World;
use crate::machine::{Driver, LiveMachine, Machine, append_dice};
use crate::state::{KEPT_HANDFUL, NONE, Slot, Store};
use crate::{Error, Kind, Point, Refusal, Target, UnitId, Value, bundle::Script, format::Type, format::input};
use crate::{semantics::Flow, semantics::check_cost};

impl Script {
    /// Runs the script's own code with `values` as its parameters, and hands them back as it leaves them.
    pub(crate) fn run<D: Driver>(&self, machine: &mut Machine<'_, D>, holder: Slot, values: &mut [Value]) -> Flow {
        self.call(machine, holder, values.iter().copied())?;
        for ((&reg, value), &kind) in machine.work.frames[0][1..].iter().zip(values).zip(self.kinds()) {
            *value = machine.store.to_value(kind, reg);
        }
        Ok(())
    }

    /// The parameters past the last of `values` start as 0, as do those of another type. All are left in the first frame.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(crate) fn call<D: Driver>(
        &self,
        machine: &mut Machine<D>,
        holder: Slot,
        values: impl Iterator<Item = Value>,
    ) -> Flow {
        machine.load_frame(&self.code.0)?[usize::from(input::HOLDER)] = holder.into();
        for (at, value) in values.take(self.parameters.into()).enumerate() {
            machine.work.frames[0][1 + at] = machine.store.to_register(self.kinds()[at], value).unwrap_or(0);
        }
        let native = self.compiled.as_ref().and_then(|compiled| D::run_native_script(machine, compiled));
        native.unwrap_or_else(|| machine.interpret(&self.code.0, 0)).map(|_| machine.work.lists.truncate(0))
    }

    /// The target that a plan's line picks, if its condition holds.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn pick(&self, machine: &mut LiveMachine, actor: Slot, variables: &[Value]) -> Flow<Option<Target>> {
        assert!(self.only_reads && std::ptr::eq(&*self.program, machine.program));
        machine.work.reset(&machine.store);
        machine.work.handfuls.begin_root();
        self.call(machine, actor, self.taken.iter().map(|&at| variables[at])).inspect_err(|_| machine.give_up(None))?;
        let results = &machine.work.frames[0][1 + self.taken.len()..];
        Ok((results[0] != 0).then(|| match self.kinds().get(self.taken.len() + 1).filter(|_| self.has_target) {
            Some(Type::Unit) => machine.store.handle(results[1] as Slot).map_or(Target::Nothing, Target::Unit),
            Some(Type::Place) => Point::from_place(results[1]).map_or(Target::Nothing, Target::Point),
            _ => Target::Nothing,
        }))
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn is_too_dear(&self, machine: &mut LiveMachine, actor: Slot) -> bool {
        self.costs.iter().any(|(pool, least)| check_cost(machine, actor.into(), pool, *least).is_err())
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn is_cooling(&self, machine: &LiveMachine, actor: Slot) -> bool {
        self.cooldown.is_some_and(|ability| machine.store.cooldown(actor, ability).is_some())
    }

    /// Whether it neither draws nor changes anything.
    pub fn only_reads(&self) -> bool {
        self.only_reads
    }

    fn kinds(&self) -> &[Type] {
        &self.code.0.function.registers[1..=usize::from(self.parameters)]
    }
}

impl World {
    /// Runs a script and its triggers. `values` are its parameters, in and out; after an error they mean nothing.
    ///
    /// One that neither draws nor changes anything leaves the world's draws alone. Any other is a root of `holder`.
    #[doc(hidden)]
    pub fn run_script(&mut self, script: &Script, holder: Option<UnitId>, values: &mut [Value]) -> Result<(), Error> {
        if !script.is_for(&self.bundle) {
            return Err(Error::ForeignId(Kind::Ability));
        }
        let holder = holder.map_or(NONE, |unit| self.state().resolve(unit.to_bits()));
        let mut begin = |machine: &mut LiveMachine<'_>| {
            script.run(machine, holder, values)?;
            for value in values.iter_mut() {
                if let Value::Handful(handful @ ..KEPT_HANDFUL) = value {
                    let dice = machine.dice_of(*handful).to_vec();
                    *handful = append_dice(&mut machine.store.kept_dice, &dice);
                }
            }
            Ok(())
        };
        self.call(|machine| match script.only_reads {
            true => begin(machine.prepare(holder)).inspect_err(|_| machine.give_up(None)),
            false => machine.root_with_tags(holder, &script.code.1, begin),
        })
    }

    /// Has no slot used again, so that a [system](crate::internals::TransitionSystem::snapshot_of) can follow it.
    #[doc(hidden)]
    pub fn keep_slots(&mut self) {
        self.state_mut().keeps_slots = true;
    }

    /// The values of the terms of the line that [`follow_plan`](Self::follow_plan) has just given.
    #[doc(hidden)]
    pub fn planned_terms<'a>(&'a self, line: &'a Script) -> impl Iterator<Item = Value> + 'a {
        let values = line.kinds().iter().zip(&self.work().frames[0][1..]);
        values
            .skip(line.taken.len() + 1 + usize::from(line.has_target))
            .map(|(&kind, &bits)| self.state().to_value(kind, bits))
    }

    /// The refusal for which [`follow_plan`](Self::follow_plan) would pass over a line, if any.
    #[doc(hidden)]
    pub fn sure_refusal(&mut self, actor: UnitId, line: &Script) -> Option<Refusal> {
        let actor = self.slot(actor).ok()?;
        self.run(|machine| match line.is_cooling(machine, actor) {
            true => Some(Refusal::OnCooldown),
            false => line.is_too_dear(machine, actor).then_some(Refusal::CannotAfford),
        })
    }

    /// The first of a plan's `lines` whose condition holds for a living unit, with its target; or the one that overran.
    /// It adds to `cost` the steps and the work that they took.
    #[doc(hidden)]
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn follow_plan(
        &mut self,
        actor: UnitId,
        lines: &[impl AsRef<Script>],
        variables: &[Value],
        cost: &mut [u64; 2],
    ) -> Option<(usize, Option<Target>)> {
        self.run(|machine| {
            let actor = Some(machine.store.resolve(actor.to_bits())).filter(|&unit| machine.store.is_alive(unit))?;
            for (index, line) in lines.iter().map(AsRef::as_ref).enumerate() {
                // Most turns end with every line so. Plan lines don't draw, so their targets needn't be found.
                if line.is_too_dear(machine, actor) || line.is_cooling(machine, actor) {
                    continue;
                }
                let Ok(target) = line.pick(machine, actor, variables) else {
                    machine.work.resume_panic();
                    return Some((index, None));
                };
                *cost = [0, 1].map(|at| cost[at] + machine.latest_cost()[at]);
                if target.is_some() {
                    return Some((index, target));
                }
            }
            None
        })
    }
}
