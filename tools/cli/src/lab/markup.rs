//! The parts that the lab's pages are made of.

const STYLE: &str = include_str!("page.css");
/// The page loads nothing and runs nothing, whatever a title holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
const COLOURS: usize = 6;
pub const NOBODY: &str = "var(--nobody)";

/// One self-contained page, about a play `file`.
pub fn page(title: &str, file: &str, is_interrupted: bool, sections: String) -> String {
    let notice =
        if is_interrupted { r#"<p class="notice">This study was interrupted before its end.</p>"# } else { "" };
    let before = format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
<header><p>Balance report for {file}</p></header>
{notice}"#,
        title = escape(title),
        file = escape(file),
    );
    let footer = format!(
        "<footer>Made by Ledger {}. The same files and seed give the same numbers on any machine.</footer>\n",
        env!("CARGO_PKG_VERSION")
    );
    wrap(&before, sections, &(footer + "</main>\n</body>\n</html>\n"))
}

/// A title, how its numbers were come by, what they come to, and cards.
pub fn section(texts: [&str; 3], cards: String) -> String {
    let [title, method, verdict] = texts.map(escape);
    let before = format!(
        "<section>\n<h1>{title}</h1>\n<p class=\"method\">{method}</p>\n<p class=\"verdict\">{verdict}</p>\n\
         <div class=\"cards\">\n"
    );
    wrap(&before, cards, "</div>\n</section>\n")
}

/// In place, since the body may be most of a large sweep's memory.
pub fn wrap(before: &str, mut body: String, after: &str) -> String {
    body.insert_str(0, before);
    body + after
}

pub fn card(class: &str, title: &str, body: String) -> String {
    wrap(&format!("<div class=\"card {class}\"><h2>{}</h2>", escape(title)), body, "</div>\n")
}

pub fn colour(index: usize) -> String {
    format!("var(--c{})", index % COLOURS)
}

pub fn labelled(colour: &str, name: &str) -> String {
    format!(r#"<span class="dot" style="background:{colour}"></span>{}"#, escape(name))
}

pub fn legend(items: impl Iterator<Item = (String, String)>) -> String {
    let items: Vec<String> =
        items.map(|(colour, name)| format!(r#"<span class="item">{}</span>"#, labelled(&colour, &name))).collect();
    format!(r#"<div class="legend">{}</div>"#, items.join(" "))
}

/// Parts side by side, each with its colour, its share and its text.
pub fn bar(class: &str, parts: impl IntoIterator<Item = (String, f64, String)>) -> String {
    let part = |(colour, share, text): (String, f64, String)| {
        format!(r#"<span style="width:{:.2}%;background:{colour}">{}</span>"#, share * 100.0, escape(&text))
    };
    format!(r#"<div class="bar {class}">{}</div>"#, parts.into_iter().map(part).collect::<String>())
}

/// Each column has a head and a class. Cells are markup.
pub fn table(columns: &[(&str, &str)], rows: impl Iterator<Item = Vec<String>>) -> String {
    let heads: String =
        columns.iter().map(|(head, class)| format!("<th class=\"{class}\">{}</th>", escape(head))).collect();
    let row = |cells: Vec<String>| {
        let cells = cells.iter().zip(columns).map(|(cell, (_, class))| format!("<td class=\"{class}\">{cell}</td>"));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    wrap(&format!("<table><tr>{heads}</tr>\n"), rows.map(row).collect(), "</table>")
}

/// Text, as it stands in SVG or HTML.
pub fn escape(text: &str) -> String {
    let pairs = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    pairs.iter().fold(text.replace(char::is_control, " "), |text, &(from, to)| text.replace(from, to))
}
