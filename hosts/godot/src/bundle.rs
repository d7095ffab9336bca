//! Bundles as resources, and their names as Godot's.

use std::{collections::HashMap, sync::Arc};

use godot::prelude::*;
use ledger_vm::{
    AbilityId, ArchetypeId, BandId, Bundle, Error, EventId, FactId, Id, Kind, LinkId, Note, PoolId, QuestionId, StatId,
    StatusId, TagId, TargetKind, ZoneId,
};

use crate::{
    error::{Failure, Fallible},
    named_values::dictionary,
};

/// A bundle with its names resolved once, so that a call looks up an interned name and never reads its text.
pub struct Rules {
    pub bundle: Bundle,
    ids: HashMap<(Kind, StringName), u64>,
    names: HashMap<Kind, Vec<StringName>>,
}

impl Rules {
    fn new(bundle: Bundle) -> Self {
        let mut rules = Self { bundle, ids: HashMap::new(), names: HashMap::new() };
        rules.intern::<StatId>();
        rules.intern::<PoolId>();
        rules.intern::<LinkId>();
        rules.intern::<TagId>();
        rules.intern::<StatusId>();
        rules.intern::<FactId>();
        rules.intern::<AbilityId>();
        rules.intern::<ArchetypeId>();
        rules.intern::<BandId>();
        rules.intern::<EventId>();
        rules.intern::<ZoneId>();
        rules.intern::<QuestionId>();
        rules
    }

    fn intern<I: Id>(&mut self) {
        let names = self.names.entry(I::KIND).or_default();
        for id in self.bundle.all::<I>() {
            let name = StringName::from(self.bundle.name(id).unwrap_or_default());
            self.ids.insert((I::KIND, name.clone()), id.to_bits());
            names.push(name);
        }
    }

    pub fn find<I: Id>(&self, name: &StringName) -> Option<I> {
        I::from_bits(*self.ids.get(&(I::KIND, name.clone()))?)
    }

    pub fn id<I: Id>(&self, name: &StringName) -> Result<I, Error> {
        self.find(name).ok_or_else(|| Error::UnknownName(I::KIND, name.to_string().into()))
    }

    pub fn name<I: Id>(&self, id: I) -> StringName {
        self.names[&I::KIND][id.index()].clone()
    }

    pub fn name_or_empty<I: Id>(&self, id: Option<I>) -> StringName {
        id.map(|id| self.name(id)).unwrap_or_default()
    }

    pub fn names<I: Id>(&self, ids: impl IntoIterator<Item = I>) -> Array<StringName> {
        ids.into_iter().map(|id| self.name(id)).collect()
    }
}

/// Has `$body` with the `$id` of a name, whichever of the kinds that have titles it is of.
macro_rules! described {
    ($rules:ident, $kind:ident, $name:ident, |$id:ident| $body:expr) => {
        match $kind.to_string().as_str() {
            "ability" => $rules.id(&$name).map(|$id: ledger_vm::AbilityId| Fallible::Ok($body))??,
            "status" => $rules.id(&$name).map(|$id: ledger_vm::StatusId| Fallible::Ok($body))??,
            "archetype" | "thing" => $rules.id(&$name).map(|$id: ledger_vm::ArchetypeId| Fallible::Ok($body))??,
            kind => return Err(Failure::new(format!("the kind is `ability`, `status` or `archetype`, not `{kind}`"))),
        }
    };
}
pub(crate) use described;

pub fn target_words(kind: TargetKind) -> GString {
    match kind {
        TargetKind::Point => "point".into(),
        TargetKind::Unit { dead, ally, enemy, .. } => {
            let relation = if ally {
                "ally"
            } else if enemy {
                "enemy"
            } else {
                "unit"
            };
            GString::from(&format!("{}{relation}", if dead { "dead " } else { "" }))
        }
        TargetKind::Cell => "cell".into(),
        TargetKind::Thing => "thing".into(),
        TargetKind::Itself => "self".into(),
        other => unreachable!("{other:?} has no words in Godot"),
    }
}

#[cfg(feature = "jit")]
fn accelerate(bundle: &Bundle, ahead: bool) -> Bundle {
    ledger_jit::accelerate(bundle, if ahead { ledger_jit::Warmup::Ahead } else { ledger_jit::Warmup::WhenHot })
}

#[cfg(not(feature = "jit"))]
fn accelerate(bundle: &Bundle, _: bool) -> Bundle {
    bundle.clone()
}

/// Compiled rules. Get one with `load()` from a `.ledger` or `.lbc` file; any number of worlds may share it.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct LedgerBundle {
    /// The contents of its `.lbc` file.
    #[var(set = set_bytes, usage_flags = [STORAGE])]
    pub bytes: PackedByteArray,
    rules: Option<Arc<Rules>>,
    base: Base<Resource>,
}

impl LedgerBundle {
    pub fn rules(&self) -> Fallible<Arc<Rules>> {
        self.rules.clone().ok_or_else(|| {
            Failure::new("this bundle holds no rules; of files that include each other, load the outermost")
        })
    }

