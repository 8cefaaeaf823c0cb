-- Raises if a chunk's task has written to its source where check_chunk cannot see which rows it wrote.
create or replace function @schema@.check_writes_are_traced(guard jsonb)
returns void
language plpgsql
as $$
declare
  behind constant regclass[] := @schema@.backing_tables((guard ->> 'source')::regclass);
  untraced constant oid[] := array(
    select c.oid from pg_class c
    where c.oid = any (behind) and (c.relkind = 'f' or not guard ? 'table' or @schema@.is_distributed(c.oid)));
begin
  if untraced = '{}' then
    return;
  elsif exists (select from pg_locks k
                where k.pid = pg_backend_pid() and k.relation = any (untraced) and k.mode = 'RowExclusiveLock') then
    raise sqlstate 'DP005' using
      message = format('the task wrote to %s, where dbParallel cannot see whether rows left their chunk, so it is undone',
        guard ->> 'source'),
      hint = 'Give as the source a local table that you may read whole. '
        'Or pass check_rows => false, if you know that no row moves.';
  end if;
end
$$;
