#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Ledger.Interop
{
    /// <summary>Carries the values of a status or an event to native code and back.</summary>
    internal static unsafe class NamedValues
    {
        /// <summary>A function that takes some values.</summary>
        public delegate int Call(NativeValue* values, nuint count);

        public static NativeValue Blank => new() { Size = (nuint)sizeof(NativeValue) };

        public static void Lend(IReadOnlyDictionary<string, Value>? values, Call call)
        {
            if (values is null)
            {
                Native.Check(call(null, 0));
                return;
            }
            (byte[] Name, Value Value)[] given = values.Select(own => (Native.Utf8(own.Key), own.Value)).ToArray();
            fixed (byte* names = given.SelectMany(own => own.Name).ToArray())
            fixed (NativeValue* natives = new NativeValue[given.Length])
            {
                for (int index = 0, offset = 0; index < given.Length; offset += given[index++].Name.Length)
                {
                    natives[index] = given[index].Value.ToNative(names + offset);
                }
                Native.Check(call(natives, (nuint)given.Length));
            }
        }

        public static Dictionary<string, Value> List(Handle owner, Native.Lister<NativeValue> list) =>
            Read(owner, Native.List(list, Blank));

        public static Dictionary<string, Value> Read(Handle owner, NativeValue[] values) =>
            values.ToDictionary(native => owner.Lent(native.Name), native => new Value(native));
    }
}
