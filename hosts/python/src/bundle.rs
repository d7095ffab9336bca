//! Compiling, and bundles.

use std::{borrow::Cow, path::PathBuf};

use ledger_compiler::{Compiler, DiskFiles, Files, MemoryFiles};
use ledger_jit::Warmup;
use ledger_vm::{
    AbilityId, ArchetypeId, BandId, EventId, FactId, Id, LinkId, PoolId, QuestionId, StatId, StatusId, TagId, ZoneId,
};
use pyo3::{prelude::*, types::PyBytes};

use crate::{
    error::{Failure, Fallible},
    values::{Object, ToPython, number},
};

#[pyclass(frozen, module = "ledger_rules")]
pub struct Bundle {
    pub rules: ledger_vm::Bundle,
    #[pyo3(get)]
    bytes: Py<PyBytes>,
}

/// Gives the bundle and its warnings. With a `text`, no file is read.
#[pyfunction]
pub fn compile(
    py: Python<'_>,
    path: PathBuf,
    text: Option<String>,
    mods: Vec<PathBuf>,
    constants: Vec<(String, f64)>,
) -> Fallible<(Bundle, String)> {
    let (bytes, warnings) = py.detach(|| {
        let held = text.map(|text| MemoryFiles::new().with(&path, text));
        let files = held.as_ref().map_or(&DiskFiles as &dyn Files, |held| held);
        let mut compiler = mods.into_iter().fold(Compiler::new(files), Compiler::with_mod);
        for (name, value) in constants {
            compiler = compiler.override_const(&name, number(value)?);
        }
        let compiled = compiler.catalog(&path)?;
        let warnings = if compiled.diagnostics.is_empty() { String::new() } else { compiled.diagnostics.render(false) };
        Fallible::Ok((compiled.into_result()?.bytes().to_vec(), warnings))
    })?;
    Ok((Bundle::new(py, bytes.into())?, warnings))
}

fn names<I: Id>(rules: &ledger_vm::Bundle) -> Vec<&str> {
    rules.all::<I>().filter_map(|id| rules.name(id).ok()).collect()
}

pub fn names_of<'r>(rules: &'r ledger_vm::Bundle, kind: &str) -> Fallible<Vec<&'r str>> {
    Ok(match kind {
        "ability" => names::<AbilityId>(rules),
        "archetype" => names::<ArchetypeId>(rules),
        "band" => names::<BandId>(rules),
        "event" => names::<EventId>(rules),
        "fact" => names::<FactId>(rules),
        "link" => names::<LinkId>(rules),
        "pool" => names::<PoolId>(rules),
        "question" => names::<QuestionId>(rules),
        "stat" => names::<StatId>(rules),
        "status" => names::<StatusId>(rules),
        "tag" => names::<TagId>(rules),
        "zone" => names::<ZoneId>(rules),
        _ => return Err(Failure::new(format!("`{kind}` is not a kind of name"))),
    })
}

#[pymethods]
impl Bundle {
    #[new]
    fn new(py: Python<'_>, data: Cow<'_, [u8]>) -> Fallible<Self> {
        Ok(Self { rules: py.detach(|| ledger_vm::Bundle::load(&data))?, bytes: PyBytes::new(py, &data).unbind() })
    }

    fn __getnewargs__(&self) -> (&Py<PyBytes>,) {
        (&self.bytes,)
    }

    fn accelerate(&self, py: Python<'_>) -> Self {
        Self { rules: ledger_jit::accelerate(&self.rules, Warmup::WhenHot), bytes: self.bytes.clone_ref(py) }
    }

    fn names(&self, kind: &str) -> Fallible<Vec<&str>> {
        names_of(&self.rules, kind)
    }

    fn constant<'py>(&self, py: Python<'py>, name: &str) -> Fallible<Object<'py>> {
        Ok(self.rules.constant(name)?.show(py, &self.rules)?)
    }

    #[getter]
    fn rate(&self) -> u32 {
        self.rules.rate()
    }

    #[getter]
    fn fingerprint(&self) -> u64 {
        self.rules.fingerprint()
    }
}
