//! What the reference doesn't model must still be alike on every engine: work, the reports of overruns, the log's
//! details, and time that is cut into slices.

use ledger_vm::{Bundle, Event, Limit, Logging, World, format::Script};

use crate::{coverage::Coverage, engine::Engine, script::*};

/// The engine, the call and the difference.
type Differs = (&'static str, usize, String);

/// Runs a case under a work limit that goes by its seed. `bundles` are for the interpreter and the JIT.
pub fn compare(case: &Case, bundles: [&Bundle; 2], steps: &[Script], coverage: &mut Coverage) -> Result<(), Differs> {
    let limit = [300, 1_000, 5_000, 50_000][case.seed as usize / 3 % 4];
    let start = |bundle: usize, batches, logging| {
        let mut engine = Engine::new(bundles[bundle], case.seed, steps, batches);
        engine.world.set_logging(logging);
        (engine, logging)
    };
    let (mut plain, mut sliced) = (start(0, false, Logging::Details).0, start(0, false, Logging::Details).0);
    let mut others = [
        ("work: JIT", start(1, false, Logging::Details)),
        ("work: JIT, batches", start(1, true, Logging::Off)),
        ("work: lanes", start(0, true, Logging::Details)),
        ("work: lanes, no log", start(0, true, Logging::Off)),
    ];
    let opening = case.calls.iter().take_while(|call| matches!(call, Call::Make { .. })).count();
    for (index, call) in case.calls.iter().enumerate() {
        if index == opening {
            let all = others.iter_mut().map(|(_, (engine, _))| engine).chain([&mut plain, &mut sliced]);
            all.for_each(|engine| engine.world.set_work_limit(limit));
        }
        let check =
            |order| plain.world.check(plain.order(order, &plain.terms(order))).ok()?.map(|own| plain.refusal(own));
        // A check takes the defaults, and so may be refused past the question at which an order stops.
        let foreseen = if let Call::Order(order @ Order { is_asking: false, .. }) = call { check(order) } else { None };
        let (answer, events) = plain.make_call(call);
        if let Some(refusal) = foreseen.filter(|refusal| answer != Answer::Order(Err(refusal.clone()))) {
            return Err(("work: check", index, format!("its refusal, {refusal:?}, of {answer:?}")));
        }
        let differs = |own: &(Answer, Vec<Event>), logging| {
            let events = if logging == Logging::Off { &[] } else { &events[..] };
            first_difference("answer", &[&answer], &[&own.0]).or_else(|| first_difference("event", events, &own.1))
        };
        for (name, (engine, logging)) in &mut others {
            let found = differs(&engine.make_call(call), *logging);
            let found = found
                .or_else(|| first_difference("account", &[cost_report(&plain, call)], &[cost_report(engine, call)]));
            found.map_or(Ok(()), |detail| Err((*name, index, detail)))?;
        }
        let own = if let Call::Advance(ticks) = *call {
            in_slices(&mut sliced, ticks, coverage)
        } else {
            sliced.make_call(call)
        };
        differs(&own, Logging::Details).map_or(Ok(()), |detail| Err(("sliced", index, detail)))?;
    }
    if plain.world.last_overrun().is_some_and(|overrun| overrun.limit == Limit::Work) {
        coverage.count("out-of-work");
    }
    let mut all = others.iter().map(|(name, (engine, _))| (*name, engine)).chain([("sliced", &sliced)]);
    let differs = all.find_map(|(name, engine)| Some((name, plain.world.diff(&engine.world)?)));
    differs.map_or(Ok(()), |(name, difference)| Err((name, case.calls.len() - 1, difference.to_string())))
}

/// The lanes don't count the work of an order that surely has enough.
fn cost_report(engine: &Engine, call: &Call) -> impl std::fmt::Debug + PartialEq + use<> {
    let world = &engine.world;
    let overrun = world.last_overrun().map(|own| (own.limit, own.most, own.rules));
    (matches!(call, Call::Order(_)).then(|| world.latest_cost()[1]), world.capped_count(), overrun)
}

/// Stops after each block, and at first saves and loads there.
fn in_slices(engine: &mut Engine, mut ticks: u64, coverage: &mut Coverage) -> (Answer, Vec<Event>) {
    const MOST_SAVES: usize = 6;
    let (mut overruns, mut events) = (0, Vec::new());
    for slice in 0.. {
        let advance = engine.world.advance_within(ticks, 1);
        events.extend(engine.world.drain_events());
        (ticks, overruns) = (advance.ticks_left, overruns + advance.overruns.count());
        if advance.is_done {
            break;
        } else if slice < MOST_SAVES {
            coverage.count("saved-in-a-tick");
            engine.world = World::load(engine.world.bundle(), &engine.world.save()).expect("its own save").0;
            engine.world.set_logging(Logging::Details);
            engine.set_callbacks();
        }
    }
    engine.see_new_units();
    (Answer::Overruns(overruns), events)
}
