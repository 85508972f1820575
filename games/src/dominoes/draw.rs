//! The table, for the terminal and for a page.

use std::collections::VecDeque;

use super::{Dominoes, LEFT, Tile, Tiles};
use crate::{Game, Paint, Phase, Picture};

/// How many tiles of the line go in one row.
const TILES_A_ROW: usize = 12;
/// Where the first tile of a rack stands.
const RACK_X: i32 = 114;
/// How many tiles a rack holds before they narrow.
const TILES_A_RACK: usize = 20;

/// The line from left to right, each tile turned to match its neighbours.
fn line(game: &Dominoes) -> Vec<[u8; 2]> {
    let mut line = VecDeque::new();
    for turn in game.open.turns() {
        let Some(played) = turn.played else { continue };
        let before = turn.ends.unwrap_or([played.low; 2]);
        let after = played.ends_after(before);
        match played.end {
            LEFT => line.push_front([after[0], before[0]]),
            _ => line.push_back([before[1], after[1]]),
        }
    }
    line.into()
}

fn count(tiles: Tiles) -> String {
    match tiles.len() {
        1 => "1 tile".to_owned(),
        count => format!("{count} tiles"),
    }
}

/// Hands are shown to all once the game is over.
pub(super) fn terminal(game: &Dominoes, viewer: Option<usize>) -> String {
    let listed = |tiles: Tiles, owner: Option<usize>| {
        let shown = viewer.is_none() || viewer == owner || game.phase() == Phase::Over;
        let names: Vec<String> = tiles.iter().map(|tile| tile.to_string()).collect();
        match shown && !tiles.is_empty() {
            true => format!("{}: {}", count(tiles), names.join(" ")),
            false => count(tiles),
        }
    };
    let row = |tiles: &[[u8; 2]]| tiles.iter().map(|[a, b]| format!("[{a}|{b}]")).collect();
    let mut rows: Vec<String> = line(game).chunks(TILES_A_ROW).map(row).collect();
    rows.push(match game.ends() {
        Some([left, right]) => format!("ends: left {left}, right {right}"),
        None => "the line is empty".to_owned(),
    });
    for seat in 0..game.seats() {
        let moves = game.phase() == Phase::Move(seat);
        let turn = if moves { " (to move)" } else { "" };
        let hand = listed(game.hand(seat), Some(seat));
        rows.push(format!("seat {}{turn}, {hand}", seat + 1));
    }
    rows.push(format!("boneyard, {}", listed(game.boneyard, None)));
    rows.join("\n") + "\n"
}

pub(super) fn picture(game: &Dominoes) -> Picture {
    let tiles = Tiles::up_to(game.open.max_pip).len();
    let (line_rows, boneyard_rows) = (tiles.div_ceil(TILES_A_ROW), tiles.div_ceil(TILES_A_RACK));
    let top = 22 + 30 * line_rows as i32;
    let mut picture = Picture::new(600, top + 50 * (game.seats() + boneyard_rows) as i32);
    picture.rect((6, 6), (588, top - 14), Paint::Accent);
    let latest = game.open.turns().filter_map(|turn| turn.played).last();
    for (y, row) in (13..).step_by(30).zip(line(game).chunks(TILES_A_ROW)) {
        for (x, &[a, b]) in (13..).step_by(48).zip(row) {
            let is_latest = latest.is_some_and(|played| played.tile() == Tile::new(a, b));
            let paint = if is_latest { Paint::Gold } else { Paint::Light };
            picture.rect((x, y), (46, 24), paint);
            picture.rect((x + 22, y + 3), (1, 18), Paint::Dark);
            picture.text((x + 11, y + 12), 16, Paint::Dark, &a.to_string());
            picture.text((x + 34, y + 12), 16, Paint::Dark, &b.to_string());
        }
    }
    for (y, seat) in (top..).step_by(50).zip(0..game.seats()) {
        if game.phase() == Phase::Move(seat) {
            picture.rect((6, y + 8), (102, 26), Paint::Gold);
            let pitch = pitch(game.hand(seat).len());
            for (x, tile) in (RACK_X..).step_by(pitch).zip(game.hand(seat).iter()) {
                picture.name_spot((x, y - 3), (pitch as i32, 48), tile);
            }
        }
        let name = format!("seat {}", seat + 1);
        let hand: Vec<Tile> = game.hand(seat).iter().collect();
        picture.text((RACK_X / 2, y + 21), 16, Paint::Dark, &name);
        rack(&mut picture, y, &hand, Some(seat));
    }
    let y = top + 50 * game.seats() as i32;
    picture.text((RACK_X / 2, y + 21), 16, Paint::Dark, "boneyard");
    let boneyard: Vec<Tile> = game.boneyard.iter().collect();
    for (y, row) in (y..).step_by(50).zip(boneyard.chunks(TILES_A_RACK)) {
        rack(&mut picture, y, row, None);
    }
    picture
}

/// The tiles of a rack narrow to fit.
fn pitch(tiles: usize) -> usize {
    (24 * TILES_A_RACK / tiles.max(1)).min(24)
}

/// A row of upright tiles, of a seat's hand or else of the boneyard.
fn rack(picture: &mut Picture, y: i32, tiles: &[Tile], owner: Option<usize>) {
    let paint = owner.map_or(Paint::Cell, |_| Paint::Light);
    let pitch = pitch(tiles.len());
    let (width, height) = (pitch as i32 - 1, (pitch as i32 + 3).min(16));
    for (x, tile) in (RACK_X..).step_by(pitch).zip(tiles) {
        picture.rect((x, y), (width, 42), paint);
        picture.rect((x + 2, y + 21), (width - 4, 1), Paint::Dark);
        for (y, number) in [y + 11, y + 32].into_iter().zip(tile.halves()) {
            picture.text((x + width / 2, y), height, Paint::Dark, &number.to_string());
            picture.keep_secret(owner);
        }
    }
}
