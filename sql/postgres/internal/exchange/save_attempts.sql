-- Records the outcomes that did not record themselves, and which attempts are running.
create or replace function @schema@.save_attempts(request jsonb) returns void
language plpgsql as $$
begin
  insert into @schema@.outcome
  select o.job, o.task, o.attempt, j.round, clock_timestamp() - o.elapsed * interval '1 second', clock_timestamp(),
         o.rows_affected, o.session, o.error_position, o.is_final, o.charged, o.result_cut, o.state, o.error_code, o.error_message,
         @schema@.storable_result(o.result), o.messages
  from jsonb_to_recordset(request -> 'outcomes') o (
    job bigint, task bigint, attempt int, elapsed double precision, rows_affected bigint, session int, is_final boolean,
    charged boolean, result_cut boolean, state text, error_code text, error_message text, error_position int, result text,
    messages text)
  join @schema@.job j on j.job_id = o.job
  on conflict do nothing;

  -- An outcome also ends the start mark that keep_mark has left.
  delete from @schema@.running r
  using jsonb_to_recordset(coalesce(request -> 'no_longer_running', '[]') || coalesce(request -> 'outcomes', '[]')) e (job bigint, task bigint, attempt int)
  where (r.job_id, r.task_id, r.attempt) = (e.job, e.task, e.attempt);

  if not request ? 'running' then
    return;
  end if;
  insert into @schema@.running as old
  select r.job, r.task, r.attempt, clock_timestamp() - r.elapsed * interval '1 second', r.session, r.marked, r.done, r.total
  from jsonb_to_recordset(request -> 'running') r (
    job bigint, task bigint, attempt int, elapsed double precision, session int, marked boolean,
    done double precision, total double precision)
  on conflict (job_id, task_id) do update
  set (attempt, session_pid, progress_done, progress_total)
    = (excluded.attempt, excluded.session_pid, excluded.progress_done, excluded.progress_total),
      marked = excluded.marked or (old.marked and old.attempt = excluded.attempt),
      start_time = case when old.attempt = excluded.attempt then old.start_time else excluded.start_time end;
end $$;
