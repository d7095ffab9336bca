#nullable enable

namespace Ledger
{
    /// <summary>The kinds of things that have names.</summary>
    public enum Kind
    {
        /// <summary>A stat.</summary>
        Stat = Header.Kind.Stat,

        /// <summary>A pool.</summary>
        Pool = Header.Kind.Pool,

        /// <summary>A link.</summary>
        Link = Header.Kind.Link,

        /// <summary>A tag, or a status as the tag of its own name.</summary>
        Tag = Header.Kind.Tag,

        /// <summary>A status.</summary>
        Status = Header.Kind.Status,

        /// <summary>A fact.</summary>
        Fact = Header.Kind.Fact,

        /// <summary>An ability.</summary>
        Ability = Header.Kind.Ability,

        /// <summary>An archetype.</summary>
        Archetype = Header.Kind.Archetype,

        /// <summary>The name of a band, in whichever table it stands.</summary>
        Band = Header.Kind.Band,

        /// <summary>A declared event.</summary>
        Event = Header.Kind.Event,

        /// <summary>A zone.</summary>
        Zone = Header.Kind.Zone,

        /// <summary>The name of a <c>choose</c>.</summary>
        Question = Header.Kind.Question,
    }

    /// <summary>What an ability must be aimed at.</summary>
    public enum TargetKind
    {
        /// <summary>Nothing.</summary>
        Itself = Header.TargetKind.Itself,

        /// <summary>A place.</summary>
        Point = Header.TargetKind.Point,

        /// <summary>Any living unit.</summary>
        Unit = Header.TargetKind.Unit,

        /// <summary>A living ally.</summary>
        Ally = Header.TargetKind.Ally,

        /// <summary>A living enemy.</summary>
        Enemy = Header.TargetKind.Enemy,

        /// <summary>Any dead unit.</summary>
        DeadUnit = Header.TargetKind.DeadUnit,

        /// <summary>A dead ally.</summary>
        DeadAlly = Header.TargetKind.DeadAlly,

        /// <summary>A dead enemy.</summary>
        DeadEnemy = Header.TargetKind.DeadEnemy,

        /// <summary>A place whose coordinates are whole.</summary>
        Cell = Header.TargetKind.Cell,

        /// <summary>A thing.</summary>
        Thing = Header.TargetKind.Thing,
    }

    /// <summary>Why an order was not carried out. Unless it was cancelled, it has changed nothing.</summary>
    public enum Refusal
    {
        /// <summary>It was carried out.</summary>
        None = Header.Refusal.None,

        /// <summary>The actor is dead or gone.</summary>
        Dead = Header.Refusal.Dead,

        /// <summary>Nothing grants it the ability, or the thing that the order names doesn't.</summary>
        NotGranted = Header.Refusal.NotGranted,

        /// <summary>One of its rules blocks a tag of the ability.</summary>
        Blocked = Header.Refusal.Blocked,

        /// <summary>The ability is on cooldown.</summary>
        OnCooldown = Header.Refusal.OnCooldown,

        /// <summary>The target is missing, gone, not asked for, or of the wrong kind or side.</summary>
        BadTarget = Header.Refusal.BadTarget,

        /// <summary>The target is too far away.</summary>
        OutOfRange = Header.Refusal.OutOfRange,

        /// <summary>A <c>requires</c> failed; <see cref="Bundle.Reason(Outcome)"/> has its text.</summary>
        Requirement = Header.Refusal.Requirement,

        /// <summary>A pool holds less than its cost, or paying would empty the life pool.</summary>
        CannotAfford = Header.Refusal.CannotAfford,

        /// <summary>With its triggers it took too much; see <see cref="World.LastOverrun"/>.</summary>
        Overrun = Header.Refusal.Overrun,

        /// <summary>Neither done nor refused; see <see cref="Outcome.IsCancelled"/>.</summary>
        Cancelled = Header.Refusal.Cancelled,

        /// <summary>A <c>choose</c> of its head has no candidate, or an answer that isn't one.</summary>
        BadChoice = Header.Refusal.BadChoice,

        /// <summary>Neither done nor refused; see <see cref="Outcome.IsAsked"/>.</summary>
        Asked = Header.Refusal.Asked,
    }

