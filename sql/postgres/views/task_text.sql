-- For a search in a job's tasks. In view_tpw_task it would pay for each task's outcome before testing its text.
create or replace view @schema@.task_text with (security_barrier) as
select j.job_id as pjob_id, t.task_id, t.sql as dynamic_sql_stmt, t.description as description_, t.step, t.target
-- ORDER BY keeps the job first. A planner that takes it for small might look it up again for each task.
from @schema@.visible_job j, lateral (select * from @schema@.task a where a.job_id = j.job_id order by a.task_id) t;
