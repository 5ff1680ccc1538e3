"""The datasheet's sections on quality and pay. Where there is no evidence, they say so."""

from annotation.core import countries
from annotation.core.answer_formats import FORMATS
from exports.formats.about import About, Data
from exports.formats.census import Census
from exports.formats.markup import bullets, percent, share, table
from review.pay.money import Money
from review.statistics import Shortcut

SIDES = {"native": "Country's language", "english": "English"}
MEASURES = {"kappa": "Cohen's kappa", "alpha": "Krippendorff's alpha"}


def agreement_section(about: About) -> list[str]:
    evidence, kind_description = about.facts["evidence"], about.kind_description
    title, keyed = f"## {kind_description.agreement}", about.kind.has_key
    by_format = evidence.get("blind_agreement_by_format") or {"": evidence["blind_agreement"]}
    if not any(blind["n"] for blind in by_format.values()) and not evidence["validated"]:
        verb = "answered" if keyed else "judged"
        return [title, f"No validator {verb} these {about.nouns} in this project."]
    judged = share(evidence["validated"], evidence["revisions"])
    lines = [
        f"{about.heading} whose released text a validator judged: {judged}",
        *(_blind(blind, code) for code, blind in by_format.items() if keyed),
        *(
            f"{label} between validators' verdicts: {_agreement(evidence[at])}"
            for at, label in MEASURES.items()
        ),
    ]
    caution = "Approval selected on these answers, so they are not a human baseline."
    return [title, bullets(lines), caution if keyed else ""]


def amendments(about: About) -> str:
    """Empty where there are none."""
    evidence = about.facts["evidence"]
    if "amended" not in evidence:
        return ""
    return (
        "Amended by an admin or analyst, without a new review:"
        f" {share(evidence['amended'], evidence['revisions'])}, of which {evidence['amended_in_words']:,} for"
        " a typo and the rest in their tags alone. No amendment changes a key. The figures on review and spot"
        " checks count the text before its amendment too."
    )


def post_editing_section(about: About) -> list[str]:
    if not (figures := about.facts["evidence"].get("post_editing")):
        return []
    rows = (
        [
            f"{countries.language_name(language)} ({language})",
            share(each["edited"], each["drafts"]),
            share(each["changed"], each["characters"]),
        ]
        for language, each in sorted(figures.items())
    )
    return [
        "## Machine drafts",
        "Texts that a machine drafted for a person to correct. An edited one has the origin"
        " `post_edited`, and the others `machine_translation`. The characters changed are the edit distance"
        " from the draft, over the length of each line's longer version, in all drafts together.",
        table(["Language", "Drafts edited", "Characters changed"], rows),
    ]


def _blind(blind: Data, code: str) -> str:
    """`code` names a format, unless there is only multiple choice."""
    if not blind["n"]:
        return ""
    did = f"gave the key ({FORMATS[code].label.lower()})" if code else "chose the key"
    chance = f"; chance is {percent(blind['chance'])}" if blind.get("chance") else ""
    return (
        f"Blind answers, at first sight of the question, that {did}:"
        f" {share(blind['count'], blind['n'])},"
        f" 95% interval {percent(blind['low'])} to {percent(blind['high'])}{chance}"
    )


def _agreement(figure: Data) -> str:
    if figure["value"] is None:
        return f"not defined (rounds with two or more verdicts: {figure['n']:,})"
    interval = "" if figure["low"] is None else f", 95% interval {figure['low']:.2f} to {figure['high']:.2f}"
    return f"{figure['value']:.2f}{interval} (rounds with two or more verdicts: {figure['n']:,})"


