//! The translator as an [`Engine`].

use ledger_vm::{
    draws,
    format::When,
    math::{Range, Word},
    native::{
        Callee, Column, Engine, EventKind, Field, Flow, Hooks, Life, Lookup, Program, Rewrite, Routine, Stop, VARIES,
        Verdict, Way, encode, inline_rewrites, log_draw, offsets, pair_of,
    },
};

use super::translator::{Sym, Translator};

/// More dice than this are rolled by the routine.
const MOST_DICE_IN_LINE: i64 = 4;

impl<'g> Translator<'g, '_> {
    fn word(&mut self, offset: usize) -> Sym<'g> {
        self.load(self.machine, offset, 8, Range::ANY)
    }

    /// Writes an item past the end of a list, and counts it if it `is_wanted`.
    fn append(&mut self, stack: [usize; 3], grow: Routine, is_wanted: Sym<'g>, item: &[Sym<'g>]) {
        let [address, length, capacity] = stack;
        let (count, room) =
            (self.load(self.machine, length, 8, Range::ANY), self.load(self.machine, capacity, 8, Range::ANY));
        let count = self.when(count.is_below(room).not(), count, |translator| {
            translator.invoke(Callee::Routine(grow), &[], Range::ANY);
            Ok(translator.load(translator.machine, length, 8, Range::ANY))
        });
        let count = count.expect("neither way can fail");
        let at = self.load(self.machine, address, 8, Range::ANY).plus(count.times(8 * item.len() as i64));
        item.iter().enumerate().for_each(|(index, &word)| self.store(at, 8 * index, 8, word));
        self.store(self.machine, length, 8, count.plus(is_wanted));
    }

    fn next_draw(&mut self, lowest: i64, size: Sym<'g>) -> Flow<Sym<'g>> {
        let cursor = self.word(offsets::CURSOR).plus(draws::DRAW_STEP as i64);
        self.store(self.machine, offsets::CURSOR, 8, cursor);
        let (value, is_in_doubt) = draws::attempt(cursor, size);
        let is_plain = is_in_doubt.not().and(self.word(offsets::SCRIPTED_DRAWS).is(0));
        let redraw =
            |own: &mut Self| Ok(own.invoke(Callee::Routine(Routine::Redraw), &[lowest.into(), size], Range::ANY));
        let value = self.branch(is_plain, |_| Ok(value.plus(lowest)), redraw)?;
        let value = self.narrowed(value, Range::new(lowest, lowest + size.range().high.max(1) - 1));
        log_draw(self, value, lowest, size)
    }

    fn fact(&mut self, fact: u16, a: Sym<'g>, b: Sym<'g>) -> Flow<Sym<'g>> {
        let ready = self.load_once(self.machine, offsets::FACTS, 8, Range::ANY);
        let at = offsets::FACT.map(|at| at + usize::from(fact) * offsets::FACT_SIZE);
        let [uniform, pair, given] = at.map(|at| self.load(ready, at, 8, Range::ANY));
        let answer = pair.is(pair_of(a, b)).select(given, uniform);
        let answer =
            self.when(answer.is(VARIES), answer, |own| Ok(own.run(Routine::Fact(fact), &[a, b], Range::ANY)))?;
        self.usual_ops += 1;
        Ok(self.narrowed(answer, Range::STORED))
    }

    fn roll(&mut self, count: Sym<'g>, sides: Sym<'g>) -> Flow<Sym<'g>> {
        self.usual_ops += 1;
        match count.known() {
            Some(count @ ..=MOST_DICE_IN_LINE) => {
                (0..count).try_fold(0.into(), |sum, _| Ok(self.next_draw(1, sides)?.plus(sum)))
            }
            _ => Ok(self.run(Routine::Roll, &[count, sides], Range::NUMBER)),
        }
    }

    fn note_band(&mut self, band: Sym<'g>) -> Flow<Sym<'g>> {
        let first = offsets::FIRST_BAND;
        let is_first = self.load(self.machine, first, 4, Range::UNIT).or(self.word(offsets::ENTRIES_TAKEN)).is(0);
        let note = |own: &mut Self| {
            own.store(own.machine, first, 4, band.plus(1));
            Ok(0.into())
        };
        self.branch(is_first, note, |own| Ok(own.invoke(Callee::Routine(Routine::NoteBand), &[band], 0.into())))
    }

    fn next_member(&mut self) -> Flow<Sym<'g>> {
        let ([address, length, _], at) = (offsets::MEMBERS, offsets::NEXT_MEMBER);
        let (cursor, length) = (self.word(at), self.word(length));
        let next = |own: &mut Self| {
            own.store(own.machine, at, 8, cursor.plus(1));
            let unit = own.word(address).plus(cursor.times(4));
            Ok(own.load(unit, 0, 4, Range::UNIT))
        };
        self.branch(cursor.is_below(length), next, |own| {
            let has_gaps = own.load(own.machine, offsets::HAS_GAPS, 8, Range::CONDITION);
            own.when(has_gaps, 0.into(), |own| Ok(own.run(Routine::Next, &[], Range::UNIT)))?;
            let start = own.word(offsets::FIRST_MEMBER);
            own.store(own.machine, at, 8, start);
            own.usual_ops += 1;
            Ok(0.into())
        })
    }

    fn reject(&mut self) -> Sym<'g> {
        let cursor = self.word(offsets::NEXT_MEMBER);
        let member = self.word(offsets::MEMBERS[0]).plus(cursor.minus(1).times(4));
        self.store(member, 0, 4, 0.into());
        self.store(self.machine, offsets::HAS_GAPS, 8, 1.into());
        0.into()
    }

    fn end_query(&mut self) -> Sym<'g> {
        let [address, length, _] = offsets::OUTER_LISTS;
        let (start, depth) = (self.word(offsets::FIRST_MEMBER), self.word(length).minus(1));
        self.store(self.machine, offsets::MEMBERS[1], 8, start);
        self.store(self.machine, length, 8, depth);
        let outer = self.word(address).plus(depth.times(offsets::LIST_SIZE as i64));
        for at in (0..offsets::LIST_SIZE).step_by(8) {
            let word = self.load(outer, at, 8, Range::ANY);
            self.store(self.machine, offsets::FIRST_MEMBER + at, 8, word);
        }
        0.into()
    }
}

