#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>A grid with a character in each cell. The first row is y = 0, and its first character x = 0.</summary>
    public sealed unsafe class Map : IDisposable
    {
        private readonly Handle _handle;

        /// <summary>Reads text with a row on each line. The message of a mistake names its row and column.</summary>
        public Map(string rows)
        {
            fixed (byte* text = Utf8(rows))
            {
                Check(ledger_map_parse(text, out _handle));
            }
            Check(ledger_map_size(_handle, out uint width, out uint height));
            (Width, Height) = ((int)width, (int)height);
        }

        /// <summary>How many columns it has.</summary>
        public int Width { get; }

        /// <summary>How many rows it has.</summary>
        public int Height { get; }

        /// <summary>The character of a cell, if it is on the map.</summary>
        public string? Cell(int x, int y)
        {
            Check(ledger_map_cell(_handle, x, y, out uint character));
            return character == 0 ? null : char.ConvertFromUtf32((int)character);
        }

        /// <summary>1 unless a cell with one of these characters lies between two places.</summary>
        public MapFact Sight(string blockedBy) => new(_handle, Header.MapFact.Sight, blockedBy, Array.Empty<long>());

        /// <summary>The highest value among the second place's neighbours that lie toward the first.</summary>
        /// <param name="values">What each of some characters is worth. Any other is worth 0.</param>
        public MapFact Cover(params (string Characters, decimal Value)[] values) => Valued(Header.MapFact.Cover, values);

        /// <summary>The fewest moves between two places, around the cells with one of these characters, or 10^9.</summary>
        public MapFact Path(string blockedBy) => new(_handle, Header.MapFact.Path, blockedBy, Array.Empty<long>());

        /// <summary>The value of the second place's cell.</summary>
        /// <param name="values">What each of some characters is worth. Any other is worth 0.</param>
        public MapFact Ground(params (string Characters, decimal Value)[] values) => Valued(Header.MapFact.Ground, values);

        /// <summary>Frees the map. Worlds that it answers facts for go on working.</summary>
        public void Dispose() => _handle.Dispose();

        private MapFact Valued(uint kind, (string Characters, decimal Value)[] values)
        {
            IEnumerable<long> numbers = values.SelectMany(own =>
                own.Characters.Where(half => !char.IsLowSurrogate(half)).Select(_ => Numbers.ToRaw(own.Value)));
            return new MapFact(_handle, kind, string.Concat(values.Select(own => own.Characters)), numbers.ToArray());
        }
    }

    /// <summary>A map's answers to one fact; see <see cref="World.SetMapFact"/>.</summary>
    public sealed class MapFact
    {
        private readonly Handle _map;
        private readonly uint _kind;
        private readonly byte[] _characters;
        private readonly long[] _values;

        internal MapFact(Handle map, uint kind, string characters, long[] values) =>
            (_map, _kind, _characters, _values) = (map, kind, Utf8(characters), values);

        internal unsafe void Answer(Handle world, FactId fact)
        {
            fixed (byte* characters = _characters)
            fixed (long* values = _values)
            {
                Check(ledger_fact_set_map(world, fact.Bits, _map, _kind, characters, values));
            }
        }
    }

    /// <summary>The two places that a callback is asked about; see <see cref="World.SetPlaceCallback"/>.</summary>
    public readonly partial struct PlaceQuery : IEquatable<PlaceQuery>
    {
        internal unsafe PlaceQuery(in NativeFactQuery native)
        {
            From = native.FromPlace is null ? null : *native.FromPlace;
            To = native.ToPlace is null ? null : *native.ToPlace;
            (FromUnit, ToUnit) = (Unit.OrNull(native.From), Unit.OrNull(native.To));
        }

        /// <summary>The first place, or where the first unit stands at this moment.</summary>
        public Point? From { get; }

        /// <summary>The second.</summary>
        public Point? To { get; }

        /// <summary>The first unit, unless the rule named a place.</summary>
        public Unit? FromUnit { get; }

        /// <summary>The second.</summary>
        public Unit? ToUnit { get; }
    }
}
