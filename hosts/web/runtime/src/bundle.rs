//! Bundles.

use ledger_vm::{self as vm, Id};
use wasm_bindgen::prelude::*;

use crate::{
    arguments::{Fallible, read},
    inputs::js,
    outputs::{ToJs, object, record},
};

/// Compiled rules, verified and ready to run. Any number of worlds may share one.
#[wasm_bindgen]
pub struct Bundle(pub(crate) vm::Bundle);

impl Bundle {
    fn all<I: Id + ToJs>(&self) -> JsValue {
        Vec::from_iter(self.0.all::<I>()).show(&self.0)
    }

    fn description(&self, id: impl vm::Described + Copy) -> Fallible<JsValue> {
        let title = self.0.title(id)?;
        let notes = object(self.0.notes(id)?.into_iter().map(|(key, note)| (key, note.show(&self.0))));
        Ok(record!(&self.0; title, notes))
    }
}

#[wasm_bindgen]
impl Bundle {
    /// Loads the bytes of an `.lbc` file, which may come from anywhere.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &js::Bytes) -> Fallible<Self> {
        Ok(Self(vm::Bundle::load(&read(bytes).bytes()?)?))
    }

    /// The names of one kind, in declaration order.
    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub fn names(&self, kind: &js::NameKind) -> Fallible<JsValue> {
        Ok(match read(kind).text()?.as_str() {
            "ability" => self.all::<vm::AbilityId>(),
            "archetype" => self.all::<vm::ArchetypeId>(),
            "band" => self.all::<vm::BandId>(),
            "event" => self.all::<vm::EventId>(),
            "fact" => self.all::<vm::FactId>(),
            "link" => self.all::<vm::LinkId>(),
            "pool" => self.all::<vm::PoolId>(),
            "question" => self.all::<vm::QuestionId>(),
            "stat" => self.all::<vm::StatId>(),
            "status" => self.all::<vm::StatusId>(),
            "tag" => self.all::<vm::TagId>(),
            "zone" => self.all::<vm::ZoneId>(),
            _ => return read(kind).needs("a kind of name", None),
        })
    }

    /// The `title` and the `note`s of a declaration.
    #[wasm_bindgen(unchecked_return_type = "Description")]
    pub fn describe(&self, kind: &js::Described, name: &js::Name) -> Fallible<JsValue> {
        match read(kind).text()?.as_str() {
            "ability" => self.description(read(name).id::<vm::AbilityId>(&self.0)?),
            "status" => self.description(read(name).id::<vm::StatusId>(&self.0)?),
            "archetype" => self.description(read(name).id::<vm::ArchetypeId>(&self.0)?),
            _ => read(kind).needs("ability, status or archetype", None),
        }
    }

    /// What an ability's orders are aimed at.
    #[wasm_bindgen(js_name = targetKind, unchecked_return_type = "TargetKind")]
    pub fn target_kind(&self, ability: &js::Name) -> Fallible<JsValue> {
        Ok(JsValue::from(match self.0.target_kind(read(ability).id(&self.0)?)? {
            vm::TargetKind::Unit { .. } => "unit",
            vm::TargetKind::Point => "point",
            vm::TargetKind::Cell => "cell",
            vm::TargetKind::Thing => "thing",
            _ => "itself",
        }))
    }

    /// The value of a `const`.
    pub fn constant(&self, name: &js::Name) -> Fallible<f64> {
        Ok(self.0.constant(&read(name).text()?)?.to_f64())
    }

    /// Ticks a second.
    #[wasm_bindgen(getter)]
    pub fn rate(&self) -> u32 {
        self.0.rate()
    }

    /// A hash of the rules, without their comments, layout and texts.
    #[wasm_bindgen(getter)]
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint()
    }
}
