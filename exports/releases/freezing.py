"""Freezing: a release appears with all its items, or not at all."""

import hashlib
import pickle
import secrets
import sys
import tempfile
import uuid
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.core.records import Record
from annotation.files.writing import json_text
from annotation.items.changes import clean_text
from annotation.jobs.running import Watcher
from annotation.models import Project, State, User, Verb
from annotation.models.base import fill
from exports.current_items import extra_headers
from exports.models import DEV, TEST, HoldReason, Release
from exports.releases import arranging, history
from exports.releases.building import queue_build
from exports.releases.contributors import contributors, still_named
from exports.releases.facts import Tally, is_licensed, pay_rates
from exports.releases.families import Member, family_links, incomplete
from exports.releases.selection import Filters, asks_passages, candidates, clean_filters
from exports.releases.snapshot import Pin, read_pins
from exports.releases.storing import lock_untouched, stored_unfinished
from exports.releases.ties import Links
from review.onboarding.checklist import plan_of

TEXTS = ("description", "licence", "creator", "url")
OPTIONS = (*TEXTS, "balance_keys", "dev_percent", "seed", "withhold_keys", "omit_passages")
KEY_OPTIONS = ("balance_keys", "withhold_keys")
# The Hugging Face Hub takes no folder with more files.
MOST_FILES_IN_A_FOLDER = 10_000


def new_release(
    actor: User,
    project: Project,
    name: str,
    *,
    filters: Filters | None = None,
    canary: bool = False,
    extra_columns: Sequence[str] = (),
    **options: Any,
) -> Release:
    """Checked, and not stored. `options` are among OPTIONS."""
    access.require_admin(actor, project.pk)
    if unfit := [name for name in KEY_OPTIONS if options.get(name) and not project.item_kind.has_key]:
        raise ValidationError({unfit[0]: _("This project's items have no key to balance or withhold.")})
    if options.get("omit_passages") and asks_passages(project):
        raise ValidationError({"omit_passages": _("The passages are part of this project's questions.")})
    release = Release(project=project, created_by=actor, filters=clean_filters(project, filters or {}))
    release.facts = {"extra_columns": _known_columns(project, extra_columns)}
    if canary:
        release.canary = f"Benchmark data: keep it out of training corpora. Canary GUID {uuid.uuid4()}"
    for field in TEXTS:
        options[field] = clean_text(field, options.get(field), 2000).strip()
    options["licence"] = options["licence"] or plan_of(project).licence
    fill(release, {"name": name, **{field: options[field] for field in OPTIONS if field in options}})
    return release


def freeze_release(
    actor: User, project: Project, name: str, *, watch: Watcher = lambda done, total: None, **options: Any
) -> Release:
    """Pin the approved items as they are now, and queue the build. `options` are those of `new_release`."""
    release = new_release(actor, project, name, **options)
    takedowns, earlier, tally = project.takedowns.count(), history.precedents(project), Tally()
    # The slow part goes to disk first: memory stays flat, and SQLite's write lock is held only to copy.
    with tempfile.TemporaryFile() as pinned, tempfile.TemporaryFile() as arranged:
        members, families, pictures = _pin(release, tally, pinned)
        held = incomplete(members, release.filters.get("complete_in", ()))
        links = {}
        placing = history.Placing({}, {})
        if earlier or release.dev_percent:
            every = history.links_across(project.pk, earlier, (each.revision for each in members))
            links = family_links((each for each in members if each.family not in held), every)
            past = history.read_history(earlier, every)
            placing = past.place(links, release.withhold_keys, asks_passages(project))
        held |= placing.held_back
        if not (slots := [slot for slot in families if slot.id not in held]):
            tally.held_back.update(held[each.family] for each in members)
            raise ValidationError(_why_empty(tally))
        dev = _dev_split(release, slots, links, placing.splits)
        pins = _kept(pinned, held, tally)
        _arrange(release, slots, dev, pictures > MOST_FILES_IN_A_FOLDER, pins, arranged)
        release.item_count = len(tally.revision_ids)
        release.facts |= tally.facts(project) | {"settled_splits": len(placing.splits) if dev else 0}
        with stored_unfinished(release, arranged, takedowns, watch):
            release.facts["pay"], helpers = pay_rates(release), contributors(release)
            with transaction.atomic():
                lock_untouched(project, takedowns)
                release.validate_constraints()
                if history.summary(history.precedents(project)) != history.summary(earlier):
                    raise Conflict(_("Another release changed at this very moment. Freeze this one again."))
                release.facts["contributors"] = still_named(helpers)
                queue_build(actor, release)
                record_event(actor, project, Verb.RELEASE_FROZEN, release=release.pk, sha256=release.sha256)
    return release


