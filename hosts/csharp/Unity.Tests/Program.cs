using System;
using System.IO;
using System.Linq;
using UnityEditor.AssetImporters;

namespace Ledger.Unity
{
    /// <summary>Imports files in a folder that is laid out as a Unity project, and fires the shot with one.</summary>
    internal static class Program
    {
        private static void Main(string[] arguments)
        {
            string odds = File.ReadAllText(arguments[0]), project = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
            Directory.CreateDirectory(Path.Combine(project, "Assets", "Parts"));
            Directory.SetCurrentDirectory(project);
            try
            {
                FireShot((LedgerRules)Import("Assets/odds.ledger", odds).mainObject);
                ImportPartsAndMistakes();
            }
            finally
            {
                Directory.Delete(project, true);
            }
            Console.WriteLine("Unity: the importer passes, against mocks");
        }

        private static AssetImportContext Import(string path, string text)
        {
            File.WriteAllText(path, text);
            var context = new AssetImportContext { assetPath = path };
            new LedgerImporter().OnImportAsset(context);
            return context;
        }

        private static void Expect(bool holds, string claim)
        {
            if (!holds)
            {
                throw new InvalidOperationException($"FAILED: {claim}");
            }
        }

        private static void FireShot(LedgerRules asset)
        {
            using Bundle rules = asset.Load();
            using var world = new World(rules, seed: 1);
            Unit Enlist(string archetype, int x)
            {
                Unit side = world.Make(rules.Archetype("Side")).Finish();
                return world.Make(rules.Archetype(archetype)).With(rules.Link("team"), side).At(new Point(x, 0)).Finish();
            }
            Unit soldier = Enlist("Soldier", 0), trooper = Enlist("Trooper", 7);
            world.SetFact(rules.Fact("Sight"), soldier, trooper, 1);
            world.SetFact(rules.Fact("Cover"), soldier, trooper, 1);
            world.Order(new Order(soldier, rules.Ability("Shoot")).At(trooper));
            Expect(world.Pool(trooper, rules.Pool("Health")) == 1, "the shot hits");
        }

        private static void ImportPartsAndMistakes()
        {
            const string Whole = "stat Aim\ninclude \"Parts/../Parts/part.ledger\"\n", Part = "Assets/Parts/part.ledger";
            AssetImportContext whole = Import("Assets/whole.ledger", Whole);
            Expect(whole.Errors.Count > 0 && whole.Dependencies.Contains(Part), "a missing part is an error, and is waited for");

            AssetImportContext part = Import(Part, "archetype Scout\n  base Aym 60\n");
            Expect(part.Errors.Count == 0 && part.Dependencies.Contains("Assets/whole.ledger"), "a part needn't compile alone");
            whole = Import("Assets/whole.ledger", Whole);
            Expect(whole.Errors.Single().Contains("part.ledger:2:8"), "its mistake is shown by the whole");
            Expect(((LedgerRules)whole.mainObject).Bytes.IsEmpty, "rules with errors are an empty asset");

            Expect(Import("Assets/spare.ledger", "const Spare = 1\n").Warnings.Count == 1, "a warning is shown");
            Expect(Import("Assets/bad.lbc", "text").Errors.Single().Contains("bad.lbc"), "a bundle is verified");
        }
    }
}
