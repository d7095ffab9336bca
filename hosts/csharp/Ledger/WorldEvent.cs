#nullable enable
using System.Collections.Generic;
using Ledger.Interop;
using static Ledger.Unit;

namespace Ledger
{
    /// <summary>Something that happened. Match on its type; later releases may add types.</summary>
    public abstract partial class WorldEvent
    {
        private WorldEvent(in NativeEvent data) => Data = data;

        /// <summary>Counts the events that have been taken from its world, from 1. Those of a question have 0.</summary>
        public long Serial => (long)Data.Serial;

        /// <summary>With <see cref="World.LogCauses"/>, the serial of the order or the event that led to it.</summary>
        public long? Cause => Data.Cause == 0 ? null : (long)Data.Cause;

        /// <summary>With <see cref="World.LogCauses"/>, the ability or the block that was running.</summary>
        public Rule? Origin { get; private set; }

        private NativeEvent Data { get; }

        private AbilityId? RunningAbility => Data.Ability == 0 ? null : new AbilityId(Data.Ability);

        private Point? Place => Data.HasPlace == 0 ? null : Data.Place;

        /// <summary>Null for a kind that only a later native library has.</summary>
        internal static WorldEvent? Read(Handle world, in NativeEvent data)
        {
            WorldEvent? known = Create(world, data);
            if (known is not null)
            {
                known.Origin = Ledger.Rule.From(world, data.Origin);
            }
            return known;
        }

        private static WorldEvent? Create(Handle world, in NativeEvent data) => (EventKind)data.Kind switch
        {
            EventKind.Ordered => new Ordered(data),
            EventKind.Skipped => new Skipped(data),
            EventKind.Drew => new Drew(data),
            EventKind.Entered => new Entered(data),
            EventKind.Damaged => new Damaged(data),
            EventKind.PoolChanged => new PoolChanged(data),
            EventKind.Applied => new Applied(data),
            EventKind.Removed => new Removed(data),
            EventKind.Died => new Died(data),
            EventKind.Revived => new Revived(data),
            EventKind.Made => new Made(data),
            EventKind.Unmade => new Unmade(data),
            EventKind.Moved => new Moved(data),
            EventKind.TurnStarted => new TurnStarted(data),
            EventKind.TurnEnded => new TurnEnded(data),
            EventKind.Overran => new Overran(data),
            EventKind.Lasts => new Lasts(data),
            EventKind.CooldownStarted => new CooldownStarted(data),
            EventKind.StacksLost => new StacksLost(data),
            EventKind.TriggerDropped => new TriggerDropped(data),
            EventKind.OrderDropped => new OrderDropped(data),
            EventKind.DamageStopped => new DamageStopped(data),
            EventKind.StatusStopped => new StatusStopped(data),
            EventKind.Capped => new Capped(data),
            EventKind.Cancelled => new Cancelled(data),
            EventKind.Raised => new Raised(world, data),
            EventKind.Scheduled => new Scheduled(data),
            EventKind.Put => new Put(data),
            EventKind.Given => new Given(data),
            EventKind.Overkill => new Overkill(data),
            EventKind.Absorbed => new Absorbed(data),
            EventKind.DamageChanged => new DamageChanged(data),
            EventKind.BaseChanged => new BaseChanged(data),
            _ => null,
        };

        /// <summary>A thing has gone to another zone or owner, or has been put in its zone anew.</summary>
        public sealed class Put : WorldEvent
        {
            internal Put(in NativeEvent data) : base(data) { }

            /// <summary>The thing.</summary>
            public Unit Thing => new(Data.Unit);

            /// <summary>Its owner now.</summary>
            public Unit? Owner => OrNull(Data.Other);

            /// <summary>The zone of that owner that it is in.</summary>
            public ZoneId? Zone => Data.Id == 0 ? null : new ZoneId(Data.Id);

            /// <summary>Its owner before.</summary>
            public Unit? FromOwner => OrNull(Data.FromOwner);

            /// <summary>The zone that it was in.</summary>
            public ZoneId? FromZone => Data.FromZone == 0 ? null : new ZoneId(Data.FromZone);
        }

        /// <summary>An order passed its checks, and is about to be paid for and run.</summary>
        public sealed class Ordered : WorldEvent
        {
            internal Ordered(in NativeEvent data) : base(data) { }

            /// <summary>Who acts.</summary>
            public Unit Actor => new(Data.Unit);

            /// <summary>What it uses.</summary>
            public AbilityId Ability => new(Data.Ability);

            /// <summary>The unit that it is aimed at.</summary>
            public Unit? Target => OrNull(Data.Other);

            /// <summary>Or else the point.</summary>
            public Point? Point => Place;
        }

        /// <summary>An order that a rule had queued was refused.</summary>
        public sealed class Skipped : WorldEvent
        {
            internal Skipped(in NativeEvent data) : base(data) { }

            /// <summary>Who would have acted.</summary>
            public Unit Actor => new(Data.Unit);

            /// <summary>What it would have used.</summary>
            public AbilityId Ability => new(Data.Ability);

            /// <summary>Why it didn't.</summary>
            public Outcome Outcome => Data.Outcome;
        }

        /// <summary>An order that had been paid for was cancelled by a <c>before acted</c> block.</summary>
        public sealed class Cancelled : WorldEvent
        {
            internal Cancelled(in NativeEvent data) : base(data) { }

            /// <summary>Who paid.</summary>
            public Unit Actor => new(Data.Unit);

            /// <summary>What it would have used.</summary>
            public AbilityId Ability => new(Data.Ability);
        }

