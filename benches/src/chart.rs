//! Draws the comparison as an SVG, for the README.

use std::fmt::Write;

use crate::{Workload, measure::Measurement};

/// A workload, and what each contender did on it. The first is the yardstick.
pub type Panel = (Workload, Vec<(String, Measurement)>);

const LABELS: f64 = 200.0;
const BARS: f64 = 420.0;
const ROW: f64 = 20.0;

/// How a contender is shown.
pub fn title(key: &str) -> &str {
    match key {
        "rust" => "hand-written Rust",
        "rust_tuned" => "Rust, without branches",
        "single" => "Ledger, single orders",
        "single_jit" => "Ledger, single orders with JIT",
        "batch" => "Ledger, batch",
        "jit" => "Ledger, batch with JIT",
        "luajit" => "LuaJIT",
        "luau" => "Luau, native",
        other => other,
    }
}

/// A bar for each contender, as a ratio to its workload's yardstick.
pub fn draw(panels: &[Panel], machine: &str) -> String {
    let ratios = panels.iter().flat_map(|(_, results)| results.iter().map(|(_, own)| own.ratio));
    let scale = BARS / ratios.fold(1.0, f64::max);
    let (mut body, mut y) = (String::new(), 46.0);
    let mut element = |text: std::fmt::Arguments<'_>| writeln!(body, "{text}").expect("a string takes any text");
    element(format_args!(
        r#"<text x="12" y="22" font-size="14" font-weight="600">Median speed on one core, as a ratio to hand-written Rust</text>"#
    ));
    let machine = machine.replace('&', "&amp;").replace('<', "&lt;");
    element(format_args!(r#"<text x="12" y="40">{machine}</text>"#));
    for (workload, results) in panels {
        y += ROW * 1.2;
        element(format_args!(r#"<text x="12" y="{y}" font-weight="600">{}</text>"#, workload.title()));
        for (name, Measurement { rate, ratio, .. }) in results {
            y += ROW;
            let (width, top) = (ratio * scale, y - 12.0);
            let colour = match name.as_str() {
                "rust" | "rust_tuned" => "#57606a",
                "single" | "single_jit" | "batch" | "jit" => "#1f6feb",
                _ => "#afb8c1",
            };
            let rate = if *rate < 1e6 { format!("{:.0} k", rate / 1e3) } else { format!("{:.1} M", rate / 1e6) };
            element(format_args!(r#"<text x="{}" y="{y}" text-anchor="end">{}</text>"#, LABELS - 8.0, title(name)));
            element(format_args!(
                r#"<rect x="{LABELS}" y="{top}" width="{width:.1}" height="15" rx="2" fill="{colour}"/>"#
            ));
            element(format_args!(r#"<text x="{:.1}" y="{y}">{ratio:.2} ({rate}/s)</text>"#, LABELS + width + 6.0));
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
