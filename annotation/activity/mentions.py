"""Telling the people whom a comment names with @."""

import re
from collections import defaultdict

from annotation import access
from annotation.models import Item, Membership, User

MOST = 20
# Only Latin letters carry a word on, since Chinese, Japanese and Thai put no space around a name.
MENTION = r"(?<![a-z0-9_@])@(%s)(?![.@+-]?[a-z0-9_])"


def mentioned(item: Item, text: str) -> set[int]:
    """The ids of those who are named and may read the item.

    Others are passed over in silence: a refusal would tell an author who is reviewing their item.
    """
    held = item.project.memberships.exclude(status=Membership.Status.SUSPENDED)
    called = defaultdict(set)
    for user in User.objects.filter(is_active=True, pk__in=held.values("user")):
        # Pages show the name, so it is often all that a writer knows.
        for label in (user.username, str(user)):
            called[_plain(label)].add(user)
    longest_first = "|".join(map(re.escape, sorted(called, key=len, reverse=True)))
    typed = list(dict.fromkeys(re.findall(MENTION % longest_first, _plain(text))))[:MOST]
    members = (access.get_member(user, item.project_id) for label in typed for user in called[label])
    return {member.user.pk for member in members if access.items(member).filter(pk=item.pk).exists()}


def _plain(text: str) -> str:
    return " ".join(User.normalize_username(text).split())
