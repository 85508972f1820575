//! One run on many machines: shards that a job array plays, and their merge.

#![allow(missing_docs)]

mod merge;
mod shards;
mod slurm;

pub use merge::merge;
pub use shards::is_finished;
pub use slurm::{Job, Submission, shard_folder};
