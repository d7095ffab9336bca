use std::{env, process::Command};

use ledger_compiler::{Compiler, MemoryFiles};
use ledger_vm::{Bundle, Order, Refusal, UnitId, World};

pub fn compile_with(text: &str, optimize: bool) -> Vec<u8> {
    let files = MemoryFiles::new().with("rules.ledger", text);
    let compiled = Compiler::new(&files).optimize(optimize).catalog("rules.ledger").unwrap();
    compiled.into_result().unwrap_or_else(|diagnostics| panic!("{}", diagnostics.render(false))).bytes().to_vec()
}

pub fn bundle(text: &str) -> Bundle {
    Bundle::load(&compile_with(text, true)).unwrap()
}

/// A world of these rules, with one unit of the archetype `Hero`.
pub fn hero(text: &str) -> (World, UnitId) {
    let bundle = bundle(text);
    let mut world = World::new(&bundle, 0);
    let hero = world.make(bundle.archetype("Hero").unwrap()).finish().unwrap();
    (world, hero)
}

/// Gives an order with no target, and why it was refused if it was.
pub fn act(world: &mut World, actor: UnitId, ability: &str) -> Option<Refusal> {
    world.order(Order::new(actor, world.bundle().ability(ability).unwrap())).unwrap().refusal()
}

pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// Runs a test again in a process of its own with 1 GiB of address space. Only Linux enforces such a cap, so elsewhere
/// it simply runs.
pub fn under_a_cap(path: &str, test: fn()) {
    const IS_CAPPED: &str = "LEDGER_TEST_IS_CAPPED";
    if !cfg!(target_os = "linux") || env::var_os(IS_CAPPED).is_some() {
        return test();
    }
    let name = path.split_once("::").unwrap().1;
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 1048576 && exec "$0" --exact "$1""#]).arg(env::current_exe().unwrap()).arg(name);
    let output = shell.env(IS_CAPPED, "1").output().unwrap();
    let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && out.contains("1 passed"), "{out}{err}");
}

/// Declares tests that run [under a cap](under_a_cap).
macro_rules! capped {
    ($($(#[$meta:meta])* fn $name:ident() $body:block)*) => {$(
        $(#[$meta])*
        #[test]
        fn $name() {
            crate::support::under_a_cap(concat!(module_path!(), "::", stringify!($name)), || $body);
        }
    )*};
}
