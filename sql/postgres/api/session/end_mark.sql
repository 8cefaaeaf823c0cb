-- Removes this session's start mark. The attempt that `failed` stays marked until the pump has recorded that.
create or replace function @schema@.end_mark(session_started text, failed boolean) returns void
language plpgsql security definer
set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  perform @schema@.keep_mark(s) from @schema@.session s
  where failed and (s.pid, s.started) = (pg_backend_pid(), session_started);
  update @schema@.session s set (marked_jobs, marked_tasks, marked_attempts) = (null, null, null)
  where (s.pid, s.started) = (pg_backend_pid(), session_started);
  -- If a crash takes this back, the mark puts one more task in doubt.
  set local synchronous_commit = off;
end $$;
