"""Slowing those who guess passwords and codes. The counts are rows, so every process shares them."""

import ipaddress
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from annotation.models.people import Guess

QUARTER_HOUR, DAY = timedelta(minutes=15), timedelta(days=1)


class Allowance(NamedTuple):
    """At most so many wrong guesses of one kind within a time. An empty username stands for everyone."""

    username: str
    kind: str
    most: int
    within: timedelta = QUARTER_HOUR
    link_helps: bool = True

    @property
    def counter(self) -> str:
        return _hashed(f"{self.kind}\n{self.username}")


class TooManyGuesses(Exception):
    def __init__(self, seconds: int, *, link_helps: bool) -> None:
        minutes = math.ceil(seconds / 60)
        if link_helps:
            message = ngettext(
                "Too many wrong tries. Wait %(n)d minute, or ask an admin for a password link.",
                "Too many wrong tries. Wait %(n)d minutes, or ask an admin for a password link.",
                minutes,
            )
        else:
            message = ngettext(
                "Too many wrong tries. Wait %(n)d minute, or ask the server's operator.",
                "Too many wrong tries. Wait %(n)d minutes, or ask the server's operator.",
                minutes,
            )
        super().__init__(message % {"n": minutes})
        self.seconds = seconds


def sign_in(username: str, address: str, *, known_browser: bool) -> list[Allowance]:
    """A browser that has signed in before is counted apart, where no stranger can use up its tries."""
    if known_browser:
        return [Allowance(username, "known browser", 10)]
    place = f"from {_network(address)}"
    return [
        Allowance(username, place, 10),
        Allowance(username, "from anywhere", 50),
        # A whole workshop shares one address.
        Allowance("", place, 500),
    ]


def own_password(username: str) -> list[Allowance]:
    return [Allowance(username, "signed in", 10)]


def code(username: str) -> list[Allowance]:
    """A password link clears neither, or an admin who can make links could guess for ever."""
    return [
        Allowance(username, "code", 5, link_helps=False),
        Allowance(username, "code in a day", 20, DAY, link_helps=False),
    ]


@contextmanager
def counted(allowances: list[Allowance]) -> Iterator[None]:
    """Check one guess inside. It counts as wrong if that raises. Call outside any transaction."""
    _require_room(allowances, own=0)
    Guess.objects.filter(made_at__lt=timezone.now() - DAY).delete()
    # Written before the check, or guesses sent together would all find room.
    with transaction.atomic():
        # One by one, because `bulk_create` gives no ids on SQLite before 3.35.
        rows = [
            Guess.objects.create(subject=_hashed(each.username), counter=each.counter) for each in allowances
        ]
    this_guess = Guess.objects.filter(pk__in=[row.pk for row in rows])
    try:
        _require_room(allowances, own=1)
    except TooManyGuesses:
        this_guess.delete()
        raise
    yield
    this_guess.delete()


def forgive(username: str, *, codes_too: bool = False) -> None:
    kept = [] if codes_too else [each.counter for each in code(username)]
    Guess.objects.filter(subject=_hashed(username)).exclude(counter__in=kept).delete()


def _require_room(allowances: list[Allowance], own: int) -> None:
    now, waits = timezone.now(), []
    for each in allowances:
        recent = Guess.objects.filter(counter=each.counter, made_at__gt=now - each.within)
        times = recent.order_by("-made_at").values_list("made_at", flat=True)
        last_allowed = each.most - 1 + own
        waits += [made_at + each.within - now for made_at in times[last_allowed : last_allowed + 1]]
    if waits:
        link_helps = all(each.link_helps for each in allowances)
        raise TooManyGuesses(math.ceil(max(waits).total_seconds()), link_helps=link_helps)


def _network(address: str) -> str:
    """One IPv6 line holds a whole /64 of addresses."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _hashed(text: str) -> str:
    return salted_hmac("guesses", text.encode(errors="replace"), algorithm="sha256").hexdigest()[:32]
