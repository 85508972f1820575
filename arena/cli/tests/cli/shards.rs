//! `--shard`, `arena merge` and `arena submit`. `scripts/slurm-trial` tries the real Slurm.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Ran, Scratch};

const BOTS: &str = "builtin:simple builtin:random builtin:random";

#[test]
fn shards_merged_in_any_order_are_one_run() {
    for flags in [
        "--game ur --games 9",
        "--game quoridor --set size=5 --games 2",
        "--game dominoes --set players=3 --games 14",
    ] {
        let dir = Scratch::new();
        let run = format!("run {BOTS} {flags} --seed 3 --out");
        dir.arena(&format!("{run} whole")).ok();
        for shard in 1..=4 {
            dir.arena(&format!("{run} {shard} --shard {shard}/4")).ok();
        }
        for order in ["1 2 3 4", "3 1 4 2"] {
            dir.arena(&format!("merge {order} --out merged"))
                .ok()
                .prints("simple");
            assert!(dir.results("merged") == dir.results("whole"), "{flags}");
            assert_eq!(dir.text("merged/run.json"), dir.text("whole/run.json"));
        }
        dir.arena(&format!("{run} merged"))
            .ok()
            .warns("Played 0 games");
    }
}

#[test]
fn a_shard_has_its_share_of_every_pairing() {
    let dir = Scratch::new();
    dir.arena(&format!(
        "run {BOTS} --game ur --games 12 --seed 1 --shard 2/3 --out a"
    ))
    .ok();
    let games: Vec<String> = dir
        .rows("a/pairings.csv")
        .iter()
        .map(|row| row["games"].clone())
        .collect();
    assert_eq!(games, ["4", "4", "4"]);
    dir.arena("run --game ur --seed 1 --shard 0/3")
        .exits(2)
        .warns("I from 1 to N");
}

#[test]
fn merge_names_a_shard_that_is_missing_repeated_unfinished_or_mismatched() {
    let dir = Scratch::new();
    let play = |out: &str, flags: &str| {
        dir.arena(&format!("run --game ur --games 8 {flags} --out {out}"))
            .ok()
    };
    play("one", &format!("{BOTS} --seed 1 --shard 1/2"));
    play("two", &format!("{BOTS} --seed 1 --shard 2/2"));
    play("cut", &format!("{BOTS} --seed 1 --shard 2/2"));
    dir.write("cut/moves.bin", &dir.bytes("two/moves.bin")[..200]);
    play("seed", &format!("{BOTS} --seed 2 --shard 2/2"));
    play("third", &format!("{BOTS} --seed 1 --shard 2/3"));
    play("bots", "--seed 1 --shard 2/2");
    play(
        "gauntlet",
        &format!("{BOTS} --seed 1 --shard 2/2 --gauntlet random"),
    );
    play("whole", "--seed 1");
    for (shards, message) in [
        ("one", "missing shard 2/2"),
        ("one gone", "gone is missing"),
        ("one two two", "shard 2/2 is repeated"),
        ("one cut", "shard 2/2, in cut, is unfinished"),
        (
            "one seed",
            "in seed, does not match the one in one: it has another --seed",
        ),
        ("one third", "--shard 2/3, not 1/2"),
        ("one bots", "other bots or builds, such as random#2"),
        ("one gauntlet", "the pairings in gauntlet"),
        ("one whole", "whole is a whole run"),
    ] {
        dir.arena(&format!("merge {shards} --out merged"))
            .exits(2)
            .warns(message);
        assert!(!dir.path("merged").exists());
    }
    dir.arena("merge one two --out whole")
        .exits(2)
        .warns("holds another run");
    dir.arena("merge one two --out one")
        .exits(2)
        .warns("holds another run");
}

