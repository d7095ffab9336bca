using Ledger.Interop;
using static Ledger.Unit;

namespace Ledger;

/// <summary>Something that happened. Match on its type; later releases may add types.</summary>
public abstract partial class WorldEvent
{
    private WorldEvent(in NativeEvent data) => Data = data;

    private NativeEvent Data { get; }

    private AbilityId? RunningAbility => Data.Ability == 0 ? null : new AbilityId(Data.Ability);

    private Point? Place => Data.HasPlace == 0 ? null : Data.Place;

    /// <summary>Null for a kind that only a later native library has.</summary>
    internal static WorldEvent? Read(Handle world, in NativeEvent data) => data.Kind switch
    {
        1 => new Ordered(data),
        2 => new Skipped(data),
        3 => new Drew(data),
        4 => new Entered(data),
        5 => new Damaged(data),
        6 => new PoolChanged(data),
        7 => new Applied(data),
        8 => new Removed(data),
        9 => new Died(data),
        10 => new Revived(data),
        11 => new Made(data),
        12 => new Unmade(data),
        13 => new Moved(data),
        14 => new TurnStarted(data),
        15 => new TurnEnded(data),
        16 => new Overran(data),
        17 => new Lasts(data),
        18 => new CooldownStarted(data),
        19 => new StacksLost(data),
        20 => new TriggerDropped(data),
        21 => new OrderDropped(data),
        22 => new DamageStopped(data),
        23 => new StatusStopped(data),
        24 => new Capped(data),
        25 => new Cancelled(data),
        26 => new Raised(world, data),
        27 => new Scheduled(data),
        28 => new Put(data),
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
