"""Fireball: Dragon Ball RPG, with its d20 strikes, charged specials and ki battles."""
