-- The login for an owner's tasks, and why they may not run, if so.
-- The login carries its oid, so that no session of a role that once had the name is taken for this one's.
create or replace function @schema@.owner_reply(owner name, out login text, out refusal text)
language plpgsql stable as $$
declare
  granted @schema@.member;
  own record;
  runner record;
begin
  select * into granted from @schema@.member m where m.role_name = owner;
  select r.role_name, r.role_oid into own from @schema@.settled_role r where r.role_key = owner;
  if not found then
    select b.role_name, b.role_oid into own from @schema@.role_binding b where b.role_key = owner;
  end if;
  runner := own;
  if granted.run_as is not null then
    select b.role_name, b.role_oid into runner from @schema@.role_binding b where b.role_key = granted.run_as;
  end if;
  login := format('%s (oid %s)', runner.role_name, coalesce(runner.role_oid, 0));
  perform from pg_roles r where r.oid = runner.role_oid and r.rolcanlogin;
  if own.role_oid is null then
    refusal := format('role %I, which owns this job, has been dropped. Submit the work again as another role.',
                      coalesce(own.role_name, owner));
  elsif granted.role_name is null and not @schema@.may_submit(owner) then
    refusal := format('the grant of role %1$I has been revoked. Run "dbparallel grant %1$I", then resume the job.',
                      own.role_name);
  elsif not has_schema_privilege(own.role_oid, '@schema@'::regnamespace, 'usage') then
    refusal := format('role %I has lost its privileges on the schema. Run "dbparallel install", then resume the job.',
                      own.role_name);
  elsif not found then
    refusal := format('role %I cannot log in. Give it LOGIN, or run "dbparallel grant %I --run-as LOGIN", then resume the job.',
                      runner.role_name, own.role_name);
  end if;
end $$;
