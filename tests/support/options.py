"""Our options as annotations, on a resource or on a worker group's template."""

from tests.support.clusters import group


def options(**values):
    """Metadata. A value of None removes the option in a merge patch."""
    return {"annotations": {f"policy.rayreconcile/{k.replace('_', '-')}": v for k, v in values.items()}}


def group_with(metadata, name="small", **fields):
    return group(name, template={"metadata": metadata}, **fields)
