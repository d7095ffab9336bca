//! The language server for Ledger. [`serve`] is all that `ledger lsp` runs.
//!
//! ```text
//! server      reads messages, and answers each from the modules below
//! client      cuts the answers down to what the editor can take
//! embedded    the same answers with no messages, for the playground
//! workspace   the open documents, the files around them, and which catalog each is a part of
//! analysis    one catalog or play file, compiled, with its names indexed
//! plays       runs plays on other threads, so that typing never waits for one
//! ```
//!
//! This crate serves Ledger's own tools, and its interface may change in any release.

mod analysis;
mod client;
mod completion;
mod diagnostics;
mod embedded;
mod fixes;
mod highlight;
mod hover;
mod navigation;
mod odds;
mod outline;
mod places;
mod plays;
mod rename;
mod scope;
mod server;
mod transport;
mod workspace;

use std::io;

pub use embedded::Embedded;
use lsp_server::Connection;

/// Serves an editor over standard input and output until it leaves, and says whether it asked to shut down first.
pub fn serve() -> io::Result<bool> {
    let (connection, writer) = transport::stdio();
    let was_shut_down = serve_on(connection);
    writer.join().unwrap_or(Ok(())).map(|()| was_shut_down)
}

/// As [`serve`], over any connection.
pub fn serve_on(connection: Connection) -> bool {
    server::run(&connection)
}
