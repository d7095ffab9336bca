#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // What the rules say, with no world at hand.
    public sealed unsafe partial class Bundle
    {
        private const uint Fixed = Header.Written.Fixed;

        /// <summary>A hash of the compiled rules, for peers to compare. Comments, layout and texts are left out.</summary>
        public ulong Fingerprint()
        {
            Check(ledger_bundle_fingerprint(Handle, out ulong fingerprint));
            return fingerprint;
        }

        /// <summary>An ability's tags, target, range, costs and cooldown.</summary>
        public AbilityInfo Info(AbilityId ability)
        {
            var info = new NativeAbilityInfo { Size = (nuint)sizeof(NativeAbilityInfo) };
            Check(ledger_bundle_ability_info(Handle, ability.Bits, &info));
            NativeCostLine[] lines = List(
                (NativeCostLine* items, nuint room, out nuint count) =>
                    ledger_bundle_costs(Handle, ability.Bits, items, room, out count),
                new NativeCostLine { Size = (nuint)sizeof(NativeCostLine) });
            return new AbilityInfo
            {
                Tags = Tags(ability.Bits),
                Target = TargetKind(ability),
                HasRange = info.RangeIs != 0,
                Range = info.RangeIs == Fixed ? Numbers.ToDecimal(info.Range) : null,
                HasCooldown = info.CooldownIs != 0,
                Cooldown = Duration.From(info.Cooldown),
                Costs = Array.ConvertAll(lines, line => new CostLine
                {
                    Pool = new PoolId(line.Pool),
                    Amount = line.AmountIs == Fixed ? Numbers.ToDecimal(line.Amount) : null,
                    HasPayer = line.HasPayer != 0,
                }),
            };
        }

        /// <summary>A status's tags, most stacks and duration.</summary>
        public StatusInfo Info(StatusId status)
        {
            var info = new NativeStatusInfo { Size = (nuint)sizeof(NativeStatusInfo) };
            Check(ledger_bundle_status_info(Handle, status.Bits, &info));
            return new StatusInfo
            {
                Tags = Tags(status.Bits),
                MostStacks = (int)info.MostStacks,
                Duration = Duration.From(info.Duration),
                WaitsForTurn = info.WaitsForTurn != 0,
            };
        }

        /// <summary>An archetype's tags, bases and grants.</summary>
        public ArchetypeInfo Info(ArchetypeId archetype)
        {
            NativeSetting[] bases = List(
                (NativeSetting* items, nuint room, out nuint count) =>
                    ledger_bundle_bases(Handle, archetype.Bits, items, room, out count),
                default(NativeSetting));
            return new ArchetypeInfo
            {
                Tags = Tags(archetype.Bits),
                Bases = Array.ConvertAll(bases, own => (new StatId(own.Id), Numbers.ToDecimal(own.Value))),
                Grants = List<AbilityId>((ulong* ids, nuint room, out nuint count) =>
                    ledger_bundle_grants(Handle, archetype.Bits, ids, room, out count)),
            };
        }

        /// <summary>The value of the <c>const</c> of this name.</summary>
        public decimal Constant(string name)
        {
            fixed (byte* text = Utf8(name))
            {
                Check(ledger_bundle_constant(Handle, text, out long value));
                return Numbers.ToDecimal(value);
            }
        }

        /// <summary>Each <c>const</c>, by name.</summary>
        public IReadOnlyDictionary<string, decimal> Constants() => Holding(() => NamedValues.List(
                Handle,
                (NativeValue* items, nuint room, out nuint count) => ledger_bundle_constants(Handle, items, room, out count))
            .ToDictionary(own => own.Key, own => own.Value.Number));

        private TagId[] Tags(ulong owner) => List<TagId>(
            (ulong* ids, nuint room, out nuint count) => ledger_bundle_tags(Handle, owner, ids, room, out count));
    }
}
