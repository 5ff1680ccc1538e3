"""A small project with a fixed cast, made by the real rules. Its text is model-written."""

import hashlib
import io
import itertools
import threading

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from PIL import Image
from rest_framework.test import APIClient

from annotation.items.drafts import create_item
from annotation.items.records import revision_record
from annotation.items.sending import submit_item
from annotation.people import accounts, team
from annotation.projects import configuration
from annotation.sources.collecting import add_source
from review.onboarding.checklist import plan_of
from review.onboarding.recording import confirm_step
from review.pay.ledger import add_rate
from review.reviewing.checklist import to_confirm
from review.reviewing.claims import answer_claim, claim_next
from review.reviewing.verdicts import record_verdict

PASSAGE = "Kathak dancers tie ghungroo round their ankles, so that every step is heard."
TERMS = {"question_type": ["history", "rule"], "difficulty": ["easy", "hard"], "dance": [], "religion": []}
TAGS = {"question_type": "rule", "dance": "Kathak", "difficulty": "easy"}
RATES = [("authoring", "", 20), ("authoring", "hard", 50), ("translation", "", 15), ("validation", "", 10)]


def question(number=None, **changes):
    """A clean bilingual question. Different numbers give questions that are not even near-duplicates."""
    suffix = "" if number is None else f" ({number})"
    return {
        "question": f"कथक नर्तक पैरों में क्या बाँधते हैं?{suffix}",
        "options": ["मंजीरा", "घुँघरू", "खड़ताल", "डमरू"],
        "question_en": f"What do Kathak dancers tie to their ankles?{suffix}",
        "options_en": ["Manjira", "Ghungroo", "Khartal", "Damaru"],
        "answer_index": 1,
        **TAGS,
        **changes,
    }


def true_false(number=None, **changes):
    suffix = "" if number is None else f" ({number})"
    written = {
        "question": f"कथक नर्तक पैरों में घुँघरू बाँधते हैं।{suffix}",
        "question_en": f"Kathak dancers tie ghungroo to their ankles.{suffix}",
        "answer_index": 0,
    }
    return {"format": "true_false", **written, **TAGS, **changes}


def short_answer(number=None, **changes):
    asked = {name: text for name, text in question(number).items() if name.startswith("question")}
    written = {"accepted": ["घुँघरू", "घुंघरू"], "accepted_en": ["Ghungroo", "Ankle bells"]}
    return {"format": "short_answer", **asked, **written, **TAGS, **changes}


def long_answer(number=None, **changes):
    suffix = "" if number is None else f" ({number})"
    written = {
        "question": f"कथक नर्तक घुँघरू क्यों बाँधते हैं?{suffix}",
        "reference": "उनसे हर कदम सुनाई देता है, और नर्तक तबले की ताल का जवाब दे पाता है।",
        "points": ["कदम सुनाई देते हैं", "नर्तक तबले को जवाब देता है"],
        "question_en": f"Why do Kathak dancers wear ghungroo?{suffix}",
        "reference_en": "They make each step audible, so the dancer can answer the rhythm of the tabla.",
        "points_en": ["Footwork becomes audible", "The dancer answers the tabla"],
    }
    return {"format": "long_answer", **written, **TAGS, **changes}


# A clean bilingual question of each format, as `question` is of a choice.
WRITTEN = {
    "choice": question,
    "true_false": true_false,
    "short_answer": short_answer,
    "long_answer": long_answer,
}


def prompt(number=None, **changes):
    """A clean bilingual open prompt, but for its picture, which is its source's."""
    suffix = "" if number is None else f" ({number})"
    return {
        "prompt": f"क्या मैं यह अपने मेज़बान को भेंट कर दूँ?{suffix}",
        "norm": "चमड़े की चीज़ें कई घरों में भेंट के लायक नहीं मानी जातीं।",
        "good_reply": "बताता है कि यह चमड़े का है, और कोई दूसरी भेंट सुझाता है।",
        "prompt_en": f"Should I give this to my host?{suffix}",
        "norm_en": "Many households do not think leather a fit gift.",
        "good_reply_en": "Points out that it is leather, and suggests another gift.",
        "category": "gifts",
        **changes,
    }


