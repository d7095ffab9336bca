//! Which units a search is for.

use super::unit::Slot;
use crate::{format::Metric, format::Relation, math};

/// A disc in which a query looks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub around: i64,
    pub within: i64,
}

impl Area {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn contains(self, metric: Metric, place: i64) -> bool {
        math::is_within(metric, self.around, place, self.within) != 0
    }
}

/// The units that a query asks for: those so related to a side, in the area if there is one.
#[derive(Clone, Copy)]
pub(crate) struct Selection {
    pub relation: Relation,
    pub side: Slot,
    pub area: Option<Area>,
}
