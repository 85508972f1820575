//! Job objects. A process in a job takes all that it starts into that job too.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use super::check;

/// The most processes that are listed, which is more than a seat may have.
const MAX_LISTED: usize = 256;

pub struct Job(OwnedHandle);

impl Job {
    /// A job whose processes are killed when it is dropped, or when this process ends in any way.
    pub fn killed_on_close() -> io::Result<Self> {
        Self::new(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, 0)
    }

    /// A job in which each process may ask for so many bytes.
    pub fn with_memory(bytes: u64) -> io::Result<Self> {
        Self::new(JOB_OBJECT_LIMIT_PROCESS_MEMORY, bytes as usize)
    }

    fn new(flags: JOB_OBJECT_LIMIT, memory: usize) -> io::Result<Self> {
        // SAFETY: null asks for no name and the usual security, and the new handle is nobody else's.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        (
            limits.BasicLimitInformation.LimitFlags,
            limits.ProcessMemoryLimit,
        ) = (flags, memory);
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits));
        // SAFETY: the pointer is to a local of that class and size.
        check(unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                class,
                (&raw const limits).cast(),
                size as u32,
            )
        })?;
        Ok(Self(job))
    }

    pub fn add(&self, process: RawHandle) -> io::Result<()> {
        // SAFETY: the call takes only handles, and checks them.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    /// Puts this process in the job, which then lasts as long as it does.
    pub fn enter(self) -> io::Result<()> {
        // SAFETY: the call takes nothing.
        self.add(unsafe { GetCurrentProcess() })?;
        std::mem::forget(self);
        Ok(())
    }

    /// Begins to end every process in it, with this exit status.
    pub fn terminate(&self, status: u32) {
        // SAFETY: the call takes only a handle and a number.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), status) };
    }

    /// Zeros if it cannot be read.
    pub fn totals(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: that is the type of this class.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut totals) };
        totals
    }

    /// The ids of its living processes.
    pub fn processes(&self) -> Vec<u32> {
        #[repr(C)]
        struct List([u32; 2], [usize; MAX_LISTED]);
        let mut list = List([0; 2], [0; MAX_LISTED]);
        // SAFETY: this class is two counts, and then as many ids as there is room for.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        let listed = list.1.iter().take(list.0[1] as usize);
        listed.map(|&id| id as u32).collect()
    }

    /// `T` must be what the class gives.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the caller's promise.
        unsafe {
            QueryInformationJobObject(job, class, (answer as *mut T).cast(), size, null_mut())
        };
    }
}
