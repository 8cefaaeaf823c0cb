"""A task does and shows the same in psql, by itself and in a batch."""

import csv
import random
import re
import subprocess

import pytest
from rig import Job

SCHEMA = """
create table items (n int primary key, word text default 'none');
create table trail (n int, what text);
create table pairs (n int unique deferrable initially deferred);
create view small as select * from items where n % 3 <> 0 with check option;
create function note() returns trigger language plpgsql as $$
  begin
    insert into trail values (new.n, tg_op);
    if new.n % 7 = 0 then raise warning 'seventh %', new.n; end if;
    return case when new.n % 11 <> 0 then new end;
  end $$;
create trigger note before insert or update on items for each row execute function note();
create procedure put(n int) language plpgsql as $$ begin insert into items values (n); end $$;
create procedure twice(inout n int) language plpgsql as $$ begin n := 2 * n; end $$;
create procedure keep(n int) language plpgsql as
  $$ begin insert into items values (n); if n % 2 = 0 then commit; end if; perform 1 / (n % 3); end $$;
create function loud(n int) returns int language plpgsql as
  $$ begin if n % 5 = 0 then raise notice 'fifth %', n; end if; return n; end $$;
"""

# {n} is the task's number, and {k} a random smaller one.
KINDS = [
    "insert into items values ({n})",
    "insert into items values ({k}, 'again') on conflict (n) do update set word = excluded.word",
    "insert into items values ({k})",
    "insert into small values ({n}, 'it''s é') returning n, word",
    "insert into pairs values ({k})",
    "update items set word = word || '+' where n between {k} and {k} + 3",
    "delete from items where n = {k} returning word",
    "with gone as (delete from items where n = {k} returning n) insert into trail select n, 'gone' from gone",
    "with added as (insert into items values ({n}) returning n) select count(*) from added",
    "select loud(g) as g, g > {k} as later, g / 4.0 as quarter from generate_series({n}, {n} + 2) g",
    "select 100 / ({n} % 4) as share -- may fail",
    "select '2030-01-02 03:04'::timestamp + {n} * interval '1 day' as day, array[{n}] as list",
    "select 'x{n}'::int",
    "values ({n}, null::text)",
    "call put({n})",
    "call twice({n})",
    "call keep({n})",
    "do $$ begin perform loud({n}); insert into trail values ({n}, 'do'); assert {n} % 6 <> 0; end $$",
    "insert into trail values ({n}, 'first'); insert into items values ({k})",
    "set local app.who = 'w{n}'; insert into trail values ({n}, current_setting('app.who'))",
    "begin; insert into trail values ({n}, 'within'); insert into items values ({n} / ({n} % 5)); commit",
    "lock items; select count(*) from items",
    "lock pairs; insert into pairs values ({k}); select loud({n}), now() = now() as same, array[{n}] as list",
    "begin isolation level repeatable read; insert into items values ({k}); commit",
    "set transaction isolation level serializable; insert into items values ({k}); show transaction_isolation",
    "set transaction isolation level repeatable read; insert into trail values ({n}, current_setting('transaction_isolation'))",
    "set local statement_timeout = '9s'; insert into items values ({k}); show statement_timeout",
    "begin; savepoint a; insert into items values ({k}); release a; commit",
    "select loud(g) as g from generate_series({n}, {n} + {k} % 40) g",
    "insert into items values ({n}); notify others, '{n}'",
    "create table made{n} as select loud({n}) as n; drop table made{n}",
    "do $$ begin insert into trail values (loud({n}), 'do'); commit; insert into pairs values ({k}); end $$",
    "create temp table if not exists scratch as select {n} as n; drop table scratch",
]


def texts_for(seed):
    """Each kind comes in a row, so that all but its first can run in a batch."""
    chance = random.Random(seed)
    kinds = [kind for kind in chance.sample(KINDS, len(KINDS)) for _ in range(chance.randint(8, 16))]
    return [kind.format(n=n, k=chance.randint(1, n)) for n, kind in enumerate(kinds, 1)]


def tables(sql):
    return [sql.rows(f"select * from {name} t order by t") for name in ("items", "trail", "pairs")]


def empty_tables(sql):
    sql.run("truncate items, trail, pairs")


def as_printed(value):
    """A value of a result or of psql's output, in a form that both share."""
    if isinstance(value, bool):
        return "t" if value else "f"
    try:
        return float(value)
    except (TypeError, ValueError):
        return value or ""


