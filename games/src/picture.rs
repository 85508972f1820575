//! A board as shapes, so that a page can show any game without knowing its rules.

use serde::{Deserialize, Serialize};

/// A colour, named for its use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Paint {
    /// The wood under everything.
    Board,
    /// A tile, pit or point.
    Cell,
    /// A cell that differs from the others, or a wall.
    Accent,
    /// White pieces, and text on dark ones.
    Light,
    /// Black pieces, and text on light ones.
    Dark,
    /// Red pieces.
    Red,
    /// What is special, or has just moved.
    Gold,
}

impl Paint {
    /// The colour as CSS writes it.
    pub fn colour(self) -> &'static str {
        match self {
            Self::Board => "#d9b98a",
            Self::Cell => "#f3e5c8",
            Self::Accent => "#a0623a",
            Self::Light => "#fffdf7",
            Self::Dark => "#26221e",
            Self::Red => "#c8372d",
            Self::Gold => "#f2b705",
        }
    }
}

/// Shapes on a board, later ones on top. Points are `(x, y)` from the top left, in units of about
/// a pixel: a board some 600 wide reads well.
///
/// ```
/// use games::{Paint, Picture};
///
/// let mut picture = Picture::new(100, 100);
/// picture.disc((50, 50), 20, Paint::Dark);
/// assert!(picture.to_svg().contains("<circle"));
/// ```
// Built games send it to the arena as JSON, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    size: (i32, i32),
    elements: Vec<String>,
    sides: Vec<(Option<Paint>, String)>,
    #[serde(default)]
    spots: Vec<Spot>,
    /// The index of each secret shape, in order, with the seat that may see it.
    #[serde(default)]
    secrets: Vec<(usize, Option<usize>)>,
}

/// A rectangle that a person clicks to choose a move. [`Picture::name_spot`] adds one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spot {
    /// How the moves that it stands for begin.
    pub name: String,
    /// Its top left corner.
    pub corner: (i32, i32),
    /// Its width and height.
    pub size: (i32, i32),
}

impl Picture {
    /// A bare board.
    pub fn new(width: i32, height: i32) -> Self {
        let mut picture = Self {
            size: (width, height),
            elements: Vec::new(),
            sides: Vec::new(),
            spots: Vec::new(),
            secrets: Vec::new(),
        };
        picture.rect((0, 0), (width, height), Paint::Board);
        picture
    }

    /// Adds a rectangle with rounded corners, by its top left corner.
    pub fn rect(&mut self, (x, y): (i32, i32), (width, height): (i32, i32), paint: Paint) {
        let fill = paint.colour();
        self.elements.push(format!(
            "<rect x='{x}' y='{y}' width='{width}' height='{height}' rx='4' fill='{fill}'/>"
        ));
    }

    /// Adds a disc with a thin outline, by its centre.
    pub fn disc(&mut self, (x, y): (i32, i32), radius: i32, paint: Paint) {
        let fill = paint.colour();
        self.elements.push(format!(
            "<circle cx='{x}' cy='{y}' r='{radius}' fill='{fill}' stroke='#0007'/>"
        ));
    }

    /// Adds a polygon.
    pub fn polygon(&mut self, corners: &[(i32, i32)], paint: Paint) {
        let corners: Vec<String> = corners.iter().map(|(x, y)| format!("{x},{y}")).collect();
        let (points, fill) = (corners.join(" "), paint.colour());
        self.elements
            .push(format!("<polygon points='{points}' fill='{fill}'/>"));
    }

    /// Adds text of this height, by its centre.
    pub fn text(&mut self, (x, y): (i32, i32), height: i32, paint: Paint, text: &str) {
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        let (y, fill) = (y + height * 7 / 20, paint.colour());
        self.elements.push(format!(
            "<text x='{x}' y='{y}' font-size='{height}' fill='{fill}'>{text}</text>"
        ));
    }

    /// Tells a reader how to know a seat on the board: by the paint of its pieces, if they have one
    /// of their own, and in words such as `white` or `bottom row`. Call it for each seat in turn.
    pub fn name_side(&mut self, paint: Option<Paint>, words: &str) {
        self.sides.push((paint, words.to_owned()));
    }

    /// Lets a person click this rectangle for the move whose text is `name`, or else for the moves
    /// with a word that begins so: `3` stands for `3R` and `3B`, but not for `31`. Without spots,
    /// a person chooses among buttons.
    pub fn name_spot(&mut self, corner: (i32, i32), size: (i32, i32), name: impl ToString) {
        let name = name.to_string();
        self.spots.push(Spot { name, corner, size });
    }

    /// Keeps the last shape from a person who plays, unless they have this seat. A replay shows it.
    pub fn keep_secret(&mut self, owner: Option<usize>) {
        self.secrets.push((self.elements.len() - 1, owner));
    }

    /// The picture without the shapes that are [secret](Self::keep_secret) from this seat.
    #[must_use]
    pub fn seen_by(mut self, seat: usize) -> Self {
        let mut indices = 0..;
        let secrets = std::mem::take(&mut self.secrets);
        let is_hidden = |index| {
            secrets
                .iter()
                .any(|&(at, owner)| Some(at) == index && owner != Some(seat))
        };
        self.elements.retain(|_| !is_hidden(indices.next()));
        self
    }

    /// What [`name_spot`](Self::name_spot) was told, later ones on top.
    pub fn spots(&self) -> &[Spot] {
        &self.spots
    }

    /// What [`name_side`](Self::name_side) was told, by seat.
    pub fn sides(&self) -> &[(Option<Paint>, String)] {
        &self.sides
    }

    /// The width and height.
    pub fn size(&self) -> (i32, i32) {
        self.size
    }

    /// Each shape as an SVG element. They expect `text-anchor='middle'` on their parent.
    pub fn elements(&self) -> &[String] {
        &self.elements
    }

    /// The whole picture as an SVG document.
    pub fn to_svg(&self) -> String {
        let ((width, height), shapes) = (self.size, self.elements.concat());
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' \
             text-anchor='middle' font-family='sans-serif'>{shapes}</svg>"
        )
    }
}
