"""Randomised renderers, and the scripts that train the shipped models on them."""
