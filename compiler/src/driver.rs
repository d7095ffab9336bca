//! Runs the passes in order.

use std::path::Path;

use bumpalo::Bump;
use ledger_vm::{Bundle, format::Catalog};

use crate::{
    Build, Compiled, Compiler, Error,
    check::{self, Checker},
    diagnostic::Code,
    files, includes,
    model::PlayFile,
    play,
    session::Session,
    syntax::{
        Dialect, Head, Pos,
        ast::{Line, Name, Node},
    },
    text,
};

impl Compiler<'_> {
    /// Compiles a `.ledger` file and what it includes.
    pub fn catalog(&self, path: impl AsRef<Path>) -> Result<Compiled<Build>, Error> {
        let (arena, path) = (Bump::new(), path.as_ref());
        let (mut session, bytes) = open(self, &arena, path)?;
        let build = build(self, &mut session, path, &bytes)?;
        Ok(session.finish(Some(build)))
    }

    /// Compiles a `.play` file and its catalog.
    #[doc(hidden)]
    pub fn play(&self, path: impl AsRef<Path>) -> Result<Compiled<PlayFile>, Error> {
        let (arena, path) = (Bump::new(), path.as_ref());
        let (mut session, bytes) = open(self, &arena, path)?;
        let nodes = session.add_bytes(path, &bytes, Dialect::Play, 0);
        let name = catalog_line(&mut session, nodes);
        let catalog_path = name.map(|name| includes::locate(self.files, path, name.text)).unwrap_or_default();

        // The catalog is judged by itself, whatever is wrong with the play's text.
        let own_errors = std::mem::take(&mut session.sink.error_count);
        let own_doubts = std::mem::take(&mut session.doubtful);
        let build = name.map(|name| load(self, &mut session, &catalog_path, name)).transpose()?.flatten();
        let unusable = build.is_none() || session.sink.has_errors();
        session.sink.error_count += own_errors;
        session.doubtful = own_doubts;
        // Plays use names too, and only the catalog's own check can say that nothing does.
        session.sink.forget(Code::Unused);
        // Against a broken catalog, a play is read only for its symbols.
        session.sink.mute_errors = unusable;

        let Build { catalog, bytes } = build.unwrap_or(Build { catalog: Catalog::default(), bytes: Vec::new() });
        session.files[0].number = catalog.files.len() as u16;
        let (setup, plays, battles) = Default::default();
        let mut file = PlayFile { catalog_path: files::tidy(&catalog_path), bundle: bytes, setup, plays, battles };
        let mut checker = Checker::for_plays(&mut session, catalog, &catalog_path, self.options.optimize);
        play::check_plays(&mut checker, nodes, &mut file);
        Ok(session.finish(Some(file)))
    }
}

fn open<'a>(compiler: &Compiler<'_>, arena: &'a Bump, path: &Path) -> Result<(Session<'a>, Vec<u8>), Error> {
    let bytes = compiler.files.read(path).map_err(|cause| Error::Unreadable { path: path.to_owned(), cause })?;
    let mut session = Session::new(arena);
    session.indexing = compiler.options.index;
    session.paths_read.push(files::tidy(path));
    Ok((session, bytes))
}

fn build(compiler: &Compiler<'_>, session: &mut Session<'_>, path: &Path, source: &[u8]) -> Result<Build, Error> {
    let program = includes::read(session, compiler.files, path, source);
    check::check_catalog(session, program, &compiler.options).map_err(Error::Override)
}

fn catalog_line<'a>(session: &mut Session<'a>, nodes: &[Node<'a>]) -> Option<Name<'a>> {
    let mut lines = nodes.iter().filter(|node| node.head == Some(Head::Catalog));
    let first = lines.next();
    if let Some((first, again)) = first.zip(lines.next()) {
        session
            .sink
            .report(Code::Repeated, again.pos, "`catalog` is given twice")
            .related(first.pos, "first given here")
            .hint("keep one of them");
    }
    if !session.incomplete
        && nodes.first().is_none_or(|node| node.head != Some(Head::Catalog) && !matches!(node.line, Line::Broken))
    {
        let pos = nodes.first().map_or(Pos { file: 0, start: 0, end: 0 }, |node| node.pos);
        session
            .sink
            .report(Code::MissingCatalog, pos, "a play file starts by naming its catalog")
            .hint("put `catalog rules.ledger` first");
    }
    if let Line::Catalog(name) = first?.line { Some(name) } else { None }
}

/// The catalog that a play names, from source or from a bundle.
fn load(
    compiler: &Compiler<'_>,
    session: &mut Session<'_>,
    path: &Path,
    name: Name<'_>,
) -> Result<Option<Build>, Error> {
    let Some(bytes) = includes::read_named(session, compiler.files, path, name) else { return Ok(None) };
    if !text::is_bundle(&bytes) && !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lbc")) {
        return build(compiler, session, path, &bytes).map(Some);
    }
    if !compiler.options.constants.is_empty() || !compiler.options.bases.is_empty() {
        return Err(Error::Override(format!(
            "`{}` is already built; to change a value, name its `.ledger`",
            name.text
        )));
    }
    match Bundle::load(&bytes) {
        Ok(bundle) => Ok(Some(Build { catalog: bundle.catalog().clone(), bytes })),
        Err(error) => {
            let message = format!("can't load `{}`: {error}", name.text);
            session.sink.report(Code::BadBundle, name.pos, message).hint("build it again with `ledgerc build`");
            Ok(None)
        }
    }
}
