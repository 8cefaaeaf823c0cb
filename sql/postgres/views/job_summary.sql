-- Where a search has to look: a row for each digest of archived jobs, and one for each other job.
-- A row may claim more than its jobs have, but never less, so the search checks the jobs themselves.
create or replace view @schema@.job_summary with (security_barrier) as
select s.block, b.role_name as owner, s.outcome,
       s.first_id, s.last_id, s.first_time, s.last_time, s.first_parent, s.last_parent, s.labels, s.pjob_state, s.closed_time
from (select d.block, d.owner, d.outcome, d.first_id, d.last_id, d.first_time, d.last_time, d.first_parent, d.last_parent,
             d.labels, text 'ARCHIVED' as pjob_state, d.last_closed as closed_time
      from @schema@.job_digest d
      union all
      select e.block, e.owner, e.outcome, e.job_id, e.job_id, e.job_time, e.job_time, e.parent_job_id, e.parent_job_id,
             e.labels, e.state, e.closed_time
      from @schema@.job_extract e where not e.archived) s
-- A subquery for each row would raise the plan's cost to where the server compiles it.
left join @schema@.role_binding b on b.role_key = s.owner
where exists (select from @schema@.caller_as_admin) or s.owner in (select v.owner from @schema@.visible_owner v);

-- Where a search begins.
create or replace view @schema@.newest_job as
select coalesce(max(j.job_id), 0) as job_id from @schema@.job j;
