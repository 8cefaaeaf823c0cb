-- Stays the same in this database and its physical replicas, and differs in one that was restored from a dump.
create or replace view @schema@.this_origin as
select t.oid || '/' || t.xmin::text as origin from pg_catalog.pg_type t where t.oid = '@schema@.known_role'::pg_catalog.regtype;

-- The keys whose roles have the name and oid that are on record. It is quicker than role_binding, and usually enough.
create or replace view @schema@.settled_role as
select k.role_key, k.role_name, k.role_oid from @schema@.known_role k where pg_catalog.pg_get_userbyid(k.role_oid) = k.role_name;

-- The role that each key stands for now: by its oid where that was recorded, and by its name after a restore.
-- For a role that does not exist, the oid is null and the name is its last.
create or replace view @schema@.role_binding as
select b.role_key, b.role_oid, coalesce(pg_catalog.pg_get_userbyid(b.role_oid), b.role_name) as role_name
from (select k.role_key, k.role_name,
             case when pg_catalog.pg_get_userbyid(k.role_oid) = k.role_name then k.role_oid
                  when k.origin = (select h.origin from @schema@.this_origin h) then
                    (select a.oid from pg_catalog.pg_roles a where a.oid = k.role_oid)
                  when k.role_oid is not null then pg_catalog.to_regrole(pg_catalog.quote_ident(k.role_name))::oid
             end as role_oid
      from @schema@.known_role k) b;

-- What to ask pg_has_role. From PostgreSQL 16 a membership may allow neither SET ROLE nor the use of the role's rights.
create or replace view @schema@.membership_test as
select v.may_set, v.may_set || ', usage' as may_use
from (select case when pg_catalog.current_setting('server_version_num')::int >= 160000 then 'set' else 'member' end) v (may_set);
