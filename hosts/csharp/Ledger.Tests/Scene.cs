namespace Ledger.Tests;

/// <summary>A soldier at 0 0 and a trooper at 4 0. Nobody can see anybody yet.</summary>
internal sealed class Scene : IDisposable
{
    public Scene(Bundle? rules = null)
    {
        Rules = rules ?? Load("arena");
        World = new World(Rules, seed: 7);
        Squad = World.Make(Rules.Archetype("Side")).Finish();
        Aliens = World.Make(Rules.Archetype("Side")).Finish();
        Soldier = Make("Soldier", Squad, 0);
        Trooper = Make("Trooper", Aliens, 4);
    }

    public static string Folder { get; set; } = "";

    public Bundle Rules { get; }
    public World World { get; }
    public Unit Squad { get; }
    public Unit Aliens { get; }
    public Unit Soldier { get; }
    public Unit Trooper { get; }
    public Order Shot => new Order(Soldier, Rules.Ability("Shoot")).At(Trooper);
    public PoolId Health => Rules.Pool("Health");
    public FactId Sight => Rules.Fact("Sight");
    public FactId Cover => Rules.Fact("Cover");

    public static Bundle Load(string name) => Bundle.Load(File.ReadAllBytes(Path.Combine(Folder, name + ".lbc")));

    public Unit Make(string archetype, Unit side, int x) =>
        World.Make(Rules.Archetype(archetype)).With(Rules.Link("team"), side).At(new Point(x, 0)).Finish();

    public decimal OddsOf(string band) => World.Forecast(Shot)[Rules.Band(band)].ToDecimal();

    public void Dispose()
    {
        World.Dispose();
        Rules.Dispose();
    }
}
