-- Wakes, as this transaction commits, the waiters of these jobs, which the exchange ends or whose waits it fails.
-- With no list it wakes them all, which is how a new primary comes by its locks.
--
-- Jobs fall into 63 buckets. Each has a pair of advisory locks, and a bit of the sequence `bell` that says which of
-- the two the primary holds. Waiters sleep on that one; the primary takes the other and lets go of it. If a slow
-- waiter still has the other, the bucket's waiters are left to their polling.
create or replace function @schema@.wake_waiters(jobs bigint[] default null) returns void
language plpgsql as $$
declare
  lock_class constant int := '@schema@.bell'::regclass::oid::int;
  bits bigint := coalesce(pg_sequence_last_value('@schema@.bell'), 0);
  job bigint;
  rung int[] := array[]::int[];
  own_keys int[];
  bucket int;
  key int;
begin
  if jobs is null then
    jobs := array(select generate_series(0, 62));
    own_keys := array(select k.objid::int from pg_locks k
                      where k.pid = pg_backend_pid() and k.locktype = 'advisory' and k.classid::int = lock_class);
  end if;
  foreach job in array jobs loop
    bucket := job % 63;
    continue when bucket = any (rung);
    rung := rung || bucket;
    key := 2 * bucket + (bits >> bucket & 1);
    -- None of this is undone by a rollback. It is one expression, so that no cancel can leave half of it done.
    bits := case
      when not pg_try_advisory_lock(lock_class, key # 1) then bits
      -- The session's lock becomes the transaction's.
      when case when coalesce(key = any (own_keys), true) and pg_try_advisory_xact_lock(lock_class, key)
                then pg_advisory_unlock(lock_class, key) else false end is not null
      then setval('@schema@.bell', bits # (1::bigint << bucket)) end;
  end loop;
end $$;
