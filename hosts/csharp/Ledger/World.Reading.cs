#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // Reading units. No read changes anything, draws included.
    public sealed unsafe partial class World
    {
        /// <summary>How many units there are, with the dead and the sides but not the things.</summary>
        public int UnitCount
        {
            get
            {
                Check(ledger_world_units(_handle, null, 0, out nuint count));
                return (int)count;
            }
        }

        /// <summary>All the units but the things, in the order that they were made.</summary>
        public Unit[] Units() =>
            List<Unit>((ulong* units, nuint room, out nuint count) => ledger_world_units(_handle, units, room, out count));

        /// <summary>Whether it is a unit of this world, alive or dead.</summary>
        public bool Contains(Unit unit)
        {
            Check(ledger_unit_exists(_handle, unit.Bits, out byte exists));
            return exists != 0;
        }

        /// <summary>Whether it is in this world and not dead.</summary>
        public bool IsAlive(Unit unit)
        {
            Check(ledger_unit_is_alive(_handle, unit.Bits, out byte alive));
            return alive != 0;
        }

        /// <summary>What it was made as.</summary>
        public ArchetypeId Archetype(Unit unit)
        {
            Check(ledger_unit_archetype(_handle, unit.Bits, out ulong archetype));
            return new ArchetypeId(archetype);
        }

        /// <summary>A stat's value, with all its modifiers.</summary>
        public decimal Stat(Unit unit, StatId stat)
        {
            Check(ledger_unit_stat(_handle, unit.Bits, stat.Bits, out long value));
            return Numbers.ToDecimal(value);
        }

        /// <summary>A stat's base.</summary>
        public decimal Base(Unit unit, StatId stat)
        {
            Check(ledger_unit_base(_handle, unit.Bits, stat.Bits, out long value));
            return Numbers.ToDecimal(value);
        }

        /// <summary>What a pool holds.</summary>
        public decimal Pool(Unit unit, PoolId pool)
        {
            Check(ledger_unit_pool(_handle, unit.Bits, pool.Bits, out long amount));
            return Numbers.ToDecimal(amount);
        }

        /// <summary>The most that a pool can hold now.</summary>
        public decimal PoolMax(Unit unit, PoolId pool)
        {
            Check(ledger_unit_pool_max(_handle, unit.Bits, pool.Bits, out long amount));
            return Numbers.ToDecimal(amount);
        }

        /// <summary>The unit that a link points at.</summary>
        public Unit? Link(Unit unit, LinkId link)
        {
            Check(ledger_unit_link(_handle, unit.Bits, link.Bits, out ulong to));
            return Unit.OrNull(to);
        }

        /// <summary>The unit that its <c>allegiance</c> link points at.</summary>
        public Unit? Side(Unit unit)
        {
            Check(ledger_unit_side(_handle, unit.Bits, out ulong side));
            return Unit.OrNull(side);
        }

        /// <summary>Whether the tag is on its archetype or one of its statuses, or is lent by a thing.</summary>
        public bool HasTag(Unit unit, TagId tag)
        {
            Check(ledger_unit_has_tag(_handle, unit.Bits, tag.Bits, out byte hasTag));
            return hasTag != 0;
        }

        /// <summary>How long until an ability's cooldown is over; null if it is.</summary>
        public Duration? Cooldown(Unit unit, AbilityId ability)
        {
            Check(ledger_unit_cooldown(_handle, unit.Bits, ability.Bits, out NativeDuration left));
            return Duration.From(left);
        }

        /// <summary>Where it stands, if it has a place.</summary>
        public Point? Place(Unit unit)
        {
            Check(ledger_unit_place(_handle, unit.Bits, out Point place, out byte hasPlace));
            return hasPlace == 0 ? null : place;
        }

        /// <summary>The abilities that its archetype, its statuses and its things grant, in declaration order.</summary>
        public AbilityId[] Abilities(Unit unit) => List<AbilityId>(
            (ulong* ids, nuint room, out nuint count) => ledger_unit_abilities(_handle, unit.Bits, ids, room, out count));

        /// <summary>How many stacks of a status it has, over its copies in force; 0 if none.</summary>
        public int Stacks(Unit unit, StatusId status)
        {
            Check(ledger_unit_stacks(_handle, unit.Bits, status.Bits, out uint stacks));
            return (int)stacks;
        }

        /// <summary>Its statuses, each once, in declaration order.</summary>
        public ActiveStatus[] Statuses(Unit unit)
        {
            NativeActiveStatus[] statuses = List(
                (NativeActiveStatus* items, nuint room, out nuint count) =>
                    ledger_unit_statuses(_handle, unit.Bits, items, room, out count),
                new NativeActiveStatus { Size = (nuint)sizeof(NativeActiveStatus) });
            return Array.ConvertAll(statuses, status => new ActiveStatus(status));
        }

        /// <summary>Each copy that it holds, in declaration order and then from the oldest.</summary>
        public StatusCopy[] Copies(Unit unit)
        {
            NativeStatusCopy[] copies = List(
                (NativeStatusCopy* items, nuint room, out nuint count) =>
                    ledger_unit_copies(_handle, unit.Bits, items, room, out count),
                new NativeStatusCopy { Size = (nuint)sizeof(NativeStatusCopy) });
            Dictionary<string, Value> ValuesOf(int copy) => copies[copy].ValueCount == 0 ? new() : NamedValues.List(
                _handle,
                (NativeValue* items, nuint room, out nuint count) =>
                    ledger_unit_copy_values(_handle, unit.Bits, (nuint)copy, items, room, out count));
            return copies.Select((copy, index) => new StatusCopy(copy, ValuesOf(index))).ToArray();
        }

        /// <summary>
        /// The <c>after</c> blocks that are yet to run: those in time, the soonest first; then those in turns; then casts.
        /// </summary>
        public WaitingBlock[] Waiting()
        {
            NativeWaitingBlock[] blocks = List(
                (NativeWaitingBlock* items, nuint room, out nuint count) =>
                    ledger_world_waiting(_handle, items, room, out count),
                new NativeWaitingBlock { Size = (nuint)sizeof(NativeWaitingBlock) });
            return Array.ConvertAll(blocks, block => new WaitingBlock(_handle, block));
        }
    }
}
