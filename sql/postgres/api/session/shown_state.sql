-- A task's state for the views. `ended_as` is that of its final outcome, if the job has not been resumed past it.
create or replace function @schema@.shown_state(
  task bigint, is_running boolean, ended_as text, job_outcome text, tasks_ended timestamptz) returns text
language sql immutable
return case when is_running then 'RUNNING'
            when ended_as is not null then ended_as
            when job_outcome in ('CANCELED', 'EXPIRED') then 'CANCELED'
            when job_outcome is not null or (tasks_ended is not null and task > 0) then 'SKIPPED'
            else 'PENDING' end;
