//! The files that `ledger sim --shard` prints and `ledger merge` reads.

use std::path::{Path, PathBuf};

use ledger_compiler::{DiskFiles, Files};
use ledger_sim::{
    study::{Film, Fingerprint, PackedTally, Shard},
    wording::listed,
};
use serde::{Deserialize, Serialize};

use super::{bench::Lab, report::Report, report::Study};
use crate::{json, status::Fault};

const FORMAT: &str = "ledger shard 2";
/// Past this many, missing shards are counted rather than named.
const MOST_NAMED: usize = 10;

/// What an envelope of any release has.
#[derive(Deserialize)]
struct Label {
    format: String,
}

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: String,
    checksum: String,
    part: Part,
}

#[derive(Serialize, Deserialize)]
pub struct Part {
    shard: Shard,
    /// The release of Ledger that played it.
    release: String,
    /// Of the catalog, the play file and the limits.
    rules: String,
    /// Those of the whole study, at each setting.
    trials: u64,
    detailed: u64,
    /// The first shard has those of the page.
    pub films: Vec<Film>,
    study: Study,
    interrupted: bool,
    tallies: Vec<PackedTally>,
}

impl Part {
    pub fn new(
        lab: &Lab,
        shard: Shard,
        [trials, detailed]: [u64; 2],
        study: Study,
        tallies: Vec<PackedTally>,
        interrupted: bool,
    ) -> Self {
        let plays = lab.file.battles.first().map_or("", |battle| battle.play.span.source().text());
        let limits = lab.limits.of_trials();
        let parts = [&lab.file.bundle, plays.as_bytes()].into_iter().chain(limits.as_ref().map(String::as_bytes));
        let rules = Fingerprint::of(&parts.collect::<Vec<_>>()).to_string();
        Self {
            shard,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            rules,
            trials,
            detailed,
            films: Vec::new(),
            study,
            interrupted,
            tallies,
        }
    }

    pub fn print(self) {
        json::print(&Envelope { format: FORMAT.to_owned(), checksum: self.checksum(), part: self });
    }

    fn checksum(&self) -> String {
        Fingerprint::of_pieces(|take| json::write(self, take)).to_string()
    }

    fn read(path: &Path) -> Result<Self, Fault> {
        let bytes = std::fs::read(path).map_err(|cause| Fault::file("read", path, &cause))?;
        let refused = |why: &str| Fault::content(format!("{} {why}", path.display()));
        let text = decode(&bytes);
        let broken = |error| refused(&format!("is not a whole shard from `ledger sim --shard`: {error}"));
        if serde_json::from_str::<Label>(&text).map_err(broken)?.format != FORMAT {
            return Err(refused("is a shard from another release of Ledger"));
        }
        let envelope: Envelope = serde_json::from_str(&text).map_err(broken)?;
        let part = envelope.part;
        if envelope.checksum != part.checksum() || !(1..=part.shard.count).contains(&part.shard.index) {
            Err(refused("is damaged: its checksum doesn't match"))
        } else if part.interrupted {
            Err(refused(&format!("was interrupted; run shard {} again", part.shard)))
        } else {
            Ok(part)
        }
    }

    /// The first way in which it belongs to another study.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (own, theirs) = (&self.study, &other.study);
        let differences = [
            (self.release != other.release, "the release of Ledger"),
            (self.rules != other.rules, "the rules or the play file, or the limits"),
            (own.titles != theirs.titles, "--battle"),
            (own.seed != theirs.seed, "--seed"),
            (self.trials != other.trials, "--trials"),
            (self.detailed != other.detailed, "--detail"),
            (own.knobs != theirs.knobs || own.points != theirs.points, "--vary"),
            (self.shard.count != other.shard.count, "the number of shards"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}

/// Windows PowerShell writes UTF-16 when it redirects output.
fn decode(bytes: &[u8]) -> String {
    match bytes.strip_prefix(b"\xff\xfe") {
        Some(wide) => String::from_utf16_lossy(
            &wide.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect::<Vec<_>>(),
        ),
        None => String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned(),
    }
}

/// The report of the whole study, if the files are each of its shards once.
pub fn merge(paths: &[PathBuf]) -> Result<Report, Fault> {
    let mut whole: Option<Part> = None;
    let mut seen = std::collections::BTreeMap::new();
    for path in paths {
        let part = Part::read(path)?;
        let shard = part.shard;
        match &mut whole {
            Some(whole) => {
                if let Some(what) = whole.difference(&part) {
                    let (one, other) = (paths[0].display(), path.display());
                    return Err(Fault::content(format!("{one} and {other} are mismatched: they differ in {what}")));
                }
                whole.films.extend(part.films);
                for (own, more) in whole.tallies.iter_mut().zip(&part.tallies) {
                    let mut sum = own.unpack();
                    sum.absorb(&more.unpack());
                    *own = PackedTally::new(&sum, Some(own));
                }
            }
            None => whole = Some(part),
        }
        if let Some(earlier) = seen.insert(shard.index, path) {
            let is_one_file = DiskFiles.identity(earlier) == DiskFiles.identity(path);
            let files = listed([earlier, path].iter().skip(is_one_file.into()).map(|path| path.display()));
            return Err(Fault::content(format!("shard {shard} is repeated, in {files}")));
        }
    }
    let whole = whole.ok_or_else(|| Fault::usage("name the shards to merge"))?;
    let count = whole.shard.count;
    let absent = (1..=count).filter(|index| !seen.contains_key(index)).take(MOST_NAMED);
    let named = absent.map(|index| Shard { index, count }.to_string());
    match count as usize - seen.len() {
        0 => Ok(whole.study.report_tallies(whole.tallies, false).with_films(whole.films)),
        1 => Err(Fault::content(format!("shard {} is missing", listed(named)))),
        missing => {
            let more = (missing > MOST_NAMED).then(|| format!("{} more", missing - MOST_NAMED));
            Err(Fault::content(format!("shards {} are missing", listed(named.chain(more)))))
        }
    }
}
