-- Why no batch may run: -1 if the session is out of date, -2 if the catalog has changed, and otherwise 0.
-- An empty stamp skips its check.
create or replace function @schema@.batch_obstacle(known_session text, known_catalog text) returns int
language plpgsql stable as $$
begin
  return case when known_session <> '' and @schema@.session_stamp() <> known_session then -1
              when known_catalog <> '' and @schema@.catalog_stamp(known_catalog) <> known_catalog then -2 else 0 end;
end $$;
