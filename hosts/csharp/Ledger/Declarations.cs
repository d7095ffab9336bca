#nullable enable
using System.Collections.Generic;

namespace Ledger
{
    /// <summary>An ability's head, as it is written. What varies is in a <see cref="Quote"/>.</summary>
    public sealed class AbilityInfo
    {
        internal AbilityInfo() { }

        /// <summary>Its tags, with their ancestors.</summary>
        public IReadOnlyList<TagId> Tags { get; internal init; } = null!;

        /// <summary>What it must be aimed at.</summary>
        public TargetKind Target { get; internal init; }

        /// <summary>Whether it has a <c>within</c>.</summary>
        public bool HasRange { get; internal init; }

        /// <summary>That range, unless it varies.</summary>
        public decimal? Range { get; internal init; }

        /// <summary>Its <c>cost</c> lines, the actor's own first.</summary>
        public IReadOnlyList<CostLine> Costs { get; internal init; } = null!;

        /// <summary>Whether it has a <c>cooldown</c>.</summary>
        public bool HasCooldown { get; internal init; }

        /// <summary>That cooldown, unless it varies.</summary>
        public Duration? Cooldown { get; internal init; }
    }

    /// <summary>A <c>cost</c> line.</summary>
    public sealed class CostLine
    {
        internal CostLine() { }

        /// <summary>Its pool.</summary>
        public PoolId Pool { get; internal init; }

        /// <summary>Its amount, unless that varies.</summary>
        public decimal? Amount { get; internal init; }

        /// <summary>Whether it names who pays, who may be another than the actor.</summary>
        public bool HasPayer { get; internal init; }
    }

    /// <summary>A status's head.</summary>
    public sealed class StatusInfo
    {
        internal StatusInfo() { }

        /// <summary>Its tags, with their ancestors and its own name.</summary>
        public IReadOnlyList<TagId> Tags { get; internal init; } = null!;

        /// <summary>The most stacks that a copy can have.</summary>
        public int MostStacks { get; internal init; }

        /// <summary>Its <c>lasts</c>, if that is a count.</summary>
        public Duration? Duration { get; internal init; }

        /// <summary>Whether it <c>lasts until</c> a turn starts or ends.</summary>
        public bool WaitsForTurn { get; internal init; }
    }

    /// <summary>An archetype, with all that it inherits.</summary>
    public sealed class ArchetypeInfo
    {
        internal ArchetypeInfo() { }

        /// <summary>Its tags, with their ancestors.</summary>
        public IReadOnlyList<TagId> Tags { get; internal init; } = null!;

        /// <summary>Each stat that it has a <c>base</c> line for. The others start at 0.</summary>
        public IReadOnlyList<(StatId Stat, decimal Base)> Bases { get; internal init; } = null!;

        /// <summary>What it grants, in a <c>while</c> or not, or lends as a thing.</summary>
        public IReadOnlyList<AbilityId> Grants { get; internal init; } = null!;
    }
}
