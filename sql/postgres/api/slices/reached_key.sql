-- The key up to which a sliced task has committed its range. Null before its first slice.
create or replace function @schema@.reached_key(job bigint, task bigint) returns jsonb
language plpgsql security definer
set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  perform @schema@.check_runs_job(job);
  return (select s.reached from @schema@.sliced_task s where (s.job_id, s.task_id) = (job, task));
end $$;
