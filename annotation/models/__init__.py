from annotation.models.announcements import Announcement, Recipient
from annotation.models.batches import Batch, BatchLine
from annotation.models.events import Event
from annotation.models.items import (
    Contribution,
    Draft,
    DuplicateKey,
    Item,
    Phase,
    Rendition,
    Reveal,
    Revision,
    State,
    TranslationRule,
)
from annotation.models.jobs import Job
from annotation.models.line_keys import LineKey
from annotation.models.machine_drafts import MachineDraft
from annotation.models.notices import Notice
from annotation.models.onboarding import Criterion, Eligibility, OnboardingPlan, Step, StepRecord
from annotation.models.people import AccessLink, ApiToken, User
from annotation.models.projects import (
    Axis,
    GlossaryTerm,
    Guideline,
    GuidelineVersions,
    Locale,
    Membership,
    Project,
    Role,
    Term,
)
from annotation.models.sources import Image, Source
from annotation.models.verbs import Verb
