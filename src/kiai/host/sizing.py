"""Sizing an adventure's next fight on the workers, while its scene is being read."""

import math
from contextlib import suppress
from functools import partial

from kiai.encounter.loading import Encounter
from kiai.errors import KiaiError, Refused
from kiai.host.jobs import Job, Jobs
from kiai.saga.saga import Saga
from kiai.sim.running import MARGIN
from kiai.sim.seeking import WantedRate
from kiai.sim.sizing import sized


def _job(jobs: Jobs, saga: str, encounter: Encounter, wanted: WantedRate) -> Job[Encounter]:
    plan = partial(sized, encounter, wanted)
    return jobs.forecast(f"sizing {saga}", (encounter.setup, wanted), plan, MARGIN, math.inf)


def begin(jobs: Jobs, saga: Saga) -> None:
    """Whatever is wrong with that fight is said when someone tries to start it."""
    with suppress(KiaiError), saga.reading() as reader:
        if coming := reader.ventures.to_be_sized():
            _job(jobs, saga.folder.name, *coming)


def waited_for(jobs: Jobs, saga: str, encounter: Encounter, wanted: WantedRate) -> Encounter:
    (job := _job(jobs, saga, encounter, wanted)).ended.wait()
    if not job.result:
        raise Refused(job.error or "The fight could not be sized just now. Try again.")
    return job.result
