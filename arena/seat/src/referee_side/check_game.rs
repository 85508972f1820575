//! Runs the conformance suite on a library in the sandbox, so that nobody need trust it first.

use std::io::{self, Read};
use std::path::{self, Path};
use std::thread;
use std::time::Duration;

use arena_core::files::RESULTS;
use arena_entrants::{FileSet, Source};
use arena_game_loader::Conformance;

use super::launch::{Hosting, Isolation};
use super::starter::{Started, Starter};
use crate::sandbox::Confinement;
use crate::wire::job::Job;

const MAX_TIME: Duration = Duration::from_secs(120);
const MAX_MEMORY: u64 = 2 << 30;
const MAX_ANSWER_BYTES: u64 = 1 << 20;

/// How the game in a library fares in so many random games. An error is its cause and remedy.
pub fn check_game(library: &Path, games: u32, hosting: &Hosting) -> Result<Conformance, String> {
    let started = start(library, games, hosting);
    let Started {
        mut process,
        socket,
        mut output,
    } = started.map_err(|error| format!("cannot start the check: {error}"))?;
    let mut answer = Vec::new();
    let (read, status) = thread::scope(|scope| {
        // A game that prints must not block on a full pipe.
        scope.spawn(|| io::copy(&mut output, &mut io::sink()));
        let timed = socket.set_read_timeout(Some(MAX_TIME));
        let read = timed.and_then(|()| (&socket).take(MAX_ANSWER_BYTES).read_to_end(&mut answer));
        (read, process.kill())
    });
    serde_json::from_slice(&answer).unwrap_or_else(|_| {
        let cause = match (read, status) {
            (Err(_), _) => format!("gave no answer in {MAX_TIME:?}"),
            (Ok(_), Some(status)) => format!("crashed ({status})"),
            (Ok(_), None) => "crashed".to_owned(),
        };
        Err(format!(
            "the game {cause}; if you trust it, `arena check --game FILE` runs it outside the sandbox"
        ))
    })
}

fn start(library: &Path, games: u32, hosting: &Hosting) -> io::Result<Started> {
    let library = path::absolute(library)?;
    let job = Job::CheckGame(library.to_string_lossy().into(), games);
    let source = Source::Plugin(library);
    let confinement = match hosting.isolation {
        Isolation::ChildProcess => {
            let files = FileSet::of(&source, &[])?;
            let (results, program) = (RESULTS.as_ref(), &hosting.program);
            Confinement::sandbox(&source, &files, MAX_MEMORY, results, None, program)
        }
        Isolation::Unsandboxed | Isolation::InProcess => {
            Confinement::unsandboxed(&source, MAX_MEMORY)
        }
    };
    let starter = Starter::shared(&hosting.program, confinement.is_sandboxed());
    starter.start(&confinement, job, &[], None)
}
