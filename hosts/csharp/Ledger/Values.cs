#nullable enable
using System;
using System.Collections.Generic;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>A place on the map. A world holds each coordinate within 100,000 of 0.</summary>
    public readonly partial struct Point : IEquatable<Point>
    {
        // Laid out as in C, so that a span of them crosses without a copy.
        private readonly long _x;
        private readonly long _y;

        /// <summary>The place at these coordinates, rounded to four places.</summary>
        public Point(decimal x, decimal y) => (_x, _y) = (Numbers.ToRaw(x), Numbers.ToRaw(y));

        /// <summary>The first coordinate.</summary>
        public decimal X => Numbers.ToDecimal(_x);

        /// <summary>The second coordinate.</summary>
        public decimal Y => Numbers.ToDecimal(_y);
    }

    /// <summary>A length of time, in ticks of the world's clock or in a unit's own turns.</summary>
    public readonly partial struct Duration : IEquatable<Duration>
    {
        private Duration(long count, bool isInTurns) => (Count, IsInTurns) = (count, isInTurns);

        /// <summary>How many ticks or turns.</summary>
        public long Count { get; }

        /// <summary>Whether it counts turns rather than ticks.</summary>
        public bool IsInTurns { get; }

        /// <summary>This many ticks.</summary>
        public static Duration Ticks(long count) => new((long)Native.NotNegative(count, nameof(count)), false);

        /// <summary>This many ends of the unit's turns.</summary>
        public static Duration Turns(long count) => new((long)Native.NotNegative(count, nameof(count)), true);

        internal static Duration? From(NativeDuration native) =>
            native.Clock == Header.Clock.None ? null : new Duration((long)native.Count, native.Clock == Header.Clock.Turns);

        internal NativeDuration ToNative() => new() { Clock = IsInTurns ? 2u : 1u, Count = (ulong)Count };
    }

    /// <summary>The blocks that overran while time passed. Each was undone with its triggers, and time went on.</summary>
    public readonly partial struct Overruns : IEquatable<Overruns>
    {
        internal Overruns(NativeOverruns native) => (Count, First) = ((long)native.Count, Unit.OrNull(native.First));

        /// <summary>How many there were; 0 if all went well.</summary>
        public long Count { get; }

        /// <summary>Whose block overran first. The event log names them all.</summary>
        public Unit? First { get; }
    }

    /// <summary>How far <see cref="World.AdvanceWithin"/> got.</summary>
    public readonly partial struct Advance : IEquatable<Advance>
    {
        internal Advance(in NativeAdvance native)
        {
            (IsDone, TicksLeft, Work) = (native.IsDone != 0, (long)native.TicksLeft, (long)native.Work);
            Overruns = new Overruns(native.Overruns);
        }

        /// <summary>Whether all the time has passed.</summary>
        public bool IsDone { get; }

        /// <summary>The ticks that haven't begun. The next call first finishes the one that is under way.</summary>
        public long TicksLeft { get; }

        /// <summary>The work that it took.</summary>
        public long Work { get; }

        /// <summary>The blocks that overran.</summary>
        public Overruns Overruns { get; }
    }

    /// <summary>The pair of units that a fact's callback is asked about.</summary>
    public readonly struct FactQuery
    {
        internal unsafe FactQuery(in NativeFactQuery native)
        {
            (From, To) = (new Unit(native.From), new Unit(native.To));
            FromPlace = native.FromPlace is null ? null : *native.FromPlace;
            ToPlace = native.ToPlace is null ? null : *native.ToPlace;
        }

        /// <summary>The first unit. In a forecast it may be one that the order would make.</summary>
        public Unit From { get; }

        /// <summary>The second unit.</summary>
        public Unit To { get; }

        /// <summary>Where the first stands at this moment of the order.</summary>
        public Point? FromPlace { get; }

        /// <summary>Where the second stands.</summary>
        public Point? ToPlace { get; }
    }

    /// <summary>A status to apply.</summary>
    public readonly partial struct Dose : IEquatable<Dose>
    {
        /// <summary>One with nothing else set.</summary>
        public Dose(StatusId Status) : this() => (this.Status, Stacks) = (Status, 1);

        /// <summary>The status.</summary>
        public StatusId Status { get; init; }

        /// <summary>Gives what it was made with.</summary>
        public void Deconstruct(out StatusId Status) => Status = this.Status;

        /// <summary>How many stacks it adds; 1 by default.</summary>
        public int Stacks { get; init; }

        /// <summary>Its <c>power</c>.</summary>
        public decimal Power { get; init; }

        /// <summary>Replaces its <c>lasts</c>.</summary>
        public Duration? Duration { get; init; }

        /// <summary>Its <c>source</c>.</summary>
        public Unit? Source { get; init; }

        /// <summary>Some of the status's values, by name. The rest get their defaults.</summary>
        public IReadOnlyDictionary<string, Value>? Values { get; init; }
    }

    /// <summary>A declared event to raise.</summary>
    public readonly partial struct Occurrence : IEquatable<Occurrence>
    {
        /// <summary>One with nothing else set.</summary>
        public Occurrence(EventId Event) : this() => this.Event = Event;

        /// <summary>The event.</summary>
        public EventId Event { get; init; }

        /// <summary>Gives what it was made with.</summary>
        public void Deconstruct(out EventId Event) => Event = this.Event;

        /// <summary>Whom its rules see as <c>other</c>.</summary>
        public Unit? Raiser { get; init; }

        /// <summary>Some of the event's values, by name. The rest get their defaults.</summary>
        public IReadOnlyDictionary<string, Value>? Values { get; init; }
    }

    /// <summary>Damage to deal.</summary>
    public readonly partial struct Damage : IEquatable<Damage>
    {
        /// <summary>One with nothing else set.</summary>
        public Damage(decimal Amount) : this() => this.Amount = Amount;

        /// <summary>How much.</summary>
        public decimal Amount { get; init; }

        /// <summary>Gives what it was made with.</summary>
        public void Deconstruct(out decimal Amount) => Amount = this.Amount;

        /// <summary>Who deals it.</summary>
        public Unit? Dealer { get; init; }

        /// <summary>Its tags.</summary>
        public ReadOnlyMemory<TagId> Tags { get; init; }

        /// <summary>The caller pins its tags.</summary>
        internal unsafe NativeDamage ToNative(TagId* tags) => new()
        {
            Size = (nuint)sizeof(NativeDamage),
            Amount = Numbers.ToRaw(Amount),
            Dealer = Unit.BitsOrZero(Dealer),
            Tags = (ulong*)tags,
            TagCount = (nuint)Tags.Length,
        };
    }
}
