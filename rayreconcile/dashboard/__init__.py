"""Ray's HTTP API, observed like any other source."""

from typing import Protocol

from rayreconcile.endpoints import Query, Value
from rayreconcile.reconcile.observation import Answer
from rayreconcile.runtime.controller import Reader


class Dashboards(Protocol):
    """All that a controller knows of Ray's dashboards."""

    def answer(self, query: Query[Value], reader: Reader) -> Answer[Value]:
        """The latest answer, at once. The reader's object is woken when it changes."""
