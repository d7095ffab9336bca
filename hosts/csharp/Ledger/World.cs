#nullable enable
using System;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>
    /// Units, their statuses, the clock and the draws. The same bundle, seed and calls give the same world, bit for bit.
    /// It may move between threads, but takes one call at a time.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        private readonly Handle _handle;

        /// <summary>An empty world.</summary>
        public World(Bundle bundle, ulong seed) =>
            Check(ledger_world_new(NotNull(bundle, nameof(bundle)).Handle, seed, out _handle));

        private World(Handle handle) => _handle = handle;

        /// <summary>How many ticks have passed.</summary>
        public long Clock
        {
            get
            {
                Check(ledger_world_clock(_handle, out ulong ticks));
                return (long)ticks;
            }
        }

        /// <summary>Whether a tick has begun and isn't over. The world can be read, changed and saved there.</summary>
        public bool IsMidTick
        {
            get
            {
                Check(ledger_world_is_mid_tick(_handle, out byte isMidTick));
                return isMidTick != 0;
            }
        }

        /// <summary>The rules that it runs now, as a new object to dispose.</summary>
        public Bundle GetBundle()
        {
            Check(ledger_world_bundle(_handle, out Handle bundle));
            return new Bundle(bundle);
        }

        /// <summary>Starts all draws over from a new seed. Units stay as they are.</summary>
        public void Reseed(ulong seed) => Check(ledger_world_reseed(_handle, seed));

        /// <summary>Makes room for more units at once, so that no <c>make</c> has to.</summary>
        public void Reserve(int more) => Check(ledger_world_reserve(_handle, (nuint)NotNegative(more, nameof(more))));

        /// <summary>Lets ticks pass. It costs what is due, however many units and ticks there are.</summary>
        public Overruns Advance(long ticks)
        {
            Check(ledger_world_advance(_handle, NotNegative(ticks, nameof(ticks)), out NativeOverruns overruns));
            return new Overruns(overruns);
        }

        /// <summary>Lets ticks pass, but starts no more blocks once it has taken this much work.</summary>
        /// <remarks>
        /// It runs at least one, and never stops inside one or its triggers. However the time is cut up, the world ends
        /// the same.
        /// </remarks>
        public Advance AdvanceWithin(long ticks, long work)
        {
            var advance = new NativeAdvance { Size = (nuint)sizeof(NativeAdvance) };
            (ulong count, ulong most) = (NotNegative(ticks, nameof(ticks)), NotNegative(work, nameof(work)));
            Check(ledger_world_advance_within(_handle, count, most, &advance));
            return new Advance(advance);
        }

        /// <summary>Ends the unit's statuses that last until its turn, and fires <c>turn start</c>.</summary>
        public Overruns StartTurn(Unit unit)
        {
            Check(ledger_unit_start_turn(_handle, unit.Bits, out NativeOverruns overruns));
            return new Overruns(overruns);
        }

        /// <summary>Fires <c>turn end</c>, and takes one off each of the unit's durations and cooldowns in turns.</summary>
        public Overruns EndTurn(Unit unit)
        {
            Check(ledger_unit_end_turn(_handle, unit.Bits, out NativeOverruns overruns));
            return new Overruns(overruns);
        }

        /// <summary>Stores an answer. Null is any unit: the pair wins over from with any, that over any with to.</summary>
        public void SetFact(FactId fact, Unit? from, Unit? to, decimal answer) =>
            Check(ledger_fact_set(_handle, fact.Bits, Unit.BitsOrZero(from), Unit.BitsOrZero(to), Numbers.ToRaw(answer)));

        /// <summary>Has a fact answered on demand; where the callback gives null, the stored answers count.</summary>
        /// <remarks>
        /// It may be asked any number of times, must give a pair the same answer throughout a call, and can't use the
        /// world that asks. Copies of the world share it; saves don't hold it. If it throws, the call finishes on the
        /// stored answers and then throws that exception.
        /// </remarks>
        public void SetFactCallback(FactId fact, Func<FactQuery, decimal?> callback) =>
            FactCallbacks.Set(_handle, fact, NotNull(callback, nameof(callback)));

        /// <summary>Has a fact answered from two places, whether a rule names units or places.</summary>
        /// <remarks>
        /// It is asked unless the pair of units has an answer of its own, and ahead of those stored for any unit. The rest
        /// is as for <see cref="SetFactCallback"/>.
        /// </remarks>
        public void SetPlaceCallback(FactId fact, Func<PlaceQuery, decimal?> callback) =>
            FactCallbacks.Set(_handle, fact, NotNull(callback, nameof(callback)));

        /// <summary>Has a map answer a fact, in place of its callback about places.</summary>
        public void SetMapFact(FactId fact, MapFact answers) => NotNull(answers, nameof(answers)).Answer(_handle, fact);

        /// <summary>The answer that a rule would get about two places.</summary>
        public decimal FactAt(FactId fact, Point from, Point to)
        {
            Check(ledger_fact_get_at(_handle, fact.Bits, &from, &to, out long answer));
            return Numbers.ToDecimal(answer);
        }

        /// <summary>Forgets all of a fact's stored answers, and its callbacks.</summary>
        public void ClearFact(FactId fact) => Check(ledger_fact_clear(_handle, fact.Bits));

        /// <summary>The answer that a rule would get.</summary>
        public decimal Fact(FactId fact, Unit from, Unit to)
        {
            Check(ledger_fact_get(_handle, fact.Bits, from.Bits, to.Bits, out long answer));
            return Numbers.ToDecimal(answer);
        }

        /// <summary>Frees the world, and lets go of its callbacks.</summary>
        public void Dispose() => _handle.Dispose();
    }
}
