# shellcheck shell=bash
# Starts a Slurm of one node, with its own munged. It follows common.sh.

need munged mungekey slurmctld slurmd sbatch
grep -q 4294967295 /proc/self/uid_map || skip "slurmd needs the real root"

# With 127.0.0.1 alone, glibc takes the machine to have no IPv4.
ip address add 127.0.0.2/8 dev lo
# The daemons bind the address of this name.
hostname localhost

server=${work:?}/server
mkdir -p "$server"/{state,spool}
export SLURM_CONF=$server/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$server/munge.socket
StateSaveLocation=$server/state
SlurmdSpoolDir=$server/spool
SlurmctldPidFile=$server/slurmctld.pid
SlurmdPidFile=$server/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=low Nodes=ALL Default=YES
PartitionName=urgent Nodes=ALL PriorityTier=2
END

mungekey --keyfile="$server/munge.key"
munged --force --key-file="$server/munge.key" --socket="$server/munge.socket" \
  --pid-file="$server/munged.pid" --log-file="$server/munged.log" \
  --seed-file="$server/munged.seed" || skip "munged does not start"
slurmctld -D >"$server/log" 2>&1 &
slurmd -D -N localhost >>"$server/log" 2>&1 &

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>&1) == idle ]]; }
(patience=30 await "the node" node_is_idle) ||
  skip "Slurm does not start: $(tail -n 5 "$server/log")"
