//! Plots as SVG.

use arena_core::text::printable;
use askama::Template;

use super::axis::{Axis, Tick};

/// The plotting area within the view box, as `plot.html` draws it.
pub const ACROSS: [f64; 2] = [62.0, 540.0];
pub const UP: [f64; 2] = [250.0, 28.0];

/// Of a digit in a wide font, at the size that `page.css` gives the axes on a phone.
const LETTER_WIDTH: f64 = 11.6;

/// The first lines have a colour each in `page.css`, and the others are grey.
const COLOURED: usize = 8;

/// Lines over two axes that are scaled to hold them.
#[derive(Default)]
pub struct LinePlot<'a> {
    pub x_label: &'a str,
    pub y_label: &'a str,
    /// The marks along the bottom, with their labels. If there are none, round numbers are used.
    pub x_ticks: Vec<(f64, String)>,
    /// The first eight are coloured and named under the plot.
    pub lines: Vec<Line>,
}

pub struct Line {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

/// The plot as a `<figure>`. Names and labels stay text, whatever they hold.
pub fn line_plot(plot: &LinePlot) -> String {
    let is_finite = |&&(x, y): &&(f64, f64)| x.is_finite() && y.is_finite();
    let points = || plot.lines.iter().flat_map(|l| &l.points).filter(is_finite);
    let ticked = plot.x_ticks.iter().map(|&(x, _)| x);
    let x = Axis::linear(points().map(|&(x, _)| x).chain(ticked), ACROSS);
    let y = Axis::linear(points().map(|&(_, y)| y), UP);
    let mut drawn = Plot::new([&x, &y], [plot.x_label, plot.y_label]);
    if !plot.x_ticks.is_empty() {
        let tick = |(value, label): &(f64, String)| Tick {
            at: x.at(*value),
            label: label.clone(),
        };
        drawn.x_ticks = plot.x_ticks.iter().map(tick).collect();
    }
    for line in &plot.lines {
        let places = line.points.iter().filter(is_finite);
        drawn.add_curve(&line.name, places.map(|&(a, b)| (x.at(a), y.at(b))), []);
    }
    drawn.to_string()
}

/// A plot whose marks are already placed within the view box.
#[derive(Template)]
#[template(path = "web/plot.html")]
pub struct Plot {
    x_label: String,
    y_label: String,
    x_ticks: Vec<Tick>,
    y_ticks: Vec<Tick>,
    curves: Vec<Curve>,
    bars: Vec<Bar>,
}

struct Curve {
    name: String,
    colour: Option<usize>,
    /// The points of the line, and of the polygon around it.
    line: String,
    band: String,
}

struct Bar {
    title: String,
    outline: String,
}

impl Plot {
    pub fn new([x, y]: [&Axis; 2], [x_label, y_label]: [&str; 2]) -> Self {
        Self {
            x_label: printable(x_label),
            y_label: printable(y_label),
            x_ticks: x.ticks(),
            y_ticks: y.ticks(),
            curves: Vec::new(),
            bars: Vec::new(),
        }
    }

    /// Adds a line, within a shaded band if that has corners.
    pub fn add_curve(
        &mut self,
        name: &str,
        line: impl IntoIterator<Item = (f64, f64)>,
        band: impl IntoIterator<Item = (f64, f64)>,
    ) {
        let text = |(x, y)| format!("{x},{y} ");
        let points: Vec<_> = line.into_iter().map(text).collect();
        // A lone point is drawn as a line to itself, whose round ends make a dot.
        let copies = if points.len() == 1 { 2 } else { 1 };
        self.curves.push(Curve {
            name: printable(name),
            colour: Some(self.curves.len()).filter(|&place| place < COLOURED),
            line: points.concat().repeat(copies),
            band: band.into_iter().map(text).collect(),
        });
    }

    pub fn add_bar(&mut self, title: String, [left, right]: [f64; 2], top: f64) {
        let outline = format!("M{left} {floor}V{top}H{right}V{floor}Z", floor = UP[0]);
        self.bars.push(Bar { title, outline });
    }

    /// The view box, widened by as much as long labels stick out of it.
    fn view_box(&self) -> String {
        let width = |label: &str| LETTER_WIDTH * label.chars().count() as f64;
        let starts = self.y_ticks.iter().map(|tick| 56.0 - width(&tick.label));
        let ends = self
            .x_ticks
            .iter()
            .map(|tick| tick.at + width(&tick.label) / 2.0);
        let left = starts.fold(0.0, f64::min).floor();
        let right = ends.fold(width(&self.y_label).max(560.0), f64::max).ceil();
        format!("{left} 0 {} 300", right - left)
    }

    fn is_crowded(&self) -> bool {
        self.curves.len() > COLOURED
    }

    /// A lone line is named by its axis.
    fn has_legend(&self) -> bool {
        self.curves.iter().any(|curve| curve.name != self.y_label)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_odd_points_are_passed_over() {
        let points = vec![(1.0, 0.25), (2.0, f64::NAN), (3.0, 0.75)];
        let name = "<b>".into();
        let html = line_plot(&LinePlot {
            x_ticks: vec![(1.0, "<i>".into())],
            lines: vec![Line { name, points }],
            ..LinePlot::default()
        });
        assert!(html.contains("points=\"62,250 540,28 \"") && html.contains(">0.5<"));
        assert!(!html.contains("<b>") && !html.contains("<i>") && !html.contains("style="));
    }
}
