"""What an event can record, and how each verb is worded."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop
from django_stubs_ext import StrOrPromise


class Verb(models.TextChoices):
    """Labelled as in the audit log. The column has no choices, so a new verb needs no migration."""

    AMENDED = "amended", _("Amended")
    ANNOUNCED = "announced", _("Announcement sent")
    APPEALED = "appealed", _("Appealed")
    ASSIGNMENT_CHANGED = "assignment_changed", _("Assignment changed")
    ASSIGNMENT_GIVEN = "assignment_given", _("Assignment given")
    AUDIT_CLOSED = "audit_closed", _("Audit closed")
    AUDIT_FIX_APPLIED = "audit_fix_applied", _("Audit's fix applied")
    AUDIT_OPENED = "audit_opened", _("Audit opened")
    AUDITED = "audited", _("Audited")
    BASELINE_CLOSED = "baseline_closed", _("Baseline closed")
    BASELINE_DRAWN = "baseline_drawn", _("Baseline drawn")
    BATCH_SENT_BACK = "batch_sent_back", _("Batch sent back")
    BONUS_ENTERED = "bonus_entered", _("Bonus entered")
    BUDGET_SET = "budget_set", _("Budget set")
    BULK_CHANGE_STARTED = "bulk_change_started", _("Bulk change started")
    CLEARED = "cleared", _("Cleared")
    COLUMNS_UPDATED = "columns_updated", _("Id or extra columns updated")
    COMMENTED = "commented", _("Commented")
    CORRECTION_ENTERED = "correction_entered", _("Correction entered")
    CREATED = "created", _("Created")
    DISPUTED = "disputed", _("Disputed")
    DOUBT_DISMISSED = "doubt_dismissed", _("Doubt dismissed")
    DOUBT_RESTORED = "doubt_restored", _("Doubt restored")
    DRAFT_CORRECTED = "draft_corrected", _("Draft corrected")
    ELIGIBILITY_RECORDED = "eligibility_recorded", _("Eligibility recorded")
    ERRATUM_REPORTED = "erratum_reported", _("Erratum reported")
    ERRATUM_WITHDRAWN = "erratum_withdrawn", _("Erratum withdrawn")
    EXPORT_STARTED = "export_started", _("Export started")
    FIX_ACCEPTED = "fix_accepted", _("Fix accepted")
    FLAGGED = "flagged", _("Flagged")
    GOLD_RETIRED = "gold_retired", _("Gold retired")
    GUIDELINE_PUBLISHED = "guideline_published", _("Guideline published")
    HIDDEN_TEST_ENDED = "hidden_test_ended", _("Hidden test ended")
    IMPORT_STARTED = "import_started", _("Import started")
    IMPORT_UNDONE = "import_undone", _("Import undone")
    IMPORTED = "imported", _("Imported")
    IMPORTED_AS_APPROVED = "imported_as_approved", _("Imported as approved")
    JOB_RETRIED = "job_retried", _("Job retried")
    JUDGING_CANCELLED = "judging_cancelled", _("Judging cancelled")
    JUDGING_RESUMED = "judging_resumed", _("Judging resumed")
    JUDGING_SETTLED = "judging_settled", _("Judging settled")
    JUDGING_STARTED = "judging_started", _("Judging started")
    MACHINE_DRAFTED = "machine_drafted", _("Machine draft added")
    MACHINE_DRAFTS_ASKED = "machine_drafts_asked", _("Machine drafts asked for")
    MACHINE_DRAFTS_STOPPED = "machine_drafts_stopped", _("Machine drafts stopped")
    MADE_GOLD = "made_gold", _("Made gold")
    MEMBER_ADDED = "member_added", _("Member added")
    MEMBER_CHANGED = "member_changed", _("Member changed")
    OBJECTED = "objected", _("Objected")
    ONBOARDING_CHANGED = "onboarding_changed", _("Onboarding changed")
    PASSWORD_LINK_MADE = "password_link_made", _("Password link made")
    PAY_WRITTEN_OFF = "pay_written_off", _("Pay written off")
    PAYMENT_REFERENCE_CHANGED = "payment_reference_changed", _("Payment reference changed")
    PERIOD_CLOSED = "period_closed", _("Period closed")
    PERIOD_PAID = "period_paid", _("Period paid")
    PERSON_ANONYMISED = "person_anonymised", _("Person anonymised")
    PICTURE_SUPPLIED = "picture_supplied", _("Picture supplied")
    PRIORITY_SET = "priority_set", _("Priority set")
    PROJECT_CHANGED = "project_changed", _("Project changed")
    PROJECT_CREATED = "project_created", _("Project created")
    QUIZ_RESTARTED = "quiz_restarted", _("Quiz restarted")
    RAISED_AGAIN = "raised_again", _("Raised again by the upgrade")
    RATE_ADDED = "rate_added", _("Rate added")
    RATE_CANCELLED = "rate_cancelled", _("Rate cancelled")
    RATE_ENDED = "rate_ended", _("Rate ended")
    RATING_PAUSED = "rating_paused", _("Rating paused")
    RATING_RESUMED = "rating_resumed", _("Rating resumed")
    REASSIGNED = "reassigned", _("Reassigned")
    RECALLED = "recalled", _("Recalled")
    LEADERBOARD_CHANGED = "leaderboard_changed", _("Public leaderboard changed")
    RELEASE_FROZEN = "release_frozen", _("Release frozen")
    RELEASE_PUBLISHED = "release_published", _("Release published")
    RELEASE_REBUILT = "release_rebuilt", _("Release rebuilt")
    RELEASE_UNPUBLISHED = "release_unpublished", _("Release unpublished")
    REOPENED = "reopened", _("Reopened")
    REPLY_RATED = "reply_rated", _("Reply rated")
    REVERSAL_ENTERED = "reversal_entered", _("Reversal entered")
    RUN_CANCELLED = "run_cancelled", _("Run cancelled")
    RUN_HIDDEN = "run_hidden", _("Run hidden")
    RUN_RESUMED = "run_resumed", _("Run resumed")
    RUN_SHOWN = "run_shown", _("Run shown")
    RUN_STARTED = "run_started", _("Run started")
    SAMPLE_ABANDONED = "sample_abandoned", _("Sample abandoned")
    SAMPLE_DRAWN = "sample_drawn", _("Sample drawn")
    SENT_FOR_TRANSLATION = "sent_for_translation", _("Sent for translation")
    SETTING_DELETED = "setting_deleted", _("Setting deleted")
    SETTING_SAVED = "setting_saved", _("Setting saved")
    SETTLED = "settled", _("Settled")
    SKIPPED = "skipped", _("Skipped")
    SOURCE_ACCEPTED = "source_accepted", _("Source accepted")
    SOURCE_ADDED = "source_added", _("Source added")
    SOURCE_CHANGED = "source_changed", _("Source changed")
    SOURCE_CORRECTED = "source_corrected", _("Source corrected")
    SOURCE_REJECTED = "source_rejected", _("Source rejected")
    SOURCE_REMOVED = "source_removed", _("Source removed")
    SPOT_CHECKED = "spot_checked", _("Spot checked")
    STEP_CONFIRMED = "step_confirmed", _("Step confirmed")
    STEP_WAIVED = "step_waived", _("Step waived")
    SUBMITTED = "submitted", _("Submitted")
    TAKEN_DOWN = "taken_down", _("Taken down")
    TERMS_MERGED = "terms_merged", _("Terms merged")
    TRAINING_PASSED = "training_passed", _("Training passed")
    TRANSLATED = "translated", _("Translated")
    TRANSLATION_ASKED = "translation_asked", _("Translation asked for")
    TRANSLATION_FOLLOWED = "translation_followed", _("Translation followed its original")
    TRANSLATION_GIVEN_BACK = "translation_given_back", _("Translation given back")
    TRANSLATION_RULE_ADDED = "translation_rule_added", _("Translation rule added")
    TRANSLATION_RULE_ENDED = "translation_rule_ended", _("Translation rule ended")
    TRANSLATION_TAKEN = "translation_taken", _("Translation taken")
    VERDICT_APPROVE = "verdict_approve", _("Verdict approve")
    VERDICT_REJECT = "verdict_reject", _("Verdict reject")
    VERDICT_REVISE = "verdict_revise", _("Verdict revise")
    WITHDRAWN = "withdrawn", _("Withdrawn")


# These say that something is wrong with an item.
OBJECTING = (Verb.VERDICT_REVISE, Verb.VERDICT_REJECT, Verb.REOPENED, Verb.OBJECTED, Verb.RAISED_AGAIN)
# An item's history shows these verbs alone, each after its actor's name.
PHRASES: dict[str, StrOrPromise] = {
    Verb.CREATED: _("%(name)s started the draft"),
    Verb.IMPORTED: _("%(name)s imported it"),
    Verb.IMPORTED_AS_APPROVED: _("%(name)s imported it as approved, without review"),
    Verb.SUBMITTED: _("%(name)s sent it for review"),
    Verb.SENT_FOR_TRANSLATION: _("%(name)s sent it for translation"),
    Verb.TRANSLATION_ASKED: _("%(name)s asked for this translation"),
    Verb.TRANSLATION_FOLLOWED: _("%(name)s changed the original, and this translation followed by itself"),
    Verb.MACHINE_DRAFTED: _("%(name)s added a machine's draft of the translation"),
    Verb.TRANSLATION_TAKEN: _("%(name)s began to translate it"),
    Verb.TRANSLATION_GIVEN_BACK: _("%(name)s gave the translation back to the queue"),
    Verb.TRANSLATED: _("%(name)s translated it and sent it for review"),
    Verb.AMENDED: _("%(name)s amended it, without a new review"),
    Verb.DRAFT_CORRECTED: _("%(name)s corrected the draft"),
    Verb.COLUMNS_UPDATED: _("%(name)s updated its id or its extra columns from a file"),
    Verb.RECALLED: _("%(name)s took it back to edit"),
    Verb.WITHDRAWN: _("%(name)s withdrew it"),
    Verb.REOPENED: _("%(name)s reopened it"),
    Verb.OBJECTED: _("%(name)s reported a defect"),
    Verb.RAISED_AGAIN: _(
        "%(name)s found this earlier. Nobody had answered, so it was reopened when the software was upgraded"
    ),
    Verb.ERRATUM_WITHDRAWN: _("%(name)s withdrew an erratum about it"),
    Verb.SOURCE_CORRECTED: _("%(name)s corrected its source"),
    Verb.SOURCE_REMOVED: _("%(name)s removed its source"),
    Verb.REASSIGNED: _("%(name)s handed it to a new author"),
    Verb.SETTLED: _("%(name)s closed its review"),
    Verb.COMMENTED: _("%(name)s commented"),
    Verb.VERDICT_APPROVE: _("%(name)s approved it"),
    Verb.VERDICT_REVISE: _("%(name)s asked for changes"),
    Verb.VERDICT_REJECT: _("%(name)s rejected it"),
    Verb.DISPUTED: _("%(name)s differed from another validator, so an analyst decides"),
    Verb.APPEALED: _("%(name)s appealed to an analyst"),
    Verb.FLAGGED: _("%(name)s flagged it for a sensitivity review"),
    Verb.CLEARED: _("%(name)s cleared it in the sensitivity review"),
    Verb.SPOT_CHECKED: _("%(name)s checked it in a spot check"),
    Verb.AUDITED: _("%(name)s reviewed it in an audit"),
    Verb.AUDIT_FIX_APPLIED: _("%(name)s settled its audit, and the agreed fix was applied"),
    Verb.FIX_ACCEPTED: _("%(name)s accepted the proposed fix"),
    Verb.MADE_GOLD: _("%(name)s made it a gold question"),
    Verb.GOLD_RETIRED: _("%(name)s retired it as a gold question"),
}
# In place of a stage, on an original's event about a fault that was found in one of its translations.
THROUGH_TRANSLATION = "translation"
STAGE_PHRASES: dict[tuple[str, str], StrOrPromise] = {
    (THROUGH_TRANSLATION, Verb.REOPENED): _("%(name)s found a fault in it while working on a translation"),
    (THROUGH_TRANSLATION, Verb.OBJECTED): _("%(name)s found a fault in it while working on a translation"),
    ("adjudication", Verb.VERDICT_APPROVE): _("%(name)s adjudicated, and approved it"),
    ("adjudication", Verb.VERDICT_REVISE): _("%(name)s adjudicated, and asked for changes"),
    ("adjudication", Verb.VERDICT_REJECT): _("%(name)s adjudicated, and rejected it"),
    ("spot_check", Verb.REOPENED): _("%(name)s found a defect in a spot check"),
    ("spot_check", Verb.OBJECTED): _("%(name)s found a defect in a spot check"),
    ("audit", Verb.REOPENED): _("%(name)s found a defect in an audit"),
    ("audit", Verb.OBJECTED): _("%(name)s found a defect in an audit"),
    ("audit", Verb.VERDICT_REJECT): _("%(name)s rejected it in an audit"),
    ("sensitivity", Verb.REOPENED): _("%(name)s asked for changes in the sensitivity review"),
    ("sensitivity", Verb.WITHDRAWN): _("%(name)s withdrew it in the sensitivity review"),
}

# Notes that no person wrote. They are stored in English, and translated when they are shown.
IMPORT_WAS_UNDONE = gettext_noop("Its import was undone.")
PICTURE_CAME_LATE = gettext_noop("Its picture came after it was approved.")
TRANSLATION_REPLACED = gettext_noop("A translation was imported in its place.")
UPDATED_FROM_FILE = gettext_noop("Updated from a file.")
OWN_NOTES = (IMPORT_WAS_UNDONE, PICTURE_CAME_LATE, TRANSLATION_REPLACED, UPDATED_FROM_FILE)
