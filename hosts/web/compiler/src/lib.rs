//! Ledger's compiler for JavaScript. It is a module of its own, so that a game which doesn't compile needn't carry it.

#[path = "../../arguments.rs"]
mod arguments;

use arguments::{Argument, Failure, Fallible, read};
use js_sys::{Array, Object, Uint8Array};
use ledger_compiler::{Compiler, Diagnostic, MemoryFiles};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("../types.d.ts");

fn object(entries: &[(&str, JsValue)]) -> Fallible<Object> {
    Ok(Object::from_entries(&Array::from_iter(entries.iter().map(|(key, value)| Array::of2(&(*key).into(), value))))?)
}

fn diagnostic(own: &Diagnostic) -> Fallible<Object> {
    object(&[
        ("severity", own.severity.to_string().into()),
        ("code", own.code.into()),
        ("message", own.message.as_str().into()),
        ("hint", own.hint.as_ref().map_or(JsValue::NULL, JsValue::from)),
        ("file", own.span().path().to_string_lossy().as_ref().into()),
        ("line", own.span().line().into()),
        ("column", own.span().column().into()),
        ("text", own.render(false).into()),
    ])
}

/// Compiles the file at `path`. It is one of `files`, as is all that it includes, since nothing else can be read.
///
/// Mistakes in the rules don't throw: they are the result's `diagnostics`.
#[wasm_bindgen(unchecked_return_type = "Build")]
pub fn compile(
    #[wasm_bindgen(unchecked_param_type = "string")] path: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Files")] files: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
) -> Fallible<Object> {
    let [mods, constants, moddable] = read(options).fields(["mods", "constants", "moddable"])?;
    let mut held = MemoryFiles::new();
    for (path, contents) in read(files).entries()? {
        held = held.with(path, contents.text().map(String::into_bytes).or_else(|_| contents.bytes())?);
    }
    let mut compiler = Compiler::new(&held).moddable(moddable.flag()? == Some(true));
    for path in mods.items()?.iter().map(Argument::text) {
        compiler = compiler.with_mod(path?);
    }
    for (name, value) in constants.entries()? {
        compiler = compiler.override_const(&name, value.number()?);
    }
    let compiled = compiler.catalog(read(path).text()?).map_err(Failure::new)?;
    object(&[
        ("bytes", compiled.output.map_or(JsValue::NULL, |build| Uint8Array::from(build.bytes()).into())),
        ("diagnostics", compiled.diagnostics.iter().map(diagnostic).collect::<Fallible<Array>>()?.into()),
    ])
}
