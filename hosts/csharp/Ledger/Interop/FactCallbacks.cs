#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Ledger.Interop
{
    /// <summary>Lets native code call a game's delegates, without letting an exception cross it.</summary>
    internal static unsafe class FactCallbacks
    {
        // Static, so that the collector never takes them from under native code.
        private static readonly AnswerDelegate s_answer = Answer;
        private static readonly ReleaseDelegate s_release = Release;

        [ThreadStatic]
        private static ExceptionDispatchInfo? t_thrown;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte AnswerDelegate(IntPtr context, NativeFactQuery* query, long* answer);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void ReleaseDelegate(IntPtr context);

        public static void Set(Handle world, FactId fact, Delegate callback)
        {
            GCHandle context = GCHandle.Alloc(callback);
            try
            {
                IntPtr answer = Marshal.GetFunctionPointerForDelegate(s_answer);
                IntPtr release = Marshal.GetFunctionPointerForDelegate(s_release);
                IntPtr pinned = GCHandle.ToIntPtr(context);
                Native.Check(callback is Func<PlaceQuery, decimal?>
                    ? Native.ledger_fact_set_place_callback(world, fact.Bits, answer, pinned, release)
                    : Native.ledger_fact_set_callback(world, fact.Bits, answer, pinned, release));
            }
            catch
            {
                context.Free();
                throw;
            }
        }

        /// <summary>Throws what a callback threw during the call that has just returned.</summary>
        public static void Rethrow()
        {
            if (t_thrown is { } thrown)
            {
                t_thrown = null;
                thrown.Throw();
            }
        }

        [MonoPInvokeCallback(typeof(AnswerDelegate))]
        private static byte Answer(IntPtr context, NativeFactQuery* query, long* answer)
        {
            try
            {
                if (t_thrown is null && Ask(GCHandle.FromIntPtr(context).Target, *query) is { } value)
                {
                    *answer = Numbers.ToRaw(value);
                    return 1;
                }
            }
            catch (Exception exception)
            {
                t_thrown = ExceptionDispatchInfo.Capture(exception);
            }
            return 0;
        }

        private static decimal? Ask(object callback, in NativeFactQuery query) =>
            callback is Func<PlaceQuery, decimal?> ofPlaces
                ? ofPlaces(new PlaceQuery(query))
                : ((Func<FactQuery, decimal?>)callback)(new FactQuery(query));

        [MonoPInvokeCallback(typeof(ReleaseDelegate))]
        private static void Release(IntPtr context) => GCHandle.FromIntPtr(context).Free();
    }
}
