"""Tasks that run on other databases."""

import json
from contextlib import ExitStack

import psycopg
import pytest
from chunking import has_icu
from manual import DOCS
from rig import Job, Proxy, Server, Target, eventually
from rig.server import TEST_SETTINGS
from rig.workload import COUNT_RUN, FAIL, HOLD, Workload, committing_task, task, tasks
from test_guides import follow_page

SESSIONS = "select count(*) from pg_stat_activity where application_name = 'dbparallel task' and datname = any(%s)"


@pytest.fixture(scope="module")
def far_server():
    """A test may crash it, and must start it again."""
    with Server(TEST_SETTINGS) as far:
        yield far


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def make_target(db, far_server, cleanup):
    def make(name, *options, receipts=True, proxied=False):
        target = Target(db, far_server, receipts=receipts)
        cleanup.callback(target.drop)
        target.work = Workload(target)
        target.proxy = cleanup.enter_context(Proxy(far_server.port)) if proxied else None
        target.add(name, *options, port=target.proxy.port if proxied else None)
        return target

    return make


@pytest.fixture
def far(make_target):
    return make_target("far", proxied=True)


def job_on(sql, target, texts, degree=None, **options):
    job = Job.create(sql, degree=degree)
    job.call("add_tasks", list(texts), target=target, **options)
    return job


def wait_for_note(job, text):
    eventually(lambda: text in (job.view().note or ""), f"a note with {text!r}")


def receipts(target):
    with target.server.superuser(target.name) as connection:
        schema = connection.value("select nspname from pg_namespace where nspname ^@ 'dbparallel_'")
        return connection.value(f"select count(*) from {schema}.receipt")


def test_a_task_runs_there_as_its_owner_with_results_messages_errors_and_retries(db, sql, pump, far):
    job = job_on(
        sql,
        "far",
        [
            "select current_database() as d, session_user as u, current_setting('work_mem') as m",
            "do $$ begin raise warning 'careful'; end $$; insert into effects values (1), (2)",
            "select nothing",
            "vacuum effects",
        ],
        retries=1,
        settings={"work_mem": "5MB"},
    )
    job.call("add_callback_for_fail", task(3), target="far")
    rows, warned, failed, vacuum = job.run().tasks()
    assert (rows.target, rows.result) == ("far", [{"d": far.name, "u": db.user, "m": "5MB"}])
    assert (warned.rows_affected, warned.messages) == (2, "WARNING: careful")
    assert (failed.task_state, failed.error_code, failed.error_position, failed.attempts) == ("FAILED", "42703", 8, 2)
    assert vacuum.task_state == "SUCCEEDED"
    assert far.work.effects() == [1, 2, 3]


def test_steps_span_home_and_targets_and_a_resume_runs_the_rest(sql, pump, work, far):
    job = job_on(sql, "far", ["insert into later values (1)"], step="there")
    job.call("add_task", task(1), after=["there"])
    assert job.run().task_states() == {"FAILED": 1, "SKIPPED": 1}
    far.connect().run("create table later (n int)")
    job.call("resume_pjob")
    job.wait().assert_succeeded()
    assert work.effects() == [1]


def test_quick_tasks_take_effect_once_and_leave_few_receipts(sql, pump, far):
    texts = tasks(3000)
    texts[1500] = task(1501, FAIL)
    job = job_on(sql, "far", texts, degree=2).run()
    assert job.task_states() == {"SUCCEEDED": 2999, "FAILED": 1}
    assert far.work.effects() == [tag for tag in range(1, 3001) if tag != 1501]
    assert {row.rows_affected for row in job.tasks()} == {1, None}
    assert receipts(far) < 500
    assert sql.value("select unsettled_tasks from tpw.view_tpw_target") == 0


def test_a_timeout_stops_the_work_there(sql, pump, far, company):
    far.work.hold()
    job = job_on(sql, "far", company.around(task(company.focus, HOLD)), degree=2, timeout=1).run()
    assert job.task(company.focus).task_state == "TIMED_OUT"
    assert (far.work.held(), far.work.effects()) == ([], company.others)


def test_a_commit_whose_reply_is_lost_is_found_by_its_receipt(sql, pump, far):
    far.connect().run(f"""
        create function held() returns trigger language plpgsql as $$ begin {HOLD.replace("select", "perform")}; return null; end $$;
        create constraint trigger held after insert on effects initially deferred for each row execute function held()""")
    far.work.hold()
    job = job_on(sql, "far", [f"{COUNT_RUN}; insert into effects values (1) returning tag"]).start()
    far.work.wait_until_held()
    far.proxy.stall()
    far.work.release()
    eventually(far.work.effects, "the commit")
    far.proxy.cut()
    far.proxy.resume()
    done = job.wait().task()
    assert (done.task_state, done.attempts, done.result, far.work.runs()) == ("SUCCEEDED", 1, [{"tag": 1}], 1)


