//! Draws the comparison as an SVG, for the README.

use std::fmt::Write;

/// A workload's name, and each contender's name and orders a second. The first contender is the yardstick.
pub type Panel = (&'static str, Vec<(String, f64)>);

const LABELS: f64 = 170.0;
const BARS: f64 = 420.0;
const ROW: f64 = 20.0;

/// How a contender or a workload is shown.
pub fn title(key: &str) -> &str {
    match key {
        "rust" => "hand-written Rust",
        "single" => "Ledger, single orders",
        "batch" => "Ledger, batch",
        "jit" => "Ledger, batch with JIT",
        "luajit" => "LuaJIT",
        "luau" => "Luau, native",
        "shot" => "shot, 8,192 units",
        "shot_1m" => "shot, 1,048,576 units",
        "strike" => "strike, 8,192 units",
        "skirmish" => "skirmish, 10,000 units",
        other => other,
    }
}

/// A bar for each contender, as a ratio to its workload's yardstick.
pub fn draw(panels: &[Panel]) -> String {
    let ratios = panels.iter().flat_map(|(_, rates)| rates.iter().map(|(_, rate)| rate / rates[0].1));
    let scale = BARS / ratios.fold(1.0, f64::max);
    let (mut body, mut y) = (String::new(), 30.0);
    let mut element = |text: std::fmt::Arguments<'_>| writeln!(body, "{text}").expect("a string takes any text");
    element(format_args!(
        r#"<text x="12" y="22" font-size="14" font-weight="600">Speed on one core, as a ratio to hand-written Rust</text>"#
    ));
    for (workload, rates) in panels {
        y += ROW * 1.2;
        element(format_args!(r#"<text x="12" y="{y}" font-weight="600">{}</text>"#, title(workload)));
        for (name, rate) in rates {
            y += ROW;
            let (ratio, top) = (rate / rates[0].1, y - 12.0);
            let colour = match name.as_str() {
                "rust" => "#57606a",
                "single" | "batch" | "jit" => "#1f6feb",
                _ => "#afb8c1",
            };
            let (width, millions) = (ratio * scale, rate / 1e6);
            element(format_args!(r#"<text x="{}" y="{y}" text-anchor="end">{}</text>"#, LABELS - 8.0, title(name)));
            element(format_args!(
                r#"<rect x="{LABELS}" y="{top}" width="{width:.1}" height="15" rx="2" fill="{colour}"/>"#
            ));
            element(format_args!(
                r#"<text x="{:.1}" y="{y}">{ratio:.2} ({millions:.1} M/s)</text>"#,
                LABELS + width + 6.0
            ));
        }
    }
    let (width, height) = (LABELS + BARS + 130.0, y + 16.0);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#1f2328">
<rect width="100%" height="100%" rx="6" fill="#ffffff"/>
{body}</svg>
"##
    )
}
