-- Sets up the session for a marked batch's task and returns the time, or returns null if the batch ends before it.
-- The settings outlast the task's commits.
create or replace function @schema@.begin_marked(batch @schema@.marked_batch, place int) returns timestamptz
language plpgsql as $$
begin
  if place > pg_catalog.cardinality(batch.tasks) then
    return null;
  -- The first task always starts, so that a slow server makes headway. The clock may step back.
  elsif place > 1 and pg_catalog.date_part('epoch', pg_catalog.clock_timestamp()) - batch.start not between 0 and batch.budget then
    perform @schema@.end_mark(batch.session_started, false);
    raise info using errcode = 'DP015';
    return null;
  end if;
  return case when pg_catalog.set_config('dbparallel.task', pg_catalog.concat(batch.jobs[place], '/', batch.tasks[place]), false) is not null
               and (not batch.skip_flush or pg_catalog.set_config('synchronous_commit', 'off', false) is not null)
              then pg_catalog.clock_timestamp() end;
end $$;
