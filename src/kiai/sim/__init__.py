"""Many fights, their statistics and their reports. It knows no system."""
