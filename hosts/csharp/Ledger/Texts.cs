#nullable enable
using System;
using System.Collections.Generic;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>Titles and texts in another language. It serves any bundle; what it lacks stays as it is.</summary>
    public sealed unsafe class Translation : IDisposable
    {
        private static readonly Handle Original = new();
        private readonly Handle _handle;

        /// <summary>Reads a gettext .po file, and checks that each text keeps its original's <c>{…}</c>.</summary>
        public Translation(ReadOnlySpan<byte> po)
        {
            fixed (byte* first = po)
            {
                Check(ledger_translation_load(first, (nuint)po.Length, out _handle));
            }
        }

        /// <summary>Frees it.</summary>
        public void Dispose() => _handle.Dispose();

        internal static Handle HandleOf(Translation? translation) => translation?._handle ?? Original;
    }

    /// <summary>A <c>text</c> with its numbers filled in.</summary>
    public sealed class FilledText
    {
        private readonly string _whole;

        private unsafe FilledText(Handle text)
        {
            NativePiece[] pieces = List(
                (NativePiece* items, nuint room, out nuint count) => ledger_text_pieces(text, items, room, out count),
                new NativePiece { Size = (nuint)sizeof(NativePiece) });
            Pieces = Array.ConvertAll(pieces, piece => new Piece(text, piece));
            _whole = text.Text();
        }

        /// <summary>Its words and numbers in order, for a game to colour.</summary>
        public IReadOnlyList<Piece> Pieces { get; }

        /// <summary>As a player reads it.</summary>
        public override string ToString() => _whole;

        /// <summary>Copies a text, and frees it.</summary>
        internal static FilledText? Take(Handle text)
        {
            using (text)
            {
                return text.IsInvalid ? null : new FilledText(text);
            }
        }
    }

    /// <summary>A stretch of a <see cref="FilledText"/>: words, or a number.</summary>
    public sealed class Piece
    {
        internal Piece(Handle text, in NativePiece native)
        {
            (Shown, Source) = (text.Lent(native.Shown), native.Source == IntPtr.Zero ? null : text.Lent(native.Source));
            (Value, Unmodified) = (Numbers.ToDecimal(native.Value), Numbers.ToDecimal(native.Unmodified));
        }

        /// <summary>As a player reads it.</summary>
        public string Shown { get; }

        /// <summary>The expression of a number; null for words.</summary>
        public string? Source { get; }

        /// <summary>What the number comes to.</summary>
        public decimal Value { get; }

        /// <summary>What it would be if no <c>add</c>, <c>boost</c>, <c>scale</c> or <c>fix</c> counted.</summary>
        public decimal Unmodified { get; }

        /// <summary>Whether it is a number that modifiers have changed.</summary>
        public bool IsModified => Value != Unmodified;
    }

    /// <summary>The value of a <c>note</c>.</summary>
    public readonly partial struct Note : IEquatable<Note>
    {
        internal Note(Handle bundle, in NativeNote native) =>
            (Text, Number) = (native.Text == IntPtr.Zero ? null : bundle.Lent(native.Text), Numbers.ToDecimal(native.Number));

        /// <summary>Its string; null if it is a number.</summary>
        public string? Text { get; }

        /// <summary>Its number; 0 if it is a string.</summary>
        public decimal Number { get; }
    }
}
