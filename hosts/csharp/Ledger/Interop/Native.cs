#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Ledger.Interop
{
    /// <summary>The conventions of ledger.h.</summary>
    internal static unsafe partial class Native
    {
#if LEDGER_STATIC || ((UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR)
        private const string Library = "__Internal";
#else
        private const string Library = "ledger_c";
#endif

        /// <summary>A function that writes as much of a list as there is room for, and its whole length.</summary>
        public delegate int Lister<T>(T* items, nuint capacity, out nuint count) where T : unmanaged;

        public static void Check(int result)
        {
            FactCallbacks.Rethrow();
            if (result != 0)
            {
                throw new LedgerException((LedgerError)result, Marshal.PtrToStringUTF8(ledger_last_error()));
            }
        }

        /// <summary>In C, 0 stands for no id, so a default one mustn't pass for that.</summary>
        public static ulong BitsOrZero<T>(T? id) where T : struct, IId => id switch
        {
            null => 0,
            { Bits: 0 } => throw new LedgerException(LedgerError.ForeignId, "a default id names nothing; look its name up"),
            { } given => given.Bits,
        };

        /// <summary>A list of ids or units.</summary>
        public static T[] List<T>(Lister<ulong> list) where T : unmanaged =>
            MemoryMarshal.Cast<ulong, T>(List(list, 0ul)).ToArray();

        /// <summary>A list whose first item starts as <paramref name="blank"/>, which gives a struct's size.</summary>
        public static T[] List<T>(Lister<T> list, T blank) where T : unmanaged
        {
            // A guess that usually fits spares a second call, which for choices would do all the work again.
            for (nuint room = 16; ;)
            {
                var items = new T[checked((int)room)];
                items[0] = blank;
                fixed (T* first = items)
                {
                    Check(list(first, room, out room));
                }
                if (room <= (nuint)items.Length)
                {
                    return items[..(int)room];
                }
            }
        }

        public static T[] Copy<T>(void* items, nuint count) => new ReadOnlySpan<T>(items, checked((int)count)).ToArray();

        public static byte[] Utf8(string name)
        {
            if (NotNull(name, nameof(name)).Contains('\0'))
            {
                throw new ArgumentException("A name can't hold the character 0.", nameof(name));
            }
            return Encoding.UTF8.GetBytes(name + '\0');
        }

        public static T NotNull<T>(T? value, string name) where T : class => value ?? throw new ArgumentNullException(name);

        public static ulong NotNegative(long value, string name) =>
            value >= 0 ? (ulong)value : throw new ArgumentOutOfRangeException(name, value, "It can't be negative.");
    }
}
