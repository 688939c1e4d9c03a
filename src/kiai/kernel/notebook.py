"""What a witness keeps from one input to the next, and the opaque names that it gives."""

import hmac
from itertools import count

from msgspec import Struct

from kiai.kernel.facts import Fact
from kiai.kernel.state import Piece


def _opaque(secret: str, text: str) -> str:
    return hmac.digest(secret.encode(), text.encode(), "sha256")[:5].hex()


class Notebook(Struct, kw_only=True):
    """No name depends on another piece, so none can betray someone who is hidden."""

    keys: dict[int, str] = {}
    """What viewers know each piece by."""
    untold: list[Fact] = []
    """The facts of steps that told nothing, such as a run-up, until a line carries them."""
    action: str = ""
    """The cause of the action that is under way, if one is."""
    causes: dict[str, int] = {}
    """How many causes each subject has begun."""

    def key_of(self, secret: str, piece: Piece) -> str:
        if piece.id not in self.keys:
            keys = (_opaque(secret, f"{piece.name} {piece.hidden} {n}") for n in count())
            self.keys[piece.id] = next(key for key in keys if key not in self.keys.values())
        return self.keys[piece.id]

    def new_cause(self, secret: str, subject: str) -> str:
        self.causes[subject] = self.causes.get(subject, 0) + 1
        return _opaque(secret, f"cause {subject} {self.causes[subject]}")
