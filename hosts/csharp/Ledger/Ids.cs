#nullable enable
using System;

namespace Ledger
{
    /// <summary>
    /// A unit of a world, and of that world's copies, saves and lockstep peers. It never names another unit.
    /// </summary>
    public readonly partial struct Unit : IEquatable<Unit>
    {
        /// <summary>The unit that has these bits.</summary>
        public Unit(ulong Bits) => this.Bits = Bits;

        /// <summary>A number that is never 0, for a game's own saves and messages.</summary>
        public ulong Bits { get; init; }

        /// <summary>Gives its bits.</summary>
        public void Deconstruct(out ulong Bits) => Bits = this.Bits;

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
}
