//! Finds the legal move that goes where a person or an agent says, or the rule that forbids it.

use super::{BAR, Backgammon, HOME, Move, OFF, Step};
use crate::Game;

/// One checker's way between two places, in the mover's numbering.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub from: u8,
    pub to: u8,
}

/// How many dice a leg may take.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    OneDie,
    AnyDice,
}

/// Why a step cannot be made. Of two at the same depth, the later kind explains more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    NoDie,
    NoChecker(u8),
    HigherChecker(u8),
    NotHome,
    Closed(u8),
    BarFirst,
}

/// A search through every order of the legs and the dice.
struct Search<'a> {
    reach: Reach,
    /// Writes a point as the player numbers it.
    name: &'a dyn Fn(u8) -> u8,
    /// The games in which every leg is done, each with the number of steps that it took.
    ends: Vec<(Backgammon, u8)>,
    /// The obstacle met after the most steps, with their number.
    obstacle: (u8, Obstacle),
}

fn step_by(game: &Backgammon, from: u8, die: u8) -> Result<Step, Obstacle> {
    let (mine, theirs) = game.facing();
    let to = from.saturating_sub(die);
    let opposing = if to == OFF { 0 } else { theirs.count(BAR - to) };
    if mine.count(from) == 0 {
        Err(Obstacle::NoChecker(from))
    } else if from != BAR && mine.count(BAR) > 0 {
        Err(Obstacle::BarFirst)
    } else if opposing > 1 {
        Err(Obstacle::Closed(to))
    } else if to == OFF && mine.rearmost() > HOME {
        Err(Obstacle::NotHome)
    } else if die > from && mine.rearmost() > from {
        Err(Obstacle::HigherChecker(mine.rearmost()))
    } else {
        let hits = opposing == 1;
        Ok(Step { from, to, hits })
    }
}

fn without<T: Copy>(items: &[T], index: usize) -> Vec<T> {
    [&items[..index], &items[index + 1..]].concat()
}

impl Search<'_> {
    /// Whether the leg can begin with `dice[first]`, and be ended by that die or by more.
    fn fits(&self, leg: Leg, dice: &[u8], first: usize) -> bool {
        let pips = leg.from - leg.to;
        if pips > dice[first] {
            let from = leg.from - dice[first];
            let rest = without(dice, first);
            self.reach == Reach::AnyDice
                && (0..rest.len()).any(|next| self.fits(Leg { from, ..leg }, &rest, next))
        } else {
            pips == dice[first] || leg.to == OFF
        }
    }

    fn explore(&mut self, game: Backgammon, legs: &[Leg], dice: &[u8], steps: u8) {
        if legs.is_empty() {
            return self.ends.push((game, steps));
        }
        self.obstacle = self.obstacle.max((steps, Obstacle::NoDie));
        for (index, &leg) in legs.iter().enumerate() {
            for die in 0..dice.len() {
                if dice[..die].contains(&dice[die]) || !self.fits(leg, dice, die) {
                    continue;
                }
                match step_by(&game, leg.from, dice[die]) {
                    Ok(step) => {
                        let (mut game, mut legs) = (game, without(legs, index));
                        game.take_step(step);
                        let from = step.to;
                        legs.extend((from != leg.to).then_some(Leg { from, ..leg }));
                        self.explore(game, &legs, &without(dice, die), steps + 1);
                    }
                    Err(obstacle) => self.obstacle = self.obstacle.max((steps, obstacle)),
                }
            }
        }
    }

    fn explain_obstacle(&self, roll: &str) -> String {
        let name = self.name;
        match self.obstacle.1 {
            Obstacle::NoDie => format!("each die is played once, and the roll is {roll}"),
            Obstacle::NoChecker(BAR) => "the mover has no checker on the bar".to_owned(),
            Obstacle::NoChecker(point) => {
                format!("the mover has no checker on point {}", name(point))
            }
            Obstacle::HigherChecker(point) => format!(
                "a die higher than needed bears off only from the highest point, which is {}",
                name(point)
            ),
            Obstacle::NotHome => "bearing off needs every checker home".to_owned(),
            Obstacle::Closed(point) => format!(
                "point {} is closed by two or more opposing checkers",
                name(point)
            ),
            Obstacle::BarFirst => "a checker on the bar must enter first".to_owned(),
        }
    }

    /// Refuses legs that no position would allow with these dice.
    fn check_legs(&self, legs: &[Leg], dice: &[u8], roll: &str) -> Result<(), String> {
        if legs.len() > dice.len() {
            let (most, given) = (dice.len(), legs.len());
            return Err(format!(
                "extra steps: a roll of {roll} allows at most {most}, not {given}"
            ));
        }
        for &leg in legs {
            if leg.to >= leg.from {
                return Err("impossible jump: a checker moves only towards its home".to_owned());
            }
            if !(0..dice.len()).any(|first| self.fits(leg, dice, first)) {
                let pips = leg.from - leg.to;
                return Err(match self.reach {
                    Reach::OneDie => format!("impossible jump: no die of {roll} is a {pips}"),
                    Reach::AnyDice => format!("impossible jump: {roll} cannot move {pips} pips"),
                });
            }
        }
        Ok(())
    }

    fn reaches(&self, game: &Backgammon, legal: Move) -> bool {
        let mut after = *game;
        after.play(legal);
        self.ends.iter().any(|(end, _)| end.sides == after.sides)
    }

    /// The rule that is broken by steps that can all be made, but are not a legal move.
    fn explain_shortfall(&self, game: &Backgammon, needed: u8) -> String {
        let made = self.ends.iter().map(|end| end.1).max().unwrap_or(0);
        let [larger, smaller] = game.dice;
        if made == 0 {
            "voluntary pass: a turn is passed only when no checker can move".to_owned()
        } else if made == needed {
            format!(
                "the larger die, {larger}, must be played when either can be but not both; \
                 `--set larger-die=false` would allow this move"
            )
        } else if larger == smaller {
            format!("skipped die: this double must be played {needed} times, not {made}")
        } else {
            "skipped die: both dice must be played when some order allows it".to_owned()
        }
    }
}

/// The legal move that makes these legs in some order, or `None` for a forced pass. It hits on the
/// way only if it must. Errors are the broken rule, with each point written by `name`.
pub(super) fn find_move(
    game: &Backgammon,
    legs: &[Leg],
    reach: Reach,
    name: &dyn Fn(u8) -> u8,
) -> Result<Option<Move>, String> {
    let [larger, smaller] = game.dice().ok_or("there is no roll to play")?;
    let roll = format!("{larger}-{smaller}");
    let dice = [larger, smaller].repeat(if larger == smaller { 2 } else { 1 });
    let mut search = Search {
        reach,
        name,
        ends: Vec::new(),
        obstacle: (0, Obstacle::NoDie),
    };
    search.check_legs(legs, &dice, &roll)?;
    search.explore(*game, legs, &dice, 0);
    if search.ends.is_empty() {
        return Err(search.explain_obstacle(&roll));
    }

    let mut moves = game.moves();
    let Some(needed) = moves.first().map(|legal| legal.count) else {
        return Ok(None);
    };
    moves.retain(|&legal| search.reaches(game, legal));
    moves.sort_by_key(|legal| legal.hits.count_ones());
    match moves[..] {
        [] => Err(search.explain_shortfall(game, needed)),
        [one, other, ..] if one.hits.count_ones() == other.hits.count_ones() => Err(format!(
            "it hits on either way there; write `{one}` or `{other}`"
        )),
        [quietest, ..] => Ok(Some(quietest)),
    }
}
