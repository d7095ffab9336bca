#nullable enable
using System;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // Forecasts and explanations. None changes anything; one that is too wide throws.
    public sealed unsafe partial class World
    {
        /// <summary>The odds that an order would enter one band. This makes no garbage.</summary>
        public Odds Odds(in Order order, BandId band) =>
            order.Lend((_handle, band), static (native, given) =>
            {
                var (world, band) = given;
                Check(ledger_forecast_odds(world, native, band.Bits, out Odds odds));
                return odds;
            });

        /// <summary>The same for each order of a batch, as if it were the next one.</summary>
        public void OddsBatch(in Batch batch, BandId band, Span<Odds> results) =>
            Batches.Run(
                static (world, orders, id, first) => ledger_forecast_batch(world, orders, id, first),
                _handle, batch, band.Bits, results);

        /// <summary>The exact odds that an order would enter each of its ability's bands at least once.</summary>
        public BandForecast Forecast(in Order order) =>
            order.Lend(_handle, static (native, world) =>
            {
                Check(ledger_forecast_bands(world, native, out Handle forecast));
                return new BandForecast(forecast);
            });

        /// <summary>Every value that a measure could have after an order and its triggers, with its exact odds.</summary>
        public Distribution Forecast(in Order order, Measure measure) =>
            order.Lend((_handle, measure), static (native, given) =>
            {
                var (world, measure) = given;
                NativeMeasure asked = measure.ToNative();
                Check(ledger_forecast_measure(world, native, &asked, out Handle forecast));
                return new Distribution(forecast);
            });

        /// <summary>Sure bounds on the odds that a measure isn't 0, for an order that may be too wide.</summary>
        /// <remarks>The least likely paths are left out, and counted.</remarks>
        public OddsBounds ForecastBounds(in Order order, Measure measure) =>
            order.Lend((_handle, measure), static (native, given) =>
            {
                var (world, measure) = given;
                NativeMeasure asked = measure.ToNative();
                var bounds = new NativeBounds { Size = (nuint)sizeof(NativeBounds) };
                Check(ledger_forecast_bounds(world, native, &asked, &bounds));
                return new OddsBounds(bounds);
            });

        /// <summary>Estimates a measure's mean, for an order that is too wide. No other forecast ever samples.</summary>
        public Estimate Sample(in Order order, Measure measure, long trials, ulong seed) =>
            order.Lend((_handle, measure, trials, seed), static (native, given) =>
            {
                var (world, measure, trials, seed) = given;
                NativeMeasure asked = measure.ToNative();
                var estimate = new NativeEstimate { Size = (nuint)sizeof(NativeEstimate) };
                ulong count = NotNegative(trials, nameof(trials));
                Check(ledger_forecast_sample(world, native, &asked, count, seed, &estimate));
                return new Estimate(estimate);
            });

        /// <summary>Each table that the ordered ability can reach, with the terms of its bounds.</summary>
        public Explanation Explain(in Order order) =>
            order.Lend(_handle, static (native, world) =>
            {
                Check(ledger_order_explain(world, native, out Handle explanation));
                return new Explanation(explanation);
            });

        /// <summary>A stat as its base and each modifier. Their changes add up to its value.</summary>
        public StatPart[] ExplainStat(Unit unit, StatId stat)
        {
            NativeStatPart[] parts = List(
                (NativeStatPart* items, nuint room, out nuint count) =>
                    ledger_unit_explain_stat(_handle, unit.Bits, stat.Bits, items, room, out count),
                new NativeStatPart { Size = (nuint)sizeof(NativeStatPart) });
            return Array.ConvertAll(parts, part => new StatPart(_handle, part));
        }

        /// <summary>Sets how far a forecast of this world may go. Copies and saves don't take these along.</summary>
        /// <param name="states">How many it may hold at once; 100,000 by default.</param>
        /// <param name="steps">How many it may take over all its paths; 100,000,000 by default.</param>
        public void SetForecastLimits(int states, long steps) => Check(ledger_world_set_forecast_limits(
            _handle, (nuint)NotNegative(states, nameof(states)), NotNegative(steps, nameof(steps))));

        /// <summary>
        /// Has this many ticks pass after the order in each later forecast, so that its casts and projectiles land.
        /// </summary>
        /// <remarks>It is 0 by default. All that falls due is played out. Copies and saves don't take it along.</remarks>
        public void SetForecastHorizon(long ticks) =>
            Check(ledger_world_set_forecast_horizon(_handle, NotNegative(ticks, nameof(ticks))));
    }
}
