//! Likely copies: pairs of bots that choose the same moves in the same positions, far more often
//! than others of their strength do. It is a lead for the teacher, and never a verdict.
//!
//! Every bot plays the same deals against `builtin:random`. Two bots then see the same positions
//! until one of them chooses otherwise, so their records show how often they agree.

use anyhow::Result;
use arena_run::Run;
use rayon::prelude::*;
use serde::Serialize;

use crate::league::{League, Scratch, ensure_sandbox};
use crate::lineup::{self, Player};
use crate::{child, marks, secret};

/// About how long all the games may take.
const SECONDS: f64 = 600.0;
const GAMES: std::ops::RangeInclusive<u64> = 20..=200;
/// Random moves open each deal, so that a shared opening book is not all that is compared.
const OPENING_MOVES: usize = 4;
/// How many bots of about the same strength a pair is held against.
const PEERS: usize = 8;
/// A pair is listed if it disagrees this many times less often than its peers do, or hardly ever.
const TIMES_RARER: f64 = 4.0;
const MIN_AGREEMENT: f64 = 0.8;
const NEARLY_ALWAYS: f64 = 0.99;

/// Two teams whose bots play alike.
#[derive(Clone, Debug, Serialize)]
pub struct Pair {
    /// One team's name.
    pub a: String,
    /// The other's.
    pub b: String,
    /// The share of the positions that both faced in which they chose alike.
    pub agreement: f64,
    /// The same between these two and others of their strength, if there are others.
    pub usual: Option<f64>,
    /// Whether both play as the starter bot does, which explains it.
    pub starter: bool,
}

/// How one bot played.
struct Style {
    /// Each game's moves, after its opening.
    games: Vec<Vec<u32>>,
    /// The share of those moves that were this bot's to choose.
    choices: f64,
    score: f64,
}

impl Style {
    /// `None` if the bot does not play.
    fn of(
        league: &League,
        bot: &str,
        scratch: &Scratch,
        index: usize,
        flags: &[String],
    ) -> Result<Option<Self>> {
        let (out, mut command) = (scratch.path(&index.to_string()), league.arena());
        command
            .args(["run", bot])
            .args((1..league.seats()).map(|_| "builtin:random"));
        command.args(flags).arg("--out").arg(&out);
        arena_os::lower_priority(&mut command);
        let ended = child::run(&mut command, &|| league.is_stopping())?;
        anyhow::ensure!(!ended.was_stopped, "the search for copies was interrupted");
        if !ended.status.success() {
            return Ok(None);
        }
        let run = Run::open(&out)?;
        let (mut record, mut games, mut score) = (run.games()?, Vec::<Vec<u32>>::new(), 0.0);
        while let Some((game, record)) = record.read()? {
            score += game
                .bots
                .iter()
                .position(|&bot| bot == 0)
                .map_or(0.0, |seat| record.score(seat));
            // Two bots that fail in the same place have not chosen alike.
            let length = if record.at_fault.is_some() {
                0
            } else {
                usize::MAX
            };
            games.push(
                record
                    .codes(league.code_bits())
                    .skip(OPENING_MOVES)
                    .take(length)
                    .collect(),
            );
        }
        let decisions = run
            .thinking()
            .get(&run.manifest.bots[0].name)
            .map_or(0, |think| think.decisions);
        let moves: usize = games.iter().map(Vec::len).sum();
        let choices = (decisions as f64 / moves as f64).min(1.0);
        Ok((moves > 0).then_some(Self {
            games,
            choices,
            score,
        }))
    }

    fn agreement(&self, other: &Self) -> f64 {
        let (mut shared, mut partings) = (0, 0.0);
        for (one, other) in self
            .games
            .iter()
            .zip(&other.games)
            .filter(|(a, b)| !a.is_empty() && !b.is_empty())
        {
            shared += one.iter().zip(other).take_while(|(a, b)| a == b).count();
            partings += f64::from(one != other);
        }
        let alike = shared as f64 * self.choices.min(other.choices);
        alike / (alike + partings).max(1.0)
    }
}

