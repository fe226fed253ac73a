#!/bin/bash
# shellcheck disable=SC2154 # script.cpp puts Slurm's options and five variables in front.
node=job$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID

# The job's comment reaches the user even from a node that cannot see the share folder.
report() {
  scontrol update JobId="${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" Comment="adarare: $1"
}

fail() {
  report "failed: $1"
  exit 1
}

report starting

# A job that has run before goes on without the folder, and catches up later.
if [[ -z ${SLURM_RESTART_COUNT:-} ]] && ! timeout -s KILL 15 test -r "$marker" -a -w "$share"; then
  fail "it cannot see or write $share. Give -o a folder on a file system that every node mounts."
fi

# The name is the same after a requeue, which thus resumes if it comes to the same machine.
work=${scratch:-${SLURM_TMPDIR:-${TMPDIR:-/tmp}}}/$SLURM_JOB_NAME-$node
[[ -d $work ]] || mkdir -m 700 -- "$work"
if [[ ! -d $work || -L $work || ! -O $work ]]; then
  fail "it cannot make $work. Give --scratch a folder on each node's own disk."
fi
: >"$work/log"
touch "$work/started"

"${fuzz[@]}" -o "$work/out" --share "$share" --no-create --node "$node" "${target[@]}" \
  >>"$work/log" 2>&1 &
fuzzer=$!

# Slurm sends SIGTERM to every process of the job. `adarare cluster cancel` sends SIGUSR1 to this
# one alone.
is_stopped=
trap 'is_stopped=1' TERM
trap 'is_stopped=1; kill -TERM "$fuzzer"' USR1

# Only this copier waits if the share folder hangs.
(
  trap '' TERM
  mkdir "$share/logs"
  exec tail -n +1 -f --pid="$fuzzer" "$work/log" >>"$share/logs/$node.log"
) 2>/dev/null &
copier=$!

# An ensemble lists its edges once the target has run its seeds.
while kill -0 "$fuzzer" 2>/dev/null; do
  if [[ -n $(find "$work" -name .carol_edges.csv -newer "$work/started" -print -quit) ]]; then
    report fuzzing
    break
  fi
  sleep 0.5
done

# A signal cuts a wait short.
while kill -0 "$fuzzer" 2>/dev/null; do wait "$fuzzer"; done
wait "$fuzzer"
status=$?
timeout 5 tail -s 0.2 -f --pid="$copier" /dev/null
kill -KILL "$copier" 2>/dev/null

if [[ -e $work/out/.carol_unpublished ]]; then
  fail "it could not publish its last finds, which are in $work/out."
fi
last_words=$(tail -n 1 "$work/log" | cut -c 1-900)
if ((status == 0)) || [[ ! -d $work/out ]]; then rm -rf -- "$work"; fi
if ((status != 0)) && [[ -z $is_stopped ]]; then
  fail "${last_words#adarare: }"
fi
report ended
