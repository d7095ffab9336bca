#nullable enable
using System;

namespace Ledger.Interop
{
    /// <summary>The language's numbers are counts of ten-thousandths, which a decimal holds exactly.</summary>
    internal static class Numbers
    {
        private const decimal One = 10_000m;
        private const decimal Limit = 100_000_000_000_000m;

        public static decimal ToDecimal(long raw) => raw / One;

        public static long ToRaw(decimal value) =>
            (long)decimal.Round(Math.Clamp(value, -Limit, Limit) * One, MidpointRounding.AwayFromZero);
    }
}
