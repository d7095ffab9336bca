//! A play file's battles, readied at any setting.

use std::{
    cell::RefCell,
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use ledger_compiler::{
    DiskFiles, Files,
    internals::{Catalogs, MakeEdit, play::PlayFile},
};
use ledger_sim::{battle::Battle, study::Setting};
use ledger_vm::Bundle;

use super::faults::{failed, with};
use crate::{
    compiling::{self, Suites},
    options::{LimitOptions, ModOptions},
    output, paths,
    status::Fault,
};

/// The disk as it was first read, so that an edit during a sweep can't change the rules halfway.
#[derive(Default)]
struct Snapshot(RefCell<HashMap<PathBuf, Vec<u8>>>);

impl Files for Snapshot {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut known = self.0.borrow_mut();
        if !known.contains_key(path) {
            known.insert(path.to_owned(), DiskFiles.read(path)?);
        }
        Ok(known[path].clone())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        DiskFiles.identity(path)
    }
}

/// The battles that were asked for. When it is dropped, it shows what they have warned of.
pub struct Lab {
    path: PathBuf,
    files: Snapshot,
    mods: ModOptions,
    suites: RefCell<Suites>,
    /// The catalog as it stands, for the versions that change only `make` lines.
    catalogs: Catalogs,
    pub limits: LimitOptions,
    pub file: PlayFile,
    pub bundle: Bundle,
    pub inputs: Vec<PathBuf>,
    /// Indexes into the file's battles.
    pub chosen: Vec<usize>,
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.suites.get_mut().warnings.show_warnings();
    }
}

fn choose(file: &PlayFile, path: &Path, wanted: Option<&str>) -> Result<Vec<usize>, Fault> {
    let chosen = file.battles_titled(wanted);
    match wanted {
        _ if !chosen.is_empty() => Ok(chosen),
        Some(wanted) if !file.battles.is_empty() => Err(Fault::usage(format!(
            "no battle's title holds \"{wanted}\"; there are:{}",
            titles(file, &file.battles_titled(None))
        ))),
        _ => Err(Fault::usage(format!("{} has no `battle` block; `ledger play` runs its plays", path.display()))),
    }
}

fn titles(file: &PlayFile, battles: &[usize]) -> String {
    battles.iter().map(|&at| format!("\n  \"{}\"", output::plain(&file.battles[at].play.title))).collect()
}

impl Lab {
    pub fn new(path: &Path, mods: ModOptions, mut suites: Suites, limits: LimitOptions) -> Result<Self, Fault> {
        let (path, files, catalogs) = (paths::resolve(path), Snapshot::default(), Catalogs::default());
        let mut compiled = compiling::compile_plays(&mods.compiler(&files).sharing(&catalogs), &path)?;
        let inputs = std::mem::take(&mut compiled.files);
        let file = compiling::built(&path, compiled)?;
        let bundle = suites.load(file.clone())?.bundle().clone();
        Ok(Self {
            path,
            files,
            mods,
            suites: suites.into(),
            catalogs,
            limits,
            file,
            bundle,
            inputs,
            chosen: Vec::new(),
        })
    }

    /// Picks the battle with this title, or else those whose titles hold it; with none, all.
    pub fn choose(&mut self, wanted: Option<&str>) -> Result<(), Fault> {
        choose(&self.file, &self.path, wanted).map(|chosen| self.chosen = chosen)
    }

