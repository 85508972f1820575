//! The main function of a child process: loads one bot, and answers batches until the arena has gone.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, FromRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::Ordering::Relaxed;

use arena_core::end::{Fault, FaultKind};
use bytemuck::Zeroable;
use sendfd::RecvWithFd;

use super::load::load;
use crate::os;
use crate::sandbox::Confinement;
use crate::wire::MAX_ANSWER_WORDS;
use crate::wire::config::SeatConfig;
use crate::wire::reply::{Call, DONE, SharedReply};
use crate::wire::{Page, Requests};

/// Moves the socket off standard input, where a bot might read from it.
fn take_socket() -> io::Result<UnixStream> {
    let socket = io::stdin().as_fd().try_clone_to_owned()?;
    let nothing = File::open("/dev/null")?;
    // SAFETY: both descriptors are open, and nothing has read from standard input.
    if unsafe { libc::dup2(nothing.as_raw_fd(), libc::STDIN_FILENO) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(socket.into())
}

/// The seat's number, and all else that it is told.
type Setup = (usize, SeatConfig, Confinement);

/// Also gives the files of the seat's pages and of its replies, and its pipes from and to the arena.
fn receive_setup(mut socket: &UnixStream) -> io::Result<(Setup, [File; 4])> {
    let (mut length, mut files) = ([0; 4], [0; 4]);
    if socket.recv_with_fd(&mut length, &mut files)? != (4, 4) {
        return Err(io::Error::other("only the arena itself may start a seat"));
    }
    // SAFETY: the descriptors have just arrived, so nothing else owns them.
    let files = files.map(|file| unsafe { File::from_raw_fd(file) });
    // Unlike what was received, a copy is closed when a program is started.
    let [pages, reply, calls, statuses] = files.map(|file| file.try_clone());
    let mut json = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut json)?;
    let orders = serde_json::from_slice(&json)?;
    Ok((orders, [pages?, reply?, calls?, statuses?]))
}

/// A bot that gives up because it was refused memory has a fault of memory.
fn diagnose(mut fault: Fault) -> Fault {
    if os::was_refused_memory() {
        fault.kind = FaultKind::Memory;
        fault.message = format!("ran out of memory: {}", fault.message);
    }
    fault
}

pub fn serve() -> io::Result<()> {
    os::become_seat();
    let socket = take_socket()?;
    let ((seat, config, confinement), [page_file, reply_file, mut calls, mut statuses]) =
        receive_setup(&socket)?;
    let console = config.debug.then_some(socket.into());
    // SAFETY: the referee sent the file with its shape, and a page is read only when it calls.
    let pages = unsafe { Page::map_pair(&page_file, config.shape)? };
    let reply = SharedReply::map(&reply_file)?;
    drop((page_file, reply_file));
    confinement.enter()?;
    os::leave_last_words();

    let mut host = match load(&config, seat, console) {
        Ok(host) => host,
        Err(fault) => return statuses.write_all(&[reply.store_fault(&diagnose(fault))]),
    };

    let (mut status, mut call) = (DONE, Call::zeroed());
    let mut answers = vec![0; MAX_ANSWER_WORDS];
    loop {
        reply.abilities.store(host.abilities().to_word(), Relaxed);
        os::flush_c_output();
        statuses.write_all(&[status])?;
        if calls.read_exact(bytemuck::bytes_of_mut(&mut call)).is_err() {
            return Ok(());
        }
        let page = bytemuck::cast_slice(&pages[call.page as usize]);
        // SAFETY: the referee says which of its pages to read, and how many requests that holds.
        let requests = unsafe { Requests::new(page, call.requests as usize, config.shape) };
        os::forget_refused_memory();
        status = match host.serve(requests, call.time_left, &reply.running, &mut answers) {
            Ok(words) => {
                reply.store_answers(&answers[..words]);
                DONE
            }
            Err(fault) => reply.store_fault(&diagnose(fault)),
        };
    }
}
