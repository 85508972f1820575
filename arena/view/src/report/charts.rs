//! The report's two plots.

use arena_stats::{Bin, Interval};

use super::convergence::Course;
use crate::web::axis::Axis;
use crate::web::plot::{ACROSS, Plot, UP};

const MAX_CURVES: usize = 60;

pub fn histogram(bins: &[Bin]) -> Plot {
    let edges = |bin: &Bin| [f64::from(bin.least) - 0.5, f64::from(bin.most) + 0.5];
    let x = Axis::linear(bins.iter().flat_map(edges), ACROSS).of_counts();
    let y = Axis::linear(bins.iter().map(|bin| bin.games as f64).chain([0.0]), UP).of_counts();
    let mut plot = Plot::new([&x, &y], ["turns", "games"]);
    for bin in bins.iter().filter(|bin| bin.games > 0) {
        let title = format!("{} to {} turns: {}", bin.least, bin.most, bin.games);
        plot.add_bar(
            title,
            edges(bin).map(|edge| x.at(edge)),
            y.at(bin.games as f64),
        );
    }
    plot
}

/// `None` if the run is too short to have a course.
pub fn convergence(courses: &[Course]) -> Option<Plot> {
    let courses = &courses[..courses.len().min(MAX_CURVES)];
    courses.iter().find(|course| course.scores.len() > 1)?;
    let scores = || courses.iter().flat_map(|course| &course.scores);
    let x = Axis::logarithmic(scores().map(|&(games, _)| games as f64), ACROSS).of_counts();
    let percents = scores().flat_map(|(_, score)| [100.0 * score.low, 100.0 * score.high]);
    let y = Axis::linear(percents, UP);
    let mut plot = Plot::new([&x, &y], ["games played", "win %"]);
    for course in courses {
        let points = |part: fn(&Interval) -> f64| {
            let (x, y, scores) = (&x, &y, course.scores.iter());
            scores.map(move |(games, score)| (x.at(*games as f64), y.at(100.0 * part(score))))
        };
        let band = points(|score| score.low).chain(points(|score| score.high).rev());
        plot.add_curve(&course.bot, points(|score| score.value), band);
    }
    Some(plot)
}
