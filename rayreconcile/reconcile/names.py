"""The labels and names that KubeRay uses. Users' tools and stored objects depend on every one."""

import hashlib
from collections.abc import Collection, Iterator
from itertools import count

CLUSTER = "ray.io/cluster"
NODE_TYPE = "ray.io/node-type"
GROUP = "ray.io/group"
IDENTIFIER = "ray.io/identifier"
SERVE = "ray.io/serve"
ORIGIN_KIND = "ray.io/originated-from-crd"
ORIGIN_NAME = "ray.io/originated-from-cr-name"
SUBMISSION_MODE = "ray.io/job-submission-mode"
CREATED_BY = "app.kubernetes.io/created-by"
APP_LABELS = {"app.kubernetes.io/name": "kuberay", CREATED_BY: "kuberay-operator"}

HEAD_GROUP = "headgroup"

OPERATOR_VERSION = "ray.io/kuberay-version"
OUR_VERSION = "rayreconcile"
"""KubeRay re-stamps what bears another's version, where it would restart what bears a wrong hash."""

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
