namespace Ledger;

/// <summary>
/// A unit of a world, and of that world's copies, saves and lockstep peers. It never names another unit.
/// </summary>
/// <param name="Bits">A number that is never 0, for a game's own saves and messages.</param>
public readonly record struct Unit(ulong Bits)
{
    internal static Unit? OrNull(ulong bits) => bits == 0 ? null : new Unit(bits);

    // To C, 0 is "none" or "any", which a Unit that was never set must not come to mean.
    internal static ulong BitsOrZero(Unit? unit) => unit switch
    {
        null => 0,
        { Bits: 0 } => throw new LedgerException(LedgerError.StaleUnit, "a default Unit names no unit"),
        { Bits: var bits } => bits,
    };
}

/// <summary>A name of a bundle, resolved. It is good for every bundle with the same names in the same order.</summary>
public interface IId
{
    /// <summary>The id as a number.</summary>
    ulong Bits { get; }

    /// <summary>What it names.</summary>
    Kind Kind { get; }
}

/// <summary>A stat.</summary>
public readonly record struct StatId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Stat;
}

/// <summary>A pool.</summary>
public readonly record struct PoolId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Pool;
}

/// <summary>A link.</summary>
public readonly record struct LinkId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Link;
}

/// <summary>A tag, or a status as the tag of its own name.</summary>
public readonly record struct TagId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Tag;
}

/// <summary>A status.</summary>
public readonly record struct StatusId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Status;
}

/// <summary>A fact.</summary>
public readonly record struct FactId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Fact;
}

/// <summary>An ability.</summary>
public readonly record struct AbilityId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Ability;
}

/// <summary>An archetype.</summary>
public readonly record struct ArchetypeId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Archetype;
}

/// <summary>The name of a band, in whichever table it stands.</summary>
public readonly record struct BandId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Band;
}

/// <summary>A declared event.</summary>
public readonly record struct EventId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Event;
}

/// <summary>A zone.</summary>
public readonly record struct ZoneId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Zone;
}

/// <summary>The name of one or more <c>choose</c> lines.</summary>
public readonly record struct QuestionId(ulong Bits) : IId
{
    Kind IId.Kind => Kind.Question;
}
