namespace Ledger.Interop;

// The structs of ledger.h. Native code fills the fields that C# never sets.
#pragma warning disable CS0649

internal struct NativeSetting
{
    public ulong Id;
    public long Value;
}

internal struct NativeLinking
{
    public ulong Link;
    public ulong To;
}

internal unsafe struct NativeMaking
{
    public nuint Size;
    public ulong Archetype;
    public Point* Place;
    public NativeSetting* Bases;
    public nuint BaseCount;
    public NativeSetting* Pools;
    public nuint PoolCount;
    public NativeLinking* Links;
    public nuint LinkCount;
    public ulong Owner;
    public ulong Zone;
}

internal struct NativeDuration
{
    public uint Clock;
    public ulong Count;
}

internal struct NativeDose
{
    public nuint Size;
    public ulong Status;
    public uint Stacks;
    public long Power;
    public NativeDuration Duration;
    public ulong Source;
}

internal unsafe struct NativeDamage
{
    public nuint Size;
    public long Amount;
    public ulong Dealer;
    public ulong* Tags;
    public nuint TagCount;
}

internal unsafe struct NativeEvent
{
    public nuint Size;
    public uint Kind;
    public uint Stacks;
    public ulong Unit;
    public ulong Other;
    public ulong Ability;
    public ulong Id;
    public long Amount;
    public long Previous;
    public byte HasPlace;
    public Point Place;
    public Outcome Outcome;
    public ulong Value;
    public ulong Lowest;
    public ulong Highest;
    public ulong* Tags;
    public nuint TagCount;
    public NativeDuration Left;
    public uint Reason;
    public IntPtr Rule;
    public NativeLine Line;
    public ulong FromOwner;
    public ulong FromZone;
}

internal unsafe struct NativeOrder
{
    public nuint Size;
    public ulong Actor;
    public ulong Ability;
    public ulong Target;
    public Point* Point;
    public NativeSetting* Facts;
    public nuint FactCount;
    public ulong Thing;
    public Answer* Answers;
    public nuint AnswerCount;
    public ulong IsAsking;
}

internal struct NativeQuestion
{
    public nuint Size;
    public Answer Default;
    public ulong Of;
    public uint Candidates;
    public long Lowest;
    public long Highest;
    public Point Around;
    public long Within;
    public nuint EventCount;
}

internal unsafe struct NativeOption
{
    public nuint Size;
    public ulong Ability;
    public ulong Thing;
    public ulong Target;
    public byte HasPoint;
    public Point Point;
    public Answer* Answers;
    public nuint AnswerCount;
    public Outcome Outcome;
}

internal struct NativeExplanationInfo
{
    public nuint Size;
    public Outcome Outcome;
    public nuint TableCount;
}

internal struct NativeTable
{
    public nuint Size;
    public uint Line;
    public ulong OutOf;
    public nuint BandCount;
}

internal struct NativeBand
{
    public nuint Size;
    public ulong Band;
    public byte HasBound;
    public long Bound;
    public nuint TermCount;
}

internal struct NativeTerm
{
    public nuint Size;
    public IntPtr Text;
    public long Value;
}

internal struct NativeStatPart
{
    public nuint Size;
    public uint Kind;
    public ulong Status;
    public long Amount;
    public long Change;
    public byte HasOver;
    public long Over;
    public NativeRule Rule;
    public nuint Copy;
    public ulong Source;
    public NativeRule Aura;
    public NativeRule Condition;
    public ulong Thing;
}

internal unsafe struct NativeFactQuery
{
    public nuint Size;
    public ulong From;
    public ulong To;
    public Point* FromPlace;
    public Point* ToPlace;
}

internal unsafe struct NativeFactColumn
{
    public ulong Fact;
    public long* Answers;
}

internal unsafe struct NativeBatch
{
    public nuint Size;
    public ulong Ability;
    public nuint Count;
    public ulong* Actors;
    public ulong* Targets;
    public Point* Points;
    public NativeFactColumn* Facts;
    public nuint FactCount;
}

internal struct NativeMeasure
{
    public nuint Size;
    public uint Kind;
    public ulong Unit;
    public ulong Id;
    public ulong Archetype;
    public ulong Thing;
}

internal struct NativeFraction
{
    public double Value;
    public long Numerator;
    public ulong Denominator;
    public IntPtr Text;
}

internal struct NativeChance
{
    public ulong Band;
    public long Value;
    public NativeFraction Odds;
}

internal unsafe struct NativeForecastInfo
{
    public nuint Size;
    public Outcome Outcome;
    public NativeChance* Chances;
    public nuint ChanceCount;
    public NativeFraction Mean;
    public NativeFraction Odds;
}

internal struct NativeEstimate
{
    public nuint Size;
    public Outcome Outcome;
    public double Mean;
    public double Margin;
    public ulong Trials;
    public ulong Overruns;
}

