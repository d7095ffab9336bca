using static Ledger.Tests.Expect;
using static Ledger.WorldEvent;
using Values = System.Collections.Generic.Dictionary<string, Ledger.Value>;

namespace Ledger.Tests;

// Copies with values, auras, declared events, cancelled orders and casts.
internal static class SpellTests
{
    public static void ACancelledOrderIsNeitherDoneNorRefused()
    {
        using var c = new Chapel();
        c.World.Apply(c.Priest, c.Dose("Silenced"));
        Outcome outcome = c.World.Order(c.Meteor);
        That(outcome is { IsCancelled: true, IsDone: false, IsRefused: false, Refusal: Refusal.Cancelled, Band: null });
        Equal(7m, c.World.Pool(c.Priest, c.Rules.Pool("Mana")));
        Items([(c.Priest, c.Meteor.Ability)], c.Logged<Cancelled>().Select(own => (own.Actor, own.Ability)));

        var outcomes = new Outcome[3];
        var batch = new Batch(c.Meteor.Ability, [c.Priest, c.Captain, c.Side]) { Targets = [c.Side, c.Priest, c.Side] };
        c.World.OrderBatch(batch, outcomes);
        That(outcomes is [{ IsCancelled: true }, { IsDone: true, IsRefused: false }, { IsRefused: true }]);
    }

    public static void AnEventIsRaisedWithValues()
    {
        using var c = new Chapel();
        EventId healed = c.Rules.Event("Healed");
        Items([healed], c.Rules.All<EventId>());
        Items(new Values { ["amount"] = 0, ["healer"] = (Unit?)null, ["spot"] = (Point?)null }.ToArray(),
            c.Rules.Values(healed));
        var given = new Values { ["spot"] = new Point(1, 2), ["amount"] = 9, ["healer"] = c.Captain };
        var left = c.World.Raise(c.Priest, new Occurrence(healed) { Values = given, Raiser = c.Side })!;
        Equal((4.5m, c.Captain, new Point(1, 2)), (left["amount"].Number, left["healer"].Unit, left["spot"].Place));
        Throws<InvalidOperationException>(() => _ = left["healer"].Number);
        Equal("9", $"{given["amount"]}");

        c.World.Apply(c.Priest, c.Dose("Silenced"));
        Equal(null, c.World.Raise(c.Priest, new Occurrence(healed)));
        Raised raised = c.Logged<Raised>().Single();
        Equal((c.Priest, healed, c.Side), (raised.Unit, raised.Event, raised.Raiser));
        Items(left.ToArray(), raised.Values);
    }

    public static void CopiesKeepTheirOwnValuesAndSources()
    {
        using var c = new Chapel();
        Dose ward = c.Dose("Ward");
        Items(["absorb", "guard", "anchor"], c.Rules.Values(ward.Status).Keys);
        c.World.Apply(c.Priest, ward);
        var values = new Values { ["guard"] = c.Side, ["absorb"] = 5 };
        c.World.Apply(c.Priest, ward with { Power = 2, Source = c.Captain, Values = values });
        StatusCopy[] copies = c.World.Copies(c.Priest);
        That(copies is [{ IsInForce: false, Source: null }, { IsInForce: true, Stacks: 1, Power: 2, Left.Count: 6 }]);
        Equal((ward.Status, c.Captain), (copies[1].Status, copies[1].Source));
        Items([5, c.Side, (Point?)null], copies[1].Values.Values);
        Equal(0, copies[0].Values["absorb"].Number);
        Equal(2, c.World.Statuses(c.Priest).Single().Power);
        c.World.Remove(c.Priest, ward.Status);
        Items([null, c.Captain], c.Logged<Removed>().Select(own => own.Source));
    }

    public static void WrongValuesChangeNothing()
    {
        using var c = new Chapel();
        using var other = new Scene();
        Unit gone = c.World.Make(c.Rules.Archetype("Side")).Finish();
        c.World.Unmake(gone);
        ulong untouched = c.World.StateHash();
        void Ward(string name, Value value) =>
            c.World.Apply(c.Priest, c.Dose("Ward") with { Values = new Values { [name] = value } });
        var heal = new Occurrence(c.Rules.Event("Healed"));
        Fails(LedgerError.UnknownValue, "no value `absorbs`", () => Ward("absorbs", 1));
        Fails(LedgerError.UnknownValue, "`guard` of that type", () => Ward("guard", 1));
        Fails(LedgerError.StaleUnit, "unmade", () => Ward("guard", gone));
        Fails(LedgerError.StaleUnit, "default Unit", () => Ward("guard", default(Unit)));
        Throws<ArgumentException>(() => Ward("absorb\0", 1));
        Fails(LedgerError.StaleUnit, "unmade", () => c.World.Raise(c.Priest, heal with { Raiser = gone }));
        Fails(LedgerError.ForeignId, "is 0", () => c.World.Raise(c.Priest, default));
        Fails(LedgerError.ForeignId, "another bundle", () => other.World.Raise(other.Trooper, heal));
        Fails(LedgerError.StaleUnit, "unmade", () => c.World.Copies(gone));
        Fails(LedgerError.UnknownName, "no event named", () => c.Rules.Event("Ward"));
        Throws<ArgumentOutOfRangeException>(() => c.World.SetForecastHorizon(-1));
        Equal(untouched, c.World.StateHash());
    }

