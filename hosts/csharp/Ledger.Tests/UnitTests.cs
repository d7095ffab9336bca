using static Ledger.Tests.Expect;

namespace Ledger.Tests;

internal static class UnitTests
{
    public static void ABundleDescribesItself()
    {
        using Bundle rules = Scene.Load("arena");
        Items(["Shoot", "Bomb", "Raise", "Bluff"], rules.All<AbilityId>().Select(rules.Name));
        Items(
            [TargetKind.Enemy, TargetKind.Point, TargetKind.DeadAlly, TargetKind.Itself],
            rules.All<AbilityId>().Select(rules.TargetKind));
        Equal((10, rules.Pool("Health")), (rules.Rate, rules.LifePool));
    }

    public static void UnitsAreMadeReadAndChanged()
    {
        using var s = new Scene();
        (World world, StatId aim, LinkId team) = (s.World, s.Rules.Stat("Aim"), s.Rules.Link("team"));
        world.Reserve(100);
        Unit unit = world.Make(s.Rules.Archetype("Soldier"))
            .With(s.Rules.Stat("MaxHealth"), 12).With(s.Health, 3).Finish();
        Equal((3m, 12m), (world.Pool(unit, s.Health), world.PoolMax(unit, s.Health)));
        That(world.Place(unit) is null && world.Side(unit) is null);
        That(world.Archetype(unit) == s.Rules.Archetype("Soldier"));
        Items([s.Shot.Ability], world.Abilities(unit));

        world.SetBase(unit, aim, 2m / 3);
        Equal(0.6667m, world.Base(unit, aim));
        world.SetBase(unit, aim, decimal.MinValue);
        Equal(-1_000_000_000m, world.Stat(unit, aim));
        world.SetLink(unit, team, s.Aliens);
        world.SetPlace(unit, new Point(0.1m, -2));
        That(world.Link(unit, team) == s.Aliens && world.Side(unit) == s.Aliens);
        That(world.Place(unit) is { X: 0.1m, Y: -2 });

        Items([s.Squad, s.Aliens, s.Soldier, s.Trooper, unit], world.Units());
        world.SetUnitLimit(5);
        Fails(LedgerError.TooManyUnits, "as many", () => s.Make("Trooper", s.Aliens, 0));
        world.Unmake(unit);
        That(!world.Contains(unit) && world.UnitCount == 4);
    }

    public static void StatusesAndCooldownsRunOut()
    {
        using var s = new Scene();
        (World world, StatusId burning, AbilityId bomb) = (s.World, s.Rules.Status("Burning"), s.Rules.Ability("Bomb"));
        var dose = new Dose(burning) { Stacks = 2, Power = 1.5m, Duration = Duration.Ticks(25), Source = s.Soldier };
        world.Apply(s.Trooper, dose);
        Equal(0, world.Advance(20).Count);
        ActiveStatus active = world.Statuses(s.Trooper).Single();
        Equal((burning, 2, 1.5m), (active.Status, active.Stacks, active.Power));
        That(active.Source == s.Soldier && active.Left == Duration.Ticks(5));
        That(world.HasTag(s.Trooper, s.Rules.Tag("Burning")));
        Equal((20L, 3m), (world.Clock, world.Pool(s.Trooper, s.Health)));
        StatPart part = world.ExplainStat(s.Trooper, s.Rules.Stat("Defense"))[1];
        That(part is { Kind: StatPartKind.Add, Amount: -10, Change: -10 } && part.Status == burning);
        world.Remove(s.Trooper, burning);
        Equal(0, world.Stacks(s.Trooper, burning));

        Unit bombardier = s.Make("Bombardier", s.Squad, 0);
        world.Order(new Order(bombardier, bomb).At(s.Trooper));
        world.EndTurn(bombardier);
        Equal(Duration.Turns(1), world.Cooldown(bombardier, bomb));
        world.ResetCooldown(bombardier, bomb);
        Equal(null, world.Cooldown(bombardier, bomb));
    }

    public static void TheUsualEventsArrive()
    {
        using var s = new Scene();
        World world = s.World;
        world.SetLogging(Logging.EventsAndDraws);
        Unit bombardier = s.Make("Bombardier", s.Squad, 0);
        world.Order(new Order(bombardier, s.Rules.Ability("Bomb")).At(new Point(4, 1)));
        world.Deal(s.Trooper, new Damage(9) { Dealer = s.Soldier, Tags = new[] { s.Rules.Tag("Shot") } });
        That(!world.IsAlive(s.Trooper));
        world.Revive(s.Trooper, 5);
        BandId? band = world.Order(s.Shot.WithFacts(new FactAnswer(s.Sight, 1))).Band;
        world.Order(new Order(bombardier, s.Rules.Ability("Bluff")));
        world.Apply(s.Soldier, new Dose(s.Rules.Status("Restless")));
        world.SetStepLimit(50);
        Equal(s.Soldier, world.StartTurn(s.Soldier).First);
        world.EndTurn(s.Soldier);
        world.SetPlace(s.Soldier, null);
        world.Unmake(s.Soldier);

        IReadOnlyList<WorldEvent> events = world.DrainEvents();
        T First<T>() => events.OfType<T>().First();
        Equal(s.Rules.Archetype("Bombardier"), First<WorldEvent.Made>().Archetype);
        That(First<WorldEvent.Ordered>() is { Target: null, Point.Y: 1 } ordered && ordered.Actor == bombardier);
        WorldEvent.Drew die = First<WorldEvent.Drew>();
        WorldEvent.Damaged damaged = First<WorldEvent.Damaged>();
        That(die is { Lowest: 1, Highest: 4 } && damaged.Amount == die.Value && damaged.Dealer == bombardier);
        Items(
            ["Fire", "Shot"],
            events.OfType<WorldEvent.Damaged>().Take(2).SelectMany(own => own.Tags).Select(s.Rules.Name));
        Equal((5m, 5m - die.Value), (First<WorldEvent.PoolChanged>().From, First<WorldEvent.PoolChanged>().To));
        Equal(First<WorldEvent.Applied>().Status, First<WorldEvent.Removed>().Status);
        That(First<WorldEvent.Died>() is { Ability: null } died && died.Killer == s.Soldier);
        Equal(s.Trooper, First<WorldEvent.Revived>().Unit);
        Equal(band, First<WorldEvent.Entered>().Band);
        Equal(Refusal.NotGranted, First<WorldEvent.Skipped>().Outcome.Refusal);
        Items(
            ["TurnStarted", "Overran", "TurnEnded", "Moved", "Unmade"],
            events.TakeLast(5).Select(own => own.GetType().Name));
        Equal(0, world.DrainEvents().Count);
    }
}
