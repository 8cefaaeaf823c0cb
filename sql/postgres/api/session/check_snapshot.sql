-- Raises if the task has read a table that its job's snapshot does not show as it was: one on another server, or one that was
-- emptied or rewritten since. pg_class is read as of the snapshot, and pg_relation_filenode as of now.
create or replace function @schema@.check_snapshot() returns void
language plpgsql set search_path = pg_catalog, pg_temp set jit = off as $$
declare
  used record;
begin
  for used in
    select c.oid::regclass as name, c.relkind, c.relfilenode, held.is_read, held.is_written
    from (select k.relation, bool_or(k.mode in ('AccessShareLock', 'RowShareLock')), bool_or(k.mode = 'RowExclusiveLock')
          from pg_locks k where k.pid = pg_backend_pid() and k.locktype = 'relation'
          group by k.relation) held (relation, is_read, is_written)
    join pg_class c on c.oid = held.relation
    where c.relkind in ('r', 'm', 'p', 'f') and c.oid >= 16384
  loop
    if used.is_read and (used.relkind = 'f' or @schema@.is_distributed(used.name)) then
      raise sqlstate 'DP005' using
        message = format('the rows of %s lie outside this database, where the job''s snapshot does not reach', used.name),
        hint = 'Copy them into a local table first, or run the job without a snapshot.';
    -- An earlier step may have emptied the table that the task fills.
    elsif not used.is_written and used.relfilenode <> pg_relation_filenode(used.name) then
      raise sqlstate 'DP005' using
        message = format('%s was emptied or rewritten after the job''s snapshot was taken, so its rows of that moment are gone',
          used.name),
        hint = 'Run the work again as a new job.';
    end if;
  end loop;
end $$;
