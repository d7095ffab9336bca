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
        New = 1,

        /// <summary>It is no longer there.</summary>
        Gone = 2,

        /// <summary>It has died, or lives again.</summary>
        Life = 4,

        /// <summary>Its place.</summary>
        Place = 8,

        /// <summary>A pool, or its max.</summary>
        Pools = 16,

        /// <summary>A stat's value.</summary>
        Stats = 32,

        /// <summary>A copy of a status has come, gone or been changed.</summary>
        Statuses = 64,

        /// <summary>A cooldown has started, ended or been set.</summary>
        Cooldowns = 128,

        /// <summary>A link, its owner, its zone, or what its own zones hold.</summary>
        Links = 256,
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
        public static Column Stat(StatId stat) => new(0, stat.Bits);

        /// <summary>A stat's base.</summary>
        public static Column Base(StatId stat) => new(1, stat.Bits);

        /// <summary>What a pool holds.</summary>
        public static Column Pool(PoolId pool) => new(2, pool.Bits);

        /// <summary>The most that it can hold.</summary>
        public static Column PoolMax(PoolId pool) => new(3, pool.Bits);

        /// <summary>A status's stacks.</summary>
        public static Column Stacks(StatusId status) => new(4, status.Bits);
    }
}
