#nullable enable
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // Texts. Each is null if the rules have none, and none changes anything.
    public sealed unsafe partial class World
    {
        /// <summary>The <c>text</c> of an order's ability. Nothing is checked, and the order needs no target.</summary>
        public FilledText? Text(in Order order, Translation? translation = null) =>
            order.Lend((_handle, translation), static (native, given) =>
            {
                var (world, translation) = given;
                Check(ledger_order_text(world, native, Translation.HandleOf(translation), out Handle text));
                return FilledText.Take(text);
            });

        /// <summary>The <c>text</c> of a unit's or a thing's archetype.</summary>
        public FilledText? Text(Unit unit, Translation? translation = null) => UnitText(unit, 0, translation);

        /// <summary>The <c>text</c> of a status, for the unit's oldest copy in force.</summary>
        public FilledText? Text(Unit unit, StatusId status, Translation? translation = null) =>
            UnitText(unit, Native.BitsOrZero<StatusId>(status), translation);

        /// <summary>The same for the copy at an index of <see cref="Copies"/>.</summary>
        public FilledText? CopyText(Unit unit, int copy, Translation? translation = null)
        {
            var index = (nuint)NotNegative(copy, nameof(copy));
            Check(ledger_unit_copy_text(_handle, unit.Bits, index, Translation.HandleOf(translation), out Handle text));
            return FilledText.Take(text);
        }

        private FilledText? UnitText(Unit unit, ulong status, Translation? translation)
        {
            Check(ledger_unit_text(_handle, unit.Bits, status, Translation.HandleOf(translation), out Handle text));
            return FilledText.Take(text);
        }
    }
}
