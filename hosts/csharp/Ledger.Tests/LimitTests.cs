using static Ledger.Tests.Expect;
using static Ledger.WorldEvent;

namespace Ledger.Tests;

internal static class LimitTests
{
    public static void AnOverrunNamesItsRule()
    {
        using Bundle rules = Scene.Load("limits");
        using var world = new World(rules, 1);
        Equal(null, world.LastOverrun());
        world.SetWorkLimit(500);
        Equal(Refusal.Overrun, world.Order(Use(world, rules, "Spin")).Refusal);
        Excess? excess = world.LastOverrun();
        That(excess is { Limit: Limit.Work, Most: 500, Line: { File: "", Number: 28 }, Rules.Count: 1 });
        That(excess?.Rules[0] is { Name: "ability Spin", Runs: 1, Queued: 0, Work: > 500, Line.Number: 28 });
        That($"{excess}".Contains("Spin at line 28", StringComparison.Ordinal));
    }

    public static void AWideForecastNamesItsLimitAndLine()
    {
        using Bundle rules = Scene.Load("limits");
        using var world = new World(rules, 1);
        Order order = Use(world, rules, "Gamble");
        world.SetForecastLimits(10, 1_000_000);
        Fails(LedgerError.TooWide, "TooWide", () => world.Forecast(order, Measure.Stat(order.Actor, rules.Stat("Gold"))));
        That(world.LastTooWide() is { Limit: Limit.ForecastStates, Most: 10, Line.Number: 33, Advice.Length: > 0 });
    }

    public static void DetailsTellWhy()
    {
        using Bundle rules = Scene.Load("limits");
        using var world = new World(rules, 1);
        world.SetLogging(Logging.Details);
        world.Order(Use(world, rules, "Hoard"));
        IReadOnlyList<WorldEvent> events = world.DrainEvents();
        T Only<T>() => events.OfType<T>().Single();
        Equal(Duration.Turns(2), Only<CooldownStarted>().Left);
        That(Only<Capped>() is { Wanted: 2_000_000_000, Kept: 1_000_000_000, Line.Number: 17 });
        Equal(Duration.Ticks(3), Only<Lasts>().Left);
        That(Only<StacksLost>() is { From: 3, To: 2 });
        That(Only<DamageStopped>() is { Amount: 4, By: StopReason.Immune, Tags.Count: 1 });
        Equal(rules.Status("Burning"), Only<StatusStopped>().Status);
        That(Only<TriggerDropped>() is { Rule: "`on damaged` of Miser", Line.Number: 38, Reason: DropReason.Repeats });
        Equal(rules.Ability("Rest"), Only<OrderDropped>().Ability);
        Equal(1, world.CappedCount);
    }

    public static void TimePassesInSlicesAndRollsBack()
    {
        using Bundle rules = Scene.Load("limits");
        using var world = new World(rules, 1);
        world.Make(rules.Archetype("Miser")).Finish();
        using World snapshot = world.Clone();
        world.Advance(2);
        ulong whole = world.StateHash();
        world.RollBack(snapshot);
        That(world.AdvanceWithin(2, 1) is { IsDone: false, TicksLeft: 0, Work: > 0 } && world.IsMidTick);
        That(world.AdvanceWithin(0, 1) is { IsDone: true, Overruns.Count: 0 } && world.StateHash() == whole);

        using var other = new Scene();
        Fails(LedgerError.OtherRules, "other rules", () => other.World.RollBack(snapshot));
    }

    private static Order Use(World world, Bundle rules, string ability) =>
        new(world.Make(rules.Archetype("Miser")).Finish(), rules.Ability(ability));
}