def test_a_successor_waits_for_the_target_to_say_what_became_of_its_tasks(db, sql, pump, work, far, company):
    far.work.hold()
    job = job_on(sql, "far", company.around(task(company.focus, HOLD)), degree=2).start()
    far.work.wait_until_held()
    pump.kill()
    far.server.crash()
    try:
        db.pump()
        wait_for_note(job, 'target "far" has yet to say')
        Job.create(sql, tasks(1)).run().assert_succeeded()
    finally:
        far.server.start()
    job.wait().assert_succeeded()
    far.work.reconnect()
    assert far.work.effects() == company.all


def test_a_target_that_is_silent_holds_up_only_its_own_tasks_and_the_job_says_so(sql, pump, work, far, make_target):
    near = make_target("near")
    far.proxy.stall()
    job = job_on(sql, "far", tasks(5000), degree=1)
    job.call("add_tasks", tasks(3), target="near")
    job.call("add_tasks", tasks(3))
    job.start()
    eventually(lambda: near.work.effects() == work.effects() == [1, 2, 3], "the other tasks")
    wait_for_note(job, 'target "far"')
    job.call("cancel_pjob")
    assert job.wait().task_states() == {"SUCCEEDED": 6, "CANCELED": 5000}


def test_a_target_and_its_server_cap_the_sessions(db, sql, pump, make_target):
    db.configure(MAX_SESSIONS_PER_SERVER=3)
    targets = [make_target(name, "--sessions", 2) for name in ("a", "b")]
    job = job_on(sql, "a", tasks(5, HOLD))
    job.call("add_tasks", tasks(5, HOLD), target="b")
    for target in targets:
        target.work.hold()
    job.start()
    wait_for_note(job, "waits for a session on target")
    eventually(lambda: sorted(len(target.work.held()) for target in targets) == [1, 2], "three held tasks")
    assert targets[0].connect().value(SESSIONS, [target.name for target in targets]) == 3
    for target in targets:
        target.work.release()
    job.wait().assert_succeeded()


@pytest.mark.parametrize("receipts, text", [(False, task(1, HOLD)), (True, committing_task(1, HOLD))])
def test_a_lost_task_that_leaves_no_receipt_is_not_run_again(sql, pump, make_target, receipts, text):
    target = make_target("far", receipts=receipts)
    target.work.hold()
    job = job_on(sql, "far", [text, task(2), task(3) + ";" + FAIL]).start()
    target.connect().run("select pg_terminate_backend(%s)", *target.work.wait_until_held())
    assert [row.task_state for row in job.wait().tasks()] == ["INTERRUPTED", "SUCCEEDED", "FAILED"]
    assert target.work.effects() == ([1, 2] if receipts else [2])


def test_target_add_lets_a_role_keep_receipts_that_may_create_nothing(db, sql, pump, make_target):
    target = make_target("far", receipts=False)
    target.server.create_role(db.owner)
    with target.server.superuser() as connection:
        connection.run(f"grant create on database {target.name} to {db.owner}")
    target.add("far")
    target.work.hold()
    job = job_on(sql, "far", [task(1, HOLD)]).start()
    target.work.wait_until_run_anew(lambda: target.connect().run("select pg_terminate_backend(%s)", *target.work.held()))
    target.work.release()
    job.wait().assert_succeeded()
    assert target.work.effects() == [1]


def test_a_replica_serves_tasks_that_only_read(sql, pump, far):
    with Server(TEST_SETTINGS, primary=far.server) as replica:
        far.add("replica", port=replica.port)
        on_replica = far.connect(None, replica.port)
        on_replica.run("select pg_advisory_lock(1)")
        job = job_on(sql, "replica", [f"{HOLD}; select pg_is_in_recovery() as r", task(1)]).start()
        end_it = "select pg_terminate_backend(pid) from pg_locks where not granted"
        eventually(lambda: on_replica.value(end_it), "the task to wait")
        on_replica.close()
        read, write = job.wait().tasks()
    assert (read.result, read.attempts, write.error_code) == ([{"r": True}], 2, "25006")


