"""Statuses: the C integers, with their names."""

from __future__ import annotations


class Status(int):
    """What a C function returned. It is an int in every way, except that it prints its name."""

    name: str

    def __new__(cls, value: int, name: str = "") -> Status:
        self = super().__new__(cls, value)
        self.name = name or str(int(value))
        return self

    def __repr__(self) -> str:
        return self.name


class Family(dict[int, Status]):
    """The statuses of one C type, by value. An injected fault can give a value with no name."""

    def add(self, name: str, value: int) -> Status:
        status = Status(value, name)
        self.setdefault(value, status)
        return status

    def __missing__(self, value: int) -> Status:
        return Status(value)
