//! A replay that a page steps through. Each frame has a radio button, so that it needs no script and the arrow keys work.

use ledger_sim::study::{Figure, Film, Frame};

use super::markup::{self, NOBODY, bar, colour, escape, labelled};

/// The cells of the widest picture that still has its units at their true size.
const WIDEST: f64 = 30.0;

/// `index` tells the films of one page apart.
pub fn card(film: &Film, index: usize) -> String {
    let (area, last) = (area(film), film.frames.len() - 1);
    let mut body = area.map_or_else(String::new, |_| ground(film, index));
    for (at, frame) in film.frames.iter().enumerate() {
        let step = |to: Option<usize>, text: &str| match to.filter(|&to| to <= last) {
            Some(to) => format!(r#"<label for="f{index}-{to}">{text}</label>"#),
            None => format!("<span>{text}</span>"),
        };
        let (heading, checked) = (escape(&frame.heading), if at == 0 { " checked" } else { "" });
        let sentences: String = frame.sentences.iter().map(|own| format!("<li>{}</li>", escape(own))).collect();
        let end = match film.left_out {
            _ if at < last => String::new(),
            0 => format!("<p><b>{}</b></p>", escape(&film.verdict)),
            more => format!("<p>{more} more steps are left out: <b>{}</b></p>", escape(&film.verdict)),
        };
        body += &format!(
            "<input type=\"radio\" name=\"f{index}\" id=\"f{index}-{at}\" aria-label=\"step {at}, {heading}\"{checked}>\
             <div class=\"frame\"><nav>{}{}<b>{heading}</b> step {at} of {last}</nav>\
             <div>{}{}</div><div><ul>{sentences}</ul>{end}</div></div>\n",
            step(at.checked_sub(1), "‹ Back"),
            step(Some(at + 1), "Next ›"),
            area.map(|area| picture(frame, area, index)).unwrap_or_default(),
            roster(frame),
        );
    }
    markup::card("wide", &format!("Trial {}, step by step", film.trial), format!("<div class=\"film\">{body}</div>"))
}

/// The left, top, width and height of all that is shown, unless nothing has a place.
fn area(film: &Film) -> Option<[f64; 4]> {
    let places = film.frames.iter().flat_map(|frame| &frame.figures).filter_map(|own| own.place);
    let width = film.map.iter().map(|row| row.chars().count()).max();
    let corners = width.into_iter().flat_map(|width| [[0.0; 2], [width as f64 - 1.0, film.map.len() as f64 - 1.0]]);
    let all = Vec::from_iter(places.chain(corners));
    let edge = |axis: usize, pick: fn(f64, f64) -> f64| all.iter().map(|own| own[axis]).reduce(pick);
    let [left, top, right, bottom] = [edge(0, f64::min)?, edge(1, f64::min)?, edge(0, f64::max)?, edge(1, f64::max)?];
    let margin = ((right - left).max(bottom - top) / WIDEST).max(1.0);
    // A line of units would otherwise be drawn huge, or as a sliver.
    let width = (right - left + 2.0 * margin).max(10.0).max(bottom - top);
    Some([(left + right - width) / 2.0, top - margin, width, bottom - top + 2.0 * margin])
}

/// The map, drawn once for all frames. The more facts a cell bears on, the darker it is.
fn ground(film: &Film, index: usize) -> String {
    let weight = |character: char| film.features.matches(character).count() as f64;
    let heaviest = film.features.chars().map(weight).fold(1.0, f64::max);
    let mut cells = String::new();
    for (y, row) in film.map.iter().enumerate() {
        let (row, mut x) = (Vec::from_iter(row.chars()), 0);
        for run in row.chunk_by(|a, b| a == b) {
            let shade = 0.08 + 0.8 * (weight(run[0]) / heaviest).powi(2);
            cells += &format!(
                r#"<rect x="{x}" y="{y}" width="{}" height="0.96" opacity="{shade:.2}"><title>{}</title></rect>"#,
                run.len(),
                escape(&run[0].to_string())
            );
            x += run.len();
        }
    }
    format!(
        r#"<svg class="unseen"><g id="map{index}" fill="var(--soft)" transform="translate(-0.5 -0.48)">{cells}</g></svg>"#
    )
}

fn ink(figure: &Figure) -> String {
    figure.side.map_or(NOBODY.to_owned(), colour)
}

fn picture(frame: &Frame, [left, top, width, height]: [f64; 4], index: usize) -> String {
    let size = (width / WIDEST).max(1.0);
    let mut body = format!(r##"<use href="#map{index}"/>"##);
    if let Some(([x, y], [to_x, to_y])) =
        frame.figures.iter().find(|own| own.is_acting).and_then(|own| own.place).zip(frame.aim)
    {
        body += &format!(
            r#"<path class="aim" d="M{x} {y}L{to_x} {to_y}"/><circle class="aim" cx="{to_x}" cy="{to_y}" r="{}"/>"#,
            size * 0.5
        );
    }
    for (figure, [x, y]) in frame.figures.iter().filter_map(|own| Some((own, own.place?))) {
        let class = if figure.is_acting {
            "acting"
        } else if figure.is_alive {
            "living"
        } else {
            "dead"
        };
        body += &format!(
            r#"<g class="{class}" transform="translate({x} {y}) scale({:.4})"><circle r="36" fill="{}"/><text y="76">{}</text></g>"#,
            size / 100.0,
            ink(figure),
            escape(&figure.name)
        );
    }
    format!(
        r#"<svg viewBox="{left} {top} {width} {height}" role="img" aria-label="Where the units stand">{body}</svg>"#
    )
}

fn roster(frame: &Frame) -> String {
    let row = |figure: &Figure| {
        let life = figure
            .life
            .map(|[now, most]| bar("", [(ink(figure), now / most.max(now).max(f64::MIN_POSITIVE), String::new())]));
        let amount = if figure.is_alive {
            figure.life.map(|[now, most]| format!("{now} of {most}"))
        } else {
            Some("dead".to_owned())
        };
        vec![
            labelled(&ink(figure), &figure.name),
            life.unwrap_or_default(),
            amount.unwrap_or_default(),
            escape(&figure.statuses.join(", ")),
        ]
    };
    markup::table(&[("Unit", ""), ("", "grow"), ("Life", ""), ("Statuses", "left long")], frame.figures.iter().map(row))
}
