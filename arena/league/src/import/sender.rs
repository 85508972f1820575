//! One hand-in, as an export describes it.

use std::path::PathBuf;

pub struct Sender {
    /// The student or group, as the export names them.
    pub label: String,
    /// The same in every export of this course. `None` if several students may send under it.
    pub identity: Option<String>,
    /// Each name or key that may be the sender's, the surest first.
    pub names: Vec<String>,
    /// The mail address of each student who handed it in together.
    pub together: Vec<String>,
    pub canvas_id: Option<String>,
    /// Whether the export has another sender of the same name.
    pub has_namesake: bool,
    /// Whether `label` is someone's name, which a new team could take.
    pub is_named: bool,
    pub date: Option<i64>,
    /// The folder of its files, or why it has none that can play.
    pub files: Result<PathBuf, String>,
    /// How many attempts the export has, of which that is the last.
    pub attempts: usize,
    /// The folder and the time of each attempt that may play if the last cannot, the earliest first.
    pub fallbacks: Vec<(PathBuf, i64)>,
}
