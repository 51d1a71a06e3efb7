"""The custom resource definitions of `ray.io`, generated from the models."""

from rayreconcile.crds.definition import definitions

__all__ = ["definitions"]
