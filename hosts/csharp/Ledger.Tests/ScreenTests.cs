namespace Ledger.Tests;

/// <summary>What an action bar, a tooltip and a combat log ask, through the names that `ledgerc bindings` gives.</summary>
internal static class ScreenTests
{
    public static void TheRulesTellWhatIsWritten()
    {
        using var it = new Screen();
        AbilityInfo bolt = it.Rules.Info(it.Names.Abilities.Firebolt), nova = it.Rules.Info(it.Names.Abilities.Nova);
        Expect.Items([it.Names.Tags.Spell, it.Names.Tags.Fire], bolt.Tags);
        Expect.Equal((true, null, null, Duration.Ticks(20)), (bolt.HasRange, bolt.Range, bolt.Costs[0].Amount, bolt.Cooldown));
        Expect.Equal((9m, 40m, false), (nova.Range, nova.Costs[0].Amount, nova.HasCooldown));
        StatusInfo burning = it.Rules.Info(it.Names.Statuses.Burning);
        Expect.Equal((3, Duration.Ticks(30)), (burning.MostStacks, burning.Duration));
        ArchetypeInfo mage = it.Rules.Info(it.Names.Archetypes.Mage);
        Expect.Equal(((it.Names.Stats.MaxHealth, 20m), 3), (mage.Bases[0], mage.Grants.Count));
        Expect.Equal((20m, 2m), (it.Names.Constants.FireCost, it.Rules.Constants()["Burst"]));
        Expect.Equal(7m, it.World.Formula(it.Names.Formulas.falloff, it.Mage, it.Imp, 10m).Number);
        Expect.Fails(LedgerError.UnknownName, "falloff", () => it.World.Formula("faloff", null));
        using Bundle other = Scene.Load("arena");
        Expect.That(it.Rules.Fingerprint() != other.Fingerprint());
        Expect.That(!it.World.Reload(it.Rules).ChangesIds);
    }

    public static void ARefusalHasItsNumbersAndASupposedWorldGetsPastIt()
    {
        using var it = new Screen();
        it.World.Take(it.Mage, it.Names.Pools.Mana, 38);
        it.World.SetCooldown(it.Mage, it.Bolt.Ability, Duration.Ticks(7));
        it.World.Apply(it.Mage, new Dose(it.Names.Statuses.Silenced));
        Quote quote = it.World.Quote(it.Bolt);
        Expect.Equal((Refusal.Blocked, it.Names.Statuses.Silenced), (quote.Outcome.Refusal, quote.BlockingStatus));
        Expect.Equal((4m, 3m, Duration.Ticks(7)), (quote.Range, quote.Distance, quote.CooldownLeft));
        Expect.Equal((20m, 12m, false), (quote.Costs[0].Amount, quote.Costs[0].Held, quote.Costs[0].IsAffordable));
        using var supposed = new World(it.Rules, 0);
        supposed.Suppose(it.World);
        supposed.Remove(it.Mage, it.Names.Statuses.Silenced);
        supposed.MakeReady(it.Bolt);
        supposed.SetPlace(it.Imp, new Point(4, 0));
        Expect.Equal(1m, supposed.Forecast(it.Bolt, Measure.Pool(it.Imp, it.Names.Pools.Health)).Mean.ToDecimal());
    }

    public static void DamageAndAreasArePreviewed()
    {
        using var it = new Screen();
        AreaForecast area = it.World.ForecastEffects(new Order(it.Mage, it.Names.Abilities.Nova).At(new Point(3, 1)));
        Effect[] ofImp = area.Effects.Where(own => own.Unit == it.Imp).ToArray();
        Expect.Items(["3/4", "1/2", "1/2"], ofImp.Select(own => own.Mean.ToString()));
        Expect.Equal((it.Names.Pools.Health, 3, it.Names.Statuses.Burning), (ofImp[0].Pool, ofImp[0].Values.Count, ofImp[2].Status));
        it.World.Apply(it.Imp, new Dose(it.Names.Statuses.Ward));
        it.World.Give(it.Imp, it.Names.Pools.Shield, 4);
        DamageExplanation way = it.World.ExplainDamage(it.Imp, new Damage(9));
        Expect.Equal((DamageStage.Incoming, it.Names.Statuses.Ward, 6m), (way.Steps[0].Stage, way.Steps[0].Status, way.Steps[0].To));
        Expect.Items([(it.Names.Pools.Shield, 4m), (it.Names.Pools.Health, 2m)], way.Losses);
    }

