using static Ledger.Tests.Expect;

namespace Ledger.Tests;

internal static class TextTests
{
    public static void ATextShowsItsNumbersInAnyLanguage()
    {
        using Bundle rules = Scene.Load("texts");
        using var french = new Translation(File.ReadAllBytes(Path.Combine(Scene.Folder, "texts.po")));
        Fails(LedgerError.Load, "line 2: this has `{b}`", () => _ = new Translation("msgid \"{a}\"\nmsgstr \"{b}\""u8));
        (AbilityId bolt, StatusId rage) = (rules.Ability("Bolt"), rules.Status("Rage"));
        Items(["Storm Bolt", "Éclair", null], [rules.Title(bolt), rules.Title(bolt, french), rules.Title(rage)]);
        That(rules.Notes(bolt)["icon"].Text == "bolt.png" && rules.Notes(bolt)["volume"] is { Text: null, Number: 0.5m });

        using var world = new World(rules, 0);
        Unit mage = world.Make(rules.Archetype("Mage")).Finish();
        var order = new Order(mage, bolt);
        Equal("trop faible", rules.Reason(world.Order(order), french));
        world.Apply(mage, new Dose(rage));
        FilledText text = world.Text(order, french)!;
        Equal("En 2 coups, inflige 5.", text.ToString());
        Items([false, false, false, true, false], text.Pieces.Select(piece => piece.IsModified));
        That(text.Pieces[3] is { Shown: "5", Source: "holder.Might * charge", Value: 5, Unmodified: 3 });
        Equal("Has 5 might.", world.Text(mage)?.ToString());
        Equal("Burns at 0.", world.Text(mage, rage)?.ToString());
        That(world.CopyText(mage, 0) is not null && world.CopyText(mage, 1) is null);
    }

    public static void AModBuildsOnABundleAndASaveOutlivesIt()
    {
        static Build With(ReadOnlySpan<byte> mod) => new Compiler()
            .WithFile("mods/imps/imps.ledger", mod)
            .WithMod("mods/imps/imps.ledger")
            .Compile(Path.Combine(Scene.Folder, "moddable.lbc"));
        Build broken = With("archetype Imp from Maje"u8);
        That(broken is { Succeeded: false, Files.Count: 2, Diagnostics: [{ IsError: true, Line: 1, Column: 20 }] });
        Fails(LedgerError.Load, "no such file", () => new Compiler().Compile("missing.ledger"));

        using Bundle modded = Bundle.Load(With("archetype Imp from Mage\nrenamed archetype Drone to Imp"u8).Bytes.Span);
        using Bundle old = Scene.Load("old"), plain = Scene.Load("texts");
        using var world = new World(old, 0);
        Unit imp = world.Make(old.Archetype("Drone")).Finish();
        Items([(Kind.Archetype, "Drone", "Imp")], world.Reload(modded).Renamed);
        using World loaded = World.LoadDropping(plain, world.Save(), out Patch patch);
        Items([(imp, "Imp")], patch.DroppedUnits);
    }
}
