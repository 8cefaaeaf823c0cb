-- Every grant is made here. It takes away all others, such as those of ALTER DEFAULT PRIVILEGES.
create or replace function @schema@.apply_privileges() returns void
language plpgsql set search_path = pg_catalog, pg_temp set client_min_messages = warning as $$
declare
  home oid := '@schema@'::regnamespace;
  schema_owner oid := (select c.relowner from pg_class c where c.oid = '@schema@.job'::regclass);
  holders text;
  members text;
  admins text;
begin
  -- Two grants at once would each undo the other's.
  lock table @schema@.migration in exclusive mode;
  select concat_ws(', ', 'public', string_agg(distinct a.grantee::regrole::text, ', ')) into holders
  from (select c.relacl from pg_class c where c.relnamespace = home
        union select p.proacl from pg_proc p where p.pronamespace = home
        union select n.nspacl from pg_namespace n where n.oid = home) o (acl), aclexplode(o.acl) a
  where a.grantee not in (0, schema_owner);
  execute format('revoke all on all tables in schema @schema@ from %1$s;
                  revoke all on all sequences in schema @schema@ from %1$s;
                  revoke all on all routines in schema @schema@ from %1$s;
                  revoke all on type @schema@.log_entry, @schema@.reply_row from %1$s;
                  revoke all on schema @schema@ from %1$s', holders);

  select string_agg(distinct r.role_oid::regrole::text, ', '),
         string_agg(distinct r.role_oid::regrole::text, ', ') filter (where m.is_admin and r.role_key = m.role_name)
  into members, admins
  from @schema@.member m join @schema@.role_binding r on r.role_key in (m.role_name, m.run_as)
  where r.role_oid <> schema_owner;

  if members is not null then
    execute format('grant usage on schema @schema@ to %1$s;
                    grant execute on routine %2$s to %1$s;
                    grant select on %3$s, @schema@.tpw_pump_config, @schema@.job_status, @schema@.own_job_status,
                                    @schema@.own_wait_fault, @schema@.job_summary, @schema@.newest_job,
                                    @schema@.task_text, @schema@.task_states to %1$s;
                    grant select on sequence @schema@.bell to %1$s;
                    grant insert (%4$s), select (answer) on @schema@.request to %1$s',
      members, @schema@.routines_in('{api}'),
      (select string_agg(c.oid::regclass::text, ', ') from pg_class c where c.relnamespace = home and c.relname ^@ 'view_tpw_'),
      (select string_agg(quote_ident(a.attname), ', ') from pg_attribute a
       where a.attrelid = '@schema@.request'::regclass and a.attname not in ('caller', 'context', 'answer')));
  end if;
  if admins is not null then
    execute format('grant execute on routine %2$s to %1$s;
                    grant update (number_value, string_value) on @schema@.tpw_pump_config to %1$s',
      admins, @schema@.routines_in('{admin,pump}'));
  end if;
end $$;
