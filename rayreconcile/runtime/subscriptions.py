"""Remembers what each object's last pass read, and wakes the object when any of that changes."""

from collections.abc import Callable, Hashable


class Follower:
    __slots__ = ("topics", "wake")

    def __init__(self, wake: Callable[[], None]) -> None:
        self.wake = wake
        self.topics: set[Hashable] = set()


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

    def announce(self, topic: Hashable) -> None:
        for follower in self._followers.get(topic, ()):
            follower.wake()
