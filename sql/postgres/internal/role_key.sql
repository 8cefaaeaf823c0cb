-- The key of the role that has this name now. A role that has none is given one.
create or replace function @schema@.role_key(role_name name) returns name
language plpgsql as $$
declare
  named oid;
  found_key name;
begin
  perform from @schema@.settled_role r where r.role_key = role_key.role_name and r.role_name = role_key.role_name;
  if found then
    return role_name;
  end if;
  named := quote_ident(role_name)::regrole;
  select min(b.role_key::text) into found_key from @schema@.role_binding b where b.role_oid = named;
  if found_key is not null then
    return found_key;
  end if;
  -- The name serves only if no other transaction can have taken it. Waiting for one would hold up the caller.
  if current_setting('transaction_isolation') = 'read committed'
     and pg_try_advisory_xact_lock('@schema@.known_role'::regclass::oid::int, hashtext(role_name)) then
    select role_key.role_name into found_key
    where not exists (select from @schema@.known_role k where k.role_key = role_key.role_name);
  end if;
  insert into @schema@.known_role
  select coalesce(found_key, gen_random_uuid()::text::name), role_key.role_name, named, h.origin from @schema@.this_origin h
  returning known_role.role_key into found_key;
  return found_key;
end $$;
