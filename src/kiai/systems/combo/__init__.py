"""Combo: Tommy's DBZ RPG, with its dice pools, its grid and its Combo Points."""
