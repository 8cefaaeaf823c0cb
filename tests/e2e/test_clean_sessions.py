"""A task sees its submitter's settings, and nothing that another task left behind."""

import pytest
from psycopg.conninfo import make_conninfo
from rig import Job, eventually
from rig.workload import FAIL, task, tasks

pytestmark = pytest.mark.usefixtures("pump", "work")

# What a task leaves, and a condition that holds while that is still there.
LEFTOVERS = {
    "role": ("set role {group}", "current_user <> session_user"),
    "setting": ("set work_mem = '77MB'", "current_setting('work_mem') = '77MB'"),
    "own setting": ("set app.tenant = 'x'", "current_setting('app.tenant', true) = 'x'"),
    "search path": ("set search_path = public, extra", "current_setting('search_path') like '%extra'"),
    "time zone": ("set time zone 'Asia/Tokyo'", "current_setting('timezone') = 'Asia/Tokyo'"),
    "encoding": ("set client_encoding = 'LATIN1'", "length('é') <> 1 or pg_client_encoding() = 'LATIN1'"),
    "read only": (
        "set default_transaction_read_only = on",
        "current_setting('transaction_read_only')::boolean",
    ),
    "cursor": (
        "declare kept cursor with hold for select 1",
        "exists (select from pg_cursors where name = 'kept')",
    ),
    "listen": ("listen news", "exists (select from pg_listening_channels())"),
    "prepared": (
        "prepare kept as select 1",
        "exists (select from pg_prepared_statements where name = 'kept')",
    ),
    "temporary table": ("create temp table kept ()", "to_regclass('pg_temp.kept') is not null"),
    "sequence": ("select nextval('runs')", "has_last_value()"),
    "advisory lock": (
        "select pg_advisory_lock(42)",
        "exists (select from pg_locks where locktype = 'advisory' and objid = 42 and pid = pg_backend_pid())",
    ),
}


@pytest.mark.parametrize("ending", ["select 1", FAIL], ids=["success", "failure"])
def test_the_next_task_finds_nothing_that_a_task_left(db, sql, company, ending):
    group = db.create_role("group", "nologin", grant=False)
    db.superuser().run(f"grant {group} to {db.user}")
    sql.run(
        """create table found (what text);
        create function has_last_value() returns boolean language plpgsql as
          $$ begin return lastval() is not null; exception when object_not_in_prerequisite_state then return false;
          end $$"""
    )
    cases = ", ".join(f"case when {sign} then '{name}' end" for name, (_, sign) in LEFTOVERS.items())
    look = f"insert into found select what from unnest(array[{cases}]) what where what is not null"
    sql.run(f"create function look() returns void language plpgsql as $$ begin {look}; end $$")

    for name, (statement, _) in LEFTOVERS.items():
        count = min(company.size, 40)
        looks = tasks(count, "select look()")
        job = Job.create(
            sql, [*looks[1:], task(0, statement.format(group=group), ending), *looks], degree=1
        ).run()
        failures = [row.task_id for row in job.tasks() if row.task_state != "SUCCEEDED"]
        assert failures == [count] * (ending == FAIL), (name, job.task(count).error_message)
    assert sql.column("select distinct what from found") == []


def test_a_task_that_commits_by_itself_leaves_nothing_either(sql):
    texts = ["create temp table kept (); set work_mem = '77MB'; commit"]
    texts.append("select to_regclass('kept') is null and current_setting('work_mem') <> '77MB' as clean")
    assert Job.create(sql, texts, degree=1).run().task(2).result == [{"clean": True}]


@pytest.mark.parametrize(
    "text, settings",
    [
        (task(0, "set temp_buffers = '20MB'"), None),
        (f"set temp_buffers = '20MB'; {task(0)}; commit", None),
        (task(0), {"temp_buffers": "20MB"}),
        (f"{task(0)}; commit", {"temp_buffers": "20MB"}),
    ],
)
def test_a_task_may_set_temp_buffers_after_another_has_used_a_temporary_table(sql, work, company, text, settings):
    job = Job.create(sql, [*tasks(company.size), task(-1, "create temp table used as select 1")], degree=1)
    job.call("add_task", text, settings=settings)
    job.run().assert_succeeded()
    assert work.effects() == [-1, 0, *company.all]


def test_a_task_that_sets_temp_buffers_after_using_them_itself_fails(sql):
    texts = ["select 1", "create temp table used as select 1; set temp_buffers = '20MB'"]
    assert Job.create(sql, texts, degree=1).run().task(2).error_code == "22023"


def test_an_idle_session_holds_no_lock_of_its_last_task(sql, company):
    texts = tasks(company.size)[:-1] + [task(0, "select pg_advisory_lock(42)")]
    Job.create(sql, texts, degree=1).run()
    sql.run("set lock_timeout = '10s'")
    assert sql.value("select true from pg_advisory_lock(42)")


