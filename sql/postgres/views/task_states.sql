-- For a search of a large job by state. It reads each table once, where view_tpw_task makes a lookup for each task.
-- A union rather than joins, which a planner that takes the job for small would make quadratic.
create or replace view @schema@.task_states with (security_barrier) as
select j.job_id as pjob_id, t.task_id,
       @schema@.shown_state(t.task_id, t.running > t.ended and j.outcome is null, t.ended_as, j.outcome, j.end_time) as task_state
from @schema@.visible_job j, lateral (
  select a.task_id, max(a.ended) as ended, max(a.running) as running, max(a.ended_as) as ended_as
  from (select k.task_id, 0, 0, null from @schema@.task k where k.job_id = j.job_id
        union all
        select o.task_id, o.attempt, 0,
               case when o.is_final and (o.round = j.round or (o.state = 'SUCCEEDED' and o.task_id > 0)) then o.state end
        from @schema@.outcome o where o.job_id = j.job_id
        union all
        select r.task_id, 0, r.attempt, null from @schema@.running r where r.job_id = j.job_id) a (task_id, ended, running, ended_as)
  group by a.task_id) t;
