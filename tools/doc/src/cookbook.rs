//! Sorts a folder's files into recipes, one a catalog, and runs their plays.

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use ledger_compiler::{
    Compiled, Compiler, Diagnostics, DiskFiles, Error, Files,
    internals::{Catalogs, Dialect, Table, Tables, play::PlayFile},
};
use ledger_sim::{Engine, Loader, PlayReport, Suite, Summary};
use ledger_text::reading::{self, is_source};
use ledger_text::reading::{dialect_of, named_files};

use crate::{opening::Opening, source_file::SourceFile};

/// The catalogs of a folder, with their plays run.
pub struct Cookbook {
    pub(crate) title: String,
    pub(crate) recipes: Vec<Recipe>,
}

/// A catalog, what it includes, and the play files that name it.
pub(crate) struct Recipe {
    /// Its page's file.
    pub name: String,
    pub opening: Opening,
    /// Its folder, from the cookbook's.
    pub section: String,
    /// The catalog's first file, or a play file whose catalog can't be read.
    pub path: PathBuf,
    pub diagnostics: Diagnostics,
    /// The catalog's files, the first one first.
    pub rules: Vec<SourceFile>,
    tables: Arc<Tables>,
    /// Every file that it or its plays read or looked for.
    pub needs: Vec<PathBuf>,
    pub plays: Vec<Plays>,
    /// The language's words that any of its files use.
    pub words: BTreeSet<String>,
}

pub(crate) struct Plays {
    pub source_file: SourceFile,
    pub diagnostics: Diagnostics,
    /// Nothing if it doesn't compile.
    pub suite: Option<Suite>,
    pub reports: Vec<PlayReport>,
    /// What it reads besides itself and its catalog, if it compiles.
    pub maps: Vec<PathBuf>,
}

impl Cookbook {
    /// Compiles `sources`, which are the `.ledger` and `.play` files in `folder`, and runs their plays.
    ///
    /// A `.ledger` that another includes is shown on that one's page, unless a play names it as its catalog.
    pub fn read(folder: &Path, sources: &[PathBuf]) -> Result<Self, Error> {
        let (shared, mut loader) = (Catalogs::default(), Loader::new(Engine::Auto));
        let compiler = Compiler::new(&DiskFiles).index_symbols(true).sharing(&shared);
        let (plays, catalogs): (Vec<_>, Vec<_>) = sources.iter().partition(|path| dialect_of(path) == Dialect::Play);
        let mut recipes = outermost(&compiler, &catalogs)?;
        for path in plays {
            let compiled = compiler.play(path)?;
            let (needs, plays) = (compiled.files.clone(), Plays::run(path, compiled, &mut loader)?);
            let named = named_files(&plays.source_file.tokens).map(|(_, named)| named).find(|named| named.is_file());
            let catalog = named.as_deref().unwrap_or(path);
            let known =
                recipes.iter().position(|recipe| DiskFiles.identity(&recipe.path) == DiskFiles.identity(catalog));
            if known.is_none() {
                let is_source =
                    named.is_some() && !catalog.extension().is_some_and(|own| own.eq_ignore_ascii_case("lbc"));
                recipes.push(if is_source { Recipe::compiled(&compiler, catalog)? } else { Recipe::bare(catalog) });
            }
            let index = known.unwrap_or(recipes.len() - 1);
            recipes[index].needs.extend(needs);
            recipes[index].plays.push(plays);
        }

        recipes.sort_by(|a, b| (a.path.parent(), &a.path).cmp(&(b.path.parent(), &b.path)));
        let mut names = HashSet::from(["index.html".to_owned(), "words.html".to_owned()]);
        for recipe in &mut recipes {
            recipe.finish(folder, &mut names);
        }
        let own_name = DiskFiles.identity(folder).file_name().map(|name| name.to_string_lossy().into_owned());
        Ok(Self { title: own_name.unwrap_or_else(|| "Ledger".to_owned()), recipes })
    }

    /// How many catalogs have a page.
    pub fn page_count(&self) -> usize {
        self.recipes.len()
    }

    /// What the compiler said, for each catalog and each play file.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostics> {
        self.recipes.iter().flat_map(Recipe::all_diagnostics)
    }

    /// What came of each play and battle.
    pub fn reports(&self) -> impl Iterator<Item = &PlayReport> {
        self.recipes.iter().flat_map(Recipe::reports)
    }

    /// The totals of all the pages.
    pub fn summary(&self) -> Summary {
        let broken_files = self.recipes.iter().map(|recipe| recipe.summary().broken_files).sum();
        Summary { broken_files, ..self.reports().collect() }
    }

    pub(crate) fn using<'b>(&'b self, word: &'b str) -> impl Iterator<Item = &'b Recipe> {
        self.recipes.iter().filter(move |recipe| recipe.words.contains(word))
    }
}

