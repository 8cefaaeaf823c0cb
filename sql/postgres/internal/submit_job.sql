-- Creates, fills and starts a job in one statement: on this path a statement costs as much as a small task.
create or replace function @schema@.submit_job(r @schema@.request, caller_oid oid) returns bigint
language plpgsql as $$
declare
  id bigint := nextval('@schema@.job_ids');
  clock timestamptz := clock_timestamp();
  fit boolean;
begin
  with job as (
    insert into @schema@.job (job_id, owner, state, context, settings, degree, user_app, description, scheduled_time,
                              parent_job_id, caller_pid, owner_oid, log)
    values (id, r.caller, 'WAITING_TO_RUN', r.context,
            case when r.settings is null then '{}' else @schema@.checked_settings(r.settings) end,
            r.degree, r.user_app, r.description, coalesce(r.scheduled_time, clock),
            @schema@.current_pjob(), case when r.action = 'PARALLEL' then pg_backend_pid() end, caller_oid,
            case when cardinality(r.sqls) = 0 then
              array[(clock, null, null, 'CREATED', null), (clock, 'CREATED', 'START', 'WAITING_TO_RUN', null)]::@schema@.log_entry[]
            else
              array[(clock, null, null, 'CREATED', null), (clock, 'CREATED', 'ADD_TASK', 'WAITING_FOR_START', null),
                    (clock, 'WAITING_FOR_START', 'START', 'WAITING_TO_RUN', null)]::@schema@.log_entry[]
            end)
  ), entry as (
    insert into @schema@.inbox (due, kind, job_id, round, queued)
    values (greatest(r.scheduled_time, clock), 'START', id, 0, case when r.scheduled_time > clock then null else clock end)
  ), task as (
    insert into @schema@.task (job_id, task_id, sql)
    select id, s.place, s.sql from @schema@.numbered(r.sqls) s where @schema@.is_fit_sql(s.sql)
    returning 1
  )
  select count(*) = cardinality(r.sqls) and @schema@.wake_pump() into fit from task;
  if fit is not true or num_nonnulls(r.degree, r.scheduled_time) > 0 or getdatabaseencoding() <> 'UTF8' then
    perform @schema@.check_arguments(r, fit is not true);
  end if;
  return id;
end $$;
