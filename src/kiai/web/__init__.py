"""The web table. It draws the kernel's forms and views, and knows no system."""
