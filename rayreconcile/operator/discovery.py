"""Asks the API server at start-up what it serves, and completes the settings."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace

from rayreconcile.operator.options import OperatorOptions, chosen_scheduler
from rayreconcile.reconcile.scheduling import Scheduler, in_tree
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.errors import FatalError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.requests import Request
from rayreconcile_api.base import Resource

_OPENSHIFT_GROUPS = {"route.openshift.io", "security.openshift.io", "config.openshift.io"}


async def discover_settings(client: Client, options: OperatorOptions) -> Settings:
    # The list of groups comes from the server itself, so a broken aggregated API cannot spoil it.
    groups = {group["name"] for group in json.loads(await client.send(Request("GET", "/apis")))["groups"]}
    on_openshift = not groups.isdisjoint(_OPENSHIFT_GROUPS)
    if options.settings.gates.sidecar_submitter_restart:
        await _require_restart_rules(client)
    if scheduler := await in_served_version(client, chosen_scheduler(options)):
        cure = "install the batch scheduler first, or start without it"
        if options.batch_scheduler == "kubernetes-was":
            cure = (
                "KubernetesWAS needs Kubernetes' gate GenericWorkload, and either that API (Kubernetes 1.36)"
                " or scheduling.k8s.io/v1alpha3 (1.37)"
            )
        await require_crds(client, scheduler.requires(), cure=cure)
    return replace(
        options.settings,
        scheduler=scheduler,
        use_routes=on_openshift and not options.ingress_on_openshift,
        cert_manager="cert-manager.io" in groups,
    )


async def in_served_version(client: Client, scheduler: Scheduler | None) -> Scheduler | None:
    """Each release of Kubernetes has had its own API for gangs."""
    for version in in_tree.VERSIONS if type(scheduler) is in_tree.InTree else ():
        workloads = version.requires()[0]
        if workloads.plural in await client.served(workloads.api_version):
            return version
    return scheduler


async def _require_restart_rules(client: Client) -> None:
    version = json.loads(await client.send(Request("GET", "/version")))["gitVersion"]
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < (1, 35):
        raise FatalError(
            f"the gate SidecarSubmitterRestart needs Kubernetes 1.35 or later, and this is {version}"
        )


async def require_crds(client: Client, resources: Iterable[Resource], *, cure: str) -> None:
    """By discovery, because the operator's role cannot read CRDs."""
    for resource in resources:
        if resource.plural not in await client.served(resource.api_version):
            group = resource.api_version.partition("/")[0]
            raise FatalError(f"the CRD {resource.plural}.{group} ({resource.api_version}) is missing; {cure}")
