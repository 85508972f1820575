//! The geometry of the page's charts.

use arena_core::text::printable;
use arena_stats::{Bin, Interval};

use super::axis::Axis;
use super::convergence::Course;

/// The plotting area within a chart's view box, as `plot.html` draws it.
const ACROSS: [f64; 2] = [50.0, 545.0];
const UP: [f64; 2] = [250.0, 10.0];

/// The best bots, for which `style.css` has a colour each.
const COLOURED: usize = 8;
const MAX_CURVES: usize = 60;

pub struct Histogram {
    pub x: Axis,
    pub y: Axis,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub bin: Bin,
    pub outline: String,
}

impl Histogram {
    pub fn new(bins: &[Bin]) -> Self {
        let edges = |bin: &Bin| [f64::from(bin.least) - 0.5, f64::from(bin.most) + 0.5];
        let x = Axis::linear(bins.iter().flat_map(edges), ACROSS);
        let y = Axis::linear(bins.iter().map(|bin| bin.games as f64).chain([0.0]), UP);
        let bar = |&bin: &Bin| {
            let ([left, right], top) = (edges(&bin).map(|edge| x.at(edge)), y.at(bin.games as f64));
            let outline = format!("M{left} {floor}V{top}H{right}V{floor}Z", floor = UP[0]);
            Bar { bin, outline }
        };
        let bars = bins.iter().filter(|bin| bin.games > 0).map(bar).collect();
        Self { x, y, bars }
    }
}

pub struct Convergence {
    pub x: Axis,
    pub y: Axis,
    /// Best first.
    pub curves: Vec<Curve>,
}

pub struct Curve {
    pub bot: String,
    pub colour: Option<usize>,
    /// The points of the score's line, and of the polygon of its intervals.
    pub line: String,
    pub band: String,
}

impl Convergence {
    /// `None` if the run is too short to have a course.
    pub fn new(courses: &[Course]) -> Option<Self> {
        let courses = &courses[..courses.len().min(MAX_CURVES)];
        courses.iter().find(|course| course.scores.len() > 1)?;
        let scores = || courses.iter().flat_map(|course| &course.scores);
        let x = Axis::logarithmic(scores().map(|&(games, _)| games as f64), ACROSS);
        let percents = scores().flat_map(|(_, score)| [100.0 * score.low, 100.0 * score.high]);
        let y = Axis::linear(percents, UP);
        let curve = |(place, course): (usize, &Course)| {
            let points = |part: fn(&Interval) -> f64| {
                let (x, y) = (&x, &y);
                course.scores.iter().map(move |(games, score)| {
                    format!("{},{} ", x.at(*games as f64), y.at(100.0 * part(score)))
                })
            };
            Curve {
                bot: printable(&course.bot),
                colour: (place < COLOURED).then_some(place),
                line: points(|score| score.value).collect(),
                band: points(|score| score.low)
                    .chain(points(|score| score.high).rev())
                    .collect(),
            }
        };
        let curves = courses.iter().enumerate().map(curve).collect();
        Some(Self { x, y, curves })
    }
}
