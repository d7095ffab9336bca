//! Charts, as inline SVG that needs no script.

use ledger_sim::{
    study::{Odds, ReportFindings, Rounds, Timeline},
    wording::percent,
};

use super::markup::{NOBODY, colour, escape};
use super::report::{BattleReport, Point, with_interval};

/// The most bars in a histogram; longer battles are grouped.
const MOST_BARS: f64 = 40.0;
/// More than this on a curve would lie on top of each other.
const MOST_DOTS: usize = 500;

/// A plot's area, and the values at its edges.
struct Frame {
    size: (f64, f64),
    x: (f64, f64),
    bottom: f64,
    top: f64,
}

impl Frame {
    const LEFT: f64 = 52.0;
    const RIGHT: f64 = 18.0;
    const TOP: f64 = 12.0;
    const BOTTOM: f64 = 46.0;

    fn x(&self, value: f64) -> f64 {
        let along = if self.x.1 > self.x.0 { (value - self.x.0) / (self.x.1 - self.x.0) } else { 0.5 };
        Self::LEFT + along * (self.size.0 - Self::LEFT - Self::RIGHT)
    }

    fn y(&self, value: f64) -> f64 {
        Self::TOP + (self.top - value) / (self.top - self.bottom) * (self.size.1 - Self::TOP - Self::BOTTOM)
    }

