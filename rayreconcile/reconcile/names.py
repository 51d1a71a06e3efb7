"""Names as KubeRay derives them. Users' tools and stored objects depend on every one."""

import hashlib
from collections.abc import Collection, Iterator
from itertools import count

HEAD_GROUP = "headgroup"
AUTOSCALER_CONTAINER = "autoscaler"
COLLECTOR_CONTAINER = "ray-history-collector"
SUBMITTER_CONTAINER = "ray-job-submitter"

_SUFFIX_ALPHABET = "bcdfghjklmnpqrstvwxz2456789"
_SUFFIX_LENGTH = 5


def short_name(name: str) -> str:
    """The last 50 characters, made to start with a letter."""
    tail = name[-50:]
    return tail if tail[:1].isalpha() else f"r{tail[1:]}"


def short_label(value: str) -> str:
    """The last 63 characters, made to start with a letter or digit."""
    tail = value[-63:]
    return tail if tail[:1].isalnum() else f"r{tail[1:]}"


def identifier(owner: str, node_type: str) -> str:
    return short_label(f"{owner}-{node_type}")


def fresh_names(prefix: str, seed: int, taken: Collection[str] = ()) -> Iterator[str]:
    """Names like those of `generateName`, but drawn from the seed, so that a retry repeats them."""
    drawn = set()
    for draw in count():
        digest = hashlib.blake2b(f"{seed}/{prefix}/{draw}".encode(), digest_size=_SUFFIX_LENGTH).digest()
        name = prefix + "".join(_SUFFIX_ALPHABET[byte % len(_SUFFIX_ALPHABET)] for byte in digest)
        if name not in taken and name not in drawn:
            drawn.add(name)
            yield name


def head_stem(cluster: str) -> str:
    return f"{cluster[:50].lower()}-head"


def worker_prefix(cluster: str, group: str) -> str:
    return f"{f'{cluster}-{group}'[:50].lower()}-worker-"
