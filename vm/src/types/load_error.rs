//! Why a bundle or a save can't be opened.

use std::fmt;

/// Why a bundle or a save can't be opened. `what` is `"bundle"` or `"save"`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line explains its fields")]
pub enum LoadError {
    /// The bytes are some other kind of file.
    #[non_exhaustive]
    WrongKind { what: &'static str },
    /// The file has `size` bytes where its header says `expected`.
    #[non_exhaustive]
    WrongLength { what: &'static str, size: u64, expected: u64 },
    /// A byte has changed since the file was written.
    #[non_exhaustive]
    Checksum { what: &'static str },
    /// The file is in a later format `version`, which needs that `release` of Ledger.
    #[non_exhaustive]
    Newer { what: &'static str, version: u16, release: String },
    /// The file is intact, but what it says breaks a rule of the format.
    #[non_exhaustive]
    Invalid { what: &'static str, problem: String },
    /// The world has `units` made from an archetype whose `name` the new bundle lacks, or has changed to or from a `thing`.
    #[non_exhaustive]
    MissingArchetype { name: String, units: u64 },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongKind { what } => write!(f, "this is not a Ledger {what}"),
            Self::WrongLength { what, size, expected } if size < expected => {
                write!(f, "the {what} is cut short: it has {size} bytes and needs {expected}")
            }
            Self::WrongLength { what, size, expected } => {
                write!(f, "the {what} is damaged: it has {size} bytes where its header says {expected}")
            }
            Self::Checksum { what } => write!(f, "the {what} is damaged: its checksum doesn't match"),
            Self::Newer { what, version, release } => write!(
                f,
                "the {what} is in format {version}, which needs Ledger {release} or later; this is Ledger {}",
                env!("CARGO_PKG_VERSION")
            ),
            Self::Invalid { what, problem } => write!(f, "the {what} is invalid: {problem}"),
            Self::MissingArchetype { name, units } => {
                let (name, noun) = (name.escape_debug(), if *units == 1 { "unit" } else { "units" });
                write!(
                    f,
                    "the rules have no archetype `{name}`, but the world has {units} {noun} made from it; declare it again, as the `archetype` or the `thing` that it was, or say what it is `renamed` to"
                )
            }
        }
    }
}

impl std::error::Error for LoadError {}
