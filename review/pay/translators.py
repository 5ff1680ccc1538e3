"""Who is paid for a translation into a further language."""

from django.db.models import F, Q

from annotation.models import Item, State, User, Verb
from review.models import Activity, Work

TRANSLATING = (Activity.TRANSLATION, Activity.POST_EDITING)
# As with an item's second language, its original's own author earns nothing more for it.
IMPORTED_WORK = Q(batch__isnull=False, imported_as_approved=False) & ~Q(author=F("original__author"))


def translation_work(item: Item) -> list[Work]:
    """Everyone who has sent it for review is paid once, however often they mend it."""
    sent = item.events.filter(verb=Verb.TRANSLATED).values_list("actor", "data")
    # An admin may send what a translator holds.
    senders = {data.get("translator", actor) for actor, data in sent}
    if item.batch_id and Item.objects.filter(IMPORTED_WORK, pk=item.pk).exists():
        senders.add(item.author_id)
    # Another translator may have taken it over since.
    came_sent = item.events.filter(verb=Verb.IMPORTED, data__state=State.IN_REVIEW)
    if (
        item.batch
        and item.original
        and item.batch.author_id != item.original.author_id
        and came_sent.exists()
    ):
        senders.add(item.batch.author_id)
    people = User.objects.filter(pk__in=senders)
    paid = Work.objects.filter(item=item, activity__in=TRANSLATING).values("user")
    activity = Activity.POST_EDITING if item.machine_drafts.exists() else Activity.TRANSLATION
    return [
        Work(key=f"{Activity.TRANSLATION}:{item.pk}:{user.pk}", user=user, activity=activity)
        for user in people.exclude(pk__in=paid).order_by("pk")
    ]