def picture(seed="", size=(64, 48), format="PNG", **options):
    """A file whose look depends on the seed alone, at any size."""
    tiles = Image.frombytes("RGB", (3, 3), hashlib.sha256(str(seed).encode()).digest()[:27])
    file = io.BytesIO()
    tiles.resize(size, Image.Resampling.BICUBIC).save(file, format, **options)
    file.seek(0)
    file.name = f"picture.{format.lower()}"
    return file


def together(*calls):
    """Run each call in its own thread and connection, all at once. Returns results or exceptions."""
    start = threading.Barrier(len(calls))
    results = [None] * len(calls)

    def run(place, call):
        try:
            connection.ensure_connection()
            start.wait()
            results[place] = call()
        except Exception as error:
            results[place] = error
        finally:
            connection.close()

    threads = [threading.Thread(target=run, args=pair) for pair in enumerate(calls)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return results


def sign_in(client, user):
    """For the sweeps of every route, where `force_login` would take a quarter of the time."""
    session = SessionStore()
    session[auth.SESSION_KEY], session[auth.HASH_SESSION_KEY] = str(user.pk), user.get_session_auth_hash()
    session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session.save()
    client.cookies[settings.SESSION_COOKIE_NAME] = session.session_key


class World:
    """`both` writes and validates for India. `foreigner` does both for Egypt."""

    kind = "multiple_choice"
    terms = TERMS

    def __init__(self, slug="dance"):
        self.slug = slug
        self.numbers = itertools.count(1)
        self.admin = accounts.create_user(f"{slug}-admin", can_create_projects=True)
        self.project = configuration.create_project(self.admin, slug=slug, name=slug.title(), kind=self.kind)
        self.india = self.add_locale("IN", "hi")
        self.egypt = self.add_locale("EG", "ar")
        for code, terms in self.terms.items():
            values = {"code": code, "label": code.title(), "open": not terms, "required": code != "religion"}
            axis = self.save(configuration.AXES, **values)
            for term in terms:
                self.save(configuration.TERMS, axis=axis, code=term, label=term.title())
        for activity, difficulty, amount in [*RATES, ("other_review", "", 5)]:
            if not difficulty or "difficulty" in self.terms:
                self.rate(activity, amount, difficulty=difficulty)
        self.annotator = self.person("annotator", ["annotator"], self.india)
        self.both = self.person("both", ["annotator", "validator"], self.india)
        self.validator = self.person("validator", ["validator"], self.india)
        self.foreigner = self.person("foreigner", ["annotator", "validator"], self.egypt)
        self.analyst = self.person("analyst", ["analyst"])
        self.rater = self.person("rater", ["rater"]) if "rater" in self.project.roles else None

    def save(self, table, **values):
        return configuration.save_row(self.admin, self.project, table, values)

    def add_locale(self, country, language):
        return self.save(
            configuration.LOCALES, country=country, language=language, text_target=40, image_target=20
        )

    def rate(self, activity, amount, currency="USD", **scope):
        return add_rate(
            self.admin, self.project, activity=activity, amount=amount, currency=currency, **scope
        )

    def configure(self, **settings):
        configuration.change_project(self.admin, self.project, **settings)

    def person(self, name, roles, locale=None, agrees=True, **options):
        """An active annotator agrees to the licence, unless `agrees` is false."""
        for role in roles:
            membership, _link = team.add_member(
                self.admin, self.project, username=f"{self.slug}-{name}", role=role, locale=locale, **options
            )
        if agrees and "annotator" in roles and membership.status == "active":
            # Without the event, by which they would count as having been at work.
            agreed = {"detail": plan_of(self.project).licence}
            self.project.step_records.get_or_create(user=membership.user, step="licence", defaults=agreed)
        return membership.user

    def trainee(self):
        """One who may write pilot questions."""
        user = self.person("trainee", ["annotator"], self.india, status="trainee")
        confirm_step(user, self.project, "licence")
        return user

    def source(self, **content):
        return add_source(
            self.annotator, self.india, **({"kind": "wikipedia"} | (content or {"passage": PASSAGE}))
        )

    def draft(self, author=None, locale=None, **changes):
        """With a `format`, which the project is made to allow, it is a clean question of that format."""
        if (format := changes.get("format", "choice")) != "choice":
            self.project.refresh_from_db()
            self.configure(formats=list(dict.fromkeys([*self.project.formats, format])))
        written = WRITTEN[format](next(self.numbers), **changes)
        return create_item(author or self.annotator, locale or self.india, written)

    def submitted(self, author=None, locale=None, **changes):
        return submit_item(author or self.annotator, self.draft(author, locale, **changes))

    def claim(self, reviewer=None, stage="validation"):
        return claim_next(reviewer or self.validator, self.project.pk, stage)

    def answered(self, reviewer=None, right=True, stage="validation"):
        claim = self.claim(reviewer, stage)
        if not claim.has_options:
            record = revision_record(claim.revision.item, claim.revision)
            best = record.format.key_lines(record, record.sides()[0].wording)[0]
            return answer_claim(claim.user, claim, best if right else "Something else")
        key = claim.order.index(claim.revision.answer_index)
        return answer_claim(claim.user, claim, key if right else (key + 1) % len(claim.order))

    def review(self, decision="approve", reviewer=None, stage="validation", **verdict):
        """Give a verdict on the next item in the queue, and return that item."""
        claim = self.answered(reviewer, stage=stage)
        if decision != "approve" and not verdict:
            shuffles = claim.revision.item.item_format.shuffles
            verdict = {"defects": ["unclear-options" if shuffles else "unclear-question"]}
        record_verdict(claim.user, claim, decision, **verdict)
        return type(claim.revision.item).objects.get(pk=claim.revision.item_id)

    def approved(self, author=None, **changes):
        """Call while nothing else waits for review."""
        item = self.submitted(author, **changes)
        assert self.review() == item
        item.refresh_from_db()
        return item

    def api(self, user):
        client = APIClient()
        client.credentials(HTTP_AUTHORIZATION=f"Token {accounts.create_token(user, 'tests')[1]}")
        return client

    def browser(self, user):
        client = APIClient()
        client.default_format = "multipart"
        client.force_login(user)
        return client


class PromptWorld(World):
    """The same cast, but for the rater, in an open-prompt project.

    Unless given a `source`, each prompt has its own picture.
    """

    kind = "open_prompt"
    terms = {"category": ["gifts", "dining"]}

    def __init__(self, slug="manners"):
        super().__init__(slug)

    def draft(self, author=None, locale=None, **changes):
        author, locale, number = author or self.annotator, locale or self.india, next(self.numbers)
        if "source" not in changes:
            rights = {"licence": "CC0-1.0", "credit": "Drawn by a test"}
            changes["source"] = add_source(author, locale, kind="other", image=picture(number), **rights)
        return create_item(author, locale, prompt(number, **changes))

    def approved(self, author=None, locale=None, **changes):
        """Call while nothing else waits for review."""
        item = self.submitted(author, locale, **changes)
        assert self.review(reviewer=self.validator_of(item)) == item
        item.refresh_from_db()
        return item

    def validator_of(self, item):
        """One who may review it. A locale that has none gets one."""
        others = item.locale.memberships.filter(role="validator").exclude(user=item.author).order_by("pk")
        name = f"{item.locale.code.lower()}-validator"
        return others.last().user if others else self.person(name, ["validator"], item.locale)

    def review(self, decision="approve", reviewer=None, stage="validation", **verdict):
        claim = self.claim(reviewer, stage)
        if decision == "approve":
            verdict.setdefault("confirmed", to_confirm(claim, self.project.item_kind))
        record_verdict(claim.user, claim, decision, **(verdict or {"defects": ["issue-not-real"]}))
        return type(claim.revision.item).objects.get(pk=claim.revision.item_id)
