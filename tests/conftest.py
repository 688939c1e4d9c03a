import pytest
from hypothesis import settings

from kiai.journal.file import Journal

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _close_every_save(monkeypatch):
    """Since Python 3.13 a connection that is left open, as one in memory is, is a warning."""
    opened, init = [], Journal.__init__

    def remember(journal, *arguments):
        init(journal, *arguments)
        if arguments[0] is None:
            opened.append(journal)

    monkeypatch.setattr(Journal, "__init__", remember)
    yield
    for journal in opened:
        journal.close()
