-- Adds a task for each range of a table's key. {chunk} in the statement becomes the range's condition.
-- `key` is text ('a, b') or an array of names. Each task gets a guard, with which it checks that it kept to its range.
-- With no size given, the tasks of a statement that may write commit their ranges in slices. See slices/open_slice.sql.
create or replace function @schema@.add_chunks(
  pjob_id bigint, source regclass, sql text, chunks bigint default null, chunk_rows bigint default null,
  key anycompatible default null::text, filter text default null, alias text default null,
  timeout double precision default null, description text default null, step text default null,
  after text[] default null, retries bigint default null, resources text[] default null, settings jsonb default null,
  check_rows boolean default true, target text default null)
returns bigint
language plpgsql
as $$
declare
  template text := @schema@.sql_template(sql, array['{chunk}']);
  condition text := @schema@.bracketed(filter, 'the filter');
  is_sized constant boolean := chunks is not null or chunk_rows is not null;
  is_sliced boolean;
  relation text;
  names text[];
  columns text[];
  key_columns jsonb;
  bounds jsonb;
  total_rows float8;
  carried jsonb;
  guard jsonb;
  sqls text[];
  guards jsonb[];
begin
  if not exists (select from pg_class where oid = source and relkind in ('r', 'p', 'v', 'm', 'f')) then
    raise wrong_object_type using message = format('the source %L is not a table or view', source);
  elsif exists (select from pg_class where oid = source and relpersistence = 't') then
    raise wrong_object_type using
      message = format('the source %s is temporary, so the tasks'' sessions cannot see it', source),
      hint = 'Use an unlogged table.';
  elsif chunks is not null and chunk_rows is not null then
    raise invalid_parameter_value using message = 'give chunks or chunk_rows, not both';
  elsif chunks not between 1 and @limit(chunks)@ or chunk_rows < 1 then
    raise invalid_parameter_value using message = 'chunks must be from 1 to @limit(chunks)@, and chunk_rows at least 1';
  elsif not is_sized then
    chunks := 16;
    chunk_rows := 100000;
  end if;

  alias := (
    select case when count(*) = 1 then @schema@.quoted_name(min(t.word)) else @schema@.quoted_name(alias) end
    from @schema@.sql_tokens(nullif(alias, '')) t having count(*) > 0);
  names := @schema@.key_names(source, key::text);
  key_columns := (
    -- A target's table may lack the primary key.
    select jsonb_agg(@schema@.key_column(source, n.name, alias)
                     || case when target is null then jsonb '{}' else '{"nullable": true}' end order by n.place)
    from unnest(names) with ordinality n (name, place));
  relation := concat_ws(' ', @schema@.full_name(source), alias);
  columns := array(select c ->> 'reference' from jsonb_array_elements(key_columns) c);
  carried := @schema@.loop_settings(concat_ws(' ', sql, filter));
  perform @schema@.check_tasks_see_rows(source, carried, settings);
  if check_rows is not false then
    perform @schema@.check_chunk_binds(sql);
    guard := @schema@.chunk_guard(source, names, not key_columns @> '[{"nullable": true}]', alias, sql, settings, target is not null);
  end if;

  -- A slice commits with its row of sliced_task, which a target lacks.
  is_sliced := not is_sized and target is null and @schema@.suits_slices(source, relation, columns, sql, check_rows is not false);
  -- Slices keep the transactions short, so a larger table needs no more tasks.
  select * into bounds, total_rows from @schema@.chunk_bounds(source, relation, names, columns, condition,
    coalesce(chunks, 1), chunk_rows, case when is_sized then @limit(chunks)@ when is_sliced then 256 else 10000 end);
  if is_sliced then
    guard := coalesce(guard, '{}') || jsonb_build_object('slices', jsonb_build_object(
      'relation', relation, 'alias', alias, 'key', key_columns, 'filter', condition,
      'rows', ceil(total_rows / (jsonb_array_length(bounds) + 1))));
  end if;
  guard := guard || jsonb_build_object('loop', hashtextextended(sql, source::oid::bigint));

  select array_agg(format(template, coalesce('(' || shown || ' and ' || condition || ')', shown)) order by n),
    array_agg(guard || jsonb_build_object('range', range)
      || case when is_sliced then jsonb_strip_nulls(jsonb_build_object('low', low, 'high', high)) else '{}' end order by n)
  into sqls, guards
  from generate_series(0, jsonb_array_length(bounds)) n,
    lateral (select case when n > 0 then bounds -> (n - 1) end, bounds -> n) limits (low, high),
    @schema@.range_predicate(key_columns, low, high) range,
    concat(case when is_sliced then '/*in slices*/' end, range) shown;
  return @schema@.add_loop_tasks(
    pjob_id, sqls, carried, guards, timeout, description, step, after, retries, resources, settings, target);
end
$$;
