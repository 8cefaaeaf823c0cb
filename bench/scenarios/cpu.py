"""Tasks of 1 ms of CPU against the same calls in a loop."""

from collections.abc import Iterator, Sequence
from functools import partial

from bench.contenders.ours import Ours
from bench.figures import OURS, Row, Target, timed
from bench.lab import Lab
from bench.workloads import BURN, Workload
from tests.e2e.rig import Connection, in_background

LOOP = "a loop in one session"
TWO_LOOPS = "a loop in each of two sessions"
_BURN = f"create procedure burn(n bigint, turns int) language plpgsql as $$ {BURN} insert into sink values (n); end $$"


def loop_seconds(sessions: Sequence[Connection], calls: int, turns: int) -> float:
    block = f"do $$ begin for n in 1..{calls // len(sessions)} loop call burn(n, {turns}); end loop; end $$"
    return timed(lambda: [loop.result() for loop in [in_background(session.run, block) for session in sessions]])


def measure(lab: Lab) -> Iterator[Row]:
    ours = Ours(lab, sessions=2)
    ours.warm_up()
    ours.connection.run(_BURN)
    pair = [ours.connection, ours.client]
    probe_turns = 100_000
    turns = round(probe_turns * 0.001 / min(loop_seconds(pair[:1], 10, probe_turns) / 10 for _ in range(5)))
    workload, tasks = Workload("tasks of 1 ms of CPU", f"call burn(:n, {turns})"), 2 * lab.size(2000)

    def loop_rate(sessions: int) -> float:
        ours.stage(workload, tasks)
        seconds = loop_seconds(pair[:sessions], tasks, turns)
        ours.verify()
        return tasks / seconds

    loops = {LOOP: partial(loop_rate, 1), TWO_LOOPS: partial(loop_rate, 2)}
    for ours.gives_degree, degree in (True, "2 sessions"), (False, "the default degree"):
        rates = lab.interleave({OURS: partial(ours.rate, workload, tasks), **loops})
        work = f"{tasks:,} {workload.title}, {degree}"
        yield Row(work, "tasks/s", rates, [Target(at_least=1.7, rivals=[LOOP])])
