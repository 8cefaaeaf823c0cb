-- Creates a job that is yet to be started.
create or replace function @schema@.create_job(r @schema@.request, caller_oid oid) returns bigint
language plpgsql as $$
declare
  id bigint;
begin
  insert into @schema@.job (owner, state, context, settings, degree, priority, stop_on_fail, timeout, retries, user_app,
                            user_name, description, expiry_time, parent_job_id, owner_oid, log,
                            max_failures, deadline, snapshot, duty_cycle)
  values (r.caller, 'CREATED', r.context, @schema@.checked_settings(r.settings), r.degree, coalesce(r.priority, 0),
          coalesce(r.stop_on_fail, false), coalesce(r.timeout, 0), coalesce(r.retries, 0), r.user_app, r.user_name,
          r.description, clock_timestamp() + @schema@.setting('EXPIRY_DAY') * interval '1 day', @schema@.current_pjob(),
          caller_oid, array[row(clock_timestamp(), null, null, 'CREATED', null)::@schema@.log_entry],
          nullif(r.max_failures, 0), nullif(r.deadline, 'infinity'), nullif(r.snapshot, false), r.duty_cycle)
  returning job_id into id;
  return id;
end $$;
