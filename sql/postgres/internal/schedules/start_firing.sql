-- Starts a job of a schedule whose row the caller holds, and returns its id.
create or replace function @schema@.start_firing(fired @schema@.cron_schedule, due timestamptz, limit_from timestamptz)
returns bigint language plpgsql as $$
declare
  r @schema@.request;
begin
  r.caller := fired.owner;
  r.context := fired.settings;
  r.sqls := array[fired.sql];
  r.user_app := 'schedule';
  r.description := fired.name;
  r.degree := fired.degree;
  r.job_id := @schema@.submit_job(r, (select k.role_oid from @schema@.known_role k where k.role_key = r.caller));
  update @schema@.job j
  set (schedule_id, due_time, timeout, retries, deadline)
    = (fired.schedule_id, due, coalesce(fired.timeout, 0), coalesce(fired.retries, 0),
       limit_from + fired.time_limit * interval '1 second')
  where j.job_id = r.job_id;
  delete from @schema@.open_firing f
  where f.schedule_id = fired.schedule_id
    and not exists (select from @schema@.job j where j.job_id = f.job_id and j.outcome is null offset 0);
  insert into @schema@.open_firing values (fired.schedule_id, r.job_id);
  update @schema@.cron_schedule s set last_job_id = r.job_id, previous_job_id = s.last_job_id where s.schedule_id = fired.schedule_id;
  return r.job_id;
end $$;
