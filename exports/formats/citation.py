"""How to cite a release, and whom to thank."""

from urllib.parse import quote

from exports.formats import markup
from exports.formats.about import About, Data

# BibTeX counts even escaped braces, so they are spelled out.
_TEX = {
    **{character: "\\" + character for character in "&%$#_"},
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}


def bibtex(about: About) -> str:
    """Double braces keep a team's name whole, and a title's capitals."""
    fields = {
        "author": f"{{{_tex(about.creator)}}}",
        "title": f"{{{_tex(about.title)}}}",
        "year": about.frozen_at[:4],
        "version": _tex(about.name),
        "url": quote(about.url, safe=":/?#[]@!$&'()*+,;=%"),
    }
    # That is the address of a server that was never told its own, and no reader could open it.
    if about.url.startswith("http://127.0.0.1"):
        del fields["url"]
    lines = (f"  {name} = {{{value}}}," for name, value in fields.items())
    return "\n".join([f"@misc{{{about.task_name},", *lines, "}"])


def names(facts: Data) -> list[str]:
    """By the alphabet, so that the order says nothing of who did what."""
    return sorted((each["name"] for each in facts.get("contributors", [])), key=str.casefold)


def card_sections(about: About) -> list[str]:
    # The files of a release that was frozen before cards had these stay as they were.
    if "contributors" not in about.facts:
        return []
    sections = ["## Citation", f"```bibtex\n{bibtex(about)}\n```"]
    if named := names(about.facts):
        told = "Of those who wrote, translated or reviewed it, these asked to be named."
        sections += ["## Contributors", told, markup.bullets(map(markup.plain, named))]
    return sections


def _tex(text: str) -> str:
    return "".join(_TEX.get(character, character) for character in markup.one_line(text))
