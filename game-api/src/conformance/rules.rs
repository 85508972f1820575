//! The rules of the suite. Each gives the first thing in a game that breaks it.

use std::collections::HashSet;

use games::{MAX_SEATS, Phase, Rng};

use super::require;
use super::trace::{Step, Trace};
use crate::position::Position;

type Verdict = Result<(), String>;

/// Texts that a careless parser stumbles on.
const BAD_TEXTS: [&str; 7] = ["", " ", "0", "-1", "99999999999999999999", "é", "z9/,:-"];
/// Drawing is slow, so only so many games are drawn.
const GAMES_DRAWN: u32 = 3;

pub fn ends(trace: &Trace) -> Verdict {
    let seats = trace.start.seats();
    require!(
        (2..=MAX_SEATS).contains(&seats),
        "there are {seats} seats, not 2 to {MAX_SEATS}"
    );
    for (game, _) in &trace.steps {
        let phase = game.phase();
        let is_seated = matches!(phase, Phase::Chance(seat) | Phase::Move(seat) if seat < seats);
        require!(
            is_seated,
            "`phase` is {phase:?}, and there are {seats} seats"
        );
        require!(
            game.outcome().is_none(),
            "there is an `outcome` while `phase` is {phase:?}"
        );
    }
    let turns = trace
        .steps
        .iter()
        .filter(|(_, step)| !matches!(step, Step::Chance(_)));
    require!(
        turns.rev().take(2).all(|(game, _)| game.may_end_soon()),
        "the game ends within two turns of a `may_end_soon` that is false"
    );
    let winners = trace.end.outcome().map_or(0, |outcome| outcome.winners);
    require!(
        winners != 0 && u64::from(winners) >> seats == 0,
        "the game is over, but `outcome` names no winner among its {seats} seats"
    );
    Ok(())
}

/// All that the referee takes from a state.
fn seen(game: &Position) -> impl PartialEq + use<> {
    let view = matches!(game.phase(), Phase::Move(_)).then(|| game.view());
    let points: Vec<i32> = (0..game.seats()).map(|seat| game.points(seat)).collect();
    (game.phase(), view, game.moves(), points, game.outcome())
}

/// The second game is played in the first one's memory, as the referee's are.
pub fn repeats(trace: &Trace) -> Verdict {
    let (mut again, mut rng) = (trace.end.clone(), Rng::from_number(trace.seed.into()));
    again.clone_from(&trace.start);
    let steps = trace.steps.iter().map(|&(_, step)| Some(step));
    for (number, (game, step)) in (1..).zip(trace.states().zip(steps.chain([None]))) {
        require!(
            seen(&again) == seen(game) && Step::random(&again, &mut rng) == step,
            "step {number} differs the second time; take all randomness from `sample_chance`, \
             and keep nothing in a `static`"
        );
        step.into_iter().for_each(|step| step.apply(&mut again));
    }
    Ok(())
}

pub fn text(trace: &Trace) -> Verdict {
    for (index, (game, legal)) in trace.moves().enumerate() {
        let text = game.move_text(legal);
        let spaced = format!("  {} ", text.replace(' ', "  "));
        for typed in [
            text.clone(),
            text.to_lowercase(),
            text.to_uppercase(),
            spaced,
        ] {
            let read = game
                .parse_move(&typed)
                .map_err(|error| format!("`parse_move` refuses {typed:?}: {}", error.rule))?;
            require!(
                read == legal,
                "`parse_move` reads {typed:?} as another move, {}",
                game.move_text(read)
            );
        }
        let bad = BAD_TEXTS[index % BAD_TEXTS.len()];
        let is_legal = game
            .parse_move(bad)
            .ok()
            .is_none_or(|read| game.moves().contains(&read));
        require!(
            is_legal,
            "`parse_move` reads {bad:?} as a move that is not legal"
        );
    }
    for game in trace.states() {
        let Some(text) = game.position() else {
            continue;
        };
        let read = trace
            .start
            .with_position(&text)
            .map_err(|error| error.to_string())?;
        require!(
            (read.position(), read.moves()) == (game.position(), game.moves()),
            "`with_position` reads `{text}` as another position"
        );
    }
    Ok(())
}

