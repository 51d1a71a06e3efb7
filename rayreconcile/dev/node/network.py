"""One bridge, with a veth to each pod. Nothing has a default route."""

import ipaddress
import os
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from pyroute2 import IPRoute, NetlinkError  # type: ignore[import-untyped]

from rayreconcile.control_plane.servers import API_SERVICE_ADDRESS, SERVICE_RANGE
from rayreconcile.dev import linux

POD_RANGE = ipaddress.ip_network("10.244.0.0/16")
NODE_ADDRESS = str(POD_RANGE[1])
DOMAIN = "cluster.local"
_BRIDGE = "pods"
_POD_NAMESPACES = ("net", "uts", "ipc")


class NetworkError(Exception):
    """The kernel cannot give pods a network."""


def set_up_node(directory: Path) -> None:
    """Give this process's new network namespace its addresses, and the node's resolver."""
    with _explained(), IPRoute() as ip:
        # On loopback, one address makes its whole range local, so that any ClusterIP can be listened on.
        _bring_up(ip, "lo", API_SERVICE_ADDRESS, ipaddress.ip_network(SERVICE_RANGE).prefixlen)
        # Without a fixed MAC address, a bridge changes its own as pods come and go.
        ip.link("add", ifname=_BRIDGE, kind="bridge", address="02:00:0a:f4:00:01")
        _bring_up(ip, _BRIDGE, NODE_ADDRESS, POD_RANGE.prefixlen)
    for name, text in resolver_files("default").items():
        (directory / name).write_text(text)
        if Path("/etc", name).exists():
            linux.bind(directory / name, Path("/etc", name))


def resolver_files(namespace: str) -> dict[str, str]:
    search = f"{namespace}.svc.{DOMAIN} svc.{DOMAIN} {DOMAIN}"
    return {
        "resolv.conf": f"nameserver {NODE_ADDRESS}\nsearch {search}\noptions ndots:5\n",
        "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
    }


class PodNetwork:
    """A pod's network, UTS and IPC namespaces. They last until `close`, and take their veth with them."""

    def __init__(self, number: int, hostname: str) -> None:
        self.address = str(POD_RANGE[2 + number])
        # Namespaces belong to a thread, so these are made by one that then ends.
        with ThreadPoolExecutor(1) as thread:
            self._descriptors = thread.submit(self._create, f"pod{number}", hostname).result()

    @property
    def namespaces(self) -> list[str]:
        return [f"/proc/{os.getpid()}/fd/{descriptor}" for descriptor in self._descriptors]

    def close(self) -> None:
        for descriptor in self._descriptors:
            os.close(descriptor)

    def _create(self, link: str, hostname: str) -> list[int]:
        with _explained(), IPRoute() as node:
            [bridge] = node.link_lookup(ifname=_BRIDGE)
            linux.unshare(*_POD_NAMESPACES)
            descriptors = [os.open(f"/proc/thread-self/ns/{kind}", os.O_RDONLY) for kind in _POD_NAMESPACES]
            node.link("add", ifname=link, kind="veth", peer={"ifname": "eth0", "net_ns_fd": descriptors[0]})
            node.link("set", index=node.link_lookup(ifname=link)[0], master=bridge, state="up")
        socket.sethostname(hostname)
        with IPRoute() as pod:
            pod.link("set", index=pod.link_lookup(ifname="lo")[0], state="up")
            _bring_up(pod, "eth0", self.address, POD_RANGE.prefixlen)
            pod.route("add", dst=SERVICE_RANGE, gateway=NODE_ADDRESS)
        return descriptors


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except NetlinkError as error:
        cure = "Load the kernel's bridge and veth modules, or use --pods=simulated."
        raise NetworkError(f"cannot make a network for pods: {error}. {cure}") from error


def _bring_up(ip: IPRoute, link: str, address: str, prefix_length: int) -> None:
    [index] = ip.link_lookup(ifname=link)
    ip.link("set", index=index, state="up")
    ip.addr("add", index=index, address=address, prefixlen=prefix_length)
