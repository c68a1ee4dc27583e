#!/usr/bin/env bash
# usage: tests/consumers/slurm.sh FARFELL
# Runs examples/slurm/export.sh on a one-node Slurm of its own, on loopback, and compares the result
# with one plain run. Needs root, and: scripts/install-packages consumers
set -euo pipefail

# The daemons take orders from anyone, so they get a network of their own, which has only loopback.
if [[ ${2:-} != --isolated ]]; then
    exec unshare --net "$0" "$1" --isolated
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo # getaddrinfo sees no IPv4 where 127.0.0.1 is the only address

FARFELL=$(realpath "$1")
script=$(realpath "$(dirname "$0")/../../examples/slurm/export.sh")
work=$(mktemp -d)
export FARFELL FARFELL_CACHE=$work/cache SLURM_CONF=$work/slurm.conf
daemons=()
trap 'kill "${daemons[@]}"; wait; cd /; rm -rf "$work"' EXIT
cd "$work"
mkdir state spool

cat >slurm.conf <<END
ClusterName=farfell
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
END

slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N localhost >slurmd.log 2>&1 &
daemons+=($!)

words=(hills --for 3dtiles --size 129 --tiles 4x3)
timeout 60 sbatch --wait --array=0-3 "$script" "${words[@]}" -o sharded || {
    tail ./*.log ./*.out
    exit 1
}
cat slurm-*.out
"$FARFELL" export "${words[@]}" -o whole
"$FARFELL" check sharded
diff -r whole sharded
echo "Slurm's four tasks gave the files of one run"
