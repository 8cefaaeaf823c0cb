-- How many tasks of a batch have succeeded. They run in turn, so those are the first ones.
create or replace function @schema@.committed_of_batch(jobs bigint[], tasks bigint[], attempts int[]) returns int
language plpgsql security definer
set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  job bigint;
  pid int;
  place int := 0;
begin
  foreach job in array jobs loop
    select o.session_pid into pid from @schema@.outcome o
    where o.job_id = job and o.task_id = tasks[place + 1] and o.attempt = attempts[place + 1];
    exit when pid is distinct from pg_backend_pid();
    place := place + 1;
  end loop;
  return place;
end $$;
