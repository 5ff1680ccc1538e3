import pytest
from django import forms
from django.forms.renderers import DjangoTemplates
from django.test import RequestFactory
from pytest_django.asserts import assertHTMLEqual

from annotation.pages.frame import PAGE_SIZE, paginate


@pytest.mark.parametrize("chosen", [None, "", '"><b>', 1990, 2000])
def test_a_list_of_options_is_what_django_would_render(chosen):
    select = forms.Select({"id": "x"}, [("", "Any"), ('"><b>', "<i>&"), ("<u>", [(1990, "a"), (2000, "b")])])
    ours = select.render("n", chosen)
    assertHTMLEqual(ours, select.render("n", chosen, renderer=DjangoTemplates()))
    assert "\n" not in ours


@pytest.mark.parametrize("count", [0, 1, PAGE_SIZE - 1, PAGE_SIZE, PAGE_SIZE + 1, 3 * PAGE_SIZE])
def test_pages_hold_every_row_once_and_know_the_total(count):
    rows = list(range(count))
    pages = [paginate(RequestFactory().get("/"), rows)]
    while pages[-1].has_next():
        pages.append(paginate(RequestFactory().get("/", {"page": pages[-1].next_page_number()}), rows))
    assert [row for page in pages for row in page] == rows
    assert {page.paginator.count for page in pages} == {count}
