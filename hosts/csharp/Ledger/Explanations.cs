#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>The <c>outcome</c> tables that an order can reach, as data for a tooltip.</summary>
    public sealed class Explanation
    {
        /// <summary>Copies the explanation, and frees it.</summary>
        internal unsafe Explanation(Handle explanation)
        {
            using (explanation)
            {
                var info = new NativeExplanationInfo { Size = (nuint)sizeof(NativeExplanationInfo) };
                Check(ledger_explanation_info(explanation, &info));
                Outcome = info.Outcome;
                Tables = Each(info.TableCount, table => new TableExplanation(explanation, table));
            }
        }

        /// <summary>Whether the order would be refused. If so, there are no tables.</summary>
        public Outcome Outcome { get; }

        /// <summary>The tables, in the order of the text.</summary>
        public IReadOnlyList<TableExplanation> Tables { get; }

        internal static T[] Each<T>(nuint count, Func<nuint, T> read) =>
            Enumerable.Range(0, (int)count).Select(index => read((nuint)index)).ToArray();
    }

    /// <summary>An <c>outcome</c> table as an order reaches it.</summary>
    public sealed class TableExplanation
    {
        internal unsafe TableExplanation(Handle explanation, nuint table)
        {
            var info = new NativeTable { Size = (nuint)sizeof(NativeTable) };
            Check(ledger_explanation_table(explanation, table, &info));
            Line = (int)info.Line;
            OutOf = info.OutOf == 0 ? null : (long)info.OutOf;
            Bands = Explanation.Each(info.BandCount, band => new BandExplanation(explanation, table, band));
        }

        /// <summary>The line of its <c>outcome</c>.</summary>
        public int Line { get; }

        /// <summary>What it draws out of; null for <c>outcome of</c>.</summary>
        public long? OutOf { get; }

        /// <summary>Its bands, in order.</summary>
        public IReadOnlyList<BandExplanation> Bands { get; }
    }

    /// <summary>A band and the reasons for its bound.</summary>
    public sealed class BandExplanation
    {
        internal unsafe BandExplanation(Handle explanation, nuint table, nuint band)
        {
            var info = new NativeBand { Size = (nuint)sizeof(NativeBand) };
            Check(ledger_explanation_band(explanation, table, band, &info));
            Band = new BandId(info.Band);
            Bound = info.HasBound == 0 ? null : Numbers.ToDecimal(info.Bound);
            Terms = Explanation.Each(info.TermCount, term => new Term(explanation, table, band, term));
        }

        /// <summary>Its name.</summary>
        public BandId Band { get; }

        /// <summary>It is entered below this. The last band has no bound.</summary>
        public decimal? Bound { get; }

        /// <summary>What adds up to the bound.</summary>
        public IReadOnlyList<Term> Terms { get; }
    }

    /// <summary>A part of a band's bound.</summary>
    public readonly partial struct Term : IEquatable<Term>
    {
        internal unsafe Term(Handle explanation, nuint table, nuint band, nuint term)
        {
            var info = new NativeTerm { Size = (nuint)sizeof(NativeTerm) };
            Check(ledger_explanation_term(explanation, table, band, term, &info));
            (Text, Value) = (explanation.Lent(info.Text), Numbers.ToDecimal(info.Value));
        }

        /// <summary>As the designer wrote it, without the sign before it.</summary>
        public string Text { get; }

        /// <summary>What it adds: below 0 if it lowers the bound.</summary>
        public decimal Value { get; }
    }
}
