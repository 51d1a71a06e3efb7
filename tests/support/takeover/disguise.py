"""Makes our objects look like KubeRay v1.8.0's, of which there is no recording."""

from copy import deepcopy

from rayreconcile.reconcile import annotations as keys


def as_kuberays(objects):
    """Without our notes. Make them under `--default-auth-mode=disabled`, which is what v1.8.0 does."""
    disguised = deepcopy(list(objects))
    for each in disguised:
        notes = each["metadata"].get("annotations", {})
        for key in [key for key in notes if key.startswith(keys.OUR_PREFIX)]:
            del notes[key]
        if keys.OPERATOR_VERSION in notes:
            notes[keys.OPERATOR_VERSION] = "v1.8.0"
    return disguised
