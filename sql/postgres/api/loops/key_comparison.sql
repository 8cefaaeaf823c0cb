-- Compares a key column with a literal, in the order that puts NULL after all values. Null if no row can satisfy it.
-- ">" and ">=" with a value leave out the rows where the column is NULL.
create or replace function @schema@.key_comparison(key_column jsonb, sign text, literal text)
returns text
-- A function in SQL would be planned anew in each transaction.
language plpgsql immutable
set search_path = pg_catalog, pg_temp
as $$
begin
  return case
    when literal <> 'NULL' then concat_ws(' ', key_column ->> 'reference',
      coalesce('operator(' || (key_column ->> 'operator_schema') || '.' || sign || ')', sign), literal)
    when sign in ('=', '>=') then key_column ->> 'is_null'
    when sign = '<' then key_column ->> 'is_not_null'
  end;
end
$$;
