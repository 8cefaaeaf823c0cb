-- What a chunk's task needs to check that it kept to its range, but for the range itself:
--   source       the table or view, by its full name
--   table        the table that stores its rows; missing if no row can be traced to one
--   rows         a FROM item for that table that has the system columns, and the key under the names that a range uses
--   key          the key's names
--   primary      whether the key lies within the primary key
--   distributed  present if Citus stores the rows
--   planner      the role that planned, unless the tasks are given one
--   stand_in     the alias, if the statement seems to put the ranges on another table
--   order        key_order's answer, for tasks on a target
create or replace function @schema@.chunk_guard(
  source regclass, key_names text[], key_is_primary boolean, alias text, sql text, settings jsonb, is_for_target boolean)
returns jsonb
language plpgsql
as $$
declare
  is_distributed constant boolean := not is_for_target and @schema@.is_distributed(source);
  stored regclass;
  stored_rows text;
begin
  if exists (select from pg_class where oid = source and relkind = 'v') then
    -- A target's view may read other tables.
    select * into stored, stored_rows from @schema@.rows_behind_view(source, key_names, alias) where not is_for_target;
  elsif not is_distributed and has_column_privilege(source, 'xmin', 'select') then
    stored := source;
    stored_rows := concat_ws(' ', @schema@.full_name(source), alias);
  end if;
  return jsonb_strip_nulls(jsonb_build_object(
    'source', @schema@.full_name(source),
    'table', @schema@.full_name(stored),
    'rows', stored_rows,
    'key', key_names,
    'distributed', nullif(is_distributed, false),
    'order', case when is_for_target then @schema@.key_order(source, to_jsonb(key_names)) end,
    'primary', key_is_primary,
    'planner', case when settings -> 'role' is null then current_user end,
    'stand_in', case when not exists (
        select from @schema@.sql_tokens(sql) t, pg_class c where c.oid = source and c.relname = t.word)
      then jsonb_build_object('alias', alias) end));
end
$$;
