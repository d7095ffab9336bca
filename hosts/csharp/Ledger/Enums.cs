#nullable enable

namespace Ledger
{
    /// <summary>The kinds of things that have names.</summary>
    public enum Kind
    {
        /// <summary>A stat.</summary>
        Stat = 0,

        /// <summary>A pool.</summary>
        Pool = 1,

        /// <summary>A link.</summary>
        Link = 2,

        /// <summary>A tag, or a status as the tag of its own name.</summary>
        Tag = 3,

        /// <summary>A status.</summary>
        Status = 4,

        /// <summary>A fact.</summary>
        Fact = 5,

        /// <summary>An ability.</summary>
        Ability = 6,

        /// <summary>An archetype.</summary>
        Archetype = 7,

        /// <summary>The name of a band, in whichever table it stands.</summary>
        Band = 8,

        /// <summary>A declared event.</summary>
        Event = 9,

        /// <summary>A zone.</summary>
        Zone = 10,

        /// <summary>The name of a <c>choose</c>.</summary>
        Question = 11,
    }

    /// <summary>What an ability must be aimed at.</summary>
    public enum TargetKind
    {
        /// <summary>Nothing.</summary>
        Itself = 0,

        /// <summary>A place.</summary>
        Point = 1,

        /// <summary>Any living unit.</summary>
        Unit = 2,

        /// <summary>A living ally.</summary>
        Ally = 3,

        /// <summary>A living enemy.</summary>
        Enemy = 4,

        /// <summary>Any dead unit.</summary>
        DeadUnit = 5,

        /// <summary>A dead ally.</summary>
        DeadAlly = 6,

        /// <summary>A dead enemy.</summary>
        DeadEnemy = 7,

        /// <summary>A place whose coordinates are whole.</summary>
        Cell = 8,

        /// <summary>A thing.</summary>
        Thing = 9,
    }

    /// <summary>Why an order was not carried out. Unless it was cancelled, it has changed nothing.</summary>
    public enum Refusal
    {
        /// <summary>It was carried out.</summary>
        None = 0,

        /// <summary>The actor is dead or gone.</summary>
        Dead = 1,

        /// <summary>Nothing grants it the ability, or the thing that the order names doesn't.</summary>
        NotGranted = 2,

        /// <summary>One of its rules blocks a tag of the ability.</summary>
        Blocked = 3,

        /// <summary>The ability is on cooldown.</summary>
        OnCooldown = 4,

        /// <summary>The target is missing, gone, not asked for, or of the wrong kind or side.</summary>
        BadTarget = 5,

        /// <summary>The target is too far away.</summary>
        OutOfRange = 6,

        /// <summary>A <c>requires</c> failed; <see cref="Bundle.Reason(Outcome)"/> has its text.</summary>
        Requirement = 7,

        /// <summary>A pool holds less than its cost, or paying would empty the life pool.</summary>
        CannotAfford = 8,

        /// <summary>With its triggers it took too much; see <see cref="World.LastOverrun"/>.</summary>
        Overrun = 9,

        /// <summary>Neither done nor refused; see <see cref="Outcome.IsCancelled"/>.</summary>
        Cancelled = 10,

        /// <summary>A <c>choose</c> of its head has no candidate, or an answer that isn't one.</summary>
        BadChoice = 11,

        /// <summary>Neither done nor refused; see <see cref="Outcome.IsAsked"/>.</summary>
        Asked = 12,
    }

    /// <summary>How much a world writes to its event log.</summary>
    public enum Logging
    {
        /// <summary>Nothing, at no cost.</summary>
        Off = 0,

        /// <summary>What happened to units.</summary>
        Events = 1,

        /// <summary>Each draw too.</summary>
        EventsAndDraws = 2,

        /// <summary>All that, and durations, what was dropped or stopped, and values that were too large.</summary>
        Details = 3,
    }

    /// <summary>When a function of the rules gets native code.</summary>
    public enum Warmup
    {
        /// <summary>Once it has been used enough to repay the work, on a thread of the JIT's own.</summary>
        WhenHot = 0,

        /// <summary>Before its first use.</summary>
        AtOnce = 1,

        /// <summary>All of them before <see cref="Bundle.Accelerate"/> returns. No thread is started.</summary>
        Ahead = 2,
    }

    /// <summary>Why a trigger or a queued order doesn't run.</summary>
    public enum DropReason
    {
        /// <summary>The same line, for the same unit, is among those that led to it.</summary>
        Repeats = 1,

        /// <summary>Its unit has died.</summary>
        Died = 2,

        /// <summary>Its unit has been unmade.</summary>
        Gone = 3,

        /// <summary>The status whose trigger it is has ended.</summary>
        StatusEnded = 4,
    }

    /// <summary>What stopped damage or a status.</summary>
    public enum StopReason
    {
        /// <summary>An <c>immune</c> rule.</summary>
        Immune = 5,

        /// <summary>A <c>before</c> block's <c>cancel</c>.</summary>
        Cancel = 6,
    }

    /// <summary>What an overrun, or a forecast that is too wide, ran out of.</summary>
    public enum Limit
    {
        /// <summary>See <see cref="World.SetStepLimit"/>.</summary>
        Steps = 0,

        /// <summary>See <see cref="World.SetWorkLimit"/>.</summary>
        Work = 1,

        /// <summary>See <see cref="World.SetUnitLimit"/>.</summary>
        Units = 2,

        /// <summary>The bytes that one order may add to a world.</summary>
        Memory = 3,

        /// <summary>See <see cref="World.SetForecastLimits"/>.</summary>
        ForecastStates = 4,

        /// <summary>Likewise.</summary>
        ForecastSteps = 5,

        /// <summary>The bytes that a forecast's states may take, which grow with its limit on states.</summary>
        ForecastMemory = 6,
    }

    /// <summary>Why a copy of a status has ended. Later releases may add some.</summary>
    public enum EndReason
    {
        /// <summary>The event is of another kind.</summary>
        None = 0,

        /// <summary>Its time ran out.</summary>
        Expired = 1,

        /// <summary>A <c>remove</c>, or the game, took it away.</summary>
        Removed = 2,

        /// <summary>It ran its own <c>dismiss</c>.</summary>
        Dismissed = 3,

        /// <summary>Its last stack was taken.</summary>
        Spent = 4,

        /// <summary>A newer copy needed its place.</summary>
        Replaced = 5,

        /// <summary>No aura gives it any more.</summary>
        AuraLeft = 6,

        /// <summary>Its unit died.</summary>
        Died = 7,
    }

    /// <summary>What damage goes through, in this order.</summary>
    public enum DamageStage
    {
        /// <summary>The event is of another kind.</summary>
        None = 0,

        /// <summary>An <c>outgoing</c> rule of its dealer.</summary>
        Outgoing = 1,

        /// <summary>An <c>incoming</c> rule of its victim.</summary>
        Incoming = 2,

        /// <summary>A <c>before damaged</c> block.</summary>
        Before = 3,
    }
}
