"""How many processor cores this process may really use."""

import os
from math import ceil
from pathlib import Path

CONTROL_GROUP = Path("/sys/fs/cgroup")
QUOTA_FILES = [["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]]
"""Versions 2 and 1 of Linux's control groups."""


def usable_cores(control_group: Path = CONTROL_GROUP) -> int:
    """A container sees all of its host's cores, whatever its CPU limit."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    for names in QUOTA_FILES:
        if all((control_group / name).is_file() for name in names):
            quota, period = " ".join((control_group / name).read_text() for name in names).split()
            if quota.isdigit():
                return min(cores, ceil(int(quota) / int(period)))
    return cores
