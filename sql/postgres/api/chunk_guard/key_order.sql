-- How this database sorts a key. Ranges that were planned at home fit a target only if both say the same.
-- It raises for a type whose order these words would not settle, such as an enum.
create or replace function @schema@.key_order(source regclass, key_names jsonb)
returns text
language plpgsql stable
set search_path = pg_catalog, pg_temp
as $$
declare
  words text := (select case when c.relkind = 'v' then 'a view''s' end from pg_class c where c.oid = source);
  part record;
begin
  for part in
    select a.attname, t.oid::regtype as type, t.typnamespace = 'pg_catalog'::regnamespace
             and (t.typcategory in ('B', 'D', 'I', 'N', 'S', 'T') or t.typname in ('uuid', 'bytea')) as is_plain,
           -- These catalogs have other columns in each version.
           (select case when c.collprovider = 'd' then to_jsonb(d) else to_jsonb(c) end
            from pg_collation c, pg_database d where c.oid = a.attcollation and d.datname = current_database()) as locale
    from jsonb_array_elements_text(key_names) with ordinality k (name, place)
    join pg_attribute a on (a.attrelid, a.attname) = (source, k.name)
    join pg_type t on t.oid = a.atttypid
    order by k.place
  loop
    if not part.is_plain then
      raise sqlstate 'DP005' using
        message = format('%I cannot be the key of chunks on a target, where its type %s may sort in another way', part.attname, part.type),
        hint = 'Choose a key of numbers, text, times or UUIDs.';
    end if;
    words := concat_ws(' ', words, quote_ident(part.attname), part.type, (
      select string_agg(l.value, ' ' order by l.key) from jsonb_each_text(part.locale) l
      where l.key ~ '^(dat|coll)(collate|(icu)?locale|icurules|(coll)?version)$'),
      case when part.locale is not null then getdatabaseencoding() end);
  end loop;
  return words;
end
$$;
