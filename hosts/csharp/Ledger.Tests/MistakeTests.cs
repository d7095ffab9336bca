using System.Runtime.CompilerServices;
using static Ledger.Tests.Expect;

namespace Ledger.Tests;

internal static class MistakeTests
{
    public static void BadArgumentsThrowAndChangeNothing()
    {
        using var s = new Scene();
        ulong untouched = s.World.StateHash();
        Fails(LedgerError.Load, "not a Ledger bundle", () => Bundle.Load("stat Aim"u8));
        Fails(LedgerError.UnknownName, "no stat named `Меткость`", () => s.Rules.Stat("Меткость"));
        Fails(LedgerError.ForeignId, "look its name up", () => s.World.Stat(s.Soldier, default));
        Fails(LedgerError.StaleUnit, "unmade", () => s.World.Pool(new Unit(s.Soldier.Bits + 77), s.Health));
        Fails(LedgerError.StaleUnit, "default", () => s.World.SetFact(s.Sight, default(Unit), null, 1));
        Fails(LedgerError.Argument, "77", () => s.World.SetLogging((Logging)77));
        Throws<ArgumentException>(() => s.Rules.Stat("Aim\0ed"));
        Throws<ArgumentNullException>(() => s.World.CopyFrom(null!));
        Throws<ArgumentOutOfRangeException>(() => s.World.Advance(-1));
        Unit[] two = [s.Soldier, s.Soldier];
        Throws<ArgumentException>(
            () => s.World.OrderBatch(new Batch(s.Shot.Ability, two) { Targets = two.AsSpan(1) }, default));
        Throws<ArgumentException>(() => s.World.OrderBatch(new Batch(s.Shot.Ability, two), new Outcome[1]));
        Equal(untouched, s.World.StateHash());
    }

    public static void AWorldOutlivesItsBundleButNotItself()
    {
        var s = new Scene();
        PoolId health = s.Health;
        s.Rules.Dispose();
        Equal(5m, s.World.Pool(s.Trooper, health));
        Throws<ObjectDisposedException>(() => s.Rules.Name(health));
        s.Dispose();
        Throws<ObjectDisposedException>(() => s.World.Pool(s.Trooper, health));
    }

    public static void WhatACallbackThrowsComesOutOfTheCall()
    {
        using var s = new Scene();
        s.World.SetFactCallback(s.Sight, _ => throw new TimeoutException("no map"));
        Equal("no map", Throws<TimeoutException>(() => s.World.Order(s.Shot)).Message);
        s.World.SetFactCallback(s.Sight, query => s.World.Pool(query.To, s.Health));
        Fails(LedgerError.Busy, "middle of a call", () => s.World.Order(s.Shot));
        s.World.SetFactCallback(s.Sight, _ =>
        {
            s.World.Dispose();
            return 1;
        });
        That(s.World.Order(s.Shot).IsDone);
        Throws<ObjectDisposedException>(() => s.World.StateHash());
    }

    public static void ACallbackIsLetGoWithItsLastWorld()
    {
        var s = new Scene();
        WeakReference map = Answer(s);
        World copy = s.World.Clone();
        s.Dispose();
        GC.Collect();
        That(map.IsAlive);
        copy.Dispose();
        GC.Collect();
        That(!map.IsAlive);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference Answer(Scene s)
    {
        decimal[] map = [1];
        s.World.SetFactCallback(s.Sight, _ => map[0]);
        return new WeakReference(map);
    }
}
