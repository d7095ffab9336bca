#nullable enable
using System;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // Giving orders.
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Carries out an order and its triggers, or refuses it and changes nothing; or it is paid for and then cancelled.
        /// </summary>
        public Outcome Order(in Order order) =>
            order.Lend(_handle, static (native, world) =>
            {
                Check(ledger_order(world, native, out Outcome outcome));
                return outcome;
            });

        /// <summary>Whether the order would be refused now. It foresees no cancel, nor an overrun past its head.</summary>
        public Outcome CheckOrder(in Order order) =>
            order.Lend(_handle, static (native, world) =>
            {
                Check(ledger_order_check(world, native, out Outcome outcome));
                return outcome;
            });

        /// <summary>Gives exactly what the same orders give one by one, but faster.</summary>
        /// <param name="batch">The orders.</param>
        /// <param name="results">Receives an outcome for each actor, unless it is empty.</param>
        public void OrderBatch(in Batch batch, Span<Outcome> results) => Batches.Run(
            static (world, orders, _, first) => ledger_order_batch(world, orders, first), _handle, batch, 0, results);

        /// <summary>What a unit may do now and to whom, with the refusal for the rest.</summary>
        /// <remarks>
        /// Each granted ability comes once for each unit of the right kind and side; or once with no target if it takes
        /// none, has none, or is refused whatever its target.
        /// </remarks>
        public Choice[] Choices(Unit unit)
        {
            NativeChoice[] choices = List(
                (NativeChoice* items, nuint room, out nuint count) =>
                    ledger_unit_choices(_handle, unit.Bits, items, room, out count),
                new NativeChoice { Size = (nuint)sizeof(NativeChoice) });
            return Array.ConvertAll(choices, choice => new Choice(unit, choice));
        }

        /// <summary>What a unit may do now, with each thing, target and answer of the head, or why not.</summary>
        /// <remarks>
        /// An ability comes once for a thing, with no target and no answers, if it has no target to take, is refused
        /// whatever its target, or has more than 10,000 ways to be tried.
        /// </remarks>
        public Offer[] Options(Unit unit)
        {
            NativeOption[] options = List(
                (NativeOption* items, nuint room, out nuint count) =>
                    ledger_unit_options(_handle, unit.Bits, items, room, out count),
                new NativeOption { Size = (nuint)sizeof(NativeOption) });
            Offer[] offers = Array.ConvertAll(options, option => new Offer(unit, option));
            GC.KeepAlive(_handle);
            return offers;
        }

        /// <summary>A unit's next order, or null to pass. The world isn't changed, and its draws aren't seen.</summary>
        /// <remarks>The seed is that of the opponent's own draws. Give another for each choice.</remarks>
        public Offer? Choose(Unit unit, Opponent opponent, ulong seed) => opponent.Choose(_handle, unit, seed);

        /// <summary>What the last order stopped to ask, once its outcome <see cref="Outcome.IsAsked"/>.</summary>
        public Question Question() => new(_handle);

        /// <summary>The name of each answer that no <c>choose</c> took, of the last order that had any.</summary>
        public QuestionId[] UnusedAnswers() => List<QuestionId>(
            (ulong* ids, nuint room, out nuint count) => ledger_world_unused_answers(_handle, ids, room, out count));

        /// <summary>
        /// The bands that the ability of the last single order entered, each once, in the order that it did.
        /// </summary>
        public BandId[] LastBands() => List<BandId>(
            (ulong* ids, nuint room, out nuint count) => ledger_world_last_bands(_handle, ids, room, out count));
    }
}
