"""A narrow projection of the kind that limits evictions."""

from pydantic import Field

from rayreconcile_api.base import Json, Resource
from rayreconcile_api.meta import Object


class PodDisruptionBudget(Object):
    resource = Resource("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets")
    spec: Json = Field(default_factory=dict)