    /// The line of a step of `setup` or of a chosen battle that starts with these two words.
    fn step(&self, words: [&str; 2]) -> Option<u32> {
        let battles = self.chosen.iter().map(|&at| &self.file.battles[at]);
        let steps = battles.flat_map(|own| own.play.steps.iter().chain(&own.opening)).chain(&self.file.setup);
        let starts_so = |text: &str| {
            text.split(|own: char| own.is_whitespace() || own == '=').filter(|word| !word.is_empty()).take(2).eq(words)
        };
        // A `set` may stand in the step's block, but a `make` there names no unit of the battle.
        steps.map(|step| &step.line.span).find_map(|span| {
            let (text, indent) = (span.source().text(), |row: &str| row.len() - row.trim_start().len());
            let mut rows = text[ledger_text::reading::row_start(text, span.range().start)..].lines();
            let head = rows.next()?;
            let block =
                rows.take_while(|row| words[0] == "set" && (row.trim().is_empty() || indent(row) > indent(head)));
            std::iter::once(head).chain(block).position(starts_so).map(|at| span.line() + at as u32)
        })
    }

    pub fn makes(&self, unit: &str) -> bool {
        self.step(["make", unit]).is_some()
    }

    /// The line of a `set` that would undo a change to a unit's `make` line.
    pub fn sets(&self, unit: &str, field: &str) -> Option<u32> {
        self.step(["set", &format!("{unit}.{field}")])
    }

    pub fn titles(&self) -> Vec<String> {
        self.chosen.iter().map(|&at| self.file.battles[at].play.title.clone()).collect()
    }

    /// Without its folder, which differs between the machines that share a study.
    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn require_one_battle(&self, purpose: &str) -> Result<(), Fault> {
        match self.chosen.len() {
            1 => Ok(()),
            _ => Err(Fault::usage(format!(
                "{purpose} needs one battle; pick it with --battle:{}",
                titles(&self.file, &self.chosen)
            ))),
        }
    }

    /// Each chosen battle, with its steps run, at these settings.
    pub fn prepare(&self, settings: &[Setting]) -> Result<Vec<Battle>, Fault> {
        let (mut of_catalog, mut edits) = (Vec::new(), Vec::new());
        for setting in settings {
            match setting.make_edit(self.bundle.catalog(), |unit| self.makes(unit)) {
                Some((unit, MakeEdit::Value(field, _))) if let Some(line) = self.sets(&unit, &field) => {
                    return Err(Fault::usage(format!(
                        "--vary: line {line} sets {unit}.{field} anew; give it in the `make` line instead"
                    )));
                }
                Some(edit) => edits.push(edit),
                None => of_catalog.push(setting),
            }
        }
        self.version(&of_catalog, &edits, &with(settings))
    }

    /// The one chosen battle, with some of its `make` lines changed. `with` says how, for a message.
    pub fn edited(&self, edits: &[(String, MakeEdit)], with: &str) -> Result<Battle, Fault> {
        Ok(self.version(&[], edits, with)?.swap_remove(0))
    }

    fn version(&self, settings: &[&Setting], edits: &[(String, MakeEdit)], with: &str) -> Result<Vec<Battle>, Fault> {
        let file =
            if settings.len() + edits.len() == 0 { self.file.clone() } else { self.compile(settings, edits, with)? };
        let suite = self.suites.borrow_mut().load(file)?;
        let battles = self.chosen.iter().map(|&at| &suite.file().battles[at]);
        battles
            .map(|battle| suite.prepare(battle).map_err(|failure| failed(&battle.play.title, with, &failure)))
            .collect()
    }

    fn compile(&self, settings: &[&Setting], edits: &[(String, MakeEdit)], with: &str) -> Result<PlayFile, Fault> {
        let compiler = self.mods.compiler(&self.files);
        let compiler = if settings.is_empty() { compiler.sharing(&self.catalogs) } else { compiler };
        let compiler =
            settings.iter().fold(compiler, |compiler, setting| setting.apply(compiler, self.bundle.catalog()));
        let compiled = compiler.edit_makes(edits, &self.chosen).play(&self.path)?;
        // Warnings were shown for the file as it stands.
        match compiled.output {
            Some(file) => Ok(file),
            None => compiling::built(&self.path, compiled)
                .map_err(|fault| Fault::content(format!("{}, {}", with.trim_start(), fault.message))),
        }
    }
}
