//! `arena.State`.

use std::collections::BTreeMap;

use games::Phase;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};

use super::convert::{self, array};
use super::moves::{Chance, Move};
use crate::{Error, Event, Origin, Start, State};

/// A game in progress. Keyword arguments are the game's options.
///
/// It rolls its own dice and makes forced passes, so a seat has a move unless the game is over.
/// Without a seed, it takes one from Python's `random`.
#[pyclass(name = "State", module = "arena")]
pub struct PyState(pub State);

impl PyState {
    fn move_at(&self, index: usize) -> Move {
        let state = self.0.clone();
        Move { state, index }
    }

    fn apply(&mut self, event: Event) -> PyResult<()> {
        self.0 = self.0.after(event)?;
        Ok(())
    }
}

fn unfinished(completed: Option<usize>) -> crate::Result<()> {
    match completed {
        None => Ok(()),
        Some(_) => Err(Error::value("these actions complete a move; play it first")),
    }
}

impl<'py> IntoPyObject<'py> for State {
    type Target = PyState;
    type Output = Bound<'py, PyState>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Bound::new(py, PyState(self))
    }
}

#[pymethods]
impl PyState {
    #[new]
    #[pyo3(signature = (game, seed=None, *, position=None, **options))]
    fn new(
        py: Python,
        game: String,
        seed: Option<&Bound<PyAny>>,
        position: Option<String>,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Self> {
        Ok(Self(State::new(Origin {
            rules: convert::rules(game, options)?,
            seed: convert::seed(py, seed)?,
            start: position.map_or(Start::Beginning, Start::Position),
        })?))
    }

    /// The state behind `turn.state()`.
    #[staticmethod]
    fn _from_view(
        game: String,
        options: &Bound<PyDict>,
        seat: usize,
        view: Vec<u8>,
        history: Vec<u8>,
        seed: u64,
    ) -> PyResult<Self> {
        let rules = convert::rules(game, Some(options))?;
        let start = Start::View {
            seat,
            view,
            history,
        };
        Ok(Self(State::new(Origin { rules, seed, start })?))
    }

    /// The name of the game.
    #[getter]
    fn game(&self) -> &str {
        self.0.game()
    }

    /// Every option of the game, as text.
    #[getter]
    fn options(&self) -> BTreeMap<String, String> {
        let options = self.0.position().options();
        let pairs = options.iter();
        pairs.map(|(k, v)| (k.to_owned(), v.to_owned())).collect()
    }

    /// The number of seats.
    #[getter]
    fn seats(&self) -> usize {
        self.0.position().seats()
    }

    /// The seat that moves or rolls next, from 0. `None` once the game is over.
    #[getter]
    fn seat(&self) -> Option<usize> {
        self.0.position().seat()
    }

    /// The legal moves. There are none once the game is over, or while it waits for a roll.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let indices = 0..self.0.position().moves().len();
        PyList::new(py, indices.map(|index| self.move_at(index)))
    }

    /// The possible results of the roll or draw that the game waits for, if it does.
    #[getter]
    fn chances(&self) -> Vec<Chance> {
        let chances = self.0.position().chances().into_iter();
        let chance = |(result, probability)| Chance {
            state: self.0.clone(),
            result,
            probability,
        };
        chances.map(chance).collect()
    }

    /// Whether the game has ended.
    #[getter]
    fn over(&self) -> bool {
        self.0.position().phase() == Phase::Over
    }

    /// Each seat's share of the win. `None` until the game is over.
    #[getter]
    fn scores(&self) -> Option<Vec<f64>> {
        let outcome = self.0.position().outcome()?;
        Some((0..self.seats()).map(|seat| outcome.score(seat)).collect())
    }

