-- Changes when inspect_catalog may give another answer, and costs far less. Users' objects have oids from 16384.
-- A stamp begins with two oids between which only this schema's routines lie. The new one keeps those of `known`, and skips them.
create or replace function @schema@.catalog_stamp(known text) returns text
language plpgsql stable set search_path = pg_catalog, pg_temp set enable_seqscan = off set enable_bitmapscan = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  own_first constant oid := split_part(known, ' ', 1)::oid;
  own_last constant oid := split_part(known, ' ', 2)::oid;
begin
  return concat_ws(' ', own_first, own_last,
    -- `age` is the quickest way from a transaction id to a number. That of a fixed id keeps the sum the same over time.
    (select sum(age(c.xmin)) - count(*) * age('3'::xid)
     from (select p.xmin from pg_proc p where p.oid >= 16384 and p.oid < own_first
           union all select p.xmin from pg_proc p where p.oid > own_last
           union all select r.xmin from pg_rewrite r where r.oid >= 16384
           union all select p.xmin from pg_policy p where p.oid >= 16384) c),
    (select d.oid from pg_attrdef d order by d.oid desc limit 1),
    (select t.oid from pg_trigger t order by t.oid desc limit 1));
end $$;
