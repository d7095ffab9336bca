#nullable enable
using System;
using System.Globalization;
using System.Numerics;
using System.Runtime.InteropServices;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>An exact fraction of any size, in lowest terms. Its default value is 0.</summary>
    public readonly partial struct Fraction : IEquatable<Fraction>
    {
        private readonly BigInteger _denominatorLessOne;
        private readonly double _nearest;

        internal Fraction(in NativeFraction native)
        {
            string[] terms = Marshal.PtrToStringUTF8(native.Text).Split('/');
            Numerator = BigInteger.Parse(terms[0], CultureInfo.InvariantCulture);
            _denominatorLessOne = terms.Length == 1 ? 0 : BigInteger.Parse(terms[1], CultureInfo.InvariantCulture) - 1;
            _nearest = native.Value;
        }

        /// <summary>What is above the line.</summary>
        public BigInteger Numerator { get; }

        /// <summary>What is below it; at least 1.</summary>
        public BigInteger Denominator => _denominatorLessOne + 1;

        /// <summary>The nearest double.</summary>
        public double ToDouble() => _nearest;

        /// <summary>As a decimal, cut to 18 places.</summary>
        public decimal ToDecimal()
        {
            const long Scale = 1_000_000_000_000_000_000;
            return (decimal)(Numerator * Scale / Denominator) / Scale;
        }

        /// <summary>Such as 3/4, or 2.</summary>
        public override string ToString() => Denominator.IsOne
            ? Numerator.ToString(CultureInfo.InvariantCulture)
            : FormattableString.Invariant($"{Numerator}/{Denominator}");
    }
}
