"""jobs, show, wait, cancel, resume, pause, unpause and config."""

import json
import os
import pty
import signal
import subprocess
from datetime import datetime

import pytest
from rig import PROGRAM, Pooler, eventually
from rig.jobs import Job
from rig.workload import HOLD


def read(db, *arguments, **options):
    return json.loads(db.cli(*arguments, "--json", **options).stdout)


def submit(sql, *tasks, degree=None):
    return sql.value("select tpw.submit(%s, %s)", list(tasks), degree)


def finish(db, sql, *tasks):
    job = submit(sql, *tasks)
    db.cli("wait", job, check=False)
    return job


def listed(db, *arguments, **options):
    return [job["pjob_id"] for job in read(db, "jobs", *arguments, **options)]


def test_jobs_lists_the_newest_first_filtered_and_in_pages(db, sql, pump):
    good, bad = finish(db, sql, "select 1"), finish(db, sql, "select 1 / 0")
    idle = sql.value("select tpw.create_pjob()")
    assert listed(db) == [idle, bad, good]
    assert listed(db, "--unfinished") == [idle]
    assert listed(db, "--state", "Faulted_Completion") == [bad]
    assert listed(db, "-n", 1, "--before", idle) == [bad]
    assert db.cli("jobs").stdout.splitlines()[3].split()[:4] == [str(good), "RAN_TO_COMPLETION", "1/1", "0"]


def test_a_role_neither_sees_nor_steers_the_jobs_of_another(db, sql):
    job = submit(sql, "select 1")
    other = db.create_role("other")
    assert listed(db, role=other) == []
    for command in "show", "wait", "cancel", "resume", "pause", "unpause":
        result = db.cli(command, job, role=other, check=False)
        assert result.returncode == 4
        assert f"job {job}" in result.stderr
    assert db.cli("pause", role=other, check=False).returncode == 4


def test_show_draws_tasks_that_ran_in_turn_and_gives_the_errors(db, sql, pump):
    job = submit(sql, "select pg_sleep(0.1)", "select pg_sleep(0.1)", "select 1 / 0", degree=1)
    db.cli("wait", job, check=False)
    text = db.cli("show", job).stdout
    first, second, third = (word for word in text.split() if "█" in word)
    assert first.startswith("█") and third.endswith("█")
    assert first.rindex("█") <= second.index("█")
    assert "[22012] division by zero" in text


def test_show_pages_and_filters_tasks_and_finds_failures_beyond_the_page(db, sql, pump):
    job = finish(db, sql, *["select 1"] * 50, "select 1 / 0")
    page = read(db, "show", job)
    assert (len(page["tasks"]), page["more_tasks"]) == (40, True)
    assert [task["task_id"] for task in page["failures"]] == [51]
    assert [task["task_id"] for task in read(db, "show", job, "--after", 49)["tasks"]] == [50, 51]
    assert [task["task_id"] for task in read(db, "show", "--state", "failed", job)["tasks"]] == [51]
    assert [task["task_id"] for task in read(db, "show", "--failed", job)["failures"]] == [51]
    started = sql.value("select start_time from tpw.view_tpw_pjob")
    assert datetime.fromisoformat(page["job"]["start_time"]) == started


def test_wait_tells_success_failure_and_its_own_timeout_apart(db, sql):
    good, bad = submit(sql, "select 1"), submit(sql, "select 1 / 0")
    assert db.cli("wait", good, "--timeout", 0.05, check=False).returncode == 5
    assert "no pump is alive" in db.cli("jobs").stderr
    db.pump()
    assert read(db, "wait", good)["outcome"] == "RAN_TO_COMPLETION"
    failed = db.cli("wait", bad, check=False)
    assert failed.returncode == 1
    assert "division by zero" in failed.stdout


def test_a_wait_outlasts_the_statement_timeout_of_its_login(db, sql, pump):
    job = submit(sql, "select pg_sleep(5)")
    db.cli("wait", job, env={"PGOPTIONS": "-c statement_timeout=4s"})


def test_an_interrupted_uninstall_removes_nothing(db, sql):
    holder = db.connect()
    holder.run("begin; select tpw.create_pjob()")
    sessions = "select count(*) from pg_stat_activity where usename = %s"
    uninstall = db.spawn("uninstall")
    eventually(lambda: sql.value(sessions + " and cardinality(pg_blocking_pids(pid)) > 0", db.owner), "it to wait")
    uninstall.signal(signal.SIGINT)
    eventually(lambda: sql.value(sessions, db.owner) == 0, "its session to end")
    holder.run("rollback")
    assert listed(db) == []


def test_show_finds_the_tasks_and_callbacks_in_any_state(db, sql, pump):
    def ids(job, state):
        return [task["task_id"] for task in read(db, "show", job.id, "--state", state, "--limit", 2)["tasks"]]

    whole = Job.create(sql, ["select 1 / 0"] * 3, on_success="select 1")
    whole.call("add_task", "select pg_sleep(100)", timeout=0.01)
    stopped = Job.create(sql, ["select 1 / 0", "select 1"], degree=1, stop_on_fail=True).run()
    whole.run()
    assert [ids(whole, state) for state in ("failed", "timed_out", "skipped", "pending")] == [[1, 2], [4], [0], []]
    assert ids(stopped, "skipped") == [2]


