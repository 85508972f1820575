//! Reads what a seat's processes use. A process that has gone reads as zero.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::sync::Arc;
use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::job::Job;
use super::process::Pid;
use super::spawner::Process;
use crate::Memory;

/// Ready, running, next to run, waiting for its stack, and ready with no core yet.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];
/// Where a process's user time lies in what Windows reserves of its record. The kernel's follows it.
const TIMES_AT: usize = 32;

pub struct Usage {
    job: Arc<Job>,
    /// As last read.
    cpu: Duration,
}

impl Usage {
    pub fn new(seat: &Process, _: bool) -> Self {
        let (job, cpu) = (seat.job.clone(), Duration::ZERO);
        Self { job, cpu }
    }

    pub fn look_again(&mut self) {}

    pub fn cpu(&mut self) -> Duration {
        let totals = self.job.totals();
        let mut ticks = (totals.TotalUserTime + totals.TotalKernelTime) as u64;
        // Wine counts no time for a job.
        if ticks == 0 {
            self.visit_processes(|process, _| {
                let times = process.Reserved1[TIMES_AT..].as_chunks::<8>().0.iter();
                ticks += times.map(|&time| u64::from_le_bytes(time)).sum::<u64>();
            });
        }
        self.cpu = self.cpu.max(Duration::from_nanos(100 * ticks));
        self.cpu
    }

    /// What a process has asked for need not be in memory, and what is in memory may be a mapped
    /// file. So it uses at most the lesser of the two.
    pub fn memory(&mut self) -> Memory {
        let mut all = Memory::default();
        for one in self.processes().filter_map(memory_of) {
            all.used += one.WorkingSetSize.min(one.PagefileUsage) as u64;
            all.peak = (all.peak).max(one.PeakWorkingSetSize.min(one.PeakPagefileUsage) as u64);
            all.reserved = all.reserved.max(one.PagefileUsage as u64);
        }
        all
    }

    /// With no fork, they share no written page.
    pub fn distinct_memory(&mut self) -> u64 {
        self.memory().used
    }

    pub fn deleted_files(&self) -> u64 {
        0
    }

    pub fn processes(&self) -> impl ExactSizeIterator<Item = Pid> + use<> {
        self.job.processes().into_iter()
    }

    pub fn is_runnable(&self) -> bool {
        let mut is_runnable = false;
        self.visit_processes(|_, threads| {
            is_runnable |= (threads.iter()).any(|it| RUNNABLE_STATES.contains(&it.ThreadState));
        });
        is_runnable
    }

    /// Windows tells of threads only in a list of all the machine's processes.
    fn visit_processes(
        &self,
        mut visit: impl FnMut(&SYSTEM_PROCESS_INFORMATION, &[SYSTEM_THREAD_INFORMATION]),
    ) {
        let (ours, mut list) = (self.job.processes(), Vec::<u64>::with_capacity(1 << 17));
        loop {
            let (start, room) = (list.as_mut_ptr().cast(), 8 * list.capacity() as u32);
            // SAFETY: there is that much room.
            match unsafe { NtQuerySystemInformation(SystemProcessInformation, start, room, &mut 0) }
            {
                0 => break,
                STATUS_INFO_LENGTH_MISMATCH => list.reserve(2 * list.capacity()),
                _ => return,
            }
        }
        let mut next = list.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>();
        loop {
            // SAFETY: the system has written a chain of records, each followed by its threads.
            unsafe {
                let process = next.read_unaligned();
                if ours.contains(&(process.UniqueProcessId.addr() as u32)) {
                    let first = next.add(1).cast::<SYSTEM_THREAD_INFORMATION>();
                    let thread = |index| first.add(index as usize).read_unaligned();
                    visit(
                        &process,
                        &Vec::from_iter((0..process.NumberOfThreads).map(thread)),
                    );
                }
                match process.NextEntryOffset {
                    0 => return,
                    offset => next = next.byte_add(offset as usize),
                }
            }
        }
    }
}

fn memory_of(id: Pid) -> Option<PROCESS_MEMORY_COUNTERS> {
    let access = PROCESS_QUERY_LIMITED_INFORMATION;
    // SAFETY: the call takes only numbers, and the new handle is nobody else's.
    let process = unsafe { HandleOrNull::from_raw_handle(OpenProcess(access, 0, id)) };
    let process = OwnedHandle::try_from(process).ok()?;
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the pointer is to a local of that size.
    let is_read = unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    (is_read != 0).then_some(counters)
}

pub fn free_memory() -> Option<u64> {
    let mut status = MEMORYSTATUSEX {
        dwLength: size_of::<MEMORYSTATUSEX>() as u32,
        ..Default::default()
    };
    // SAFETY: the pointer is to a local that gives its own size.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status.ullAvailPhys)
}
