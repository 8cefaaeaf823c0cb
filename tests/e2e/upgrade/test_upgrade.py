"""A database that the last release installed and used upgrades whole. record.py made its dump."""

import subprocess
from pathlib import Path

import psycopg
import pytest
from rig import Job, eventually

VIEWS = {
    "view_tpw_pjob": "pjob_id",
    "view_tpw_task": "pjob_id, task_id",
    "view_tpw_attempt": "pjob_id, task_id, attempt",
    "view_tpw_step": "pjob_id, step",
    "view_tpw_wk_log": "refer_id, log_id",
    "view_tpw_schedule": "name",
    "view_tpw_member": "role_name",
}

DEFINITIONS = """
with relation as (select * from pg_class where relnamespace = 'tpw'::regnamespace)
select pg_get_functiondef(oid) || cardinality(proacl) from pg_proc where pronamespace = 'tpw'::regnamespace
union all
select concat_ws(' ', relname, relkind, reloptions, relreplident, relpersistence, cardinality(relacl),
                 case relkind when 'v' then pg_get_viewdef(oid) when 'i' then pg_get_indexdef(oid) end)
from relation
union all
select concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attnotnull, pg_get_expr(adbin, adrelid))
from relation r join pg_attribute on attrelid = r.oid and attnum > 0 and not attisdropped
left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
union all
select pg_get_triggerdef(t.oid) from pg_trigger t join relation r on r.oid = tgrelid where not tgisinternal"""


def create_roles(db):
    group = db.create_role("group", "nologin", grant=False)
    db.superuser().run(f"grant {group} to {db.user}")
    return group, db.create_role("batch", grant=False), db.create_role("admin", grant=False)


@pytest.fixture
def old(bare_db):
    create_roles(bare_db)
    dump = Path(__file__).with_name("version_1.sql").read_text().replace("recorded_", f"{bare_db.name}_")
    # The release asked for lz4 only on a server that has it.
    methods = bare_db.superuser().value("select enumvals from pg_settings where name = 'default_toast_compression'")
    if "lz4" not in methods:
        dump = dump.replace("SET COMPRESSION lz4", "SET COMPRESSION default")
    psql = [bare_db.server.tool("psql"), "-Xq", "-vON_ERROR_STOP=1", bare_db.server.url(bare_db.name)]
    subprocess.run(psql, input=dump, text=True, check=True, stdout=subprocess.DEVNULL)
    return bare_db


def job_named(sql, description):
    return Job(sql, sql.value("select pjob_id from tpw.view_tpw_pjob where description_ = %s", description))


def effects(sql):
    return sql.column("select tag from effects order by tag")


def test_the_views_and_settings_show_what_they_did_before(old):
    owner = old.connect(old.owner)
    queries = [
        f"select {', '.join(column.name for column in owner.run(f'table tpw.{view}').description)}"
        f" from tpw.{view} order by {order}"
        for view, order in VIEWS.items()
    ]
    before = [owner.rows(query) for query in queries]
    settings = "select element_name, number_value from tpw.tpw_pump_config"
    old_settings = set(owner.rows(settings))
    assert all(before)
    assert "from version 1 to" in old.cli("install").stdout
    assert [owner.rows(query) for query in queries] == before
    assert set(owner.rows(settings)) >= old_settings
    assert len(old.connect().rows("table mine")) == 10


def test_the_schema_ends_up_as_a_new_install_makes_it(old, make_db):
    old.cli("install")
    new = make_db()
    group, batch, admin = create_roles(new)
    new.cli("grant", group, "--run-as", batch)
    new.cli("grant", admin, "--admin")
    assert set(old.superuser().column(DEFINITIONS)) == set(new.superuser().column(DEFINITIONS))


def test_every_unfinished_job_goes_on_and_no_task_runs_twice(old):
    sql = old.connect()
    assert effects(sql) == [-3, 1, 2, 3, 10, 20]
    old.cli("install")
    old.pump()
    for description in "half done", "queued", "of a group":
        job_named(sql, description).wait().assert_succeeded()
    assert job_named(sql, "of a group").task().result == [{"login": f"{old.name}_batch", "work_mem": "7MB"}]
    marked = job_named(sql, "marked").wait()
    assert [row.task_state for row in marked.tasks()] == ["INTERRUPTED", "SUCCEEDED"]
    Job(sql, eventually(lambda: sql.value("select last_pjob_id from tpw.view_tpw_schedule"), "a firing")).wait()
    assert effects(sql) == [-20, -3, 1, 2, 3, 5, 10, 11, 12, 13, 14, 15, 20, 21, 30, 31, 32]

    job_named(sql, "not started").run().assert_succeeded()
    paused, failed = job_named(sql, "paused"), job_named(sql, "failed")
    paused.call("unpause_pjob")
    sql.run("update divisor set n = 1")
    assert failed.call("resume_pjob") == 1
    for job in paused, failed:
        job.wait().assert_succeeded()
    assert paused.view().degree == 3
    assert effects(sql) == [-20, -3, 1, 2, 3, 4, 5, 10, 11, 12, 13, 14, 15, 20, 21, 30, 31, 32, 40, 50]
    assert job_named(sql, "for later").state() == "WAITING_TO_RUN"
    assert old.cli("doctor").returncode == 0


def test_this_program_refuses_the_old_schema_and_says_how_to_upgrade(old):
    assert "dbparallel install" in old.cli("jobs", check=False).stderr
    pump = old.pump(wait=False)
    assert pump.wait() == 4
    assert "dbparallel install" in pump.log()


def test_the_released_pump_can_neither_go_on_nor_begin_a_term_after_the_upgrade(old):
    pump = old.connect(old.owner)
    campaign = "select number from tpw.campaign('released', 'host', '0', true) where kind = 'term'"
    term = pump.value(campaign)
    pump.run("select tpw.exchange(%s, '{}')", term)
    old.cli("install")
    with pytest.raises(psycopg.Error, match="is over"):
        pump.run("select tpw.exchange(%s, '{}')", term)
    with pytest.raises(psycopg.errors.UndefinedFunction):
        pump.run(campaign)


def test_an_upgraded_schema_can_be_uninstalled(old):
    old.cli("install")
    owner = old.connect(old.owner)
    owner.run("select tpw.try_cancel_pjob(pjob_id) from tpw.view_tpw_pjob")
    pump = old.pump()
    eventually(lambda: not owner.rows("select from tpw.view_tpw_pjob where closed_time is null"), "all to end")
    pump.stop()
    old.connect().run("drop view mine")
    old.cli("uninstall")
    assert owner.value("select to_regnamespace('tpw')") is None
