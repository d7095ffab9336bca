#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>A number to be read once an order and its triggers are done.</summary>
    public readonly partial struct Measure : IEquatable<Measure>
    {
        private readonly uint _kind;
        private readonly ulong _unit;
        private readonly ulong _id;
        private readonly ulong _archetype;
        private readonly ulong _thing;

        private Measure(uint kind, ulong unit, ulong id, ulong archetype = 0, ulong thing = 0) =>
            (_kind, _unit, _id, _archetype, _thing) = (kind, unit, id, archetype, thing);

        /// <summary>1 if the order is cancelled, else 0.</summary>
        public static Measure Cancelled => new(Header.MeasureKind.Cancelled, 0, 0);

        /// <summary>What a pool holds.</summary>
        public static Measure Pool(Unit unit, PoolId pool) => new(Header.MeasureKind.Pool, unit.Bits, pool.Bits);

        /// <summary>A stat's value.</summary>
        public static Measure Stat(Unit unit, StatId stat) => new(Header.MeasureKind.Stat, unit.Bits, stat.Bits);

        /// <summary>The stacks of a status; 0 without it.</summary>
        public static Measure Stacks(Unit unit, StatusId status) => new(Header.MeasureKind.Stacks, unit.Bits, status.Bits);

        /// <summary>1 if the unit is dead, else 0.</summary>
        public static Measure Dead(Unit unit) => new(Header.MeasureKind.Dead, unit.Bits, 0);

        /// <summary>1 if the ordered ability has entered the band, else 0.</summary>
        public static Measure Entered(BandId band) => new(Header.MeasureKind.Entered, 0, band.Bits);

        /// <summary>How many things a zone holds: all, or those of an archetype and its heirs.</summary>
        public static Measure Zone(Unit unit, ZoneId zone, ArchetypeId? archetype = null) =>
            new(Header.MeasureKind.Zone, unit.Bits, zone.Bits, Interop.Native.BitsOrZero(archetype));

        /// <summary>1 if a zone holds this thing, else 0.</summary>
        public static Measure Contains(Unit unit, ZoneId zone, Unit thing) => new(Header.MeasureKind.Contains, unit.Bits, zone.Bits, 0, thing.Bits);

        internal unsafe NativeMeasure ToNative() => new()
        {
            Size = (nuint)sizeof(NativeMeasure),
            Kind = _kind,
            Unit = _unit,
            Id = _id,
            Archetype = _archetype,
            Thing = _thing,
        };
    }

    /// <summary>The odds of one band.</summary>
    public readonly partial struct Odds : IEquatable<Odds>
    {
        // Laid out as in C, which alone fills them.

        /// <summary>From 0 to 1; 0 if the order would be refused.</summary>
        public double Value { get; }

        /// <summary>Whether the order would be refused, and why.</summary>
        public Outcome Outcome { get; }
    }

    /// <summary>The odds that an order enters each of its ability's bands at least once.</summary>
    public sealed class BandForecast
    {
        /// <summary>Copies the forecast, and frees it.</summary>
        internal unsafe BandForecast(Handle forecast)
        {
            using (forecast)
            {
                var info = new NativeForecastInfo { Size = (nuint)sizeof(NativeForecastInfo) };
                Check(ledger_forecast_info(forecast, &info));
                NativeChance[] chances = Copy<NativeChance>(info.Chances, info.ChanceCount);
                Bands = Array.ConvertAll(chances, chance => (new BandId(chance.Band), new Fraction(chance.Odds)));
                Outcome = info.Outcome;
            }
        }

        /// <summary>Whether the order would be refused. If so, there are no bands.</summary>
        public Outcome Outcome { get; }

        /// <summary>Each band once, in the order of the text.</summary>
        public IReadOnlyList<(BandId Band, Fraction Odds)> Bands { get; }

        /// <summary>The odds of one band; 0 if the ability has none of that name.</summary>
        public Fraction this[BandId band] => Bands.FirstOrDefault(own => own.Band == band).Odds;
    }

    /// <summary>Every value that a measure can have, with its exact odds.</summary>
    public sealed class Distribution
    {
        /// <summary>Copies the forecast, and frees it.</summary>
        internal unsafe Distribution(Handle forecast)
        {
            using (forecast)
            {
                var info = new NativeForecastInfo { Size = (nuint)sizeof(NativeForecastInfo) };
                Check(ledger_forecast_info(forecast, &info));
                NativeChance[] chances = Copy<NativeChance>(info.Chances, info.ChanceCount);
                Values = Array.ConvertAll(chances, chance => (Numbers.ToDecimal(chance.Value), new Fraction(chance.Odds)));
                (Outcome, Mean, Odds) = (info.Outcome, new Fraction(info.Mean), new Fraction(info.Odds));
            }
        }

        /// <summary>Whether the order would be refused. If so, there are no values.</summary>
        public Outcome Outcome { get; }

        /// <summary>The values in rising order. Their odds add up to 1.</summary>
        public IReadOnlyList<(decimal Value, Fraction Odds)> Values { get; }

        /// <summary>The mean.</summary>
        public Fraction Mean { get; }

        /// <summary>The odds that it isn't 0: that the unit is dead, say, or has the status.</summary>
        public Fraction Odds { get; }
    }

    /// <summary>The mean of a measure over sampled orders. It is not exact.</summary>
    public readonly partial struct Estimate : IEquatable<Estimate>
    {
        internal Estimate(in NativeEstimate native) => (Outcome, Mean, Margin, Trials, Overruns) =
            (native.Outcome, native.Mean, native.Margin, (long)native.Trials, (long)native.Overruns);

        /// <summary>Whether the order would be refused. If so, the rest is 0.</summary>
        public Outcome Outcome { get; }

        /// <summary>The mean over the trials.</summary>
        public double Mean { get; }

        /// <summary>Half the width of a 95% interval around it.</summary>
        public double Margin { get; }

        /// <summary>How many orders were tried.</summary>
        public long Trials { get; }

        /// <summary>How many of them overran. Those count as having changed nothing.</summary>
        public long Overruns { get; }
    }

    /// <summary>Two odds, from 0 to 1, that the true ones are surely between.</summary>
    public readonly partial struct OddsBounds : IEquatable<OddsBounds>
    {
        internal OddsBounds(in NativeBounds native) => (Outcome, Low, High) = (native.Outcome, native.Low, native.High);

        /// <summary>Whether the order would be refused. If so, the rest is 0.</summary>
        public Outcome Outcome { get; }

        /// <summary>The odds of the paths that are known to count.</summary>
        public double Low { get; }

        /// <summary>Those, and all that were left out.</summary>
        public double High { get; }

        /// <summary>Whether no path was left out.</summary>
        public bool IsExact => Low == High;
    }
}
