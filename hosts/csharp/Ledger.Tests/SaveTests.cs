using static Ledger.Tests.Expect;

namespace Ledger.Tests;

internal static class SaveTests
{
    public static void ASaveAndARollbackRepeatTheDraws()
    {
        using var s = new Scene();
        s.World.SetFact(s.Sight, null, null, 1);
        byte[] save = s.World.Save();
        using World snapshot = s.World.Clone(), loaded = World.Load(s.Rules, save, out Patch patch);
        That(patch.IsEmpty);
        Outcome outcome = s.World.Order(s.Shot);
        Equal(outcome, loaded.Order(s.Shot));
        That(loaded.StateHash() == s.World.StateHash() && snapshot.StateHash() != s.World.StateHash());
        s.World.CopyFrom(snapshot);
        Equal(outcome, s.World.Order(s.Shot));
        loaded.Reseed(8);
        That(loaded.StateHash() != s.World.StateHash());

        save[^1] ^= 1;
        Fails(LedgerError.Load, "checksum", () => World.Load(s.Rules, save, out _));
    }

    public static void ADiffNamesTheField()
    {
        using Scene a = new(), b = new();
        Equal(null, a.World.Diff(b.World));
        a.World.SetPool(a.Trooper, a.Health, 4);
        b.World.SetPool(b.Trooper, b.Health, 1);
        Difference? difference = a.World.Diff(b.World);
        That(difference is { Field: "Health", Value: "4", OtherValue: "1" } && difference.Unit == a.Trooper);
    }

    public static void ALiveWorldMovesToNewRules()
    {
        using Bundle before = Scene.Load("old"), after = Scene.Load("new");
        using var world = new World(before, 0);
        Unit scout = world.Make(before.Archetype("Scout")).Finish();
        Unit drone = world.Make(before.Archetype("Drone")).Finish();
        Fails(LedgerError.MissingArchetype, "Drone", () => world.Reload(after));
        world.Unmake(drone);
        Patch patch = world.Reload(after);
        Items([(Kind.Stat, "Zeal")], patch.Added);
        Items([(Kind.Stat, "Luck"), (Kind.Archetype, "Drone")], patch.Dropped);
        That(patch.RateChange == (10, 20) && patch.ToString().Contains("Zeal", StringComparison.Ordinal));
        Fails(LedgerError.ForeignId, "another bundle", () => world.Stat(scout, before.Stat("Aim")));
        using Bundle running = world.GetBundle();
        Equal(70m, world.Stat(scout, running.Stat("Aim")));
    }
}
