//! The parts of a page that the report and the league's site share: the styles, the plots, a
//! cup and the game viewer. Their markup, style and script are in `templates/web`.
//!
//! No part has an inline script or a `style` attribute, so a strict content policy allows them.

pub(crate) mod animation;
pub(crate) mod axis;
mod cup;
pub(crate) mod local_paths;
pub(crate) mod plot;
mod shapes;
mod table;
pub(crate) mod viewer;

pub use animation::Animations;
pub use cup::draw_cup;
pub use plot::{Line, LinePlot, line_plot};
pub use table::Table;
pub use viewer::{Judging, Shown, Viewer, game_viewer};

/// Some text, and the place that it leads to, if any.
#[derive(askama::Template)]
#[template(path = "web/linked.html")]
pub struct Linked {
    pub text: String,
    pub link: Option<String>,
}

/// Colours for light and dark, type, tables, forms, plots, cups and the viewer.
pub const STYLE: &str = concat!(
    include_str!("../../templates/web/page.css"),
    include_str!("../../templates/web/cup.css"),
    include_str!("../../templates/web/viewer.css"),
);

/// Brings a page's one viewer to life. It is a JavaScript module.
pub const VIEWER_SCRIPT: &str = include_str!("../../templates/web/viewer.js");
