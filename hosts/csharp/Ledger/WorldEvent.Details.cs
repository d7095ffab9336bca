#nullable enable
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Ledger.Interop;
using static Ledger.Unit;

namespace Ledger
{
    // The events that only Logging.Details has.
    public abstract partial class WorldEvent
    {
        /// <summary>The copy that was just applied, or whose time was set, will end by itself.</summary>
        public sealed class Lasts : WorldEvent
        {
            internal Lasts(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>The status.</summary>
            public StatusId Status => new(Data.Id);

            /// <summary>How long it has; null is a <c>lasts until</c>.</summary>
            public Duration? Left => Duration.From(Data.Left);
        }

        /// <summary>An <c>after</c> block will run later. A cast has no such event.</summary>
        public sealed class Scheduled : WorldEvent
        {
            internal Scheduled(in NativeEvent data)
                : base(data) =>
                (Rule, Line) = (Marshal.PtrToStringUTF8(data.Rule), SourceLine.From(data.Line).GetValueOrDefault());

            /// <summary>Whose block.</summary>
            public Unit Holder => new(Data.Unit);

            /// <summary>Its name, for people.</summary>
            public string Rule { get; }

            /// <summary>Its first line.</summary>
            public SourceLine Line { get; }

            /// <summary>How long until it runs.</summary>
            public Duration Left => Duration.From(Data.Left).GetValueOrDefault();
        }

        /// <summary>An ability's cooldown started, or was set.</summary>
        public sealed class CooldownStarted : WorldEvent
        {
            internal CooldownStarted(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>The ability.</summary>
            public AbilityId Ability => new(Data.Ability);

            /// <summary>How long it is.</summary>
            public Duration Left => Duration.From(Data.Left).GetValueOrDefault();
        }

        /// <summary>A <c>take</c> lowered a status's stacks.</summary>
        public sealed class StacksLost : WorldEvent
        {
            internal StacksLost(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>The status.</summary>
            public StatusId Status => new(Data.Id);

            /// <summary>How many it had.</summary>
            public int From => (int)Data.Value;

            /// <summary>How many it has.</summary>
            public int To => (int)Data.Stacks;
        }

        /// <summary>A trigger was set off, but doesn't run.</summary>
        public sealed class TriggerDropped : WorldEvent
        {
            internal TriggerDropped(in NativeEvent data)
                : base(data) =>
                (Rule, Line) = (Marshal.PtrToStringUTF8(data.Rule), SourceLine.From(data.Line).GetValueOrDefault());

            /// <summary>Whose trigger.</summary>
            public Unit Holder => new(Data.Unit);

            /// <summary>For people, such as "`on ally died` of Soldier".</summary>
            public string Rule { get; }

            /// <summary>Its first line.</summary>
            public SourceLine Line { get; }

            /// <summary>Why.</summary>
            public DropReason Reason => (DropReason)Data.Reason;
        }

        /// <summary>An order that a rule had queued isn't tried.</summary>
        public sealed class OrderDropped : WorldEvent
        {
            internal OrderDropped(in NativeEvent data) : base(data) { }

            /// <summary>Who would have acted.</summary>
            public Unit Actor => new(Data.Unit);

            /// <summary>What it would have used.</summary>
            public AbilityId Ability => new(Data.Ability);

            /// <summary>Why.</summary>
            public DropReason Reason => (DropReason)Data.Reason;
        }

        /// <summary>Damage was stopped.</summary>
        public sealed class DamageStopped : WorldEvent
        {
            internal unsafe DamageStopped(in NativeEvent data)
                : base(data) => Tags = Native.Copy<TagId>(data.Tags, data.TagCount);

            /// <summary>The damage's tags.</summary>
            public IReadOnlyList<TagId> Tags { get; }

            /// <summary>Who would have lost it.</summary>
            public Unit Victim => new(Data.Unit);

            /// <summary>Who dealt it.</summary>
            public Unit? Dealer => OrNull(Data.Other);

            /// <summary>What it had come to.</summary>
            public decimal Amount => Numbers.ToDecimal(Data.Amount);

            /// <summary>What stopped it.</summary>
            public StopReason By => (StopReason)Data.Reason;
        }

        /// <summary>A status wasn't applied.</summary>
        public sealed class StatusStopped : WorldEvent
        {
            internal StatusStopped(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>The status.</summary>
            public StatusId Status => new(Data.Id);

            /// <summary>Who applied it.</summary>
            public Unit? Source => OrNull(Data.Other);

            /// <summary>What stopped it.</summary>
            public StopReason By => (StopReason)Data.Reason;
        }

        /// <summary>A value was too large to store, and was held at its limit.</summary>
        public sealed class Capped : WorldEvent
        {
            internal Capped(in NativeEvent data) : base(data) => Line = SourceLine.From(data.Line);

            /// <summary>Whose it is.</summary>
            public Unit? Unit => OrNull(Data.Unit);

            /// <summary>What it would have been.</summary>
            public decimal Wanted => Numbers.ToDecimal(Data.Previous);

            /// <summary>What it is.</summary>
            public decimal Kept => Numbers.ToDecimal(Data.Amount);

            /// <summary>Where; null for a value that the game gave.</summary>
            public SourceLine? Line { get; }
        }
    }
}
