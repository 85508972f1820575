//! The encoding of a game that makes its own arrays, and puts them in its long views.

use game_api::position::State;
use serde::Deserialize;

use crate::encoding::{AnyEncoding, Step, Turn};

pub struct OwnArrays;

#[derive(Deserialize)]
struct Observation {
    observation: Vec<f32>,
}

/// The action of each legal move.
#[derive(Deserialize)]
struct Actions {
    actions: Vec<usize>,
}

fn read<'a, T: Deserialize<'a>>(turn: &Turn<'a>) -> T {
    serde_json::from_slice(turn.view).expect("the view was asked for with its arrays")
}

impl AnyEncoding for OwnArrays {
    fn observe(&self, turn: &Turn, row: &mut [f32]) {
        row.copy_from_slice(&read::<Observation>(turn).observation);
    }

    fn mask(&self, turn: &Turn, row: &mut [i8]) {
        (read::<Actions>(turn).actions.into_iter()).for_each(|action| row[action] = 1);
    }

    fn act(&self, turn: &Turn, action: usize) -> Option<Step> {
        let index = read::<Actions>(turn)
            .actions
            .iter()
            .position(|&each| each == action);
        index.map(Step::Move)
    }

    fn list_actions(&self, turn: &Turn, list: &mut Vec<(u32, u32)>) {
        let actions = read::<Actions>(turn).actions.into_iter();
        list.extend((0..).zip(actions.map(|action| action as u32)));
    }

    fn waiting_view(&self, _: &dyn State, _: usize) -> Option<Vec<u8>> {
        None
    }
}
