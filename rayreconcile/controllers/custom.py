"""Controllers for other people's kinds."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, overload

from rayreconcile.actions import Action, Effect, WakeAt
from rayreconcile.reconcile.children import Children
from rayreconcile.reconcile.ownership import patch_metadata
from rayreconcile.runtime.controller import Controller, Desired, Handler, Observed, Reader, Watch
from rayreconcile_api.meta import Object

Reconcile = Callable[[Desired, Observed], list[Action]]
CleanUp = Callable[[Desired, Observed], Sequence[Action]]


@overload
def controller(
    model: type[Desired],
    reconcile: Reconcile[Desired, Children],
    *,
    owns: Sequence[type[Object]] = (),
    handlers: Mapping[Any, Handler] | None = None,
    finalizers: Mapping[str, CleanUp[Desired, Children]] | None = None,
) -> Controller[Desired, Children]: ...
@overload
def controller(
    model: type[Desired],
    reconcile: Reconcile[Desired, Observed],
    *,
    observe: Callable[[Desired, Reader], Awaitable[Observed]],
    handlers: Mapping[Any, Handler] | None = None,
    finalizers: Mapping[str, CleanUp[Desired, Observed]] | None = None,
) -> Controller[Desired, Observed]: ...
def controller(
    model: type[Desired],
    reconcile: Reconcile[Desired, Any],
    *,
    owns: Sequence[type[Object]] = (),
    observe: Callable[[Desired, Reader], Awaitable[Any]] | None = None,
    handlers: Mapping[Any, Handler] | None = None,
    finalizers: Mapping[str, CleanUp[Desired, Any]] | None = None,
) -> Controller[Desired, Any]:
    """Calls `reconcile` for an object of the model whenever it, or anything that its last pass read, changes.

    `reconcile` gets the `Children` of the kinds in `owns`, or whatever `observe` returns. `handlers` carry
    out effects of your own. `finalizers` map each name to the function that cleans up for it.
    """
    if owns and observe:
        raise TypeError("give `owns` or `observe`, not both: `observe` finds children with `reader.owned`")
    return Controller(
        f"{model.resource.kind.lower()}-controller",
        model,
        observe or partial(_observe_children, owns),
        partial(_with_finalizers, reconcile, finalizers) if finalizers else reconcile,
        watches=[Watch(kind) for kind in owns],
        handlers=handlers or {},
    )


async def _observe_children(owns: Sequence[type[Object]], desired: Object, reader: Reader) -> Children:
    by_kind = {kind: await reader.owned(kind) for kind in owns}
    return Children(
        by_kind=by_kind,
        across_namespaces=not desired.resource.namespaced,
        now=reader.now,
        seed=reader.seed,
        failures=reader.failures,
    )


def _with_finalizers(
    reconcile: Reconcile[Desired, Observed],
    finalizers: Mapping[str, CleanUp[Desired, Observed]],
    desired: Desired,
    observed: Observed,
) -> list[Action]:
    """Nothing is made before the finalizers are stored, and each goes only after its whole clean-up."""
    present = desired.metadata.finalizers
    if not desired.terminating:
        if missing := [name for name in finalizers if name not in present]:
            return [patch_metadata(desired, {"finalizers": [*present, *missing]})]
        return reconcile(desired, observed)
    if (name := next((each for each in finalizers if each in present), None)) is None:
        return []
    # Outside any lane, so that every failure keeps the finalizer.
    actions = [
        replace(each, lane="") if isinstance(each, Effect) else each
        for each in finalizers[name](desired, observed)
    ]
    if any(isinstance(each, WakeAt) for each in actions):
        return actions
    return [*actions, patch_metadata(desired, {"finalizers": [each for each in present if each != name]})]
