"""Writes tests/library/agreement-values.stat: the values of irrCAC, the Python port of Gwet's R package, for
krippendorff and gwet. Run it from the project's root."""
import numpy as np
import pandas as pd
from irrCAC.raw import CAC
from scipy.stats import t

lines = ["# Written by tests/reference/agreement.py. The data are simulated."]


def expect(code, **values):
    lines.extend(f"expect {code}.{name} == {value:.12g} within 1e-9" for name, value in values.items())


def check(call, result, n):
    value, se, (low, high) = (result["est"][key] for key in ["coefficient_value", "se", "confidence_interval"])
    margin = t.ppf(0.975, n - 1) * se / (1 - value**2)
    expect(call + ")", value=value, se=se, low=np.tanh(np.arctanh(value) - margin), high=np.tanh(np.arctanh(value) + margin))
    expect(call + ', method="wald")', low=low, high=high)


for file, names in [("../acceptance/data/ratings-rotating.csv", ["ana", "ben", "chi", "dev"]), ("../data/raters.csv", ["rater1", "strict"])]:
    lines.append(f"load {file}")
    x = pd.read_csv(f"tests/library/{file}")[names].astype(float)
    table, n = f"[{', '.join(names)}]", len(x)
    counts = x.stack().value_counts().sort_index()
    ranks = (counts.cumsum() - counts / 2).to_numpy()
    by_rank = 1 - np.subtract.outer(ranks, ranks) ** 2 / np.ptp(ranks) ** 2
    for metric, weights in [("nominal", "identity"), ("ordinal", by_rank), ("interval", "quadratic"), ("ratio", "ratio")]:
        check(f'krippendorff({table}, metric="{metric}"', CAC(x, weights, digits=13).krippendorff(), n)
    raters = table if len(names) > 2 else ", ".join(names)
    for ours, weights in [("none", "identity"), ("linear", "linear"), ("quadratic", "quadratic")]:
        result = CAC(x, weights, digits=13).gwet()
        check(f'gwet({raters}, weights="{ours}"', result, n)
        expect(f'gwet({raters}, weights="{ours}")', chance=result["est"]["pe"])
        check(f'gwet({raters}, weights="{ours}", order=0..8', CAC(x, weights, list(range(9)), digits=13).gwet(), n)
    expect(f"gwet({raters})", agreement=CAC(x, digits=13).gwet()["est"]["pa"], k=len(names))

lines += [
    "# The example of Krippendorff's \"Computing Krippendorff's alpha-reliability\" (2011), to its printed digits.",
    "use [",
    "  a = [1, 2, 3, 3, 2, 1, 4, 1, 2, missing, missing, missing],",
    "  b = [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, missing, 3],",
    "  c = [missing, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, missing],",
    "  d = [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, missing]]",
]
for metric, value in [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849), ("ratio", 0.797)]:
    lines.append(f'expect krippendorff([a, b, c, d], metric="{metric}") == {value} within 0.0005')
lines += ["expect krippendorff([a, b, c, d]).observed == 8 / 40", "expect krippendorff([a, b, c, d]).expected == 1216 / (40 * 39)"]
open("tests/library/agreement-values.stat", "w").write("\n".join(lines) + "\n")
