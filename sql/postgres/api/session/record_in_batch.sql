-- Records a pipelined task's success. An error keeps the COMMIT that follows from running.
create or replace procedure @schema@.record_in_batch(
  job bigint, task bigint, attempt int, began timestamptz, rows_affected bigint, result json, result_cut boolean,
  messages text, skip_flush boolean)
language plpgsql as $$
begin
  if not @schema@.record_success(job, task, attempt, began, rows_affected, result, result_cut, messages) then
    raise exception 'the task left its transaction read-only' using errcode = 'DP014';
  elsif skip_flush then
    set local synchronous_commit = off;
  elsif @schema@.wrote_to_other_server() then
    raise exception 'the task needs a start mark, so the pump will send it again by itself' using errcode = 'DP014';
  end if;
  -- The next task's transaction begins before pass_on resets the session.
  reset default_transaction_isolation;
  reset default_transaction_read_only;
  reset default_transaction_deferrable;
end $$;
