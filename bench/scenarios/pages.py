"""How soon commands, dashboard pages and searches answer, with a million jobs in history and large jobs."""

import json
import re
import time
import urllib.request
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bench.contenders.ours import Ours
from bench.figures import OURS, Row, Target, timed
from bench.history import add_archived_jobs
from bench.lab import Lab
from bench.workloads import INSERT
from tests.e2e.rig import eventually


def half_done_job(ours: Ours) -> int:
    """An unfinished job has no stored counts, so the views must count."""
    ours.stage(INSERT, ours.tasks)
    job = ours.submit()
    eventually(lambda: int(ours.connection.value(INSERT.evidence)) >= ours.tasks / 2, "half of the tasks", 120)
    ours.client.run("select tpw.alter_pjob(%s, degree => 0)", job)
    return job


def open_dashboard(ours: Ours, role: str) -> Callable[[str], Any]:
    """Returns a function that fetches a page's data."""
    web = ours.database.spawn("web", "--port", 0, role=role)
    address, token = eventually(lambda: re.findall(r"(http://\S+)/\?token=(\S+)", web.log()), "the dashboard")[0]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.addheaders = [("Authorization", f"Bearer {token}")]
    return lambda path: json.load(opener.open(f"{address}/api/{path}"))


def searches(past: int, rare_owner: str) -> dict[str, tuple[str, bool]]:
    """Each query, and whether it should find a job."""
    long_ago = round((time.time() - 27 * 86400) * 1000)
    return {
        "a text that most jobs have": ("text=invoices", True),
        "the text of one old job": ("text=customer+5.", True),
        "a text that no job has": ("text=customer+0", False),
        "an old job's id": ("text=10", True),
        "failed jobs": ("state=failed", True),
        "a state that no job has": ("state=expired", False),
        "an owner with few jobs": (f"owner={rare_owner}", True),
        "an old day": (f"since={long_ago - 86_400_000}&until={long_ago}", True),
        "a text, a state and a date": (f"text=7.&state=failed&until={long_ago}", True),
        "the page after an old one": (f"state=ended&after={past // 100}", True),
    }


def measure(lab: Lab) -> Iterator[Row]:
    ours, past, tasks = Ours(lab), lab.size(1_000_000), lab.size(100_000)
    database = ours.database
    rare_owner = database.create_role("rare")
    add_archived_jobs(ours, past, rare_owner)
    ours.client.run("select tpw.schedule('nightly', '@yearly', 'select 1')")
    ours.rate(INSERT, tasks)
    ended = ours.connection.value("select pjob_id from tpw.view_tpw_pjob order by 1 desc limit 1")
    half_done = half_done_job(ours)
    command, page = partial(database.cli, role=database.user), open_dashboard(ours, database.owner)

    def search(query: str, should_find: bool) -> None:
        assert bool(page(f"jobs?{query}")["jobs"]["rows"]) == should_find, query

    requests: dict[str, Callable[[], object]] = {
        "`jobs`": partial(command, "jobs"),
        "`jobs --search` for one old job": partial(command, "jobs", "--search", "customer 5."),
        "Page: the jobs of a role that has few": partial(open_dashboard(ours, rare_owner), "jobs"),
    }
    requests |= {f"Page: {name}": partial(page, name) for name in ("jobs", "schedules", "targets", "pumps")}
    requests |= {f"Search: {title}": partial(search, *case) for title, case in searches(past, rare_owner).items()}
    requests["Page: a schedule"] = partial(page, f"schedules/one?schedule=nightly&owner={database.user}")
    requests["Page: an old job"] = partial(page, "jobs/10")
    for title, job in ("an ended", ended), ("a half-done", half_done):
        requests[f"`show` on {title} job of {tasks:,} tasks"] = partial(command, "show", job)
        requests[f"Page: {title} job of {tasks:,} tasks"] = partial(page, f"jobs/{job}")
    for title, query in {
        "pending": "state=pending",
        "succeeded": "state=succeeded",
        "pending, with a common text": "state=pending&text=insert",
        "pending, with a rare text": "state=pending&text=none",
        "of a step": "step=none",
        "with a text": "text=none",
        "longest first": "sort=longest+first",
        "on an earlier page": f"before={tasks}",
    }.items():
        requests[f"Search: its tasks, {title}"] = partial(page, f"jobs/{half_done}/tasks?{query}")
    for title, seconds in lab.interleave({title: partial(timed, ask) for title, ask in requests.items()}).items():
        yield Row(title, "ms", {OURS: [value * 1000 for value in seconds]}, [Target(at_most=200)])