def spot_check_section(about: About) -> list[str]:
    evidence, nouns = about.facts["evidence"], about.nouns
    if not evidence["spot_checks"]:
        return ["## Spot checks", "None was drawn, so no bound on the defect rate can be given."]
    header = [
        "Drawn",
        "Population",
        f"Released {nouns} in it",
        "Checked",
        "Defective",
        "Upper bound",
        "Result",
    ]
    rows = (
        [
            check["drawn_at"][:10],
            check["population"],
            share(check["covered"], evidence["revisions"]),
            f"{check['checked']:,} of {check['size']:,}",
            check["defective"],
            _bound(check),
            _result(check),
        ]
        for check in evidence["spot_checks"]
    )
    return [
        "## Spot checks",
        "Every spot check that the project had drawn. A bound is one-sided at 95%, and is on the defect"
        f" rate of the population as it was when drawn. It says nothing of {nouns} outside that"
        " population, or edited since. An unfinished check has no bound.",
        table(header, rows),
    ]


def _bound(check: Data) -> str:
    rough = check["approximate"] and check["upper_bound"] is not None
    return ("about " if rough else "") + percent(check["upper_bound"])


def _result(check: Data) -> str:
    goal = f", goal {percent(check['max_rate'])}" if check["max_rate"] else ""
    sent_back = ", population sent back" if check["sent_back"] else ""
    count = check.get("left_out")
    left_out = (
        f"; the population leaves out {count:,} that no analyst could check independently" if count else ""
    )
    return f"{check['status']}{goal}{sent_back}{left_out}"


def shortcut_section(about: About, census: Census) -> list[str]:
    if not about.kind.has_key:
        return []
    blocks = _choice_shortcuts(about, census) if any(each.shuffles for each in about.formats) else []
    if statements := census.statements.total():
        where = " of the dev split" if about.withholds_keys else ""
        true = share(census.statements[True], statements)
        blocks.append(f"Statements{where} that are true, which is the score for always saying so: {true}")
    return ["## Shortcuts", *blocks] if blocks else []


def _choice_shortcuts(about: About, census: Census) -> list[str]:
    counted = {SIDES[side]: found for side, found in census.shortcuts.items() if found.n}
    if not counted:
        return ["This variant holds no keys to count them from."]
    rules = (
        [side, rule, *_shortcut(found)]
        for side, each in counted.items()
        for rule, found in (
            ("Longest option", each.longest_option),
            ("Most words shared with the question", each.word_overlap),
        )
    )
    positions = (
        [side, keys.n, " / ".join(percent(at.rate) for at in keys.positions), _p_value(keys.p_value)]
        for side, each in counted.items()
        for keys in each.key_positions
    )
    return [
        "How often a rule that needs no knowledge is right, among the questions where it picks one option."
        + (" Only the dev split is counted." if about.withholds_keys else "")
        + (" Each question counts once: in its original, or else one translation." * about.has_translations),
        table(["Text", "Rule", "Right", "95% interval", "Chance"], rules),
        table(["Text", "Questions", "Keys at A / B / …", "p against an even spread"], positions),
    ]


def _shortcut(found: Shortcut) -> list[str]:
    right = found.right
    interval = f"{percent(right.low)} to {percent(right.high)}" if right.n else "n/a"
    return [share(right.count, right.n), interval, percent(found.chance)]


def _p_value(p: float | None) -> str:
    return "too few questions" if p is None else "under 0.001" if p < 0.001 else f"{p:.3f}"


def pay_section(about: About) -> list[str]:
    nouns = about.nouns
    if not about.facts["pay"]:
        return ["## Pay", f"The project's ledger records no pay for these {nouns}."]
    rows = (
        [
            countries.country_name(paid["country"]),
            paid["activity"].replace("_", " "),
            paid["payments"],
            _range(paid),
        ]
        for paid in about.facts["pay"]
    )
    return [
        "## Pay",
        f"The rates at which work on these {nouns} was credited, without bonuses and corrections.",
        table(["Country", "Work", "Times credited", "Each"], rows),
    ]


def _range(paid: Data) -> str:
    amounts = sorted({paid["lowest"], paid["highest"]})
    return (
        " to ".join(f"{Money(amount, paid['currency']).major}" for amount in amounts) + f" {paid['currency']}"
    )
