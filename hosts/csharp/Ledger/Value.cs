#nullable enable
using System;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>The types of <see cref="Value"/>. Later releases may add some.</summary>
    public enum ValueKind
    {
        /// <summary>A number.</summary>
        Number = Header.ValueKind.Number,

        /// <summary>A unit, or none.</summary>
        Unit = Header.ValueKind.Unit,

        /// <summary>A place, or no place.</summary>
        Place = Header.ValueKind.Place,

        /// <summary>A condition. Only an answer or a formula has one.</summary>
        Condition = Header.ValueKind.Condition,
    }

    /// <summary>A value of a status, a declared event or an answer. Each of its types converts to one.</summary>
    public readonly partial struct Value : IEquatable<Value>
    {
        private readonly ValueKind _kind;
        private readonly long _number;
        private readonly ulong _unit;
        private readonly Point? _place;

        internal Value(in NativeValue native) => (_kind, _number, _unit, _place) =
            ((ValueKind)native.Kind, native.Number, native.Unit, native.Kind == Header.ValueKind.Place && native.IsNowhere == 0 ? native.Place : null);

        /// <summary>Its type. To read it as another throws.</summary>
        public ValueKind Kind => _kind;

        /// <summary>The number.</summary>
        public decimal Number => Numbers.ToDecimal(As(ValueKind.Number)._number);

        /// <summary>The unit, if it isn't none.</summary>
        public Unit? Unit => Ledger.Unit.OrNull(As(ValueKind.Unit)._unit);

        /// <summary>The place, if there is one.</summary>
        public Point? Place => As(ValueKind.Place)._place;

        /// <summary>Whether the condition holds.</summary>
        public bool Condition => As(ValueKind.Condition)._number != 0;

        /// <summary>A condition.</summary>
        public static implicit operator Value(bool holds) =>
            new(new NativeValue { Kind = (uint)ValueKind.Condition, Number = Numbers.ToRaw(holds ? 1 : 0) });

        /// <summary>A number, rounded to four places.</summary>
        public static implicit operator Value(decimal number) => new(new NativeValue { Number = Numbers.ToRaw(number) });

        /// <summary>A unit, or none.</summary>
        public static implicit operator Value(Unit? unit) =>
            new(new NativeValue { Kind = (uint)ValueKind.Unit, Unit = Ledger.Unit.BitsOrZero(unit) });

        /// <summary>A place, or no place.</summary>
        public static implicit operator Value(Point? place) => new(new NativeValue
        {
            Kind = (uint)ValueKind.Place,
            IsNowhere = place is null ? 1u : 0u,
            Place = place.GetValueOrDefault(),
        });

        /// <summary>For people to read.</summary>
        public override string ToString() => Kind switch
        {
            ValueKind.Number => $"{Number}",
            ValueKind.Unit => Unit?.ToString() ?? "none",
            ValueKind.Place => Place?.ToString() ?? "no place",
            ValueKind.Condition => Condition ? "true" : "false",
            _ => $"a value of kind {Kind}",
        };

        internal unsafe NativeValue ToNative(byte* name) => new()
        {
            Size = (nuint)sizeof(NativeValue),
            Name = (IntPtr)name,
            Kind = (uint)_kind,
            IsNowhere = _kind == ValueKind.Place && _place is null ? 1u : 0u,
            Number = _number,
            Unit = _unit,
            Place = _place.GetValueOrDefault(),
        };

        private Value As(ValueKind kind) =>
            Kind == kind ? this : throw new InvalidOperationException($"The value is a {Kind}, not a {kind}.");
    }
}