    /// Grid lines and labels, and then `marks` over them.
    fn draw(&self, label: &str, x_name: &str, x_ticks: &[f64], y_text: impl Fn(f64) -> String, marks: &str) -> String {
        let (left, right, floor) = (Self::LEFT, self.size.0 - Self::RIGHT, self.y(self.bottom));
        let mut body = String::new();
        for value in ticks(self.bottom, self.top, 5.0) {
            let y = self.y(value);
            body += &format!(r#"<line class="grid" x1="{left}" x2="{right}" y1="{y:.1}" y2="{y:.1}"/>"#);
            body += &text(left - 8.0, y + 4.0, "end", &y_text(value));
        }
        body.extend(x_ticks.iter().map(|&value| text(self.x(value), floor + 18.0, "middle", &trimmed(value))));
        body += &text((left + right) / 2.0, floor + 40.0, "middle", x_name);
        svg(self.size, label, &(body + marks))
    }
}

fn svg((width, height): (f64, f64), label: &str, body: &str) -> String {
    format!(r#"<svg viewBox="0 0 {width} {height:.0}" role="img" aria-label="{}">{body}</svg>"#, escape(label))
}

fn text(x: f64, y: f64, anchor: &str, content: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escape(content))
}

pub fn trimmed(value: f64) -> String {
    ledger_sim::outlook::trimmed(format!("{:.4}", value + 0.0))
}

/// The least of 1, 2 and 5 times a power of ten that cuts `width` into at most `parts`.
fn round_step(width: f64, parts: f64) -> f64 {
    let mut steps = (-4..12).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    steps.find(|step| step * parts >= width * 0.999_999).unwrap_or(width)
}

fn ticks(low: f64, high: f64, parts: f64) -> Vec<f64> {
    let step = round_step(high - low, parts);
    ((low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64).map(|at| at as f64 * step).collect()
}

fn round_top(most: f64) -> f64 {
    let step = round_step(most, 5.0);
    (most / step).ceil().max(1.0) * step
}

pub fn percent_tick(share: f64) -> String {
    format!("{}%", trimmed(share * 100.0))
}

pub fn rounds(rounds: &Rounds) -> String {
    let shares = Vec::from_iter(rounds.shares.iter().map(|&(count, share)| (f64::from(count), share)));
    histogram("How many rounds the battles last", "rounds", &shares, 1.0)
}

pub fn report(report: &ReportFindings) -> String {
    let gaps = report.shares.windows(2).map(|pair| pair[1].0 - pair[0].0);
    let step = report.bin.unwrap_or_else(|| gaps.fold(1.0, f64::min));
    histogram(&format!("The spread of {}", report.title), &report.title, &report.shares, step)
}

/// Of values in rising order, which are a `step` apart or more.
fn histogram(label: &str, name: &str, shares: &[(f64, f64)], step: f64) -> String {
    let [min, max] = [shares.first(), shares.last()].map(|own| own.map_or(0.0, |own| own.0));
    let width = (((max - min) / step / MOST_BARS + 1e-9).floor() + 1.0) * step;
    let mut bars = std::collections::BTreeMap::<u32, f64>::new();
    shares.iter().for_each(|&(value, share)| *bars.entry(((value - min) / width + 1e-9) as u32).or_default() += share);
    let top = round_top(bars.values().copied().fold(0.0, f64::max));
    let frame = Frame { size: (460.0, 270.0), x: (min - step, max + width), bottom: 0.0, top };
    let bar = |(&index, &share): (&u32, &f64)| {
        let first = min + f64::from(index) * width;
        let (left, right) = (frame.x(first - 0.42 * step), frame.x(first + width - 0.58 * step));
        let name = if width == step {
            trimmed(first)
        } else {
            format!("{} to {}", trimmed(first), trimmed(first + width - step))
        };
        format!(
            r#"<rect x="{left:.1}" y="{:.1}" width="{:.1}" height="{:.1}" rx="2" fill="var(--soft)"><title>{name}: {}</title></rect>"#,
            frame.y(share),
            right - left,
            frame.y(0.0) - frame.y(share),
            percent(share, 1)
        )
    };
    let mut marks = ticks(min, max, 10.0);
    marks.retain(|tick| step < 1.0 || (tick - tick.round()).abs() < 1e-6);
    frame.draw(label, name, &marks, percent_tick, &bars.iter().map(bar).collect::<String>())
}

fn sweep_frame(battle: &BattleReport, size: (f64, f64), top: f64) -> Frame {
    let [low, high] =
        [battle.points.first(), battle.points.last()].map(|point| point.map_or(0.0, |point| point.number(0)));
    Frame { size, x: (low, high), bottom: 0.0, top }
}

fn path(frame: &Frame, points: impl Iterator<Item = (f64, f64)>) -> String {
    points.map(|(x, y)| format!("{:.1},{:.1} ", frame.x(x), frame.y(y))).collect()
}

fn line(frame: &Frame, colour: &str, points: &[(f64, f64, String)]) -> String {
    let through = path(frame, points.iter().map(|&(x, y, _)| (x, y)));
    let radius = if points.len() as f64 > frame.size.0 / 16.0 { 1.5 } else { 4.0 };
    let dots = points.iter().step_by(points.len() / MOST_DOTS + 1).map(|(x, y, tip)| {
        let (x, y, tip) = (frame.x(*x), frame.y(*y), escape(tip));
        format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{colour}"><title>{tip}</title></circle>"#)
    });
    format!(
        r#"<polyline points="{through}" fill="none" stroke="{colour}" stroke-width="2.5"/>{}"#,
        dots.collect::<String>()
    )
}

/// Each outcome's odds along one knob, in a band that is its 95% interval. An outcome is a name, a colour, and the
/// side if it is one.
pub fn curve(battle: &BattleReport, knob: &str, outcomes: &[(&str, String, Option<&str>)], goal: f64) -> String {
    let frame = sweep_frame(battle, (960.0, 380.0), 1.0);
    let (left, right, y) = (Frame::LEFT, frame.size.0 - Frame::RIGHT, frame.y(goal));
    let mut marks = format!(r#"<line class="goal" x1="{left}" x2="{right}" y1="{y:.1}" y2="{y:.1}"/>"#);
    for (name, colour, side) in outcomes {
        let found = battle.points.iter().filter_map(|point| {
            Some((point.number(0), side.map_or(Some(&point.findings.nobody), |side| point.wins(side))?))
        });
        let found: Vec<(f64, &Odds)> = found.collect();
        let edges =
            found.iter().map(|&(x, odds)| (x, odds.high)).chain(found.iter().rev().map(|&(x, odds)| (x, odds.low)));
        marks += &format!(r#"<polygon points="{}" fill="{colour}" opacity="0.2"/>"#, path(&frame, edges));
        let dot = |&(x, odds): &(f64, &Odds)| (x, odds.odds, format!("{knob} = {x}: {name} {}", with_interval(odds)));
        marks += &line(&frame, colour, &found.iter().map(dot).collect::<Vec<_>>());
    }
    frame.draw(
        &format!("The odds of winning by {knob}"),
        knob,
        &ticks(frame.x.0, frame.x.1, 12.0),
        percent_tick,
        &marks,
    )
}

/// The mean of something along one knob.
pub fn mean_curve(battle: &BattleReport, knob: &str, name: &str, mean: impl Fn(&Point) -> Option<f64>) -> String {
    let dot = |point: &Point| {
        let (x, mean) = (point.number(0), mean(point)?);
        Some((x, mean, format!("{knob} = {x}: {mean:.2} {name}")))
    };
    let dots: Vec<_> = battle.points.iter().filter_map(dot).collect();
    let [least, most] = [f64::min, f64::max].map(|pick| dots.iter().map(|dot| dot.1).fold(0.0, pick));
    let frame = sweep_frame(battle, (960.0, 220.0), round_top(if least == most { 1.0 } else { most }));
    let frame = Frame { bottom: if least < 0.0 { -round_top(-least) } else { 0.0 }, ..frame };
    let marks = line(&frame, "var(--soft)", &dots);
    frame.draw(&format!("The mean {name} by {knob}"), knob, &ticks(frame.x.0, frame.x.1, 12.0), trimmed, &marks)
}

/// What each side does in each span of a battle. A side has its index, its name and its amounts.
pub fn timeline(label: &str, timeline: &Timeline, sides: &[(usize, &str, &[f64])]) -> String {
    let (span, spans) = (timeline.span as f64, sides.iter().map(|own| own.2.len()).max().unwrap_or(1) as f64);
    let top = round_top(sides.iter().flat_map(|own| own.2).fold(0.0, |most, amount| (amount / span).max(most)));
    let frame = Frame { size: (460.0, 270.0), x: (span, span * spans), bottom: 0.0, top };
    let marks = sides.iter().map(|&(index, name, amounts)| {
        let dot = |(at, amount): (usize, &f64)| {
            (span * (at + 1) as f64, amount / span, format!("{name}: {:.2} a {}", amount / span, timeline.span_in))
        };
        line(&frame, &colour(index), &Vec::from_iter(amounts.iter().enumerate().map(dot)))
    });
    let mut x_ticks = ticks(frame.x.0, frame.x.1, 10.0);
    x_ticks.retain(|tick| tick.fract() == 0.0);
    frame.draw(label, timeline.span_in, &x_ticks, trimmed, &marks.collect::<String>())
}

/// A side's odds over two knobs: the first across, the second up.
pub fn heat_map(battle: &BattleReport, knobs: [&str; 2], side: &str) -> String {
    let values = |knob: usize| {
        let mut values: Vec<f64> = battle.points.iter().map(|point| point.number(knob)).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    };
    let (columns, rows) = (values(0), values(1));
    let (left, width) = (84.0, 868.0 / columns.len() as f64);
    let height = (480.0 / rows.len() as f64).min(48.0);
    let floor = height * rows.len() as f64;
    let mut body = String::new();
    for (point, odds) in battle.points.iter().filter_map(|point| Some((point, point.wins(side)?))) {
        let x = left + width * columns.partition_point(|&value| value < point.number(0)) as f64;
        let y = floor - height * (1 + rows.partition_point(|&value| value < point.number(1))) as f64;
        let tip =
            format!("{} = {}, {} = {}: {}", knobs[0], point.number(0), knobs[1], point.number(1), with_interval(odds));
        body += &format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{}" stroke="var(--card)"><title>{}</title></rect>"#,
            heat(odds.odds),
            escape(&tip)
        );
        if width >= 40.0 && height >= 20.0 {
            let ink = ink_on_heat(odds.odds);
            let (x, y, odds) = (x + width / 2.0, y + height / 2.0 + 5.0, escape(&percent(odds.odds, 0)));
            body += &format!(
                r#"<text x="{x:.1}" y="{y:.1}" text-anchor="middle" style="fill:{ink};pointer-events:none">{odds}</text>"#
            );
        }
    }
    for (at, &value) in columns.iter().enumerate().step_by((48.0 / width).ceil() as usize) {
        body += &text(left + width * (at as f64 + 0.5), floor + 18.0, "middle", &trimmed(value));
    }
    for (at, &value) in rows.iter().enumerate().step_by((18.0 / height).ceil() as usize) {
        body += &text(left - 8.0, floor - height * (at as f64 + 0.5) + 4.0, "end", &trimmed(value));
    }
    body += &text(left + 434.0, floor + 40.0, "middle", knobs[0]);
    body += &format!(r#"<g transform="rotate(-90)">{}</g>"#, text(-floor / 2.0, 16.0, "middle", knobs[1]));
    svg((960.0, floor + 46.0), &format!("The odds of {side} by {} and {}", knobs[0], knobs[1]), &body)
}

/// Each change with its interval, about a line at 0. They come with their names, and whether they are sure.
pub fn intervals(label: &str, changes: &[(String, [f64; 3], bool)], tick: impl Fn(f64) -> String) -> String {
    const ROW: f64 = 26.0;
    let left = changes.iter().map(|own| own.0.chars().count().min(50)).max().unwrap_or(0) as f64 * 7.0 + 10.0;
    let [low, high] = [f64::min, f64::max].map(|pick| changes.iter().flat_map(|own| own.1).fold(0.0, pick));
    let (width, floor) = ((high - low).max(1e-4), ROW * changes.len() as f64);
    let x = |value: f64| left + 30.0 + (value - low) / width * (960.0 - left - 70.0);
    let mut body = String::new();
    for value in ticks(low, low + width, 8.0) {
        let (x, class) = (x(value), if value == 0.0 { "goal" } else { "grid" });
        body += &format!(r#"<line class="{class}" x1="{x:.1}" x2="{x:.1}" y1="0" y2="{floor}"/>"#);
        body += &text(x, floor + 18.0, "middle", &tick(value));
    }
    for (row, (name, [low, change, high], is_sure)) in changes.iter().enumerate() {
        let (y, ink) =
            (ROW * (row as f64 + 0.5), if *is_sure { colour(usize::from(*change < 0.0)) } else { NOBODY.to_owned() });
        let cut = name.chars().count().saturating_sub(50);
        body += &text(
            left,
            y + 4.0,
            "end",
            &if cut > 0 { format!("…{}", String::from_iter(name.chars().skip(cut))) } else { name.clone() },
        );
        let [low, change, high] = [*low, *change, *high].map(x);
        body += &format!(
            r#"<line x1="{low:.1}" x2="{high:.1}" y1="{y}" y2="{y}" stroke="{ink}" stroke-width="3"/><circle cx="{change:.1}" cy="{y}" r="5" fill="{ink}"/>"#
        );
    }
    svg((960.0, floor + 26.0), label, &body)
}

/// From orange through a pale even chance to blue, which the colour-blind can tell apart too.
pub fn heat(odds: f64) -> String {
    let (even, end) = ([244.0, 242.0, 236.0], if odds < 0.5 { [196.0, 78.0, 22.0] } else { [28.0, 88.0, 190.0] });
    let [red, green, blue] = [0, 1, 2].map(|at| even[at] + (end[at] - even[at]) * (odds - 0.5).abs() * 2.0);
    format!("rgb({red:.0},{green:.0},{blue:.0})")
}

pub fn ink_on_heat(odds: f64) -> &'static str {
    if (odds - 0.5).abs() > 0.33 { "#fff" } else { "#1d2129" }
}