def through_pump(sql, texts, **settings):
    empty_tables(sql)
    job = Job.create(sql, texts, degree=1, settings=settings).run()
    shown = [(row.error_code, row.error_message, row.messages, row.rows_affected, row.result) for row in job.tasks()]
    return shown, tables(sql)


def through_psql(db, sql, texts):
    """Gives each text's output and its errors and messages. Each -c is one message to the server."""
    empty_tables(sql)
    arguments = [db.server.tool("psql"), "-Xq", "--csv", "-v", "VERBOSITY=verbose", db.url(db.user)]
    for text in texts:
        arguments += ["-c", text, "-c", r"\echo ==", "-c", r"\warn =="]
        if text.startswith("begin"):
            arguments += ["-c", "rollback"]
    ran = subprocess.run(arguments, env=db.environment(db.user), capture_output=True, text=True, timeout=60)
    reports = re.sub(r"WARNING:  25P01: .*", "", ran.stderr)
    return ran.stdout.split("==\n")[:-1], reports.split("==\n")[:-1], tables(sql)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_many_kinds_of_statement_give_the_same_in_psql_alone_and_in_a_batch(db, sql, pump, seed):
    sql.run(SCHEMA)
    texts = texts_for(seed)
    alone, tables_alone = through_pump(sql, texts, **{"dbparallel.group": False})
    batched, tables_batched = through_pump(sql, texts)
    assert list(zip(texts, batched)) == list(zip(texts, alone))

    outputs, reports, tables_psql = through_psql(db, sql, texts)
    assert tables_alone == tables_batched == tables_psql
    for text, (code, _, messages, _, result), output, report in zip(texts, alone, outputs, reports, strict=True):
        said = re.findall(r"^(ERROR|WARNING|NOTICE):  (\w{5}): (.*)", report, re.M)
        assert [found for level, found, _ in said if level == "ERROR"] == [code] * bool(code), text
        assert "\n".join(f"{level}: {line}" for level, _, line in said if level != "ERROR") == (messages or ""), text
        if not code:
            rows = [{name: as_printed(value) for name, value in row.items()} for row in result or []]
            printed = csv.DictReader(output.splitlines())
            assert rows == [{name: as_printed(value) for name, value in row.items()} for row in printed], text


def test_quick_tasks_do_run_in_batches(sql, pump):
    # Built from pieces, so that no reading of the text can find it.
    text = "select query_to_xml('select current_' || 'query()', false, false, '')::text as seen"
    job = Job.create(sql, [text] * 200, degree=1).run()
    assert any("run_batch" in row.result[0]["seen"] for row in job.tasks())


AUDITS = {
    "trigger": """create function audit() returns trigger language plpgsql as
                    $$ begin new.seen := {expression}; return new; end $$;
                  create trigger audit before insert on audited for each row execute function audit()""",
    "replaced": "create or replace function stamp() returns text language sql as $$ select {expression} $$",
    "default": "alter table audited alter seen set default {expression}",
}


@pytest.mark.parametrize("audit", AUDITS)
@pytest.mark.parametrize(
    "expression, check",
    [
        ("current_query()", "seen = format('insert into audited (n) values (%s)', n)"),
        # Two sessions may begin a statement in the same microsecond.
        ("concat(statement_timestamp(), pg_backend_pid())", "(select count(*) from audited b where b.seen = a.seen) = 1"),
    ],
)
def test_an_audit_sees_each_tasks_own_statement_as_soon_as_it_is_made(sql, pump, audit, expression, check):
    sql.run(
        """create function stamp() returns text language sql as 'select null';
        create table audited (n int, seen text default stamp())"""
    )
    texts = [f"insert into audited (n) values ({n})" for n in range(200)]
    Job.create(sql, texts, degree=2).run()
    sql.run(f"truncate audited; {AUDITS[audit].format(expression=expression)}")
    Job.create(sql, texts, degree=2).run()
    assert sql.value(f"select count(*) from audited a where {check}") == 200


def test_the_rows_of_a_rule_reach_the_result(sql, pump):
    sql.run(
        """create table part1 (n int); create table part2 (n int);
        create rule tell as on insert to part2 do also select new.n as told"""
    )
    job = Job.create(sql, [f"insert into part{1 + n // 100} values ({n})" for n in range(200)], degree=1).run()
    assert [row.result for row in job.tasks()] == [None] * 100 + [[{"told": n}] for n in range(100, 200)]


def test_an_error_has_the_same_position_in_a_batch(sql, pump, company):
    texts = [f"/* é */ select '{'x' if n == company.focus else n}'::int" for n in company.all]
    assert Job.create(sql, texts, degree=1).run().task(company.focus).error_position == 16
