using static Ledger.Tests.Expect;

namespace Ledger.Tests;

internal static class OrderTests
{
    public static void AnOrderWinsOverACallbackAndThatOverTheTable()
    {
        using var s = new Scene();
        s.World.SetFact(s.Sight, null, null, 1);
        s.World.SetFact(s.Cover, null, s.Trooper, 1);
        s.World.SetFactCallback(s.Cover, query => query.ToPlace?.X > 5 && query.From == s.Soldier ? 2 : null);
        GC.Collect();
        Equal(0.55m, s.OddsOf("Hit"));
        s.World.SetPlace(s.Trooper, new Point(7, 0));
        Equal(0.23m, s.OddsOf("Hit"));
        Equal(0.63, s.World.Odds(s.Shot.WithFacts(new FactAnswer(s.Cover, 0)), s.Rules.Band("Hit")).Value);
        s.World.ClearFact(s.Cover);
        Equal(0m, s.World.Fact(s.Cover, s.Soldier, s.Trooper));
    }

    public static void ChoicesCarryTheirRefusals()
    {
        using var s = new Scene();
        Unit[] far = Enumerable.Range(10, 20).Select(x => s.Make("Trooper", s.Aliens, x)).ToArray();
        s.World.SetFact(s.Sight, s.Soldier, null, 1);
        Choice[] choices = s.World.Choices(s.Soldier);
        Items([s.Trooper, .. far], choices.Select(choice => choice.Order.Target.GetValueOrDefault()));
        That(choices[0].Outcome.IsDone && s.World.CheckOrder(choices[0].Order).IsDone);
        Equal(Refusal.OutOfRange, choices[20].Outcome.Refusal);
    }

    public static void ABatchGivesWhatSingleOrdersGive()
    {
        using Bundle plain = Scene.Load("arena");
        using var s = new Scene(plain.Accelerate(Warmup.Ahead));
        Unit[] actors = Enumerable.Range(0, 50).Select(i => s.Make("Soldier", s.Squad, i % 3)).ToArray();
        Unit[] targets = actors.Select(_ => s.Make("Trooper", s.Aliens, 5)).ToArray();
        decimal[] sight = actors.Select((_, i) => i % 5 == 0 ? 0m : 1m).ToArray();
        decimal[] cover = actors.Select((_, i) => i % 2m).ToArray();
        using World single = World.Load(plain, s.World.Save(), out _);
        var batch = new Batch(s.Shot.Ability, actors)
        {
            Targets = targets,
            Facts = new FactColumn[] { new(s.Sight, sight), new(s.Cover, cover) },
        };

        var odds = new Odds[actors.Length];
        s.World.OddsBatch(batch, s.Rules.Band("Hit"), odds);
        Equal((Refusal.Requirement, 0.55, 0.75), (odds[0].Outcome.Refusal, odds[1].Value, odds[2].Value));

        var outcomes = new Outcome[actors.Length];
        s.World.OrderBatch(batch, outcomes);
        Order Nth(int i) => new Order(actors[i], s.Shot.Ability).At(targets[i])
            .WithFacts(new(s.Sight, sight[i]), new(s.Cover, cover[i]));
        Items(outcomes, actors.Select((_, i) => single.Order(Nth(i))).ToArray());
        Equal(40, outcomes.Count(outcome => outcome.IsDone));
        Equal(single.StateHash(), s.World.StateHash());
    }

    public static void ABatchMayAimAtPoints()
    {
        using var s = new Scene();
        Unit bombardier = s.Make("Bombardier", s.Squad, 0);
        Span<Outcome> outcomes = stackalloc Outcome[2];
        Point[] points = [new(9, 0), new(4.5m, 0)];
        s.World.OrderBatch(new Batch(s.Rules.Ability("Bomb"), [bombardier, bombardier]) { Points = points }, outcomes);
        Equal((Refusal.OutOfRange, Refusal.None), (outcomes[0].Refusal, outcomes[1].Refusal));
    }

    public static void WarmOrdersMakeNoGarbage()
    {
        using var s = new Scene();
        (Order shot, BandId hit, Unit[] actors) = (s.Shot, s.Rules.Band("Hit"), [s.Soldier]);
        long Garbage()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            s.World.Odds(shot, hit);
            s.World.Order(shot);
            s.World.OrderBatch(new Batch(shot.Ability, actors), default);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Garbage();
        Equal(0, Garbage());
    }

    public static void MeasuresHaveDistributions()
    {
        using var s = new Scene();
        s.World.SetFact(s.Sight, null, null, 1);
        s.World.SetPool(s.Trooper, s.Health, 4);
        Measure health = Measure.Pool(s.Trooper, s.Health);
        Distribution left = s.World.Forecast(s.Shot, health);
        Items([(0m, "3/4"), (2m, "1/10"), (4m, "3/20")], left.Values.Select(own => (own.Value, own.Odds.ToString())));
        Equal((0.8m, 0.25), (left.Mean.ToDecimal(), left.Odds.ToDouble()));

        Order bomb = new Order(s.Make("Bombardier", s.Squad, 0), s.Rules.Ability("Bomb")).At(new Point(4, 0));
        Equal("1/4", s.World.Forecast(bomb, Measure.Dead(s.Trooper)).Odds.ToString());
        Equal("3/4", s.World.Forecast(bomb, Measure.Stacks(s.Trooper, s.Rules.Status("Burning"))).Odds.ToString());
        Equal(-3.75m, s.World.Forecast(bomb, Measure.Stat(s.Trooper, s.Rules.Stat("Defense"))).Mean.ToDecimal());
        Equal("1/10", s.World.Forecast(s.Shot, Measure.Entered(s.Rules.Band("Graze"))).Odds.ToString());

        That(s.World.ForecastBounds(bomb, health) is { Low: 0.75, IsExact: true });
        s.World.SetForecastLimits(1, 1);
        That(s.World.ForecastBounds(bomb, health) is { Low: 0, High: 1, IsExact: false });
        Fails(LedgerError.TooWide, "TooWide", () => s.World.Forecast(bomb, health));
        Estimate estimate = s.World.Sample(bomb, health, trials: 2000, seed: 1);
        That(estimate.Trials == 2000 && estimate.Margin < 0.1 && Math.Abs(estimate.Mean - 1.5) < 0.1);
    }
}
