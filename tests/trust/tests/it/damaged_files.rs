//! Bundles and saves that have been cut short, changed or made by a later release.

use ledger_trust::{compare, corpus, hostile};
use ledger_vm::{Bundle, LoadError, World, format::envelope};

type Opener = Box<dyn Fn(&[u8]) -> Result<(), LoadError>>;

/// A bundle and a save of the whole language, each with what it is called and how to open it.
fn files() -> [(&'static str, Vec<u8>, Opener); 2] {
    let built = compare::build(&hostile::save_case(3), true).unwrap_or_else(|fault| panic!("{fault}"));
    let mut save = corpus::saves(3).pop().unwrap();
    envelope::reseal(&mut save);
    assert!(World::load(&built.bundle, &save).unwrap().0.waiting().next().is_some());
    let files: [(_, _, Opener); 2] = [
        ("bundle", built.bytes, Box::new(|bytes| Bundle::load(bytes).map(drop))),
        ("save", save, Box::new(move |bytes| World::load(&built.bundle, bytes).map(drop))),
    ];
    files.iter().for_each(|(_, bytes, open)| assert_eq!(open(bytes), Ok(())));
    files
}

#[test]
fn every_truncation_is_refused_as_one() {
    for (noun, bytes, open) in files() {
        for length in 0..bytes.len() {
            let message = open(&bytes[..length]).unwrap_err().to_string();
            assert!(message.starts_with(&format!("the {noun} is cut short: it has {length} bytes")), "{message}");
        }
        assert!(matches!(open(&[&bytes[..], &[0]].concat()), Err(LoadError::WrongLength { .. })));
    }
}

#[test]
fn every_changed_byte_is_refused_with_its_cause() {
    for (noun, mut bytes, open) in files() {
        for at in 0..bytes.len() {
            for change in (0..8).map(|bit| 1 << bit).chain([0xff]) {
                bytes[at] ^= change;
                match (at, open(&bytes).unwrap_err()) {
                    (0..4, LoadError::WrongKind { .. }) | (12..20, LoadError::WrongLength { .. }) => {}
                    (4..12 | 20.., LoadError::Checksum { .. }) => {}
                    (_, error) => panic!("byte {at} of the {noun}: {error}"),
                }
                bytes[at] ^= change;
            }
        }
    }
}

#[test]
fn a_newer_version_says_which_release_it_needs() {
    for (noun, mut bytes, open) in files() {
        bytes[4..12].copy_from_slice(&[0, 1, 7, 0, 12, 0, 3, 0]);
        envelope::reseal(&mut bytes);
        let message = open(&bytes).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("the {noun} is in format 256, which needs Ledger 7.12.3 or later")),
            "{message}"
        );
    }
}

#[test]
fn each_is_refused_as_the_other() {
    let [(_, bundle, open_bundle), (_, save, open_save)] = files();
    assert_eq!(open_bundle(&save).unwrap_err().to_string(), "this is not a Ledger bundle");
    assert_eq!(open_save(&bundle).unwrap_err().to_string(), "this is not a Ledger save");
}

capped! {
    fn a_truncation_with_its_checksum_repaired_is_invalid() {
        for (_, bytes, open) in files() {
            for length in envelope::HEADER..bytes.len() {
                let mut short = bytes[..length].to_vec();
                envelope::reseal(&mut short);
                assert!(matches!(open(&short), Err(LoadError::Invalid { .. })));
            }
        }
    }

    /// Whichever bytes are lengths, each in turn claims four billion items.
    fn no_length_allocates_more_than_the_file_could_hold() {
        for (_, bytes, open) in files() {
            let mut lengths = 0;
            for at in envelope::HEADER..bytes.len() {
                let mut greedy = [&bytes[..at], &[0xff, 0xff, 0xff, 0xff, 0x0f], &bytes[at + 1..]].concat();
                envelope::reseal(&mut greedy);
                lengths += usize::from(open(&greedy).is_err_and(|error| error.to_string().contains("more than the file could hold")));
            }
            assert!(lengths > 30, "only {lengths} bytes were lengths");
        }
    }
}

/// A taste of what the fuzzers do.
#[test]
fn a_changed_byte_with_its_checksum_repaired_is_refused_or_runs_the_same_everywhere() {
    for ((_, bytes, _), run) in files().into_iter().zip([hostile::bundle, hostile::save]) {
        let mut loaded = 0;
        for at in (envelope::HEADER..bytes.len()).step_by(bytes.len() / 30) {
            let mut changed = bytes.clone();
            changed[at] = changed[at].wrapping_add(1);
            loaded += usize::from(run(&changed));
        }
        assert!((1..30).contains(&loaded), "{loaded} loaded");
    }
}
