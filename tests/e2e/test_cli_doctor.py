"""doctor finds each fault of a set-up and gives its fix."""

import json
import subprocess

from rig import Job, Pooler, eventually


def examine(db, *arguments, **options):
    """The exit code, and the findings that are not ok by their check."""
    result = db.cli("doctor", "--json", *arguments, check=False, **options)
    return result.returncode, {each["check"]: each for each in json.loads(result.stdout) if each["level"] != "ok"}


def test_a_sound_set_up_has_no_findings(db, pump):
    assert examine(db) == (0, {})
    assert examine(db, role=db.user) == (0, {})
    report = db.cli("doctor").stdout
    assert f"tasks of {db.user} can log in" in report and "0 standing by" in report


def test_a_missing_schema_and_then_a_missing_pump_are_problems(bare_db):
    code, findings = examine(bare_db)
    assert (code, list(findings)) == (1, ["schema"])
    bare_db.cli("install")
    code, findings = examine(bare_db)
    assert (code, list(findings)) == (1, ["pump"])
    assert "dbparallel pump" in findings["pump"]["fix"]


def test_a_refused_login_is_a_problem(db):
    code, findings = examine(db, "--db", db.url().replace("secret-", "wrong-"))
    assert code == 1
    assert "password authentication failed" in findings["access"]["detail"]


def test_a_role_that_cannot_log_in_is_a_problem_until_it_runs_as_another(db, pump):
    db.superuser().run(f"alter role {db.user} nologin")
    code, findings = examine(db)
    assert code == 1
    assert f"grant {db.user} --run-as" in findings["login"]["fix"]
    db.cli("grant", db.user, "--run-as", db.create_role("batch", grant=False))
    assert examine(db) == (0, {})


def test_a_login_that_the_password_file_lacks_is_reported(db, pump, tmp_path):
    _, findings = examine(db, env={"PGPASSFILE": str(tmp_path / "none")})
    assert db.user in findings["login"]["fix"]


def test_a_pooler_a_pause_and_too_few_connections_are_warnings(db, pump):
    db.superuser().run(f"alter database {db.name} connection limit 20")
    db.cli("pause")
    with Pooler(db.server) as pooler:
        code, findings = examine(db, "--db", db.url(db.owner, pooler.port))
    assert (code, set(findings)) == (0, {"pooler", "pause", "connections"})
    db.cli(*findings["connections"]["fix"].split("dbparallel ")[1].split())
    assert "connections" not in examine(db)[1]


def test_a_replica_is_a_problem(own_db):
    code, findings = examine(own_db, "--db", own_db.url(own_db.owner, own_db.server.replica().port))
    assert code == 1
    assert "read-only" in findings["server"]["detail"]


def test_a_group_without_a_login_is_sound_and_each_of_its_members_is_tried(db, pump):
    staff = db.create_role("staff", "nologin")
    team = db.create_role("team", f"nologin in role {staff}", grant=False)
    member = db.create_role("member", f"login in role {team}", grant=False)
    Job.create(db.connect(member), ["select 1"]).run().assert_succeeded()
    assert examine(db) == (0, {})
    db.superuser().run(f"create role {db.name}_newcomer login in role {team}")
    assert f"Add {db.name}_newcomer to" in examine(db)[1]["login"]["fix"]


def test_a_restore_without_privileges_is_a_problem_until_install_has_run(db, sql, make_db):
    job = Job.create(sql, ["select 1"])
    dump = subprocess.check_output([db.server.tool("pg_dump"), "--no-privileges", db.server.url(db.name)])
    copy = make_db(install=False)
    subprocess.run([db.server.tool("psql"), "-Xq", db.server.url(copy.name)], input=dump, check=True)
    address = "--db", db.server.url(copy.name, db.owner)
    copy.pump(url=address[1])
    code, findings = examine(db, *address)
    assert (code, list(findings)) == (1, ["privileges"])
    assert db.user in findings["privileges"]["detail"] and "install" in findings["privileges"]["fix"]
    copy.superuser().run(f"grant create on database {copy.name} to {db.owner}")
    db.cli("install", *address)
    assert examine(db, *address) == (0, {})
    Job(db.connect(dbname=copy.name), job.id).run().assert_succeeded()


def test_it_names_why_a_pump_keeps_stepping_down_but_only_to_an_admin(db, sql, pump):
    owner = db.connect(db.owner)
    for _ in range(3):
        term = owner.value("select max(term) from tpw.view_tpw_term")
        owner.run("select pg_terminate_backend(session_pid) from tpw.view_tpw_pump")
        eventually(lambda: owner.value("select max(term) from tpw.view_tpw_term") > term, "the next term")
    code, findings = examine(db)
    assert code == 1
    assert "stepped down 3 times" in findings["pump"]["detail"]
    assert "the connection was lost" in findings["pump"]["detail"]
    assert "as an admin" in examine(db, role=db.user)[1]["pump"]["fix"]
    assert sql.column("select end_message from tpw.view_tpw_term") == [None] * 4


def test_it_names_the_error_with_which_every_exchange_fails(db, pump):
    db.connect(db.owner).run(
        """create function forbid() returns trigger language plpgsql as $$ begin raise 'audit says no'; end $$;
        create trigger forbid before insert on tpw.inbox for each statement execute function forbid()"""
    )
    db.connect(db.owner).run("select pg_terminate_backend(session_pid) from tpw.view_tpw_pump")
    eventually(lambda: "audit says no" in examine(db)[1].get("pump", {}).get("detail", ""), "the reason", 60)


def test_the_terms_show_how_each_primary_ended_and_the_pumps_since_when_they_have_their_roles(db, sql):
    db.configure(LEASE_SECONDS=3, STANDBY_INTERVAL=0.1)
    db.pump().stop()
    db.pump().kill()
    frozen = db.pump()
    last = db.standby()
    frozen.freeze()
    last.wait_until_primary()
    terms = sql.rows("select * from tpw.view_tpw_term order by term")
    assert [term.end_cause for term in terms] == ["STOPPED", "DISCONNECTED", "SILENT", None]
    frozen.thaw()
    since = "select role_since from tpw.view_tpw_pump where pump_id = %s"
    assert sql.value(since, terms[3].pump_id) >= terms[3].start_time
    eventually(lambda: sql.value(since, terms[2].pump_id) > terms[2].end_time, "the old primary to stand by")
