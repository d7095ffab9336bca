using System;
using UnityEngine;

namespace Ledger.Unity
{
    /// <summary>What a .ledger or an .lbc file is imported as. A built game has these bytes, and not the text.</summary>
    public sealed class LedgerRules : ScriptableObject
    {
        [SerializeField, HideInInspector]
        private byte[] _bytes = Array.Empty<byte>();

        /// <summary>The .lbc file; empty if the rules didn't compile.</summary>
        public ReadOnlySpan<byte> Bytes => _bytes;

        /// <summary>An asset that holds an .lbc file.</summary>
        public static LedgerRules Of(ReadOnlySpan<byte> bytes)
        {
            LedgerRules rules = CreateInstance<LedgerRules>();
            rules._bytes = bytes.ToArray();
            return rules;
        }

        /// <summary>A new bundle, for the caller to dispose.</summary>
        public Bundle Load() => _bytes.Length > 0
            ? Bundle.Load(_bytes)
            : throw new InvalidOperationException($"{name} has errors, or is only a part of the file that includes it");
    }
}
