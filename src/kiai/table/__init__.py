"""One live fight: its journal, the lines that people type, and the GM's powers."""
