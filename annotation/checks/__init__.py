"""Checks of items, as pure functions: no database, and no need for Django's settings."""

from annotation.checks.comparing import check_translation
from annotation.checks.duplicates import DuplicateIndex, compare, duplicate_finding
from annotation.checks.fields import HANDFUL
from annotation.checks.findings import Finding, rendered
from annotation.checks.glossary import AgreedTerm, glossary_hits, terms_in
from annotation.checks.messages import Phrase, phrase
from annotation.checks.registry import check_record
from annotation.checks.rules import GlossaryEntry, Rules
from annotation.checks.searching import search_form, search_words
from annotation.checks.signatures import Signature, sign_all, signature
from annotation.checks.text import fold
