"""With no size given, a loop that writes commits its ranges in slices that are sized by time."""

import pytest
from chunking import create_collations, planned
from rig import Job, eventually

HIT = "update t set hits = hits + 1 where {chunk}"
# It waits at a row while the test holds advisory lock 1.
HOLD_AT = "update t set hits = hits + 1 + case when id = %s then length(pg_advisory_xact_lock_shared(1)::text) else 0 end where {chunk}"
PAUSE = "create function pause(seconds float) returns int language sql as 'select 1 from pg_sleep(seconds)'"


def create(sql, rows=3200):
    sql.run(f"create table t (id int primary key, hits int default 0); insert into t select generate_series(1, {rows})")


def loop(sql, statement=HIT, job_options={}, **options):
    job = Job.create(sql, **job_options)
    job.call("add_chunks", "t", statement, **options)
    return job


def transaction_sizes(sql, where="true"):
    return sql.column(f"select count(*) from t where {where} group by xmin::text order by 1")


def assert_each_row_once(sql):
    assert sql.column("select distinct hits from t") == [1]


def test_only_a_loop_that_may_write_and_has_an_index_and_no_size_is_sliced(sql):
    create(sql, 100)
    sql.run(
        """create function writes(n int) returns void language sql as 'update t set hits = 1 where id = n';
           create function hands_on(n int) returns void language plpgsql as 'begin perform writes(n); end';
           create function reads(n int) returns int language plpgsql as 'begin return n; end'"""
    )

    def is_sliced(statement, **options):
        return "/*in slices*/" in planned(sql, "add_chunks", "t", statement, **options)[0]

    assert is_sliced(HIT) and is_sliced(HIT, check_rows=False) and is_sliced("select hands_on(id) from t where {chunk}")
    assert not is_sliced("select sum(reads(id)) from t where {chunk}")
    assert not is_sliced(HIT, chunks=2) and not is_sliced(HIT, chunk_rows=2) and not is_sliced(HIT, key="hits")
    assert not is_sliced(f"do $$ begin {HIT}; commit; end $$", check_rows=False)