def test_a_search_by_state_finds_what_the_view_shows(db, sql, pump, work):
    texts = [f"select 1 / {n % 7}" for n in range(1, 60)]
    ended = Job.create(sql, texts, on_success="select 1", on_fail="select 1").run()
    canceled = Job.create(sql, texts, degree=0).start()
    canceled.call("cancel_pjob")
    work.hold()
    running = Job.create(sql, [*texts, HOLD, *texts], degree=1, on_success="select 1").start()
    eventually(lambda: running.task(60).task_state == "RUNNING", "the held task to show")
    canceled.wait()
    shown = "select task_id from tpw.view_tpw_task where pjob_id = %s and task_state = %s order by 1 limit 5"
    for job in ended, canceled, running:
        for state in "PENDING", "RUNNING", "SUCCEEDED", "FAILED", "SKIPPED", "CANCELED":
            found = read(db, "show", job.id, "--state", state, "--limit", 5)["tasks"]
            assert [task["task_id"] for task in found] == sql.column(shown, job.id, state), (job.id, state)


def test_an_interrupted_wait_leaves_the_job_and_no_session(db, sql):
    job = submit(sql, "select 1")
    waiting = "select count(*) from pg_stat_activity where usename = %s"
    waiter = db.spawn("wait", job)
    waiter.wait_for_log("pump")
    waiter.signal(signal.SIGINT)
    waiter.wait()
    eventually(lambda: sql.value(waiting, db.owner) == 0, "the wait's session to end")
    assert listed(db, "--unfinished") == [job]


def test_a_canceled_job_resumes_with_only_what_is_left(db, sql, pump):
    sql.run("create table done (n int); select pg_advisory_lock(1)")
    job = submit(sql, "insert into done values (1)", "insert into done select 2 from pg_advisory_xact_lock(1)")
    eventually(lambda: "1 of 2 tasks done, 1 running" in db.cli("show", job).stdout)
    db.cli("cancel", job)
    assert read(db, "wait", job, check=False)["outcome"] == "CANCELED"
    assert "already ended" in db.cli("cancel", job).stdout
    sql.run("select pg_advisory_unlock(1)")
    assert "1 task runs again" in db.cli("resume", job).stdout
    db.cli("wait", job)
    assert sql.column("select n from done order by n") == [1, 2]


@pytest.mark.parametrize("degree", [None, 3])
def test_a_paused_job_waits_and_gets_its_degree_back(db, sql, degree):
    job = submit(sql, "select 1", degree=degree)
    db.cli("pause", job)
    db.cli("pause", job)
    db.pump()
    finish(db, sql, "select 2")
    assert "PAUSED: 0 of 1" in db.cli("show", job).stdout
    db.cli("unpause", job)
    assert read(db, "wait", job)["degree"] == degree


def test_a_pause_of_all_holds_jobs_until_it_is_undone(db, sql, pump):
    db.cli("pause")
    job = submit(sql, "select 1")
    assert db.cli("wait", job, "--timeout", 0.3, check=False).returncode == 5
    assert "dbparallel unpause" in db.cli("jobs").stderr
    db.cli("unpause")
    db.cli("wait", job)


def test_config_changes_a_setting_and_refuses_a_value_out_of_range(db):
    db.cli("config", "set", "max_threads_in_pool", 7)
    for value in 0, 2.5:
        assert db.cli("config", "MAX_THREADS_IN_POOL", value, check=False).returncode == 4
    assert db.cli("config", "get", "Max_Threads_In_Pool").stdout == "7\n"
    assert read(db, "config", "max_threads_in_pool")["number_value"] == 7


def test_commands_work_through_a_transaction_pooler(db, sql, pump):
    job = submit(sql, "select pg_sleep(0.1)")
    with Pooler(db.server) as pooler:
        address = ("--db", db.url(db.user, pooler.port))
        assert read(db, "wait", job, *address)["outcome"] == "RAN_TO_COMPLETION"
        assert listed(db, *address) == [job]


def test_text_of_users_cannot_steer_the_terminal(db, sql, pump):
    text = "é漢\x1b[2J\x07\r\x9b\u202e\nJob 9 forged"
    job = sql.value("select tpw.start_new_single_task(%s, description => %s)", f"select '{text}'::int", text)
    db.cli("wait", job, check=False)
    for arguments in ["jobs"], ["show", job], ["wait", job]:
        shown = db.cli(*arguments, check=False).stdout
        assert "é漢\\x1b[2J" in shown
        assert shown.replace("\n", "").isprintable()
        assert "\nJob 9" not in shown
        assert db.cli(*arguments, "--json", check=False).stdout.isascii()
    assert read(db, "jobs")[0]["description_"] == text


@pytest.mark.parametrize(("no_color", "is_colored"), [("", True), ("1", False)])
def test_a_terminal_gets_color_unless_no_color_is_set(db, no_color, is_colored):
    screen, terminal = pty.openpty()
    environment = db.environment() | {"TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([PROGRAM, "jobs"], stdout=terminal, env=environment, check=True)
    assert (b"\x1b[" in os.read(screen, 4096)) == is_colored
    os.close(screen)
    os.close(terminal)
