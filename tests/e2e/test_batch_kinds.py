"""Batches of tasks that commit by themselves, and of tasks that no procedure can run."""

import pytest
from rig import Job, eventually
from rig.workload import FAIL, HOLD, committing_task, task

TAGS = list(range(1, 301))
FOCUS = 200
OTHERS = [tag for tag in TAGS if tag != FOCUS]
# Built from pieces, so that no reading of the text can find it.
SEEN = "query_to_xml('select current_' || 'query()', false, false, '')::text"


def pipelined_task(tag, *statements):
    return f"{task(tag, *statements)}; notify effects"


def around(kind, *statements):
    return [kind(tag, *statements) if tag == FOCUS else kind(tag) for tag in TAGS]


def states(job):
    return {row.task_id: row.task_state for row in job.tasks() if row.task_state != "SUCCEEDED"}


def test_calls_that_commit_share_a_block_and_keep_their_own_job_and_settings(sql, pump):
    sql.run(
        f"""create table log (n int, task bigint, memory text, together bool);
        create procedure note(n int) language plpgsql as $$ begin
          commit;
          insert into log values (n, tpw.current_task(), current_setting('work_mem'), {SEEN} like '%pass_marked%');
          set work_mem = '1MB';
          create temp table scratch ();
        end $$"""
    )
    Job.create(sql, [f"call note({n})" for n in TAGS], degree=1, settings={"work_mem": "7MB"}).run().assert_succeeded()
    assert sql.rows("select count(*), bool_or(together) from log where n = task and memory = '7MB'") == [(300, True)]


def test_tasks_that_no_procedure_can_run_are_sent_as_written_to_a_clean_session(sql, pump):
    text = "create temp table scratch as select {}; set work_mem = '1MB'"
    texts = [f"select current_setting('work_mem') as memory into temp before; {text.format(n)}; table before" for n in TAGS]
    job = Job.create(sql, texts, degree=1, settings={"work_mem": "7MB"}).run()
    assert [row.result for row in job.tasks()] == [[{"memory": "7MB"}]] * 300


@pytest.mark.parametrize("kind, kept", [(committing_task, TAGS), (pipelined_task, OTHERS)])
def test_a_failure_is_one_tasks_and_leaves_no_mark(db, sql, pump, work, kind, kept):
    job = Job.create(sql, around(kind, FAIL), degree=1).run()
    assert (states(job), work.effects()) == ({FOCUS: "FAILED"}, kept)
    assert db.superuser().value("select count(*) from tpw.running") == 0


@pytest.mark.parametrize("kind, ended", [(committing_task, {FOCUS: "INTERRUPTED"}), (pipelined_task, {})])
@pytest.mark.parametrize("victim", ["session", "pump"])
def test_a_loss_puts_only_the_running_call_in_doubt(db, sql, pump, work, kind, ended, victim):
    work.hold()
    job = Job.create(sql, around(kind, HOLD), degree=1).start()
    (held,) = work.wait_until_held()
    if victim == "pump":
        pump.kill()
        db.pump()
        eventually(lambda: held not in work.held(), "the old session to end")
    else:
        sql.run("select pg_terminate_backend(%s, 10000)", held)
    work.release()
    assert (states(job.wait()), work.effects()) == (ended, TAGS)


@pytest.mark.parametrize("kind", [committing_task, pipelined_task])
def test_the_tasks_behind_a_slow_one_run_elsewhere_and_once(sql, pump, work, kind):
    work.hold()
    job = Job.create(sql, around(kind, HOLD), degree=2).start()
    eventually(lambda: set(work.effects()) >= set(OTHERS), "the other tasks")
    work.release()
    assert (states(job.wait()), work.effects()) == ({}, TAGS)


def test_a_text_that_does_not_compile_fails_alone(sql, pump, work):
    texts = [committing_task(tag).replace(f"({FOCUS},", "(1.2.3,") for tag in TAGS]
    job = Job.create(sql, texts, degree=1).run()
    assert (states(job), work.effects()) == ({FOCUS: "FAILED"}, OTHERS)


def test_a_call_that_leaves_its_transaction_read_only_succeeds_once(sql, pump, work):
    job = Job.create(sql, around(committing_task, "set transaction read only"), degree=1).run()
    assert (states(job), work.effects()) == ({}, TAGS)


