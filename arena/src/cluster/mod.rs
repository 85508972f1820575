//! One run on many machines: shards that a job array plays, and their merge.

mod merge;
mod shards;
mod slurm;

pub use merge::merge;
pub use shards::is_finished;
pub use slurm::{JOB_SCRIPT, Job, SUBMISSION, Submission, shard_folder};
