#nullable enable
using System;
using System.Collections.Generic;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>What a move to another bundle added and dropped.</summary>
    public sealed class Patch
    {
        private readonly string _text;

        /// <summary>Copies the report, and frees it.</summary>
        internal unsafe Patch(Handle report)
        {
            using (report)
            {
                var info = new NativePatchInfo { Size = (nuint)sizeof(NativePatchInfo) };
                Check(ledger_patch_info(report, &info));
                (Kind, string) Read(NativeName name) => ((Kind)name.Kind, report.Lent(name.Name));
                Added = Array.ConvertAll(Copy<NativeName>(info.Added, info.AddedCount), Read);
                Dropped = Array.ConvertAll(Copy<NativeName>(info.Dropped, info.DroppedCount), Read);
                Died = Copy<Unit>(info.Died, info.DiedCount);
                DroppedCopies = Array.ConvertAll(
                    Copy<NativeDroppedCopy>(info.DroppedCopies, info.DroppedCopyCount),
                    copy => (new Unit(copy.Holder), report.Lent(copy.Status)));
                DroppedBlocks = Array.ConvertAll(
                    Copy<NativeDroppedBlock>(info.DroppedBlocks, info.DroppedBlockCount),
                    block => (new Unit(block.Holder), report.Lent(block.Owner), (int)block.Number));
                Renamed = Array.ConvertAll(
                    Copy<NativeRenamed>(info.Renamed, info.RenamedCount),
                    name => ((Kind)name.Kind, report.Lent(name.OldName), report.Lent(name.NewName)));
                DroppedUnits = Array.ConvertAll(
                    Copy<NativeDroppedUnit>(info.DroppedUnits, info.DroppedUnitCount),
                    unit => (new Unit(unit.Unit), report.Lent(unit.Archetype)));
                RateChange = info.OldRate == 0 ? null : ((int)info.OldRate, (int)info.NewRate);
                ChangesIds = info.ChangesIds != 0;
                _text = report.Text();
            }
        }

        /// <summary>Whether there is nothing to report.</summary>
        public bool IsEmpty =>
            Added.Count + Dropped.Count + Renamed.Count + Died.Count == 0
            && DroppedUnits.Count + DroppedCopies.Count + DroppedBlocks.Count == 0
            && RateChange is null;

        /// <summary>Whether the ids from before a reload have to be looked up again.</summary>
        public bool ChangesIds { get; }

        /// <summary>The names that are new.</summary>
        public IReadOnlyList<(Kind Kind, string Name)> Added { get; }

        /// <summary>The names that are gone. Whatever the world held under them is gone too.</summary>
        public IReadOnlyList<(Kind Kind, string Name)> Dropped { get; }

        /// <summary>The names that a <c>renamed</c> has carried over.</summary>
        public IReadOnlyList<(Kind Kind, string Old, string New)> Renamed { get; }

        /// <summary>The units and things that <see cref="World.LoadDropping"/> has left out.</summary>
        public IReadOnlyList<(Unit Unit, string Archetype)> DroppedUnits { get; }

        /// <summary>The copies of statuses that the new rules leave no place for.</summary>
        public IReadOnlyList<(Unit Holder, string Status)> DroppedCopies { get; }

        /// <summary>
        /// The waiting <c>after</c> blocks that will never run. Each has the name of the ability, status or archetype that
        /// it stood in, and its place among that one's <c>after</c>s, from 1.
        /// </summary>
        public IReadOnlyList<(Unit Holder, string Owner, int Number)> DroppedBlocks { get; }

        /// <summary>
        /// The units whose life pool the new rules leave empty. They are dead, and no trigger has run for it.
        /// </summary>
        public IReadOnlyList<Unit> Died { get; }

        /// <summary>The ticks a second, if they differ. Durations keep their length in seconds.</summary>
        public (int Old, int New)? RateChange { get; }

        /// <summary>The report for people to read.</summary>
        public override string ToString() => _text;
    }

    /// <summary>The first field in which two worlds differ. Its words are for people, and may change.</summary>
    public sealed class Difference
    {
        private readonly string _text;

        internal unsafe Difference(Handle report)
        {
            var info = new NativeDifferenceInfo { Size = (nuint)sizeof(NativeDifferenceInfo) };
            Check(ledger_difference_info(report, &info));
            Unit = Ledger.Unit.OrNull(info.Unit);
            (Field, Value, OtherValue) = (report.Lent(info.Field), report.Lent(info.Value), report.Lent(info.OtherValue));
            _text = report.Text();
        }

        /// <summary>The unit whose field it is; null for one of the world's own, such as its clock.</summary>
        public Unit? Unit { get; }

        /// <summary>The name of a stat, pool, link or status, or else a few words.</summary>
        public string Field { get; }

        /// <summary>Its value in this world.</summary>
        public string Value { get; }

        /// <summary>Its value in the other.</summary>
        public string OtherValue { get; }

        /// <summary>All of it in one line.</summary>
        public override string ToString() => _text;
    }
}
