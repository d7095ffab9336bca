#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ledger.Interop
{
    /// <summary>Owns a native object of any kind.</summary>
    internal sealed class Handle : SafeHandle
    {
        public Handle() : base(IntPtr.Zero, ownsHandle: true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>What a report says to people.</summary>
        public string Text()
        {
            Native.Check(Native.ledger_text(this, out IntPtr text));
            return Lent(text);
        }

        /// <summary>Copies text that lives only as long as this does.</summary>
        public string Lent(IntPtr text)
        {
            string copy = Marshal.PtrToStringUTF8(text) ?? "";
            GC.KeepAlive(this);
            return copy;
        }

        protected override bool ReleaseHandle() => Native.ledger_free(handle) == 0;
    }
}
