//! Tables in one run of the compiler: reading their files, and using their cells, with a report for each mistake.

mod declaring;
mod finding;
mod opening;
mod writing;

pub(crate) use self::{
    declaring::read_tables,
    writing::{Pass, write_cell},
};
