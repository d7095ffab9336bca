#nullable enable
using System;
using System.Buffers;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // A frame's traffic in bulk. Once warm, none of it makes garbage.
    public sealed unsafe partial class World
    {
        private UnitChange[] _changes = Array.Empty<UnitChange>();

        /// <summary>Moves each unit in turn, as <see cref="SetPlace"/> does.</summary>
        /// <returns>How many moves overran. Each of those is undone, and the rest stand.</returns>
        public int SetPlaces(ReadOnlySpan<Unit> units, ReadOnlySpan<Point> places)
        {
            nuint overruns;
            fixed (Unit* first = units)
            fixed (Point* firstPlace = places)
            {
                nuint count = SameLength(units.Length, places.Length, nameof(places));
                Check(ledger_units_set_places(_handle, (ulong*)first, firstPlace, count, &overruns));
            }
            return (int)overruns;
        }

        /// <summary>Reads one number of each unit.</summary>
        public void ReadColumn(ReadOnlySpan<Unit> units, Column column, Span<decimal> values)
        {
            nuint count = SameLength(units.Length, values.Length, nameof(values));
            long[] raw = ArrayPool<long>.Shared.Rent(units.Length);
            fixed (Unit* first = units)
            fixed (long* firstRaw = raw)
            {
                Check(ledger_units_read(_handle, (ulong*)first, count, column.Kind, column.Id, firstRaw));
            }
            for (int index = 0; index < values.Length; index++)
            {
                values[index] = Numbers.ToDecimal(raw[index]);
            }
            ArrayPool<long>.Shared.Return(raw);
        }

        /// <summary>Reads each unit's place, which is 0 0 if it has none; and, if asked, whether it has one.</summary>
        public void ReadPlaces(ReadOnlySpan<Unit> units, Span<Point> places, Span<bool> havePlaces = default)
        {
            nuint count = SameLength(units.Length, places.Length, nameof(places));
            SameLength(havePlaces.IsEmpty ? 0 : units.Length, havePlaces.Length, nameof(havePlaces));
            fixed (Unit* first = units)
            fixed (Point* firstPlace = places)
            fixed (bool* firstFlag = havePlaces)
            {
                Check(ledger_units_places(_handle, (ulong*)first, count, firstPlace, (byte*)firstFlag));
            }
        }

        /// <summary>The units and things that differ from what they were at the last call, even by a rollback.</summary>
        /// <remarks>At the first, all are new. The next call overwrites the span.</remarks>
        public ReadOnlySpan<UnitChange> ChangedUnits()
        {
            Check(ledger_world_changed_units(_handle, out IntPtr first, out nuint count));
            var changes = new ReadOnlySpan<UnitChange>((void*)first, (int)count);
            if (_changes.Length < changes.Length)
            {
                _changes = new UnitChange[2 * changes.Length];
            }
            changes.CopyTo(_changes);
            GC.KeepAlive(_handle);
            return _changes.AsSpan(0, changes.Length);
        }

        /// <summary>Keeps a value of the game's own on a unit. It is in neither the state hash nor a save.</summary>
        public void SetUserValue(Unit unit, ulong value) => Check(ledger_unit_set_user_value(_handle, unit.Bits, value));

        /// <summary>That value, or 0. A unit that is gone still has it, until another in its slot is given one.</summary>
        public ulong UserValue(Unit unit)
        {
            Check(ledger_unit_user_value(_handle, unit.Bits, out ulong value));
            return value;
        }

        private static nuint SameLength(int units, int others, string name) =>
            units == others ? (nuint)units : throw new ArgumentException($"There are {units} units and {others} of these.", name);
    }
}
