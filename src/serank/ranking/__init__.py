"""Rankings, the Plackett-Luce model and the Friedman tests."""