def test_each_task_sees_its_own_submitters_search_path_time_zone_and_date_style(db, sql, company):
    db.configure(MAX_THREADS_IN_POOL=1)
    db.superuser().run(f'create schema "Odd, name" authorization {db.user}')
    unusual = db.connect()
    unusual.run(
        """set search_path = "Odd, name"; set time zone 'Asia/Kathmandu'; set datestyle = 'ISO, DMY'"""
    )
    for connection in sql, unusual:
        connection.run("create table seen (day text, zone text)")
    text = "insert into seen values ('01/02/2030'::date::text, current_setting('timezone'))"
    for job in [Job.create(connection, [text] * company.size).start() for connection in (sql, unusual)]:
        job.wait().assert_succeeded()
    assert unusual.rows("select distinct * from seen") == [("2030-02-01", "Asia/Kathmandu")]
    assert sql.rows("select distinct * from seen") == [("2030-01-02", sql.value("show timezone"))]


def test_a_date_style_that_is_not_iso_confuses_no_bookkeeping(sql, company):
    sql.run("set datestyle = 'German'; set time zone 'Asia/Kolkata'; set intervalstyle = 'iso_8601'")
    job = Job.create(sql, ["select '2030-02-01'::date::text as day"] * company.size).run()
    sql.run("reset all")
    assert {row.result[0]["day"] for row in job.tasks()} == {"01.02.2030"}
    assert all(
        job.view().start_time <= row.start_time <= row.end_time <= job.view().end_time for row in job.tasks()
    )


def test_a_tasks_settings_override_its_jobs_and_reach_no_other_task(sql, company):
    show = "select current_setting('work_mem') || current_setting('lock_timeout') as seen"
    job = Job.create(sql, [show] * company.size, degree=1, settings={"work_mem": "5MB", "lock_timeout": 7000})
    special = job.call("add_task", show, settings={"work_mem": "6MB"})
    job.call("add_tasks", [show] * company.size)
    seen = {row.task_id: row.result[0]["seen"] for row in job.run().tasks()}
    assert (seen.pop(special), set(seen.values())) == ("6MB7s", {"5MB7s"})


def test_the_defaults_of_the_role_apply_to_its_tasks(sql, company):
    sql.run(
        "alter role current_user set work_mem = '11MB'; alter role current_user set statement_timeout = '1h'"
    )
    show = "select current_setting('work_mem') || current_setting('statement_timeout') as seen"
    assert {row.result[0]["seen"] for row in Job.create(sql, [show] * company.size).run().tasks()} == {
        "11MB1h"
    }


@pytest.mark.parametrize("whose", ["role {user}", "role {user} in database {name}", "database {name}"])
def test_a_change_of_defaults_reaches_the_pooled_sessions(db, sql, company, whose):
    alter = "alter " + whose.format(user=db.user, name=sql.value("select current_database()"))

    def seen():
        job = Job.create(sql, ["select current_setting('work_mem') as seen"] * company.size, degree=2).run()
        return {row.result[0]["seen"] for row in job.tasks()}

    before = seen()
    db.superuser().run(f"{alter} set work_mem = '11MB'")
    assert seen() == {"11MB"}
    db.superuser().run(f"{alter} reset work_mem")
    assert seen() == before


@pytest.mark.parametrize("name", ["'far', ", ""], ids=["named", "unnamed"])
@pytest.mark.parametrize("ending", ["select 1", FAIL], ids=["success", "failure"])
def test_a_dblink_connection_ends_with_its_task(db, sql, company, name, ending):
    db.superuser().run("create extension dblink")
    url = make_conninfo(db.url(db.user), password=db.server.password(db.user), application_name="far")
    texts = company.around(task(company.focus, f"select dblink_connect({name}'{url}')", ending))
    job = Job.create(sql, [*texts, task(0, f"select dblink_exec({name}'set work_mem = 64')")], degree=1).run()
    assert job.task(company.focus).error_code == ("22012" if ending == FAIL else None)
    assert job.task(company.size + 1).task_state == "FAILED"
    eventually(lambda: not sql.rows("select 1 from pg_stat_activity where usename = user and application_name = 'far'"))


def test_a_dblink_connection_that_a_definer_opened_ends_with_its_task(db, sql, pump):
    url = make_conninfo(db.url(db.user), password=db.server.password(db.user))
    db.superuser().run(
        f"""create schema private; create extension dblink schema private;
        create function link() returns text security definer language sql as $$ select private.dblink_connect('far', '{url}') $$"""
    )
    Job.create(sql, ["select link()"] * 20, degree=1).run().assert_succeeded()


def test_a_custom_setting_of_an_earlier_job_reads_as_null(db, sql, company):
    db.configure(MAX_THREADS_IN_POOL=1)
    texts = ["select current_setting('app.tenant', true) as tenant"] * company.size
    for settings, tenant in ({"app.tenant": "7"}, "7"), ({}, None):
        job = Job.create(sql, texts, settings=settings).run()
        assert {(row.result[0]["tenant"], row.attempts) for row in job.tasks()} == {(tenant, 1)}


def test_the_roles_statement_timeout_counts_for_each_statement_of_a_task(sql, company):
    sql.run("alter role current_user set statement_timeout = '2s'")
    texts = ["; ".join([task(n, "select pg_sleep(0.3)" * (n == company.focus))] * 8) for n in company.all]
    Job.create(sql, texts, degree=1).run().assert_succeeded()


def test_tasks_run_for_a_role_whose_transactions_are_serializable(sql, work):
    sql.run("alter role current_user set default_transaction_isolation = 'serializable'")
    Job.create(sql, tasks(400), degree=4).run().assert_succeeded()
    assert work.effects() == list(range(1, 401))
