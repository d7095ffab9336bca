#nullable enable
using System.Collections.Generic;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>What one rule took in an overrun.</summary>
    public sealed class RuleCost
    {
        internal RuleCost(Handle report, in NativeRuleCost native)
        {
            (Line, Name) = (SourceLine.From(native.Line).GetValueOrDefault(), report.Lent(native.Name));
            (Runs, Queued, Steps, Work) = ((long)native.Runs, (long)native.Queued, (long)native.Steps, (long)native.Work);
        }

        /// <summary>For people, such as "`on ally died` of Soldier".</summary>
        public string Name { get; }

        /// <summary>Its first line.</summary>
        public SourceLine Line { get; }

        /// <summary>How often it began to run.</summary>
        public long Runs { get; }

        /// <summary>How often it was queued, whether or not its turn came.</summary>
        public long Queued { get; }

        /// <summary>Its steps.</summary>
        public long Steps { get; }

        /// <summary>Its work.</summary>
        public long Work { get; }
    }

    /// <summary>Why something overran, or why a forecast was too wide.</summary>
    public sealed class Excess
    {
        private readonly string _text;

        private unsafe Excess(Handle report)
        {
            var info = new NativeExcessInfo { Size = (nuint)sizeof(NativeExcessInfo) };
            Check(ledger_excess_info(report, &info));
            (Limit, Most, Line) = ((Limit)info.Limit, (long)info.Most, SourceLine.From(info.Line));
            var rules = new RuleCost[(int)info.RuleCount];
            for (int index = 0; index < rules.Length; index++)
            {
                var cost = new NativeRuleCost { Size = (nuint)sizeof(NativeRuleCost) };
                Check(ledger_excess_rule(report, (nuint)index, &cost));
                rules[index] = new RuleCost(report, cost);
            }
            (Rules, Advice, _text) = (rules, report.Lent(info.Advice), report.Text());
        }

        /// <summary>What ran out.</summary>
        public Limit Limit { get; }

        /// <summary>How much of that there was.</summary>
        public long Most { get; }

        /// <summary>That of the dearest rule; for a forecast, where the states multiplied or a path overran.</summary>
        public SourceLine? Line { get; }

        /// <summary>For an overrun, the rules that took it, the dearest first, up to 64.</summary>
        public IReadOnlyList<RuleCost> Rules { get; }

        /// <summary>For a forecast, what to try, in words for people.</summary>
        public string Advice { get; }

        /// <summary>The report for people to read.</summary>
        public override string ToString() => _text;

        /// <summary>Copies the report if there is one, and frees it.</summary>
        internal static Excess? From(Handle report)
        {
            using (report)
            {
                return report.IsInvalid ? null : new Excess(report);
            }
        }
    }
}
