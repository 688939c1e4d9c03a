"""Dice notation and rolling. Nothing here knows about fights."""
