//! The page of one recipe.

use std::{collections::HashSet, fmt::Write, path::Path};

use ledger_compiler::{Diagnostic, Severity};
use ledger_sim::{PlayKind, PlayReport, wording::counted};
use ledger_text::words::meaning;

use crate::{
    Cookbook, Playground,
    cookbook::Recipe,
    forecasts,
    html::{badge, frame, href, prose, shell_word, text},
    index::link,
    listing::{Anchors, listing, table_listing},
    source_file::SourceFile,
};

/// How many of a page's rarest words are explained in place.
const MOST_FEATURED: usize = 6;
const MOST_NEIGHBOURS: usize = 4;

pub fn page(book: &Cookbook, index: usize, playground: &Playground) -> String {
    let recipe = &book.recipes[index];
    let anchors = Anchors::of(recipe);
    let cards: Vec<_> = recipe.plays.iter().map(|plays| forecasts::cards(plays, &anchors)).collect();
    let first_forecast =
        recipe.plays.iter().zip(&cards).find_map(|(plays, cards)| Some((plays.source_file.path(), cards.first()?.0)));
    let cards: String = cards.iter().flatten().map(|(_, card)| card.as_str()).collect();
    let plays: String = recipe.reports().map(|report| result(report, &anchors)).collect();
    let sections = [
        ("errors", "Errors", "", errors(recipe).into_iter().map(|error| shown_error(recipe, error)).collect()),
        ("plays", "Plays", "results", plays),
        ("odds", "The odds", "cards", cards),
        ("files", "The files", "", files(recipe, &anchors)),
        ("words", "Words it uses", "", words(book, recipe)),
        ("run", "Run it", "", commands(recipe, first_forecast)),
    ];

    let (mut contents, mut body) = (String::new(), String::new());
    for (id, heading, class, html) in sections.iter().filter(|section| !section.3.is_empty()) {
        let _ = write!(contents, r##"<a href="#{id}">{heading}</a>"##);
        let _ = writeln!(
            body,
            "<section id=\"{id}\">\n<h2>{heading}</h2>\n<div class=\"{class}\">\n{html}</div>\n</section>"
        );
    }
    if let Some(link) = playground.link(recipe) {
        let _ = write!(contents, r#"<a class="open" href="{}">Open in the playground</a>"#, text(link));
    }
    let summary: String =
        recipe.opening.paragraphs.iter().map(|own| format!("<p class=\"lead\">{}</p>\n", prose(own))).collect();
    let neighbour = |index: Option<usize>, label: &str| {
        let recipe = index.and_then(|index| book.recipes.get(index));
        recipe
            .map_or("<span></span>".to_owned(), |recipe| format!("<span><small>{label}</small>{}</span>", link(recipe)))
    };
    let body = format!(
        "<header>\n<p class=\"eyebrow\">{}</p>\n<h1>{}</h1>\n{summary}<nav class=\"contents\">{}{contents}</nav>\n</header>\n\
         {body}<nav class=\"turn\">{}{}</nav>\n",
        text(&recipe.section),
        prose(&recipe.opening.title),
        badge(recipe.summary()),
        neighbour(index.checked_sub(1), "Previous"),
        neighbour(Some(index + 1), "Next"),
    );
    frame(&book.title, &recipe.opening.title, &body)
}

/// Each once, though every play file finds its catalog's again.
fn errors(recipe: &Recipe) -> Vec<&Diagnostic> {
    let mut seen = HashSet::new();
    let all = recipe.all_diagnostics().flatten().filter(|diagnostic| diagnostic.severity == Severity::Error);
    all.filter(|error| seen.insert(error.to_string())).collect()
}

/// One in a file that isn't shown would quote that.
fn shown_error(recipe: &Recipe, error: &Diagnostic) -> String {
    let tables = recipe.tables().into_iter().map(|table| table.source.path());
    let is_shown = recipe.sources().map(|own| own.path()).chain(tables).any(|path| path == error.span().path());
    let words = if is_shown { error.to_string() } else { format!("error[{}] at {}", error.code, error.span()) };
    format!("<pre>{}</pre>", text(words))
}

fn result(report: &PlayReport, anchors: &Anchors) -> String {
    let (class, mark) = if report.passed() { ("passing", "✓") } else { ("failing", "✗") };
    let failures = report.failures.iter().map(|failure| {
        let (id, line) = (anchors.id(&failure.span), failure.span.line());
        let causes = failure.excess.iter().flat_map(|excess| &excess.causes);
        let causes: String = causes.map(|cause| format!("<p>{}</p>", text(cause))).collect();
        format!(
            r##"<p><a href="#{id}">Line {line}</a>: expected {}, found {}</p>{causes}"##,
            text(&failure.expected),
            text(&failure.found)
        )
    });
    format!(
        "<div class=\"{class}\"><b role=\"img\" aria-label=\"{class}\">{mark}</b><div><a href=\"#{}\">{}</a>{}</div><small>{}{}</small></div>\n",
        anchors.id(&report.span),
        text(&report.title),
        failures.collect::<String>(),
        if report.kind == PlayKind::Battle { "battle, " } else { "" },
        counted(report.steps, "step"),
    )
}

fn files(recipe: &Recipe, anchors: &Anchors) -> String {
    let failures = recipe.reports().flat_map(|report| &report.failures).map(|failure| &failure.span);
    let faulty =
        failures.chain(errors(recipe).into_iter().map(Diagnostic::span)).map(|span| anchors.id(span)).collect();
    let folder = recipe.sources().next().and_then(|first| first.path().parent()).unwrap_or(Path::new(""));
    let files = recipe.sources().enumerate().map(|(number, source_file)| {
        let name = source_file.path().strip_prefix(folder).unwrap_or(source_file.path());
        format!(
            "<details class=\"file\" open><summary>{}<small>{}</small></summary>\n{}\n</details>\n",
            text(name.display()),
            counted(source_file.tokens.source.text().lines().count(), "line"),
            listing(source_file, number, anchors, &faulty),
        )
    });
    let tables = recipe.tables().into_iter().map(|table| {
        format!(
            "<details class=\"file\" open><summary>{}, from {}<small>{}</small></summary>\n{}\n</details>\n",
            text(&table.name),
            text(table.source.path().strip_prefix(folder).unwrap_or(table.source.path()).display()),
            counted(table.rows.len(), "row"),
            table_listing(table, &faulty),
        )
    });
    files.chain(tables).collect()
}

/// The rarest words say most about a page, so they come first and are explained.
fn words(book: &Cookbook, recipe: &Recipe) -> String {
    if recipe.words.is_empty() {
        return String::new();
    }
    let mut words: Vec<_> = recipe.words.iter().collect();
    words.sort_by_cached_key(|word| book.using(word).count());
    let featured = words.iter().take(MOST_FEATURED).map(|word| {
        let others: Vec<_> = book.using(word).filter(|other| other.name != recipe.name).collect();
        let mut links: Vec<_> = others.iter().take(MOST_NEIGHBOURS).map(|other| link(other)).collect();
        if others.len() > MOST_NEIGHBOURS {
            links.push(format!(r#"<a href="words.html#{word}">{} more</a>"#, others.len() - MOST_NEIGHBOURS));
        }
        let others =
            if links.is_empty() { "Only on this page".to_owned() } else { format!("Also in {}", links.join(" · ")) };
        let meaning = prose(meaning(word).unwrap_or_default());
        format!("<div class=\"card\">{}<p>{meaning}</p><p class=\"aside\">{others}</p></div>\n", chip(word))
    });
    let rest: String = words.iter().skip(MOST_FEATURED).map(|word| chip(word)).collect();
    format!("<div class=\"cards\">{}</div>\n<p class=\"chips\">{rest}</p>\n", featured.collect::<String>())
}

fn chip(word: &str) -> String {
    format!(r#"<a class="chip" href="words.html#{}">{}</a> "#, href(word), text(word))
}

fn commands(recipe: &Recipe, first_forecast: Option<(&Path, u32)>) -> String {
    // A site shouldn't show the folders of the machine that wrote it, where that can be helped.
    let here = std::env::current_dir().unwrap_or_default();
    let word = |path: &Path| shell_word(path.strip_prefix(&here).unwrap_or(path));
    let mut commands: Vec<_> =
        recipe.plays.iter().map(|plays| format!("ledger play {}", word(plays.source_file.path()))).collect();
    commands.extend(first_forecast.map(|(path, line)| format!("ledger forecast {} --line {line}", word(path))));
    let fought = recipe.plays.iter().filter(|plays| plays.reports.iter().any(|report| report.kind == PlayKind::Battle));
    commands.extend(fought.map(|plays| format!("ledger sim {}", word(plays.source_file.path()))));
    let first = recipe.rules.first().map(SourceFile::path);
    commands.extend(first.map(|path| format!("ledgerc build {}", word(path))));
    let rows: Vec<_> = commands.iter().map(|command| format!("<kbd>{}</kbd>", text(command))).collect();
    format!("<pre class=\"commands\">{}</pre>\n", rows.join("\n"))
}
