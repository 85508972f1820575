#!/bin/sh
# As a task of an array, this plays one shard. As a plain job, it merges them all.
set -e
cd @FOLDER@
if [ -n "$SLURM_ARRAY_TASK_ID" ]; then
    exec @ARENA@ run --seed=1 --shard "$SLURM_ARRAY_TASK_ID"/2 \
        --out @FOLDER@/jobs/files/shards/"$SLURM_ARRAY_TASK_ID" \
        --threads=1 --games=4 --game=ur -- bots/ann/bot.py bots/greedy.py bots/trained.py exec:bots/first_move.sh
fi
set --
for shard in $(seq 2); do set -- "$@" @FOLDER@/jobs/files/shards/"$shard"; done
exec @ARENA@ merge "$@" --out @FOLDER@/jobs/files 
