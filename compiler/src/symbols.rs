//! The index of names that editors use.

use std::sync::Arc;

use crate::Span;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each is the language's own word")]
pub enum SymbolKind {
    Stat,
    Pool,
    Link,
    Tag,
    Status,
    Fact,
    Ability,
    Archetype,
    Const,
    Formula,
    Routine,
    Band,
    Parameter,
    Local,
    Event,
    /// One of the values of a status or an event.
    Value,
    Zone,
    Table,
}

/// The status or the event that a value belongs to.
pub(crate) type Owner<'a> = (SymbolKind, &'a str);

/// One place where a name is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The name, in Unicode's composed form.
    pub name: String,
    /// What it stands for.
    pub kind: SymbolKind,
    /// Where it is written.
    pub span: Span,
    /// Where it is declared: `span` itself for a declaration, and nothing for a name from an `.lbc`. A band is
    /// declared by the first table that has it.
    pub declaration: Option<Span>,
}

impl Symbol {
    pub(crate) fn is_declaration(&self) -> bool {
        let is_here = |own: &Span| own.range() == self.span.range() && Arc::ptr_eq(own.source(), self.span.source());
        self.declaration.as_ref().is_some_and(is_here)
    }
}
