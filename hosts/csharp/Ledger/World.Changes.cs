#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // Changes that the game makes itself. Each means what the statement of the same name does, and runs its triggers.
    public sealed unsafe partial class World
    {
        /// <summary>Starts to make a unit, which comes last in unit order.</summary>
        public Making Make(ArchetypeId archetype) => new(_handle, archetype);

        /// <summary>Takes a unit out of the world, with no trigger. It goes stale, and links to it read null.</summary>
        public void Unmake(Unit unit) => Check(ledger_unit_unmake(_handle, unit.Bits));

        /// <summary>
        /// Sets a stat's base. Like every change but a link's or a place's, it does nothing to a dead unit.
        /// </summary>
        public void SetBase(Unit unit, StatId stat, decimal value) =>
            Check(ledger_unit_set_base(_handle, unit.Bits, stat.Bits, Numbers.ToRaw(value)));

        /// <summary>Sets a pool, within 0 and its max.</summary>
        public void SetPool(Unit unit, PoolId pool, decimal amount) =>
            Check(ledger_unit_set_pool(_handle, unit.Bits, pool.Bits, Numbers.ToRaw(amount)));

        /// <summary>Points a link at a unit, or at none.</summary>
        public void SetLink(Unit unit, LinkId link, Unit? to) =>
            Check(ledger_unit_set_link(_handle, unit.Bits, link.Bits, Unit.BitsOrZero(to)));

        /// <summary>Moves a unit, which fires <c>moved</c>, or takes it off the map.</summary>
        public void SetPlace(Unit unit, Point? place)
        {
            Point point = place.GetValueOrDefault();
            Check(ledger_unit_set_place(_handle, unit.Bits, place is null ? null : &point));
        }

        /// <summary>Applies a status, unless the unit's rules stop it or only auras give it.</summary>
        public void Apply(Unit unit, Dose dose)
        {
            if (dose.Values is null)
            {
                Check(Apply(unit, dose, null, 0));
                return;
            }
            ApplyWithValues(unit, dose);
        }

        // Apart from Apply, which would otherwise allocate this closure for every dose.
        private void ApplyWithValues(Unit unit, Dose dose) =>
            NamedValues.Lend(dose.Values, (values, count) => Apply(unit, dose, values, count));

        private int Apply(Unit unit, Dose dose, NativeValue* values, nuint count)
        {
            var native = new NativeDose
            {
                Size = (nuint)sizeof(NativeDose),
                Status = dose.Status.Bits,
                Stacks = dose.Stacks > 0
                    ? (uint)dose.Stacks
                    : throw new ArgumentOutOfRangeException(nameof(dose), dose.Stacks, "A dose has at least 1 stack."),
                Power = Numbers.ToRaw(dose.Power),
                Duration = dose.Duration?.ToNative() ?? default,
                Source = Unit.BitsOrZero(dose.Source),
            };
            return ledger_unit_apply_with(_handle, unit.Bits, &native, values, count);
        }

        /// <summary>Raises a declared event.</summary>
        /// <returns>The values that its <c>before</c> blocks leave; null if one cancels it or the unit is dead.</returns>
        public IReadOnlyDictionary<string, Value>? Raise(Unit unit, Occurrence occurrence)
        {
            // An event can't be raised again for a longer list, so there must be room for all its values.
            using Bundle rules = GetBundle();
            Check(ledger_bundle_values(rules.Handle, occurrence.Event.Bits, null, 0, out nuint room));
            NativeValue[] left = Enumerable.Repeat(NamedValues.Blank, (int)room).ToArray();
            byte wentAhead = 0;
            NamedValues.Lend(occurrence.Values, (values, count) =>
            {
                var native = new NativeOccurrence
                {
                    Size = (nuint)sizeof(NativeOccurrence),
                    Event = occurrence.Event.Bits,
                    Raiser = Unit.BitsOrZero(occurrence.Raiser),
                    Values = values,
                    ValueCount = count,
                };
                fixed (NativeValue* first = left)
                {
                    return ledger_unit_raise(_handle, unit.Bits, &native, out wentAhead, first, room, out _);
                }
            });
            return wentAhead == 0 ? null : NamedValues.Read(_handle, left);
        }

        /// <summary>Ends each copy of a status, unless an aura gives it.</summary>
        public void Remove(Unit unit, StatusId status) => Check(ledger_unit_remove(_handle, unit.Bits, status.Bits));

        /// <summary>Deals damage, through all the rules of its dealer and its victim.</summary>
        public void Deal(Unit victim, Damage damage)
        {
            fixed (TagId* tags = damage.Tags.Span)
            {
                NativeDamage native = damage.ToNative(tags);
                Check(ledger_unit_deal(_handle, victim.Bits, &native));
            }
        }

        /// <summary>Raises a pool, up to its max.</summary>
        public void Give(Unit unit, PoolId pool, decimal amount) =>
            Check(ledger_unit_give(_handle, unit.Bits, pool.Bits, Numbers.ToRaw(amount)));

        /// <summary>Lowers a pool, down to 0. It is no damage, but emptying the life pool kills.</summary>
        public void Take(Unit unit, PoolId pool, decimal amount) =>
            Check(ledger_unit_take(_handle, unit.Bits, pool.Bits, Numbers.ToRaw(amount)));

        /// <summary>Has this much be left of an ability's cooldown.</summary>
        public void SetCooldown(Unit unit, AbilityId ability, Duration left) =>
            Check(ledger_unit_set_cooldown(_handle, unit.Bits, ability.Bits, left.ToNative()));

        /// <summary>Brings a dead unit back with this much in its life pool, if that comes to more than 0.</summary>
        public void Revive(Unit unit, decimal life) => Check(ledger_unit_revive(_handle, unit.Bits, Numbers.ToRaw(life)));

        /// <summary>Ends an ability's cooldown.</summary>
        public void ResetCooldown(Unit unit, AbilityId ability) =>
            Check(ledger_unit_reset_cooldown(_handle, unit.Bits, ability.Bits));
    }
}
