-- Resets the session after a batch that may have stopped anywhere, and says how many of its tasks have committed.
create or replace function @schema@.end_batch(jobs bigint[], tasks bigint[], attempts int[], has_dblink boolean) returns int
language plpgsql as $$
begin
  set session authorization default;
  if @schema@.reset_session() and has_dblink then
    perform @schema@.close_dblinks();
  end if;
  return @schema@.committed_of_batch(jobs, tasks, attempts);
end $$;
