"""Tells whether an operator is at work on a fleet, and what it has changed."""

from rayreconcile.testing.waiting import eventually
from tests.support.takeover.facts import differences

DISTURBING = ("create", "delete", "deletecollection")


class Witness:
    """Notes how some fleets are, to see later that nothing has happened to them."""

    def __init__(self, plane, *fleets):
        self._audit, self._fleets = plane.audit, fleets
        self._earlier_writes = len(self._audit.writes())
        self._before = self._facts()

    def changes(self):
        for fleet in self._fleets:
            fleet.settled_facts()
        disturbing = [
            each
            for each in self._audit.writes()[self._earlier_writes :]
            if each.namespace in [fleet.namespace for fleet in self._fleets]
            and each.verb in DISTURBING
            and each.resource != "events"
            and each.code < 300
        ]
        return differences(self._before, self._facts()) | dict.fromkeys(disturbing)

    def _facts(self):
        return {
            f"{each.namespace}/{key}": fact for each in self._fleets for key, fact in each.facts().items()
        }


def take_charge(fleets):
    """Waits until every head has been stamped, and every running job and service has been asked about."""
    for fleet in fleets:
        eventually(lambda fleet=fleet: stamps(fleet) == {"rayreconcile"}, timeout=120)
        expect_polling(fleet)


def stamps(fleet):
    heads = fleet.api.list("Pod", fleet.namespace, "ray.io/node-type=head")
    return {each["metadata"]["annotations"]["ray.io/kuberay-version"] for each in heads}


def expect_polling(fleet):
    """The operator that runs now reaches Ray, with the token where one is needed."""
    job, cluster = fleet.api.get("RayJob", "by-http", fleet.namespace), fleet.role("settled", "active")
    for name in (job["status"]["rayClusterName"], cluster):
        head = fleet.dashboards.head(fleet.namespace, name)
        given = {key.lower(): value for key, value in _next_request(head).headers.items()}
        token = given.get("x-ray-authorization", given.get("authorization", ""))
        assert token.removeprefix("Bearer ") == head.token


def _next_request(head):
    earlier = len(head.requests)
    return eventually(lambda: [each for each in head.requests[earlier:] if each.path.startswith("/api")])[0]