    /// <summary>How much a world writes to its event log.</summary>
    public enum Logging
    {
        /// <summary>Nothing, at no cost.</summary>
        Off = Header.Logging.Off,

        /// <summary>What happened to units.</summary>
        Events = Header.Logging.Events,

        /// <summary>Each draw too.</summary>
        EventsAndDraws = Header.Logging.EventsAndDraws,

        /// <summary>All that, and durations, what was dropped or stopped, and values that were too large.</summary>
        Details = Header.Logging.Details,
    }

    /// <summary>When a function of the rules gets native code.</summary>
    public enum Warmup
    {
        /// <summary>Once it has been used enough to repay the work, on a thread of the JIT's own.</summary>
        WhenHot = Header.Warmup.WhenHot,

        /// <summary>Before its first use.</summary>
        AtOnce = Header.Warmup.AtOnce,

        /// <summary>All of them before <see cref="Bundle.Accelerate"/> returns. No thread is started.</summary>
        Ahead = Header.Warmup.Ahead,
    }

    /// <summary>Why a trigger or a queued order doesn't run.</summary>
    public enum DropReason
    {
        /// <summary>The same line, for the same unit, is among those that led to it.</summary>
        Repeats = Header.Reason.Repeats,

        /// <summary>Its unit has died.</summary>
        Died = Header.Reason.Died,

        /// <summary>Its unit has been unmade.</summary>
        Gone = Header.Reason.Gone,

        /// <summary>The status whose trigger it is has ended.</summary>
        StatusEnded = Header.Reason.StatusEnded,
    }

    /// <summary>What stopped damage or a status.</summary>
    public enum StopReason
    {
        /// <summary>An <c>immune</c> rule.</summary>
        Immune = Header.Reason.Immune,

        /// <summary>A <c>before</c> block's <c>cancel</c>.</summary>
        Cancel = Header.Reason.Cancel,
    }

    /// <summary>What an overrun, or a forecast that is too wide, ran out of.</summary>
    public enum Limit
    {
        /// <summary>See <see cref="World.SetStepLimit"/>.</summary>
        Steps = Header.Limit.Steps,

        /// <summary>See <see cref="World.SetWorkLimit"/>.</summary>
        Work = Header.Limit.Work,

        /// <summary>See <see cref="World.SetUnitLimit"/>.</summary>
        Units = Header.Limit.Units,

        /// <summary>The bytes that one order may add to a world.</summary>
        Memory = Header.Limit.Memory,

        /// <summary>See <see cref="World.SetForecastLimits"/>.</summary>
        ForecastStates = Header.Limit.ForecastStates,

        /// <summary>Likewise.</summary>
        ForecastSteps = Header.Limit.ForecastSteps,

        /// <summary>The bytes that a forecast's states may take, which grow with its limit on states.</summary>
        ForecastMemory = Header.Limit.ForecastMemory,
    }

    /// <summary>Why a copy of a status has ended. Later releases may add some.</summary>
    public enum EndReason
    {
        /// <summary>The event is of another kind.</summary>
        None = Header.EndReason.None,

        /// <summary>Its time ran out.</summary>
        Expired = Header.EndReason.Expired,

        /// <summary>A <c>remove</c>, or the game, took it away.</summary>
        Removed = Header.EndReason.Removed,

        /// <summary>It ran its own <c>dismiss</c>.</summary>
        Dismissed = Header.EndReason.Dismissed,

        /// <summary>Its last stack was taken.</summary>
        Spent = Header.EndReason.Spent,

        /// <summary>A newer copy needed its place.</summary>
        Replaced = Header.EndReason.Replaced,

        /// <summary>No aura gives it any more.</summary>
        AuraLeft = Header.EndReason.AuraLeft,

        /// <summary>Its unit died.</summary>
        Died = Header.EndReason.Died,
    }

    /// <summary>What damage goes through, in this order.</summary>
    public enum DamageStage
    {
        /// <summary>The event is of another kind.</summary>
        None = Header.DamageStage.None,

        /// <summary>An <c>outgoing</c> rule of its dealer.</summary>
        Outgoing = Header.DamageStage.Outgoing,

        /// <summary>An <c>incoming</c> rule of its victim.</summary>
        Incoming = Header.DamageStage.Incoming,

        /// <summary>A <c>before damaged</c> block.</summary>
        Before = Header.DamageStage.Before,
    }
}