    /// The rules of a bundle that a script passes, which is null if its file failed to import.
    pub fn rules_of(bundle: Option<Gd<Self>>) -> Fallible<Arc<Rules>> {
        bundle.ok_or_else(|| Failure::new("the bundle is null"))?.bind().rules()
    }

    fn fill(&mut self, bytes: PackedByteArray) -> Fallible<()> {
        self.rules = Some(Arc::new(Rules::new(Bundle::load(bytes.as_slice())?)));
        self.bytes = bytes;
        Ok(())
    }
}

#[godot_api]
impl LedgerBundle {
    /// A bundle from the bytes of an `.lbc` file, or `null`. Everything is verified, so they may come from anywhere.
    #[func]
    pub fn from_bytes(bytes: PackedByteArray) -> Fallible<Option<Gd<Self>>> {
        let mut bundle = Self::new_gd();
        bundle.bind_mut().fill(bytes)?;
        Ok(Some(bundle))
    }

    /// The same rules, whose worlds run native code. They give the same results, and interpret where there is no JIT.
    ///
    /// A function is compiled once it has run often enough, on a thread of the JIT's own. With `ahead`, all are compiled now, as
    /// behind a loading screen, and no thread is started.
    #[func]
    fn accelerate(&self, #[opt(default = false)] ahead: bool) -> Fallible<Option<Gd<Self>>> {
        let (rules, mut bundle) = (Rules::new(accelerate(&self.rules()?.bundle, ahead)), Self::new_gd());
        bundle.bind_mut().bytes = self.bytes.clone();
        bundle.bind_mut().rules = Some(Arc::new(rules));
        Ok(Some(bundle))
    }

    #[func]
    fn set_bytes(&mut self, bytes: PackedByteArray) {
        if bytes.is_empty() {
            (self.bytes, self.rules) = (bytes, None);
        } else {
            self.fill(bytes).unwrap_or_else(Failure::report);
        }
    }

    /// The names of one kind, in declaration order. The kinds are `stat`, `pool`, `link`, `tag`, `status`, `fact`,
    /// `ability`, `archetype`, `band`, `event`, `zone` and `question`.
    #[func]
    fn get_names(&self, kind: GString) -> Fallible<Array<StringName>> {
        let (rules, wanted) = (self.rules()?, kind.to_string());
        let names = rules.names.iter().find(|(kind, _)| kind.to_string() == wanted);
        Ok(names.ok_or_else(|| Failure::new(format!("`{kind}` is not a kind of name")))?.1.iter().cloned().collect())
    }

    /// What an ability is aimed at, in the language's words: `self`, `point`, `cell`, `thing`, `unit`, `ally` or
    /// `enemy`, the last three perhaps after `dead`.
    #[func]
    fn get_target_kind(&self, ability: StringName) -> Fallible<GString> {
        let rules = self.rules()?;
        Ok(target_words(rules.bundle.target_kind(rules.id(&ability)?)?))
    }

    /// The `title` of an `ability`, a `status` or an `archetype`; empty if it has none.
    #[func]
    fn get_title(&self, kind: GString, name: StringName) -> Fallible<GString> {
        let rules = self.rules()?;
        Ok(described!(rules, kind, name, |id| rules.bundle.title(id)?).unwrap_or_default().into())
    }

    /// Its `note`s by key, each a `String` or a `float`.
    #[func]
    fn get_notes(&self, kind: GString, name: StringName) -> Fallible<VarDictionary> {
        let (rules, mut notes) = (self.rules()?, VarDictionary::new());
        for (key, note) in described!(rules, kind, name, |id| rules.bundle.notes(id)?) {
            match note {
                Note::Text(text) => notes.set(key, text),
                Note::Number(value) => notes.set(key, value.to_f64()),
                other => unreachable!("{other:?} has no type in Godot"),
            }
        }
        Ok(notes)
    }

    /// Whether an archetype is declared with `thing`.
    #[func]
    fn is_thing(&self, archetype: StringName) -> Fallible<bool> {
        let rules = self.rules()?;
        Ok(rules.bundle.is_thing(rules.id(&archetype)?)?)
    }

    /// The values that a status declares, by name and in order. Each has its default, whose type tells what it holds: a
    /// `float` is a number, an `int` a unit and a `Vector2` a place.
    #[func]
    fn get_status_values(&self, status: StringName) -> Fallible<VarDictionary> {
        let rules = self.rules()?;
        Ok(dictionary(rules.bundle.status_values(rules.id(&status)?)?))
    }

    /// The same for a declared event.
    #[func]
    fn get_event_values(&self, event: StringName) -> Fallible<VarDictionary> {
        let rules = self.rules()?;
        Ok(dictionary(rules.bundle.event_values(rules.id(&event)?)?))
    }

    /// The pool whose emptying kills a unit; empty if there is none.
    #[func]
    fn get_life_pool(&self) -> Fallible<StringName> {
        self.rules().map(|rules| rules.name_or_empty(rules.bundle.life_pool()))
    }

    /// Ticks a second.
    #[func]
    fn get_rate(&self) -> Fallible<u32> {
        Ok(self.rules()?.bundle.rate())
    }
}
