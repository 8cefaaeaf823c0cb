-- Writes how far a sliced task has come, in the slice's own transaction. After the last slice it writes the task's
-- outcome instead, with the rows and messages of them all. `slice` is open_slice's.
create or replace function @schema@.record_slice(
  job bigint, task bigint, attempt int, began timestamptz, rows_affected bigint, result text, result_cut boolean,
  messages text, slice jsonb, max_result_bytes int)
returns boolean language plpgsql security definer
set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  max_message_bytes constant int := 8192;
  done @schema@.sliced_task;
begin
  perform @schema@.check_runs_job(job);
  select * into done from @schema@.sliced_task s where (s.job_id, s.task_id) = (job, task);
  if done.reached is distinct from slice -> 'from' then
    raise serialization_failure using message = 'another session has committed this slice';
  end if;

  -- A procedure or a block counts no rows.
  done.rows_affected := coalesce(done.rows_affected, 0) + coalesce(rows_affected, (slice -> 'keys')::bigint);
  done.start_time := coalesce(done.start_time, began);
  if done.result_cut or octet_length(done.result) + octet_length(result) > max_result_bytes then
    done.result_cut := true;
  else
    done.result_cut := result_cut;
    done.result := case when coalesce(result, '[]') = '[]' then coalesce(done.result, result)
                        when coalesce(done.result, '[]') = '[]' then result
                        else left(done.result, -1) || ',' || substr(result, 2) end;
  end if;
  if messages is not null and coalesce(octet_length(done.messages), 0) < max_message_bytes then
    done.messages := concat_ws(E'\n', done.messages, messages);
  end if;

  if not slice ? 'to' then
    if done.reached is not null then
      delete from @schema@.sliced_task s where (s.job_id, s.task_id) = (job, task);
    end if;
    return @schema@.record_success(job, task, attempt, done.start_time, done.rows_affected, done.result::json,
                                   done.result_cut, done.messages, true);
  end if;
  insert into @schema@.sliced_task as s
  values (job, task, attempt, done.start_time, clock_timestamp(), done.rows_affected,
          coalesce(done.share, 0) + coalesce((slice -> 'share')::float8, 0), done.result_cut, slice -> 'to', done.result,
          done.messages)
  on conflict (job_id, task_id) do update
  set (last_attempt, end_time, rows_affected, share, result_cut, reached, result, messages)
    = (excluded.last_attempt, excluded.end_time, excluded.rows_affected, excluded.share, excluded.result_cut,
       excluded.reached, excluded.result, excluded.messages)
  where s.reached = done.reached;
  if not found then
    raise serialization_failure using message = 'another session has committed this slice';
  end if;
  return true;
end $$;
