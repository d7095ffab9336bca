//! Names the shared library, so that a program looks for it by that and not by the path that it was linked from.
//! The interface only ever grows, so the name has no version.

fn main() {
    let target = |part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("VENDOR") == "apple" {
        println!("cargo:rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libledger_c.dylib");
    } else if target("FAMILY") == "unix" {
        println!("cargo:rustc-cdylib-link-arg=-Wl,-soname,libledger_c.so");
    }
    println!("cargo:rerun-if-changed=build.rs");
}