/// The median agreement of two bots with the others that are nearest to them in strength.
fn usual(styles: &[(&Player, Style)], a: usize, b: usize) -> Option<f64> {
    let strength = |bot: usize| styles[bot].0.version.elo.map(|elo| elo.value);
    let gap = |other: usize| match (strength(a), strength(other)) {
        (Some(own), Some(theirs)) => (own - theirs).abs(),
        _ => (styles[a].1.score - styles[other].1.score).abs(),
    };
    let mut peers: Vec<usize> = (0..styles.len())
        .filter(|other| ![a, b].contains(other))
        .collect();
    peers.sort_by(|&one, &other| gap(one).total_cmp(&gap(other)));
    let with_both = |&peer: &usize| [a, b].map(|own| styles[own].1.agreement(&styles[peer].1));
    let mut agreements: Vec<f64> = peers.iter().take(PEERS).flat_map(with_both).collect();
    agreements.sort_by(f64::total_cmp);
    agreements
        .get(agreements.len().saturating_sub(1) / 2)
        .copied()
}

/// Plays each team's bot, and gives the likely copies, the closest first.
pub fn find_copies(league: &League) -> Result<Vec<Pair>> {
    ensure_sandbox()?;
    let (settings, scratch) = (league.settings(), league.scratch()?);
    let mut players = lineup::current(&*league.db()?, &settings)?;
    players.retain(|player| !player.team.is_staff_bot);
    players.sort_by(|a, b| a.team.name.cmp(&b.team.name));
    let cost: f64 = players
        .iter()
        .map(|player| player.version.seconds_a_game)
        .sum();
    let games =
        ((SECONDS * league.cores() as f64 / cost) as u64).clamp(*GAMES.start(), *GAMES.end());
    let (games, seed) = (
        games.next_multiple_of(league.seats() as u64),
        secret::random_number(),
    );
    let own = format!("--games {games} --seed {seed} --opening-moves {OPENING_MOVES} --threads 1");
    let flags: Vec<String> = settings
        .flags()
        .into_iter()
        .chain(own.split(' ').map(String::from))
        .collect();

    let mut bots: Vec<String> = players.iter().map(Player::argument).collect();
    bots.extend(marks::enter_starter(league, &scratch).ok());
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(league.cores())
        .build()?;
    let play = |(index, bot): (usize, &String)| Style::of(league, bot, &scratch, index, &flags);
    let mut styles = pool.install(|| {
        bots.par_iter()
            .enumerate()
            .map(play)
            .collect::<Result<Vec<_>>>()
    })?;
    let starter = styles.split_off(players.len()).pop().flatten();
    let styles = players
        .iter()
        .zip(styles)
        .filter_map(|(player, style)| Some((player, style?)));
    let styles: Vec<(&Player, Style)> = styles.collect();

    let is_starter = |style: &Style| {
        starter
            .as_ref()
            .is_some_and(|starter| starter.agreement(style) >= NEARLY_ALWAYS)
    };
    let mut pairs = Vec::new();
    for (a, (one, style)) in styles.iter().enumerate() {
        for (b, (other, theirs)) in styles.iter().enumerate().skip(a + 1) {
            let agreement = style.agreement(theirs);
            if agreement < MIN_AGREEMENT {
                continue;
            }
            let usual = usual(&styles, a, b);
            if agreement >= NEARLY_ALWAYS
                || usual.is_some_and(|usual| TIMES_RARER * (1.0 - agreement) <= 1.0 - usual)
            {
                let (a, b, starter) = (
                    one.team.name.clone(),
                    other.team.name.clone(),
                    is_starter(style) && is_starter(theirs),
                );
                pairs.push(Pair {
                    a,
                    b,
                    agreement,
                    usual,
                    starter,
                });
            }
        }
    }
    pairs.sort_by(|a, b| {
        b.agreement
            .total_cmp(&a.agreement)
            .then(a.starter.cmp(&b.starter))
    });
    Ok(pairs)
}
