#nullable enable
using System;

namespace System.Runtime.CompilerServices
{
    /// <summary><c>init</c> needs this type, and netstandard2.1 lacks it.</summary>
    internal static class IsExternalInit { }
}

namespace Ledger.Interop
{
    /// <summary>
    /// Ahead-of-time compilers, IL2CPP among them, look for this name on methods that native code calls.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
