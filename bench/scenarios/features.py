"""Single features through SQL, the command line and the dashboard, each on a small input and on one 100 times as large."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench.contenders.ours import Ours
from bench.figures import OURS, Row, Target, timed
from bench.lab import Lab
from bench.scenarios.pages import open_dashboard

SMALL = "a hundredth of the size"
# Sets up an input of that size, and returns what is timed.
Feature = Callable[[Ours, int], Callable[[], object]]


def started(ours: Ours, text: str, tasks: int, options: str = "") -> int:
    """`%s` in the text becomes the task's number."""
    job = int(ours.client.value(f"select tpw.create_pjob({options})"))
    ours.client.run("select tpw.add_tasks(%s, array(select format(%s, n) from generate_series(1, %s) n))", job, text, tasks)
    ours.client.run("select tpw.start_pjob(%s)", job)
    return job


def ended(ours: Ours, job: int) -> int:
    ours.client.run("call tpw.wait_pjob(%s, raise_on_fail => false)", job)
    return job


def command(ours: Ours, *arguments: object) -> Callable[[], object]:
    return partial(ours.database.cli, *arguments, role=ours.database.user)


def script(ours: Ours, text: str) -> Path:
    path = Path(ours.lab.cleanup.enter_context(tempfile.TemporaryDirectory())) / "script.sql"
    path.write_text(text)
    return path


def warning_tasks(ours: Ours, size: int) -> Callable[[], object]:
    return lambda: ended(ours, started(ours, "do $$ begin raise warning 'row %%', %s; end $$", size))


def shown_warnings(ours: Ours, size: int) -> Callable[[], object]:
    return command(ours, "show", warning_tasks(ours, size)())


def wide_results(ours: Ours, size: int) -> Callable[[], object]:
    query = "select g, now() - g * interval '1 day' as day, md5(g::text) from generate_series(%s, %1$s + 99) g"
    return lambda: ours.client.value("select count(*) from tpw.task_results(%s)", ended(ours, started(ours, query, size)))


def child_jobs(ours: Ours, size: int) -> Callable[[], object]:
    return lambda: ended(ours, started(ours, "call tpw.parallel(array['select %s', 'select 0'])", size))


def snapshot_reads(ours: Ours, size: int) -> Callable[[], object]:
    return lambda: ended(ours, started(ours, "select count(*) from lookup where n < %s", size, "snapshot => true"))


def mended_job(ours: Ours, size: int) -> Callable[[], object]:
    job = ended(ours, started(ours, "select 1 / (%s - 7)", size))

    def mend() -> None:
        ours.client.run("select tpw.replace_task(%s, 7, 'select 1')", job)
        ours.client.run("select tpw.resume_pjob(%s)", job)
        ours.wait(job)

    return mend


def stopped_job(ours: Ours, size: int) -> Callable[[], object]:
    return lambda: ended(ours, started(ours, "select %s / 0", size, "max_failures => 5"))


def saved_schedules(ours: Ours, size: int) -> Callable[[], object]:
    ours.client.run("select tpw.unschedule(name) from tpw.view_tpw_schedule")
    save = "select tpw.schedule('s' || n, n %% 60 || ' 3 29 2 *', 'select 1', 'Asia/Kathmandu') from generate_series(1, %s) n"
    return partial(ours.client.run, save, size)


def listed_schedules(ours: Ours, size: int) -> Callable[[], object]:
    saved_schedules(ours, size)()
    return command(ours, "schedules")


def schedules_page(ours: Ours, size: int) -> Callable[[], object]:
    saved_schedules(ours, size)()
    return partial(open_dashboard(ours, ours.database.user), "schedules")


def chained_steps(ours: Ours, size: int) -> int:
    job = int(ours.client.value("select tpw.create_pjob()"))
    add = "select tpw.add_task(%s, 'select 1', step => n::text, after => case when n > 1 then array[(n / 2)::text] end)"
    ours.client.run(f"{add} from generate_series(1, %s) n", job, size)
    ours.client.run("select tpw.start_pjob(%s)", job)
    return ended(ours, job)


