using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Ledger.Unity
{
    /// <summary>Imports .ledger and .lbc files as <see cref="LedgerRules"/>, again whenever a file that they read changes.</summary>
    [ScriptedImporter(1, new[] { "ledger", "lbc" })]
    public sealed class LedgerImporter : ScriptedImporter
    {
        [SerializeField, Tooltip("Keep the source in the bundle, for mods to build on.")]
        private bool _moddable;

        /// <summary>Whether the bundle keeps its source, for mods to build on.</summary>
        public bool IsModdable { get => _moddable; set => _moddable = value; }

        /// <inheritdoc/>
        public override void OnImportAsset(AssetImportContext ctx)
        {
            // So that a new release compiles everything anew.
            ctx.DependsOnSourceAsset("Packages/org.ledger-rules.ledger/package.json");
            byte[] bytes = Array.Empty<byte>();
            try
            {
                bytes = ctx.assetPath.EndsWith(".lbc", StringComparison.OrdinalIgnoreCase) ? Verified(ctx.assetPath) : Compiled(ctx);
            }
            catch (LedgerException mistake)
            {
                ctx.LogImportError($"{ctx.assetPath}: {mistake.Message}");
            }
            catch (DllNotFoundException)
            {
                ctx.LogImportError($"{ctx.assetPath}: Ledger's package has no native library for this editor's platform");
            }
            // Even with errors, so that what refers to the asset still does once they are mended.
            LedgerRules rules = LedgerRules.Of(bytes);
            ctx.AddObjectToAsset("rules", rules);
            ctx.SetMainObject(rules);
        }

        private static byte[] Verified(string path)
        {
            byte[] bytes = File.ReadAllBytes(path);
            Bundle.Load(bytes).Dispose();
            return bytes;
        }

        private byte[] Compiled(AssetImportContext context)
        {
            string path = context.assetPath;
            (Build build, string[] read) = Compile(path);
            // What is wrong with a part is told by the whole, where its names have their meaning.
            string whole = build.Diagnostics.Count > 0 ? Includer(path, read) : null;
            foreach (string file in read.Append(whole).Where(file => file != null && file != path))
            {
                context.DependsOnSourceAsset(file);
            }
            foreach (Diagnostic diagnostic in build.Diagnostics.Where(_ => whole == null))
            {
                if (diagnostic.IsError)
                {
                    context.LogImportError(diagnostic.ToString());
                }
                else
                {
                    context.LogImportWarning(diagnostic.ToString());
                }
            }
            return build.Bytes.ToArray();
        }

        /// <summary>Also gives each file that was read or looked for, as Unity names it.</summary>
        private (Build, string[]) Compile(string path)
        {
            // A package's folder is known to Unity by one path, and to the disk by another.
            string real = Path.GetFullPath(path), folder = Path.GetDirectoryName(real);
            Build build = new Compiler { IsModdable = IsModdable }.Compile(real);
            return (build, build.Files.Select(file => NormalizePath($"{path}/../{Path.GetRelativePath(folder, file)}")).ToArray());
        }

        /// <summary>A file that includes this one, and that this one doesn't include.</summary>
        private string Includer(string path, string[] own)
        {
            string[] parts = path.Split('/');
            string top = string.Join("/", parts.Take(parts[0] == "Packages" ? 2 : 1)), real = Path.GetFullPath(top);
            return Directory.EnumerateFiles(real, "*.ledger", SearchOption.AllDirectories)
                .Where(file => File.ReadAllText(file).Contains(parts[^1], StringComparison.Ordinal))
                .Select(file => NormalizePath($"{top}/{Path.GetRelativePath(real, file)}"))
                .FirstOrDefault(other => !own.Contains(other) && Compile(other).Item2.Contains(path));
        }

        private static string NormalizePath(string path)
        {
            var parts = new List<string>();
            foreach (string part in path.Split('/', '\\').Where(part => part != "."))
            {
                if (part == ".." && parts.Count > 0 && parts[^1] != "..")
                {
                    parts.RemoveAt(parts.Count - 1);
                }
                else
                {
                    parts.Add(part);
                }
            }
            return string.Join("/", parts);
        }
    }
}
