"""Who is paid for a translation into a further language."""

from annotation.models import Item, User, Verb
from review.models import Activity, Work

TRANSLATING = (Activity.TRANSLATION, Activity.POST_EDITING)


def translation_work(item: Item) -> list[Work]:
    """Everyone who has sent it for review is paid once, however often they mend it."""
    sent = item.events.filter(verb=Verb.TRANSLATED).values_list("actor", "data")
    # An admin may send what a translator holds.
    people = User.objects.filter(pk__in={data.get("translator", actor) for actor, data in sent})
    paid = Work.objects.filter(item=item, activity__in=TRANSLATING).values("user")
    activity = Activity.POST_EDITING if item.machine_drafts.exists() else Activity.TRANSLATION
    return [
        Work(key=f"{Activity.TRANSLATION}:{item.pk}:{user.pk}", user=user, activity=activity)
        for user in people.exclude(pk__in=paid).order_by("pk")
    ]
