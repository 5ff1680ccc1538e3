"""Template filters for notices, available in every template."""

from django import template

from annotation.activity import notices
from annotation.jobs.kinds import job_label

register = template.Library()
register.filter(job_label)
register.filter(notices.unread_count)
