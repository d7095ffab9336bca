//! Takes up a finished catalog, so that plays can be checked against it.

use std::{borrow::Cow, path::Path};

use ledger_vm::format::Catalog;
use rustc_hash::FxHashMap;

use super::Checker;
use crate::{
    Source,
    files::file_beside,
    session::Session,
    symbols::SymbolKind,
    syntax::{
        Dialect, Key, Kind,
        ast::{Line, Node},
    },
    text,
};

/// A play's own `act` lines are numbered from here, clear of any catalog's.
const FIRST_PLAY_SITE: u32 = 1 << 31;

impl<'a, 's> Checker<'a, 's> {
    /// A checker for plays. `first_file` is the catalog's path, for messages about its definitions.
    pub fn for_plays(session: &'s mut Session<'a>, catalog: &'a Catalog, first_file: &Path, optimize: bool) -> Self {
        let mut checker = Self::new(session, Cow::Borrowed(catalog), optimize);
        (checker.has_damage, checker.sealed) = (!catalog.damage.is_empty(), true);
        checker.adopt_names(catalog);
        let sink = &mut checker.session.sink;
        let before = (sink.error_count, sink.mute_errors, checker.session.indexing);
        (sink.mute_errors, sink.mute_warnings, checker.session.indexing) = (true, true, false);
        checker.adopt_definitions(catalog, first_file);
        checker.next_act_site = FIRST_PLAY_SITE;
        // A definition that a damaged bundle doesn't hold whole is reported where a play uses it.
        let sink = &mut checker.session.sink;
        (sink.error_count, sink.mute_errors, checker.session.indexing) = before;
        sink.mute_warnings = sink.mute_errors;
        checker
    }

    fn adopt_names(&mut self, catalog: &'a Catalog) {
        let mut adopt = |kind, names: &mut dyn ExactSizeIterator<Item = &'a String>| {
            self.names.reserve(kind, names.len());
            names.enumerate().for_each(|(index, name)| self.names.insert(name, kind, index, None));
        };
        adopt(SymbolKind::Link, &mut catalog.links.iter());
        adopt(SymbolKind::Fact, &mut catalog.facts.iter());
        adopt(SymbolKind::Tag, &mut catalog.tags.iter());
        adopt(SymbolKind::Stat, &mut catalog.stats.iter().map(|stat| &stat.name));
        adopt(SymbolKind::Pool, &mut catalog.pools.iter().map(|pool| &pool.name));
        adopt(SymbolKind::Ability, &mut catalog.abilities.iter().map(|ability| &ability.name));
        adopt(SymbolKind::Status, &mut catalog.statuses.iter().map(|status| &status.name));
        adopt(SymbolKind::Archetype, &mut catalog.archetypes.iter().map(|archetype| &archetype.name));
        adopt(SymbolKind::Event, &mut catalog.events.iter().map(|event| &event.name));
        adopt(SymbolKind::Zone, &mut catalog.zones.iter().map(|zone| &zone.name));
        adopt(SymbolKind::Const, &mut catalog.constants.iter().map(|(name, _)| name));
        self.constants =
            catalog.constants.iter().map(|&(_, value)| Some(ledger_vm::Number::from_raw(value).raw())).collect();
        self.adopt_values(catalog);
        self.adopt_questions(catalog);
        self.things.is_thing = catalog.archetypes.iter().map(|archetype| archetype.is_thing).collect();
        self.auras = catalog.all_rules().flat_map(|rules| &rules.auras).map(|aura| (aura.status, None)).collect();
        self.cooldowns = catalog.abilities.iter().map(|ability| ability.cooldown.is_some()).collect();
        self.bands = catalog.bands.iter().map(String::as_str).zip(0..=u16::MAX).collect();
    }

    /// Reads only the formulas and routines that the play names, and those that they do.
    fn adopt_definitions(&mut self, catalog: &'a Catalog, first_file: &Path) {
        let mut unread: FxHashMap<&str, _> = catalog.definitions.iter().map(|own| (own.name.as_str(), own)).collect();
        // These are the columns of tables.
        unread.retain(|name, _| !name.contains('.'));
        let (mut nodes, mut searched) = (Vec::new(), 0);
        while let Some(file) = self.session.files.get(searched).map(|file| &file.tokens) {
            let words = file.tokens.iter().filter(|token| matches!(token.kind, Kind::Word | Kind::Key(Key::Until)));
            let words =
                words.map(|&word| file.text(word)).chain(self.looked_up_words(file, &file.tokens).map(|own| own.0));
            let named: Vec<_> = words.filter_map(|word| unread.remove(&*text::composed(word))).collect();
            searched += 1;
            for definition in named {
                let listed = catalog.files.get(usize::from(definition.location.file)).map_or("", String::as_str);
                let source =
                    Source::new(file_beside(first_file, listed), definition.text.clone(), definition.location.line);
                let (node, kind) =
                    match self.session.add_parsed(source, Dialect::Catalog, definition.location.file, Some(Vec::new()))
                    {
                        [node @ Node { line: Line::Formula(..), .. }] => (node, SymbolKind::Formula),
                        [node @ Node { line: Line::Routine(..), .. }] => (node, SymbolKind::Routine),
                        _ => continue,
                    };
                self.names.insert(&definition.name, kind, nodes.len(), None);
                nodes.push((node, Some(definition.first_act_site)));
            }
        }
        self.check_definitions(&nodes);
        // The rest can still be suggested.
        self.definitions.push(None);
        self.names.reserve(SymbolKind::Formula, unread.len());
        for (name, definition) in unread {
            let kind = if definition.text.starts_with("routine") { SymbolKind::Routine } else { SymbolKind::Formula };
            self.names.insert(name, kind, nodes.len(), None);
        }
    }
}
