#nullable enable
using System;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>The kinds of <see cref="WorldEvent"/>, each of which has a class of its name. Later releases may add some.</summary>
    public enum EventKind
    {
#pragma warning disable CS1591
        None = Header.EventKind.None,
        Ordered = Header.EventKind.Ordered,
        Skipped = Header.EventKind.Skipped,
        Drew = Header.EventKind.Drew,
        Entered = Header.EventKind.Entered,
        Damaged = Header.EventKind.Damaged,
        PoolChanged = Header.EventKind.PoolChanged,
        Applied = Header.EventKind.Applied,
        Removed = Header.EventKind.Removed,
        Died = Header.EventKind.Died,
        Revived = Header.EventKind.Revived,
        Made = Header.EventKind.Made,
        Unmade = Header.EventKind.Unmade,
        Moved = Header.EventKind.Moved,
        TurnStarted = Header.EventKind.TurnStarted,
        TurnEnded = Header.EventKind.TurnEnded,
        Overran = Header.EventKind.Overran,
        Lasts = Header.EventKind.Lasts,
        CooldownStarted = Header.EventKind.CooldownStarted,
        StacksLost = Header.EventKind.StacksLost,
        TriggerDropped = Header.EventKind.TriggerDropped,
        OrderDropped = Header.EventKind.OrderDropped,
        DamageStopped = Header.EventKind.DamageStopped,
        StatusStopped = Header.EventKind.StatusStopped,
        Capped = Header.EventKind.Capped,
        Cancelled = Header.EventKind.Cancelled,
        Raised = Header.EventKind.Raised,
        Scheduled = Header.EventKind.Scheduled,
        Put = Header.EventKind.Put,
        Given = Header.EventKind.Given,
        Overkill = Header.EventKind.Overkill,
        Absorbed = Header.EventKind.Absorbed,
        DamageChanged = Header.EventKind.DamageChanged,
        BaseChanged = Header.EventKind.BaseChanged,
#pragma warning restore CS1591
    }

    /// <summary>An event that makes no garbage. It is good until its world's next event is taken.</summary>
    /// <remarks>It has what most kinds tell, and those that a kind has no use for are 0. <see cref="ToEvent"/> has the rest.</remarks>
    public readonly unsafe ref struct EventView
    {
        private readonly World _world;
        private readonly NativeEvent _data;

        internal EventView(World world, in NativeEvent data, ReadOnlySpan<TagId> tags)
        {
            _world = world;
            _data = data;
            Tags = tags;
        }

        /// <summary>What happened.</summary>
        public EventKind Kind => (EventKind)_data.Kind;

        /// <summary>Whom it happened to, or who acted.</summary>
        public Unit Unit => new(_data.Unit);

        /// <summary>The target, the dealer, the source, the giver or the maker.</summary>
        public Unit? Other => Unit.OrNull(_data.Other);

        /// <summary>The ability that is ordered, or whose body was running.</summary>
        public AbilityId? Ability => _data.Ability == 0 ? null : new AbilityId(_data.Ability);

        /// <summary>The status whose rule gave something or changed damage.</summary>
        public StatusId? ByStatus => _data.Status == 0 ? null : new StatusId(_data.Status);

        /// <summary>An amount, or a new value.</summary>
        public decimal Amount => Numbers.ToDecimal(_data.Amount);

        /// <summary>The value before.</summary>
        public decimal Previous => Numbers.ToDecimal(_data.Previous);

        /// <summary>What a pool had no room for.</summary>
        public decimal Wasted => Numbers.ToDecimal(_data.Wasted);

        /// <summary>The stacks that a copy has now.</summary>
        public int Stacks => (int)_data.Stacks;

        /// <summary>Where a unit has moved to, or what an order is aimed at.</summary>
        public Point? Place => _data.HasPlace == 0 ? null : _data.Place;

        /// <summary>What is left of a status, a cooldown or a wait.</summary>
        public Duration? Left => Duration.From(_data.Left);

        /// <summary>Why an order was skipped.</summary>
        public Outcome Outcome => _data.Outcome;

        /// <summary>Why a status ended.</summary>
        public EndReason EndReason => (EndReason)_data.EndReason;

        /// <summary>What kind of rule changed damage.</summary>
        public DamageStage Stage => (DamageStage)_data.Stage;

        /// <summary>The tags of some damage.</summary>
        public ReadOnlySpan<TagId> Tags { get; }

        /// <summary>As <see cref="WorldEvent.Serial"/>.</summary>
        public long Serial => (long)_data.Serial;

        /// <summary>As <see cref="WorldEvent.Cause"/>.</summary>
        public long? Cause => _data.Cause == 0 ? null : (long)_data.Cause;

        /// <summary>With <see cref="World.LogCauses"/>, the rule that was running. Only the first sight of it makes garbage.</summary>
        public Rule? Origin => _world.RuleOf(_data.Origin);

        /// <summary>The pool, status, stat, band, archetype, zone or declared event that it is about.</summary>
        public T Id<T>() where T : unmanaged, IId
        {
            ulong bits = _data.Id;
            return sizeof(T) == sizeof(ulong) ? *(T*)&bits : throw new ArgumentException($"{typeof(T)} is not one of Ledger's ids.");
        }

        /// <summary>All of it as an object that lasts; null for a kind that only a later native library has.</summary>
        public WorldEvent? ToEvent() => _world.ToEvent(_data, Tags);
    }
}
