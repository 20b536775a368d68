"""Effort estimation: compare the techniques, recommend one, and estimate new projects."""
