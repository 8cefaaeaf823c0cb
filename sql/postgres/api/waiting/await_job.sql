-- Waits for a job's end or for the timeout, and gives its state and outcome. A timeout is no error here.
-- With `owns_job`, the job is canceled when the wait is, and the caller must be free to commit.
-- Hundreds of sessions may be in this loop, so a pass does little more than read the job's row.
create or replace procedure @schema@.await_job(
  pjob_id bigint, timeout double precision, out state text, out outcome text, owns_job boolean default false)
language plpgsql as $$
declare
  began timestamptz := pg_catalog.clock_timestamp();
  last_pass timestamptz := began;
  waited double precision := 0;
  next_check double precision := 0;
  next_warning double precision := 0;
  -- A frozen pump keeps its locks, and only its heartbeat tells.
  next_heartbeat_check double precision := 30;
  next_progress_line double precision := 2;
  may_commit boolean := nullif(owns_job, false);
  wakeup_key int;
  job record;
  no_pump boolean;
  sleep record;
begin
  if not (timeout between 0 and @limit(timeout)@) then
    raise exception 'timeout must be from 0 to @limit(timeout)@ seconds, not %', timeout
      using errcode = '22023', hint = 'Give 0 for no timeout.';
  end if;
  loop
    -- The key is read before the state, so an end that this read misses lets go of that very lock.
    wakeup_key := @schema@.wakeup_key(pjob_id);
    job := @schema@.status_of(pjob_id);
    exit when job.outcome is not null;
    if job.job_id is null or not job.is_started or job.held_by_caller or pjob_id = @schema@.current_pjob() then
      perform @schema@.refuse_wait(pjob_id);
    end if;

    -- A short job has ended by the second pass, and needs none of this.
    if waited > 0 then
      if may_commit is null then
        call @schema@.check_may_commit(may_commit);
      end if;
      -- A pump that fails a wait also wakes it.
      if no_pump is not null or waited >= next_check then
        perform @schema@.check_wait_can_end(pjob_id, began, may_commit);
        next_check := waited + 3;
      end if;
      if waited >= next_warning and (no_pump or waited >= next_heartbeat_check or job.note is not null) then
        next_warning := waited + case
          when @schema@.warn_of_stall(pjob_id, job.note, no_pump or waited >= next_heartbeat_check) then 60
          else 2 end;
        if waited >= next_heartbeat_check then
          next_heartbeat_check := waited + 60;
        end if;
      end if;
      exit when waited >= nullif(timeout, 0);
      -- The server learns that a client has gone only by sending to it, unless it is set to check.
      if owns_job and waited >= next_progress_line and @schema@.current_pjob() is null
         and pg_catalog.current_setting('client_connection_check_interval') = '0' then
        raise info 'job % is % after % s', pjob_id, job.state, pg_catalog.round(waited);
        next_progress_line := waited + least(greatest(waited / 5, 1), 60);
      end if;
    end if;

    sleep := @schema@.sleep_until_woken(pjob_id, wakeup_key, waited, nullif(timeout, 0) - waited);
    if sleep.cancel_message is not null then
      if owns_job then
        commit;
        perform @schema@.cancel_pjob(pjob_id);
        commit;
      end if;
      raise query_canceled using message = sleep.cancel_message;
    elsif waited = 0 then
      -- Most jobs have ended by now, and each expression that runs before this look adds to their time.
      job := @schema@.status_of(pjob_id);
      exit when job.outcome is not null;
    end if;
    no_pump := sleep.no_pump;
    -- A commit lets go of the snapshot, which holds back vacuum and concurrent index builds.
    -- After the first sleep that can wait, unless the snapshot would hide the job's end.
    if may_commit and (waited > 0 or pg_catalog.current_setting('transaction_isolation') <> 'read committed') then
      commit;
      perform pg_catalog.pg_try_advisory_xact_lock_shared(@schema@.wait_key(pjob_id));
    end if;
    -- Counted pass by pass, so that a step of the server's clock neither ends the wait nor stalls it.
    waited := waited + least(greatest(pg_catalog.date_part('epoch', pg_catalog.clock_timestamp() - last_pass), 1e-6), 2);
    last_pass := pg_catalog.clock_timestamp();
    began := least(began, last_pass);
  end loop;
  state := job.state;
  outcome := job.outcome;
end $$;
