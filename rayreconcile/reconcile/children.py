"""What a reconciler of another kind needs: to see its children, to make them, and to report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from pydantic.alias_generators import to_camel

from rayreconcile.actions import Action, Create, WriteStatus
from rayreconcile.reconcile.observation import Observation
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.base import Json, Projection
from rayreconcile_api.meta import Object

Kind = TypeVar("Kind", bound=Object)


@dataclass(frozen=True, kw_only=True)
class Children(Observation):
    by_kind: Mapping[type[Object], tuple[Object, ...]] = field(default_factory=dict)
    across_namespaces: bool = False

    def of(self, kind: type[Kind]) -> dict[str, Kind]:
        """The objects of this kind that the reconciled object controls, by name.

        The namespaced children of a cluster-scoped object go by `NAMESPACE/NAME`, as names may repeat.
        """
        if kind not in self.by_kind:
            raise LookupError(f"{kind.__name__} is not among the kinds that the controller owns")
        qualified = self.across_namespaces and kind.resource.namespaced
        return {
            f"{child.namespace}/{child.name}" if qualified else child.name: cast(Kind, child)
            for child in self.by_kind[kind]
        }


def create_child(
    owner: Object, kind: type[Object], name: str, *, namespace: str = "", **fields: Any
) -> Create:
    """Creates an object that is deleted with its owner. `fields` are such as `spec`, and may hold models.

    Only a cluster-scoped owner needs `namespace`. The children of any other are in its own, because
    Kubernetes allows no other owner. To make an object elsewhere, use `Create` and a finalizer.
    """
    resource, home = kind.resource, _namespace_of_child(owner, kind, name, namespace)
    body = {to_camel(key): _on_the_wire(value) for key, value in fields.items()}
    own = {"name": name, **({"namespace": home} if home else {}), "ownerReferences": [owner.as_owner()]}
    identity = {"apiVersion": resource.api_version, "kind": resource.kind}
    manifest = identity | body | {"metadata": body.get("metadata", {}) | own}
    lane = Lane.of_object(name if owner.namespace else f"{home}/{name}")
    return Create(resource, manifest, subject=resource.kind, lane=lane)


def _namespace_of_child(owner: Object, kind: type[Object], name: str, given: str) -> str:
    child = f"the {kind.resource.kind} {name}"
    home = (given or owner.namespace) if kind.resource.namespaced else ""
    if kind.resource.namespaced and not home:
        raise ValueError(f"{owner.ref} is cluster-scoped, so name the namespace of {child}")
    if owner.namespace not in ("", home):
        raise ValueError(
            f"Kubernetes lets {owner.ref} own only objects of its namespace, and not {child}. "
            "Make that with `Create`, and delete it in a finalizer"
        )
    return home


def update_status(target: Object, status: Projection | Json) -> list[Action]:
    """A `WriteStatus` in a list, or nothing if the status is so already. The CRD needs that subresource."""
    if "status" not in type(target).model_fields:
        raise TypeError(
            f"{type(target).__name__} must declare a `status` field, or it could never be compared"
        )
    wanted = _on_the_wire(status)
    if target.to_wire().get("status", {}) == wanted:
        return []
    return [WriteStatus(target.ref, wanted, resource_version=target.metadata.resource_version)]


def _on_the_wire(value: Any) -> Any:
    """As the API server stores it: without models, tuples or nulls."""
    if isinstance(value, Projection):
        return value.to_wire()
    if isinstance(value, Mapping):
        return {key: _on_the_wire(each) for key, each in value.items() if each is not None}
    return [_on_the_wire(each) for each in value] if isinstance(value, list | tuple) else value
