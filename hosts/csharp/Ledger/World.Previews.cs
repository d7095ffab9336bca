#nullable enable
using System;
using System.Linq;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // What a screen shows before an order is given.
    public sealed unsafe partial class World
    {
        /// <summary>An order's range, costs and cooldown for this actor now, and the numbers behind any refusal.</summary>
        /// <remarks>The order needs no target, as for an action bar.</remarks>
        public Quote Quote(in Order order) =>
            order.Lend(_handle, static (native, world) =>
            {
                var quote = new NativeQuote { Size = (nuint)sizeof(NativeQuote) };
                NativeQuote* filled = &quote;
                NativePrice[] prices = List(
                    (NativePrice* items, nuint room, out nuint count) =>
                        ledger_order_quote(world, native, filled, items, room, out count),
                    new NativePrice { Size = (nuint)sizeof(NativePrice) });
                return new Quote
                {
                    Outcome = quote.Outcome,
                    Range = quote.HasRange == 0 ? null : Numbers.ToDecimal(quote.Range),
                    Distance = quote.HasDistance == 0 ? null : Numbers.ToDecimal(quote.Distance),
                    Cooldown = Duration.From(quote.Cooldown),
                    CooldownLeft = Duration.From(quote.CooldownLeft),
                    BlockedTag = quote.BlockedTag == 0 ? null : new TagId(quote.BlockedTag),
                    BlockingStatus = quote.BlockingStatus == 0 ? null : new StatusId(quote.BlockingStatus),
                    BlockingThing = Unit.OrNull(quote.BlockingThing),
                    Costs = Array.ConvertAll(prices, price => new Price
                    {
                        Pool = new PoolId(price.Pool),
                        Payer = Unit.OrNull(price.Payer),
                        Amount = Numbers.ToDecimal(price.Amount),
                        Held = Numbers.ToDecimal(price.Held),
                        IsAffordable = price.IsAffordable != 0,
                    }),
                };
            });

        /// <summary>What <see cref="Deal"/> would make of some damage, step by step.</summary>
        public DamageExplanation ExplainDamage(Unit victim, Damage damage)
        {
            var info = new NativeDamageInfo { Size = (nuint)sizeof(NativeDamageInfo) };
            NativeDamageStep[] steps;
            fixed (TagId* tags = damage.Tags.Span)
            {
                NativeDamage native = damage.ToNative(tags);
                NativeDamage* given = &native;
                NativeDamageInfo* filled = &info;
                steps = List(
                    (NativeDamageStep* items, nuint room, out nuint count) =>
                        ledger_unit_explain_damage(_handle, victim.Bits, given, filled, items, room, out count),
                    new NativeDamageStep { Size = (nuint)sizeof(NativeDamageStep) });
            }
            return new DamageExplanation
            {
                IsImmune = info.IsImmune != 0,
                IsLethal = info.IsLethal != 0,
                MayBeIntercepted = info.MayBeIntercepted != 0,
                Losses = steps.Where(step => step.Stage == Header.DamageStage.Pool)
                    .Select(step => (new PoolId(step.Id), Numbers.ToDecimal(step.Amount))).ToArray(),
                Steps = steps.Where(step => step.Stage != Header.DamageStage.Pool).Select(step => new DamageStep
                {
                    Stage = (DamageStage)step.Stage,
                    Rule = Rule.From(_handle, step.Rule).GetValueOrDefault(),
                    Status = step.Id == 0 ? null : new StatusId(step.Id),
                    From = Numbers.ToDecimal(step.Previous),
                    To = Numbers.ToDecimal(step.Amount),
                }).ToArray(),
            };
        }

        /// <summary>Every pool, death, stat and status that an order may change, of every unit that it may touch.</summary>
        public AreaForecast ForecastEffects(in Order order)
        {
            using Handle forecast = order.Lend(_handle, static (native, world) =>
            {
                Check(ledger_forecast_effects(world, native, out Handle made));
                return made;
            });
            var info = new NativeForecastInfo { Size = (nuint)sizeof(NativeForecastInfo) };
            Check(ledger_forecast_info(forecast, &info));
            NativeChance* chances = info.Chances;
            return new AreaForecast
            {
                Outcome = info.Outcome,
                Effects = Array.ConvertAll(Copy<NativeEffect>(info.Effects, info.EffectCount), own => new Effect
                {
                    Unit = new Unit(own.Unit),
                    Pool = own.Kind == Header.MeasureKind.Pool ? new PoolId(own.Id) : null,
                    Stat = own.Kind == Header.MeasureKind.Stat ? new StatId(own.Id) : null,
                    Status = own.Kind == Header.MeasureKind.Stacks ? new StatusId(own.Id) : null,
                    Now = Numbers.ToDecimal(own.Now),
                    Values = Array.ConvertAll(
                        Copy<NativeChance>(chances + own.FirstChance, own.ChanceCount),
                        chance => (Numbers.ToDecimal(chance.Value), new Fraction(chance.Odds))),
                    Mean = new Fraction(own.Mean),
                    Odds = new Fraction(own.Odds),
                }),
            };
        }

        /// <summary>Becomes a copy of another world in which to ask "what if". Change it, and then ask it anything.</summary>
        /// <remarks>
        /// Stats and auras follow such changes, but no trigger or <c>before</c> block runs for them, so they give away no
        /// roll. Orders and forecasts run as they always do.
        /// </remarks>
        public void Suppose(World source) => Check(ledger_world_suppose(_handle, NotNull(source, nameof(source))._handle));

        /// <summary>Ends an order's cooldown, and raises each pool that is short of its cost to just enough.</summary>
        /// <remarks>After <see cref="Suppose"/>, this gives the odds of an order that is refused for nothing else.</remarks>
        public void MakeReady(in Order order) =>
            Check(order.Lend(_handle, static (native, world) => ledger_order_make_ready(world, native)));

        /// <summary>The value of a <c>formula</c> that doesn't draw. The holder is what it calls so.</summary>
        public Value Formula(string name, Unit? holder, params Value[] arguments)
        {
            NativeValue value = NamedValues.Blank;
            fixed (byte* text = Utf8(name))
            fixed (NativeValue* first = Array.ConvertAll(arguments, argument => argument.ToNative(null)))
            {
                Check(ledger_world_formula(_handle, text, Unit.BitsOrZero(holder), first, (nuint)arguments.Length, &value));
            }
            return new Value(value);
        }
    }
}
