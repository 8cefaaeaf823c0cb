"""The dashboard's server: its guards and the JSON behind its pages."""

from concurrent.futures import as_completed

import pytest
from rig import Proxy, eventually, in_background
from rig.dashboard import Dashboard
from rig.jobs import Job, call


@pytest.fixture
def web(db):
    return Dashboard(db, db.user)


def waits(web, job):
    page = web.read(f"jobs/{job.id}")
    return {task["task_id"]: task["waits_for"] for task in page["running"] + page["pending"]}


def seconds(task):
    return (task.end_time - task.start_time).total_seconds()


def test_a_task_that_starts_while_its_jobs_page_is_read_is_listed_once(web, sql, pump):
    job = Job.create(sql, ["select pg_sleep(0.1)"] * 10, degree=1).start()
    unfinished = True
    while unfinished:
        page = web.read(f"jobs/{job.id}")
        listed = [task["task_id"] for task in page["running"] + page["pending"]]
        # These rows are read last, so what is unfinished in them was so all along.
        unfinished = {task["task_id"] for task in page["tasks"]["rows"] if task["task_state"] != "SUCCEEDED"}
        assert unfinished <= set(listed) and len(listed) == len(set(listed))


def test_a_large_jobs_page_skips_no_task_that_starts_while_it_is_read(web, sql, pump):
    job = Job.create(sql, ["select pg_sleep(0.1)"] * 1001, degree=1).start()
    last = 0
    while last < 20:
        page = web.read(f"jobs/{job.id}")
        listed = {task["task_id"] for task in page["running"] + page["pending"]}
        last = max(listed, default=0)
        assert all(task["task_state"] == "SUCCEEDED" or task["task_id"] in listed for task in page["tasks"]["rows"][:last])


def test_it_listens_on_loopback_and_needs_the_token(web):
    assert web.url.startswith("http://127.0.0.1:")
    assert web.request("GET", "/", Authorization="").status == 200
    for method, path in ("GET", "/api/jobs"), ("GET", f"/api/jobs?token={web.token}"), ("POST", "/api/pause"):
        assert web.request(method, path, Authorization="").status == 401
    assert web.request("GET", "/api/jobs", Authorization="Bearer " + "0" * 32).status == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:80"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ],
    ids=str,
)
def test_a_request_from_another_site_is_refused_even_with_the_token(web, sql, headers):
    job = Job.create(sql, ["select 1"]).start()
    assert web.request("POST", f"/api/jobs/{job.id}/cancel", **headers).status == 403
    assert web.request("GET", "/api/jobs", **headers).status == 403
    assert job.state() == "WAITING_TO_RUN"


def test_only_a_post_steers_and_a_bad_request_does_no_harm(web, sql):
    job = Job.create(sql, ["select 1"]).start()
    assert web.request("GET", f"/api/jobs/{job.id}/cancel").status == 404
    for path in "/api/jobs/1;2", "/api/jobs?before=x", "/api/jobs?text=%ff", "/api/jobs?state=x", "/api/jobs/" + "9" * 30:
        assert web.request("GET", path).status == 400
    assert web.request("GET", "/../CMakeLists.txt").status == 404
    with pytest.raises(ConnectionError):
        web.request("GET", "/api/jobs", Padding="x" * 100_000)
    assert web.read("jobs")["unfinished"]["rows"][0]["pjob_state"] == "WAITING_TO_RUN"


def test_every_response_carries_the_content_security_policy(web):
    for path in "/", "/app.js", "/api/jobs":
        assert "default-src 'none'" in web.request("GET", path).headers["Content-Security-Policy"]


def test_it_has_only_the_rights_of_its_login(db, web):
    job = Job.create(db.connect(db.create_role("other")), ["select 1"]).start()
    assert web.read(f"jobs?text={job.id}")["jobs"]["rows"] == []
    for method, path in ("GET", f"jobs/{job.id}"), ("POST", f"jobs/{job.id}/cancel"), ("POST", "pause"):
        assert web.request(method, "/api/" + path).status == 400
    assert job.state() == "WAITING_TO_RUN"
    assert not web.read("pumps")["paused"]


def test_a_schedule_is_not_steered_by_a_name_that_two_roles_use(db, sql):
    for connection in sql, db.connect(db.owner):
        call(connection, "schedule", "nightly", "@yearly", "select 1")
    answer = Dashboard(db).request("POST", f"/api/schedules/fire?schedule=nightly&owner={db.user}")
    assert (answer.status, db.connect(db.owner).value("select count(*) from tpw.view_tpw_pjob")) == (400, 0)


