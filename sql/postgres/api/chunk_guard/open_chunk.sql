-- The pump calls this in a chunk's transaction, before its statement. It notes what check_chunk will compare.
-- The cursors only keep a snapshot: they read nothing until check_chunk fetches from them.
create or replace function @schema@.open_chunk(guard jsonb)
returns void
language plpgsql
as $$
declare
  own_order constant text := case when guard ? 'order' then @schema@.key_order((guard ->> 'source')::regclass, guard -> 'key') end;
begin
  if own_order is distinct from guard ->> 'order' then
    raise sqlstate 'DP005' using
      message = format('the key of %s sorts in another way on this target, so its chunks could overlap', guard ->> 'source'),
      detail = format('At home it is %s, and here %s.', guard ->> 'order', coalesce(own_order, 'missing')),
      hint = 'Choose a key that is alike in both databases.';
  end if;
  if guard ->> 'planner' <> session_user then
    perform @schema@.check_same_reader((guard ->> 'source')::regclass, guard ->> 'planner');
  end if;
  if guard ? 'table' then
    perform set_config('dbparallel.chunk_counts', @schema@.write_counts((guard ->> 'table')::regclass)::text, true);
    execute format($cursors$
      declare dbparallel_touched_count no scroll cursor for select @schema@.count_rows(%1$L, %2$L, 'xmax <> 0');
      declare dbparallel_inside_chunk no scroll cursor for select * from @schema@.touched_versions(%1$L, %2$L);
      declare dbparallel_outside_chunk no scroll cursor for select * from @schema@.touched_versions(%1$L, %3$L)
      $cursors$, guard ->> 'rows', guard ->> 'range', (guard ->> 'range') || ' is not true');
  end if;
end
$$;
