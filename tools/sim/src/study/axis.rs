//! What a study varies.

use std::{fmt, str::FromStr};

use ledger_compiler::{Compiler, internals::MakeEdit};
use ledger_vm::{Number, format::Catalog, math};

use crate::wording::grouped;

/// The most settings in one study.
const MOST_POINTS: usize = 20_000;
const FORM: &str = "write Soldier.Aim=60..90:5, or a list such as 60,75,90. Before the `=` may stand a const, Archetype.Stat, \
                    unit.Stat, Status.lasts or Table.Row.Column";

/// A number that can be turned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Knob {
    /// A `const`.
    Const(String),
    /// An archetype's base of a stat, which its descendants inherit; a status's `lasts`; or a value in a unit's `make` line.
    Field(String, String),
    /// The cell of a table, a row and a column.
    Cell([String; 3]),
}

impl fmt::Display for Knob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Const(name) => f.write_str(name),
            Self::Field(owner, field) => write!(f, "{owner}.{field}"),
            Self::Cell(parts) => f.write_str(&parts.join(".")),
        }
    }
}

/// A knob at one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// What is turned.
    pub knob: Knob,
    /// Where to.
    pub value: Number,
}

impl Setting {
    /// The change to a `make` line that it stands for, if it names a unit that `is_made` and no archetype.
    pub fn make_edit(&self, catalog: &Catalog, is_made: impl Fn(&str) -> bool) -> Option<(String, MakeEdit)> {
        let Knob::Field(unit, field) = &self.knob else { return None };
        let is_unit = is_made(unit) && catalog.archetypes.iter().all(|own| own.name != *unit);
        is_unit.then(|| (unit.clone(), MakeEdit::Value(field.clone(), self.value)))
    }

    /// A compiler that makes this change to the catalog too.
    pub fn apply<'f>(&self, compiler: Compiler<'f>, catalog: &Catalog) -> Compiler<'f> {
        let is_base = |owner: &str, field: &str| {
            catalog.archetypes.iter().any(|own| own.name == owner) && catalog.stats.iter().any(|own| own.name == field)
        };
        match &self.knob {
            Knob::Const(name) => compiler.override_const(name, self.value),
            Knob::Field(owner, field) if matches!(&**field, "lasts" | "duration") && !is_base(owner, field) => {
                compiler.override_duration(owner, self.value)
            }
            Knob::Field(archetype, stat) => compiler.override_base(archetype, stat, self.value),
            Knob::Cell(parts) => compiler.override_cell(parts.each_ref().map(String::as_str), self.value),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.knob, self.value)
    }
}

/// A knob and its values, parsed from `Soldier.Aim=60..90:5` or `Bonus=1,2,5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    /// What is turned.
    pub knob: Knob,
    /// The least value.
    pub low: Number,
    /// The top of the range.
    pub high: Number,
    /// What follows the `:`.
    pub step: Option<Number>,
    /// The values in rising order, if they were listed.
    pub listed: Option<Vec<Number>>,
}

impl Axis {
    /// The values of a sweep, in rising order. Without a step, a whole range goes by 1 and any other in ten steps.
    pub fn values(&self) -> Result<Vec<Number>, String> {
        if let Some(listed) = &self.listed {
            return Ok(listed.clone());
        }
        let (low, high) = (self.low.raw(), self.high.raw());
        let step = self.step.map_or(if self.is_whole() { math::ONE } else { ((high - low) / 10).max(1) }, Number::raw);
        let count = (high - low) / step + 1;
        if count > MOST_POINTS as i64 {
            return Err(too_many(count as u64));
        }
        Ok((0..count).map(|at| Number::from_raw(low + at * step)).collect())
    }

    pub(super) fn is_whole(&self) -> bool {
        self.low.raw() % math::ONE == 0 && self.high.raw() % math::ONE == 0
    }
}

fn too_many(count: u64) -> String {
    format!(
        "that makes {} settings, and the most is {}; take a larger step",
        grouped(count),
        grouped(MOST_POINTS as u64)
    )
}

