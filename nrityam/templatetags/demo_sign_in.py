"""The sign-in page belongs to a lower app, so it asks for the demo's buttons with a tag."""

from typing import Any

from django import template

from annotation.models import Role
from nrityam.demo.entrance import PARTS, open_roles

register = template.Library()


@register.inclusion_tag("accounts/demo_roles.html", takes_context=True)
def demo_roles(context: template.RequestContext) -> dict[str, Any]:
    return {"roles": [(Role(role), PARTS[Role(role)][1]) for role in open_roles(context.request)]}
