//! Asks `choose_batch` for many decisions at once. sdk/python/arena_batch.py is the other end.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use arena_core::end::Fault;
use arena_encoding::{Encoder, MAX_ACTIONS, Step, Turn};

use super::connection::{Connection, header};
use crate::bot_side::program::illegal;

/// One decision of a batch.
pub struct Row<'a> {
    /// Its index in the batch.
    pub request: u32,
    pub game_id: i64,
    pub turn: Turn<'a>,
    /// A number from 0 up to 1 for each action that the decision may take.
    pub random: [f64; MAX_ACTIONS],
}

/// The buffers, which serve batch after batch.
pub struct Arrays {
    encoder: Encoder,
    observations: Vec<f32>,
    masks: Vec<i8>,
}

impl Arrays {
    pub fn new(encoder: Encoder) -> Self {
        Self {
            encoder,
            observations: Vec::new(),
            masks: Vec::new(),
        }
    }

    /// Calls the bot until each row's actions make a whole move. Only backgammon needs several calls.
    pub fn choose(
        &mut self,
        connection: &mut Connection,
        rows: &[Row],
        answers: &mut [u32],
        running: &AtomicU32,
    ) -> Result<(), Fault> {
        let mut open: Vec<(&Row, Vec<u32>)> = rows.iter().map(|row| (row, Vec::new())).collect();
        while !open.is_empty() {
            self.send(connection, &open);
            let requests: Vec<u32> = open.iter().map(|(row, _)| row.request).collect();
            let actions = connection.read_answers(&requests, running, &mut |_, _| None)?;
            let mut unfinished = Vec::new();
            for ((row, mut taken), action) in open.into_iter().zip(actions) {
                let turn = Turn {
                    actions: &taken,
                    ..row.turn
                };
                let action = action.as_i64().unwrap_or(i64::MAX);
                match self.encoder.act(&turn, action) {
                    Ok(Step::Move(index)) => answers[row.request as usize] = index as u32,
                    Ok(Step::More) => {
                        taken.push(action as u32);
                        unfinished.push((row, taken));
                    }
                    Err(error) => {
                        running.store(row.request, Relaxed);
                        return Err(illegal(error.to_string()));
                    }
                }
            }
            open = unfinished;
        }
        Ok(())
    }

    fn send(&mut self, connection: &mut Connection, rows: &[(&Row, Vec<u32>)]) {
        let (width, actions) = (self.encoder.observation_size(), self.encoder.action_count());
        self.observations.resize(rows.len() * width, 0.0);
        self.masks.resize(rows.len() * actions, 0);
        let room = self
            .observations
            .chunks_mut(width)
            .zip(self.masks.chunks_mut(actions));
        for ((row, taken), (observation, mask)) in rows.iter().zip(room) {
            let turn = Turn {
                actions: taken,
                ..row.turn
            };
            self.encoder.observe(&turn, observation);
            self.encoder.mask(&turn, mask);
        }
        let ids = rows.iter().flat_map(|(row, _)| row.game_id.to_ne_bytes());
        let random = rows
            .iter()
            .flat_map(|(row, taken)| row.random[taken.len()].to_ne_bytes());
        let mut small = header(b'A', rows.len()).to_vec();
        small.extend(ids.chain(random));
        small.extend_from_slice(bytemuck::cast_slice(&self.masks));
        connection.process.write(&small);
        connection
            .process
            .write(bytemuck::cast_slice(&self.observations));
    }
}
