//! What a game shows its players: titles, texts and notes, and their translations.

mod described;
mod gettext;
mod text;
mod translation;

pub(crate) use described::find_text;
pub use described::{Described, Note, lineage};
pub use gettext::TranslationError;
pub use text::{Piece, Text};
pub use translation::{Message, Translation};
