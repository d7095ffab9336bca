#nullable enable
using System.Collections.Generic;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>A unit that is about to be made; see <see cref="World.Make"/>.</summary>
    public sealed class Making
    {
        private readonly Handle _world;
        private readonly ArchetypeId _archetype;
        private readonly List<NativeSetting> _bases = new();
        private readonly List<NativeSetting> _pools = new();
        private readonly List<NativeLinking> _links = new();
        private Point? _place;
        private Unit? _owner;
        private ZoneId _zone;

        internal Making(Handle world, ArchetypeId archetype) => (_world, _archetype) = (world, archetype);

        /// <summary>Sets a stat's base, in place of the archetype's.</summary>
        public Making With(StatId stat, decimal value)
        {
            _bases.Add(new NativeSetting { Id = stat.Bits, Value = Numbers.ToRaw(value) });
            return this;
        }

        /// <summary>Sets what a pool starts with, in place of the archetype's.</summary>
        public Making With(PoolId pool, decimal amount)
        {
            _pools.Add(new NativeSetting { Id = pool.Bits, Value = Numbers.ToRaw(amount) });
            return this;
        }

        /// <summary>Points a link at a unit.</summary>
        public Making With(LinkId link, Unit to)
        {
            _links.Add(new NativeLinking { Link = link.Bits, To = to.Bits });
            return this;
        }

        /// <summary>Gives it a place.</summary>
        public Making At(Point place)
        {
            _place = place;
            return this;
        }

        /// <summary>Gives a thing an owner, and puts it in a zone of that if there is one.</summary>
        public Making OwnedBy(Unit owner, ZoneId? zone = null)
        {
            (_owner, _zone) = (owner, new ZoneId(Native.BitsOrZero(zone)));
            return this;
        }

        /// <summary>Makes it, and runs the <c>on applied</c> blocks of the statuses that it starts with.</summary>
        public unsafe Unit Finish()
        {
            Point place = _place.GetValueOrDefault();
            fixed (NativeSetting* bases = _bases.ToArray(), pools = _pools.ToArray())
            fixed (NativeLinking* links = _links.ToArray())
            {
                var making = new NativeMaking
                {
                    Size = (nuint)sizeof(NativeMaking),
                    Archetype = _archetype.Bits,
                    Place = _place is null ? null : &place,
                    Bases = bases,
                    BaseCount = (nuint)_bases.Count,
                    Pools = pools,
                    PoolCount = (nuint)_pools.Count,
                    Links = links,
                    LinkCount = (nuint)_links.Count,
                    Owner = Unit.BitsOrZero(_owner),
                    Zone = _zone.Bits,
                };
                Native.Check(Native.ledger_unit_make(_world, &making, out ulong unit));
                return new Unit(unit);
            }
        }
    }
}