impl<'g, 'p> Engine<'p> for Translator<'g, 'p> {
    type Word = Sym<'g>;

    fn program(&self) -> &'p Program {
        self.program
    }

    fn when(&mut self, test: Sym<'g>, otherwise: Sym<'g>, then: impl Way<Self, Sym<'g>>) -> Flow<Sym<'g>> {
        self.branch(test, then, |_| Ok(otherwise))
    }

    fn refuse_unless(&mut self, test: Sym<'g>, refusal: Verdict) -> Flow {
        if test.known() != Some(1) {
            self.exit_unless(test, encode(Err(Stop::Refused(refusal))).into());
        }
        Ok(())
    }

    fn end_head(&mut self) -> Flow {
        self.store(self.machine, offsets::IN_HEAD, 1, 0.into());
        // Only a query takes steps in a head, and most abilities have none.
        if self.code.has_loops { self.spend(0.into()) } else { Ok(()) }
    }

    fn spend(&mut self, steps: Sym<'g>) -> Flow {
        let steps_left = self.word(offsets::STEPS_LEFT).minus(steps);
        self.store(self.machine, offsets::STEPS_LEFT, 8, steps_left);
        self.when(steps_left.is_below(0), 0.into(), |own| own.call(Routine::CheckSteps, &[])).map(drop)
    }

    fn charge(&mut self, work: Sym<'g>) -> Flow {
        let left = self.word(offsets::WORK_BUDGET).minus(work);
        self.store(self.machine, offsets::WORK_BUDGET, 8, left);
        self.exit_unless(left.is_above(-1), encode(Err(Stop::Overrun)).into());
        Ok(())
    }

    fn read(&mut self, unit: Sym<'g>, field: Field) -> Sym<'g> {
        match field {
            Field::Place => self.header(unit, offsets::PLACE, 8, Range::ANY),
            Field::Side => self.header(unit, offsets::SIDE, 4, Range::UNIT),
            Field::Life => self.header(unit, offsets::LIFE, 1, Range::new(0, Life::Dead as i64)),
            Field::IsPresent if self.is_alive(unit).known() == Some(1) => 1.into(),
            Field::IsPresent => self.read(unit, Field::Life).is(Life::Gone as i64).not(),
            Field::Handle => self.header(unit, offsets::GENERATION, 4, Range::UNIT).shift_left(32).or(unit),
        }
    }

    fn has_hooks(&mut self, unit: Sym<'g>, hooks: Hooks) -> Sym<'g> {
        let own = self.header(unit, offsets::HOOKS, 4, Range::UNIT);
        own.and(i64::from(hooks.and(self.program.hooks).0)).is(0).not()
    }

    fn traits(&mut self, unit: Sym<'g>, word: usize, bits: i64) -> Sym<'g> {
        let archetype = self.header(unit, offsets::ARCHETYPE, 2, Range::UNIT);
        let row = archetype.times(8 * self.program.traits_width as i64);
        self.load_once(row.plus(self.program.traits.as_ptr().expose_provenance() as i64), 8 * word, 8, Range::ANY)
            .and(bits)
    }

    fn is_watched(&mut self, when: When) -> Sym<'g> {
        let bit = i64::from(Hooks::on(when).and(self.program.watched).0);
        self.load_once(self.machine, offsets::WATCHED, 4, Range::UNIT).and(bit).is(0).not()
    }

    fn cell(&mut self, unit: Sym<'g>, column: Column) -> Sym<'g> {
        let is_thing = self.is_thing(unit);
        let cell =
            self.branch(is_thing, |own| Ok(own.ask(Lookup::Cell(column), unit)), |own| Ok(own.load_cell(unit, column)));
        cell.expect("neither way can fail")
    }

    fn set_cell(&mut self, unit: Sym<'g>, column: Column, old: Sym<'g>, new: Sym<'g>) {
        let of_thing =
            |own: &mut Self| Ok(own.invoke(Callee::Routine(Routine::SetCell(column)), &[unit, new], 0.into()));
        let of_unit = |own: &mut Self| {
            own.usual_ops += 1;
            own.store_cell(unit, column, new);
            own.append(offsets::JOURNAL, Routine::GrowJournal, 1.into(), &[unit.or(i64::from(column) << 32), old]);
            Ok(0.into())
        };
        let is_thing = self.is_thing(unit);
        self.branch(is_thing, of_thing, of_unit).expect("neither way can fail");
    }

    fn ask(&mut self, question: Lookup, unit: Sym<'g>) -> Sym<'g> {
        self.invoke(Callee::Lookup(question), &[unit], question.range(self.program))
    }

    fn call(&mut self, routine: Routine, arguments: &[Sym<'g>]) -> Flow<Sym<'g>> {
        match routine {
            Routine::Fact(fact) => self.fact(fact, arguments[0], arguments[1]),
            Routine::Roll => self.roll(arguments[0], arguments[1]),
            Routine::NoteBand => self.note_band(arguments[0]),
            Routine::Next => self.next_member(),
            Routine::Reject => Ok(self.reject()),
            Routine::EndQuery => Ok(self.end_query()),
            _ => Ok(self.run(routine, arguments, routine.range())),
        }
    }

    fn draw(&mut self, size: Sym<'g>, _: impl Iterator<Item = Sym<'g>>) -> Flow<Sym<'g>> {
        self.next_draw(0, size)
    }

    fn is_logging(&mut self, kind: EventKind) -> Sym<'g> {
        let (half, bit) = (kind as usize / 32, kind as usize % 32);
        self.load(self.machine, offsets::LOGGED_KINDS + 4 * half, 4, Range::UNIT).and(1 << bit).is(0).not()
    }

    fn record(&mut self, is_wanted: Sym<'g>, record: [Sym<'g>; 4]) {
        self.append(offsets::LOG, Routine::GrowLog, is_wanted, &record);
    }

    fn running_ability(&self) -> Sym<'g> {
        i64::from(self.code.role.credit()).into()
    }

    fn rewrite(&mut self, (rules, tags): Rewrite, is_hit: Sym<'g>, arguments: [Sym<'g>; 3]) -> Flow<Sym<'g>> {
        inline_rewrites(self, (rules, !0), (tags, self.program.tags(tags, self.tags)), is_hit, arguments)
    }
}
