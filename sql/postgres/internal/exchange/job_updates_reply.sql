-- The rows of the jobs that the inbox or a refusal names, with their new tasks. A small job that has never run comes
-- with its tasks in full, and becomes RUNNING here if the pump has asked for that: each saves an exchange.
create or replace function @schema@.job_updates_reply(taken @schema@.inbox[], refused bigint[], eager_login text, eager_jobs int)
returns setof @schema@.reply_row language plpgsql as $$
declare
  job record;
  last_owner name;
  owner record;
  task @schema@.reply_row;
  callbacks bigint[];
  is_small boolean;
  is_free boolean;
  bytes bigint;
  added int8range;
begin
  for job in
    select j.job_id, j.owner, j.state, j.revision, j.round, j.degree, j.priority, j.stop_on_fail, j.cancel_requested,
           j.gate, j.timeout, j.retries, j.context || j.settings as settings, j.start_time, j.end_time,
           j.parent_job_id, case when j.round = 0 then j.caller_pid end as caller,
           j.scheduled_time < now() - interval '1 second' as is_overdue,
           j.outcome is null and j.round = n.started_round as whole, n.added,
           case when num_nonnulls(j.replacements, j.schedule_id, j.max_failures, j.deadline, j.snapshot, j.duty_cycle) > 0 then
             @schema@.rare_options(j.job_id, j.replacements, j.schedule_id, j.max_failures, j.deadline, j.snapshot, j.duty_cycle) end as rare,
           -- A task that rules out a small job comes without its text, which may be huge.
           array(select row('task', t.job_id, t.task_id, @schema@.task_detail(t.timeout, t.retries, t.resources, t.settings, null),
                            case when octet_length(t.sql) <= 8192 and t.task_id <= 64 and t.step is null and t.after is null
                                      and t.target is null
                                 then t.sql end)::@schema@.reply_row
                 from @schema@.task t where t.job_id = j.job_id
                   and t.task_id <= case when j.start_time is null then 65 else 0 end order by t.task_id) as head
    from (select e.job_id, max(e.round) as started_round,
                 range_agg(int8range(e.first_task, e.last_task + 1)) filter (where e.kind = 'ADD') as added
          from (select i.job_id, i.round, i.kind, i.first_task, i.last_task from unnest(taken) i
                union all select r, null, null, null, null from unnest(refused) r) e
          group by e.job_id order by e.job_id) n
    join @schema@.job j on j.job_id = n.job_id
  loop
    if job.owner is distinct from last_owner then
      last_owner := job.owner;
      owner := @schema@.owner_reply(job.owner);
      return next ('owner', null, null, to_json(owner), null)::@schema@.reply_row;
    end if;

    -- The pump needs seconds to miss a caller, and may not keep its term for that long.
    if job.caller is not null and job.is_overdue then
      job.caller := coalesce((select a.pid from pg_stat_get_activity(job.caller) a), -1);
    end if;

    callbacks := null;
    bytes := 0;
    is_free := true;
    foreach task in array job.head loop
      if task.number <= 0 then
        callbacks := callbacks || task.number;
      else
        bytes := bytes + octet_length(task.body);
        is_free := is_free and task.detail ->> 'resources' is null;
      end if;
    end loop;
    is_small := job.whole and job.start_time is null and (bytes <= 8192) is true;
    if is_small and is_free and eager_jobs > 0 and owner.login = eager_login and owner.refusal is null
       and job.gate is null and job.rare is null and job.degree is distinct from 0 then
      eager_jobs := eager_jobs - 1;
      job.state := coalesce(@schema@.run_at_once(job.job_id, job.revision), job.state);
    end if;

    return next ('job', job.job_id, null, json_build_object(
      'state', job.state, 'whole', job.whole, 'revision', job.revision, 'round', job.round, 'degree', job.degree,
      'priority', job.priority, 'stop_on_fail', job.stop_on_fail, 'cancel_requested', job.cancel_requested,
      'tasks_ended', job.end_time is not null, 'callbacks', callbacks, 'timeout', job.timeout,
      'retries', job.retries, 'settings', job.settings, 'parent', job.parent_job_id, 'caller', job.caller,
      'overdue', job.is_overdue, 'rare', job.rare), job.gate)::@schema@.reply_row;
    if is_small then
      foreach task in array job.head loop
        continue when task.number <= 0;
        return next task;
      end loop;
    elsif job.whole then
      return query select * from @schema@.task_ranges_reply(job.job_id, job.round, 1, 9223372036854775807, job.start_time is not null);
    elsif job.added is not null then
      foreach added in array array(select unnest(job.added)) loop
        return query select * from @schema@.task_ranges_reply(job.job_id, job.round, lower(added), upper(added) - 1, false);
      end loop;
    end if;
  end loop;
end $$;
