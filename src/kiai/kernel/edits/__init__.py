"""What the GM does to a fight. An edit keeps the state well formed, but may break the rules."""
