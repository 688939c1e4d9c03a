"""The mistakes that a user can make. Any other exception is a fault in Kiai."""


class KiaiError(Exception):
    """A user's mistake. The message is written for them, and nothing has changed."""


class DiceError(KiaiError):
    """A dice expression, or the faces given for one, cannot be used."""


class EncounterError(KiaiError):
    """An encounter or sheet cannot be read. The message has one line for each problem."""


class Refused(KiaiError):
    """A line or an answer is not allowed just now."""


class SaveError(KiaiError):
    """A save cannot be made, read or written."""


class AlreadyAnswered(Refused):
    """An answer names a question that is no longer the open one."""
