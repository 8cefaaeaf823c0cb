-- Runs these tasks as a job and waits for it. The job is canceled if the call is.
create or replace procedure @schema@.parallel(sqls text[], degree bigint default null)
language plpgsql as $$
declare
  may_commit boolean;
  id bigint;
  state text;
  outcome text;
  depth int;
  settings jsonb;
begin
  call @schema@.check_may_commit(may_commit);
  if not may_commit then
    raise exception 'parallel cannot run in an open transaction, in a function, or after uncommitted work'
      using errcode = '2D000',
            hint = 'Its tasks start only after a commit. Commit and CALL it with autocommit on, or use submit, commit, then wait_pjob.';
  elsif pg_catalog.current_setting('dbparallel.task', true) <> '' then
    depth := coalesce(nullif(pg_catalog.current_setting('dbparallel_nesting.depth', true), '')::int, 0);
    if depth >= 30 then
      -- The pump would only fail the wait, and the job would go on nesting.
      raise exception 'tasks that call parallel nest deeper than the limit of 30'
        using errcode = '54001', hint = 'Check that the recursion ends, or let the tasks add tasks to their own job.';
    end if;
    settings := pg_catalog.jsonb_build_object('dbparallel_nesting.depth', depth + 1);
  end if;
  insert into @schema@.request (action, sqls, degree, settings) values ('PARALLEL', sqls, degree, settings) returning answer into id;
  -- The job's end flushes this commit, and nothing is reported before that.
  set local synchronous_commit = off;
  commit;
  call @schema@.await_job(id, 0, state, outcome, true);
  if outcome <> 'RAN_TO_COMPLETION' then
    perform @schema@.raise_job_failure(id, outcome);
  end if;
end $$;
