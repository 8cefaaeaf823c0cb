-- Which fast ways nothing in this database could tell from the plain way. It reads all code that a task may reach,
-- since a task's text does not show which. If the stamp is still `known_stamp`, the other columns are null.
create or replace function @schema@.inspect_catalog(
  known_stamp text, out stamp text, out allows_batches boolean, out allows_skipping_flush boolean,
  out has_deferred_triggers boolean, out ignores_statement boolean, out has_dblink boolean)
language plpgsql stable set search_path = pg_catalog, pg_temp set jit = off as $$
declare
  -- In stored expressions a function appears by its oid.
  sees_statement text := format(
    'current_query|statement_timestamp|pg_context|pg_stat_activity.*(=\s*pg_backend_pid|pg_backend_pid\(\)\s*=)'
    '|pg_stat_get_activity\s*\(\s*pg_backend_pid|:funcid (%s|%s) ',
    'current_query'::regproc::oid, 'statement_timestamp'::regproc::oid);
  needs_flush text := format('notify|synchronous_commit|:funcid %s ', 'pg_notify'::regproc::oid);
begin
  if known_stamp <> '' and @schema@.catalog_stamp(known_stamp) = known_stamp then
    stamp := known_stamp;
    return;
  end if;
  select @schema@.catalog_stamp(min(r.oid) || ' ' || max(r.oid)) into stamp
  from (select p.oid, p.pronamespace, count(*) filter (where p.pronamespace <> '@schema@'::regnamespace) over (order by p.oid) as run
        from pg_proc p where p.oid >= 16384) r
  where r.pronamespace = '@schema@'::regnamespace group by r.run order by count(*) desc limit 1;
  select coalesce(not bool_or(c.code ~* sees_statement), true), coalesce(not bool_or(c.code ~* needs_flush), true)
  into ignores_statement, allows_skipping_flush
  from (select concat(p.prosrc, p.prosqlbody, p.proargdefaults, p.proconfig) from pg_proc p
        where p.oid >= 16384 and p.pronamespace <> '@schema@'::regnamespace
        union all select r.ev_action::text from pg_rewrite r join pg_class v on v.oid = r.ev_class
                  where r.oid >= 16384 and v.relnamespace <> '@schema@'::regnamespace
        union all select concat(p.polqual, p.polwithcheck) from pg_policy p
        union all select d.adbin::text from pg_attrdef d
        union all select t.typdefaultbin::text from pg_type t where t.oid >= 16384 and t.typtype = 'd'
        union all select t.tgqual::text from pg_trigger t) c (code);

  -- A rule's query sends rows to the client, but neither from a procedure nor in a pipeline.
  allows_batches := not exists (select from pg_rewrite r
                                where r.oid >= 16384 and r.ev_type <> '1' and r.ev_action::text like '%:commandType 1 %');
  -- A compiled trigger has no source that would show whether it reads the statement, as audit triggers do.
  ignores_statement := ignores_statement
    and not exists (select from pg_trigger t join pg_proc p on p.oid = t.tgfoid join pg_language l on l.oid = p.prolang
                    where l.lanname = 'c');
  -- A commit that a crash takes back is run again, which is right only if nothing outside has seen it.
  allows_skipping_flush := allows_skipping_flush
    and not exists (select from pg_extension e where e.extname in ('dblink', 'http', 'pg_background', 'adminpack', 'citus')
                                                  or e.extname ^@ 'aws_')
    and not exists (select from pg_language l where l.lanispl and not l.lanpltrusted);
  has_dblink := exists (select from pg_extension e where e.extname = 'dblink');
  has_deferred_triggers := exists (select from pg_trigger t where t.tgdeferrable and not t.tgisinternal);
end $$;
