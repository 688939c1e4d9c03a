"""Slips of the keyboard, and values that nobody expects."""

from copy import deepcopy

NUMBERS = [
    *["0", "1", "2", "3", "7", "12", "40", "100", "101", "200", "1000", "-1", "+5", "-30", "=-3"],
    *["1,000", "9.000", "1.5", "1e3", "1e99", "007", "−4", "٣", "²", "１２", "1_0", "nan", "inf"],
    *[str(10**power + more) for power in (6, 9, 12, 18, 19, 40) for more in (0, 1)],
    *["-1000000000", "+1000000000", "9" * 400],
]
WORDS = [
    *["", " ", "none", "true", "no", "all", "everyone", "Joe", "auto", "to", "for", "before"],
    *["{}", "{0}", "{", "[/b]", "[bold]", "<b>", "%s", "\\", "'", '"', "“x”", "=", ",", ":", "#"],
    *[
        "[]",
        "[[",
        "[1, 2]",
        "{a = 1}",
        "3d6",
        "1d6x100",
        "0d6",
        "Kaio Ken x100",
        "x.toml",
        "-",
        "_",
    ],
    *[
        "İ",
        "ß",
        "ﷺ",
        "悟空",
        "🔥",
        "\u200b",
        "\u00ad",
        "\u0301",
        "\u2028",
        "\u202e",
        "\0",
        "\x1b[2J",
    ],
    *["a\nb", "\t", "x" * 81, "y " * 1_001, "[" * 1_200],
]


def odd_text(random):
    return random.choice(random.choice([NUMBERS, WORDS]))


def odd_value(random, keys=("name", "at", "count", "hp", "dice"), depth=2):
    """Anything that TOML or JSON can hold."""
    kind = random.randrange(7 if depth else 5)
    if kind == 5:
        return [odd_value(random, keys, depth - 1) for _ in range(random.randrange(3))]
    if kind == 6:
        return {random.choice(keys): odd_value(random, keys, depth - 1) for _ in "ab"}
    if kind < 2:
        return random.choice([0, 1, -1, 2, 100, 200, 10**9, -(10**9), 10**30, 1.5, True, False])
    return odd_text(random)


def mangled(random, text):
    """The text, with one to three slips."""
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        words, at = text.split(" "), random.randint(0, len(text))
        place = random.randrange(len(words))
        match random.randrange(7):
            case 0:
                words = [text[:at] + odd_text(random) + text[at:]]
            case 1:
                words = [text[:at] + text[at + random.randint(1, 4) :]]
            case 2:
                del words[place]
            case 3:
                words.insert(place, random.choice([odd_text(random), random.choice(words)]))
            case 4:
                words[place] = words[place].swapcase()
            case _:
                words[place] = odd_text(random)
        text = " ".join(words)
    return text


def places(node):
    """Each list or table inside the node, with each of its keys."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from places(value)


def damage(random, tables):
    """Change, add or delete one value somewhere inside."""
    found = list(places(tables))
    keys = [key for _, key in found if isinstance(key, str)]
    node, key = random.choice(found)
    match random.randrange(5):
        case 0:
            del node[key]
        case 1 if isinstance(node, dict):
            node[random.choice([*keys, "sheet", odd_text(random)])] = odd_value(random, keys)
        case 2:
            other, its_key = random.choice(found)
            node[key] = deepcopy(other[its_key])
        case _:
            node[key] = odd_value(random, keys)
