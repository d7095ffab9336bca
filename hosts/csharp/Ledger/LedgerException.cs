#nullable enable
using System;

namespace Ledger
{
    /// <summary>Why a call failed.</summary>
    public enum LedgerError
    {
        /// <summary>Something that is needed is missing.</summary>
        Null = Header.Result.ErrorNull,

        /// <summary>A native object is gone.</summary>
        BadHandle = Header.Result.ErrorBadHandle,

        /// <summary>An argument has a value that it can't have.</summary>
        Argument = Header.Result.ErrorArgument,

        /// <summary>The world is in the middle of another call, on another thread or around a callback.</summary>
        Busy = Header.Result.ErrorBusy,

        /// <summary>The bundle has no such name.</summary>
        UnknownName = Header.Result.ErrorUnknownName,

        /// <summary>An id was never looked up, or comes from a bundle with other names.</summary>
        ForeignId = Header.Result.ErrorForeignId,

        /// <summary>A unit has been unmade, or belongs to another world.</summary>
        StaleUnit = Header.Result.ErrorStaleUnit,

        /// <summary>The world holds as many units as it may.</summary>
        TooManyUnits = Header.Result.ErrorTooManyUnits,

        /// <summary>With its triggers the change took too much, and was undone.</summary>
        Overrun = Header.Result.ErrorOverrun,

        /// <summary>A bundle or a save is damaged, of another kind, or from a later release.</summary>
        Load = Header.Result.ErrorLoad,

        /// <summary>A fault in Ledger itself. The world that met it can only be disposed.</summary>
        Internal = Header.Result.ErrorInternal,

        /// <summary>A world or a save has a unit whose archetype the new bundle lacks.</summary>
        MissingArchetype = Header.Result.ErrorMissingArchetype,

        /// <summary>A forecast would pass its limits, or one of its paths overruns.</summary>
        TooWide = Header.Result.ErrorTooWide,

        /// <summary>The snapshot to roll back to runs other rules.</summary>
        OtherRules = Header.Result.ErrorOtherRules,

        /// <summary>The status or the event has no value of this name and type.</summary>
        UnknownValue = Header.Result.ErrorUnknownValue,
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
