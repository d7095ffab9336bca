//! The translator as an [`Engine`].

use ledger_vm::{
    draws,
    math::{self, Range, Word},
    native::{
        Callee, Column, Engine, EventKind, Field, Flow, Hooks, Life, Program, Question, Rewriting, Routine, Stop,
        TagsId, VARIES, Verdict, encode, inline_rewrites, log_draw, offsets,
    },
};

use super::translator::{Sym, Translator};
use crate::steps::Step;

/// More dice than this are rolled by the routine.
const MOST_DICE_IN_LINE: i64 = 4;

impl<'g> Translator<'g, '_> {
    fn of_work(&mut self, offset: usize) -> Sym<'g> {
        self.load(self.work, offset, 8, Range::ANY)
    }

    /// Writes an item past the end of a list, and counts it if it `is_wanted`.
    fn append(&mut self, owner: Sym<'g>, stack: [usize; 3], grow: Routine, is_wanted: Sym<'g>, item: &[Sym<'g>]) {
        let [address, length, capacity] = stack;
        let (count, room) = (self.load(owner, length, 8, Range::ANY), self.load(owner, capacity, 8, Range::ANY));
        let count = self.when(count.is_below(room).not(), count, |translator| {
            translator.invoke(Callee::Routine(grow), &[], Range::ANY);
            Ok(translator.load(owner, length, 8, Range::ANY))
        });
        let count = count.expect("only a refusal that is certain stops translating");
        let at = self.load(owner, address, 8, Range::ANY).plus(count.times(8 * item.len() as i64));
        item.iter().enumerate().for_each(|(index, &word)| self.store(at, 8 * index, 8, word));
        self.store(owner, length, 8, count.plus(is_wanted));
    }

    fn next_draw(&mut self, lowest: i64, size: Sym<'g>) -> Flow<Sym<'g>> {
        let cursor = self.of_work(offsets::CURSOR).plus(draws::DRAW_STEP as i64);
        self.store(self.work, offsets::CURSOR, 8, cursor);
        let (value, is_in_doubt) = draws::attempt(cursor, size);
        let is_plain = is_in_doubt.not().and(self.of_work(offsets::SCRIPTED_DRAWS).is(0));
        let redraw =
            |own: &mut Self| Ok(own.invoke(Callee::Routine(Routine::Redraw), &[lowest.into(), size], Range::ANY));
        let value = self.branch(is_plain, |_| Ok(value.plus(lowest)), redraw)?;
        let value = self.narrowed(value, Range::new(lowest, lowest + size.range().high.max(1) - 1));
        log_draw(self, value, lowest, size)
    }

    /// Looks through the facts that came with the order, from the last, and goes to `found` with the answer in `result`.
    fn find_given_fact(&mut self, fact: u16, pair: Sym<'g>, result: usize, found: usize) {
        // Rust doesn't say which word of a slice is its length.
        // SAFETY: a slice is two words, and any bits are a valid `usize`.
        let length_at = 8 * usize::from(unsafe { std::mem::transmute::<&[u8], [usize; 2]>(&[]) }[0] != 0);
        let (facts, [next, none]) = (offsets::GIVEN_FACTS, [(); 2].map(|()| self.new_label()));
        let (cursor, known) = (self.new_variables(1), self.known());
        let given_pair = self.load(self.machine, offsets::GIVEN_PAIR, 8, Range::ANY);
        self.jump_unless(given_pair.is(pair), none);
        let [start, count] = [8 - length_at, length_at].map(|at| self.load(self.machine, facts + at, 8, Range::ANY));
        self.set(cursor, start.plus(count.times(offsets::FACT_SIZE as i64)));
        self.place(next, false);
        let end = self.push(Step::Get(cursor), Range::ANY);
        self.jump_if(end.is(start), none);
        let given = end.minus(offsets::FACT_SIZE as i64);
        self.set(cursor, given);
        let id = self.load(given, offsets::FACT_INDEX, 2, Range::UNIT);
        self.jump_unless(id.is(i64::from(fact)), next);
        let answer = self.load(given, offsets::FACT_ANSWER, 8, Range::NUMBER);
        self.set(result, math::stored(answer));
        self.jump(found);
        self.place(none, false);
        self.graph.borrow_mut().known = known;
    }
}

impl<'g, 'p> Engine<'p> for Translator<'g, 'p> {
    type Word = Sym<'g>;

    fn program(&self) -> &'p Program {
        self.program
    }

    fn when(
        &mut self,
        test: Sym<'g>,
        otherwise: Sym<'g>,
        then: impl FnOnce(&mut Self) -> Flow<Sym<'g>>,
    ) -> Flow<Sym<'g>> {
        self.branch(test, then, |_| Ok(otherwise))
    }

    fn refuse_unless(&mut self, test: Sym<'g>, refusal: Verdict) -> Flow {
        if test.known() != Some(1) {
            self.exit_unless(test, encode(Err(Stop::Refused(refusal))).into());
        }
        Ok(())
    }

    fn end_head(&mut self) -> Flow {
        self.store(self.work, offsets::IN_HEAD, 1, 0.into());
        // Only a query takes steps in a head, and most abilities have none.
        if self.code.has_loops { self.spend(0.into()) } else { Ok(()) }
    }

    fn spend(&mut self, steps: Sym<'g>) -> Flow {
        let fuel = self.of_work(offsets::FUEL).minus(steps);
        self.store(self.work, offsets::FUEL, 8, fuel);
        self.only_if(fuel.is_below(0), |own| own.call(Routine::CheckSteps, &[]).map(drop))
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

    fn has_watchers(&mut self) -> Sym<'g> {
        self.load_once(self.state, offsets::HAS_WATCHERS, 1, Range::CONDITION)
    }

    fn cell(&mut self, unit: Sym<'g>, column: Column) -> Sym<'g> {
        self.load_cell(unit, column)
    }

    fn set_cell(&mut self, unit: Sym<'g>, column: Column, old: Sym<'g>, new: Sym<'g>) {
        self.usual_steps += 1;
        self.store_cell(unit, column, new);
        let journal = offsets::JOURNAL;
        self.append(self.state, journal, Routine::GrowJournal, 1.into(), &[unit.or(i64::from(column) << 32), old]);
    }

    fn fact(&mut self, fact: u16, a: Sym<'g>, b: Sym<'g>) -> Flow<Sym<'g>> {
        let (result, found, known) = (self.new_variables(1), self.new_label(), self.known());
        self.usual_steps += 1;
        self.find_given_fact(fact, b.shift_left(32).or(a), result, found);
        let answers = self.load(self.state, offsets::UNIFORM_FACTS, 8, Range::ANY);
        let usual = self.load(answers, 8 * usize::from(fact), 8, Range::ANY);
        let answer = self.when(usual.is(VARIES), usual, |own| own.call(Routine::Fact(fact), &[a, b]))?;
        self.set(result, answer);
        self.place(found, false);
        self.graph.borrow_mut().known = known;
        Ok(self.push(Step::Get(result), Range::STORED))
    }

    fn ask(&mut self, question: Question, unit: Sym<'g>) -> Sym<'g> {
        self.invoke(Callee::Question(question), &[unit], question.range())
    }

    fn call(&mut self, routine: Routine, arguments: &[Sym<'g>]) -> Flow<Sym<'g>> {
        let range = match routine {
            Routine::Settle(_) | Routine::Die => Range::CONDITION,
            Routine::Make(_) | Routine::Next | Routine::NextLiving | Routine::Random => Range::UNIT,
            _ => Range::NUMBER,
        };
        Ok(self.run(routine, arguments, range))
    }

    fn draw(&mut self, size: Sym<'g>, _: impl Iterator<Item = Sym<'g>>) -> Flow<Sym<'g>> {
        self.next_draw(0, size)
    }

    fn roll(&mut self, count: Sym<'g>, sides: Sym<'g>) -> Flow<Sym<'g>> {
        self.usual_steps += 1;
        match count.known() {
            Some(count @ ..=MOST_DICE_IN_LINE) => {
                (0..count).try_fold(0.into(), |sum, _| Ok(self.next_draw(1, sides)?.plus(sum)))
            }
            _ => self.call(Routine::Roll, &[count, sides]),
        }
    }

    fn note_band(&mut self, band: Sym<'g>) -> Flow {
        let first = offsets::FIRST_BAND;
        let is_first = self.load(self.work, first, 4, Range::UNIT).or(self.of_work(offsets::ENTRIES_TAKEN)).is(0);
        let note = |own: &mut Self| {
            own.store(own.work, first, 4, band.plus(1));
            Ok(0.into())
        };
        self.branch(is_first, note, |own| Ok(own.invoke(Callee::Routine(Routine::NoteBand), &[band], 0.into())))
            .map(drop)
    }

    fn is_logging(&mut self, kind: EventKind) -> Sym<'g> {
        self.load(self.work, offsets::LOGGED_KINDS, 4, Range::UNIT).and(i64::from(kind.bit())).is(0).not()
    }

    fn record(&mut self, is_wanted: Sym<'g>, record: [Sym<'g>; 4]) {
        self.append(self.work, offsets::LOG, Routine::GrowLog, is_wanted, &record);
    }

    fn running_ability(&self) -> Sym<'g> {
        self.code.order.as_ref().map_or(0, |order| i64::from(order.ability) + 1).into()
    }

    fn next_member(&mut self) -> Flow<Sym<'g>> {
        let ([address, length, _], at) = (offsets::MEMBERS, offsets::NEXT_MEMBER);
        let (cursor, length) = (self.of_work(at), self.of_work(length));
        let next = |own: &mut Self| {
            own.store(own.work, at, 8, cursor.plus(1));
            let unit = own.of_work(address).plus(cursor.times(4));
            Ok(own.load(unit, 0, 4, Range::UNIT))
        };
        self.branch(cursor.is_below(length), next, |own| {
            let has_gaps = own.load(own.work, offsets::HAS_GAPS, 1, Range::CONDITION);
            own.only_if(has_gaps, |own| own.call(Routine::Next, &[]).map(drop))?;
            let start = own.of_work(offsets::FIRST_MEMBER);
            own.store(own.work, at, 8, start);
            own.usual_steps += 1;
            Ok(0.into())
        })
    }

    fn rewrite(&mut self, rules: Rewriting, tags: TagsId, is_hit: Sym<'g>, arguments: [Sym<'g>; 3]) -> Flow<Sym<'g>> {
        inline_rewrites(self, (rules, !0), (tags, self.program.tags(tags, self.tags)), is_hit, arguments)
    }
}
