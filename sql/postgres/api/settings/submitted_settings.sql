-- The caller's custom settings that row policies may read, or null if the database has no policy. Without them a
-- task would silently see other rows than its submitter. The session keeps the names until a policy or routine changes.
create or replace function @schema@.submitted_settings()
returns jsonb
language plpgsql
as $$
declare
  fingerprint text;
  known text[];
begin
  perform from pg_catalog.pg_policy limit 1;
  if not found then
    return null;
  end if;
  select pg_catalog.sum(pg_catalog.hashtext(version)) into fingerprint
  from (select xmin::text || ctid::text from pg_catalog.pg_policy
        union all select xmin::text || ctid::text from pg_catalog.pg_proc where oid >= 16384
        union all select xmin::text || ctid::text from pg_catalog.pg_rewrite where oid >= 16384) code (version);
  known := nullif(pg_catalog.current_setting('dbparallel_cache.setting_names', true), '')::text[];
  if known[1] is distinct from fingerprint then
    known := fingerprint || @schema@.mentioned_settings(null, false);
    perform pg_catalog.set_config('dbparallel_cache.setting_names', known::text, false);
  end if;
  return @schema@.setting_values(known[2:]);
end
$$;

alter view @schema@.request alter session_settings set default @schema@.submitted_settings();
