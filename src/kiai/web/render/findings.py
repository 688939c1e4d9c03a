"""What a search has found, for as long as it is about the encounter in the builder."""

from kiai.encounter.loading import Encounter
from kiai.encounter.scaling import changed
from kiai.host.jobs import Job, is_of
from kiai.sim import reports
from kiai.sim.whatif import Study
from kiai.web.render.pages import macro


def is_applied(job: Job[Study], encounter: Encounter | None) -> bool:
    """Whether it is just the encounter that the search has found. A later edit ends that."""
    changes = job.result.changes if job.result else []
    return bool(changes and encounter and changed(job.subject, changes).setup == encounter.setup)


def finding(job: Job[Study] | None, encounter: Encounter | None) -> str:
    if not (job and job.result and job.result.finding):
        return ""
    if not ((applied := is_applied(job, encounter)) or is_of(job, encounter)):
        return ""
    changes = reports.changes_by_sheet(job.result)
    return macro("dial.html", "finding", job.result.finding, changes, applied)
