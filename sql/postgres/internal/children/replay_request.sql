-- A task that runs again gets back the jobs that it made before, so that their finished work is not repeated. Adding
-- their tasks again only compares them, and starting one resumes it. Says whether the request was such a repeat.
create or replace function @schema@.replay_request(r @schema@.request, out is_repeat boolean, out answer bigint)
language plpgsql as $$
declare
  parent bigint := @schema@.current_pjob();
  parent_task bigint := @schema@.current_task();
  this_attempt int;
  replayed bigint;
  ended_as text;
begin
  is_repeat := false;
  -- A callback runs anew in each round.
  if parent_task <= 0 or r.job_id = parent then
    return;
  end if;
  this_attempt := @schema@.current_attempt();
  if this_attempt = 1 then
    return;
  elsif r.action in ('CREATE', 'SUBMIT', 'PARALLEL') then
    r.job_id := @schema@.adopt_child(r, this_attempt);
    is_repeat := r.job_id is not null;
    answer := r.job_id;
  elsif r.action in ('ADD_TASKS', 'ADD_CALLBACK', 'ALTER', 'START') then
    select c.replayed_tasks into replayed from @schema@.child_job c
    where (c.parent_job_id, c.parent_task_id, c.job_id, c.attempt) = (parent, parent_task, r.job_id, this_attempt);
    is_repeat := replayed is not null;
    if r.action = 'START' and not is_repeat then
      perform @schema@.check_no_repeat(r.caller, this_attempt,
        array(select t.sql from @schema@.task t where t.job_id = (@schema@.find_job(r, false)).job_id and t.task_id > 0));
    end if;
  end if;
  if not is_repeat then
    return;
  end if;

  perform @schema@.check_arguments(r, false);
  -- Held, so that the child cannot end or be resumed between this look and what follows from it.
  ended_as := (@schema@.hold_job(@schema@.find_job(r, true))).outcome;
  if r.action = 'ADD_TASKS' then
    if not @schema@.has_texts(r.job_id, replayed, r.sqls) then
      perform @schema@.refuse_other_tasks(r.job_id);
    end if;
    -- A step with no work has one task.
    answer := replayed + greatest(cardinality(r.sqls), num_nonnulls(r.step));
  elsif r.action in ('CREATE', 'ALTER') and ended_as is distinct from 'RAN_TO_COMPLETION' then
    perform @schema@.alter_job(r);
  elsif r.action in ('START', 'SUBMIT', 'PARALLEL') and ended_as in ('FAULTED_COMPLETION', 'CANCELED') then
    perform @schema@.resume_job(r);
  end if;
  if r.action in ('ADD_TASKS', 'START') then
    update @schema@.child_job c set replayed_tasks = answer
    where (c.parent_job_id, c.parent_task_id, c.job_id) = (parent, parent_task, r.job_id);
  end if;
end $$;
