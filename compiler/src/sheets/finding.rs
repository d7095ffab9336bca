//! Finds the table or the column that a line names.

use crate::{
    diagnostic::{
        Code,
        wording::{closest, quoted},
    },
    session::Session,
    syntax::ast::Name,
    tables::{Table, Tables},
};

impl Session<'_> {
    pub fn unknown_column(&mut self, table: &Table, name: Name<'_>) {
        let names = || table.columns.iter().map(|own| own.name.as_str()).filter(|own| !own.is_empty());
        let message = format!("{} has no column called {}", quoted(&table.name), quoted(name.text));
        let listed = names().take(20).map(quoted).collect::<Vec<_>>().join(", ");
        self.sink
            .report(Code::UnknownName, name.pos, message)
            .hint(format!("it has {listed}"))
            .suggest(closest(name.text, names()));
        self.incomplete = true;
    }

    /// The table that a line names, or nothing after reporting why not.
    pub fn table<'t>(&mut self, tables: &'t Tables, name: Name<'_>) -> Option<&'t Table> {
        let found = tables.by_name.get(name.text);
        if found.is_none() && !self.may_be_declared(name.text) {
            self.sink
                .report(Code::UnknownName, name.pos, format!("there is no table called {}", quoted(name.text)))
                .hint(match name.text {
                    "enemies" | "allies" | "units" | "targets" => {
                        "units are gone through as in `each enemy e`".to_owned()
                    }
                    name => format!(
                        "declare it in the catalog, with `table {name} \"file.csv\"`; a built `.lbc` has no tables"
                    ),
                })
                .suggest(closest(name.text, tables.by_name.keys().map(String::as_str)));
        }
        found?.as_ref()
    }
}
