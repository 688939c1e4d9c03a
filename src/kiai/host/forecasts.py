"""What the GM's pages keep up to date: an encounter's chances, a fight's, and its turning point."""

from functools import partial

from kiai.encounter.loading import Encounter
from kiai.host.host import Access
from kiai.host.jobs import Job, Jobs
from kiai.host.sagas import SagaSeat
from kiai.saga.reader import SagaReader
from kiai.sim.results import Results
from kiai.table.seats import THE_GM
from kiai.table.turning_point import Hindsight, look_back

WITHIN_FOR_AN_ENCOUNTER, WITHIN_AT_THE_TABLE, WITHIN_FOR_A_TITLE = 0.02, 0.03, 0.04
TITLES = "titles {}"
FROM_HERE, LOOKING_BACK = "from here {}", "looking back {}"
"""The names of a fight's forecasts. An encounter's goes by its own."""


def of_an_encounter(jobs: Jobs, name: str, encounter: Encounter | None) -> Job[Results] | None:
    if not (encounter and encounter.sides):
        jobs.forget(name)
        return None
    return jobs.forecast(
        name, encounter.setup, lambda simulate: simulate("", encounter), WITHIN_FOR_AN_ENCOUNTER
    )


def _moment(access: Access) -> tuple[int, int]:
    revision = access.fight.revision(THE_GM)
    return revision, access.fight.fingerprint(THE_GM, revision)


def from_here(jobs: Jobs, access: Access) -> Job[Results] | None:
    name, here = FROM_HERE.format(access.room.where), access.fight.from_here()
    if here.is_over:
        jobs.forget(name)
        return None
    return jobs.forecast(
        name, _moment(access), lambda simulate: simulate("", here), WITHIN_AT_THE_TABLE
    )


def looking_back(jobs: Jobs, access: Access) -> Job[Hindsight]:
    name, plan = LOOKING_BACK.format(access.room.where), partial(look_back, access.room.table)
    return jobs.forecast(name, _moment(access), plan, WITHIN_AT_THE_TABLE)


def of_the_title(jobs: Jobs, seat: SagaSeat, saga: SagaReader) -> Job[Results] | None:
    if not (titles := saga.ventures.titles()):
        jobs.forget(TITLES.format(seat.name))
        return None
    name, moment = TITLES.format(seat.name), (seat.identity, saga.revision)
    return jobs.forecast(name, moment, lambda simulate: simulate("", titles), WITHIN_FOR_A_TITLE)