def test_a_fixed_token_must_be_long_enough(db):
    token = "a-token-that-is-long-enough"
    assert Dashboard(db, env={"DBPARALLEL_WEB_TOKEN": token}).token == token
    assert "at least 16" in db.cli("web", env={"DBPARALLEL_WEB_TOKEN": "short"}, check=False).stderr


def test_a_port_in_use_is_named(db, web):
    result = db.cli("web", "--port", web.port, check=False)
    assert (result.returncode, f"port {web.port}" in result.stderr) == (2, True)


def test_it_connects_again_after_losing_its_connection(db, web):
    db.superuser().run("select pg_terminate_backend(pid, 5000) from pg_stat_activity where usename = %s", db.user)
    assert web.request("GET", "/api/jobs").status == 503
    assert web.read("jobs")["jobs"]["rows"] == []


def test_it_tells_which_lock_step_or_resource_a_task_waits_for(db, web, sql, pump):
    sql.run("create table stock as select 1 as n")
    holder = db.connect()
    holder.run("begin; update stock set n = 2")
    job = Job.create(sql, on_success="select 1")
    job.call("add_task", "update stock set n = 3", step="load", resources=["disk"])
    job.call("add_task", "select 1", after=["load"])
    job.call("add_task", "select 1", step="load", resources=["disk"])
    job.start()
    eventually(lambda: "lock" in waits(web, job).get(1, ""), "the lock wait to show")
    assert waits(web, job) == {
        0: "the end of all tasks",
        1: f"lock: a row of stock, behind session {holder.info.backend_pid} of {db.user}, "
        "which last sent: begin; update stock set n = 2",
        2: "step load: 0 of 2 succeeded",
        3: "resource disk, held by task 1",
    }


def test_it_tells_of_a_missing_pump_and_of_a_closed_gate(db, web, sql):
    job = Job.create(sql, ["select 1"])
    job.call("alter_pjob", gate="select false")
    job.start()
    assert waits(web, job) == {1: "a pump"}
    db.pump()
    eventually(lambda: "gate" in waits(web, job)[1], "the gate to show")


def test_the_critical_path_is_the_longest_chain_of_steps(web, sql, pump):
    job = Job.create(sql, on_success="select pg_sleep(0.01)")
    for pause, step, after in (0, "a", []), (0.4, "a", []), (0.5, "b", []), (0.4, "c", ["a"]), (0, "d", ["b"]):
        job.call("add_task", f"select pg_sleep({pause})", step=step, after=after)
    timeline = web.read(f"jobs/{job.run().id}")["timeline"]
    took = [seconds(job.task(n)) for n in range(6)]
    # It is the second, unless the machine stalled.
    longest = max([1, 4, 0], [2, 4, 0], [3, 5, 0], key=lambda chain: sum(took[n] for n in chain))
    assert [link["task_id"] for link in timeline["critical_path"]] == longest
    assert timeline["busy"] == pytest.approx(sum(took))
    sessions = {bar["task_id"]: session["id"] for session in timeline["sessions"] for bar in session["bars"]}
    assert sessions == {n: job.task(n).session_pid for n in range(6)}


def test_a_large_job_is_summed_up_but_its_slow_and_failed_tasks_stand_out(web, sql, pump):
    job = Job.create(sql, ["select 1"] * 5000 + ["select pg_sleep(0.5)", "select 1 / 0"], degree=2).run()
    page = web.read(f"jobs/{job.id}")
    bars = [bar for session in page["timeline"]["sessions"] for bar in session["bars"]]
    assert sum(bar["count"] for bar in bars) == 5002
    assert len(bars) < 1000
    assert {(5001, "SUCCEEDED"), (5002, "FAILED")} <= {(bar["task_id"], bar["state"]) for bar in bars}
    slowest = sql.value("select task_id from tpw.view_tpw_task order by end_time - start_time desc limit 1")
    assert [link["task_id"] for link in page["timeline"]["critical_path"]] == [slowest]
    assert [task["task_id"] for task in page["failed"]] == [5002]
    last = web.read(f"jobs/{job.id}/tasks?after=5000")["tasks"]
    assert (last["next"], [task["task_id"] for task in last["rows"]]) == (False, [5001, 5002])
    rare = web.read(f"jobs/{job.id}/tasks?before=900000&text=sleep")["tasks"]
    assert (rare["previous"], [task["task_id"] for task in rare["rows"]]) == (False, [5001])


def test_it_stops_while_a_request_waits_for_the_database(db):
    with Proxy(db.server.port) as proxy:
        web = Dashboard(db, env={"DBPARALLEL_DB": db.url(None, proxy.port)})
        proxy.stall()
        answers = [in_background(web.request, "GET", "/api/jobs") for _ in range(5)]
        assert next(as_completed(answers)).result().status == 503
        assert db.processes[-1].stop() == 0
