#!/bin/sh
# One export as a Slurm job array: each task makes one shard, into a folder that all nodes share.
#
#   sbatch --array=0-31 export.sh alpine --for unreal --tiles 64x64 -o /shared/alpine
#
# The array has no gaps, and the arguments are those of "farfell export". If tasks fail, submit the
# same line again: finished tiles are kept. Set FARFELL if the program is not on the nodes' PATH.
#SBATCH --job-name=farfell-export
set -eu

: "${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=0-N}"
if [ $((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1)) -ne "$SLURM_ARRAY_TASK_COUNT" ]; then
    echo "The array has gaps; give one range, such as --array=0-31" >&2
    exit 2
fi
exec "${FARFELL:-farfell}" export --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))/$SLURM_ARRAY_TASK_COUNT" "$@"
