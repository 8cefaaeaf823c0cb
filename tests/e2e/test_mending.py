"""replace_task, and parents that run again."""

import psycopg
import pytest
from rig import Job, eventually
from rig.workload import COUNT_RUN, HOLD, committing_task, task, tasks


def test_a_failed_task_is_mended_from_a_file_and_its_old_text_stays(db, sql, pump, work, tmp_path):
    job = Job.create(sql, [task(1), "insret into effects values (2)"]).run()
    file = tmp_path / "fix.sql"
    file.write_bytes(b"\xef\xbb\xbfinsert into effects\r\nvalues (2)")
    assert "resume" in db.cli("replace", job.id, 2, file, role=db.user).stdout
    job.call("resume_pjob")
    job.wait().assert_succeeded()
    assert (work.effects(), job.task(2).dynamic_sql_stmt) == ([1, 2], "insert into effects\nvalues (2)")
    old = sql.row("select task_id, version, dynamic_sql_stmt, replaced_by from tpw.view_tpw_replaced_task")
    assert old == (2, 1, "insret into effects values (2)", db.user)


def test_only_the_owner_may_replace_a_task_that_has_neither_run_nor_begun(db, sql, pump, work):
    work.hold()
    job = Job.create(sql, [task(1), task(2, HOLD), task(3)], degree=1).start()
    eventually(lambda: job.task(2).task_state == "RUNNING")
    for task_id, cause in (1, "has succeeded"), (2, "is running"), (4, "has no task 4"):
        with pytest.raises(psycopg.Error, match=cause):
            job.call("replace_task", task_id, task(9))
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        Job(db.connect(db.owner), job.id).call("replace_task", 3, task(9))
    job.call("replace_task", 3, task(30))
    work.release()
    job.wait().assert_succeeded()
    assert work.effects() == [1, 2, 30]


@pytest.mark.parametrize("text", [task, committing_task])
def test_old_text_takes_no_effect_while_its_replacement_is_uncommitted(db, sql, pump, work, text):
    work.hold()
    texts = [task(1, HOLD)] + [text(tag, COUNT_RUN) for tag in range(2, 61)]
    job = Job.create(sql, texts, degree=1).start()
    work.wait_until_held()
    mender = db.connect()
    with mender.transaction():
        Job(mender, job.id).call("replace_task", 40, text(400))
        work.release()
        eventually(lambda: 39 in work.effects())
        Job.create(sql, ["select pg_sleep(0.1)"]).run()
    job.wait().assert_succeeded()
    assert work.effects() == [tag for tag in range(1, 61) if tag != 40] + [400]


def quoted(texts):
    return "array[" + ", ".join(f"$q${text}$q$" for text in texts) + "]"


CHILD = quoted([task(1), task(2, "select 1 / count(*) from mended")])
WAIT = "commit; call tpw.wait_pjob(job); insert into effects values (3); end $$"
PARENTS = {
    "parallel": f"call tpw.parallel({CHILD}); {task(3)}",
    "submit": f"do $$ declare job bigint := tpw.submit({CHILD}); begin {WAIT}",
    "create_pjob": f"""do $$ declare job bigint := tpw.create_pjob(); begin
        perform tpw.add_task(job, text) from unnest({CHILD}) text;
        perform tpw.add_callback_for_success(job, 'select 1'), tpw.start_pjob(job); {WAIT}""",
}


def child_of(sql, parent):
    (child,) = sql.column("select pjob_id from tpw.view_tpw_pjob where parent_pjob_id = %s", parent.id)
    return Job(sql, child)


@pytest.mark.parametrize("resumes_child", [False, True], ids=["the parent", "both"])
@pytest.mark.parametrize("way", PARENTS)
def test_a_resumed_parent_carries_on_with_its_child(sql, pump, work, way, resumes_child):
    sql.run("create table mended ()")
    parent = Job.create(sql, [PARENTS[way]]).run()
    parent.call("resume_pjob")
    assert (parent.wait().view().outcome, work.effects()) == ("FAULTED_COMPLETION", [1])
    sql.run("insert into mended default values")
    if resumes_child:
        child_of(sql, parent).call("resume_pjob")
    parent.call("resume_pjob")
    parent.wait().assert_succeeded()
    child_of(sql, parent).assert_succeeded()
    assert work.effects() == [1, 2, 3]


@pytest.mark.parametrize("way", PARENTS)
def test_a_resumed_parent_carries_on_with_a_child_whose_state_changes_as_it_takes_it_back(db, sql, pump, work, way):
    sql.run("create table mended ()")
    parent = Job.create(sql, [PARENTS[way]]).run()
    sql.run("insert into mended default values")
    other = db.connect()
    with other.transaction():
        child_of(other, parent).call("resume_pjob")
        parent.call("resume_pjob")
        eventually(lambda: sql.value("select count(*) from pg_locks where locktype = 'transactionid' and not granted"))
    parent.wait().assert_succeeded()
    assert work.effects() == [1, 2, 3]


@pytest.mark.parametrize("way", PARENTS)
def test_a_parent_that_would_make_another_child_fails_until_that_child_is_mended(sql, pump, work, way):
    parent = Job.create(sql, [PARENTS[way]]).run()
    parent.call("replace_task", 1, PARENTS[way].replace(CHILD, quoted(tasks(2))))
    parent.call("resume_pjob")
    assert "would make it again with other tasks" in parent.wait().task().error_message
    child_of(sql, parent).call("replace_task", 2, task(2))
    parent.call("resume_pjob")
    parent.wait().assert_succeeded()
    assert work.effects() == [1, 2, 3]


def test_a_retried_parent_repeats_no_child_and_goes_on_to_new_ones(sql, pump, work):
    flaky = task(2, "select 1 / (nextval('runs') - 1)")
    calls = [f"call tpw.parallel({quoted(texts)})" for texts in ([task(1)], [task(1)], [flaky], [task(1)])]
    Job.create(sql, ["; ".join(calls)], retries=1).run().assert_succeeded()
    assert work.effects() == [1, 1, 1, 2]
