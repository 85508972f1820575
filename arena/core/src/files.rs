//! The names of a run's files. The sandbox needs them too, to keep a seed from a bot.

pub const MANIFEST: &str = "run.json";
pub const GAMES: &str = "games.csv";
pub const RECORD: &str = "moves.bin";
pub const FAULTS: &str = "faults.csv";
pub const STANDINGS: &str = "standings.csv";
pub const ENTRANTS: &str = "entrants.csv";
pub const PAIRINGS: &str = "pairings.csv";
/// Think times differ between equal runs, so they have a file to themselves.
pub const THINKING: &str = "thinking.json";

/// The matches and places of a Swiss or knockout tournament.
pub const ROUNDS: &str = "rounds.json";
/// The path of each parameter that was tuned.
pub const TUNING: &str = "tuning.json";
/// How many of the deals a report may have given away.
pub const SHOWN: &str = "shown.json";

/// Where runs go, unless the user names a folder.
pub const RESULTS: &str = "results";

/// The script that Slurm runs.
pub const JOB_SCRIPT: &str = "job.slurm";
/// What a folder remembers of its last submission to Slurm.
pub const SUBMISSION: &str = "submission.json";
