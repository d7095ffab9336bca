#nullable enable
using System.Collections.Generic;
using static Ledger.Interop.Native;

namespace Ledger
{
    // Things, their owners and their zones. A thing is a unit, so the rest of it is read and changed as any unit is.
    public sealed unsafe partial class World
    {
        /// <summary>Every thing, in the order that they were made.</summary>
        public Unit[] Things() =>
            List<Unit>((ulong* items, nuint room, out nuint count) => ledger_world_things(_handle, items, room, out count));

        /// <summary>The things in one of a unit's zones, in the zone's order.</summary>
        public Unit[] Zone(Unit unit, ZoneId zone) => List<Unit>(
            (ulong* items, nuint room, out nuint count) =>
                ledger_unit_zone(_handle, unit.Bits, zone.Bits, items, room, out count));

        /// <summary>A thing's owner. What isn't a thing has none.</summary>
        public Unit? Owner(Unit thing)
        {
            Check(ledger_thing_owner(_handle, thing.Bits, out ulong owner, out _));
            return Unit.OrNull(owner);
        }

        /// <summary>The zone of its owner that a thing is in.</summary>
        public ZoneId? ZoneOf(Unit thing)
        {
            Check(ledger_thing_owner(_handle, thing.Bits, out _, out ulong zone));
            return zone == 0 ? null : new ZoneId(zone);
        }

        /// <summary>Puts a thing last in a unit's zone, or first.</summary>
        /// <remarks>It does nothing with what isn't a thing, or would come to own itself.</remarks>
        public void Put(Unit thing, Unit owner, ZoneId zone, bool isFirst = false) =>
            Check(ledger_thing_put(_handle, thing.Bits, owner.Bits, zone.Bits, isFirst ? (byte)1 : (byte)0));

        /// <summary>Takes a thing out of its zone, and gives it this owner or none.</summary>
        public void SetOwner(Unit thing, Unit? owner) =>
            Check(ledger_thing_set_owner(_handle, thing.Bits, Unit.BitsOrZero(owner)));
    }
}
