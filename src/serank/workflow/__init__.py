"""Running notebooks: one for a report, or all of them for the study."""