def test_add_targets_starts_the_rest_only_after_the_canary(sql, pump, make_target):
    first, second, other = map(make_target, ["shard_1", "shard_2", "shard.3"])
    first.connect().run("alter table effects add constraint none check (false)")
    job = Job.create(sql)
    assert job.call("add_targets", "shard_*", task(1), canary=1, step="rollout") == 2
    job.call("add_task", task(2), after=["rollout"], target="shard.3")
    assert [row.task_state for row in job.run().tasks()] == ["FAILED", "SKIPPED", "SKIPPED"]
    first.connect().run("alter table effects drop constraint none")
    job.call("resume_pjob")
    job.wait().assert_succeeded()
    assert [target.work.effects() for target in (first, second, other)] == [[1], [1], [2]]


@pytest.mark.parametrize("pattern, count", [("*", 3), ("a?", 2), ("a.", 1), ("a[!.]", 1), (r"\*", 1)])
def test_the_pattern_of_add_targets_is_a_shell_s(db, sql, pattern, count):
    db.connect(db.owner).run("select tpw.add_target(n, %s) from unnest('{a1,a.,*}'::text[]) n", "postgresql://127.0.0.1:1/x")
    assert Job.create(sql).call("add_targets", pattern, "select 1") == count


def test_the_loop_calls_take_a_target(sql, pump, far):
    for connection in sql, far.connect():
        connection.run("""create table item (id int primary key, hits int default 0) partition by range (id);
                          create table item_1 partition of item default; insert into item select generate_series(1, 50)""")
    job, update = Job.create(sql, degree=1), "update item set hits = hits + 1 where "
    job.call("add_chunks", "item", update + "{chunk}", chunks=3, target="far")
    job.call("add_ranges", "values (1, 20), (21, 50)", update + "id between :start_id and :end_id", target="far")
    job.call("add_partitions", "item", "update {partition} set hits = hits + 1", target="far")
    job.run().assert_succeeded()
    assert [on.column("select distinct hits from item") for on in (sql, far.connect())] == [[0], [3]]


def test_doctor_names_the_targets_that_are_away_or_keep_no_receipts(db, sql, pump, far, make_target):
    db.cli("grant", db.user, "--admin")
    make_target("bare", receipts=False)
    db.cli("target", "add", "gone", "postgresql://127.0.0.1:1/x")
    sql.run("call tpw.wait_pjob(%s)", job_on(sql, "far", [task(1)]).start().id)
    findings = json.loads(db.cli("doctor", "--json", role=db.user).stdout)
    bare, gone, rest = [each["detail"] for each in findings if each["check"] == "target"]
    assert ("bare has no schema" in bare, "log in to target gone" in gone, rest) == (True, True, "1 of 3 are ready")


ITEMS = "create table item (id {}, hits int default 0); insert into item select generate_series(1, 50)"


def chunk_errors(sql, statement="update item set hits = hits + 1 where {chunk}"):
    job = Job.create(sql, degree=1)
    job.call("add_chunks", "item", statement, chunks=3, target="far")
    return [(row.error_code, row.error_message) for row in job.run().tasks() if row.error_code]


def test_a_chunk_on_a_target_is_undone_if_a_trigger_there_moves_its_rows(sql, pump, far):
    sql.run(ITEMS.format("int primary key"))
    there = far.connect()
    there.run(ITEMS.format("int"))
    there.run("""create function move() returns trigger language plpgsql as 'begin new.id := new.id + 20; return new; end';
                 create trigger move before update on item for each row execute function move()""")
    assert [code for code, _ in chunk_errors(sql)] == ["DP005"] * 2
    assert there.value("select max(hits) from item") == 1


def test_chunks_on_a_target_cover_null_keys_that_home_cannot_have(sql, pump, far):
    sql.run(ITEMS.format("int primary key"))
    there = far.connect()
    there.run(ITEMS.format("int") + "; insert into item values (null)")
    assert (chunk_errors(sql), there.column("select distinct hits from item")) == ([], [1])


@pytest.mark.parametrize("home, key", [("int", "text"), ("text", 'text collate "und-x-icu"')])
def test_chunks_fail_on_a_target_whose_key_sorts_in_another_way(sql, pump, far, home, key):
    if "icu" in key and not has_icu(sql):
        pytest.skip("the server was built without ICU")
    sql.run(ITEMS.format(f"{home} primary key"))
    there = far.connect()
    there.run(ITEMS.format(key))
    assert ["sorts in another way" in message for _, message in chunk_errors(sql)] == [True] * 3
    assert there.value("select max(hits) from item") == 0


def test_a_key_whose_order_is_the_databases_own_is_refused_for_a_target(sql, far):
    sql.run("create type size as enum ('s', 'l'); create table item (id size primary key, hits int)")
    with pytest.raises(psycopg.Error, match="id cannot be the key of chunks on a target"):
        chunk_errors(sql)