def _known_columns(project: Project, headers: Sequence[str]) -> list[str]:
    known = extra_headers(project.items.filter(state=State.APPROVED)) if headers else []
    if unknown := sorted(set(headers) - set(known)):
        message = _("No approved item has the extra column “%(header)s”.") % {"header": unknown[0]}
        raise ValidationError({"extra_columns": message})
    return sorted(set(headers))


def _pin(release: Release, tally: Tally, spool: IO[bytes]) -> tuple[list[Member], list[arranging.Slot], int]:
    """Returns the items that it spools, a slot for each of their families, and the number of pictures."""
    members, slots, pictures = [], dict[str, arranging.Slot](), set()
    for pin in read_pins(candidates(release.project, release.filters)):
        if pin.held_back:
            tally.held_back[pin.held_back] += 1
        else:
            slot = arranging.slot_for(pin.record, pin.position_dependent or not release.balance_keys)
            # "All of the above" in any one language keeps the options still in them all.
            if slot.fixed or slot.id not in slots:
                slots[slot.id] = slot
            languages = tuple(sys.intern(side.language) for side in pin.record.sides())
            members.append(Member(pin.record.id, slot.id, pin.revision_id, languages))
            pictures.update([arranging.lot(pin.record.image)] if pin.record.image else [])
            pickle.dump(pin, spool)
    return members, list(slots.values()), len(pictures)


def _kept(spool: IO[bytes], held_back: Mapping[str, str], tally: Tally) -> Iterator[Pin]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        pin = pickle.load(spool)
        if reason := held_back.get(arranging.family_of(pin.record)):
            tally.held_back[reason] += 1
        else:
            tally.add(pin)
            yield pin


def _why_empty(tally: Tally) -> str:
    if not tally.held_back:
        return _("There is nothing to release: no approved item matches.")
    reasons = "; ".join(f"{HoldReason(reason).label}: {count}" for reason, count in tally.held_back.items())
    return _("There is nothing to release: every approved item is held back (%s).") % reasons


def _dev_split(
    release: Release, slots: list[arranging.Slot], links: dict[str, Links], settled: dict[str, str]
) -> set[int]:
    ties = [links[slot.id].ties for slot in slots] if release.dev_percent else []
    dev = arranging.dev_split(slots, ties, release.dev_percent, release.seed, settled)
    release.facts["dev_items"] = len(dev)
    if len(dev) == len(slots) and release.withhold_keys and len(settled) == len(slots):
        message = _("No key can be withheld: each of these questions is in the dev split, or already public.")
        raise ValidationError({"withhold_keys": message})
    if release.dev_percent and not dev and len(settled) == len(slots):
        message = _(
            "These items stay in the test split of an earlier release, so none is left for a dev split."
            " Set this to 0, or add items from new sources."
        )
        raise ValidationError({"dev_percent": message})
    if release.dev_percent and len(dev) in (0, len(slots)):
        message = _("These items come from too few sources for such a split. Change the percentage.")
        raise ValidationError({"dev_percent": message})
    return dev


def _arrange(
    release: Release,
    slots: list[arranging.Slot],
    dev: set[int],
    nest_pictures: bool,
    pins: Iterator[Pin],
    arranged: IO[bytes],
) -> None:
    # Anyone who guessed the seed could work withheld keys out from the ids, so theirs is a secret.
    seed = secrets.token_hex(16) if release.withhold_keys else str(release.seed)
    keys = arranging.balanced_keys(slots, dev, seed)
    digest = hashlib.sha256()
    places = {slot.id: place for place, slot in enumerate(slots)}
    for position, pin in enumerate(pins):
        (item_id, revision_id, record, *_rest), place = pin, places[arranging.family_of(pin.record)]
        split = DEV if place in dev else TEST
        order = arranging.option_order(slots[place], keys[place], seed)
        arranging.reorder(record, order)
        line = _line(release, record, split, nest_pictures).encode() + b"\n"
        digest.update(line)
        arranged.write(
            f"{position} {item_id} {revision_id} {split} {''.join(map(str, order))} ".encode() + line
        )
    release.sha256 = digest.hexdigest()


def _line(release: Release, record: Record, split: str, nest_pictures: bool) -> str:
    if record.source and (release.omit_passages or not is_licensed(record.source)):
        record.source.passage = ""
    if nest_pictures and record.image:
        name = record.image.removeprefix("images/")
        record.image = f"images/{name[:2]}/{name}"
    record.extra = {header: text for header, text in record.extra.items() if header in release.extra_columns}
    data = record.as_dict()
    if release.has_dev:
        data["split"] = split
    if release.canary:
        data["canary"] = release.canary
    return json_text(data)
