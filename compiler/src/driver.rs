//! Runs the passes in order.

use std::{io, path::Path};

use crate::{Build, Compiled, Compiler, Error, Source, Span, files, model::PlayFile};

fn unsupported(compiler: &Compiler<'_>, path: &Path) -> Error {
    let span = Span::new(Source::new(files::beside(path, ""), String::new(), 1), 0..0);
    let cause = compiler.files.read(path).err().unwrap_or_else(|| io::Error::other("the passes aren't written yet"));
    Error::Unreadable { path: span.path().to_owned(), cause }
}

pub(crate) fn catalog(compiler: &Compiler<'_>, path: &Path) -> Result<Compiled<Build>, Error> {
    Err(unsupported(compiler, path))
}

pub(crate) fn play(compiler: &Compiler<'_>, path: &Path) -> Result<Compiled<PlayFile>, Error> {
    Err(unsupported(compiler, path))
}
