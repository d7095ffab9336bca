#nullable enable
using System;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // Saves, rollback and hot reload.
    public sealed unsafe partial class World
    {
        /// <summary>Opens a save, which may come from anywhere. Its log is off, and it has no callbacks.</summary>
        /// <remarks>With another bundle than its own, it moves over as in <see cref="Reload"/>.</remarks>
        public static World Load(Bundle bundle, ReadOnlySpan<byte> bytes, out Patch patch)
        {
            Handle rules = NotNull(bundle, nameof(bundle)).Handle;
            fixed (byte* first = bytes)
            {
                Check(ledger_world_load(rules, first, (nuint)bytes.Length, out Handle world, out Handle report));
                patch = new Patch(report);
                return new World(world);
            }
        }

        /// <summary>Opens a save whose rules have lost archetypes, as when a mod is removed.</summary>
        /// <remarks>It leaves out their units, with what those hold in their zones, and the patch lists them.</remarks>
        public static World LoadDropping(Bundle bundle, ReadOnlySpan<byte> bytes, out Patch patch)
        {
            Handle rules = NotNull(bundle, nameof(bundle)).Handle;
            fixed (byte* first = bytes)
            {
                Check(ledger_world_load_dropping(rules, first, (nuint)bytes.Length, out Handle world, out Handle report));
                patch = new Patch(report);
                return new World(world);
            }
        }

        /// <summary>
        /// The whole world, draws included, but not its rules, log or callbacks. Later releases will open it.
        /// </summary>
        public byte[] Save()
        {
            Check(ledger_world_save(_handle, out Handle save));
            using (save)
            {
                Check(ledger_save_bytes(save, out IntPtr bytes, out nuint size));
                return Copy<byte>((void*)bytes, size);
            }
        }

        /// <summary>
        /// Moves the world to new rules, matching everything by name. If it throws, the world is as it was.
        /// </summary>
        /// <remarks>Drain the log first, and look ids up again afterwards.</remarks>
        public Patch Reload(Bundle bundle)
        {
            Check(ledger_world_reload(_handle, NotNull(bundle, nameof(bundle)).Handle, out Handle report));
            return new Patch(report);
        }

        /// <summary>A copy, with the same units, clock, draws, facts, callbacks and limits, and an empty log.</summary>
        public World Clone()
        {
            Check(ledger_world_clone(_handle, out Handle copy));
            return new World(copy);
        }

        /// <summary>
        /// Becomes a copy of another world, with its rules and callbacks, in the memory that it has: the way to snapshot.
        /// </summary>
        public void CopyFrom(World source) =>
            Check(ledger_world_copy_from(_handle, NotNull(source, nameof(source))._handle));

        /// <summary>Goes back to a snapshot, and empties the log.</summary>
        /// <remarks>It keeps its own callbacks and rules: with a snapshot from before a reload, it throws.</remarks>
        public void RollBack(World snapshot) =>
            Check(ledger_world_roll_back(_handle, NotNull(snapshot, nameof(snapshot))._handle));

        /// <summary>A hash of the state, the same on every machine and engine, for lockstep peers to compare.</summary>
        public ulong StateHash()
        {
            Check(ledger_world_hash(_handle, out ulong hash));
            return hash;
        }

        /// <summary>The first field in which two worlds differ; null if there is none.</summary>
        public Difference? Diff(World other)
        {
            Check(ledger_world_diff(_handle, NotNull(other, nameof(other))._handle, out Handle report));
            using (report)
            {
                return report.IsInvalid ? null : new Difference(report);
            }
        }
    }
}
