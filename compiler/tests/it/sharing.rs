//! Play files that name one catalog.

use std::{cell::Cell, io, path::Path};

use ledger_compiler::{Compiler, Files, MemoryFiles, internals::Catalogs};

struct Counted(MemoryFiles, Cell<usize>);

impl Files for Counted {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.1.set(self.1.get() + usize::from(path.extension().is_some_and(|own| own == "ledger")));
        self.0.read(path)
    }
}

#[test]
fn a_shared_catalog_is_read_once_and_gives_what_its_own_would() {
    let part = "formula Twice(n) = Once(n) * 2\nformula Once(n) = n\nformula Thrice(n) = n * 3\n";
    for (rules, message) in [("", "did you mean `Thrice`?"), ("stat\n", "main.ledger:2")] {
        let files = MemoryFiles::new()
            .with("main.ledger", format!("include \"part.ledger\"\n{rules}"))
            .with("part.ledger", part)
            .with("a.play", "catalog main.ledger\nplay \"a\"\n  expect Twice(2) = 4\n")
            .with("sub/b.play", "catalog ../main.ledger\nplay \"b\"\n  expect Thrise(2) = 6\n");
        let (counted, catalogs) = (Counted(files.clone(), Cell::new(0)), Catalogs::default());
        let compiler = Compiler::new(&counted).sharing(&catalogs);
        for path in ["a.play", "sub/b.play"] {
            let (shared, alone) = (compiler.play(path).unwrap(), Compiler::new(&files).play(path).unwrap());
            assert_eq!((&shared.files, shared.diagnostics.to_string()), (&alone.files, alone.diagnostics.to_string()));
            assert_eq!((shared.files.len(), shared.output.is_some()), (3, rules.is_empty() && path == "a.play"));
            assert!(path == "a.play" || shared.diagnostics.to_string().contains(message), "{}", shared.diagnostics);
        }
        assert_eq!(counted.1.get(), 2);
    }
}
