"""0.1.0 took a currency's decimal places from Babel. Store them, so that its amounts read as they did."""

import babel
from babel import numbers
from django.apps.registry import Apps
from django.db import migrations

# As in Babel 2.19, which 0.1.0 pinned. A later one may arrive with this upgrade, and has never shown them.
NO_PLACES = """
    ADP AFN ALL BIF BYR CLP COP DJF ESP GNF HUF IDR IQD IRR ISK ITL JPY KMF KPW KRW LAK LBP LUF MGA MGF MMK
    MRO PYG RWF SLL SOS STD SYP TMM TRL UGX UYI VND VUV XAF XOF XPF YER ZMK ZWD
"""
PINNED = {
    **dict.fromkeys(NO_PLACES.split(), 0),
    **dict.fromkeys(("BHD", "JOD", "KWD", "LYD", "OMR", "TND"), 3),
    **dict.fromkeys(("CLF", "UYW"), 4),
}


def keep_exponents(apps: Apps, schema_editor: object) -> None:
    # An older Babel can only be left over from 0.1.0, so it is what people saw.
    older = tuple(map(int, babel.__version__.split(".")[:2])) < (2, 19)
    codes = set()
    for name in ("Rate", "LedgerEntry", "Budget"):
        codes.update(apps.get_model("review", name).objects.values_list("currency", flat=True).distinct())
    for code in sorted(codes):
        exponent = numbers.get_currency_precision(code) if older else PINNED.get(code, 2)
        apps.get_model("review", "Currency").objects.create(code=code, exponent=exponent)


class Migration(migrations.Migration):
    dependencies = [("review", "0003_currencies_and_endings")]

    operations = [migrations.RunPython(keep_exponents, migrations.RunPython.noop)]
