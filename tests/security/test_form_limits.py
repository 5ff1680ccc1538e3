"""Every field of every form has a limit."""

from django import forms
from django.core.validators import DecimalValidator, MaxLengthValidator, MaxValueValidator
from django.urls import get_resolver

from tests.security.marking import OURS

# Fields that take one of a fixed set of values, a date, or files, which the route's body limit covers.
BOUNDED_BY_KIND = (
    forms.ChoiceField,
    forms.BooleanField,
    forms.DateField,
    forms.DateTimeField,
    forms.FileField,
)
LIMITS = (MaxLengthValidator, MaxValueValidator, DecimalValidator)
NEVER_READ = {"VerdictForm.fix"}


def descendants(kind):
    for child in kind.__subclasses__():
        yield child
        yield from descendants(child)


def is_bounded(form, name, field):
    validators = list(field.validators)
    if issubclass(form, forms.ModelForm) and name not in form.declared_fields:
        # Its own, not those that stand for the size of the database's column.
        validators += form._meta.model._meta.get_field(name)._validators
    return isinstance(field, BOUNDED_BY_KIND) or any(isinstance(each, LIMITS) for each in validators)


def test_every_field_of_every_form_has_a_limit():
    """Give the field a `max_length` or a `max_value`."""
    assert get_resolver().url_patterns
    ours = [form for form in descendants(forms.BaseForm) if form.__module__.startswith((*OURS, "nrityam"))]
    assert len(ours) > 40
    unbounded = {
        f"{form.__name__}.{name}"
        for form in ours
        for name, field in form.base_fields.items()
        if not is_bounded(form, name, field)
    }
    assert not unbounded - NEVER_READ, sorted(unbounded)
