//! The main function of a seat's process: loads one bot, and answers batches until the arena has gone.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::atomic::Ordering::Relaxed;

use arena_core::end::{Fault, FaultKind};
use arena_os::{self as os, OwnedFd};
use bytemuck::Zeroable;

use super::load::load;
use crate::wire::MAX_ANSWER_WORDS;
use crate::wire::config::SeatConfig;
use crate::wire::reply::{Call, DONE, SharedReply};
use crate::wire::{Page, Requests};

/// A bot that gives up because it was refused memory has a fault of memory.
fn diagnose(mut fault: Fault) -> Fault {
    if os::was_refused_memory() {
        fault.kind = FaultKind::Memory;
        fault.message = format!("ran out of memory: {}", fault.message);
    }
    fault
}

/// `files` are those of the seat's pages and of its replies, and its pipes from and to the arena.
/// `socket` leads to the arena too, and is kept only for a debugger.
pub fn serve_seat(
    seat: usize,
    config: &SeatConfig,
    files: Vec<OwnedFd>,
    socket: OwnedFd,
) -> io::Result<()> {
    let files = <[OwnedFd; 4]>::try_from(files).map_err(|_| io::ErrorKind::InvalidInput)?;
    let [page_file, reply_file, mut calls, mut statuses] = files.map(File::from);
    let console = config.debug.then_some(socket);
    // SAFETY: the referee sent the file with its shape, and a page is read only when it calls.
    let pages = unsafe { Page::map_pair(&page_file, config.shape)? };
    let reply = SharedReply::map(&reply_file)?;
    drop((page_file, reply_file));

    let mut host = match load(config, seat, console) {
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
