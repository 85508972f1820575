#!/bin/sh
# As a task of an array, this plays one shard. As a plain job, it merges them all.
set -e
cd @FOLDER@
if [ -n "$SLURM_ARRAY_TASK_ID" ]; then
    exec @ARENA@ run --seed=1 --shard "$SLURM_ARRAY_TASK_ID"/2 \
        --out @FOLDER@/jobs/odd/shards/"$SLURM_ARRAY_TASK_ID" \
        --threads=1 --games=15 --game=connect-four -- builtin:simple builtin:random builtin:random
fi
set --
for shard in $(seq 2); do set -- "$@" @FOLDER@/jobs/odd/shards/"$shard"; done
exec @ARENA@ merge "$@" --out @FOLDER@/jobs/odd 
