"""The models on offer in the browser. Only the operator's command line changes them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.files.limits import unstorable
from annotation.models import Project
from annotation.models.base import fill
from evaluation.models import ModelEndpoint
from evaluation.providers import Options, parse_spec
from evaluation.providers.remote import require_plain_address
from evaluation.providers.specs import BASELINES


def offered(project: Project) -> QuerySet[ModelEndpoint]:
    return ModelEndpoint.objects.filter(Q(project=None) | Q(project=project), withdrawn=False).order_by(
        "name"
    )


def baseline_endpoints() -> list[ModelEndpoint]:
    """They need nothing from the operator, so they are always on offer, and are never stored."""
    return [ModelEndpoint(name=spec, spec=spec, options={"sees_images": True}) for spec in BASELINES]


def named_endpoints(
    project: Project, field: str, names: Sequence[str], also: Iterable[ModelEndpoint] = ()
) -> list[ModelEndpoint]:
    """Each once, in the order named. A refusal is about `field`."""
    known = {each.name: each for each in (*offered(project), *also)}
    if not set(names) <= set(known):
        listed = ", ".join(known) or _("none is offered yet")
        raise ValidationError({field: _("Choose among the operator's models: %s.") % listed})
    return [known[name] for name in dict.fromkeys(names)]


def storable_model(spec: str, options: Options) -> tuple[str, dict[str, Any]]:
    """The SPEC as any process will understand it, and the options that are set. Raises `Fatal` too."""
    parsed = parse_spec(spec)
    chosen = {name: value for name, value in asdict(options).items() if value != getattr(Options(), name)}
    if any(isinstance(value, str) and unstorable(value) for value in (spec, *chosen.values())):
        raise ValidationError("The model and its options must be plain text.")
    if options.base_url:
        require_plain_address(options.base_url)
        if parsed.local or parsed.is_baseline:
            raise ValidationError(
                f"A base URL is for openai: and anthropic: models. {parsed.kind}: runs here."
            )
    variable = options.key_variable
    # A key pasted here by mistake would be stored.
    if variable and not (variable.isidentifier() and variable.isupper()):
        raise ValidationError("Give the key's environment variable, such as GEMINI_API_KEY, not the key.")
    if parsed.local and Path(parsed.name).is_dir():
        parsed = parsed._replace(name=str(Path(parsed.name).resolve()))
    return str(parsed), chosen


@transaction.atomic
def offer_model(name: str, spec: str, options: Options, **limits: Any) -> ModelEndpoint:
    """Offering a name again replaces it. Runs that have begun keep what they began with."""
    if unstorable(name):
        raise ValidationError("The name must be plain text.")
    spec, chosen = storable_model(spec, options)
    if {name, spec} & set(BASELINES):
        raise ValidationError("The baselines are always on offer, under their own names.")
    endpoint = ModelEndpoint.objects.filter(name=name).first() or ModelEndpoint()
    fill(endpoint, {"name": name, "spec": spec, "options": chosen, "withdrawn": False, **limits})
    endpoint.save()
    return endpoint


def withdraw_model(name: str) -> None:
    if unstorable(name) or not ModelEndpoint.objects.filter(name=name).update(withdrawn=True):
        raise ValidationError(f"No model is offered as {name!r}.")
