-- Writes a task's outcome in the task's own transaction. Only the login that runs the owner's tasks may.
-- In a read-only transaction it says false or, if it `insists` and that one has written, fails.
create or replace function @schema@.record_success(
  job bigint, task bigint, attempt int, began timestamptz, rows_affected bigint, result json, result_cut boolean,
  messages text default null, insists boolean default false)
returns boolean language plpgsql security definer
set search_path = pg_catalog, pg_temp set enable_seqscan = off as $$
declare
  -- Within the statement, a volatile call would cost a further plan node.
  ended constant timestamptz := clock_timestamp();
begin
  -- Each transaction prepares its expressions anew, so the usual way has only short ones.
  if current_setting('transaction_read_only') = 'on' then
    if not insists or pg_current_xact_id_if_assigned() is null then
      return false;
    end if;
  end if;
  insert into @schema@.outcome
    (job_id, task_id, attempt, round, start_time, end_time, rows_affected, session_pid, is_final, result_cut, state, result,
     messages)
  select job, task, attempt, j.round, began, ended, rows_affected, pg_backend_pid(), true, result_cut,
         'SUCCEEDED', result, messages
  from @schema@.job j
  where j.job_id = job and j.outcome is null
    and (j.owner = session_user and pg_get_userbyid(j.owner_oid) = j.owner or @schema@.runs_tasks_of(session_user, j.owner));
  if not found then
    if current_setting('transaction_isolation') <> 'read committed'
       and not exists (select from @schema@.job j where j.job_id = job) then
      if pg_current_xact_id_if_assigned() is null then
        return false;
      end if;
      raise feature_not_supported using
        message = 'the task has written under a snapshot that is older than its job, where its outcome cannot be recorded',
        hint = 'Create the job with snapshot => true, or export the snapshot after the job is committed.';
    end if;
    perform @schema@.refuse_unknown_job(job);
  end if;
  return found;
end $$;
