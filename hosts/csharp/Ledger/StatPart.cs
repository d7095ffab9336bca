#nullable enable
using System;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>The kinds of steps from nothing to a stat's value.</summary>
    public enum StatPartKind
    {
        /// <summary>The unit's base.</summary>
        Base = Header.StatPartKind.Base,

        /// <summary>The stat's own formula.</summary>
        Formula = Header.StatPartKind.Formula,

        /// <summary>An <c>add</c>.</summary>
        Add = Header.StatPartKind.Add,

        /// <summary>A <c>boost</c>.</summary>
        Boost = Header.StatPartKind.Boost,

        /// <summary>A <c>scale</c>.</summary>
        Scale = Header.StatPartKind.Scale,

        /// <summary>The fraction that <c>whole</c> cuts off.</summary>
        Cut = Header.StatPartKind.Cut,

        /// <summary>What its <c>min</c> or <c>max</c> holds back.</summary>
        Clamp = Header.StatPartKind.Clamp,

        /// <summary>A <c>fix</c>.</summary>
        Fix = Header.StatPartKind.Fix,
    }

    /// <summary>One step from nothing to a stat's value.</summary>
    public readonly partial struct StatPart : IEquatable<StatPart>
    {
        internal StatPart(Handle world, in NativeStatPart native)
        {
            Kind = (StatPartKind)native.Kind;
            Status = native.Status == 0 ? null : new StatusId(native.Status);
            (Amount, Change) = (Numbers.ToDecimal(native.Amount), Numbers.ToDecimal(native.Change));
            Over = native.HasOver == 0 ? null : Numbers.ToDecimal(native.Over);
            (Copy, Source) = (native.Status == 0 ? null : (int)native.Copy, Unit.OrNull(native.Source));
            Thing = Unit.OrNull(native.Thing);
            Rule = Ledger.Rule.From(world, native.Rule);
            (Aura, Condition) = (Ledger.Rule.From(world, native.Aura), Ledger.Rule.From(world, native.Condition));
        }

        /// <summary>What it is.</summary>
        public StatPartKind Kind { get; }

        /// <summary>The status that gives a modifier.</summary>
        public StatusId? Status { get; }

        /// <summary>
        /// The value of its expression, such as 0.2 for a boost of 20%; for a cut or a clamp, the value after it.
        /// </summary>
        public decimal Amount { get; }

        /// <summary>How much it moves the stat.</summary>
        public decimal Change { get; }

        /// <summary>What a <c>scale</c> is <c>over</c>.</summary>
        public decimal? Over { get; }

        /// <summary>The modifier or the formula.</summary>
        public Rule? Rule { get; }

        /// <summary>The copy of that status, as an index into <see cref="World.Copies"/>.</summary>
        public int? Copy { get; }

        /// <summary>That copy's source.</summary>
        public Unit? Source { get; }

        /// <summary>The aura of that source that gives the copy.</summary>
        public Rule? Aura { get; }

        /// <summary>The <c>while</c> that the modifier stands in. Its name has the condition.</summary>
        public Rule? Condition { get; }

        /// <summary>The thing whose <c>in</c> block has the modifier.</summary>
        public Unit? Thing { get; }
    }
}
