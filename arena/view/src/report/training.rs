//! The training of a learned bot as one HTML page.

use anyhow::Result;
use arena_learner::{Checkpoint, History, OPPONENTS};
use askama::Template;

use crate::web::{Line, LinePlot, line_plot};

#[derive(Template)]
#[template(path = "report/training.html")]
struct Page<'a> {
    history: &'a History,
    plot: String,
}

/// The page that shows how a learned bot's strength grew.
pub fn render_training(history: &History) -> Result<String> {
    let line = |name: &str| {
        let point =
            |at: &Checkpoint| Some((at.progress.seconds, 100.0 * at.against.get(name)?.score));
        Line {
            name: format!("against {name}"),
            points: history.checkpoints.iter().filter_map(point).collect(),
        }
    };
    let mut lines = Vec::from(OPPONENTS.map(line));
    lines.retain(|line| !line.points.is_empty());
    let plot = (!lines.is_empty()).then(|| {
        line_plot(&LinePlot {
            x_label: "CPU seconds",
            y_label: "Score, %",
            lines,
            ..LinePlot::default()
        })
    });
    let plot = plot.unwrap_or_default();
    Ok(Page { history, plot }.render()?)
}

fn score(checkpoint: &Checkpoint, opponent: &str) -> String {
    let found = checkpoint.against.get(opponent);
    found.map_or("-".into(), |it| {
        format!("{:.0} % of {}", 100.0 * it.score, it.games)
    })
}
