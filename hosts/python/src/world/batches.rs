//! Batches and columns, on NumPy's arrays. Those are read where they lie, a slice at a time.

use std::collections::BTreeMap;

use ledger_vm::{Batch, Column, Id};
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2, ndarray::ArrayView1};
use pyo3::prelude::*;

use super::World;
use crate::{
    bundle::names_of,
    error::{Failure, Fallible},
    values::{Object, make, number, point, unit},
};

/// So many orders stay in the cache, and between them Ctrl-C is looked for.
const SLICE: usize = 4_096;

/// An array of units.
pub struct Units<'py>(PyReadonlyArray1<'py, u64>);

impl<'py> FromPyObject<'_, 'py> for Units<'py> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        // NumPy would make floats of a list that mixes its own integers with Python's.
        if let Ok(list) = given.cast::<pyo3::types::PyList>()
            && !list.iter().any(|own| own.is_instance_of::<pyo3::types::PyBool>())
            && let Ok(units) = list.extract::<Vec<u64>>()
        {
            return Ok(Self(numpy::PyArrayMethods::readonly(&numpy::PyArray1::from_vec(given.py(), units))));
        }
        let plain = given.py().import("numpy")?.call_method1("asarray", (given,))?;
        let kind: char = plain.getattr("dtype")?.getattr("kind")?.extract()?;
        if plain.getattr("size")?.is_truthy()? && !matches!(kind, 'i' | 'u') {
            return Err(Failure::new("units are an array of integers, not of floats or a mask").into());
        }
        Ok(Self(
            as_array(&given, "uint64")?.extract().map_err(|_| Failure::new("units are an array of one dimension"))?,
        ))
    }
}

/// The very array, if it has this type and is aligned.
fn as_array<'py>(given: &Object<'py>, dtype: &str) -> PyResult<Object<'py>> {
    given.py().import("numpy")?.call_method1("require", (given, dtype, "A"))
}

fn read<A: Copy, B>(
    array: &ArrayView1<A>,
    range: std::ops::Range<usize>,
    read: fn(A) -> Fallible<B>,
) -> Fallible<Vec<B>> {
    range.map(|index| read(array[index])).collect()
}

#[pymethods]
impl World {
    #[pyo3(signature = (ability, actors, targets = None, *, points = None, facts = None))]
    fn order_batch<'py>(
        &self,
        py: Python<'py>,
        ability: &str,
        actors: Units<'py>,
        targets: Option<Units<'py>>,
        points: Option<Object<'py>>,
        facts: Option<BTreeMap<String, Object<'py>>>,
    ) -> Fallible<Object<'py>> {
        let uneven = || Failure::from(ledger_vm::Error::UnevenBatch);
        let floats = |given: &Object<'py>| as_array(given, "float64");
        let points: Option<PyReadonlyArray2<f64>> = points
            .map(|own| floats(&own)?.extract().map_err(|_| Failure::new("points are an array of shape (n, 2)")))
            .transpose()?;
        self.with(|world, rules| {
            let column = |(name, own): (&String, &Object<'py>)| {
                Ok((rules.fact(name)?, floats(own)?.extract::<PyReadonlyArray1<f64>>().map_err(|_| uneven())?))
            };
            let (ability, facts) =
                (rules.find(ability)?, facts.iter().flatten().map(column).collect::<Fallible<Vec<_>>>()?);
            let (actors, targets) = (actors.0.as_array(), targets.as_ref().map(|own| own.0.as_array()));
            let points = points.as_ref().map(|own| own.as_array());
            let facts = Vec::from_iter(facts.iter().map(|(fact, answers)| (*fact, answers.as_array())));
            let count = actors.len();
            if targets.is_some() && points.is_some() {
                return Err(Failure::new("a batch has targets or points, not both"));
            } else if targets.is_some_and(|own| own.len() != count)
                || points.is_some_and(|own| own.shape() != [count, 2])
                || facts.iter().any(|own| own.1.len() != count)
            {
                return Err(uneven());
            }
            // Nothing is carried out unless all of it can be.
            actors.iter().chain(targets.iter().flatten()).try_for_each(|&own| unit(own).map(drop))?;
            let numbers = points.iter().flatten().chain(facts.iter().flat_map(|own| &own.1));
            numbers.copied().try_for_each(|own| number(own).map(drop))?;

            let (mut done, mut bands, mut outcomes) =
                (Vec::with_capacity(count), Vec::with_capacity(count), Vec::new());
            for slice in (0..count).step_by(SLICE).map(|start| start..count.min(start + SLICE)) {
                py.check_signals()?;
                super::facts::raised()?;
                py.detach(|| {
                    let actors = read(&actors, slice.clone(), unit)?;
                    let targets = targets.map(|own| read(&own, slice.clone(), unit)).transpose()?;
                    let places =
                        points.map(|own| slice.clone().map(|at| point([own[[at, 0]], own[[at, 1]]])).collect());
                    let places: Option<Vec<_>> = Option::<Fallible<_>>::transpose(places)?;
                    let answers =
                        facts.iter().map(|own| read(&own.1, slice.clone(), number)).collect::<Fallible<Vec<_>>>()?;
                    let batch = Batch::new(ability, &actors);
                    let batch = match (&targets, &places) {
                        (Some(targets), _) => batch.at_units(targets),
                        (_, Some(places)) => batch.at_points(places),
                        _ => batch,
                    };
                    let batch =
                        facts.iter().zip(&answers).fold(batch, |batch, (own, answers)| batch.with_fact(own.0, answers));
                    Fallible::Ok(world.order_batch(&batch, &mut outcomes)?)
                })?;
                done.extend(outcomes.iter().map(|outcome| outcome.is_done()));
                bands.extend(outcomes.iter().map(|outcome| outcome.band().map_or(-1, |band| band.index() as i32)));
            }
            let (done, bands) = (PyArray1::from_vec(py, done), PyArray1::from_vec(py, bands));
            Ok(make(py, "Outcomes", (done, bands, names_of(rules, "band")?))?)
        })
    }

    fn column<'py>(&self, py: Python<'py>, units: Units<'py>, name: &str) -> Fallible<Bound<'py, PyArray1<f64>>> {
        self.with(|world, rules| {
            let column = rules.stat(name).map(Column::Stat).or(rules.pool(name).map(Column::Pool));
            let column = column.or(rules.status(name).map(Column::Stacks));
            let column =
                column.map_err(|_| Failure::new(format!("the bundle has no stat, pool or status named `{name}`")))?;
            let (units, mut values) = (units.0.as_array(), Vec::new());
            py.detach(|| {
                Fallible::Ok(world.read_column(&read(&units, 0..units.len(), unit)?, column, &mut values)?)
            })?;
            Ok(PyArray1::from_iter(py, values.into_iter().map(|value| value.to_f64())))
        })
    }
}
