//! Events as dictionaries, whose keys are the fields that Rust has.

use ledger_vm::{Bundle, Event, TracedEvent};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    error::Fallible,
    values::{ToPython, named, record},
};

include!("../../event_fields.rs");

pub fn event<'py>(py: Python<'py>, rules: &Bundle, traced: TracedEvent) -> Fallible<Bound<'py, PyDict>> {
    let record = event_record!(traced.event.clone(), py, rules);
    if let Event::Raised { event, values, .. } = &traced.event {
        record.set_item("values", named(py, rules, rules.event_values(*event)?, values)?)?;
    }
    record.set_item("kind", format!("{:?}", traced.event.kind()))?;
    record.set_item("origin", traced.rule.show(py, rules)?)?;
    record.set_item("cause", traced.cause)?;
    Ok(record)
}
