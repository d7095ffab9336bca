//! The two pages that lead to the others: the list of recipes, and the glossary.

use std::fmt::Write;

use ledger_sim::wording::counted;
use ledger_text::words::glossary;

use crate::{
    Cookbook,
    cookbook::Recipe,
    html::{badge, frame, href, prose, text},
};

pub fn link(recipe: &Recipe) -> String {
    format!(r#"<a href="{}">{}</a>"#, href(&recipe.name), prose(&recipe.opening.title))
}

pub fn contents(book: &Cookbook) -> String {
    let mut body = format!(
        "<header>\n<p class=\"eyebrow\">A Ledger cookbook</p>\n<h1>{}</h1>\n\
         <p class=\"lead\">{} of game rules, with the plays that pin them down and the odds that they roll.</p>\n\
         <nav class=\"contents\">{}</nav>\n</header>\n",
        text(&book.title),
        counted(book.recipes.len(), "recipe"),
        badge(book.summary()),
    );
    for section in book.recipes.chunk_by(|a, b| a.section == b.section) {
        let heading = if section[0].section.is_empty() { "Recipes" } else { &section[0].section };
        let _ = writeln!(body, "<section>\n<h2>{}</h2>\n<div class=\"cards\">", text(heading));
        for recipe in section {
            let (link, teaser, badge) = (link(recipe), prose(recipe.opening.teaser()), badge(recipe.summary()));
            let _ = writeln!(body, r#"<article class="card recipe"><h3>{link}</h3><p>{teaser}</p>{badge}</article>"#);
        }
        body += "</div>\n</section>\n";
    }
    frame(&book.title, &book.title, &body)
}

pub fn words(book: &Cookbook) -> String {
    let used: Vec<_> = glossary().filter(|entry| book.using(entry.word).next().is_some()).collect();
    let mut body = "<header>\n<p class=\"eyebrow\">Glossary</p>\n<h1>Words</h1>\n\
        <p class=\"lead\">The words of the language that these recipes use, and where to see each at work.</p>\n</header>\n"
        .to_owned();
    for topic in used.chunk_by(|a, b| a.topic == b.topic) {
        let _ = writeln!(body, "<section>\n<h2>{}</h2>\n<dl class=\"glossary\">", topic[0].topic);
        for entry in topic {
            let (word, meaning) = (entry.word, prose(entry.meaning));
            let links = book.using(word).map(link).collect::<Vec<_>>().join(" · ");
            let _ = writeln!(
                body,
                r#"<div id="{word}"><dt><span class="chip">{word}</span></dt><dd>{meaning}<p class="aside">{links}</p></dd></div>"#
            );
        }
        body += "</dl>\n</section>\n";
    }
    frame(&book.title, "Words", &body)
}
