//! What a format adds to a report: a knockout's bracket, a Swiss table, or the paths of tuning.

use arena_core::format::FormatSettings;
use arena_engine::format::{FormatResults, ParameterPath, TuningPaths};
use askama::Template;

use super::content::Content;
use crate::web::{Line, LinePlot, draw_cup, line_plot};

/// A path of more steps is drawn through every second, third, and so on.
const MAX_PATH_POINTS: usize = 500;

/// The section's name in the page's menu, and its HTML. A round robin has none.
pub fn section(content: &Content) -> Option<(&'static str, String)> {
    let is_knockout = content.run.manifest.settings.format == FormatSettings::Knockout;
    Some(match content.figures.format.as_ref()? {
        FormatResults::Rounds(rounds) => (
            if is_knockout { "Bracket" } else { "Rounds" },
            draw_cup(content.run, rounds, &|bot| content.bot_link(bot)),
        ),
        FormatResults::Tuning(paths) => ("Tuning", Paths::new(paths).to_string()),
    })
}

#[derive(Template)]
#[template(path = "report/tuning.html")]
struct Paths<'a> {
    /// Each with its plot.
    parameters: Vec<(&'a ParameterPath, String)>,
}

impl<'a> Paths<'a> {
    fn choice(parameter: &ParameterPath) -> Option<&String> {
        parameter.choices.get(parameter.best as usize)
    }

    fn new(paths: &'a TuningPaths) -> Self {
        let plotted = |parameter: &'a ParameterPath| {
            let games = paths.games.iter().map(|&games| games as f64);
            let steps: Vec<_> = games.zip(parameter.values.iter().copied()).collect();
            let stride = steps.len().div_ceil(MAX_PATH_POINTS).max(1);
            let path = steps.iter().step_by(stride).chain(steps.last());
            let answer = steps.first().into_iter().chain(steps.last());
            let line = |name: &str, points| Line {
                name: name.into(),
                points,
            };
            let plot = LinePlot {
                x_label: "games played",
                y_label: &parameter.name,
                lines: vec![
                    line("its path", path.copied().collect()),
                    line(
                        "the answer",
                        answer.map(|&(x, _)| (x, parameter.best)).collect(),
                    ),
                ],
                ..LinePlot::default()
            };
            (parameter, line_plot(&plot))
        };
        Self {
            parameters: paths.parameters.iter().map(plotted).collect(),
        }
    }
}
