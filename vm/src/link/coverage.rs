//! Notes which lines and bands have run, in a program that was loaded for that.

use std::collections::BTreeMap;
use std::sync::{Arc, atomic::AtomicBool, atomic::Ordering::Relaxed};

use crate::format::{Catalog, Function, Instr, Location};

/// Something that may run. Copies of one routine or of one `for` share their marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    pub file: u16,
    pub line: u32,
    /// For a band of the table on that line: its place in the table, and its name.
    pub band: Option<(usize, u16)>,
}

type Flag = Option<Arc<AtomicBool>>;

#[derive(Debug, Default)]
pub struct Coverage(BTreeMap<Mark, Arc<AtomicBool>>);

/// One function's flags.
#[derive(Debug)]
pub struct Probes {
    start: Flag,
    /// For each instruction, that of its line, and those of its table's bands.
    code: Box<[(Flag, Box<[Flag]>)]>,
}

impl Probes {
    fn new(function: &Function, start: Option<Location>, mut flag: impl FnMut(Mark) -> Flag) -> Self {
        let mark = |Location { file, line }, band| Mark { file, line, band };
        let start = start.and_then(|start| flag(mark(start, None)));
        let probe = |(instr, &location): (&Instr, &Location)| {
            let bands = match *instr {
                // The compiler shares these between branches, so their lines mean nothing.
                Instr::Jump { .. } | Instr::End {} => return Default::default(),
                Instr::DrawTable { table, .. } | Instr::ValueTable { table, .. } => {
                    &function.tables[usize::from(table)].bands[..]
                }
                _ => &[],
            };
            let bands =
                bands.iter().enumerate().map(|(at, band)| flag(mark(location, Some((at, band.name?))))).collect();
            (flag(mark(location, None)), bands)
        };
        Self { start, code: function.code.iter().zip(&function.lines).map(probe).collect() }
    }

    #[cold]
    pub fn reach(&self, pc: usize) {
        self.start.iter().chain(&self.code[pc].0).for_each(|flag| flag.store(true, Relaxed));
    }

    #[cold]
    pub fn enter_band(&self, pc: usize, band: usize) {
        self.code[pc].1[band].iter().for_each(|flag| flag.store(true, Relaxed));
    }
}

impl Coverage {
    /// `starts` gives each function's first line.
    pub(super) fn new(catalog: &Catalog, starts: impl Iterator<Item = Location>) -> Self {
        let mut marks = BTreeMap::new();
        for (id, start) in starts.enumerate() {
            // The layout reads most of these without running them.
            if !catalog.pools.iter().any(|pool| pool.max as usize == id) {
                Probes::new(&catalog.functions[id], Some(start), |mark| marks.insert(mark, Arc::default()));
            }
        }
        Self(marks)
    }

    /// A script has no `start`, and marks only what it has copied from the catalog.
    pub(super) fn probes(&self, function: &Function, start: Option<Location>) -> Probes {
        Probes::new(function, start, |mark| self.0.get(&mark).cloned())
    }

    /// Each mark in order, and whether it has run.
    pub fn marks(&self) -> impl Iterator<Item = (Mark, bool)> {
        self.0.iter().map(|(&mark, flag)| (mark, flag.load(Relaxed)))
    }
}
