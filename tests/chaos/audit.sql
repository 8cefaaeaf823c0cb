-- Compares the ledger with what dbParallel reports, once every job has ended. Each row of `broken` is a broken promise.

create temp table ran as
select job_id, task_id, count(*) as effects, min(progress) as first_at, max(progress) as last_at, min(at) as first_time
from effect group by 1, 2;

create temp table task as
select pjob_id as job_id, reported.task_id, task_state, attempts, step, error_message, coalesce(effects, 0) as effects,
       first_at, last_at, first_time, left(dynamic_sql_stmt, 60) as text,
       string_to_array(coalesce(description_, 'SUCCEEDED' || case when dynamic_sql_stmt like '%child of%' then ' CANCELED' else '' end),
                       ' ') as allowed
from tpw.view_tpw_task reported left join ran on (ran.job_id, ran.task_id) = (pjob_id, reported.task_id)
where reported.task_id > 0;

create temp table job as
select job_id, kind, outcome, plan.tasks as planned, has_callbacks, not_before, plan.progress as submitted_at, found.*,
       coalesce(success.effects, 0) as success_callbacks, coalesce(fail.effects, 0) as fail_callbacks,
       coalesce(success.first_at, fail.first_at) as callback_at
from plan
  left join tpw.view_tpw_pjob on pjob_id = job_id
  left join (select job_id as id, count(*) as tasks, bool_and(task_state = 'SUCCEEDED') as succeeded,
                    min(first_at) as first_at, max(last_at) as last_at, min(first_time) as first_time
             from task group by 1) found on id = job_id
  left join (select * from ran where task_id = 0) success using (job_id)
  left join (select * from ran where task_id = -1) fail using (job_id);

create temp table step as
select job_id, step, min(first_at) as first_at, max(last_at) as last_at from task where step is not null group by 1, 2;

create temp view broken (promise, job_id, detail) as
select 'effect lost', job_id, task::text from task where task_state = 'SUCCEEDED' and effects = 0 and 'SLICED' <> all (allowed)
union all
select 'effect doubled', job_id, ran::text from ran where effects > 1
union all
select 'effect of a task that did not succeed', job_id, task::text from task
where effects > 0 and task_state not in ('SUCCEEDED', 'INTERRUPTED')
union all
select 'effect of an unknown job', job_id, ran::text from ran
where not exists (select from tpw.view_tpw_pjob where pjob_id = job_id)
union all
select 'wrong task state', job_id, task::text from task where task_state <> all (allowed)
  -- A task that faults hit more than ten times is given up, as docs/tasks.md says.
  and not (task_state = 'INTERRUPTED' and attempts > 10 and effects = 0)
union all
select 'retry not made', job_id, task::text from task where task_state = 'FAILED' and attempts < 2
union all
select 'wrong number of tasks', job_id, job::text from job where tasks is distinct from planned
union all
select 'wrong outcome', job_id, job::text from job
where outcome is distinct from case when succeeded then 'RAN_TO_COMPLETION' else 'FAULTED_COMPLETION' end
  and (kind, outcome) is distinct from ('nested_canceled', 'CANCELED')
union all
select 'callback not once, or not last', job_id, job::text from job
where has_callbacks
  and ((success_callbacks, fail_callbacks) <> (succeeded::int, (not succeeded)::int) or callback_at < last_at)
union all
select 'ran before its time, gate or release', job_id, job::text from job
where first_time < not_before and not exists (select from setback where before >= submitted_at and after <= last_at)
union all
select 'children not once each', job_id, concat(task, ' with ', children) from task
  join plan using (job_id)
  left join (select note, count(*) as children from effect group by 1) child
    on note = concat('child of ', job_id, '/', task_id)
where kind = 'nested' and (children > 5 or task_state = 'SUCCEEDED' and children is distinct from 5)
union all
select 'rows not updated once', job_id, counter::text from counter where hits <> 1
union all
select 'rows miscounted', job_id, rows_done::text from plan join tpw.view_tpw_pjob on pjob_id = job_id
where kind = 'paced' and rows_done is distinct from (select count(*) from counter where counter.job_id = plan.job_id)
union all
select 'steps out of order', job_id, later.step from step earlier join step later using (job_id)
where (earlier.step = 'top' or later.step = 'bottom') and earlier.step <> later.step
  and later.first_at < earlier.last_at
union all
select 'resource overlap', job_id, resource from overlap
union all
select 'rows not visited once', job_id, kind from plan left join visit using (job_id)
where kind in ('chunks', 'partitions')
group by job_id, kind having (count(id), count(distinct id)) <> (select count(*), count(*) from item);
