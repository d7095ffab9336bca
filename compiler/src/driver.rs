//! Runs the passes in order.

use std::{
    cell::OnceCell,
    io,
    path::Path,
    sync::{Arc, LazyLock},
};

use bumpalo::Bump;
use ledger_vm::{Bundle, LoadError, format::Catalog};

use crate::{
    Build, Compiled, Compiler, Error,
    check::{self, Checker},
    diagnostic::Code,
    expand::{self, Constants},
    files, includes,
    moddable::Unpacked,
    model::{self, Expressions, PlayFile},
    mods, play,
    session::Session,
    sharing::NamedCatalog,
    sheets,
    syntax::{
        Dialect, Head, Pos,
        ast::{Expr, Line, Name, Node},
    },
    text,
};

/// One for all, so that what is kept for each catalog is kept once.
static MISSING: LazyLock<Arc<NamedCatalog>> = LazyLock::new(Arc::default);

impl Compiler<'_> {
    /// Compiles a `.ledger` file and what it includes, or the files that a [moddable](Self::moddable) bundle holds.
    pub fn catalog(&self, path: impl AsRef<Path>) -> Result<Compiled<Build>, Error> {
        let (arena, path) = (Bump::new(), path.as_ref());
        let (bytes, mut session) = (read(self, path)?, open(self, &arena, path));
        let build = build(self, &mut session, path, &bytes)?;
        Ok(session.finish(Some(build), None))
    }

    /// Compiles a `.play` file and its catalog.
    #[doc(hidden)]
    pub fn play(&self, path: impl AsRef<Path>) -> Result<Compiled<PlayFile>, Error> {
        let (arena, path, named, blank) = (Bump::new(), path.as_ref(), OnceCell::new(), Catalog::default());
        let (bytes, mut session) = (read(self, path)?, open(self, &arena, path));
        let nodes = session.add_bytes(path, &bytes, Dialect::Play, 0);
        let name = catalog_line(&mut session, nodes);
        let catalog_path = name.map(|name| includes::locate(&session, self.files, path, name)).unwrap_or_default();
        let found = name.map(|name| find(self, &mut session, &catalog_path, name)).transpose()?.flatten();
        let named = named.get_or_init(|| found.unwrap_or_else(|| MISSING.clone()));
        session.adopt(named);

        let (catalog, bytes) =
            named.build.as_ref().map_or((&blank, Vec::new()), |own| (&own.catalog, own.bytes.clone()));
        session.files[0].number = catalog.files.len() as u16;
        let mut file = PlayFile {
            path: files::tidy(path),
            catalog: named.clone(),
            catalog_path: files::tidy(&catalog_path),
            bundle: bytes,
            setup: Vec::new(),
            plays: Vec::new(),
            battles: Vec::new(),
        };
        let nodes =
            expand::expand(&mut session, nodes.iter().collect(), Dialect::Play, &Constants::Known(&catalog.constants));
        let nodes = play::edit_makes(&arena, catalog, nodes.into_iter().copied().collect(), &self.options);
        let mut checker = Checker::for_plays(&mut session, catalog, &catalog_path, self.options.optimize);
        checker.files = Some(self.files);
        play::check_plays(&mut checker, &nodes, &mut file);
        let mut compiled = session.finish(Some(file), Some(named.clone()));
        if self.catalogs.is_none() {
            compiled.symbols.extend_from_slice(&named.symbols);
        }
        Ok(compiled)
    }

    /// Compiles expressions that may use the constants and formulas of a catalog or a bundle.
    #[doc(hidden)]
    pub fn expressions(&self, texts: &[String], catalog_path: Option<&Path>) -> Result<Compiled<Expressions>, Error> {
        let bytes = catalog_path.map(|path| read(self, path)).transpose()?.unwrap_or_default();
        let (path, blank) = (catalog_path.unwrap_or(Path::new("")), Catalog::default());
        let named = match is_built(self, path, &bytes) {
            true => load(self, bytes, &path.to_string_lossy())?
                .map_err(|error| Error::Unreadable { path: path.into(), cause: io::Error::other(error) })?,
            false => compile(self, path, &bytes)?,
        };
        let (named, arena) = (Arc::new(named), Bump::new());
        let (catalog, mut session) = (named.build.as_ref().map_or(&blank, |own| &own.catalog), Session::new(&arena));
        let name =
            |at: usize| if texts.len() == 1 { "expression".to_owned() } else { format!("expression {}", at + 1) };
        let parse = |(at, text): (usize, &String)| session.add_expression(&name(at), text, catalog.files.len() as u16);
        let parsed = Vec::from_iter(texts.iter().enumerate().filter_map(parse));
        session.adopt(&named);
        let mut checker = Checker::for_plays(&mut session, catalog, path, self.options.optimize);
        let line = |own: Expr<'_>| model::Line { span: checker.session.span(own.pos), note: None };
        let lines = Vec::from_iter(parsed.iter().copied().map(line));
        let lines = lines.into_iter().zip(parsed).map(|(line, own)| (line, checker.expression_script(own))).collect();
        Ok(session.finish(
            Some(Expressions { catalog: named.clone(), catalog_path: files::tidy(path), lines }),
            Some(named.clone()),
        ))
    }
}

