//! Finds a bot that answers with a move's own number, such as its column, where an index is due.
//!
//! The two agree until a column fills, and then such a bot plays moves that it did not mean. So it
//! is asked about positions in which no move's number is a valid index. A sound bot cannot fail there.

use std::sync::Arc;

use arena_encoding::{Encoder, Step, Turn};
use arena_entrants::{Bot, Source};
use arena_seat::{Advisor, AskError, LaunchError, Launcher};
use game_api::position::{Move, Position};
use games::{Phase, Random, Rng};
use serde_json::{Map, Value};

/// A bot must give a number in this many positions running, so that no other mistake passes for it.
const PROOFS: usize = 3;
/// The search for positions stops after this many turns.
const MAX_TURNS: usize = 1500;
/// With more legal moves, their numbers are hardly ever all above their count.
const MAX_MOVES: usize = 6;

/// A way to know a move by a number.
#[derive(Clone, PartialEq)]
enum Numbering {
    /// The move's only field.
    Field(String),
    Text,
    /// As in the training environments.
    Action,
}

struct Question {
    game: Position,
    history: Vec<Move>,
    /// The legal moves' numbers, in each numbering that puts them all above their count.
    numbers: Vec<(Numbering, Vec<u64>)>,
}

impl Question {
    fn numbers_by(&self, numbering: &Numbering) -> Option<&[u64]> {
        let found = self.numbers.iter().find(|(each, _)| each == numbering);
        found.map(|(_, numbers)| &numbers[..])
    }
}

/// The questions for one game.
pub struct NumberTest(Vec<Question>);

impl NumberTest {
    /// Finds late positions, in which a move's number and its index differ.
    pub fn new(start: &Position) -> Self {
        let (encoder, mut rng) = (Encoder::new(&**start), Rng::from_number(0));
        let (mut game, mut history, mut questions) = (start.clone(), Vec::new(), Vec::new());
        for _ in 0..MAX_TURNS {
            let moves = game.moves();
            match game.phase() {
                Phase::Over => (game, history) = (start.clone(), Vec::new()),
                Phase::Chance(_) => {
                    let chance = game.sample_chance(&mut rng);
                    game.resolve(chance);
                }
                Phase::Move(_) if moves.is_empty() => game.pass(),
                Phase::Move(seat) => {
                    let numbers = numbers_of(&game, seat, &moves, &encoder);
                    questions.extend((!numbers.is_empty()).then(|| Question {
                        game: game.clone(),
                        history: history.clone(),
                        numbers,
                    }));
                    // Mostly the first move that does not end the game, which uses up the low numbers.
                    let goes_on = |legal: &&Move| game.after(**legal).phase() != Phase::Over;
                    let first = moves.iter().find(goes_on).filter(|_| rng.bits(3) != 0);
                    let played = *first.unwrap_or(&moves[rng.bits(16) as usize % moves.len()]);
                    game.play(played);
                    history.push(played);
                }
            }
        }
        // One sound answer then mostly settles every numbering.
        questions.sort_by_key(|question| std::cmp::Reverse(question.numbers.len()));
        Self(questions)
    }

    /// Finds out whether a bot loads. If it does, but answers with numbers, says so and how to mend it.
    pub fn probe(
        &self,
        bot: &Bot,
        launcher: &Arc<Launcher>,
    ) -> Result<Option<String>, LaunchError> {
        let is_library = matches!(bot.source, Source::Plugin(_) | Source::Builtin(_));
        let mut open = Vec::new();
        for (numbering, _) in self.0.iter().flat_map(|question| &question.numbers) {
            // Only Python has the environments.
            if !(open.contains(&numbering) || is_library && *numbering == Numbering::Action) {
                open.push(numbering);
            }
        }
        // A program loads for its first question, and need not load twice.
        if is_library || open.is_empty() {
            launcher.probe()?;
        }
        if matches!(bot.source, Source::Builtin(_)) {
            return Ok(None);
        }
        let mut advisor = Advisor::new(launcher.clone());
        let found = self.ask(&mut advisor, open);
        advisor.release();
        match found {
            Err(AskError::Launch(error)) => Err(error),
            // A position with no game before it may trouble a sound bot. Its real games will tell.
            found => Ok(found.unwrap_or_default()),
        }
    }

