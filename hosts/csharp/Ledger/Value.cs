using Ledger.Interop;

namespace Ledger;

/// <summary>The types of <see cref="Value"/>. Later releases may add some.</summary>
public enum ValueKind
{
    /// <summary>A number.</summary>
    Number = 0,

    /// <summary>A unit, or none.</summary>
    Unit = 1,

    /// <summary>A place, or no place.</summary>
    Place = 2,

    /// <summary>A condition. Only an answer is one.</summary>
    Condition = 3,
}

/// <summary>A value of a status, a declared event or an answer. Each of its types converts to one.</summary>
public readonly record struct Value
{
    private readonly NativeValue _native;

    internal Value(in NativeValue native) => _native = native with { Size = 0, Name = IntPtr.Zero };

    /// <summary>Its type. To read it as another throws.</summary>
    public ValueKind Kind => (ValueKind)_native.Kind;

    /// <summary>The number.</summary>
    public decimal Number => Numbers.ToDecimal(As(ValueKind.Number).Number);

    /// <summary>The unit, if it isn't none.</summary>
    public Unit? Unit => Ledger.Unit.OrNull(As(ValueKind.Unit).Unit);

    /// <summary>The place, if there is one.</summary>
    public Point? Place => As(ValueKind.Place).IsNowhere == 0 ? _native.Place : null;

    /// <summary>Whether the condition holds.</summary>
    public bool Condition => As(ValueKind.Condition).Number != 0;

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

    internal unsafe NativeValue ToNative(byte* name) =>
        _native with { Size = (nuint)sizeof(NativeValue), Name = (IntPtr)name };

    private NativeValue As(ValueKind kind) =>
        Kind == kind ? _native : throw new InvalidOperationException($"The value is a {Kind}, not a {kind}.");
}
