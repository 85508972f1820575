//! A seat's own process: its limits, its output, and how it ends.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::os::windows::process::ExitStatusExt;
use std::process::{ExitCode, ExitStatus};
use std::ptr::null_mut;
use std::time::Duration;
use std::{mem, panic, thread};

use windows_sys::Win32::Foundation::{
    ERROR_COMMITMENT_LIMIT, ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY, STATUS_ACCESS_VIOLATION,
    STATUS_DLL_NOT_FOUND, STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO,
    STATUS_NO_MEMORY, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW, SetLastError,
};
use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS,
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode, SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, INFINITE, TerminateProcess, WaitForSingleObject,
};

use super::is_error;
use super::job::Job;

pub type Pid = u32;

pub const OUT_OF_MEMORY: i32 = STATUS_NO_MEMORY;
pub const OUT_OF_STACK: i32 = STATUS_STACK_OVERFLOW;
/// The exit status of a seat that the arena ended.
pub(super) const KILLED: u32 = 0xe0a7_0001;
/// Every 15.6 ms, Windows charges that much to whatever is running. A seat and its program may
/// each be charged so for a move that took no time.
pub const CLOCK_ERROR: Duration = Duration::from_millis(32);
pub const CAN_FORK: bool = false;

pub fn describe_exit(status: ExitStatus) -> String {
    let cause = match status.code().unwrap_or_default() {
        code if code == KILLED as i32 => {
            return "was killed, or closed the arena's channel".to_owned();
        }
        STATUS_ACCESS_VIOLATION => "an access violation",
        STATUS_DLL_NOT_FOUND => "a missing DLL",
        STATUS_ILLEGAL_INSTRUCTION => "an illegal instruction",
        STATUS_INTEGER_DIVIDE_BY_ZERO => "a division by zero",
        STATUS_STACK_BUFFER_OVERRUN => "an abort",
        STATUS_STACK_OVERFLOW => "a stack overflow",
        code @ ..-0xffff => return format!("died of the exception {code:#x}"),
        code => return format!("exited with status {code}"),
    };
    format!("died of {cause}")
}

pub fn status_from_number(number: i32) -> ExitStatus {
    ExitStatus::from_raw(number as u32)
}

pub fn missing_guards() -> Vec<&'static str> {
    vec!["is Windows, which has no sandbox for bots, so they can use your files and the network"]
}

pub fn limit_resources(max_reserved: u64, _: Option<u64>) -> io::Result<()> {
    // A crash must not wait for someone to close a dialog. What this process starts inherits that.
    // SAFETY: the call takes only a number.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    Job::with_memory(max_reserved)?.enter()
}

pub unsafe fn install_exit_handlers() {
    // SAFETY: the handlers have the types that the system expects.
    unsafe {
        AddVectoredExceptionHandler(1, Some(on_any_exception));
        SetUnhandledExceptionFilter(Some(on_crash));
    }
}

/// It comes before Rust's handler, which needs more of the stack than may be left.
unsafe extern "system" fn on_any_exception(exception: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system gives a valid record.
    if unsafe { (*(*exception).ExceptionRecord).ExceptionCode } == STATUS_STACK_OVERFLOW {
        end_with(OUT_OF_STACK);
    }
    EXCEPTION_CONTINUE_SEARCH
}

unsafe extern "system" fn on_crash(exception: *const EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system gives a valid record.
    let code = unsafe { (*(*exception).ExceptionRecord).ExceptionCode };
    let status = if was_refused_memory() {
        OUT_OF_MEMORY
    } else {
        code
    };
    flush_c_output();
    end_with(status);
    EXCEPTION_CONTINUE_SEARCH
}

fn end_with(status: i32) {
    // SAFETY: the calls take only a number.
    unsafe { TerminateProcess(GetCurrentProcess(), status as u32) };
}

pub fn forget_refused_memory() {
    // SAFETY: the call takes only a number.
    unsafe { SetLastError(0) };
}

pub fn was_refused_memory() -> bool {
    let refusals = [
        ERROR_COMMITMENT_LIMIT,
        ERROR_NOT_ENOUGH_MEMORY,
        ERROR_OUTOFMEMORY,
    ];
    is_error(&io::Error::last_os_error(), &refusals)
}

pub fn take_standard_output() -> io::Result<File> {
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: the calls take only numbers and a handle that stays open.
    unsafe {
        libc::dup2(2, 1);
        SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle());
    }
    Ok(output.into())
}

/// Windows has two C libraries, and a bot may use either.
pub fn flush_c_output() {
    type Flush = unsafe extern "C" fn(*mut libc::FILE) -> libc::c_int;
    for name in [c"ucrtbase.dll", c"msvcrt.dll"] {
        // SAFETY: the names end in a zero, that is the type of `fflush`, and null means every stream.
        unsafe {
            let library = GetModuleHandleA(name.as_ptr().cast());
            if !library.is_null()
                && let Some(flush) = GetProcAddress(library, c"fflush".as_ptr().cast())
            {
                mem::transmute::<unsafe extern "system" fn() -> isize, Flush>(flush)(null_mut());
            }
        }
    }
}

pub unsafe fn return_large_blocks() {}

/// The first thread has only one or two MiB.
pub fn run_main(main: fn() -> ExitCode) -> ExitCode {
    // A seat joins its own job only once it has started, and the arena may be killed before then.
    super::child::end_children_with_this_process();
    let builder = thread::Builder::new().name("main".into());
    let thread = builder.stack_size(8 << 20).spawn(main);
    let thread = thread.expect("a new process can start a thread");
    // SAFETY: the call takes only a handle and a number.
    unsafe { WaitForSingleObject(thread.as_raw_handle(), INFINITE) };
    // Wine ends a thread that has no stack left for a handler, and no more than that thread.
    if !thread.is_finished() {
        end_with(OUT_OF_STACK);
    }
    (thread.join()).unwrap_or_else(|panic| panic::resume_unwind(panic))
}