    public static void EventsTellOfTheirCauses()
    {
        using var it = new Screen();
        it.World.Apply(it.Imp, new Dose(it.Names.Statuses.Ward));
        it.World.LogOnly(EventKind.Ordered, EventKind.Damaged, EventKind.DamageChanged, EventKind.Given, EventKind.Removed);
        it.World.LogCauses();
        it.World.Order(it.Bolt);
        it.World.Order(new Order(it.Mage, it.Names.Abilities.Mend).At(it.Mage));
        it.World.Advance(30);
        IReadOnlyList<WorldEvent> events = it.World.DrainEvents();
        Expect.Items([null, 1, 1, 3, null, 5, null], events.Select(own => own.Cause));
        Expect.That(events[1] is WorldEvent.DamageChanged { From: 10, To: 7, Stage: DamageStage.Incoming });
        Expect.Equal("`on damaged` of Imp", events[3].Origin?.Name);
        Expect.That(events[5] is WorldEvent.Given { Amount: 1, Wasted: 9 });
        Expect.That(events[6] is WorldEvent.Removed { Reason: EndReason.Expired });
    }

    public static void WhatIsSetAbsorbedAndWastedIsLogged()
    {
        using var it = new Screen();
        it.World.Give(it.Imp, it.Names.Pools.Shield, 1);
        it.World.LogOnly(EventKind.BaseChanged, EventKind.Absorbed, EventKind.Overkill);
        it.World.SetBase(it.Imp, it.Names.Stats.MaxHealth, 6);
        it.World.Order(it.Bolt);
        IReadOnlyList<WorldEvent> events = it.World.DrainEvents();
        Expect.Equal(3, events.Count);
        var (set, absorbed) = ((WorldEvent.BaseChanged)events[0], (WorldEvent.Absorbed)events[1]);
        Expect.Equal((it.Imp, it.Names.Stats.MaxHealth, 10m, 6m), (set.Unit, set.Stat, set.From, set.To));
        Expect.Equal((it.Imp, it.Names.Pools.Shield, 1m), (absorbed.Victim, absorbed.Pool, absorbed.Amount));
        var wasted = (WorldEvent.Overkill)events[2];
        Expect.Equal((it.Imp, it.Mage, 3m, it.Bolt.Ability), (wasted.Victim, wasted.Dealer, wasted.Amount, wasted.Ability));
        Expect.That(wasted.Tags.Contains(it.Names.Tags.Fire));
    }

    public static void AFramesTrafficMakesNoGarbage()
    {
        using var it = new Screen();
        (Unit[] units, Point[] places, decimal[] health) = ([it.Mage, it.Imp], new Point[2], new decimal[2]);
        it.World.SetUserValue(it.Imp, 77);
        it.World.SetLogging(Logging.Events);
        it.World.LogCauses();
        (int changes, decimal lost) = (0, 0);
        void Frame(int x)
        {
            (places[0], places[1]) = (new Point(0, 0), new Point(x, 1));
            it.World.SetPlaces(units, places);
            it.World.ReadPlaces(units, places);
            it.World.ReadColumn(units, Column.Pool(it.Names.Pools.Health), health);
            ReadOnlySpan<UnitChange> changed = it.World.ChangedUnits();
            changes += changed[0].Parts == (Changed.Place | Changed.Pools) ? changed.Length : 0;
            while (it.World.TryNextEvent(out EventView next))
            {
                bool isHealth = next.Kind == EventKind.PoolChanged && next.Id<PoolId>() == it.Names.Pools.Health;
                lost += isHealth && next.Origin?.Name == "`on moved` of Imp" && it.World.UserValue(next.Unit) == 77 ? next.Previous - next.Amount : 0;
            }
        }
        Frame(1);
        Frame(2);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Frame(3);
        Expect.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        Expect.Equal((2, 3m, 7m, new Point(3, 1)), (changes, lost, health[1], places[1]));
        Expect.Throws<ArgumentException>(() => it.World.SetPlaces(units, places.AsSpan(1)));
    }

    public static void ValuesCompareAndPrintByTheirParts()
    {
        var (status, dose) = (new StatusId(Bits: 5), new Dose(new StatusId(5)));
        Expect.That(dose == new Dose(status) && dose != (dose with { Stacks = 2 }) && dose.Stacks == 1);
        Expect.That(dose != (dose with { Values = new Dictionary<string, Value>() }));
        Expect.Equal(dose.GetHashCode(), new Dose(status).GetHashCode());
        Expect.Equal("Point { X = 1, Y = 2 } StatusId { Bits = 5 }", $"{new Point(1, 2)} {status}");
    }

    /// <summary>A mage at 0 0 and an imp at 3 0.</summary>
    private sealed class Screen : IDisposable
    {
        public Screen()
        {
            (Names, World) = (new Names(Rules), new World(Rules, seed: 1));
            Unit Make(ArchetypeId archetype, int x) => World.Make(archetype)
                .With(Names.Links.team, World.Make(Names.Archetypes.Side).Finish()).At(new Point(x, 0)).Finish();
            (Mage, Imp) = (Make(Names.Archetypes.Mage, 0), Make(Names.Archetypes.Imp, 3));
        }

        public Bundle Rules { get; } = Scene.Load("screen");
        public Names Names { get; }
        public World World { get; }
        public Unit Mage { get; }
        public Unit Imp { get; }
        public Order Bolt => new Order(Mage, Names.Abilities.Firebolt).At(Imp);

        public void Dispose()
        {
            World.Dispose();
            Rules.Dispose();
        }
    }
}
