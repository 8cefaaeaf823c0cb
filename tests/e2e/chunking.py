"""Looks at the tasks that a loop call adds, without running a pump."""

from rig import Job


def planned(sql, routine, *arguments, **options):
    """The statements of the tasks that the call adds."""
    job = Job.create(sql)
    count = job.call(routine, *arguments, **options)
    statements = [task.dynamic_sql_stmt for task in job.tasks()]
    assert count == len(statements)
    return statements


def conditions(sql, source="t", **options):
    return planned(sql, "add_chunks", source, "{chunk}", **options)


def sizes(sql, chunk_conditions, source="t"):
    return [sql.value(f"select count(*) from {source} where {condition}") for condition in chunk_conditions]


def assert_cover(sql, chunk_conditions, source="t", wanted="true"):
    """Each wanted row is in exactly one chunk, and no other row is in any."""
    hits = " + ".join(f"({condition} is true)::int" for condition in chunk_conditions)
    wrong = sql.rows(f"select {hits} as hits, * from {source} where {hits} <> (({wanted}) is true)::int limit 3")
    assert not wrong, chunk_conditions


def has_icu(sql):
    return sql.value("select count(*) > 0 from pg_collation where collprovider = 'i'")


def create_collations(sql):
    """Plain ones stand in on a server that was built without ICU."""
    with_icu = has_icu(sql)
    for name, rules in ("natural_order", "'en-u-kn'"), ("any_case", "'und-u-ks-level2', deterministic = false"):
        sql.run(f"create collation {name} " + (f"(provider = icu, locale = {rules})" if with_icu else 'from "C"'))


def allow_schemas(db):
    db.connect(db.owner).run(f"grant create on database {db.name} to {db.user}")
