#nullable enable
using System;
using System.Collections.Generic;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // The event log.
    public sealed unsafe partial class World
    {
        // Native code keeps each text at one address for as long as the world lives.
        private readonly Dictionary<(IntPtr, IntPtr, uint), Rule?> _rules = new();
        private TagId[] _tags = Array.Empty<TagId>();
        private ulong _lastSerial;

        /// <summary>
        /// Sets how much is written to the event log. It is off by default, and grows until it is drained.
        /// </summary>
        public void SetLogging(Logging logging) => Check(ledger_world_set_logging(_handle, (uint)logging));

        /// <summary>Logs these kinds of event and no others, in place of a level.</summary>
        public void LogOnly(params EventKind[] kinds)
        {
            fixed (EventKind* first = NotNull(kinds, nameof(kinds)))
            {
                Check(ledger_world_log_only(_handle, (uint*)first, (nuint)kinds.Length));
            }
        }

        /// <summary>Has each event tell of its cause and its origin. While they do, a batch's orders run one by one.</summary>
        public void LogCauses(bool keeps = true) => Check(ledger_world_log_causes(_handle, keeps ? (byte)1 : (byte)0));

        /// <summary>Takes the oldest event from the log, if there is one. This makes no garbage.</summary>
        public bool TryNextEvent(out EventView next)
        {
            var data = new NativeEvent { Size = (nuint)sizeof(NativeEvent) };
            Check(ledger_world_next_event(_handle, &data));
            var tags = new ReadOnlySpan<TagId>(data.Tags, (int)data.TagCount);
            _tags = _tags.Length < tags.Length ? new TagId[2 * tags.Length] : _tags;
            tags.CopyTo(_tags);
            GC.KeepAlive(_handle);
            _lastSerial = data.Serial;
            next = new EventView(this, data, _tags.AsSpan(0, tags.Length));
            return data.Kind != 0;
        }

        /// <summary>Takes what has been logged since the last call, in the order that it happened, as objects.</summary>
        public IReadOnlyList<WorldEvent> DrainEvents()
        {
            List<WorldEvent>? events = null;
            while (TryNextEvent(out EventView next))
            {
                if (next.ToEvent() is { } known)
                {
                    (events ??= new()).Add(known);
                }
            }
            return events ?? (IReadOnlyList<WorldEvent>)Array.Empty<WorldEvent>();
        }

        internal WorldEvent? ToEvent(NativeEvent data, ReadOnlySpan<TagId> tags)
        {
            if (data.Serial != _lastSerial)
            {
                throw new InvalidOperationException("A later event has been taken since this one.");
            }
            fixed (TagId* first = tags)
            {
                data.Tags = (ulong*)first;
                return WorldEvent.Read(Open(), data);
            }
        }

        internal Rule? RuleOf(NativeRule native)
        {
            (IntPtr, IntPtr, uint) key = (native.Name, native.Line.File, native.Line.Number);
            return _rules.TryGetValue(key, out Rule? known) ? known : _rules[key] = Rule.From(Open(), native);
        }

        private Handle Open() => _handle.IsClosed ? throw new ObjectDisposedException(nameof(World)) : _handle;
    }
}