    fn ask(
        &self,
        advisor: &mut Advisor,
        mut open: Vec<&Numbering>,
    ) -> Result<Option<String>, AskError> {
        while !open.is_empty() {
            let (numbering, mut proofs) = (open.remove(0), 0);
            for question in &self.0 {
                let Some(numbers) = question.numbers_by(numbering) else {
                    continue;
                };
                let seed = [proofs as u8; 32];
                let answer = advisor.answer(&question.game, &question.history, &seed)?;
                if (answer as usize) < numbers.len() {
                    open.retain(|other| question.numbers_by(other).is_none());
                }
                if !numbers.contains(&answer.into()) {
                    break;
                }
                proofs += 1;
                if proofs == PROOFS {
                    return Ok(Some(explanation(numbering, answer, numbers.len())));
                }
            }
        }
        Ok(None)
    }
}

fn numbers_of(
    game: &Position,
    seat: usize,
    moves: &[Move],
    encoder: &Encoder,
) -> Vec<(Numbering, Vec<u64>)> {
    if !(2..=MAX_MOVES).contains(&moves.len()) {
        return Vec::new();
    }
    let field = |&legal: &Move| {
        let fields: Map<String, Value> = serde_json::from_str(&game.move_json(legal)).ok()?;
        let (name, value) = fields.iter().next().filter(|_| fields.len() == 1)?;
        Some((name.clone(), value.as_u64()?))
    };
    let by_field = || {
        let (mut names, numbers): (Vec<_>, _) = moves.iter().map(field).collect::<Option<_>>()?;
        Some((Numbering::Field(names.pop()?), numbers))
    };
    let by_text = || {
        let numbers = moves
            .iter()
            .map(|&legal| game.move_text(legal).parse().ok());
        Some((Numbering::Text, numbers.collect::<Option<_>>()?))
    };
    let by_action = || {
        let (view, packed) = (game.view(), game.pack(moves));
        let turn = Turn {
            seat,
            view: &view,
            moves: &packed,
            actions: &[],
        };
        let is_a_move =
            |&action: &usize| matches!(encoder.act(&turn, action as i64), Ok(Step::Move(_)));
        let actions = encoder.legal_actions(&turn).into_iter();
        let actions = actions.map(|action| is_a_move(&action).then_some(action as u64));
        Some((Numbering::Action, actions.collect::<Option<_>>()?))
    };
    let by_action = (encoder.version() > 0 && !game.has_long_views())
        .then(by_action)
        .flatten();
    let all = [by_field(), by_text(), by_action].into_iter().flatten();
    let tells = |(_, numbers): &(_, Vec<u64>)| numbers.iter().all(|&n| n > moves.len() as u64);
    all.filter(tells).collect()
}

fn explanation(numbering: &Numbering, answer: u32, moves: usize) -> String {
    let (what, remedy) = match numbering {
        Numbering::Field(name) => (
            format!("a move's {name}"),
            format!(
                "the move itself, as in `next(m for m in turn.moves if m.{name} == {name})`, or its index"
            ),
        ),
        Numbering::Text => (
            "the number that a move is written as".into(),
            "that number as text, as in `str(number)`, or the move's index".into(),
        ),
        Numbering::Action => (
            "an action of the training environments".into(),
            "the move or its index, or return actions from `choose_batch`".into(),
        ),
    };
    format!(
        "it returns {what}, but a number is read as an index into the legal moves: with {moves} of them left, it gave {answer}. Return {remedy}"
    )
}
