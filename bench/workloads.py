"""The statements that tasks run."""

from dataclasses import dataclass

SCHEMA = """
create table staged (sql text);
create table sink (n bigint, note text);
create procedure put(n bigint) language plpgsql as $$ begin insert into sink values (n); end $$;
create procedure put_and_commit(n bigint) language plpgsql as $$ begin insert into sink values (n); commit; end $$;
create sequence reads cache 1;
create table lookup as select n, md5(n::text) as name from generate_series(0, 999) n;
alter table lookup add primary key (n);
analyze lookup;
grant all on staged, sink, reads, lookup to public;
"""
# The start of a routine's body. It does a fixed amount of arithmetic: watching the clock would count the time spent
# waiting for a core.
BURN = "declare total bigint := 0; begin for turn in 1..turns loop total := total + turn; end loop;"


@dataclass(frozen=True)
class Workload:
    """`:n` in the template becomes the task's number. Each task leaves `rows` rows in `sink`."""

    title: str
    template: str
    rows: int = 1
    # Every so-manieth task fails and leaves nothing.
    fails_every: int | None = None
    # Counts the work that was done.
    evidence: str = "select count(*) from sink"

    @property
    def statements(self) -> int:
        return self.template.count(";") + 1

    def failures(self, tasks: int) -> int:
        return tasks // self.fails_every if self.fails_every else 0


INSERT = Workload("one-row INSERT tasks", "insert into sink values (:n)")
CALL = Workload("procedure calls", "call put(:n)")
THREE_STATEMENTS = Workload("three-statement tasks", "; ".join([INSERT.template] * 3), rows=3)
SELECT = Workload(
    "SELECT tasks",
    "select name || nextval('reads') from lookup where n = :n % 1000",
    evidence="select last_value from reads where is_called",
)
LARGE = Workload("100 KB statements", f"insert into sink values (:n, md5('{'0123456789' * 10_000}'))")
ISOLATED = Workload("tasks that begin with SET TRANSACTION", f"set transaction isolation level repeatable read; {INSERT.template}")
UNBATCHED = Workload("tasks that no batch can run", f"{INSERT.template}; reset work_mem")
LOCKING = Workload("tasks that begin with LOCK", "lock sink in row exclusive mode; insert into sink values (:n)")
COMMITTING = Workload("calls that commit by themselves", "call put_and_commit(:n)")
FAILING = Workload("tasks of which half fail", "insert into sink values (:n / (:n % 2))", fails_every=2)
