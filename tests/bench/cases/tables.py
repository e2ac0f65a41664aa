"""Tables as R wrote them, from the raw first 70% of rows to a report on the rest."""

from case import Score
from inputs import SPLIT, Prepared, Table
from sides import Script


def reported(table: str, column: str, least: float) -> Score:
    """Guessing has an mcc and an r2 of 0. No parameter is tuned, so the bars are low."""
    method, metric = ("ksvm", "mcc") if column == "label" else ("kridge", "r2")
    return Score(
        f"tables: {metric} on held-out rows of {table}",
        Prepared(Table(f"tables/{table}.csv"), SPLIT),
        Script(
            f"kgram -z -k rbf -S --categorical text --missing mean -t {column} train.csv |\n"
            f"    {method} -m model >/dev/null\n"
            f"kpredict --report model test.csv | sed -n 's/^{metric}\\t//p'"
        ),
        least,
    )


CASES = [
    reported("ames", "target", 0.8),
    reported("cells", "label", 0.5),
    reported("churn", "label", 0.2),
    reported("concrete", "target", 0.6),
    reported("credit", "label", 0.3),
    reported("meats", "target", 0.2),
    reported("pima", "label", 0.4),
    reported("sacramento", "target", 0.5),
    reported("servo", "target", 0.5),
    reported("soybean", "label", 0.8),
    reported("spam", "label", 0.8),
    reported("vowel", "label", 0.6),
]
