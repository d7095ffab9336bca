#nullable enable
using Ledger.Interop;
using static Ledger.Interop.Native;

namespace Ledger
{
    // Limits, and the reports of meeting one.
    public sealed partial class World
    {
        /// <summary>How often a value has been held at 10^9, or a coordinate at 100,000. Saves don't hold it.</summary>
        public long CappedCount
        {
            get
            {
                Check(ledger_world_capped_count(_handle, out ulong count));
                return (long)count;
            }
        }

        /// <summary>Sets how many steps an order and its triggers may take; 1,000,000 by default.</summary>
        public void SetStepLimit(long steps) =>
            Check(ledger_world_set_step_limit(_handle, NotNegative(steps, nameof(steps))));

        /// <summary>Sets how many units the world may hold, up to the default of 100,000,000.</summary>
        public void SetUnitLimit(int units) =>
            Check(ledger_world_set_unit_limit(_handle, (uint)NotNegative(units, nameof(units))));

        /// <summary>Sets how much work an order and its triggers may take.</summary>
        /// <remarks>
        /// A unit of work is about one instruction, and the same on every machine and engine. The default is
        /// 2,000,000,000, or 2,000 for each step of a higher step limit.
        /// </remarks>
        public void SetWorkLimit(long work) => Check(ledger_world_set_work_limit(_handle, NotNegative(work, nameof(work))));

        /// <summary>Why the latest overrun came about; null if none has since a reload or a rollback.</summary>
        public Excess? LastOverrun()
        {
            Check(ledger_world_last_overrun(_handle, out Handle report));
            return Excess.From(report);
        }

        /// <summary>Why the latest forecast that was too wide was so; null if none was.</summary>
        public Excess? LastTooWide()
        {
            Check(ledger_world_last_too_wide(_handle, out Handle report));
            return Excess.From(report);
        }
    }
}