def test_a_user_cannot_mark_a_task(sql, pump, work):
    job = Job.create(sql, [task(1)])
    with pytest.raises(Exception, match="only a session of the pump may mark tasks"):
        sql.run("select tpw.write_mark('0', array[%s::bigint], '{1}', '{1}')", job.id)


def test_a_task_keeps_the_isolation_level_of_its_own_begin_and_passes_it_to_no_other(sql, pump):
    show = "notify x; select current_setting('transaction_isolation') as level"
    texts = [f"begin isolation level serializable; {show}; commit", show] * 100
    levels = [row.result[0]["level"] for row in Job.create(sql, texts, degree=1).run().tasks()]
    assert levels == ["serializable", "read committed"] * 100


def test_a_task_that_begins_with_set_transaction_keeps_its_level_and_passes_on_no_default(sql, pump):
    show = "select current_setting('transaction_isolation') as level, current_setting('transaction_deferrable') as waits"
    spoil = "select set_config('default_' || 'transaction_deferrable', 'on', false)"
    texts = [f"set transaction isolation level repeatable read; {spoil}; {show}", f"notify x; {show}"] * 100
    rows = [tuple(row.result[0].values()) for row in Job.create(sql, texts, degree=1).run().tasks()]
    assert rows == [("repeatable read", "off"), ("read committed", "off")] * 100


def test_tasks_in_one_procedure_each_have_their_own_isolation_level_also_after_a_failure(sql, pump):
    sql.run("create table log (n int, level text, usual text, together bool)")
    note = (
        "insert into log select {0} + 0 / ({0} % 7), current_setting('trans' || 'action_isolation'), "
        f"current_setting('default_trans' || 'action_isolation'), {SEEN} like '%run_batch%'"
    )
    forms = {
        "serializable": "begin isolation level serializable; {}; commit",
        "repeatable read": "set transaction isolation level repeatable read; {}",
        "read committed": "{}",
    }
    levels = {n: list(forms)[n % 3] for n in TAGS}
    job = Job.create(sql, [forms[level].format(note.format(n)) for n, level in levels.items()], degree=1).run()
    assert states(job) == {n: "FAILED" for n in TAGS if n % 7 == 0}
    expected = [(n, level, "read committed") for n, level in levels.items() if n % 7]
    assert sql.rows("select n, level, usual from log order by n") == expected
    assert set(sql.column("select level from log where together")) == set(forms)


def test_each_of_many_failures_in_a_row_is_its_own_tasks_and_frees_its_locks(sql, pump):
    sql.run("create table log (n int, locks bigint)")
    text = (
        "insert into log select {0}, (select count(*) from pg_locks where pid = pg_backend_pid() and locktype = 'advisory')"
        "; insert into log select null, null where 1 / (length(pg_advisory_lock({0})::text) + {0} % 3 % 2) = 0"
    )
    job = Job.create(sql, [text.format(n) for n in TAGS], degree=1).run()
    assert states(job) == {n: "FAILED" for n in TAGS if n % 3 != 1}
    assert sql.rows("table log order by 1") == [(n, 0) for n in TAGS if n % 3 == 1]


def test_a_roles_new_default_reaches_the_next_step_although_both_run_in_batches(sql, pump):
    sql.run(
        """create function act(n int) returns text language plpgsql as $$ begin
             if n = 50 then alter role current_user set work_mem = '7MB'; end if;
             return current_setting('work_mem');
           end $$"""
    )
    job = Job.create(sql, degree=1)
    job.call("add_tasks", [f"select act({n})" for n in range(1, 51)], step="first")
    job.call("add_tasks", ["select act(0)"] * 50, step="second", after=["first"])
    assert {row.result[0]["act"] for row in job.run().tasks() if row.step == "second"} == {"7MB"}


def test_a_task_that_locks_first_sees_all_that_committed_before_it_had_the_lock(db, sql, pump):
    sql.run("create table counts (n int); alter role current_user set default_transaction_isolation = 'repeatable read'")
    texts = ["lock counts; insert into counts select count(*) from counts"] * 200
    Job.create(sql, texts, degree=4).run().assert_succeeded()
    assert sql.value("select count(distinct n) from counts") == 200
