//! One run on many machines: shards that a job array plays, and their merge.

#![allow(missing_docs)]

mod merge;
mod queue;
mod shards;
mod slurm;
mod submission;
mod watch;

pub use merge::merge;
pub use slurm::{Job, Submitted};
pub use submission::{Plan, Submission};
pub use watch::{cancel, is_at_work};
