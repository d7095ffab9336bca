//! What `sim`, `tune`, `compare`, `rank` and `merge` share: setting a study up, and reporting on it.

mod bench;
pub mod charts;
mod faults;
pub mod film;
pub mod markup;
mod measures;
mod outputs;
mod page;
pub mod pairing;
mod playing;
mod progress;
mod report;
pub mod reports;
pub mod shards;
pub mod sheet;
mod tables;
mod text;

pub use bench::Lab;
pub use faults::{failed, unknown, unsolved, with};
pub use outputs::{Document, Outputs};
pub use page::cautions as cautions_card;
pub use playing::{Playing, parse_share};
pub use progress::Progress;
pub use report::{Aim, Goal, Report, Study, with_interval};
pub use tables::Table;
pub use text::{print_cautions, print_end, print_sweep};
