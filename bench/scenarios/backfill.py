"""A backfill with default arguments beside pgbench, against one UPDATE, a loop of batches, and sizes set by hand."""

import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.contenders.ours import Ours
from bench.figures import OURS, Row, Target, timed
from bench.lab import Lab
from bench.workloads import BURN

ONE_UPDATE, BATCHES = "one UPDATE", "1,000-row batches in one session"
RATE, CLIENTS = 200, 4
# The statements of pgbench -N, on as many accounts as the table has.
_APPLICATION = r"""
\set aid random(1, :accounts)
\set delta random(-5000, 5000)
begin;
update account set balance = balance + :delta where id = :aid;
select balance from account where id = :aid;
insert into history values (:aid, :delta, current_timestamp);
end;
"""
_TABLES = """
drop table if exists account, history;
create table history (id int, delta int, at timestamp);
create table account with (autovacuum_enabled = false) as
select id, 0 as updates, 0 as balance, ''::char(84) as filler from generate_series(1, %s) id;
alter table account add primary key (id)
"""
_SLOW_ONE = f"create function slow_one(turns int) returns int language plpgsql as $$ {BURN} return 1; end $$"


@dataclass(frozen=True)
class Trial:
    seconds: float
    percentile_ms: float


class Backfills:
    """Ways to update every row of a new table."""

    def __init__(self, lab: Lab, ours: Ours, rows: int, increment: str) -> None:
        self._lab, self._ours, self.rows = lab, ours, rows
        self._update = f"update account set updates = updates + {increment} where {{chunk}}"

    def in_chunks(self, chunk_rows: int | None = None, degree: int | None = None) -> None:
        client = self._ours.client
        job = client.value("select tpw.create_pjob(degree => %s)", degree)
        client.run("select tpw.add_chunks(%s, 'account', %s, chunk_rows => %s)", job, self._update, chunk_rows)
        client.run("select tpw.start_pjob(%s)", job)
        self._ours.wait(job)

    def at_once(self) -> None:
        self._ours.client.run(self._update.format(chunk="true"))

    def in_batches(self) -> None:
        for low in range(0, self.rows, 1000):
            self._ours.client.run(self._update.format(chunk=f"id > {low} and id <= {low + 1000}"))

    def alone(self, way: Callable[[], None]) -> float:
        self._prepare()
        seconds = timed(way)
        self._verify()
        return seconds

    def beside_application(self, way: Callable[[], None]) -> Trial:
        self._prepare()
        with self._application() as transactions:
            start = time.time()
            seconds = timed(way)
        self._verify()
        latencies = [latency for due, latency in transactions if start <= due <= start + seconds]
        return Trial(seconds, 1000 * statistics.quantiles(latencies, n=100, method="inclusive")[-1])

    @contextmanager
    def _application(self) -> Iterator[list[tuple[float, float]]]:
        """Fills the list with when each transaction was due and how long after that it ended."""
        transactions: list[tuple[float, float]] = []
        database = self._ours.database
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "script").write_text(_APPLICATION)
            options = ["-n", "-fscript", f"-c{CLIENTS}", f"-R{RATE}", "-T3600", "-l", f"-Daccounts={self.rows}"]
            command = [str(self._lab.server.tool("pgbench")), *options, database.url(database.user)]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as pgbench:
                try:
                    start = time.monotonic()
                    time.sleep(0.3)
                    yield transactions
                    self._let_application_catch_up(time.monotonic() - start)
                finally:
                    # It takes this signal for the end of its time, and finishes its log.
                    pgbench.send_signal(signal.SIGALRM)
            for line in next(Path(folder).glob("pgbench_log.*")).read_text().splitlines():
                latency, _, seconds, microseconds = map(int, line.split()[2:6])
                transactions.append((seconds + (microseconds - latency) / 1e6, latency / 1e6))
        assert pgbench.returncode == 0

    def _let_application_catch_up(self, seconds: float) -> None:
        """What queued behind the backfill counts against it."""
        while self._ours.connection.value("select count(*) from history") < 0.9 * RATE * seconds:
            time.sleep(0.1)
        time.sleep(0.3)

    def _prepare(self) -> None:
        self._ours.connection.run(_TABLES, self.rows)
        self._ours.connection.run("vacuum analyze account")
        self._lab.checkpoint()

    def _verify(self) -> None:
        assert self._ours.connection.value("select count(*) from account where updates = 1") == self.rows


def compare(lab: Lab, backfills: Backfills, title: str, by_hand: Sequence[tuple[int, int]]) -> Iterator[Row]:
    tuned = {f"{rows:,} rows, degree {degree}": partial(backfills.in_chunks, rows, degree) for rows, degree in by_hand}
    ways: dict[str, Callable[[], None]] = {OURS: backfills.in_chunks, ONE_UPDATE: backfills.at_once, **tuned}
    # The first writer pays for new WAL files, which later ones reuse.
    backfills.alone(backfills.in_chunks)
    trials = lab.interleave({name: partial(backfills.beside_application, way) for name, way in ways.items()})
    seconds = {name: [trial.seconds for trial in found] for name, found in trials.items()}
    percentiles = {name: [trial.percentile_ms for trial in found] for name, found in trials.items()}

    # The best by hand is the gentlest of those that are within a tenth of the quickest.
    quickest = min(statistics.median(seconds[name]) for name in tuned)
    quick = [name for name in tuned if statistics.median(seconds[name]) <= 1.1 * quickest]
    best = min(quick, key=lambda name: statistics.median(percentiles[name]))
    targets = [Target(at_most=0.01, rivals=[ONE_UPDATE]), Target(at_most=2, rivals=[best])]
    yield Row(f"{title}: the application's 99th percentile", "ms", percentiles, targets)
    yield Row(f"{title}: time beside the application", "s", seconds, [Target(at_most=1.15, rivals=[best])])

    ways = {OURS: backfills.in_chunks, BATCHES: backfills.in_batches}
    quiet = lab.interleave({name: partial(backfills.alone, way) for name, way in ways.items()})
    rates = {name: [backfills.rows / one for one in found] for name, found in quiet.items()}
    yield Row(f"{title}: speed on a quiet server", "rows/s", rates, [Target(at_least=1.5, rivals=[BATCHES])])


def measure(lab: Lab) -> Iterator[Row]:
    ours = Ours(lab)
    ours.warm_up()
    rows = lab.size(2_000_000)
    by_hand = [(2000, 1), (2000, 2), (10_000, 2)]
    yield from compare(lab, Backfills(lab, ours, rows, "1"), f"Backfill of {rows:,} quick rows", by_hand)

    ours.connection.run(_SLOW_ONE)
    probe = partial(ours.connection.run, "select slow_one(1000000)")
    turns = round(1_000_000 * 0.0002 / min(timed(probe) for _ in range(5)))
    rows = lab.size(50_000)
    slow = Backfills(lab, ours, rows, f"slow_one({turns})")
    yield from compare(lab, slow, f"Backfill of {rows:,} rows of 0.2 ms", [(100, 1), (100, 2), (400, 2)])
