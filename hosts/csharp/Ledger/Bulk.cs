#nullable enable
using System;

namespace Ledger
{
    /// <summary>What is different about a unit. For one that is new or gone, only that is set.</summary>
    [Flags]
    public enum Changed
    {
        /// <summary>Nothing.</summary>
        None = 0,

        /// <summary>It wasn't there.</summary>
        New = Header.Changed.New,

        /// <summary>It is no longer there.</summary>
        Gone = Header.Changed.Gone,

        /// <summary>It has died, or lives again.</summary>
        Life = Header.Changed.Life,

        /// <summary>Its place.</summary>
        Place = Header.Changed.Place,

        /// <summary>A pool, or its max.</summary>
        Pools = Header.Changed.Pools,

        /// <summary>A stat's value.</summary>
        Stats = Header.Changed.Stats,

        /// <summary>A copy of a status has come, gone or been changed.</summary>
        Statuses = Header.Changed.Statuses,

        /// <summary>A cooldown has started, ended or been set.</summary>
        Cooldowns = Header.Changed.Cooldowns,

        /// <summary>A link, its owner, its zone, or what its own zones hold.</summary>
        Links = Header.Changed.Links,
    }

    /// <summary>A unit or a thing that has changed; see <see cref="World.ChangedUnits"/>.</summary>
    public readonly struct UnitChange
    {
        // Laid out as in C, which alone fills them.

        /// <summary>Which.</summary>
        public Unit Unit { get; }

        /// <summary>How.</summary>
        public Changed Parts { get; }
    }

    /// <summary>A number that each unit has; see <see cref="World.ReadColumn"/>.</summary>
    public readonly struct Column
    {
        private Column(uint kind, ulong id) => (Kind, Id) = (kind, id);

        internal uint Kind { get; }

        internal ulong Id { get; }

        /// <summary>A stat's value.</summary>
        public static Column Stat(StatId stat) => new(Header.Column.Stat, stat.Bits);

        /// <summary>A stat's base.</summary>
        public static Column Base(StatId stat) => new(Header.Column.Base, stat.Bits);

        /// <summary>What a pool holds.</summary>
        public static Column Pool(PoolId pool) => new(Header.Column.Pool, pool.Bits);

        /// <summary>The most that it can hold.</summary>
        public static Column PoolMax(PoolId pool) => new(Header.Column.PoolMax, pool.Bits);

        /// <summary>A status's stacks.</summary>
        public static Column Stacks(StatusId status) => new(Header.Column.Stacks, status.Bits);
    }
}