    /// The game's own count for each seat.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let position = self.0.position();
        PyList::new(py, (0..position.seats()).map(|seat| position.points(seat)))
    }

    /// The rule that ended the game, as in the `end` column of `games.csv`. `None` until then.
    #[getter]
    fn end(&self) -> Option<&'static str> {
        Some(self.0.position().outcome()?.ending.name())
    }

    /// The position as text, in the games that have such a notation.
    #[getter]
    fn position(&self) -> Option<String> {
        self.0.position().position()
    }

    /// Plays a move, given as one of `moves`, its index or its text.
    ///
    /// With `roll=False` the game stops before the next roll or draw, and `chances` lists its results.
    #[pyo3(signature = (r#move, *, roll=true))]
    fn play(&mut self, r#move: &Bound<PyAny>, roll: bool) -> PyResult<()> {
        let index = Move::index_in(&self.0, r#move)?;
        let code = self.0.position().encode(self.0.position().moves()[index]);
        self.apply(Event::Play { code, roll })
    }

    /// Applies one of `chances`. If another roll or draw follows, the game stops before it.
    fn resolve(&mut self, chance: &Chance) -> PyResult<()> {
        self.apply(Event::Resolve(chance.result.0)).map_err(|_| {
            Error::Value(format!("`{}` is not among the chances", chance.text())).into()
        })
    }

    /// Rolls the dice until a seat has a move.
    fn roll(&mut self) -> PyResult<()> {
        self.apply(Event::Roll)
    }

    /// Takes back the last call of `play`, `resolve` or `roll`.
    fn undo(&mut self) -> PyResult<()> {
        self.0 = self.0.before()?;
        Ok(())
    }

    /// An independent copy. After the same moves, it rolls the same dice as the original.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// A copy in which all that the seat to move cannot know is drawn anew: the other hands, and
    /// the dice to come. It agrees with all that the seat has seen.
    #[pyo3(signature = (seed=None))]
    fn sample(&self, py: Python, seed: Option<&Bound<PyAny>>) -> PyResult<Self> {
        self.0.mover()?;
        Ok(Self(self.0.after(Event::Sample(convert::seed(py, seed)?))?))
    }

    /// All that a seat may know, as in `turn.view`. By default, the seat to move.
    #[pyo3(signature = (seat=None))]
    fn view<'py>(&self, py: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        let seat = self.0.seat_or_mover(seat)?;
        let json = self
            .0
            .view(seat)
            .map(|view| self.0.position().view_json(&view));
        convert::record(py, &json.ok_or_else(|| self.0.no_view())?)
    }

    /// A key for a table of positions: equal for two states with the same seat to move and view.
    fn key<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let seat = self.0.mover()?;
        let key = |turn: &arena_encoding::Turn, _| [turn.view, &[seat as u8]].concat();
        Ok(PyBytes::new(py, &self.0.with_turn(seat, &[], key)?))
    }

    /// The version of the game's encoding.
    #[getter]
    fn encoding_version(&self) -> u32 {
        self.0.encoder().version()
    }

    /// A seat's view as an array of `float32`. By default, the seat to move.
    ///
    /// `actions` are those that it has taken in this turn, in a game whose moves take several.
    #[pyo3(signature = (seat=None, actions=Vec::new()), text_signature = "($self, seat=None, actions=())")]
    fn observation<'py>(
        &self,
        py: Python<'py>,
        seat: Option<i64>,
        actions: Vec<i64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (seat, encoder) = (self.0.seat_or_mover(seat)?, self.0.encoder());
        array(py, &[encoder.observation_size()], |row| {
            self.0.with_turn(seat, &actions, |turn, completed| {
                encoder.observe(turn, row);
                unfinished(completed)
            })?
        })
    }

    /// An array of `int8`, with 1 for each action that is legal after `actions`.
    #[pyo3(signature = (actions=Vec::new()), text_signature = "($self, actions=())")]
    fn action_mask<'py>(&self, py: Python<'py>, actions: Vec<i64>) -> PyResult<Bound<'py, PyAny>> {
        let encoder = self.0.encoder();
        array(py, &[encoder.action_count()], |row| {
            let Phase::Move(seat) = self.0.position().phase() else {
                return Ok(());
            };
            self.0.with_turn(seat, &actions, |turn, completed| {
                encoder.mask(turn, row);
                unfinished(completed)
            })?
        })
    }

    /// The move that these actions make, or `None` if it needs another.
    fn move_for(&self, actions: Vec<i64>) -> PyResult<Option<Move>> {
        let index = self
            .0
            .with_turn(self.0.mover()?, &actions, |_, index| index)?;
        Ok(index.map(|index| self.move_at(index)))
    }

    /// A row for each of `moves`: the mover's observation once it is played, before any roll.
    fn afterstates<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.0.mover()?;
        let rows = self.0.position().moves().len();
        let shape = [rows, self.0.encoder().observation_size()];
        array(py, &shape, |rows| self.0.write_afterstates(rows))
    }

    /// The board as text, as a seat may see it. By default, nothing is hidden.
    #[pyo3(signature = (seat=None))]
    fn draw(&self, seat: Option<i64>) -> PyResult<String> {
        let viewer = seat.map(|_| self.0.seat_or_mover(seat)).transpose()?;
        Ok(self.0.position().draw(viewer))
    }

    /// The board as an SVG document, with nothing hidden.
    fn svg(&self) -> String {
        self.0.position().picture().to_svg()
    }

    /// Without a width, a notebook would stretch the board across the page.
    fn _repr_svg_(&self) -> String {
        self.svg().replacen("<svg ", "<svg width='480' ", 1)
    }

    fn __str__(&self) -> String {
        self.0.position().draw(None)
    }

    fn __repr__(&self) -> String {
        let waits_for = match (self.0.position().phase(), self.seat()) {
            (Phase::Move(seat), _) => format!("seat {seat} to move"),
            (_, Some(seat)) => format!("seat {seat} to roll or draw"),
            (_, None) => "over".to_owned(),
        };
        format!("<State of {}, {waits_for}>", self.0.game())
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("_load")?, (self.0.save(),)))
    }

    /// Pickles name this, so it keeps its name.
    #[classmethod]
    fn _load(_class: &Bound<pyo3::types::PyType>, text: &str) -> PyResult<Self> {
        Ok(Self(State::load(text)?))
    }

    /// Pickles name this, so it keeps its name.
    #[classmethod]
    fn _move(
        _class: &Bound<pyo3::types::PyType>,
        state: &Self,
        index: &Bound<PyAny>,
    ) -> PyResult<Move> {
        Ok(state.move_at(Move::index_in(&state.0, index)?))
    }
}
