//! Counts of how often the reference evaluator ran each construct, so that a weak generator shows.

use std::{collections::BTreeMap, fmt};

/// Every name that is counted.
const CONSTRUCTS: &str = "
    if or and not = != < <= > >= + - * / negate min max clamp abs sign floor ceil round sqrt mod pick point distance
    alive dead ally enemy roll chance chance-in dice const formula pool-max has result-at-its-limit field-of-none
    name-of-a-unit-that-is-gone fact-of-the-order fact-of-a-callback fact-pair fact-from fact-to fact-any
    query-enemy query-ally query-unit within within-of where count sum lowest highest random random-of-nobody

    let set-local set-amount if-block else-if-block else-block repeat each each-skips-the-dead outcome-out-of outcome-of
    deal deal-by deal-as-only deal-past deal-from-the-source give take take-some-stacks take-the-last-stack set-stat
    set-pool set-link set-coordinate fill apply apply-for apply-of-nothing remove revival reset make unmake act do cancel
    aimed-at-none aimed-at-the-dead too-many-units

    derived-stat add boost scale pool-falls-with-its-max several-ancestors starts renew-refresh renew-extend renew-keep
    renew-restart immune-to-a-status immune-to-damage outgoing incoming outgoing-of-a-status
    incoming-of-a-status damage-passed-on death saved-by-cancel saved-by-healing

    on-applied on-removed on-turn-start on-turn-end on-acted on-dealt on-damaged on-killed on-died watch-turn-start
    watch-turn-end watch-acted watch-dealt watch-damaged watch-killed watch-died watcher-too-far before-applied
    before-damaged before-died before-inside-before act-dropped trigger-dropped skipped-for-its-holder
    skipped-for-its-status queued-order-done queued-order-refused

    every-of-a-status every-of-an-archetype expiry-in-time expiry-in-turns until-turn-start overrun-outside-an-order

    cost cooldown-in-time cooldown-in-turns done Dead NotGranted Blocked OnCooldown BadTarget OutOfRange Requirement
    CannotAfford Overrun granted-by-a-status

    lookup blend pow scale-over fix shifts scales life-kept-at-1 is first last outcome-by-weight weights-of-nothing repeat-until

    copy-per-source copy-per-apply oldest-copy-pushed-out apply-by remove-a-copy remove-by dismiss part part-of-no-copy
    part-of-several-copies part-by-source set-part set-part-by-source set-own-part set-own-part-too-late renew-longest
    until-turn-end until-next-turn-end until-source-turn-start until-source-turn-end until-source-next-turn-end
    until-a-turn-of-nobody expiry-with-its-source kept-on-death copy-ends-on-the-dead every-at-a-pace beat-skipped
    beat-out-of-force left set-left set-left-to-nothing set-duration duration-changed duration-set-to-nothing
    cooldown-left no-cooldown-left set-cooldown now

    while-holds while-fails while-inside-while early late before-blocks-reordered aura-gained aura-lost
    aura-given-new-values aura-passed-by immune-to-an-aura second-aura-of-a-status set-off-by-a-place-or-link

    raise raise-stopped move on-gained on-expired on-received on-hit on-struck on-made on-moved on-raised watch-received
    watch-hit watch-struck watch-made watch-moved watch-raised before-acted before-raised watch-before-applied
    watch-before-damaged watch-before-died watch-before-acted watch-before-raised order-cancelled even-dead
    even-dead-while-waiting trigger-goes-deeper act-goes-deeper

    after-in-time after-in-turns after-in-the-queue after-on-the-dead after-dropped cast-completed cast-else
    cast-not-applied cast-applied-again

    carries put put-first put-into-itself drop set-owner owner zone-size contains query-thing query-zone damage-to-a-thing
    from-the-bearer lent-rule lent-damage lent-every skipped-for-its-thing unmade-with-its-owner left-without-an-owner
    owner-follows-its-thing this-named this-tried cost-from on-used

    choose-number choose-member choose-point choose-whether answer-taken answer-of-a-queued-order answer-no-candidate
    default-taken no-candidate BadChoice Asked

    toward angle offset query-cell fact-at-a-place fact-of-places map-sight map-cover map-path map-ground

    exploding explosion dice-of roll-as-a-handful best worst total tally nth matches straight beats

    forecast-with-time-passing forecast-of-an-open-loop

    own-plan inherited-plan order-by-a-draw over-in-a-pause each-trial order-in-time order-shuffled win-line plan-passes plan-let
    policy-random policy-best option-at-a-cell option-with-answers map-step make-in-each-trial

    out-of-work saved-in-a-tick searched
";

#[derive(Clone, Debug, Default)]
pub struct Coverage(BTreeMap<&'static str, u64>);

impl Coverage {
    pub fn count(&mut self, construct: &'static str) {
        *self.0.entry(construct).or_default() += 1;
    }

    pub fn times(&self, construct: &str) -> u64 {
        self.0.get(construct).copied().unwrap_or(0)
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(construct, count)| *self.0.entry(construct).or_default() += count);
    }

    /// The constructs that were never reached.
    pub fn missing(&self) -> Vec<&'static str> {
        CONSTRUCTS.split_whitespace().filter(|construct| !self.0.contains_key(construct)).collect()
    }

    /// The constructs that were counted, but that nothing would miss.
    pub fn unlisted(&self) -> Vec<&'static str> {
        self.0.keys().copied().filter(|counted| !CONSTRUCTS.split_whitespace().any(|it| it == *counted)).collect()
    }
}

/// The rarest first.
impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts: Vec<_> = self.0.iter().collect();
        counts.sort_by_key(|&(_, count)| count);
        counts.iter().try_for_each(|(construct, count)| writeln!(f, "{count:>12}  {construct}"))
    }
}
