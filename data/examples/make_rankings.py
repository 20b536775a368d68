"""Write simulated_benchmark.csv (accuracies) and simulated_survey.csv (ballots). All is made up."""

from pathlib import Path

import numpy as np
import pandas as pd

from serank.ranking.simulate import simulate_ranks

FOLDER = Path(__file__).parent
random = np.random.default_rng(1)

# Datasets differ in difficulty far more than methods differ in skill.
skill = {"Boosting": 0.45, "Forest": 0.3, "SVM": 0.2, "Logistic": 0, "k-NN": -0.1, "Tree": -0.35}
log_odds = random.normal(1.5, 0.7, (20, 1)) + random.normal(list(skill.values()), 0.25, (20, 6))
datasets = pd.Index([f"dataset{number:02}" for number in range(1, 21)], name="dataset")
accuracy = pd.DataFrame(1 / (1 + np.exp(-log_odds)), datasets, list(skill)).round(3)
accuracy.to_csv(FOLDER / "simulated_benchmark.csv", lineterminator="\n")

# Respondents skip the practices they have not used, and sometimes cannot separate neighbours.
worth = {"Code review": 6, "Unit tests": 5, "Type checks": 3, "Pairing": 1.5, "Stand-ups": 1}
order = simulate_ranks(np.tile(list(worth.values()), (60, 1)), random)
order -= (order > 1) & (random.random(order.shape) < 0.15)
respondents = pd.Index([f"r{number:02}" for number in range(1, 61)], name="respondent")
ballots = pd.DataFrame(order, respondents, list(worth)).mask(random.random(order.shape) < 0.12)
ballots = ballots.rank(axis=1, method="min").astype("Int64")
ballots.to_csv(FOLDER / "simulated_survey.csv", lineterminator="\n")
