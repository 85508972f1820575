//! The main function of a new process, which confines itself and does the job that it is sent.

use std::env;
use std::fs;
use std::io::{self, Write};

use arena_os as os;

use super::serve::serve_seat;
use crate::sandbox::cannot_confine;
use crate::wire::job::{Job, SANDBOXED_ARGUMENT, Setup};

/// Starts seats for the arena that started this process, until that arena has gone. It also returns
/// in each seat, when the seat's work is over. The program should then print any error, and exit.
///
/// # Safety
///
/// The process must have only one thread, own no descriptor but the three standard ones, and have
/// printed nothing through C. All of that holds at the start of `main`.
pub unsafe fn serve() -> io::Result<()> {
    let is_sandboxed = env::args_os().any(|word| word == SANDBOXED_ARGUMENT);
    let filter = || is_sandboxed.then(os::refuse_common_calls).transpose();
    // SAFETY: as the caller promises.
    let Some((mut socket, filtered)) = unsafe { os::await_spawn(filter) }? else {
        return Ok(());
    };
    // Only a seat has a way to report a failure.
    filtered.map_err(cannot_confine)?;
    let (setup, files) = Setup::receive(&socket)?;
    // The arena itself may be in a folder that has been removed.
    let _ = env::set_current_dir(&setup.working_folder);
    // SAFETY: there is one thread.
    unsafe { setup.confinement.enter(&setup.temp) }?;
    match setup.job {
        Job::Seat(seat, config) => {
            // SAFETY: this is the main thread, and nothing has been printed.
            unsafe { os::install_exit_handlers() };
            serve_seat(seat, &config, files, socket.into())
        }
        Job::Build {
            folders,
            profile,
            out,
        } => {
            let folders: Vec<_> = folders.iter().map(|folder| &**folder).collect();
            let all = arena_entrants::compile_confined(&folders, profile);
            (0..).zip(all).try_for_each(|(index, built)| match built {
                Ok(library) => fs::write(out.join(format!("{index}.so")), library),
                Err(cause) => fs::write(out.join(format!("{index}.txt")), format!("{cause:#}")),
            })
        }
        Job::CheckGame(path, games) => {
            let found = arena_game_loader::check(&path, &[], games);
            socket.write_all(&serde_json::to_vec(&found)?)
        }
        Job::Probe => socket.write_all(&[0]),
    }
}
