"""Write simulated_projects.csv, a made-up history, and simulated_new_projects.csv to estimate."""

from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent
PAST, NEW = 80, 6
random = np.random.default_rng(4)
count = PAST + NEW

points = random.lognormal(5.3, 0.8, count).round()
points[-1] = 2 * points.max()  # larger than anything that the history holds
platform = random.choice(["web", "mobile", "embedded"], count, p=[0.5, 0.3, 0.2])
complexity = random.choice(4, count, p=[0.2, 0.4, 0.3, 0.1])
experience = random.integers(1, 11, count)
hours = (
    9
    * points**0.95
    * pd.Series(platform).map({"web": 1, "mobile": 1.2, "embedded": 1.9}).to_numpy()
    * 1.2**complexity
    * experience**-0.25
    * random.lognormal(0, 0.3, count)
)
projects = pd.DataFrame(
    {
        "project": [f"P{number:03}" for number in range(1, count + 1)],
        "function_points": points.astype(int),
        "platform": platform,
        "complexity": np.array(["low", "nominal", "high", "very high"])[complexity],
        "team_experience": pd.Series(experience, dtype="Int64").mask(random.random(count) < 0.05),
        "sites": random.integers(1, 5, count),  # has no bearing on effort
        "team_estimate": (hours * random.lognormal(-0.25, 0.45, count)).round(-1).astype(int),
        "effort": hours.round().astype(int),
    }
)
projects[:PAST].to_csv(FOLDER / "simulated_projects.csv", index=False, lineterminator="\n")
new = projects[PAST:].drop(columns="effort")
new.to_csv(FOLDER / "simulated_new_projects.csv", index=False, lineterminator="\n")
