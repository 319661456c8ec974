# Servers for the sweeps' tests. Each runs within `isolated`, and dies with it.

# isolated FUNCTION: runs it in namespaces of its own, where the only network is loopback.
isolated() {
    unshare --net --uts --mount --pid --fork --mount-proc true 2>/dev/null || skip "needs root, for namespaces"
    {
        declare -f
        echo 'set -eo pipefail; ip link set lo up; ip address add 127.0.0.2/8 dev lo; hostname localhost'
        echo "$1"
    } >isolated.bash
    timeout 200 unshare --net --uts --mount --pid --fork --kill-child --mount-proc bash isolated.bash
}

# await COMMAND...: until it succeeds, for up to 30 s.
await() {
    for _ in {1..300}; do
        "$@" &>/dev/null && return
        sleep 0.1
    done
    "$@"
}

# start_sshd NAME PORT: a worker with a home of its own, in a process tree of its own, whose root
# is in NAME.pid.
start_sshd() {
    [[ -f key ]] || ssh-keygen -q -t ed25519 -N '' -f key
    [[ -d /run/sshd ]] || mount -t tmpfs none /run
    mkdir -p /run/sshd "$1"
    lines "ListenAddress 127.0.0.1:$2" "HostKey $PWD/key" "AuthorizedKeysFile $PWD/key.pub" 'StrictModes no' \
        'UsePAM no' 'PidFile none' "ForceCommand cd $PWD/$1 && HOME=\$PWD WORKER=$1 exec bash -c \"\$SSH_ORIGINAL_COMMAND\"" >"$1.conf"
    lines "Host $1" 'HostName 127.0.0.1' "Port $2" "IdentityFile $PWD/key" 'StrictHostKeyChecking no' \
        'UserKnownHostsFile /dev/null' 'LogLevel ERROR' 'KexAlgorithms curve25519-sha256' >>ssh.conf
    unshare --pid --fork --kill-child --mount-proc /usr/sbin/sshd -D -f "$PWD/$1.conf" &
    echo $! >"$1.pid"
    export PARALLEL_SSH="ssh -F $PWD/ssh.conf"
    await ssh -F ssh.conf "$1" true
}

start_slurm() {
    mkdir slurm
    head -c 128 /dev/urandom >slurm/key
    chmod 600 slurm/key
    munged -F -f --key-file slurm/key --socket "$PWD/slurm/munge" --pid-file slurm/munge.pid --seed-file slurm/seed 2>slurm/munge.log &
    export SLURM_CONF=$PWD/slurm/conf
    lines ClusterName=test 'SlurmctldHost=localhost(127.0.0.1)' CommunicationParameters=NoCtldInAddrAny,NoInAddrAny \
        "AuthInfo=socket=$PWD/slurm/munge" SlurmUser=root ProctrackType=proctrack/linuxproc TaskPlugin=task/none \
        SlurmdParameters=config_overrides SelectType=select/cons_tres SelectTypeParameters=CR_CPU \
        SchedulerParameters=batch_sched_delay=0 "StateSaveLocation=$PWD/slurm" "SlurmdSpoolDir=$PWD/slurm" \
        "SlurmctldPidFile=$PWD/slurm/control.pid" "SlurmdPidFile=$PWD/slurm/node.pid" \
        'NodeName=localhost NodeAddr=127.0.0.1 CPUs=4' 'PartitionName=all Nodes=ALL Default=YES' >"$SLURM_CONF"
    await test -S slurm/munge
    slurmctld -D &>slurm/control.log &
    slurmd -D -N localhost &>slurm/node.log &
    await bash -c 'sinfo --noheader --format %t | grep -qx idle'
}