def test_chunks_only_read_on_a_target_without_receipts(sql, pump, make_target):
    there = make_target("far", receipts=False).connect()
    for connection in sql, there:
        connection.run(ITEMS.format("int primary key"))
    assert chunk_errors(sql, "select count(*) from item where {chunk}") == []
    assert ["keeps receipts" in message for _, message in chunk_errors(sql)] == [True] * 3
    assert there.value("select max(hits) from item") == 0


def test_tasks_that_wait_for_a_removed_target_fail_and_can_be_resumed(db, sql, pump, make_target):
    target = make_target("far", "--sessions", 1)
    target.work.hold()
    job = job_on(sql, "far", [task(1, HOLD), task(2)]).start()
    target.work.wait_until_held()
    db.cli("target", "remove", "far")
    eventually(lambda: 'target "far" has been removed' in (job.task(2).error_message or ""), "the waiting task to fail")
    target.work.release()
    assert job.wait().task_states() == {"SUCCEEDED": 1, "FAILED": 1}
    target.add("far")
    job.call("resume_pjob")
    job.wait().assert_succeeded()
    assert target.work.effects() == [1, 2]


def test_only_an_admin_chooses_targets_and_who_may_use_them(db, sql, pump, far):
    for command in ["add", "mine", far.url()], ["remove", "far"]:
        assert "Log in as an admin" in db.cli("target", *command, role=db.user, check=False).stderr
    assert sql.rows("select name, url from tpw.view_tpw_target") == [("far", None)]
    job = job_on(sql, "far", tasks(1))
    far.add("far", "--role", db.owner)
    assert "closed to the job's owner" in job.run().task().error_message
    assert sql.rows("select * from tpw.view_tpw_target") == [] == far.work.effects()
    with pytest.raises(psycopg.Error, match='no target "far" that role'):
        job_on(sql, "far", tasks(1))
    (listed,) = json.loads(db.cli("target", "list", "--json").stdout)
    assert (listed["url"], listed["roles"], listed["max_sessions"]) == (far.url(), [db.owner], 8)


@pytest.mark.parametrize(
    "url, message",
    [
        ("postgresql://me:hunter2@127.0.0.1:1/x", "must hold no password"),
        ("postgresql://127.0.0.1:1/x?password=hunter2", "must hold no password"),
        ("postgresql://127.0.0.1:1/x?%70assword=hunter2", "a target's URL must"),
        ("postgresql://me:hun/ter2@127.0.0.1:1/x", "must hold no password"),
        ("postgresql://127.0.0.1:1", "must be like"),
        ("host=127.0.0.1 port=1 dbname=x password=hunter2", "a target's URL must"),
    ],
)
def test_an_unfit_url_is_refused_and_not_repeated(db, url, message):
    result = db.cli("target", "add", "bad", url, check=False)
    assert result.returncode == 2 and message in result.stderr and "ter2" not in result.stderr
    with pytest.raises(psycopg.Error, match=message):
        db.connect(db.owner).run("select tpw.add_target('bad', %s)", url)


def test_an_unknown_target_or_pattern_is_refused(db, sql):
    job = Job.create(sql)
    with pytest.raises(psycopg.Error, match='there is no target "nowhere"'):
        job.call("add_task", "select 1", target="nowhere")
    with pytest.raises(psycopg.Error, match='no target fits the pattern "shard_\\*"'):
        job.call("add_targets", "shard_*", "select 1")
    assert 'there is no target "nowhere"' in db.cli("target", "remove", "nowhere", check=False).stderr
    assert job.tasks() == []


def test_the_guide_for_tenants_prints_what_it_shows(db, pump, make_target):
    for name, seats in ("tenant_a", 20), ("tenant_b", 0), ("tenant_c", 1):
        make_target(name).connect().run("create table accounts as select %s as seats", seats)
    follow_page(db, db.user, DOCS / "guides/tenants.md")


def test_a_task_that_is_on_its_way_to_a_target_cannot_be_replaced_but_a_waiting_one_can(sql, pump, make_target):
    target = make_target("far", "--sessions", 1)
    target.work.hold()
    job = job_on(sql, "far", [task(1, HOLD), task(2)]).start()
    target.work.wait_until_held()
    with pytest.raises(psycopg.Error, match="running"):
        job.call("replace_task", 1, task(3))
    job.call("replace_task", 2, task(4))
    target.work.release()
    job.wait().assert_succeeded()
    assert target.work.effects() == [1, 4]
