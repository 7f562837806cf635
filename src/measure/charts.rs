//! The report page's charts, as SVG. They hold only numbers; names are in the page, where they are escaped.

use super::report::Timing;
use super::statistics::quantile;
use crate::render::Pass;
use anyhow::Result;
use plotters::prelude::*;

pub type Line = (RGBColor, Vec<(f64, f64)>);

const BINS: usize = 24;

/// The colour of a timing throughout the page.
pub fn color(timing: &str) -> RGBColor {
    let [red, green, blue] = Pass::color_of(timing);
    RGBColor(red, green, blue)
}

/// Lines over shared axes, with y from zero.
pub fn lines(lines: &[Line], size: (u32, u32), [x_title, y_title]: [&str; 2], marked: bool) -> Result<String> {
    let points = || lines.iter().flat_map(|(_, points)| points);
    let (left, right) =
        points().fold((f64::MAX, f64::MIN), |(left, right), point| (left.min(point.0), right.max(point.0)));
    let top = points().map(|point| point.1).fold(1e-6, f64::max);
    let margin = (0.03 * (right - left)).max(1e-6);
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let mut chart = (ChartBuilder::on(&area).margin(8).x_label_area_size(38).y_label_area_size(52))
            .build_cartesian_2d(left - margin..right + margin, 0.0..1.08 * top)?;
        let short = |value: &f64| ((value * 1e4).round() / 1e4).to_string();
        (chart.configure_mesh().max_light_lines(0).bold_line_style(BLACK.mix(0.07)).axis_style(BLACK.mix(0.4)))
            .x_labels(size.0 as usize / 70)
            .y_labels(5)
            .x_label_formatter(&short)
            .y_label_formatter(&short)
            .label_style(("sans-serif", 14))
            .x_desc(x_title)
            .y_desc(y_title)
            .draw()?;
        for (color, points) in lines {
            let style = color.filled().stroke_width(2);
            chart.draw_series(LineSeries::new(points.iter().copied(), style).point_size(if marked { 4 } else { 0 }))?;
        }
    }
    Ok(svg)
}

/// A histogram. The slowest 1% are counted in the last bin, so that one stall does not flatten the rest.
pub fn distribution(name: &str, timing: &Timing) -> Result<String> {
    let low = quantile(&timing.samples_ms, 0.0);
    let width = (timing.p99_ms - low).max(1e-6) / BINS as f64;
    let mut counts = [0.0; BINS];
    for sample in &timing.samples_ms {
        counts[(((sample - low) / width) as usize).min(BINS - 1)] += 1.0;
    }
    let edge = |bin: usize| low + bin as f64 * width;
    let outline = (0..BINS).flat_map(|bin| {
        [(edge(bin), 0.0), (edge(bin), counts[bin]), (edge(bin + 1), counts[bin]), (edge(bin + 1), 0.0)]
    });
    lines(&[(color(name), outline.collect())], (270, 170), ["ms", "frames"], false)
}
