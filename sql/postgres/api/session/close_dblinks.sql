-- Closes the session's dblink connections, which even DISCARD ALL leaves open. Says whether dblink is installed.
-- It raises if a routine may have opened one that this login cannot close, and the pump then ends the session.
create or replace function @schema@.close_dblinks() returns boolean
language plpgsql as $$
declare
  home pg_catalog.regnamespace := (select e.extnamespace from pg_catalog.pg_extension e
                                   where e.extname operator(pg_catalog.=) 'dblink');
begin
  if home is null then
    return false;
  end if;
  begin
    execute pg_catalog.format('select %1$s.dblink_disconnect(n) from pg_catalog.unnest(%1$s.dblink_get_connections()) n', home);
    -- No list has the unnamed one.
    execute pg_catalog.format('select %s.dblink_disconnect()', home);
  exception when connection_does_not_exist then
    null;
  when insufficient_privilege then
    if exists (select from pg_catalog.pg_proc p
               where p.oid >= 16384 and p.pronamespace <> '@schema@'::pg_catalog.regnamespace and p.probin is null
                 and pg_catalog.strpos(pg_catalog.lower(p.prosrc), 'dblink_connect') > 0) then
      raise;
    end if;
  end;
  return true;
end $$;
