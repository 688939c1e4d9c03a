"""Bots, and unattended play. They know no system."""
