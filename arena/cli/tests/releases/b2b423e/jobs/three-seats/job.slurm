#!/bin/sh
# As a task of an array, this plays one shard. As a plain job, it merges them all.
set -e
cd @FOLDER@
if [ -n "$SLURM_ARRAY_TASK_ID" ]; then
    exec @ARENA@ run --seed=1 --shard "$SLURM_ARRAY_TASK_ID"/2 \
        --out @FOLDER@/jobs/three-seats/shards/"$SLURM_ARRAY_TASK_ID" \
        --threads=1 --games=12 --game=dominoes --set=players=3 -- builtin:simple builtin:random builtin:random
fi
set --
for shard in $(seq 2); do set -- "$@" @FOLDER@/jobs/three-seats/shards/"$shard"; done
exec @ARENA@ merge "$@" --out @FOLDER@/jobs/three-seats 
