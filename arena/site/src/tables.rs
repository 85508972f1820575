//! The games that people are playing by hand. Each is a child `arena play --page`, which prints the
//! table as a line of JSON whenever it is the person's turn, and reads the index of a move.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, PipeWriter, Write};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

use arena_league::refusal::Refusal;
use arena_league::time;
use axum::body::Bytes;
use serde::Deserialize;
use tokio::sync::watch;

use crate::error::Result;

/// A team's oldest game ends when it starts one more than this.
const OPEN_FOR_EACH: usize = 4;
const OPEN_IN_ALL: usize = 200;
/// A game ends if nobody moves for this long.
const IDLE: Duration = Duration::from_secs(1800);
/// How long a request waits for the bots. The page then asks again.
const WAIT: Duration = Duration::from_secs(20);

/// The last line of a table's process, and how many it has printed.
#[derive(Clone, Default)]
struct Latest {
    step: u64,
    json: Bytes,
}

struct Table {
    owner: String,
    /// Closing it makes the person leave, which ends the process.
    moves: PipeWriter,
    latest: watch::Receiver<Latest>,
    /// The step at which the last move was made, and when.
    moved: (u64, Instant),
}

#[derive(Default)]
pub struct Tables(Mutex<BTreeMap<i64, Table>>);

/// The step that a page has, and the index of the move that the person makes there, if any.
#[derive(Deserialize)]
pub struct Request {
    step: u64,
    #[serde(rename = "move")]
    chosen: Option<usize>,
}

impl Request {
    pub fn without_move(self) -> Self {
        Self {
            chosen: None,
            ..self
        }
    }
}

impl Tables {
    /// Starts a game, and gives its id. `explain` turns its process's error into what the person is told.
    pub fn open(
        self: &Arc<Self>,
        owner: String,
        mut command: Command,
        explain: impl Fn(String) -> String + Send + 'static,
    ) -> Result<i64> {
        let mut tables = self.0.lock().unwrap();
        let own = tables.iter().filter(|(_, table)| table.owner == owner);
        if let Some(oldest) = own.map(|(&id, _)| id).rev().nth(OPEN_FOR_EACH - 1) {
            tables.remove(&oldest);
        }
        let running = tables
            .values()
            .filter(|table| table.latest.has_changed().is_ok());
        if running.count() >= OPEN_IN_ALL {
            return Err(
                Refusal::too_many("too many games are being played; try again soon").into(),
            );
        }
        let ((input, moves), (lines, output)) = (io::pipe()?, io::pipe()?);
        command
            .stdin(input)
            .stdout(output)
            .env("ARENA_ERROR_EVENT", "1");
        let (sender, latest) = watch::channel(Latest::default());
        // A league's child dies with the thread that starts it, so this thread does.
        thread::spawn(move || {
            let child = command.spawn();
            drop(command);
            let publish = |json: String| {
                sender.send_modify(|latest| {
                    (latest.step, latest.json) = (latest.step + 1, json.into())
                });
            };
            let fail = |cause| publish(serde_json::json!({"error": explain(cause)}).to_string());
            for line in BufReader::new(lines).lines().map_while(io::Result::ok) {
                match serde_json::from_str(&line) {
                    Ok(Failure { message }) => fail(message),
                    Err(_) => publish(line),
                }
            }
            if let Err(error) = child.and_then(|mut child| child.wait()) {
                fail(error.to_string());
            }
        });
        // Ids rise with the time, so that a page from an earlier server finds no other game.
        let id = tables
            .keys()
            .next_back()
            .map_or(0, |last| last + 1)
            .max(1000 * time::now());
        let moved = (0, Instant::now());
        tables.insert(
            id,
            Table {
                owner,
                moves,
                latest,
                moved,
            },
        );
        tokio::spawn(self.clone().close_when_idle(id));
        Ok(id)
    }

    async fn close_when_idle(self: Arc<Self>, id: i64) {
        let idle = || Some(self.0.lock().unwrap().get(&id)?.moved.1.elapsed());
        while let Some(left) = idle().and_then(|idle| IDLE.checked_sub(idle)) {
            tokio::time::sleep(left).await;
        }
        self.0.lock().unwrap().remove(&id);
    }

    /// The table as JSON once it is past the request's step, or `null` if that takes too long.
    /// A move counts only at the step that it was made at, and only once.
    pub async fn advance(&self, owner: &str, id: i64, request: Request) -> Result<Bytes> {
        let gone = || Refusal::not_found("this game is no longer kept; start a new one");
        let mut latest = {
            let mut tables = self.0.lock().unwrap();
            let table = tables.get_mut(&id).filter(|table| table.owner == owner);
            let table = table.ok_or_else(gone)?;
            let is_due = table.moved.0 < request.step && table.latest.borrow().step == request.step;
            if let Some(index) = request.chosen.filter(|_| is_due) {
                table.moved = (request.step, Instant::now());
                // The pipe holds no other line, so this does not wait.
                table
                    .moves
                    .write_all(format!("{index}\n").as_bytes())
                    .map_err(|_| gone())?;
            }
            table.latest.clone()
        };
        let next = latest.wait_for(|latest| latest.step > request.step);
        match tokio::time::timeout(WAIT, next).await {
            Ok(latest) => Ok(latest.map_err(|_| gone())?.json.clone()),
            Err(_) => Ok("null".into()),
        }
    }
}

/// The last line of a process that fails.
#[derive(Deserialize)]
struct Failure {
    message: String,
}
