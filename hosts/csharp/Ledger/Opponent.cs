#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>Picks a unit's orders; see <see cref="World.Choose"/>. It keeps nothing between calls.</summary>
    public sealed record Opponent
    {
        private readonly uint _method;
        private readonly uint _budget;

        private Opponent(uint method, int budget) => (_method, _budget) = (method, (uint)Math.Max(budget, 0));

        /// <summary>Takes any order, evenly, and passes only when there is none.</summary>
        public static Opponent Random => new(Header.Method.Random, 0);

        /// <summary>
        /// Its goal is the sum of these measures, each times its weight. With none, it is the life of the unit's side less
        /// that of the others.
        /// </summary>
        public IReadOnlyList<(Measure Measure, decimal Weight)> Goal { get; init; } = Array.Empty<(Measure, decimal)>();

        /// <summary>How many rounds a playout lasts after the unit's present turn. A round ends with its next.</summary>
        public uint Rounds { get; init; } = 3;

        /// <summary>The ticks that pass in each round, and after an order that <see cref="Best"/> weighs.</summary>
        public ulong Ticks { get; init; }

        /// <summary>Whether turns are started and ended in a playout.</summary>
        public bool HasTurns { get; init; } = true;

        /// <summary>Who acts in a playout, in a ring. With none, each living unit that has a side does.</summary>
        public IReadOnlyList<Unit> TurnOrder { get; init; } = Array.Empty<Unit>();

        /// <summary>Takes the order after which the exact mean of its goal is highest, if that is a gain.</summary>
        /// <param name="steps">An order whose forecast needs more is sampled instead.</param>
        public static Opponent Best(int steps = 100_000) => new(Header.Method.Best, steps);

        /// <summary>Takes the option that ends best for its goal. What it picks may improve between releases.</summary>
        /// <param name="playouts">How many times in all it plays on, with every unit playing at random.</param>
        public static Opponent Search(int playouts) => new(Header.Method.Search, playouts);

        internal unsafe Offer? Choose(Handle world, Unit unit, ulong seed)
        {
            var option = new NativeOption { Size = (nuint)sizeof(NativeOption) };
            fixed (NativeMeasure* measures = Goal.Select(part => part.Measure.ToNative()).ToArray())
            fixed (long* weights = Goal.Select(part => Numbers.ToRaw(part.Weight)).ToArray())
            fixed (ulong* turns = TurnOrder.Select(own => own.Bits).ToArray())
            {
                var native = new NativeOpponent
                {
                    Size = (nuint)sizeof(NativeOpponent),
                    Method = _method,
                    Budget = _budget,
                    Seed = seed,
                    Measures = measures,
                    Weights = weights,
                    MeasureCount = (nuint)Goal.Count,
                    Rounds = Rounds,
                    HasNoTurns = HasTurns ? (byte)0 : (byte)1,
                    Ticks = Ticks,
                    TurnOrder = turns,
                    TurnCount = (nuint)TurnOrder.Count,
                };
                Check(ledger_unit_choose(world, unit.Bits, &native, &option));
            }
            Offer? offer = option.Ability == 0 ? null : new Offer(unit, option);
            GC.KeepAlive(world);
            return offer;
        }
    }
}
