//! Which rule each record comes from, and which record has set that rule off.
//!
//! Records don't hold this, so it costs the engines nothing. The machine notes where each block's records begin.

use super::{BUILT, EventKind, Log, Record};
use crate::format::{FunctionId, When};
use crate::{RuleId, TracedEvent, link::Program};

/// The bit among a log's kinds that has it keep causes.
pub(super) const CAUSES: u64 = 1 << 63;
/// The most records that are searched for one cause. It is nearly always among the first few.
const MOST_SEARCHED: usize = 256;

/// The records from `start` up to the next span's. Those after an `Ordered` among them have that as their cause.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    start: usize,
    rule: Option<FunctionId>,
    cause: Option<usize>,
}

#[derive(Default)]
pub(super) struct Causes {
    spans: Vec<Span>,
    /// Where the records of the top block begin.
    block: usize,
    /// The cause of each entry of the root's queue.
    queued: Vec<Option<usize>>,
}

impl Causes {
    pub fn forget(&mut self) {
        self.spans.clear();
    }
}

/// The kinds of event that a trigger answers.
fn answered(when: When) -> u64 {
    match when {
        When::TurnStart => EventKind::TurnStarted.bit(),
        When::TurnEnd => EventKind::TurnEnded.bit(),
        When::Dealt | When::Damaged | When::Hit | When::Struck => EventKind::Damaged.bit(),
        When::Killed | When::Died => EventKind::Died.bit(),
        When::Applied | When::Gained | When::Received => EventKind::Applied.bit(),
        When::Removed | When::Expired => EventKind::Removed.bit(),
        When::Made => EventKind::Made.bit(),
        When::Moved => EventKind::Moved.bit(),
        When::Raised => EventKind::Raised.bit(),
        // The rest answer the order that is running, which is the cause of all that it does.
        _ => 0,
    }
}

fn is_among(kinds: u64, record: &Record) -> bool {
    let kind = if record[0] == BUILT { record[3] } else { record[0] };
    kinds >> kind as u8 & 1 != 0
}

impl Log {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn has_causes(&self) -> bool {
        self.kinds & CAUSES != 0
    }

    pub fn keep_causes(&mut self, keeps: bool) {
        self.open(None, None);
        self.has_details = true;
        self.kinds = if keeps { self.kinds | CAUSES } else { self.kinds & !CAUSES };
    }

    /// For when other rules have taken the place of those that the records come from.
    pub fn forget_rules(&mut self) {
        self.causes.spans.iter_mut().for_each(|span| span.rule = None);
    }

    /// Spans that are empty or have been undone go, so there are never more of them than records.
    fn open(&mut self, rule: Option<FunctionId>, cause: Option<usize>) {
        let (start, spans) = (self.records.len(), &mut self.causes.spans);
        while spans.pop_if(|span| span.start >= start).is_some() {}
        spans.push(Span { start, rule, cause });
    }

    /// The rule that is running, and what has led to its next record.
    fn running(&self) -> Span {
        let span = self.causes.spans.last().copied().unwrap_or_default();
        let mut own = self.records.iter().skip(span.start).take(MOST_SEARCHED);
        let order = own.position(|record| is_among(EventKind::Ordered.bit(), record));
        Span { cause: order.map(|at| span.start + at).or(span.cause), ..span }
    }

    #[cold]
    pub fn begin_root(&mut self, rule: Option<FunctionId>) {
        self.causes.queued.clear();
        self.begin_block(rule, None);
    }

    /// Begins the block of an `entry` of the queue, or with none something that no event has set off.
    #[cold]
    pub fn begin_block(&mut self, rule: Option<FunctionId>, entry: Option<usize>) {
        self.causes.block = self.records.len();
        self.open(rule, entry.and_then(|entry| *self.causes.queued.get(entry)?));
    }

    /// What is logged next comes from no rule.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn leave_rules(&mut self) {
        if self.has_causes() {
            self.begin_block(None, None);
        }
    }

    /// Notes why an entry has just been queued. A trigger answers the latest event of its kind about this `unit`, and if it is a
    /// copy's own, about this `status`.
    #[cold]
    pub fn note_queued(&mut self, entry: usize, when: Option<When>, unit: i64, status: Option<u16>) {
        let kinds = when.map_or(0, answered) & self.kinds;
        let recent = self.records.iter().enumerate().skip(self.causes.block).rev();
        let found = recent.take(if kinds == 0 { 0 } else { MOST_SEARCHED }).find(|(_, record)| {
            is_among(kinds, record)
                && record[1] == unit
                && status.is_none_or(|status| (record[0] >> 8) as u16 == status)
        });
        let cause = found.map(|own| own.0).or_else(|| self.running().cause);
        self.causes.queued.resize(entry, None);
        self.causes.queued.push(cause);
    }

    /// Begins a `before` block, and gives what to [resume](Self::resume) after it.
    #[cold]
    pub fn interrupt(&mut self, rule: FunctionId) -> Span {
        let outer = self.running();
        self.open(Some(rule), outer.cause);
        outer
    }

    #[cold]
    pub fn resume(&mut self, outer: Span) {
        self.open(outer.rule, outer.cause);
    }

    pub fn drain_traced<'a>(&'a mut self, program: &'a Program) -> impl ExactSizeIterator<Item = TracedEvent> + 'a {
        let (mut spans, mut span) = (std::mem::take(&mut self.causes.spans).into_iter().peekable(), Span::default());
        self.drain(program).enumerate().map(move |(index, event)| {
            span = spans.next_if(|next| next.start <= index).unwrap_or(span);
            let (rule, cause) = (span.rule.map(RuleId), span.cause);
            if event.kind() == EventKind::Ordered && rule.is_some() {
                span.cause = Some(index);
            }
            TracedEvent { event, rule, line: span.rule.map(|rule| program.line_of(rule).into()), cause }
        })
    }
}
