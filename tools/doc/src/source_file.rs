//! A file to be shown, and what each of its words is.

use std::{collections::HashMap, path::Path};

use ledger_compiler::{
    DiskFiles, Error, Files,
    internals::{Symbol, Token, Tokens},
};
use ledger_text::{Role, reading::dialect_of, roles, words::meaning};

pub(crate) struct SourceFile {
    pub tokens: Tokens,
    pub symbols: Vec<Symbol>,
}

impl SourceFile {
    pub fn read(path: &Path, symbols: &[Symbol]) -> Result<Self, Error> {
        let bytes = DiskFiles.read(path).map_err(|cause| Error::Unreadable { path: path.to_owned(), cause })?;
        let tokens = Tokens::read(path, &bytes, dialect_of(path)).0;
        let symbols = symbols.iter().filter(|symbol| symbol.span.path() == tokens.source.path()).cloned().collect();
        Ok(Self { tokens, symbols })
    }

    pub fn path(&self) -> &Path {
        self.tokens.source.path()
    }

    /// Each token with its role, and with its symbol if it is a name.
    pub fn pieces(&self) -> impl Iterator<Item = (Token, Role, Option<&Symbol>)> {
        let symbols: HashMap<_, _> = self.symbols.iter().map(|symbol| (symbol.span.range().start, symbol)).collect();
        roles(&self.tokens).into_iter().map(move |(token, role)| match symbols.get(&token.range().start) {
            Some(&symbol) => (token, Role::Name, Some(symbol)),
            None => (token, role, None),
        })
    }

    /// The words of the glossary that it uses as the language's.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let words = self.pieces().map(|(token, role, _)| (self.tokens.text(token), role));
        words.filter(|&(word, role)| meaning_of(word, role).is_some()).map(|(word, _)| word.to_owned())
    }
}

pub fn meaning_of(word: &str, role: Role) -> Option<&'static str> {
    meaning(word).filter(|_| matches!(role, Role::Keyword | Role::Function | Role::Given))
}
