"""SELECT tasks, 100 KB statements, and tasks that take the slower ways or fail."""

from collections.abc import Iterator

from bench.contenders.field import DURABLE_PEERS, QUEUES, compare_rates, line_up
from bench.contenders.pgbench import PGBENCH
from bench.figures import Row, Target
from bench.lab import Lab
from bench.workloads import COMMITTING, FAILING, ISOLATED, LARGE, LOCKING, SELECT, UNBATCHED


def measure(lab: Lab) -> Iterator[Row]:
    field = line_up(lab, DURABLE_PEERS)
    yield compare_rates(field, SELECT, 8000, Target(at_least=2, rivals=QUEUES))
    yield compare_rates(field, LARGE, 400, Target(at_least=2, rivals=QUEUES))
    # pgbench stops at the first error.
    field.pop(PGBENCH, None)
    for workload in FAILING, LOCKING, ISOLATED, UNBATCHED, COMMITTING:
        yield compare_rates(field, workload, 4000, Target(at_least=1.5, rivals=QUEUES))
