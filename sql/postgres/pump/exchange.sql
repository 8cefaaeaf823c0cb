-- One exchange with the primary: applies what it has decided and returns what it asks to read.
-- src/backend/wire/wire.h describes the request and the rows. No part may wait long for a user's lock.
-- The pump's session has planner settings that keep every plan on an index, however small the tables are at first.
create or replace function @schema@.exchange(term bigint, request jsonb) returns setof @schema@.reply_row
language plpgsql security definer set search_path = pg_catalog, pg_temp set lock_timeout = '20ms' as $$
declare
  primary_id text;
  earliest timestamptz;
  clock timestamptz;
  next_due timestamptz;
  inbox record;
  taken @schema@.inbox[];
  settings_changed boolean := false;
  refused bigint[];
begin
  if request ? 'streaming' then
    perform setval('@schema@.last_stream', (date_part('epoch', clock_timestamp()) * 1000)::bigint);
    -- An old snapshot keeps the entries that were taken, and a look from the start has to pass them all.
    select now() - interval '1 second' into earliest
    where not exists (select from @schema@.inbox i where i.due <= timestamptz 'epoch');
  end if;
  select l.pump_id, (select i.due from @schema@.inbox i where i.due >= coalesce(earliest, '-infinity') order by i.due limit 1)
  into primary_id, next_due from @schema@.lease l where l.single and l.term = exchange.term;
  if primary_id is null then
    raise exception 'term % is over: another pump has taken the lease', term using errcode = 'DP004';
  elsif not request ? 'durable' then
    set local synchronous_commit = off;
  end if;
  if request - '{room,streaming,durable,wakes_waiters,changes,eager_login,eager_jobs,reads}'::text[] <> '{}' then
    perform @schema@.save_request(term, primary_id, request);
    if request ? 'recover' and @schema@.recover(term) then
      return next ('server_crashed', null, null, null, null)::@schema@.reply_row;
    end if;
    if request ? 'target_runs' then
      return query select * from @schema@.save_target_runs(request -> 'target_runs');
    end if;
    select i.due into next_due from @schema@.inbox i order by i.due limit 1;
  end if;

  clock := clock_timestamp();
  if next_due <= clock then
    inbox := @schema@.take_inbox((request ->> 'room')::int, next_due, clock);
    taken := inbox.taken;
    settings_changed := inbox.settings_changed;
    next_due := inbox.next_due;
  end if;
  if request ? 'changes' then
    refused := @schema@.change_jobs(request -> 'changes', taken);
    if refused is not null then
      return query select 'refused', r, null::bigint, null::json, null::text from unnest(refused) r;
    end if;
  end if;
  if taken is not null or refused is not null then
    return query select * from @schema@.job_updates_reply(
      taken, refused, request ->> 'eager_login', case when not settings_changed then (request ->> 'eager_jobs')::int end);
  end if;
  if request ? 'reads' then
    return query select * from @schema@.pages_reply(request -> 'reads');
  end if;
  if settings_changed or request ?| '{recover,probes,alerts_after,read_waits,poll,maintain,expire}' then
    return query select * from @schema@.maintenance_reply(request, settings_changed);
  end if;
  if next_due is not null then
    return next ('next_due', null, (1e6 * extract(epoch from least(greatest(next_due, clock), clock + interval '1 day') - clock))::bigint,
                 null, null)::@schema@.reply_row;
  end if;
  if request ? 'wakes_waiters' then
    perform @schema@.wake_waiters(translate(request ->> 'wakes_waiters', '[]', '{}')::bigint[]);
  end if;
end $$;
