"""A translation that waits for review is paid when its original is dropped, since none will come."""

from annotation.models import Item, State
from review.pay.ledger import credit_work
from review.pay.translators import translation_work


def pay_translators(item: Item, **kwargs: object) -> None:
    """The original's lock covers its translations, because `lock_item` takes it first."""
    for translation in item.translations.filter(state=State.IN_REVIEW).order_by("pk"):
        credit_work(translation, translation_work(translation))
