using System.Runtime.InteropServices;

namespace Ledger.Interop;

// The functions of ledger.h, which documents them.
internal static unsafe partial class Native
{
    private const CallingConvention C = CallingConvention.Cdecl;

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_load(byte* bytes, nuint size, out Handle bundle);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_accelerate(Handle bundle, uint warmup, out Handle accelerated);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_find(Handle bundle, uint kind, byte* name, out ulong id);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_all(Handle bundle, uint kind, ulong* ids, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_name(Handle bundle, ulong id, out IntPtr name);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_target_kind(Handle bundle, ulong ability, out uint kind);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_life_pool(Handle bundle, out ulong pool);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_rate(Handle bundle, out uint rate);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_make(Handle world, NativeMaking* making, out ulong unit);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_unmake(Handle world, ulong unit);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_set_base(Handle world, ulong unit, ulong stat, long value);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_set_pool(Handle world, ulong unit, ulong pool, long amount);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_set_link(Handle world, ulong unit, ulong link, ulong to);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_set_place(Handle world, ulong unit, Point* place);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_apply_with(
        Handle world, ulong unit, NativeDose* dose, NativeValue* values, nuint valueCount);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_remove(Handle world, ulong unit, ulong status);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_deal(Handle world, ulong victim, NativeDamage* damage);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_revive(Handle world, ulong unit, long life);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_reset_cooldown(Handle world, ulong unit, ulong ability);

    [DllImport(Library, CallingConvention = C)]
    public static extern IntPtr ledger_last_error();

    [DllImport(Library, CallingConvention = C)]
    public static extern IntPtr ledger_version();

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_set_logging(Handle world, uint logging);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_next_event(Handle world, NativeEvent* @event);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_order_explain(Handle world, NativeOrder* order, out Handle explanation);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_explanation_info(Handle explanation, NativeExplanationInfo* info);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_explanation_table(Handle explanation, nuint table, NativeTable* info);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_explanation_band(Handle explanation, nuint table, nuint band, NativeBand* info);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_explanation_term(
        Handle explanation, nuint table, nuint band, nuint term, NativeTerm* info);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_explain_stat(
        Handle world, ulong unit, ulong stat, NativeStatPart* parts, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_fact_set(Handle world, ulong fact, ulong from, ulong to, long answer);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_fact_set_callback(
        Handle world, ulong fact, IntPtr callback, IntPtr context, IntPtr release);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_fact_clear(Handle world, ulong fact);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_fact_get(Handle world, ulong fact, ulong from, ulong to, out long answer);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_forecast_odds(Handle world, NativeOrder* order, ulong band, out Odds odds);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_forecast_batch(Handle world, NativeBatch* batch, ulong band, Odds* odds);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_forecast_bands(Handle world, NativeOrder* order, out Handle forecast);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_forecast_measure(
        Handle world, NativeOrder* order, NativeMeasure* measure, out Handle forecast);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_forecast_info(Handle forecast, NativeForecastInfo* info);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_forecast_bounds(
        Handle world, NativeOrder* order, NativeMeasure* measure, NativeBounds* bounds);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_forecast_sample(
        Handle world, NativeOrder* order, NativeMeasure* measure, ulong trials, ulong seed, NativeEstimate* estimate);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_set_forecast_limits(Handle world, nuint states, ulong steps);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_free(IntPtr handle);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_text(Handle report, out IntPtr text);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_order(Handle world, NativeOrder* order, out Outcome outcome);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_order_batch(Handle world, NativeBatch* batch, Outcome* outcomes);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_order_check(Handle world, NativeOrder* order, out Outcome outcome);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_choices(
        Handle world, ulong unit, NativeChoice* choices, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_last_bands(Handle world, ulong* bands, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_units(Handle world, ulong* units, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_exists(Handle world, ulong unit, out byte exists);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_is_alive(Handle world, ulong unit, out byte alive);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_archetype(Handle world, ulong unit, out ulong archetype);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_stat(Handle world, ulong unit, ulong stat, out long value);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_base(Handle world, ulong unit, ulong stat, out long value);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_pool(Handle world, ulong unit, ulong pool, out long amount);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_pool_max(Handle world, ulong unit, ulong pool, out long amount);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_link(Handle world, ulong unit, ulong link, out ulong to);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_side(Handle world, ulong unit, out ulong side);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_has_tag(Handle world, ulong unit, ulong tag, out byte hasTag);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_cooldown(Handle world, ulong unit, ulong ability, out NativeDuration left);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_place(Handle world, ulong unit, out Point place, out byte hasPlace);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_abilities(
        Handle world, ulong unit, ulong* abilities, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_stacks(Handle world, ulong unit, ulong status, out uint stacks);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_statuses(
        Handle world, ulong unit, NativeActiveStatus* statuses, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_save(Handle world, out Handle save);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_save_bytes(Handle save, out IntPtr bytes, out nuint size);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_load(
        Handle bundle, byte* bytes, nuint size, out Handle world, out Handle patch);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_reload(Handle world, Handle bundle, out Handle patch);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_patch_info(Handle patch, NativePatchInfo* info);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_hash(Handle world, out ulong hash);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_diff(Handle world, Handle other, out Handle difference);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_difference_info(Handle difference, NativeDifferenceInfo* info);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_advance(Handle world, ulong ticks, out NativeOverruns overruns);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_clock(Handle world, out ulong ticks);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_start_turn(Handle world, ulong unit, out NativeOverruns overruns);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_end_turn(Handle world, ulong unit, out NativeOverruns overruns);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_new(Handle bundle, ulong seed, out Handle world);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_clone(Handle world, out Handle copy);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_copy_from(Handle world, Handle source);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_bundle(Handle world, out Handle bundle);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_reseed(Handle world, ulong seed);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_set_step_limit(Handle world, ulong steps);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_set_unit_limit(Handle world, uint units);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_reserve(Handle world, nuint more);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_roll_back(Handle world, Handle snapshot);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_advance_within(Handle world, ulong ticks, ulong work, NativeAdvance* advance);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_is_mid_tick(Handle world, out byte isMidTick);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_set_work_limit(Handle world, ulong work);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_capped_count(Handle world, out ulong count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_last_overrun(Handle world, out Handle excess);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_last_too_wide(Handle world, out Handle excess);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_excess_info(Handle excess, NativeExcessInfo* info);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_excess_rule(Handle excess, nuint rule, NativeRuleCost* cost);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_values(
        Handle bundle, ulong id, NativeValue* values, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_raise(
        Handle world, ulong unit, NativeOccurrence* occurrence, out byte wentAhead,
        NativeValue* values, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_copies(
        Handle world, ulong unit, NativeStatusCopy* copies, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_copy_values(
        Handle world, ulong unit, nuint copy, NativeValue* values, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_waiting(
        Handle world, NativeWaitingBlock* blocks, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_event_values(
        Handle world, NativeValue* values, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_set_forecast_horizon(Handle world, ulong ticks);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_is_thing(Handle bundle, ulong archetype, out byte isThing);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_things(Handle world, ulong* things, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_zone(
        Handle world, ulong unit, ulong zone, ulong* things, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_thing_owner(Handle world, ulong thing, out ulong owner, out ulong zone);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_thing_put(Handle world, ulong thing, ulong owner, ulong zone, byte isFirst);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_thing_set_owner(Handle world, ulong thing, ulong owner);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_question(Handle world, NativeQuestion* question);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_candidates(Handle world, Answer* answers, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_question_event(Handle world, nuint index, NativeEvent* @event);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_unused_answers(
        Handle world, ulong* questions, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_options(
        Handle world, ulong unit, NativeOption* options, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_choose(
        Handle world, ulong unit, NativeOpponent* opponent, NativeOption* option);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_map_parse(byte* rows, out Handle map);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_map_size(Handle map, out uint width, out uint height);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_map_cell(Handle map, int x, int y, out uint character);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_fact_set_map(
        Handle world, ulong fact, Handle map, uint kind, byte* characters, long* values);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_fact_set_place_callback(
        Handle world, ulong fact, IntPtr callback, IntPtr context, IntPtr release);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_fact_get_at(Handle world, ulong fact, Point* from, Point* to, out long answer);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_world_load_dropping(
        Handle bundle, byte* bytes, nuint size, out Handle world, out Handle patch);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_translation_load(byte* bytes, nuint size, out Handle translation);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_title(Handle bundle, ulong id, Handle translation, out IntPtr title);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_bundle_notes(
        Handle bundle, ulong id, NativeNote* notes, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_order_text(Handle world, NativeOrder* order, Handle translation, out Handle text);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_text(
        Handle world, ulong unit, ulong status, Handle translation, out Handle text);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_unit_copy_text(
        Handle world, ulong unit, nuint copy, Handle translation, out Handle text);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_text_pieces(Handle text, NativePiece* pieces, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_compile(NativeCompiling* compiling, out Handle build);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_build_info(Handle build, NativeBuildInfo* info);

    [DllImport(Library, CallingConvention = C)]
    public static extern int ledger_build_diagnostics(
        Handle build, NativeDiagnostic* diagnostics, nuint capacity, out nuint count);
}
