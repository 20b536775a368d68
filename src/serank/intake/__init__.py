"""From a user's file and options to a checked problem, with one module for each command."""
