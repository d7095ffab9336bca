namespace Ledger.Tests;

internal static class CardTests
{
    public static void ThingsMoveBetweenZonesAndLendTheirRules()
    {
        using var t = new Table();
        (ZoneId gear, ZoneId pile) = (t.Rules.Zone("Gear"), t.Rules.Zone("Pile"));
        Unit ring = t.World.Make(t.Rules.Archetype("Ring")).OwnedBy(t.Hero, gear).Finish();
        Expect.That(t.Rules.IsThing(t.World.Archetype(ring)) && t.World.Things().Length == 15);
        Expect.Equal(ring, t.World.ExplainStat(t.Hero, t.Rules.Stat("Might"))[1].Thing);

        t.World.SetLogging(Logging.Events);
        Expect.Equal(Refusal.NotGranted, t.World.Order(t.Play("Jab").At(t.Foe).WithThis(t.Hand[2])).Refusal);
        Expect.That(t.World.Order(t.Play("Jab").At(t.Foe).WithThis(t.Hand[1])).IsDone);
        WorldEvent.Put put = t.World.DrainEvents().OfType<WorldEvent.Put>().Single();
        Expect.That(put.Thing == t.Hand[1] && put.Owner == t.Hero && put.Zone == pile);
        Expect.That(put.FromOwner == t.Hero && put.FromZone == t.Rules.Zone("Hand"));

        t.World.Put(ring, t.Hero, pile, isFirst: true);
        Expect.Items([ring, t.Hand[1]], t.World.Zone(t.Hero, pile));
        t.World.SetOwner(ring, t.Foe);
        Expect.That(t.World.Owner(ring) == t.Foe && t.World.ZoneOf(ring) is null);
    }

    public static void AnOrderAsksUntilItHasItsAnswers()
    {
        using var t = new Table();
        t.World.SetLogging(Logging.Events);
        Order draw = t.Play("Draw").Asking();
        Expect.That(t.World.Order(draw) is { IsAsked: true, IsRefused: false });
        Question shed = t.World.Question();
        Expect.That(shed.Name == t.Rules.Question("shed") && shed.Of == t.Hero && shed.Candidates.Count == 4);
        Expect.That(shed.Events[^1] is WorldEvent.Put);

        draw = draw.Answering(shed.Candidates[3]);
        Expect.That(t.World.Order(draw).IsAsked && t.World.Question().Default.Value.Condition);
        var rest = new Answer(t.Rules.Question("rest"), false);
        Expect.That(t.World.Order(draw.Answering(rest).Answering(rest)).IsDone);
        Expect.Items([rest.Question], t.World.UnusedAnswers());
        Expect.Equal(shed.Candidates[3].Value.Unit, t.World.Zone(t.Hero, t.Rules.Zone("Pile")).Single());

        Order surge = new Order(t.Foe, t.Rules.Ability("Surge")).Asking();
        Expect.That(t.World.Order(surge).IsAsked && t.World.Question().Numbers == (2, 4));
        Expect.Equal(Refusal.BadChoice, t.World.Order(surge.Answering(new(t.Rules.Question("spent"), 9))).Refusal);
    }

    public static void OptionsHaveEachCardCellAndAnswer()
    {
        using var t = new Table();
        Offer[] options = t.World.Options(t.Hero);
        Expect.That(options.Length == 15 && options[1].Order.Point == new Point(-1, -1));
        Expect.That(options[11].Order.This == t.Hand[1] && options[11].Order.Target == t.Foe);
        Expect.Equal(Refusal.CannotAfford, options[14].Outcome.Refusal);
        Measure might = Measure.Stat(t.Hero, t.Rules.Stat("Might"));
        Expect.Equal(3m, t.World.Forecast(options[13].Order, might).Mean.ToDecimal());
        Measure jabs = Measure.Zone(t.Hero, t.Rules.Zone("Deck"), t.Rules.Archetype("Jab"));
        Expect.Equal(0.75m, t.World.Forecast(t.Play("Draw"), jabs).Mean.ToDecimal());
        Measure kept = Measure.Contains(t.Hero, t.Rules.Zone("Hand"), t.Hand[0]);
        Expect.Equal(0m, t.World.Forecast(t.Play("Draw"), kept).Mean.ToDecimal());
    }

    public static void OpponentsPlayForTheirGoals()
    {
        using var t = new Table();
        Expect.That(t.World.Choose(t.Hero, Opponent.Best(), 0)?.Order.Target == t.Foe);
        Measure might = Measure.Stat(t.Hero, t.Rules.Stat("Might"));
        Expect.That(t.World.Choose(t.Hero, Opponent.Best() with { Goal = [(might, -1m)] }, 0) is null);
        Opponent search = Opponent.Search(30) with { Rounds = 0, TurnOrder = [t.Foe, t.Hero] };
        Expect.That(t.World.Choose(t.Hero, search, 0) is not null);
        Expect.Fails(LedgerError.Argument, "budget", () => t.World.Choose(t.Hero, Opponent.Search(0), 0));
    }

    public static void MapsAndCallbacksAnswerAboutPlaces()
    {
        using var t = new Table();
        (FactId sight, FactId cover) = (t.Rules.Fact("Sight"), t.Rules.Fact("Cover"));
        Expect.Fails(LedgerError.Argument, "row 2, column 2", () => new Map("..\n.\t.").Dispose());
        using (var map = new Map(".#.\r\n.\r\n"))
        {
            Expect.That(map is { Width: 3, Height: 2 } && map.Cell(1, 0) == "#" && map.Cell(3, 0) is null);
            t.World.SetMapFact(sight, map.Sight("#"));
            t.World.SetMapFact(cover, map.Ground(("o#", 1)));
        }
        Expect.Equal(0m, t.World.FactAt(sight, new Point(0, 0), new Point(2, 0)));
        Expect.Equal(1m, t.World.FactAt(sight, new Point(0, 1), new Point(2, 1)));
        Expect.Equal(Refusal.Requirement, t.World.Order(t.Play("Step").At(new Point(1, 0))).Refusal);
        t.World.SetPlaceCallback(cover, query => query.FromUnit == t.Hero && query.ToUnit is null ? 0 : 1);
        Expect.That(t.World.Order(t.Play("Step").At(new Point(1, 0))).IsDone);
    }

    /// <summary>The hero stands at 0 0 with Jab, Jab and Surge in its hand.</summary>
    private sealed class Table : IDisposable
    {
        public Table()
        {
            World = new World(Rules, seed: 1);
            (Hero, Foe) = (Enlist(), Enlist());
            Hand = World.Zone(Hero, Rules.Zone("Hand"));
        }

        public Bundle Rules { get; } = Scene.Load("cards");
        public World World { get; }
        public Unit Hero { get; }
        public Unit Foe { get; }
        public Unit[] Hand { get; }

        public Order Play(string ability) => new(Hero, Rules.Ability(ability));

        public void Dispose()
        {
            World.Dispose();
            Rules.Dispose();
        }

        private Unit Enlist()
        {
            Unit side = World.Make(Rules.Archetype("Side")).Finish();
            return World.Make(Rules.Archetype("Hero")).With(Rules.Link("team"), side).At(new Point(0, 0)).Finish();
        }
    }
}
