#nullable enable
using System;

namespace Ledger
{
    /// <summary>Why a call failed.</summary>
    public enum LedgerError
    {
        /// <summary>Something that is needed is missing.</summary>
        Null = 1,

        /// <summary>A native object is gone.</summary>
        BadHandle = 2,

        /// <summary>An argument has a value that it can't have.</summary>
        Argument = 3,

        /// <summary>The world is in the middle of another call, on another thread or around a callback.</summary>
        Busy = 4,

        /// <summary>The bundle has no such name.</summary>
        UnknownName = 5,

        /// <summary>An id was never looked up, or comes from a bundle with other names.</summary>
        ForeignId = 6,

        /// <summary>A unit has been unmade, or belongs to another world.</summary>
        StaleUnit = 7,

        /// <summary>The world holds as many units as it may.</summary>
        TooManyUnits = 8,

        /// <summary>With its triggers the change took too much, and was undone.</summary>
        Overrun = 9,

        /// <summary>A bundle or a save is damaged, of another kind, or from a later release.</summary>
        Load = 10,

        /// <summary>A fault in Ledger itself. The world that met it can only be disposed.</summary>
        Internal = 11,

        /// <summary>A world or a save has a unit whose archetype the new bundle lacks.</summary>
        MissingArchetype = 12,

        /// <summary>A forecast would pass its limits, or one of its paths overruns.</summary>
        TooWide = 13,

        /// <summary>The snapshot to roll back to runs other rules.</summary>
        OtherRules = 14,

        /// <summary>The status or the event has no value of this name and type.</summary>
        UnknownValue = 15,
    }

    /// <summary>A call that could not be carried out. It has changed nothing. A refused order is not one.</summary>
    public sealed class LedgerException : Exception
    {
        internal LedgerException(LedgerError error, string message)
            : base(message) => Error = error;

        /// <summary>Why, for code to tell apart.</summary>
        public LedgerError Error { get; }
    }
}
