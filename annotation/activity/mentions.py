"""Telling the people whom a comment names with @."""

import re

from annotation import access
from annotation.models import Item, Membership, User

MENTION = re.compile(r"(?<![\w@])@([\w.@+-]{1,90})")
MOST = 20


def mentioned(item: Item, text: str) -> set[int]:
    """The ids of those who are named and may read the item.

    Others are passed over in silence: a refusal would tell an author who is reviewing their item.
    """
    typed = list(dict.fromkeys(map(User.normalize_username, MENTION.findall(text))))[:MOST]
    # A sentence may end straight after a name.
    names = {*typed, *(name.rstrip(".-") for name in typed)}
    held = item.project.memberships.exclude(status=Membership.Status.SUSPENDED)
    people = User.objects.filter(username__in=names, is_active=True, pk__in=held.values("user"))
    members = (access.get_member(user, item.project_id) for user in people)
    return {member.user.pk for member in members if access.items(member).filter(pk=item.pk).exists()}
