#nullable enable
using System.Collections.Generic;

namespace Ledger
{
    /// <summary>What an order would take now. Each part is there whatever the order would be refused for.</summary>
    public sealed class Quote
    {
        internal Quote() { }

        /// <summary>Whether it would be refused, and why.</summary>
        public Outcome Outcome { get; internal init; }

        /// <summary>Its <c>within</c>.</summary>
        public decimal? Range { get; internal init; }

        /// <summary>How far away its target is, if both that and the actor have a place.</summary>
        public decimal? Distance { get; internal init; }

        /// <summary>One for each payer and pool, the actor's own first.</summary>
        public IReadOnlyList<Price> Costs { get; internal init; } = null!;

        /// <summary>The cooldown that it would start.</summary>
        public Duration? Cooldown { get; internal init; }

        /// <summary>What is left of the last one.</summary>
        public Duration? CooldownLeft { get; internal init; }

        /// <summary>The tag of the first <c>blocks</c> that stops it.</summary>
        public TagId? BlockedTag { get; internal init; }

        /// <summary>The status that has that line.</summary>
        public StatusId? BlockingStatus { get; internal init; }

        /// <summary>Or the thing that lends it.</summary>
        public Unit? BlockingThing { get; internal init; }
    }

    /// <summary>What one payer owes in one pool.</summary>
    public sealed class Price
    {
        internal Price() { }

        /// <summary>The pool.</summary>
        public PoolId Pool { get; internal init; }

        /// <summary>Whose it is.</summary>
        public Unit? Payer { get; internal init; }

        /// <summary>The cost.</summary>
        public decimal Amount { get; internal init; }

        /// <summary>What the pool holds.</summary>
        public decimal Held { get; internal init; }

        /// <summary>Whether it can be paid. A cost may not empty the life pool.</summary>
        public bool IsAffordable { get; internal init; }
    }

    /// <summary>The way of some damage from its dealer to its victim's pools.</summary>
    public sealed class DamageExplanation
    {
        internal DamageExplanation() { }

        /// <summary>Each <c>outgoing</c> and then <c>incoming</c> rule that changes it.</summary>
        public IReadOnlyList<DamageStep> Steps { get; internal init; } = null!;

        /// <summary>Whether the victim is <c>immune</c>.</summary>
        public bool IsImmune { get; internal init; }

        /// <summary>What each <c>damage</c> pool loses, if it loses any.</summary>
        public IReadOnlyList<(PoolId Pool, decimal Amount)> Losses { get; internal init; } = null!;

        /// <summary>Whether it would empty the life pool.</summary>
        public bool IsLethal { get; internal init; }

        /// <summary>Whether a <c>before</c> block may have a say too. Those can draw, so they aren't run here.</summary>
        public bool MayBeIntercepted { get; internal init; }
    }

    /// <summary>A rule that changes an amount of damage.</summary>
    public sealed class DamageStep
    {
        internal DamageStep() { }

        /// <summary>Whose side of the blow it is on.</summary>
        public DamageStage Stage { get; internal init; }

        /// <summary>The rule.</summary>
        public Rule Rule { get; internal init; }

        /// <summary>The status that has it; null for an archetype's or a thing's.</summary>
        public StatusId? Status { get; internal init; }

        /// <summary>The amount before it.</summary>
        public decimal From { get; internal init; }

        /// <summary>The amount after it.</summary>
        public decimal To { get; internal init; }
    }

    /// <summary>Every pool, death, stat and status that an order may change.</summary>
    public sealed class AreaForecast
    {
        internal AreaForecast() { }

        /// <summary>Whether the order would be refused. If so, there are no effects.</summary>
        public Outcome Outcome { get; internal init; }

        /// <summary>In unit order. Each has its own odds, which say nothing of how they go together.</summary>
        public IReadOnlyList<Effect> Effects { get; internal init; } = null!;
    }

    /// <summary>One thing that an order may change. With no pool, stat or status, it is the unit's death.</summary>
    public sealed class Effect
    {
        internal Effect() { }

        /// <summary>Whom it touches.</summary>
        public Unit Unit { get; internal init; }

        /// <summary>The pool that it is of.</summary>
        public PoolId? Pool { get; internal init; }

        /// <summary>Or the stat.</summary>
        public StatId? Stat { get; internal init; }

        /// <summary>Or the status, whose stacks it counts.</summary>
        public StatusId? Status { get; internal init; }

        /// <summary>What that is now.</summary>
        public decimal Now { get; internal init; }

        /// <summary>What it may be afterwards, in rising order.</summary>
        public IReadOnlyList<(decimal Value, Fraction Odds)> Values { get; internal init; } = null!;

        /// <summary>The mean of those.</summary>
        public Fraction Mean { get; internal init; }

        /// <summary>The odds that it isn't 0: that the unit is dead, say.</summary>
        public Fraction Odds { get; internal init; }
    }
}