internal struct NativeBounds
{
    public nuint Size;
    public Outcome Outcome;
    public double Low;
    public double High;
}

internal struct NativeChoice
{
    public nuint Size;
    public ulong Ability;
    public ulong Target;
    public Outcome Outcome;
}

internal struct NativeActiveStatus
{
    public nuint Size;
    public ulong Status;
    public uint Stacks;
    public long Power;
    public NativeDuration Left;
    public ulong Source;
}

internal struct NativeName
{
    public uint Kind;
    public IntPtr Name;
}

internal unsafe struct NativePatchInfo
{
    public nuint Size;
    public NativeName* Added;
    public nuint AddedCount;
    public NativeName* Dropped;
    public nuint DroppedCount;
    public ulong* Died;
    public nuint DiedCount;
    public uint OldRate;
    public uint NewRate;
    public NativeDroppedCopy* DroppedCopies;
    public nuint DroppedCopyCount;
    public NativeDroppedBlock* DroppedBlocks;
    public nuint DroppedBlockCount;
    public NativeRenamed* Renamed;
    public nuint RenamedCount;
    public NativeDroppedUnit* DroppedUnits;
    public nuint DroppedUnitCount;
}

internal struct NativeDifferenceInfo
{
    public nuint Size;
    public ulong Unit;
    public IntPtr Field;
    public IntPtr Value;
    public IntPtr OtherValue;
}

internal struct NativeOverruns
{
    public ulong Count;
    public ulong First;
}

internal struct NativeAdvance
{
    public nuint Size;
    public byte IsDone;
    public ulong TicksLeft;
    public ulong Work;
    public NativeOverruns Overruns;
}

internal struct NativeLine
{
    public IntPtr File;
    public uint Number;
}

internal struct NativeExcessInfo
{
    public nuint Size;
    public uint Limit;
    public ulong Most;
    public NativeLine Line;
    public IntPtr Advice;
    public nuint RuleCount;
}

internal struct NativeRuleCost
{
    public nuint Size;
    public IntPtr Name;
    public NativeLine Line;
    public ulong Runs;
    public ulong Queued;
    public ulong Steps;
    public ulong Work;
}

internal struct NativeRule
{
    public IntPtr Name;
    public NativeLine Line;
}

internal record struct NativeValue
{
    public nuint Size;
    public IntPtr Name;
    public uint Kind;
    public uint IsNowhere;
    public long Number;
    public ulong Unit;
    public Point Place;
}

internal unsafe struct NativeOccurrence
{
    public nuint Size;
    public ulong Event;
    public ulong Raiser;
    public NativeValue* Values;
    public nuint ValueCount;
}

internal struct NativeStatusCopy
{
    public nuint Size;
    public ulong Status;
    public uint Stacks;
    public byte IsInForce;
    public long Power;
    public NativeDuration Left;
    public ulong Source;
    public nuint ValueCount;
}

internal struct NativeWaitingBlock
{
    public nuint Size;
    public ulong Holder;
    public NativeRule Rule;
    public NativeDuration Left;
    public ulong Status;
}

internal struct NativeDroppedCopy
{
    public ulong Holder;
    public IntPtr Status;
}

internal struct NativeDroppedBlock
{
    public ulong Holder;
    public IntPtr Owner;
    public uint Number;
}

internal struct NativeRenamed
{
    public uint Kind;
    public IntPtr OldName;
    public IntPtr NewName;
}

internal struct NativeDroppedUnit
{
    public ulong Unit;
    public IntPtr Archetype;
}

internal struct NativePiece
{
    public nuint Size;
    public IntPtr Shown;
    public IntPtr Source;
    public long Value;
    public long Unmodified;
}

internal struct NativeNote
{
    public nuint Size;
    public IntPtr Key;
    public IntPtr Text;
    public long Number;
}

internal struct NativeFile
{
    public IntPtr Path;
    public IntPtr Bytes;
    public nuint ByteCount;
}

internal struct NativeCompiling
{
    public nuint Size;
    public IntPtr Path;
    public IntPtr Mods;
    public nuint ModCount;
    public IntPtr Files;
    public nuint FileCount;
    public ulong IsModdable;
}

internal unsafe struct NativeBuildInfo
{
    public nuint Size;
    public byte* Bytes;
    public nuint ByteCount;
    public IntPtr* Files;
    public nuint FileCount;
}

internal struct NativeDiagnostic
{
    public nuint Size;
    public byte IsError;
    public IntPtr Code;
    public IntPtr Message;
    public IntPtr Path;
    public uint Line;
    public uint Column;
    public IntPtr Text;
}

internal unsafe struct NativeOpponent
{
    public nuint Size;
    public uint Method;
    public uint Budget;
    public ulong Seed;
    public NativeMeasure* Measures;
    public long* Weights;
    public nuint MeasureCount;
    public uint Rounds;
    public byte HasNoTurns;
    public ulong Ticks;
    public ulong* TurnOrder;
    public nuint TurnCount;
}