def steps_page(ours: Ours, size: int) -> Callable[[], object]:
    return partial(open_dashboard(ours, ours.database.user), f"jobs/{chained_steps(ours, size)}")


def backfill(ours: Ours, size: int) -> Callable[[], object]:
    ours.client.run(
        """drop table if exists visit; create table visit (site text, id uuid, seen boolean, primary key (site, id));
           insert into visit select 'site ' || n %% 7, gen_random_uuid() from generate_series(1, %s) n""",
        size,
    )
    return command(ours, "backfill", "visit", "update visit set seen = true where {chunk}")


def generated_statements(ours: Ours, size: int) -> Callable[[], object]:
    text = f"select format('insert into sink values (%s)', n) from generate_series(1, {size}) n \\gexec\n"
    return command(ours, "run", "--split", script(ours, text))


def dry_run(ours: Ours, size: int) -> Callable[[], object]:
    text = "".join(f"insert into {'sink' if n % 3 else 'staged'} values ('{n}');\n" for n in range(size))
    return command(ours, "run", "--split", "--dry-run", script(ours, text))


def each_schema(ours: Ours, size: int) -> Callable[[], object]:
    owner, user = ours.database.connect(ours.database.owner), ours.database.user
    for n in range(size):
        owner.run(f"create schema if not exists t{size}_{n}; grant all on schema t{size}_{n} to {user}")
    return command(ours, "run", "--each-schema", f"t{size}_*", script(ours, "create table a (n int); drop table a;"))


def listed_targets(ours: Ours, size: int) -> Callable[[], object]:
    owner = ours.database.connect(ours.database.owner)
    owner.run("select tpw.remove_target(name) from tpw.view_tpw_target")
    url = f"postgresql://127.0.0.1:{ours.port}/unused"
    owner.run("select tpw.add_target('t' || n, %s) from generate_series(1, %s) n", url, size)
    return command(ours, "target", "list")


FEATURES: dict[str, tuple[Feature, int]] = {
    "A job of {:,} tasks that each warn": (warning_tasks, 10_000),
    "`show` on {:,} tasks that have warned": (shown_warnings, 10_000),
    "{:,} queries of 100 rows, and `task_results`": (wide_results, 2000),
    "{:,} tasks that each call `parallel`": (child_jobs, 500),
    "{:,} queries under a snapshot": (snapshot_reads, 5000),
    "`replace_task` and `resume_pjob` in a job of {:,}": (mended_job, 50_000),
    "A job of {:,} tasks that stops at `max_failures`": (stopped_job, 100_000),
    "A job of {:,} steps": (lambda ours, size: partial(chained_steps, ours, size), 5000),
    "The page of a job of {:,} steps": (steps_page, 5000),
    "{:,} calls of `schedule` with a time zone": (saved_schedules, 1000),
    "`schedules` with {:,}": (listed_schedules, 1000),
    "The page of {:,} schedules": (schedules_page, 1000),
    "`backfill` of {:,} rows with a key of text and UUID": (backfill, 500_000),
    "`\\gexec` of {:,} inserts": (generated_statements, 10_000),
    "`run --split --dry-run` on {:,} statements": (dry_run, 50_000),
    "`run --each-schema` on {:,} schemas": (each_schema, 300),
    "`target list` with {:,}": (listed_targets, 5000),
}


def milliseconds(feature: Feature, ours: Ours, size: int) -> float:
    return timed(feature(ours, size)) * 1000


def measure(lab: Lab) -> Iterator[Row]:
    ours = Ours(lab)
    ours.warm_up()
    for title, (feature, full_size) in FEATURES.items():
        size = max(100, lab.size(full_size))
        sizes = {OURS: size, SMALL: size // 100}
        figures = lab.interleave({name: partial(milliseconds, feature, ours, count) for name, count in sizes.items()})
        yield Row(title.format(size), "ms", figures, [Target(at_most=125, rivals=[SMALL])])
