//! The main function of a fork server: a small process that makes each seat by copying itself.
//!
//! That costs far less than starting a program. The server runs no bot's code and sees no deal, so
//! each copy is as fresh as a new program would be.

use std::env;
use std::fs;
use std::io::{self, Write};

use arena_os::{self as os, OwnedFd, Pid, Socket, receive_number, send_number};

use super::serve::serve_seat;
use crate::sandbox::cannot_confine;
use crate::wire::job::{Job, SANDBOXED_ARGUMENT, START, Setup};

/// Starts seats for the arena that started this process, until that arena has gone. It also returns
/// in each seat, when the seat's work is over. The program should then print any error, and exit.
///
/// # Safety
///
/// The process must have only one thread, own no descriptor but the three standard ones, and have
/// printed nothing through C. All of that holds at the start of `main`.
pub unsafe fn serve() -> io::Result<()> {
    // SAFETY: as the caller promises.
    unsafe { os::become_fork_server() };
    let arena = os::take_input_socket()?;
    let arena = arena.ok_or_else(|| io::Error::other("only the arena itself may start a seat"))?;
    let is_sandboxed = env::args_os().any(|word| word == SANDBOXED_ARGUMENT);
    // Only a seat has a way to report a failure.
    let filtered = is_sandboxed.then(os::refuse_common_calls).transpose();
    let server = os::own_id();
    // It may outlive the use of the folder that it was started in.
    env::set_current_dir("/")?;
    loop {
        let (request, files) = match receive_number(&arena) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
            received => received?,
        };
        let answer = match (request, <[OwnedFd; 2]>::try_from(files)) {
            // SAFETY: this process has started no thread.
            (START, Ok([socket, output])) => match unsafe { os::fork() } {
                Ok(None) => {
                    drop(arena);
                    os::print_to(output)?;
                    filtered.map_err(cannot_confine)?;
                    // SAFETY: a new copy has one thread, and has printed nothing.
                    return unsafe { do_job(server, socket.into()) };
                }
                // It waits for its setup, which is sent only after this answer.
                Ok(Some(seat)) => os::give_own_group(seat).map(|()| seat.as_raw_nonzero().get()),
                Err(error) => Err(error),
            },
            (id, _) => match Pid::from_raw(id.max(0)) {
                Some(seat) => os::end_group(seat).map(os::status_to_number),
                None => Err(io::ErrorKind::InvalidInput.into()),
            },
        };
        let error_number = |error: io::Error| -os::error_number(&error);
        send_number(&arena, answer.unwrap_or_else(error_number), &[])?;
    }
}

/// # Safety
///
/// The process must have only one thread, and have printed nothing through C.
unsafe fn do_job(server: Pid, mut socket: Socket) -> io::Result<()> {
    os::become_seat(server)?;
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