@pytest.mark.alone
def test_slices_follow_a_change_of_pace_and_add_up_to_their_task(sql, pump):
    create(sql, 64_000)
    sql.run(PAUSE)
    slow = "id between 41001 and 41400"
    job = loop(sql, f"update t set hits = hits + case when {slow} then pause(0.002) else 1 end where {{chunk}}", {"degree": 1})
    job.run().assert_succeeded()
    assert_each_row_once(sql)
    assert max(transaction_sizes(sql)) > 500
    # A slice that runs into the slow rows is rolled back at 0.4 s.
    sizes = transaction_sizes(sql, slow)
    assert max(sizes) <= 200 and sizes[len(sizes) // 2] <= 20
    assert [task.rows_affected for task in job.tasks()] == [4000] * 16
    assert (job.view().rows_done, job.view().seconds_left) == (64_000, None) and job.view().rows_per_second > 0


KEYS = {
    "two columns": ("a int, b int", "n % 7, n"),
    "nulls and duplicates": ("a int, b int", "nullif(n % 5, 0), nullif(n / 40, 3)"),
    "equal values that read differently": ("a numeric, b int", "round(n % 3, n % 4), n"),
    "any letter case": ("a text collate any_case, b int", "(array['a', 'A', 'b', 'B'])[1 + n % 4], n"),
    "text that looks like SQL": ("a text, b int", "n || $x$'\\$$ /*in slices*/ %s {chunk}$x$, n"),
}


@pytest.mark.parametrize("columns, values", KEYS.values(), ids=KEYS)
def test_the_slices_of_any_key_cover_each_row_once(sql, pump, columns, values):
    create_collations(sql)
    sql.run(f"create table t ({columns}, hits int default 0); create index on t (a, b)")
    sql.run(f"insert into t select {values} from generate_series(1, 2000) n")
    statement = "do $$ begin update t x set hits = hits + 1 where {chunk}; end $$"
    loop(sql, statement, key="a, b", alias="x", filter="x.hits >= 0").run().assert_succeeded()
    assert_each_row_once(sql)
    assert len(transaction_sizes(sql)) > 16


def test_a_task_has_the_results_and_messages_of_all_its_slices(sql, pump):
    create(sql, 320)
    sql.run("create function tell(n int) returns int language plpgsql as $$ begin raise notice 'row %', n; return n; end $$")
    job = loop(sql, HIT + " returning tell(id) as id", {"degree": 1}).run()
    assert sorted(row["id"] for row in job.task().result) == list(range(1, 21))
    assert sorted(job.task().messages.splitlines()) == sorted(f"NOTICE: row {n}" for n in range(1, 21))


def test_a_slice_that_strays_into_a_later_slice_of_its_own_task_is_undone(sql, pump):
    sql.run("create table t (id int unique, hits int default 0); insert into t select 10 * generate_series(1, 3200)")
    job = loop(sql, "update t set id = id + 11, hits = hits + 1 where id = 10 and {chunk}", {"degree": 1}).run()
    assert job.task().error_code == "DP005"
    assert sql.value("select max(hits) from t") == 0


def test_a_failed_task_keeps_its_slices_and_a_resume_goes_on_from_there(sql, pump):
    create(sql)
    sql.run("alter table t add constraint bad_row check (id <> 190 or hits = 0)")
    job = loop(sql, job_options={"degree": 1}).run()
    kept = sql.value("select count(*) from t where id <= 200 and hits = 1")
    assert job.task_states() == {"FAILED": 1, "SUCCEEDED": 15}
    assert 0 < job.task().rows_affected == kept < 190 and job.view().rows_done == 3000 + kept
    sql.run("alter table t drop constraint bad_row")
    job.call("resume_pjob")
    job.wait().assert_succeeded()
    assert_each_row_once(sql)
    assert job.task().rows_affected == 200


def test_each_row_is_handled_once_through_a_lost_session_a_pause_a_takeover_and_a_crash(own_db):
    sql, holder, pump = own_db.connect(), own_db.connect(), own_db.pump()
    create(sql)
    held = "select pid from pg_locks where locktype = 'advisory' and objid = 1 and objsubid = 1 and not granted"
    holder.run("select pg_advisory_lock(1)")
    job = loop(sql, HOLD_AT % 190, {"degree": 1}).start()
    sql.run("select pg_terminate_backend(%s, 10000)", eventually(lambda: sql.value(held)))
    job.call("alter_pjob", degree=0)
    pump.kill()
    own_db.pump()
    job.call("alter_pjob", degree=1)
    eventually(lambda: sql.value(held))
    assert job.task().rows_affected > 0
    own_db.server.crash()
    own_db.server.start()
    sql = own_db.connect()
    Job(sql, job.id).wait().assert_succeeded()
    assert_each_row_once(sql)


def test_a_slice_that_waits_for_a_lock_lets_go_of_its_rows(db, sql, pump, work):
    create(sql)
    work.hold()
    job = loop(sql, HOLD_AT % 190, {"degree": 1}).start()
    work.wait_until_held()
    sql.run("set lock_timeout = '20s'; select from t where id = 180 for update")
    view = job.view()
    assert view.rows_done > 0 and view.seconds_left > 0 and view.rows_per_second > 0
    work.release()
    job.wait().assert_succeeded()
    assert_each_row_once(sql)
    assert job.task().attempts == 1


@pytest.mark.parametrize("size", [{}, {"chunks": 200}], ids=["sliced", "fixed"])
def test_a_misspelt_column_fails_one_chunk_once_and_the_jobs_other_tasks_still_run(sql, pump, size):
    create(sql)
    job = loop(sql, "update t set hist = 1 where {chunk}", {"degree": 1, "retries": 3}, **size)
    last = job.call("add_task", "select 1")
    assert job.run().task_states() == {"FAILED": 1, "SKIPPED": last - 2, "SUCCEEDED": 1}
    assert (job.task().attempts, job.task().error_code, job.task().error_position) == (1, "42703", 14)
    sql.run("alter table t add hist int")
    job.call("resume_pjob")
    job.wait().assert_succeeded()


def test_without_a_primary_key_the_best_unique_key_is_used(sql):
    sql.run(
        """create table t (maybe int unique, partly int not null, code int not null, extra int);
           create unique index on t (partly) where partly > 0; create unique index on t (code) include (extra);
           insert into t values (1, 1, 1), (2, 2, 2)"""
    )
    assert planned(sql, "add_chunks", "t", "{chunk}")[0] == "(code < '2'::integer)"


def test_a_slice_whose_time_limit_strikes_early_is_tried_again(sql, pump):
    sql.run(
        """create table early (id int primary key, hits int default 0); insert into early select generate_series(1, 5000);
        create sequence strikes;
        create function strike() returns int language plpgsql as $$ begin
          if current_setting('statement_timeout') <> '0' and nextval('strikes') = 1 then raise query_canceled; end if;
          return 1;
        end $$"""
    )
    job = Job.create(sql)
    job.call("add_chunks", "early", "update early set hits = hits + strike() where {chunk}")
    job.run().assert_succeeded()
    assert sql.row("select min(hits), max(hits), nextval('strikes') > 1 from early") == (1, 1, True)
