//! Noughts and crosses, as a game of a user's own: the learner gets only the bytes of its view.

use games::{
    Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Phase, Picture, Random,
};

/// Each cell holds 0, or one more than its seat.
#[derive(Clone, Debug)]
pub struct Noughts([u8; 9]);

impl Noughts {
    fn mover(&self) -> u8 {
        self.0.iter().filter(|&&cell| cell != 0).count() as u8 % 2
    }
}

impl Game for Noughts {
    const NAME: &'static str = "noughts";
    const SUMMARY: &'static str = "Three in a row";
    const OPTIONS: &'static [OptionSpec] = &[];
    const HAS_CHANCE: bool = false;
    const MAX_MOVES: usize = 9;
    const CODE_BITS: u32 = 4;

    type View = [u8; 9];
    type Move = u8;

    fn new(_: &Options) -> Result<Self, OptionError> {
        Ok(Self([0; 9]))
    }

    fn options(&self) -> Options {
        Options::default()
    }

    fn phase(&self) -> Phase {
        self.outcome()
            .map_or(Phase::Move(self.mover().into()), |_| Phase::Over)
    }

    fn write_moves(&self, out: &mut [u8]) -> usize {
        let free = (0..9).filter(|&cell| self.0[usize::from(cell)] == 0);
        free.zip(out).map(|(cell, room)| *room = cell).count()
    }

    fn play(&mut self, cell: u8) {
        self.0[usize::from(cell)] = 1 + self.mover();
    }

    fn view(&self) -> [u8; 9] {
        self.0
    }

    fn from_view(view: &[u8; 9], _: usize, _: &[u8], _: &mut impl Random) -> Self {
        Self(*view)
    }

    fn outcome(&self) -> Option<Outcome> {
        let cells = self.0;
        for (a, step) in [
            (0, 1),
            (3, 1),
            (6, 1),
            (0, 3),
            (1, 3),
            (2, 3),
            (0, 4),
            (2, 2),
        ] {
            if cells[a] != 0 && cells[a] == cells[a + step] && cells[a] == cells[a + 2 * step] {
                return Some(Outcome::win(usize::from(cells[a]) - 1, Ending::Normal));
            }
        }
        (!cells.contains(&0)).then(|| Outcome::shared(0b11, Ending::Normal))
    }

    fn points(&self, _: usize) -> i32 {
        0
    }

    fn encode(cell: u8) -> u32 {
        cell.into()
    }

    fn parse_move(&self, text: &str) -> Result<u8, MoveError> {
        text.parse()
            .map_err(|_| MoveError::new(text, "a move is a cell's number"))
    }

    fn draw(&self, _: Option<usize>) -> String {
        format!("{:?}", self.0)
    }

    fn picture(&self) -> Picture {
        Picture::new(3, 3)
    }
}
