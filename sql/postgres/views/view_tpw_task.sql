-- One row for each task and callback, with its present or last attempt.
create or replace view @schema@.view_tpw_task with (security_barrier) as
select t.job_id as pjob_id, t.task_id, coalesce(t.timeout, j.timeout) as command_timeout, t.sql as dynamic_sql_stmt,
       t.description as description_, coalesce(r.start_time, o.start_time) as start_time,
       case when r.attempt is null then o.end_time end as end_time,
       case when r.attempt is null then o.error_message end as error_message,
       @schema@.shown_state(
         t.task_id, r.attempt is not null,
         case when o.is_final and (o.round = j.round or (o.state = 'SUCCEEDED' and t.task_id > 0)) then o.state end,
         j.outcome, j.end_time) as task_state,
       t.step, coalesce(r.attempt, o.attempt, 0)::bigint as attempts,
       case when r.attempt is null then o.error_code end as error_code,
       coalesce(o.rows_affected, case when t.settings is not null then
         (select s.rows_affected from @schema@.sliced_task s where (s.job_id, s.task_id) = (t.job_id, t.task_id)) end)
         as rows_affected,
       @schema@.shown_result(o.result) || case when o.result_cut then jsonb '{"result_cut": true}' else '[]' end as result,
       coalesce(o.result_cut, false) as result_cut, t.after, t.resources,
       coalesce(r.session_pid, o.session_pid) as session_pid, r.progress_done, r.progress_total, o.error_position,
       case when r.attempt is null then o.messages end as messages, t.target
from @schema@.visible_job j
join @schema@.task t on t.job_id = j.job_id
-- LIMIT forces a lookup for each task. The planner takes a job that ANALYZE has not seen for one row, and
-- would join it in quadratic time.
left join lateral (select * from @schema@.outcome a where (a.job_id, a.task_id) = (t.job_id, t.task_id)
                   order by a.attempt desc limit 1) o on true
left join lateral (select * from @schema@.running a
                   where j.outcome is null and (o.state is distinct from 'SUCCEEDED' or t.task_id <= 0)
                     and (a.job_id, a.task_id) = (t.job_id, t.task_id) and a.attempt > coalesce(o.attempt, 0) limit 1) r on true
-- A caller's ORDER BY does not pass the barrier. This one lets a page stop at its last row.
order by t.job_id, t.task_id;
