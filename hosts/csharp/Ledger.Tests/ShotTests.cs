using static Ledger.Tests.Expect;

namespace Ledger.Tests;

/// <summary>The values of the reference shot's plays.</summary>
internal static class ShotTests
{
    public static void InTheOpenItHitsThreeTimesInFour()
    {
        using var s = new Scene(Scene.Load("odds"));
        Outcome blind = s.World.Order(s.Shot);
        Equal(Refusal.Requirement, blind.Refusal);
        Equal("no line of sight", s.Rules.Reason(blind));
        Equal(blind, s.World.Forecast(s.Shot).Outcome);

        s.World.SetFact(s.Sight, s.Soldier, s.Trooper, 1);
        Equal((0.75m, 0.10m, 0.15m), (s.OddsOf("Hit"), s.OddsOf("Graze"), s.OddsOf("Miss")));
    }

    public static void RangeAndCoverLowerTheOdds()
    {
        using var s = new Scene(Scene.Load("odds"));
        s.World.SetPlace(s.Trooper, new Point(7, 0));
        s.World.SetFact(s.Sight, s.Soldier, s.Trooper, 1);
        s.World.SetFact(s.Cover, s.Soldier, s.Trooper, 1);
        Equal((0.43m, 0.47m), (s.OddsOf("Hit"), s.OddsOf("Miss")));
        TableExplanation table = s.World.Explain(s.Shot).Tables.Single();
        Equal(100, table.OutOf);
        Items([43m, 53m, null], table.Bands.Select(band => band.Bound));
        Items([75m, 0m, -20m, -12m], table.Bands[0].Terms.Select(term => term.Value));
        Equal("holder.Aim", table.Bands[0].Terms[0].Text);

        s.World.SetFact(s.Cover, s.Soldier, s.Trooper, 2);
        Equal(0.23m, s.OddsOf("Hit"));
    }

    public static void ASureHitDealsFourAndSpendsTheAction()
    {
        using var s = new Scene(Scene.Load("odds"));
        Unit dummy = s.Make("Dummy", s.Aliens, 3);
        s.World.SetFact(s.Sight, s.Soldier, dummy, 1);
        Outcome outcome = s.World.Order(s.Shot.At(dummy));
        That(outcome.IsDone && outcome.Band == s.Rules.Band("Hit") && s.Rules.Reason(outcome) is null);
        Items([s.Rules.Band("Hit")], s.World.LastBands());
        Equal((16m, 0m), (s.World.Pool(dummy, s.Health), s.World.Pool(s.Soldier, s.Rules.Pool("Actions"))));
        Equal(Refusal.CannotAfford, s.World.Order(s.Shot.At(dummy)).Refusal);
    }
}