/// A recipe for each catalog that no other includes.
fn outermost(compiler: &Compiler<'_>, catalogs: &[&PathBuf]) -> Result<Vec<Recipe>, Error> {
    let compiled = catalogs.iter().map(|path| Recipe::compiled(compiler, path)).collect::<Result<Vec<_>, _>>()?;
    let files = |recipe: &Recipe| recipe.needs.iter().map(|file| DiskFiles.identity(file)).collect();
    Ok(reading::outermost(compiled, |recipe| (DiskFiles.identity(&recipe.path), files(recipe))))
}

impl Recipe {
    fn bare(path: &Path) -> Self {
        let (name, section, diagnostics, rules, tables, needs, plays, words) = Default::default();
        let (opening, path) = (Opening::of("", ""), path.to_owned());
        Self { name, opening, section, path, diagnostics, rules, tables, needs, plays, words }
    }

    fn compiled(compiler: &Compiler<'_>, path: &Path) -> Result<Self, Error> {
        let Compiled { diagnostics, files, symbols, tables, .. } = compiler.catalog(path)?;
        // An include may name any file at all, and a site is for publishing: only rules are shown.
        let is_table = |file: &Path| tables.by_name.values().flatten().any(|own| own.source.path() == file);
        let is_shown = |file: &&PathBuf| is_source(file) || !diagnostics.has_errors() && !is_table(file);
        let rules = files.iter().filter(is_shown).filter_map(|file| SourceFile::read(file, &symbols).ok()).collect();
        Ok(Self { diagnostics, rules, tables, needs: files, ..Self::bare(path) })
    }

    /// Gives it a title, its words, and a page whose name isn't `taken` even where case is ignored.
    fn finish(&mut self, folder: &Path, taken: &mut HashSet<String>) {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let source = self.sources().next().map_or("", |source_file| source_file.tokens.source.text());
        self.opening = Opening::of(source, &stem);
        self.words = self.sources().flat_map(SourceFile::words).collect();

        let own_folder =
            DiskFiles.identity(self.path.parent().filter(|own| *own != Path::new("")).unwrap_or(Path::new(".")));
        let inside = own_folder.strip_prefix(DiskFiles.identity(folder)).unwrap_or(Path::new(""));
        self.section = inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join(" / ");

        let slug = stem.replace(|character: char| !character.is_alphanumeric() && character != '_', "-");
        let numbered = (2..).map(|number| format!("{slug}-{number}.html"));
        let mut names = std::iter::once(format!("{slug}.html")).chain(numbered);
        self.name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
    }

    pub fn sources(&self) -> impl Iterator<Item = &SourceFile> {
        self.rules.iter().chain(self.plays.iter().map(|plays| &plays.source_file))
    }

    /// By name. Any file at all can be read as a table, so only those that are named as spreadsheets are shown.
    pub fn tables(&self) -> Vec<&Table> {
        let is_shown = |table: &&Table| {
            let extension = table.source.path().extension().unwrap_or_default();
            ["csv", "tsv", "xlsx", "xlsm", "ods"].iter().any(|own| extension.eq_ignore_ascii_case(own))
        };
        let mut tables = Vec::from_iter(self.tables.by_name.values().flatten().filter(is_shown));
        tables.sort_by_key(|table| &table.name);
        tables
    }

    pub fn all_diagnostics(&self) -> impl Iterator<Item = &Diagnostics> {
        std::iter::once(&self.diagnostics).chain(self.plays.iter().map(|plays| &plays.diagnostics))
    }

    pub fn reports(&self) -> impl Iterator<Item = &PlayReport> {
        self.plays.iter().flat_map(|plays| &plays.reports)
    }

    pub fn summary(&self) -> Summary {
        let broken_plays = self.plays.iter().filter(|plays| plays.suite.is_none()).count();
        Summary {
            broken_files: broken_plays.max(usize::from(self.diagnostics.has_errors())),
            ..self.reports().collect()
        }
    }
}

impl Plays {
    fn run(path: &Path, compiled: Compiled<PlayFile>, loader: &mut Loader) -> Result<Self, Error> {
        let is_own = |file: &PathBuf| compiled.output.as_ref().is_some_and(|own| !own.catalog.files.contains(file));
        let maps = compiled.files.into_iter().skip(1).filter(is_own).collect();
        let suite = compiled.output.and_then(|file| loader.suite(file).ok());
        let reports = suite.as_ref().map(Suite::run).unwrap_or_default();
        Ok(Self {
            source_file: SourceFile::read(path, &compiled.symbols)?,
            diagnostics: compiled.diagnostics,
            suite,
            reports,
            maps,
        })
    }
}
