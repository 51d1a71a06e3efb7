"""A stand-in for a gateway controller, which accepts every Gateway and HTTPRoute and carries no request."""

from contextlib import contextmanager, suppress

from rayreconcile.control_plane.api import ApiError
from rayreconcile.control_plane.watch import Watch
from tests.support.services import accepted


@contextmanager
def watching(api, namespace, kind, hear):
    """Calls `hear` with each version of each object."""

    def heard(each, gone):
        if not gone:
            hear(each | {"kind": kind})

    watch = Watch(api, kind, heard, namespace)
    watch.start()
    try:
        yield
    finally:
        watch.stop()


@contextmanager
def accepting_routes(api, namespace):
    def accept(each):
        if each.get("status") != (status := accepted(each)):
            with suppress(ApiError):  # It may have just gone.
                name = each["metadata"]["name"]
                api.patch(each["kind"], name, namespace, {"status": status}, subresource="status")

    with watching(api, namespace, "Gateway", accept), watching(api, namespace, "HTTPRoute", accept):
        yield
