"""Write simulated_tools.csv: made-up products in which quality tends to cost money."""

from pathlib import Path

import numpy as np
import pandas as pd

random = np.random.default_rng(3)
names = ["Alder", "Birch", "Cedar", "Elm", "Hazel", "Larch", "Maple"]
quality = random.normal(size=len(names))
noise = random.normal(size=(4, len(names)))
tools = {
    "price": np.exp(8 + 0.25 * quality + 0.2 * noise[0]).round(-1).astype(int),
    "setup_days": np.exp(2.3 + 0.4 * noise[1]).round().astype(int),
    "accuracy": (0.78 + 0.05 * quality + 0.02 * noise[2]).round(2),
    "support": (3.5 + 0.4 * quality + 0.5 * noise[3]).clip(1, 5).round(1),
}
table = pd.DataFrame(tools, pd.Index(names, name="tool"))
table.to_csv(Path(__file__).with_name("simulated_tools.csv"), lineterminator="\n")