    public static void ACastIsForecastAndWaits()
    {
        using var c = new Chapel();
        Measure health = Measure.Pool(c.Captain, c.Rules.Pool("Health"));
        Equal("50", $"{c.World.Forecast(c.Meteor, health).Mean}");
        c.World.SetForecastHorizon(5);
        Equal("40", $"{c.World.Forecast(c.Meteor, health).Mean}");

        c.World.Order(c.Meteor);
        WaitingBlock cast = c.World.Waiting().Single();
        Equal((c.Priest, c.Rules.Status("Chanting"), Duration.Ticks(2)), (cast.Holder, cast.Status, cast.Left));
        c.World.Advance(2);
        WaitingBlock fall = c.World.Waiting().Single();
        That(fall is { Status: null, Rule.Line.Number: 43 });
        That(fall.Rule.Name.Contains("Meteor", StringComparison.Ordinal));
        Items([(c.Priest, fall.Rule.Name, fall.Rule.Line, Duration.Ticks(3))],
            c.Logged<Scheduled>().Select(own => (own.Holder, own.Rule, own.Line, own.Left)));
    }

    public static void AStatNamesItsAurasAndConditions()
    {
        using var c = new Chapel();
        c.World.SetPlace(c.Captain, new Point(1, 0));
        c.World.Apply(c.Priest, c.Dose("Rooted"));
        StatPart armor = c.World.ExplainStat(c.Priest, c.Rules.Stat("Armor"))[1];
        That(armor is { Rule.Line.Number: 20, Aura.Line.Number: 56, Condition: null, Over: null, Copy: 0 });
        Equal(c.Captain, armor.Source);
        StatPart[] speed = c.World.ExplainStat(c.Priest, c.Rules.Stat("Speed"));
        That(speed is [{ Rule: null, Copy: null }, { Over: 3, Change: -2 }, { Kind: StatPartKind.Fix, Copy: 1 }]);
        That(speed[2].Condition!.Value.Name.Contains("holder.Health > 10", StringComparison.Ordinal));
    }

    public static void APlaceOrALinkRunsRulesLikeAnyChange()
    {
        using var c = new Chapel();
        (FactId spikes, LinkId team) = (c.Rules.Fact("Spikes"), c.Rules.Link("team"));
        c.World.SetFact(spikes, null, null, 40);
        c.World.SetStepLimit(10);
        Fails(LedgerError.Overrun, "undone", () => c.World.SetPlace(c.Captain, new Point(1, 0)));
        Equal(new Point(9, 0), c.World.Place(c.Captain));
        c.World.SetLink(c.Captain, team, null);
        c.World.SetPlace(c.Captain, new Point(1, 0));
        Fails(LedgerError.Overrun, "undone", () => c.World.SetLink(c.Captain, team, c.Side));

        c.World.SetFact(spikes, null, null, 2);
        c.World.SetFactCallback(spikes, _ => c.World.Clock);
        Fails(LedgerError.Busy, "middle of a call", () => c.World.SetLink(c.Captain, team, c.Side));
        Equal(48m, c.World.Pool(c.Priest, c.Rules.Pool("Health")));
        Equal(c.Captain, c.Logged<Applied>().Single().Source);
    }

    public static void AReloadTellsOfDroppedCopiesAndBlocks()
    {
        using var c = new Chapel();
        using Bundle plain = Scene.Load("plain");
        c.World.Apply(c.Priest, c.Dose("Ward"));
        c.World.Apply(c.Priest, c.Dose("Ward") with { Source = c.Captain });
        c.World.Order(c.Meteor);
        c.World.Advance(2);
        Patch patch = c.World.Reload(plain);
        Items([(c.Priest, "Ward")], patch.DroppedCopies);
        Items([(c.Priest, "Meteor", 2)], patch.DroppedBlocks);
    }

    /// <summary>The priest stands at 0 0, out of reach of the aura of the captain at 9 0.</summary>
    private sealed class Chapel : IDisposable
    {
        public Chapel()
        {
            World = new World(Rules, 1);
            Side = World.Make(Rules.Archetype("Side")).Finish();
            Unit Enlist(string archetype, int x) =>
                World.Make(Rules.Archetype(archetype)).With(Rules.Link("team"), Side).At(new Point(x, 0)).Finish();
            (Priest, Captain) = (Enlist("Priest", 0), Enlist("Captain", 9));
            World.SetLogging(Logging.Details);
        }

        public Bundle Rules { get; } = Scene.Load("spells");

        public World World { get; }

        public Unit Side { get; }

        public Unit Priest { get; }

        public Unit Captain { get; }

        public Order Meteor => new Order(Priest, Rules.Ability("Meteor")).At(Captain);

        public Dose Dose(string status) => new(Rules.Status(status));

        public IEnumerable<T> Logged<T>() => World.DrainEvents().OfType<T>();

        public void Dispose()
        {
            World.Dispose();
            Rules.Dispose();
        }
    }
}
