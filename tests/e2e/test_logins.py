"""What the pump does when the server refuses a login, or limits the pump's own."""

import subprocess
import time

import pytest
from rig import Job, eventually
from rig.host import UNPRIVILEGED
from rig.workload import HOLD, task


@pytest.fixture
def db(own_db):
    """These tests count refusals in the server's log, and rewrite its password file."""
    return own_db


def refusals(db, role):
    return db.server.log().count(f'password authentication failed for user "{role}"')


def renew_password(db, role, password):
    text = db.server.passfile.read_text()
    db.server.passfile.write_text(f"*:*:*:{role}:{password}\n{text}")


def test_a_pump_does_not_repeat_its_refused_login_but_takes_a_new_password_at_once(db, sql):
    pump = db.pump(url=db.url().replace(f":{db.server.password(db.owner)}", ""))
    superuser = db.superuser()
    superuser.run(f"alter role {db.owner} password 'renewed'")
    superuser.run("select pg_terminate_backend(session_pid) from tpw.view_tpw_pump")
    pump.wait_for_log("password authentication failed")
    job = Job.create(sql, ["select 1"]).start()
    time.sleep(2)
    assert refusals(db, db.owner) <= 2
    renew_password(db, db.owner, "renewed")
    job.wait().assert_succeeded()


def test_stopping_a_task_does_not_repeat_a_refused_login(db, sql, pump, work):
    work.hold()
    job = Job.create(sql, [f"set client_connection_check_interval = 0; {task(1, HOLD)}"]).start()
    work.wait_until_held()
    db.superuser().run(f"alter role {db.user} password 'renewed'")
    job.call("cancel_pjob")
    eventually(lambda: refusals(db, db.user), "a refusal")
    time.sleep(1)
    assert (refusals(db, db.user), job.view().outcome) == (1, None)
    renew_password(db, db.user, "renewed")
    assert (job.wait().task().task_state, work.held()) == ("CANCELED", [])


def test_tasks_stay_queued_while_the_database_takes_no_connections(db, sql, pump):
    with db.server.superuser() as superuser:
        superuser.run(f"alter database {db.name} allow_connections false")
        job = Job.create(sql, ["select 1"]).start()
        eventually(lambda: "not currently accepting" in (job.view().note or ""), "the job's note")
        superuser.run(f"alter database {db.name} allow_connections true")
    job.wait().assert_succeeded()


@pytest.mark.parametrize("setting", ["statement_timeout", "idle_session_timeout", "transaction_timeout"])
def test_a_timeout_of_the_pumps_role_ends_no_term(db, sql, setting):
    if not sql.rows("select from pg_settings where name = %s", setting):
        pytest.skip(f"this server has no {setting}")
    superuser = db.superuser()
    # One poll takes longer than the timeout, and the pause between two does too.
    superuser.run(
        """create sequence polls; grant all on polls to public;
        create function slow() returns trigger language plpgsql as
          $$ begin perform pg_sleep(case when nextval('public.polls') = 2 then 0.9 else 0 end); return null; end $$;
        create trigger slow after update on tpw.pump for each row execute function slow()"""
    )
    superuser.run(f"alter role {db.owner} set {setting} = '600ms'")
    db.pump()
    eventually(lambda: superuser.value("select last_value > 3 from polls"), "some polls")
    assert sql.column("select end_cause from tpw.view_tpw_term") == [None]
    job = Job.create(sql, ["select pg_sleep(1)"]).start()
    db.cli("wait", job.id)


def test_tasks_and_scripts_log_in_over_tls_with_channel_binding(db, tmp_path):
    key, certificate = db.server.data / "server.key", db.server.data / "server.crt"
    request = ["-x509", "-nodes", "-subj", "/CN=127.0.0.1", "-newkey", "rsa:2048", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", "req", *request], check=True, capture_output=True, **UNPRIVILEGED)
    db.superuser().run("alter system set ssl = on")
    db.server.restart()
    url = f"{db.url()}?sslmode=verify-full&sslrootcert={certificate}&channel_binding=require"
    query = "select ssl from pg_stat_ssl where pid = pg_backend_pid()"
    (tmp_path / "a.sql").write_text(f"select 1 / ssl::int from ({query}) s")
    db.cli("run", "--db", url, tmp_path / "a.sql")
    db.pump(url=url)
    assert Job.create(db.connect(), [query]).run().task(1).result == [{"ssl": True}]
