#nullable enable
using System;
using System.Collections.Generic;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>An answer for a <c>choose</c>.</summary>
    public readonly partial struct Answer : IEquatable<Answer>
    {
        // Laid out as in C.
        private readonly ulong _question;
        private readonly uint _kind;
        private readonly uint _isNowhere;
        private readonly long _number;
        private readonly ulong _unit;
        private readonly Point _place;

        /// <summary>An answer for the <c>choose</c> lines of a name.</summary>
        public unsafe Answer(QuestionId question, Value value)
        {
            NativeValue native = value.ToNative(null);
            (_question, _kind, _isNowhere) = (question.Bits, native.Kind, native.IsNowhere);
            (_number, _unit, _place) = (native.Number, native.Unit, native.Place);
        }

        /// <summary>That name.</summary>
        public QuestionId Question => new(_question);

        /// <summary>What it answers.</summary>
        public Value Value => new(
            new NativeValue { Kind = _kind, IsNowhere = _isNowhere, Number = _number, Unit = _unit, Place = _place });
    }

    /// <summary>
    /// A <c>choose</c> at which an order has stopped. Give the order again, <see cref="Order.Answering"/> it.
    /// </summary>
    public sealed class Question
    {
        internal unsafe Question(Handle world)
        {
            var native = new NativeQuestion { Size = (nuint)sizeof(NativeQuestion) };
            Check(ledger_world_question(world, &native));
            (Default, Of) = (native.DefaultAnswer, Unit.OrNull(native.Of));
            Candidates = List(
                (Answer* items, nuint room, out nuint count) => ledger_world_candidates(world, items, room, out count),
                default(Answer));
            (decimal, decimal) bounds = (Interop.Numbers.ToDecimal(native.Lowest), Interop.Numbers.ToDecimal(native.Highest));
            Numbers = native.Candidates == Header.Candidates.Numbers ? bounds : null;
            Points = native.Candidates == Header.Candidates.Points ? (native.Around, Interop.Numbers.ToDecimal(native.Within)) : null;
            List<WorldEvent> events = new();
            for (nuint index = 0; index < native.EventCount; index++)
            {
                var data = new NativeEvent { Size = (nuint)sizeof(NativeEvent) };
                Check(ledger_world_question_event(world, index, &data));
                if (WorldEvent.Read(world, data) is { } known)
                {
                    events.Add(known);
                }
            }
            Events = events;
        }

        /// <summary>Its name.</summary>
        public QuestionId Name => Default.Question;

        /// <summary>Who is asked.</summary>
        public Unit? Of { get; }

        /// <summary>The candidate that would be taken with no answer.</summary>
        public Answer Default { get; }

        /// <summary>The units, things, cells or conditions that it takes. Empty if it takes numbers or points.</summary>
        public IReadOnlyList<Answer> Candidates { get; }

        /// <summary>The whole numbers that it takes, if it takes those.</summary>
        public (decimal Lowest, decimal Highest)? Numbers { get; }

        /// <summary>The range of the places that it takes, if it takes any within one.</summary>
        public (Point Around, decimal Within)? Points { get; }

        /// <summary>What the log would have told of the order up to there.</summary>
        public IReadOnlyList<WorldEvent> Events { get; }
    }

    /// <summary>An order that a unit could be given; see <see cref="World.Options"/>.</summary>
    public readonly struct Offer
    {
        internal unsafe Offer(Unit actor, in NativeOption native)
        {
            var order = new Order(actor, new AbilityId(native.Ability));
            order = order.WithAnswers(Copy<Answer>(native.Answers, native.AnswerCount));
            order = Unit.OrNull(native.Thing) is { } thing ? order.WithThis(thing) : order;
            order = Unit.OrNull(native.Target) is { } target ? order.At(target) : order;
            (Order, Outcome) = (native.HasPoint != 0 ? order.At(native.Point) : order, native.Outcome);
        }

        /// <summary>The order, ready to give. For <c>target point</c>, a unit stands for its place.</summary>
        public Order Order { get; }

        /// <summary>Whether it would be refused, and why.</summary>
        public Outcome Outcome { get; }
    }
}
