"""Controllers for other people's kinds, which observe nothing but their own children."""

from collections.abc import Callable, Sequence

from rayreconcile.actions import Action
from rayreconcile.reconcile.children import Children
from rayreconcile.runtime.controller import Controller, Desired, Reader, Watch
from rayreconcile_api.meta import Object


def controller(
    model: type[Desired],
    reconcile: Callable[[Desired, Children], list[Action]],
    *,
    owns: Sequence[type[Object]] = (),
) -> Controller[Desired, Children]:
    """Calls `reconcile` for an object of the model whenever it, or a child of a kind in `owns`, changes."""

    async def observe(_desired: Desired, reader: Reader) -> Children:
        by_kind = {kind: await reader.owned(kind) for kind in owns}
        return Children(by_kind=by_kind, now=reader.now, seed=reader.seed, failures=reader.failures)

    name = f"{model.resource.kind.lower()}-controller"
    return Controller(name, model, observe, reconcile, watches=[Watch(kind) for kind in owns])