pub fn record(trace: &Trace) -> Verdict {
    let bits = trace.start.info().code_bits;
    for (game, played) in trace.moves() {
        let (moves, mut codes) = (game.moves(), HashSet::new());
        for &legal in &moves {
            let code = game.encode(legal);
            require!(
                u64::from(code) >> bits == 0,
                "the code of {}, {code}, is wider than CODE_BITS",
                game.move_text(legal)
            );
            require!(
                codes.insert(code),
                "{} has the code of another legal move, {code}",
                game.move_text(legal)
            );
        }
        require!(
            game.decode(game.encode(played)) == Some(played),
            "`decode` does not give {} back",
            game.move_text(played)
        );
        let (distinct, mut rest) = (game.distinct_moves(), moves.iter());
        require!(
            distinct.first() == moves.first()
                && distinct.iter().all(|kept| rest.any(|legal| legal == kept)),
            "`write_distinct_moves` does not keep the first legal move, and then others in order"
        );
    }
    Ok(())
}

pub fn chance(trace: &Trace) -> Verdict {
    for (game, step) in &trace.steps {
        require!(
            !trace.start.info().shares_history || !matches!(step, Step::Chance(_)),
            "there is a roll or a draw, which SHARES_HISTORY rules out"
        );
        let Step::Chance(drawn) = *step else { continue };
        require!(
            trace.start.info().has_chance,
            "there is a roll or a draw, but HAS_CHANCE is false"
        );
        let (mut total, mut listed) = (0.0, HashSet::new());
        for (chance, probability) in game.chances() {
            require!(
                probability > 0.0 && listed.insert(chance.0),
                "`for_each_chance` lists {chance:?} twice, or as impossible"
            );
            total += probability;
        }
        require!(
            (total - 1.0).abs() < 1e-9,
            "the probabilities of `for_each_chance` add up to {total}"
        );
        require!(
            listed.contains(&drawn.0),
            "`sample_chance` gives {drawn:?}, which `for_each_chance` does not list"
        );
    }
    Ok(())
}

pub fn views(trace: &Trace) -> Verdict {
    let (mut history, mut rng) = (Vec::new(), Rng::from_number(trace.seed.into()));
    for (game, step) in &trace.steps {
        let Phase::Move(seat) = game.phase() else {
            continue;
        };
        let made = game.guess(&game.view(), seat, &history, &mut rng);
        require!(
            (made.seats(), made.phase()) == (game.seats(), game.phase())
                && (made.view(), made.moves()) == (game.view(), game.moves()),
            "`from_view` gives other seats, another view or other moves here:\n{}",
            game.draw(None)
        );
        if let (true, &Step::Move(legal)) = (trace.start.info().shares_history, step) {
            history.push(legal);
        }
    }
    Ok(())
}

pub fn options(trace: &Trace) -> Verdict {
    let options = trace.end.options();
    let declared = trace.start.info().options.iter().map(|spec| spec.key);
    require!(
        options.iter().map(|(key, _)| key).eq(declared),
        "`options` gives `{options}`, which is not the keys of OPTIONS in their order"
    );
    let again = trace
        .start
        .with_options(&options)
        .map_err(|error| format!("`new` refuses `options`: {error}"))?;
    require!(
        again.options() == options && seen(&again) == seen(&trace.start),
        "`new` makes another game from `{options}`"
    );
    let unknown = options.with("unheard-of", 1);
    require!(
        trace.start.with_options(&unknown).is_err(),
        "`new` takes an option that is not in OPTIONS"
    );
    Ok(())
}

pub fn drawing(trace: &Trace) -> Verdict {
    if trace.seed >= GAMES_DRAWN {
        return Ok(());
    }
    let size = trace.start.picture().size();
    for game in trace.states() {
        require!(
            game.picture().size() == size,
            "the size of `picture` changes"
        );
        for viewer in [None, Some(0), Some(game.seats() - 1)] {
            require!(
                game.draw(viewer).ends_with('\n'),
                "`draw` does not end its last line"
            );
        }
    }
    Ok(())
}
