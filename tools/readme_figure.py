"""Redraw docs/images/fit.png, the README's figure: python tools/readme_figure.py"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from distributions import Normal, StudentT, fit, plot

ROOT = Path(__file__).parent.parent

returns = np.loadtxt(ROOT / "examples/data/sp500.csv", skiprows=1)
laws = {"Student's t": fit(StudentT, returns), "Normal": fit(Normal, returns)}

figure, (body, tail) = plt.subplots(1, 2, figsize=(8.4, 3.1), layout="constrained")
plot.hist(returns, laws, breaks=60, label="S&P 500, 1990s", ax=body)
body.set(xlabel="Daily return (%)", xlim=(-4, 4), ylim=(0, 0.65))
plot.tail(returns, laws, side="lower", label="S&P 500, 1990s", ax=tail)
tail.set(xlabel="Daily loss (%)", ylabel="Share of days at least as bad", xlim=(0.4, 9))
tail.set_xticks([0.5, 1, 2, 4, 8], ["0.5", "1", "2", "4", "8"])
tail.minorticks_off()
figure.savefig(ROOT / "docs/images/fit.png", dpi=110)