/// Every combination of the axes' values, the last axis changing fastest. No axes give one point, with no settings.
pub fn grid(axes: &[Axis]) -> Result<Vec<Vec<Setting>>, String> {
    let mut points = vec![Vec::new()];
    for (at, axis) in axes.iter().enumerate() {
        if axes[..at].iter().any(|earlier| earlier.knob == axis.knob) {
            return Err(format!("{} is varied twice", axis.knob));
        }
        let values = axis.values()?;
        if points.len() * values.len() > MOST_POINTS {
            return Err(too_many((points.len() * values.len()) as u64));
        }
        let with = |point: &[Setting], value| [point, &[Setting { knob: axis.knob.clone(), value }]].concat();
        points = points.iter().flat_map(|point| values.iter().map(|&value| with(point, value))).collect();
    }
    Ok(points)
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, values) = text.split_once('=').ok_or(FORM)?;
        let knob = match &name.split('.').map(|part| part.trim().to_owned()).collect::<Vec<_>>()[..] {
            parts if parts.iter().any(String::is_empty) => return Err(FORM.to_owned()),
            [name] => Knob::Const(name.clone()),
            [owner, field] => Knob::Field(owner.clone(), field.clone()),
            [table, row @ .., column] => Knob::Cell([table.clone(), row.join("."), column.clone()]),
            [] => return Err(FORM.to_owned()),
        };
        let Some((low, rest)) = values.split_once("..") else {
            let mut listed = values.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
            listed.sort_unstable();
            listed.dedup();
            return Ok(Self { knob, low: listed[0], high: listed[listed.len() - 1], step: None, listed: Some(listed) });
        };
        let (high, step) = rest.split_once(':').map_or((rest, None), |(high, step)| (high, Some(step)));
        let (low, high, step) = (number(low)?, number(high)?, step.map(number).transpose()?);
        if low > high {
            Err(format!("the range runs backwards; write {high}..{low}"))
        } else if step.is_some_and(|step| step <= Number::ZERO) {
            Err("the step must be above 0".to_owned())
        } else {
            Ok(Self { knob, low, high, step, listed: None })
        }
    }
}

fn number(text: &str) -> Result<Number, String> {
    let value: Number = text.trim().parse().map_err(|error| format!("`{text}`: {error}"))?;
    if math::stored(value.raw()) == value.raw() { Ok(value) } else { Err(format!("{value} is past ±10^9")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Result<String, String> {
        Ok(format!("{:?}", text.parse::<Axis>()?.values()?))
    }

    #[test]
    fn ranges_and_lists_give_their_values() {
        assert_eq!(values("Soldier.Aim=60..72:5").unwrap(), "[60, 65, 70]");
        assert_eq!(values("Bonus=-1..1").unwrap(), "[-1, 0, 1]");
        assert_eq!(values("Crit=10%..30%:10%").unwrap(), "[0.1, 0.2, 0.3]");
        assert_eq!(values("Bonus=5,1,5").unwrap(), "[1, 5]");
    }

    #[test]
    fn mistakes_are_named() {
        for (text, message) in [
            ("Aim", "write Soldier.Aim"),
            ("a..c=1", "write Soldier.Aim"),
            ("A=9..1", "backwards"),
            ("A=1..9:0", "above 0"),
            ("A=1..x", "not a number"),
            ("A=", "not a number"),
            ("A=0..1000000", "larger step"),
            ("A=2000000000", "past"),
        ] {
            assert!(values(text).unwrap_err().contains(message), "{text}");
        }
    }

    #[test]
    fn a_grid_has_every_pair_once() {
        let axes = ["A=1..2", "B.C=5,6"].map(|text| text.parse::<Axis>().unwrap());
        let points: Vec<String> =
            grid(&axes).unwrap().iter().map(|point| format!("{} {}", point[0], point[1])).collect();
        assert_eq!(points, ["A=1 B.C=5", "A=1 B.C=6", "A=2 B.C=5", "A=2 B.C=6"]);
        assert!(grid(&[axes[0].clone(), axes[0].clone()]).unwrap_err().contains("twice"));
    }
}