        /// <summary>A declared event went ahead.</summary>
        public sealed class Raised : WorldEvent
        {
            internal unsafe Raised(Handle world, in NativeEvent data)
                : base(data) => Values = NamedValues.List(
                    world,
                    (NativeValue* items, nuint room, out nuint count) =>
                        Native.ledger_world_event_values(world, items, room, out count));

            /// <summary>Whom it was raised on.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>The event.</summary>
            public EventId Event => new(Data.Id);

            /// <summary>Who raised it.</summary>
            public Unit? Raiser => OrNull(Data.Other);

            /// <summary>The values that its <c>before</c> blocks left, by name.</summary>
            public IReadOnlyDictionary<string, Value> Values { get; }
        }

        /// <summary>A draw was taken.</summary>
        public sealed class Drew : WorldEvent
        {
            internal Drew(in NativeEvent data) : base(data) { }

            /// <summary>What it gave.</summary>
            public ulong Value => Data.Value;

            /// <summary>The least that it could give.</summary>
            public ulong Lowest => Data.Lowest;

            /// <summary>The most.</summary>
            public ulong Highest => Data.Highest;
        }

        /// <summary>A block entered a band.</summary>
        public sealed class Entered : WorldEvent
        {
            internal Entered(in NativeEvent data) : base(data) { }

            /// <summary>Whose block.</summary>
            public Unit? Holder => OrNull(Data.Unit);

            /// <summary>The band.</summary>
            public BandId Band => new(Data.Id);

            /// <summary>The ability whose body was running; null in a trigger or an <c>every</c> block.</summary>
            public AbilityId? Ability => RunningAbility;
        }

        /// <summary>Damage took something from a unit's pools.</summary>
        public sealed class Damaged : WorldEvent
        {
            internal unsafe Damaged(in NativeEvent data)
                : base(data) => Tags = Native.Copy<TagId>(data.Tags, data.TagCount);

            /// <summary>The damage's tags.</summary>
            public IReadOnlyList<TagId> Tags { get; }

            /// <summary>Who lost it.</summary>
            public Unit Victim => new(Data.Unit);

            /// <summary>Who dealt it.</summary>
            public Unit? Dealer => OrNull(Data.Other);

            /// <summary>What the pools lost in all.</summary>
            public decimal Amount => Numbers.ToDecimal(Data.Amount);

            /// <summary>The ability whose body was running; null in a trigger or an <c>every</c> block.</summary>
            public AbilityId? Ability => RunningAbility;
        }

        /// <summary>A pool changed, for any reason but its unit being made.</summary>
        public sealed class PoolChanged : WorldEvent
        {
            internal PoolChanged(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>The pool.</summary>
            public PoolId Pool => new(Data.Id);

            /// <summary>What it held.</summary>
            public decimal From => Numbers.ToDecimal(Data.Previous);

            /// <summary>What it holds.</summary>
            public decimal To => Numbers.ToDecimal(Data.Amount);
        }

        /// <summary>A status was applied.</summary>
        public sealed class Applied : WorldEvent
        {
            internal Applied(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>The status.</summary>
            public StatusId Status => new(Data.Id);

            /// <summary>Who applied it.</summary>
            public Unit? Source => OrNull(Data.Other);

            /// <summary>How many stacks that copy has now.</summary>
            public int Stacks => (int)Data.Stacks;
        }

        /// <summary>A copy of a status ended: it ran out, was removed, or its unit died.</summary>
        public sealed class Removed : WorldEvent
        {
            internal Removed(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>The status.</summary>
            public StatusId Status => new(Data.Id);

            /// <summary>That copy's source.</summary>
            public Unit? Source => OrNull(Data.Other);

            /// <summary>Why it ended.</summary>
            public EndReason Reason => (EndReason)Data.EndReason;
        }

        /// <summary>A unit died.</summary>
        public sealed class Died : WorldEvent
        {
            internal Died(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>Who killed it.</summary>
            public Unit? Killer => OrNull(Data.Other);

            /// <summary>The ability whose body was running; null in a trigger or an <c>every</c> block.</summary>
            public AbilityId? Ability => RunningAbility;
        }

        /// <summary>A dead unit lives again.</summary>
        public sealed class Revived : WorldEvent
        {
            internal Revived(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);
        }

        /// <summary>A unit was made.</summary>
        public sealed class Made : WorldEvent
        {
            internal Made(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>What it was made as.</summary>
            public ArchetypeId Archetype => new(Data.Id);

            /// <summary>Whose block made it; null for the game.</summary>
            public Unit? Maker => OrNull(Data.Other);
        }

        /// <summary>A unit is gone.</summary>
        public sealed class Unmade : WorldEvent
        {
            internal Unmade(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);
        }

        /// <summary>A unit's place changed.</summary>
        public sealed class Moved : WorldEvent
        {
            internal Moved(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);

            /// <summary>Where it is; null if it is off the map.</summary>
            public Point? To => Place;
        }

        /// <summary>A unit's turn started.</summary>
        public sealed class TurnStarted : WorldEvent
        {
            internal TurnStarted(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);
        }

        /// <summary>A unit's turn ended.</summary>
        public sealed class TurnEnded : WorldEvent
        {
            internal TurnEnded(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);
        }

        /// <summary>An <c>every</c> or <c>after</c> block, a turn event or an expiry overran, and was undone.</summary>
        public sealed class Overran : WorldEvent
        {
            internal Overran(in NativeEvent data) : base(data) { }

            /// <summary>The unit.</summary>
            public Unit Unit => new(Data.Unit);
        }
    }
}
