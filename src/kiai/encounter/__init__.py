"""Reading and checking encounter files and sheets."""
