"""What a game supplies to the layers above the kernel."""
