#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    /// <summary>Compiled rules, verified and ready to run. Any number of worlds and threads may share one.</summary>
    public sealed unsafe partial class Bundle : IDisposable
    {
        internal Bundle(Handle handle) => Handle = handle;

        /// <summary>The native library's release, such as 0.1.0.</summary>
        public static string LibraryVersion => Marshal.PtrToStringUTF8(ledger_version());

        /// <summary>Ticks a second.</summary>
        public int Rate
        {
            get
            {
                Check(ledger_bundle_rate(Handle, out uint rate));
                return (int)rate;
            }
        }

        /// <summary>The pool whose emptying kills a unit.</summary>
        public PoolId? LifePool
        {
            get
            {
                Check(ledger_bundle_life_pool(Handle, out ulong pool));
                return pool == 0 ? null : new PoolId(pool);
            }
        }

        internal Handle Handle { get; }

        /// <summary>
        /// Loads the bytes of an .lbc file. Everything is verified, so a bundle from anywhere is safe to run.
        /// </summary>
        public static Bundle Load(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* first = bytes)
            {
                Check(ledger_bundle_load(first, (nuint)bytes.Length, out Handle bundle));
                return new Bundle(bundle);
            }
        }

        /// <summary>
        /// A second bundle with the same ids, whose worlds run native code. They give the same results, and interpret
        /// where there is no JIT.
        /// </summary>
        public Bundle Accelerate(Warmup warmup = Warmup.WhenHot)
        {
            Check(ledger_bundle_accelerate(Handle, (uint)warmup, out Handle accelerated));
            return new Bundle(accelerated);
        }

        /// <summary>The stat of this name.</summary>
        public StatId Stat(string name) => new(Find(Kind.Stat, name));

        /// <summary>The pool of this name.</summary>
        public PoolId Pool(string name) => new(Find(Kind.Pool, name));

        /// <summary>The link of this name.</summary>
        public LinkId Link(string name) => new(Find(Kind.Link, name));

        /// <summary>The tag of this name.</summary>
        public TagId Tag(string name) => new(Find(Kind.Tag, name));

        /// <summary>The status of this name.</summary>
        public StatusId Status(string name) => new(Find(Kind.Status, name));

        /// <summary>The fact of this name.</summary>
        public FactId Fact(string name) => new(Find(Kind.Fact, name));

        /// <summary>The ability of this name.</summary>
        public AbilityId Ability(string name) => new(Find(Kind.Ability, name));

        /// <summary>The archetype of this name.</summary>
        public ArchetypeId Archetype(string name) => new(Find(Kind.Archetype, name));

        /// <summary>The band of this name.</summary>
        public BandId Band(string name) => new(Find(Kind.Band, name));

        /// <summary>The declared event of this name.</summary>
        public EventId Event(string name) => new(Find(Kind.Event, name));

        /// <summary>The zone of this name.</summary>
        public ZoneId Zone(string name) => new(Find(Kind.Zone, name));

        /// <summary>The <c>choose</c> lines of this name.</summary>
        public QuestionId Question(string name) => new(Find(Kind.Question, name));

        /// <summary>Whether an archetype is declared with <c>thing</c>.</summary>
        public bool IsThing(ArchetypeId archetype)
        {
            Check(ledger_bundle_is_thing(Handle, archetype.Bits, out byte isThing));
            return isThing != 0;
        }

        /// <summary>The values that a status declares, by name. Each has its default, which tells its type.</summary>
        public IReadOnlyDictionary<string, Value> Values(StatusId status) => Values(status.Bits);

        /// <summary>The same for a declared event.</summary>
        public IReadOnlyDictionary<string, Value> Values(EventId id) => Values(id.Bits);

        /// <summary>Everything of one kind, in declaration order.</summary>
        public T[] All<T>() where T : unmanaged, IId
        {
            if (typeof(T).Assembly != typeof(IId).Assembly)
            {
                throw new ArgumentException($"{typeof(T)} is not one of Ledger's ids.");
            }
            uint kind = (uint)default(T).Kind;
            return List<T>(
                (ulong* ids, nuint room, out nuint count) => ledger_bundle_all(Handle, kind, ids, room, out count));
        }

        /// <summary>The name of a stat, an ability or anything else.</summary>
        public string Name<T>(T id) where T : unmanaged, IId => Text(id.Bits);

        /// <summary>The text of the <c>requires</c> that refused an order; null for any other outcome.</summary>
        public string? Reason(Outcome outcome) => outcome.Reason == 0 ? null : Text(outcome.Reason);

        /// <summary>The same in another language.</summary>
        public string? Reason(Outcome outcome, Translation? translation) =>
            outcome.Reason == 0 ? null : Title(outcome.Reason, translation);

        /// <summary>The <c>title</c> of an ability, a status or an archetype, if it has one.</summary>
        public string? Title<T>(T id, Translation? translation = null) where T : unmanaged, IId =>
            Title(id.Bits, translation);

        /// <summary>The <c>note</c>s of an ability, a status or an archetype, by key.</summary>
        public IReadOnlyDictionary<string, Note> Notes<T>(T id) where T : unmanaged, IId => Notes(id.Bits);

        /// <summary>What an ability must be aimed at.</summary>
        public TargetKind TargetKind(AbilityId ability)
        {
            Check(ledger_bundle_target_kind(Handle, ability.Bits, out uint kind));
            return (TargetKind)kind;
        }

        /// <summary>Lets go of the rules. Worlds that run them go on working.</summary>
        public void Dispose() => Handle.Dispose();

        private ulong Find(Kind kind, string name)
        {
            fixed (byte* text = Utf8(name))
            {
                Check(ledger_bundle_find(Handle, (uint)kind, text, out ulong id));
                return id;
            }
        }

        private Dictionary<string, Value> Values(ulong id) => Holding(() => NamedValues.List(
            Handle,
            (NativeValue* items, nuint room, out nuint count) => ledger_bundle_values(Handle, id, items, room, out count)));

        private string Text(ulong id) => Holding(() =>
        {
            Check(ledger_bundle_name(Handle, id, out IntPtr name));
            return Handle.Lent(name);
        });

        private string? Title(ulong id, Translation? translation) => Holding(() =>
        {
            Check(ledger_bundle_title(Handle, id, Translation.HandleOf(translation), out IntPtr title));
            return title == IntPtr.Zero ? null : Handle.Lent(title);
        });

        private Dictionary<string, Note> Notes(ulong id) => Holding(() => List(
                (NativeNote* items, nuint room, out nuint count) => ledger_bundle_notes(Handle, id, items, room, out count),
                new NativeNote { Size = (nuint)sizeof(NativeNote) })
            .ToDictionary(note => Handle.Lent(note.Key), note => new Note(Handle, note)));

        // Texts are the bundle's, so another thread must not free that while they are copied.
        private T Holding<T>(Func<T> copy)
        {
            bool isHeld = false;
            Handle.DangerousAddRef(ref isHeld);
            try
            {
                return copy();
            }
            finally
            {
                Handle.DangerousRelease();
            }
        }
    }
}