/// Runs each job at once, apart from the array task that `$FAILING` names, and logs its calls.
const SBATCH: &str = r#"#!/bin/sh
[ "$1" = --version ] && exit 0
echo "$*" >> "$CALLS"
for word; do
    case $word in --array=*) tasks=${word#*=} ;; --dependency=*) waits=1 ;; esac
    script=$word
done
if [ -n "$tasks" ]; then
    for task in $(seq "${tasks%-*}" "${tasks#*-}"); do
        [ "$task" = "$FAILING" ] || SLURM_ARRAY_TASK_ID=$task sh "$script" >&2
    done
elif [ -z "$waits" ] || [ -z "$FAILING" ]; then
    sh "$script" >&2
fi
echo '41;cluster'
"#;

#[test]
fn submitting_again_plays_only_what_is_left() {
    let dir = Scratch::new();
    dir.write("bin/sbatch", SBATCH);
    dir.write("bin/squeue", "#!/bin/sh\nprintf '%s' \"$QUEUE\"\n");
    for program in ["bin/sbatch", "bin/squeue"] {
        fs::set_permissions(dir.path(program), fs::Permissions::from_mode(0o755)).unwrap();
    }
    dir.add_bot("simple", "it's $HOME; `x`.so");
    let run = r#""it's \$HOME; \`x\`.so" builtin:random --game ur --set pieces=3 --games 12"#;
    let submit = |flags: &str, failing: &str, queue: &str| {
        let mut command = dir.command(&format!("submit {run} --out 'my *run' {flags}"));
        let path = format!(
            "{}:{}",
            dir.path("bin").display(),
            std::env::var("PATH").unwrap()
        );
        command.env("PATH", path).env("CALLS", dir.path("calls"));
        Ran::from(command.env("FAILING", failing).env("QUEUE", queue))
    };
    submit("--shards 3 --partition short --time 1:00", "2", "")
        .ok()
        .prints("3 of 3 shards");
    assert!(!dir.path("my *run/games.csv").exists());
    submit("", "", "RUNNING None")
        .exits(2)
        .warns("job 41 is still at work");
    submit("--shards 4", "", "")
        .exits(2)
        .warns("--shards 3, not 4");
    submit("--sbatch --nice=5", "", "")
        .ok()
        .prints("1 of 3 shards");
    submit("", "", "").ok().prints("nothing to submit");

    let calls = dir.text("calls");
    let calls: Vec<&str> = calls.lines().collect();
    assert_eq!(calls.len(), 4);
    assert!(
        calls[0].contains("--array=1-3 ") && calls[0].contains("--partition=short --time=1:00")
    );
    assert!(calls[1].contains("--dependency=afterok:41"));
    assert!(calls[2].contains("--array=2 ") && calls[2].contains("--nice=5"));
    let manifest: serde_json::Value = serde_json::from_str(&dir.text("my *run/run.json")).unwrap();
    dir.arena(&format!(
        "run {run} --seed {} --out whole",
        manifest["seed"]
    ))
    .ok();
    assert!(dir.results("my *run") == dir.results("whole"));
}

/// Has `sbatch` take jobs and run none, and `squeue` log its call and run `$SQUEUE`.
fn submit_to_idle_slurm(dir: &Scratch, squeue: &str) -> Ran {
    dir.write(
        "bin/sbatch",
        "#!/bin/sh\necho \"$*\" >> sbatch.log\necho '7 jobs wait'\necho '41;west'\n",
    );
    dir.write(
        "bin/squeue",
        "#!/bin/sh\necho \"$*\" >> squeue.log\neval \"$SQUEUE\"\n",
    );
    for program in ["bin/sbatch", "bin/squeue"] {
        fs::set_permissions(dir.path(program), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut submit = dir.command("submit --game ur --shards 2 --out a --json");
    Ran::from(submit.env("PATH", dir.path("bin")).env("SQUEUE", squeue))
}

#[test]
fn nothing_is_submitted_until_slurm_says_that_the_earlier_job_has_ended() {
    let dir = Scratch::new();
    let sent = submit_to_idle_slurm(&dir, "").json();
    let expected = serde_json::json!({
        "folder": "a", "shards": 2, "submitted_shards": [1, 2],
        "array_job": 41, "merge_job": 41, "cluster": "west",
    });
    assert_eq!(sent, expected);
    assert!(
        dir.text("sbatch.log")
            .lines()
            .last()
            .unwrap()
            .contains("--clusters=west")
    );

    for state in [
        "CONFIGURING None",
        "COMPLETING None",
        "PENDING Dependency",
        "NEW_STATE x",
    ] {
        let ran = submit_to_idle_slurm(&dir, &format!("echo CLUSTER: west; echo {state}"));
        ran.exits(2).warns("`scancel --clusters=west 41`");
    }
    let ran = submit_to_idle_slurm(&dir, "echo Socket timed out >&2; exit 1");
    ran.exits(2)
        .warns("cannot tell whether job 41")
        .warns("Socket timed out");
    assert_eq!(dir.text("sbatch.log").matches("job.slurm").count(), 2);
    assert!(
        dir.text("squeue.log")
            .lines()
            .all(|call| call.contains("--clusters=west"))
    );

    for ended in [
        "echo CLUSTER: west; echo TIMEOUT TimeLimit; echo PENDING DependencyNeverSatisfied",
        "echo slurm_load_jobs error: Invalid job id specified >&2; exit 1",
    ] {
        submit_to_idle_slurm(&dir, ended).ok();
    }
}

#[test]
fn a_shard_is_locked_by_a_file_as_nfs_needs_and_keeps_its_seed_from_other_users() {
    let dir = Scratch::new();
    let shard = "run --game ur --games 4 --seed 1 --shard 1/2 --out one";
    let mode = |path: &str| fs::metadata(dir.path(path)).unwrap().permissions().mode() & 0o777;
    dir.arena(shard).ok();
    assert_eq!(mode("one/run.json"), 0o600);
    submit_to_idle_slurm(&dir, "").ok();
    assert_eq!(mode("a/shards"), 0o700);

    // All that another node would see of a running shard.
    let lock = fs::File::create(dir.path("one/.lock")).unwrap();
    lock.lock().unwrap();
    dir.arena(shard).exits(2).warns("another arena is running");
}

#[test]
fn without_sbatch_submit_says_so_and_a_dry_run_prints_the_script() {
    let dir = Scratch::new();
    let submit = "submit --game ur --seed 9 --partition short --out a";
    Ran::from(dir.command(submit).env("PATH", ""))
        .exits(2)
        .warns("sbatch is not on PATH");
    let ran = Ran::from(dir.command(&format!("{submit} --dry-run")).env("PATH", "")).ok();
    ran.prints("#!/bin/sh")
        .prints("run --seed-file")
        .prints("--array=1-8")
        .prints("--partition=short");
    assert!(!dir.path("a").exists());
}

#[test]
fn a_job_keeps_its_seed_off_every_command_line() {
    let dir = Scratch::new();
    let run = "--game ur --games 6 --seed 'top $ecret `x`'";
    let script = dir
        .arena(&format!("submit {run} --shards 2 --out big --dry-run"))
        .ok()
        .stdout;
    let command = &script[script.find("exec ").unwrap()..script.find("<<END").unwrap()];
    assert!(
        !command.contains("ecret") && !script.contains("export"),
        "{script}"
    );
    dir.write("job.sh", script);
    for task in ["1", "2", ""] {
        let mut job = std::process::Command::new("sh");
        Ran::from(job.arg(dir.path("job.sh")).env("SLURM_ARRAY_TASK_ID", task)).ok();
    }
    dir.arena(&format!("run {run} --out whole")).ok();
    assert_eq!(dir.text("big/games.csv"), dir.text("whole/games.csv"));
}
