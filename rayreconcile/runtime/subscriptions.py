"""Remembers what each object's last pass read, and wakes the object when any of that changes."""

from collections.abc import Callable, Container, Hashable
from dataclasses import dataclass, field


@dataclass(slots=True, eq=False)
class Follower:
    wake: Callable[[], None]
    wake_later: Callable[[], None] | None = None
    is_busy: Callable[[], bool] = lambda: False
    """Whether it is in a pass, or waits for one."""
    topics: set[Hashable] = field(default_factory=set)
    progress: Container[Hashable] = ()
    """Those of the topics that call `wake_later`."""


class Subscriptions:
    def __init__(self) -> None:
        self._followers: dict[Hashable, list[Follower]] = {}

    def follow(self, follower: Follower, topic: Hashable) -> None:
        if topic not in follower.topics:
            follower.topics.add(topic)
            self._followers.setdefault(topic, []).append(follower)

    def keep_only(self, follower: Follower, topics: set[Hashable]) -> None:
        for topic in follower.topics - topics:
            self._followers[topic].remove(follower)
            if not self._followers[topic]:
                del self._followers[topic]
        follower.topics &= topics

    def followed(self, topic: Hashable) -> bool:
        return topic in self._followers

    def all_busy(self, topic: Hashable) -> bool:
        """Whether news of the topic would have to wait for each of its followers."""
        return self.followed(topic) and all(each.is_busy() for each in self._followers[topic])

    def announce(self, topic: Hashable) -> None:
        for follower in self._followers.get(topic, ()):
            if follower.wake_later and topic in follower.progress:
                follower.wake_later()
            else:
                follower.wake()
