"""Batch schedulers: the protocol, and one file for each that is built in."""

from rayreconcile.reconcile.phases import Prerequisite
from rayreconcile.reconcile.scheduling.gang import Gang, PodSet
from rayreconcile.reconcile.scheduling.protocol import Placement, Scheduler

__all__ = ["Gang", "Placement", "PodSet", "Prerequisite", "Scheduler"]
