#nullable enable
using System;
using System.Collections.Generic;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>A status that a unit has, with its copies taken together as the rules read them.</summary>
    public readonly partial struct ActiveStatus : IEquatable<ActiveStatus>
    {
        internal ActiveStatus(in NativeActiveStatus native)
        {
            Status = new StatusId(native.Status);
            Stacks = (int)native.Stacks;
            Power = Numbers.ToDecimal(native.Power);
            Source = Unit.OrNull(native.Source);
            Left = Duration.From(native.Left);
        }

        /// <summary>Which one.</summary>
        public StatusId Status { get; }

        /// <summary>Summed over the copies in force; at least 1.</summary>
        public int Stacks { get; }

        /// <summary>Its <c>power</c>, summed likewise.</summary>
        public decimal Power { get; }

        /// <summary>Who last applied the oldest copy in force, unless that was the game or a unit that is gone.</summary>
        public Unit? Source { get; }

        /// <summary>The longest that any copy has left; null if one stays until it is removed, or lasts until.</summary>
        public Duration? Left { get; }
    }

    /// <summary>One copy of a status.</summary>
    public sealed class StatusCopy
    {
        internal StatusCopy(in NativeStatusCopy native, IReadOnlyDictionary<string, Value> values)
        {
            (Status, Stacks, Power) = (new StatusId(native.Status), (int)native.Stacks, Numbers.ToDecimal(native.Power));
            (Source, Left) = (Unit.OrNull(native.Source), Duration.From(native.Left));
            (IsInForce, Values) = (native.IsInForce != 0, values);
        }

        /// <summary>Which status.</summary>
        public StatusId Status { get; }

        /// <summary>At least 1.</summary>
        public int Stacks { get; }

        /// <summary>Its <c>power</c>.</summary>
        public decimal Power { get; }

        /// <summary>Who applied it last, unless that was the game or a unit that is gone.</summary>
        public Unit? Source { get; }

        /// <summary>How long it has left; null if it stays until it is removed, or lasts until.</summary>
        public Duration? Left { get; }

        /// <summary>False if <c>only highest</c> has a higher copy count instead.</summary>
        public bool IsInForce { get; }

        /// <summary>Its values, by name.</summary>
        public IReadOnlyDictionary<string, Value> Values { get; }
    }

    /// <summary>An <c>after</c> block that is yet to run.</summary>
    public readonly partial struct WaitingBlock : IEquatable<WaitingBlock>
    {
        internal WaitingBlock(Handle world, in NativeWaitingBlock native)
        {
            (Holder, Rule) = (new Unit(native.Holder), Rule.From(world, native.Rule).GetValueOrDefault());
            (Left, Status) = (Duration.From(native.Left), native.Status == 0 ? null : new StatusId(native.Status));
        }

        /// <summary>Its <c>holder</c>.</summary>
        public Unit Holder { get; }

        /// <summary>Which block.</summary>
        public Rule Rule { get; }

        /// <summary>How long until it runs; null if it is tied to a copy that has no duration.</summary>
        public Duration? Left { get; }

        /// <summary>The status that it is tied to.</summary>
        public StatusId? Status { get; }
    }
}