fn read(compiler: &Compiler<'_>, path: &Path) -> Result<Vec<u8>, Error> {
    compiler.files.read(path).map_err(|cause| Error::Unreadable { path: path.to_owned(), cause })
}

fn open<'a>(compiler: &Compiler<'_>, arena: &'a Bump, path: &Path) -> Session<'a> {
    let mut session = Session::new(arena);
    session.indexing = compiler.options.index;
    session.paths_read.push(files::tidy(path));
    session
}

fn build(compiler: &Compiler<'_>, session: &mut Session<'_>, path: &Path, source: &[u8]) -> Result<Build, Error> {
    let mods = compiler.options.mods.iter().map(|path| {
        if !includes::is_in_its_folder(compiler.files, path) {
            let cause = io::Error::other("it is a link that leads out of the mod's folder; link the folder instead");
            return Err(Error::Unreadable { path: path.clone(), cause });
        }
        Ok((path.as_path(), read(compiler, path)?))
    });
    let mods = mods.collect::<Result<Vec<_>, Error>>()?;
    let (files, options) = (Unpacked::new(compiler.files), &compiler.options);
    if options.is_moddable && options.has_overrides() {
        return Err(Error::Override(
            "a moddable bundle keeps its files as they are, so it takes no override".to_owned(),
        ));
    }
    session.kept.is_wanted = options.is_moddable;
    let mut program = includes::read(session, &files, (path, source), &mods);
    mods::replace_early(session, &mut program);
    let mut tables = sheets::read_tables(session, &files, &program.declarations);
    if !session.sink.has_errors() {
        options.cells.iter().try_for_each(|(cell, value)| tables.set(cell, *value)).map_err(Error::Override)?;
    }
    session.tables = Arc::new(tables);
    if let Some(path) = &session.kept.clash {
        return Err(Error::Override(format!("two files would be kept as `{path}`; rename one mod's folder")));
    }
    let constants = Constants::Declared(&compiler.options.constants);
    program.declarations = expand::expand(session, program.declarations, Dialect::Catalog, &constants);
    mods::replace(session, &mut program);
    mods::extend(session, &mut program);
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

/// The catalog that a play names. If it can't be read or loaded, that is the play's mistake.
fn find(
    compiler: &Compiler<'_>,
    session: &mut Session<'_>,
    path: &Path,
    name: Name<'_>,
) -> Result<Option<Arc<NamedCatalog>>, Error> {
    let shared = compiler.catalogs.map(|catalogs| (catalogs, [files::tidy(path), compiler.files.identity(path)]));
    if let Some(known) = shared.as_ref().and_then(|(catalogs, key)| catalogs.find(key)) {
        return Ok(Some(known));
    }
    let Some(bytes) = includes::read_named(session, compiler.files, path, name) else { return Ok(None) };
    let is_built = is_built(compiler, path, &bytes);
    let mut named =
        match if is_built { load(compiler, bytes, name.text)? } else { Ok(compile(compiler, path, &bytes)?) } {
            Ok(named) => named,
            Err(error) => {
                let message = format!("can't load `{}`: {error}", name.text);
                session.sink.report(Code::BadBundle, name.pos, message).hint("build it again with `ledgerc build`");
                return Ok(None);
            }
        };
    // It is the catalog that lists its first file.
    named.files.splice(..0, session.paths_read.pop().filter(|_| is_built));
    let named = Arc::new(named);
    shared.into_iter().for_each(|(catalogs, key)| catalogs.keep(key, &named));
    Ok(Some(named))
}

/// The catalog is judged by itself, whatever is wrong with a play's text.
fn compile(compiler: &Compiler<'_>, path: &Path, source: &[u8]) -> Result<NamedCatalog, Error> {
    let arena = Bump::new();
    let mut session = open(compiler, &arena, path);
    let build = Some(build(compiler, &mut session, path, source)?);
    // Plays use names too, and only the catalog's own check can say that nothing does.
    session.sink.forget(Code::Unused);
    let Compiled { diagnostics, files, symbols, tables, .. } = session.finish(Some(()), None);
    Ok(NamedCatalog { build, diagnostics, files, symbols, tables, ..NamedCatalog::default() })
}

/// Whether it is a bundle that is taken as it is.
fn is_built(compiler: &Compiler<'_>, path: &Path, bytes: &[u8]) -> bool {
    let is_bundle = text::is_bundle(bytes) || path.extension().is_some_and(|own| own.eq_ignore_ascii_case("lbc"));
    let is_changed = compiler.options.has_overrides() || !compiler.options.mods.is_empty();
    is_bundle && (!is_changed || Unpacked::new(compiler.files).unpack(path, bytes).is_empty())
}

fn load(compiler: &Compiler<'_>, bytes: Vec<u8>, name: &str) -> Result<Result<NamedCatalog, LoadError>, Error> {
    if compiler.options.has_overrides() {
        return Err(Error::Override(format!("`{name}` is already built; to change a value, name its `.ledger`")));
    }
    if !compiler.options.mods.is_empty() {
        return Err(Error::Override(format!(
            "`{name}` is already built; to add a mod, name its `.ledger`, or build it with `--moddable`"
        )));
    }
    Ok(Bundle::load(&bytes).map(|bundle| {
        let build = Some(Build { catalog: bundle.catalog().clone(), bytes });
        NamedCatalog { build, bundle: Ok(bundle).into(), ..NamedCatalog::default() }
    }))
}
