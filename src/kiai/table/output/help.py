"""What can be typed now, for one viewer."""

from collections.abc import Sequence
from typing import NamedTuple

from kiai.commands.registry import Topic
from kiai.contract.system import AnySystem
from kiai.errors import Refused
from kiai.kernel.offers import Offer
from kiai.names import keyword, suggestion
from kiai.table.parse import answers

ODDS = Topic(
    "odds",
    "odds ATTACK",
    "An attack's chance to hit and its usual damage, without making it. For the GM, "
    '"odds victory" says who is likely to win.',
)


class Help(NamedTuple):
    offers: list[Offer]
    topics: list[Topic]

    def notes(self, *, in_full: bool) -> tuple[str, ...]:
        verbs = [(answers.usage(o), o.help) for o in self.offers if in_full or not o.reason]
        lines = [(topic.usage, topic.help) for topic in self.topics]
        return tuple(f"{use}: {help}" for use, help in verbs + lines)


def help_on(word: str, system: AnySystem, offers: Sequence[Offer], topics: Sequence[Topic]) -> Help:
    """With no word, it is on everything."""
    wanted = keyword(word)
    found = Help(
        [o for o in offers if any(name.startswith(wanted) for name in (o.verb, *o.aliases))],
        [topic for topic in topics if topic.word.startswith(wanted)],
    )
    if wanted and not found.offers:
        verbs = {
            verb.word(): Topic(verb.word(), verb.word(), f"{verb.help()} It is not asked for now.")
            for verb in system.verbs
            if any(name.startswith(wanted) for name in (verb.word(), *verb.aliases))
        }
        found.topics.extend(verbs.values())
    if not any(found):  # a word within a line, such as "until"
        found.topics.extend(each for each in topics if f'"{wanted}' in each.help)
    if not any(found):
        known = [*(verb.word() for verb in system.verbs), *(topic.word for topic in topics)]
        raise Refused(f'There is no help on "{word}". {suggestion(word, known)}')
    return found
