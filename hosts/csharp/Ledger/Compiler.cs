#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>Compiles rules while a game runs, for mods and hot reload.</summary>
    public sealed unsafe class Compiler
    {
        private readonly List<byte[]> _mods = new();
        private readonly List<(byte[] Path, byte[] Bytes)> _files = new();

        /// <summary>Whether a bundle keeps its source files, for mods to build on.</summary>
        public bool IsModdable { get; set; }

        /// <summary>Loads a mod after the rules and any earlier mods. It may read only what is in its own folder.</summary>
        public Compiler WithMod(string path)
        {
            _mods.Add(Utf8(path));
            return this;
        }

        /// <summary>Has a file read from memory, in place of the disk's.</summary>
        public Compiler WithFile(string path, ReadOnlySpan<byte> bytes)
        {
            _files.Add((Utf8(path), bytes.ToArray()));
            return this;
        }

        /// <summary>Compiles a .ledger file, or an .lbc that was built moddable.</summary>
        /// <remarks>It throws if that file or a mod's can't be read. Mistakes in them are diagnostics of the build.</remarks>
        public Build Compile(string path)
        {
            var pins = new List<GCHandle>();
            IntPtr Pin(Array items)
            {
                pins.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
                return pins[^1].AddrOfPinnedObject();
            }
            NativeFile Pinned((byte[] Path, byte[] Bytes) file) =>
                new() { Path = Pin(file.Path), Bytes = (byte*)Pin(file.Bytes), ByteCount = (nuint)file.Bytes.Length };
            try
            {
                var compiling = new NativeCompiling
                {
                    Size = (nuint)sizeof(NativeCompiling),
                    Path = Pin(Utf8(path)),
                    Mods = (IntPtr*)Pin(_mods.Select(mod => Pin(mod)).ToArray()),
                    ModCount = (nuint)_mods.Count,
                    Files = (NativeFile*)Pin(_files.Select(Pinned).ToArray()),
                    FileCount = (nuint)_files.Count,
                    IsModdable = IsModdable ? 1u : 0u,
                };
                Check(ledger_compile(&compiling, out Handle build));
                return new Build(build);
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
        }
    }

    /// <summary>What a run of the <see cref="Compiler"/> found.</summary>
    public sealed class Build
    {
        private readonly string _text;

        /// <summary>Copies the build, and frees it.</summary>
        internal unsafe Build(Handle build)
        {
            using (build)
            {
                var info = new NativeBuildInfo { Size = (nuint)sizeof(NativeBuildInfo) };
                Check(ledger_build_info(build, &info));
                Bytes = Copy<byte>(info.Bytes, info.ByteCount);
                Files = Array.ConvertAll(Copy<IntPtr>(info.Files, info.FileCount), build.Lent);
                NativeDiagnostic[] diagnostics = List(
                    (NativeDiagnostic* items, nuint room, out nuint count) =>
                        ledger_build_diagnostics(build, items, room, out count),
                    new NativeDiagnostic { Size = (nuint)sizeof(NativeDiagnostic) });
                Diagnostics = Array.ConvertAll(diagnostics, own => new Diagnostic(build, own));
                _text = build.Text();
            }
        }

        /// <summary>Whether there was no error.</summary>
        public bool Succeeded => !Bytes.IsEmpty;

        /// <summary>The bundle, for <see cref="Bundle.Load"/>; empty after an error.</summary>
        public ReadOnlyMemory<byte> Bytes { get; }

        /// <summary>The errors, and then the warnings.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }

        /// <summary>Every file that was read or looked for.</summary>
        public IReadOnlyList<string> Files { get; }

        /// <summary>All the diagnostics, with their source lines.</summary>
        public override string ToString() => _text;
    }

    /// <summary>An error or a warning of the compiler.</summary>
    public sealed class Diagnostic
    {
        private readonly string _text;

        internal Diagnostic(Handle build, in NativeDiagnostic native)
        {
            (IsError, Line, Column) = (native.IsError != 0, (int)native.Line, (int)native.Column);
            (Code, Message, Path) = (build.Lent(native.Code), build.Lent(native.Message), build.Lent(native.Path));
            _text = build.Lent(native.Text);
        }

        /// <summary>False for a warning.</summary>
        public bool IsError { get; }

        /// <summary>Such as E0301.</summary>
        public string Code { get; }

        /// <summary>What is wrong.</summary>
        public string Message { get; }

        /// <summary>Its file.</summary>
        public string Path { get; }

        /// <summary>Counted from 1.</summary>
        public int Line { get; }

        /// <summary>Counted from 1.</summary>
        public int Column { get; }

        /// <summary>All of that, with the marked source lines and a hint.</summary>
        public override string ToString() => _text;
    }
}
