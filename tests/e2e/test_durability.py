"""A quick task's commit skips the wait for the disk only where a crash could not show it."""

import pytest
from rig import Job
from rig.workload import tasks

# A held cursor runs its query at the commit.
NOTE_MODE = "declare at_commit cursor with hold for select note()"


@pytest.fixture
def modes(sql):
    # The name is in pieces, since a routine that mentions it makes every commit wait.
    sql.run(
        """create table modes (mode text);
        create function note() returns void language sql as
          $$ insert into modes values (current_setting('synchronous' || '_commit')) $$"""
    )


@pytest.fixture(params=["in batches", "alone"])
def commit_modes(request, db, sql, work, modes):
    """Runs quick tasks, and returns each value that synchronous_commit had as they committed."""

    def run(*statements, count=100, **options):
        db.pump()
        alone = ["; ".join([*statements, NOTE_MODE])] * count
        texts = alone if request.param == "alone" else tasks(count, *statements, NOTE_MODE)
        Job.create(sql, texts, degree=1, **options).run().assert_succeeded()
        return set(sql.column("table modes"))

    return run


def test_quick_tasks_do_not_wait_for_the_disk(commit_modes):
    assert "off" in commit_modes()


def test_longer_tasks_wait(commit_modes):
    assert commit_modes("select pg_sleep(0.02)", count=20) == {"on"}


@pytest.mark.parametrize("settings, expected", [({}, {"on", "off"}), ({"synchronous_commit": "on"}, {"on"})])
def test_only_a_tasks_last_slice_must_wait(sql, pump, modes, settings, expected):
    sql.run("create table t (id int primary key, hits int); insert into t select generate_series(1, 3200)")
    job = Job.create(sql, degree=1, settings=settings)
    job.call("add_chunks", "t", f"update t set hits = 1 where {{chunk}}; select pg_sleep(0.011); {NOTE_MODE}")
    job.run().assert_succeeded()
    assert set(sql.column("table modes")) == expected
    assert sql.value("select count(*) from modes where mode = 'on'") >= len(job.tasks())


def test_tasks_wait_where_they_could_have_acted_on_another_server(db, commit_modes):
    db.superuser().run("create foreign data wrapper far; create server elsewhere foreign data wrapper far")
    assert commit_modes() == {"on"}


def test_tasks_wait_where_dblink_is_installed(db, commit_modes):
    db.superuser().run("create extension dblink")
    assert commit_modes() == {"on"}


@pytest.mark.parametrize(
    "definition",
    [
        "create function tell() returns void language sql as $$ select pg_notify('news', '') $$",
        "create rule tell as on insert to effects do also notify news",
    ],
)
def test_tasks_wait_where_a_listener_may_hear_of_them(sql, commit_modes, definition):
    sql.run(definition)
    assert commit_modes() == {"on"}


def test_tasks_wait_where_a_routine_may_say_so(sql, commit_modes):
    sql.run("create function careful() returns void language sql as 'set local synchronous_commit = on'")
    assert commit_modes() == {"on"}


def test_tasks_wait_when_their_text_notifies(commit_modes):
    assert commit_modes("NOTIFY news") == {"on"}


def test_tasks_wait_when_their_job_says_so(commit_modes):
    assert commit_modes(settings={"synchronous_commit": "on"}) == {"on"}


def test_tasks_wait_when_their_text_says_so(commit_modes):
    assert commit_modes("SET SYNCHRONOUS_COMMIT = on") == {"on"}


def test_a_copy_waits_since_it_may_have_reached_a_file_or_program(db, sql, commit_modes):
    db.pump()
    Job.create(sql, [f"copy effects to stdout; {NOTE_MODE}"] * 20).run().assert_succeeded()
    assert set(sql.column("table modes")) == {"on"}


def test_tasks_wait_when_their_role_says_so(sql, commit_modes):
    sql.run("alter role current_user set synchronous_commit = on")
    assert commit_modes() == {"on"}


class TestWithASynchronousStandby:
    @pytest.fixture
    def db(self, own_db):
        own_db.server.replica()
        own_db.superuser().run("alter system set synchronous_standby_names = '*'")
        own_db.superuser().run("select pg_reload_conf()")
        return own_db

    def test_tasks_wait(self, commit_modes):
        assert commit_modes() == {"on"}
