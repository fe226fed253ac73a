"""A real Slurm with two nodes. Each machine is a set of namespaces, with the test's files."""

import json
import os
import shutil
import signal
import subprocess

import pytest

from engines.instances import wait_for
from harness.programs import ADARARE, environment, run

UNSHARE = ("unshare", "--net", "--uts", "--ipc", "--pid", "--fork", "--kill-child", "--mount-proc")
ADDRESSES = {"head": "10.0.0.1", "n1": "10.0.0.11", "n2": "10.0.0.12"}

# The timers are as short as Slurm takes them. A requeued job waits for cred_expire.
CONFIG = """ClusterName=test
SlurmctldHost=head(10.0.0.1)
SlurmUser=root
AuthInfo=socket={0}/munge.socket,cred_expire=5
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool-%n
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/%n.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
SlurmdTimeout=20
ReturnToService=2
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=n1 NodeAddr=10.0.0.11 CPUs=1
NodeName=n2 NodeAddr=10.0.0.12 CPUs=1
PartitionName=main Nodes=n1,n2 Default=YES PriorityTier=1
PartitionName=urgent Nodes=n1,n2 PriorityTier=2 PreemptMode=OFF
"""


def skip_without_namespaces():
    if missing := [name for name in ("slurmctld", "slurmd", "sbatch", "munged", "ip")
                   if not shutil.which(name)]:
        pytest.skip(f"it needs {', '.join(missing)}")
    if os.geteuid() != 0 or run(*UNSHARE, "ip", "link", "add", "type", "veth",
                                check=False).returncode:
        pytest.skip("it needs root's right to make namespaces and virtual networks")


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.env = {"SLURM_CONF": folder / "slurm.conf"}
        self.machines = {}  # The first process of each, whose end is the end of all.
        self.processes = []
        self.links = 0

    def start(self):
        (self.folder / "state").mkdir()
        (self.folder / "slurm.conf").write_text(CONFIG.format(self.folder))
        (self.folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        (self.folder / "munge.key").write_bytes(os.urandom(64))
        self.boot("head")
        self.on("head", "sh", "-ec", "ip link add lan type bridge; ip link set lan up;"
                f"ip address add {ADDRESSES['head']}/24 dev lan")
        self.serve("head", "munged", "--foreground", "--force", *(
            f"--{option}={self.folder}/munge.{ending}" for option, ending in (
                ("socket", "socket"), ("key-file", "key"), ("pid-file", "pid"),
                ("seed-file", "seed"))))
        wait_for((self.folder / "munge.socket").exists)
        self.serve("head", "slurmctld", "-D")
        wait_for(lambda: "UP" in self.on("head", "scontrol", "ping", check=False).stdout)
        for name in ("n1", "n2"):
            self.add_node(name)
        wait_for(lambda: self.on("head", "sinfo", "-hN", "-pmain", "-o%t").stdout == "idle\n" * 2)

    def stop(self):
        for name in list(self.machines):
            self.kill(name)
        for process in self.processes:
            process.kill()
            process.wait()

    def spawn(self, log, *command):
        with open(self.folder / f"{log}.log", "a") as output:
            self.processes.append(subprocess.Popen(
                [str(word) for word in command], env=environment(**self.env),
                stdin=subprocess.DEVNULL, stdout=output, stderr=output))
        return self.processes[-1]

    def boot(self, name):
        ready = self.folder / "ready"
        holder = self.spawn(name, *UNSHARE, "bash", "-ec", 'hostname "$0"; ip link set lo up;'
                            ': >"$1"; while :; do sleep 1000; done', name, ready)
        wait_for(ready.exists)
        ready.unlink()
        with open(f"/proc/{holder.pid}/task/{holder.pid}/children") as children:
            self.machines[name] = int(children.read())

    def add_node(self, name):
        self.boot(name)
        self.links += 1
        link = f"link{self.links}"
        run("nsenter", "--net", "--target", self.machines["head"], "sh", "-ec",
            f"ip link add {link} type veth peer eth0 address 02:00:00:00:00:0{name[1]} "
            f"netns {self.machines[name]}; ip link set {link} master lan up")
        self.on(name, "sh", "-ec",
                f"ip address add {ADDRESSES[name]}/24 dev eth0; ip link set eth0 up")
        self.serve(name, "slurmd", "-D", "-b", "-N", name)

    def kill(self, name):
        os.kill(self.machines.pop(name), signal.SIGKILL)

    def within(self, name):
        return ("nsenter", "--net", "--uts", "--ipc", "--pid", "--mount", "--target",
                self.machines[name])

    def serve(self, name, *command):
        self.spawn(f"{name}-{command[0]}", *self.within(name), *command)

    def on(self, name, *command, env=None, **keywords):
        return run(*self.within(name), *command, env={**self.env, **(env or {})}, **keywords)

    def adarare(self, *words, **keywords):
        return self.on("head", ADARARE, "cluster", *words, **keywords)

    def jobs(self, share):
        return json.loads(self.adarare("status", "--json", share).stdout)["jobs"]
