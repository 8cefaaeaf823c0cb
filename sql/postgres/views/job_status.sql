-- What a wait needs to know of a job, with no counting.
create or replace view @schema@.job_status with (security_barrier) as
select j.job_id, j.state, j.outcome, j.scheduled_time is not null as is_started,
       j.held_by is not distinct from pg_catalog.pg_current_xact_id_if_assigned() as held_by_caller, j.note
from @schema@.visible_job j;

-- The same for the caller's own jobs, which is much quicker to start.
create or replace view @schema@.own_job_status with (security_barrier) as
select j.job_id, j.state, j.outcome, j.scheduled_time is not null as is_started,
       j.held_by is not distinct from pg_catalog.pg_current_xact_id_if_assigned() as held_by_caller, j.note
from @schema@.job j where j.owner = current_user and pg_catalog.pg_get_userbyid(j.owner_oid) = j.owner;
