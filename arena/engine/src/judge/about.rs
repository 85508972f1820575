//! What a reader must know of a judge before trusting its figures.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

/// Who the judge is. It displays as whole sentences.
#[derive(Clone, Debug, Serialize)]
pub struct About {
    /// A bot with its options, or `the solved game`.
    pub name: String,
    /// Whether the chances are those of perfect play, rather than estimates.
    pub exact: bool,
    /// Whether it proves the endgames, although the rest is estimated.
    #[serde(skip)]
    pub proves_endgames: bool,
    pub luck: LuckSource,
    /// The command that would make the figures exact, if there is one.
    pub remedy: Option<String>,
}

/// What values the rolls and draws of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LuckSource {
    /// The game has no rolls or draws.
    None,
    /// The judge, which is asked about every result that might have come.
    Judge,
    /// Random games with all hands open, as no bot sees enough to value a hidden draw.
    Playouts,
}

impl About {
    /// A sentence on where the luck in an adjusted score comes from.
    pub fn on_luck(&self) -> String {
        let source = match self.luck {
            LuckSource::None => {
                return "This game has no rolls or draws, so there is no luck to take out."
                    .to_owned();
            }
            LuckSource::Judge if self.exact => {
                return "Luck is measured exactly, by the solved game.".to_owned();
            }
            LuckSource::Judge => &self.name,
            LuckSource::Playouts => "random games with all hands open",
        };
        format!(
            "Luck is an estimate, by {source}. Its errors cost precision, but do not bias the score."
        )
    }

    pub(super) fn solved(luck: LuckSource) -> Self {
        Self {
            name: "the solved game".to_owned(),
            exact: true,
            proves_endgames: false,
            luck,
            remedy: None,
        }
    }

    pub(super) fn bot(name: String, luck: LuckSource, proves_endgames: bool) -> Self {
        Self {
            name,
            exact: false,
            proves_endgames,
            luck,
            remedy: None,
        }
    }
}

impl Display for About {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.exact {
            return f.write_str("The judge is the solved game, so its figures are exact.");
        }
        let name = &self.name;
        write!(
            f,
            "The judge is {name}. Its figures are an estimate, and it can be wrong."
        )?;
        if self.proves_endgames {
            f.write_str(" Those marked as proved are exact.")?;
        }
        match &self.remedy {
            Some(command) => write!(f, " `{command}` makes them exact."),
            None => Ok(()),
        }
    }
}
