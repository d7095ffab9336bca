#nullable enable
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Ledger.Interop;
using static Ledger.Unit;

namespace Ledger
{
    // The events that no level has; ask for them with World.LogOnly.
    public abstract partial class WorldEvent
    {
        /// <summary>A <c>give</c> or a <c>fill</c> is about to raise a pool.</summary>
        public sealed class Given : WorldEvent
        {
            internal Given(in NativeEvent data) : base(data) { }

            /// <summary>Whose pool.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>The pool.</summary>
            public PoolId Pool => new(Data.Id);

            /// <summary>The block's holder; for what a status gives its own holder, its source.</summary>
            public Unit? Giver => OrNull(Data.Other);

            /// <summary>What it gains.</summary>
            public decimal Amount => Numbers.ToDecimal(Data.Amount);

            /// <summary>What it has no room for.</summary>
            public decimal Wasted => Numbers.ToDecimal(Data.Wasted);

            /// <summary>The ability whose body was running; null in a trigger or an <c>every</c> block.</summary>
            public AbilityId? Ability => RunningAbility;

            /// <summary>The status whose block was running.</summary>
            public StatusId? Status => Data.Status == 0 ? null : new StatusId(Data.Status);
        }

        /// <summary>The damage that has just emptied a life pool was more than the pools held.</summary>
        public sealed class Overkill : WorldEvent
        {
            internal unsafe Overkill(in NativeEvent data)
                : base(data) => Tags = Native.Copy<TagId>(data.Tags, data.TagCount);

            /// <summary>The damage's tags.</summary>
            public IReadOnlyList<TagId> Tags { get; }

            /// <summary>Who took it.</summary>
            public Unit Victim => new(Data.Unit);

            /// <summary>Who dealt it.</summary>
            public Unit? Dealer => OrNull(Data.Other);

            /// <summary>By how much.</summary>
            public decimal Amount => Numbers.ToDecimal(Data.Amount);

            /// <summary>The ability whose body was running; null in a trigger or an <c>every</c> block.</summary>
            public AbilityId? Ability => RunningAbility;
        }

        /// <summary>A <c>damage</c> pool other than the life pool has taken some of the damage that follows.</summary>
        public sealed class Absorbed : WorldEvent
        {
            internal Absorbed(in NativeEvent data) : base(data) { }

            /// <summary>Whose pool.</summary>
            public Unit Victim => new(Data.Unit);

            /// <summary>The pool.</summary>
            public PoolId Pool => new(Data.Id);

            /// <summary>What it took.</summary>
            public decimal Amount => Numbers.ToDecimal(Data.Amount);
        }

        /// <summary>A rule has changed damage that is on its way.</summary>
        public sealed class DamageChanged : WorldEvent
        {
            internal DamageChanged(in NativeEvent data)
                : base(data) =>
                (Rule, Line) = (Marshal.PtrToStringUTF8(data.Rule), SourceLine.From(data.Line).GetValueOrDefault());

            /// <summary>Its name, for people.</summary>
            public string Rule { get; }

            /// <summary>Its line.</summary>
            public SourceLine Line { get; }

            /// <summary>Whose rule.</summary>
            public Unit Holder => new(Data.Unit);

            /// <summary>What kind of rule.</summary>
            public DamageStage Stage => (DamageStage)Data.Stage;

            /// <summary>The status that has it; null for an archetype's or a thing's.</summary>
            public StatusId? Status => Data.Status == 0 ? null : new StatusId(Data.Status);

            /// <summary>The amount before it.</summary>
            public decimal From => Numbers.ToDecimal(Data.Previous);

            /// <summary>The amount after it.</summary>
            public decimal To => Numbers.ToDecimal(Data.Amount);
        }

        /// <summary>A rule or the game has changed a stat's base.</summary>
        public sealed class BaseChanged : WorldEvent
        {
            internal BaseChanged(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>The stat.</summary>
            public StatId Stat => new(Data.Id);

            /// <summary>What it was.</summary>
            public decimal From => Numbers.ToDecimal(Data.Previous);

            /// <summary>What it is.</summary>
            public decimal To => Numbers.ToDecimal(Data.Amount);
        }
    }
}
