#nullable enable
using System;
using System.Runtime.InteropServices;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>A line of the rules' source.</summary>
    public readonly partial struct SourceLine : IEquatable<SourceLine>
    {
        private SourceLine(string file, int number) => (File, Number) = (file, number);

        /// <summary>Its path from the folder of the file that was compiled, whose own is empty.</summary>
        public string File { get; }

        /// <summary>Counted from 1.</summary>
        public int Number { get; }

        internal static SourceLine? From(NativeLine native) =>
            native.File == IntPtr.Zero ? null : new SourceLine(Marshal.PtrToStringUTF8(native.File), (int)native.Number);
    }

    /// <summary>A block, a modifier, an aura or a <c>while</c> of the rules.</summary>
    public readonly partial struct Rule : IEquatable<Rule>
    {
        private Rule(SourceLine line, string name) => (Line, Name) = (line, name);

        /// <summary>For people, such as "`on ally died` of Soldier".</summary>
        public string Name { get; }

        /// <summary>Its first line.</summary>
        public SourceLine Line { get; }

        internal static Rule? From(Handle world, NativeRule native) =>
            SourceLine.From(native.Line) is { } line ? new Rule(line, world.Lent(native.Name)) : null;
    }
}
