"""The tasks of a job with `snapshot` read the database as of one moment, or the job fails."""

import psycopg
import pytest
from rig import Job, eventually
from rig.host import LOOPBACK
from rig.workload import HOLD

SUM = "select sum(amount) as total from t where {chunk}"
HOLDERS = """select pid from pg_stat_activity
             where datname = current_database() and query like '%pg_export_snapshot%' and state = 'idle in transaction'"""


@pytest.fixture(autouse=True)
def tables(sql):
    sql.run("create table t as select id, 10 as amount from generate_series(1, 400) id; alter table t add primary key (id)")
    sql.run("create table copy (like t)")


def held_after_first_step(sql, work, statement=SUM, **options):
    """Starts a job whose chunks come after a task that waits for the test."""
    work.hold()
    job = Job.create(sql, snapshot=True, **options)
    job.call("add_task", "select 0 as total", step="first")
    job.call("add_task", HOLD, step="held", after=["first"])
    job.call("add_chunks", "t", statement, after=["held"])
    job.start()
    work.wait_until_held()
    return job


def total(sql, job):
    return sql.value("select sum((result ->> 'total')::int) from tpw.task_results(%s)", job.id)


def test_chunks_add_up_to_one_moment_and_may_write_elsewhere(sql, pump, work):
    counted = "create table counted as select count(*) from copy"
    job = held_after_first_step(sql, work, "insert into copy select * from t where {chunk}; " + SUM, on_success=counted)
    sql.run("update t set amount = 0; delete from t where id < 50; insert into t values (1000, 1)")
    work.release()
    job.wait().assert_succeeded()
    assert total(sql, job) == 4000
    assert sql.row("select count(*), sum(amount) from copy") == (400, 4000)
    assert sql.value("select count from counted") == 400
    eventually(lambda: not sql.column(HOLDERS))


def test_quick_tasks_and_tasks_that_are_added_later_have_the_snapshot_too(db, sql, pump):
    db.configure(MAX_THREADS_IN_POOL=1)
    count = "select count(*) as total from t"
    Job.create(sql, [count] * 100).run()
    job = Job.create(sql, ["delete from t", f"select tpw.add_task(tpw.current_pjob(), '{count}')"], snapshot=True)
    job.call("add_tasks", [count] * 99)
    job.run().assert_succeeded()
    assert total(sql, job) == 100 * 400


@pytest.mark.parametrize("loss", ["session", "pump"])
def test_a_job_that_loses_its_snapshot_fails_says_so_and_cannot_be_resumed(db, sql, pump, work, loss):
    job = held_after_first_step(sql, work, retries=3)
    if loss == "session":
        sql.run("select pg_terminate_backend(%s, 10000)", sql.value(HOLDERS))
    else:
        pump.kill()
        db.pump()
    work.release()
    with pytest.raises(psycopg.Error, match="snapshot was lost"):
        sql.run("call tpw.wait_pjob(%s, 60)", job.id)
    assert job.task_states()["SUCCEEDED"] <= 2
    with pytest.raises(psycopg.Error, match="another moment"):
        job.call("resume_pjob")


def test_a_job_that_is_resumed_before_any_success_takes_a_new_snapshot(sql, pump):
    job = Job.create(sql, ["select 1 / count(*) as total from copy"], snapshot=True).run()
    sql.run("insert into copy values (1, 1)")
    job.call("resume_pjob")
    job.wait().assert_succeeded()


def test_a_table_that_is_emptied_meanwhile_fails_the_chunks(sql, pump, work):
    job = held_after_first_step(sql, work)
    sql.run("truncate t")
    work.release()
    assert "emptied or rewritten" in job.wait().task(3).error_message


def test_a_task_may_fill_a_foreign_table_but_not_read_one(db, sql, pump):
    db.superuser().run(f"""
        create extension postgres_fdw;
        create server itself foreign data wrapper postgres_fdw options (host '{LOOPBACK}', port '{db.server.port}', dbname '{db.name}');
        create user mapping for public server itself options (user '{db.user}', password '{db.server.password(db.user)}');
        create foreign table far (id int, amount int) server itself options (table_name 'copy');
        create view behind as table far;
        grant all on far, behind to public""")
    reads = ["select sum(amount) from far", "table behind", "insert into far table far", "select from far for update"]
    job = Job.create(sql, ["insert into far table t", *reads], snapshot=True, degree=1).run()
    assert job.task_states() == {"SUCCEEDED": 1, "FAILED": len(reads)}
    assert all("public.far lie outside" in job.task(place).error_message for place in range(2, 6))
    assert sql.value("select count(*) from copy") == 400


def test_a_task_may_not_commit_or_change_a_row_that_has_changed_since(sql, pump, work):
    job = held_after_first_step(sql, work, "update t set amount = 1 where {chunk}")
    sql.run("update t set amount = 0 where id = 1")
    work.release()
    assert (job.wait().task(3).error_code, job.task(3).attempts) == ("40001", 1)
    job = Job.create(sql, ["do $$ begin commit; end $$", "select 1; commit; select 2"], snapshot=True).run()
    assert job.task_states() == {"FAILED": 2}


def test_a_task_that_only_reads_may_import_a_snapshot_from_before_its_job(db, sql, pump):
    exporter = db.connect()
    exporter.run("begin isolation level repeatable read")
    name = exporter.value("select pg_export_snapshot()")
    sql.run("delete from t")
    begin = f"set transaction isolation level repeatable read; set transaction snapshot '{name}'; "
    job = Job.create(sql, [begin + "select count(*) from t", begin + "insert into copy table t"]).run()
    assert job.task(1).result == [{"count": 400}]
    assert "snapshot => true" in job.task(2).error_message
