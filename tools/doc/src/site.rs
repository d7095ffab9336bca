//! Gathers the pages of a cookbook.

use crate::{Cookbook, Playground, html, index, page};

impl Cookbook {
    /// The site, as each file's name and text. They all go in one folder.
    pub fn files(&self, playground: &Playground) -> Vec<(String, String)> {
        let shared = [
            ("index.html", index::contents(self)),
            ("words.html", index::words(self)),
            ("style.css", html::style_sheet()),
        ];
        let pages = self
            .recipes
            .iter()
            .enumerate()
            .map(|(index, recipe)| (recipe.name.clone(), page::page(self, index, playground)));
        pages.chain(shared.map(|(name, text)| (name.to_owned(), text))).collect()
    }
}
