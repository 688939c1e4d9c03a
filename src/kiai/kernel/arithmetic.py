"""Named rounding. Rules use these and `//`, never `round`, which takes 6.5 to 6."""


def divide_up(amount: int, by: int) -> int:
    return -(-amount // by)


def divide_nearest(amount: int, by: int) -> int:
    """Halves go up."""
    return (2 * amount + by) // (2 * by)


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))
