-- Does what a public call asks, with the schema owner's rights, for the caller that the request view recorded.
-- Its plans are cached while the tables are small, so they must not rest on their size.
create or replace function @schema@.handle_request() returns trigger
language plpgsql security definer
set search_path = pg_catalog, pg_temp set enable_seqscan = off set enable_bitmapscan = off set jit = off
set plan_cache_mode = force_generic_plan as $$
declare
  in_task boolean := current_setting('dbparallel.task', true) <> '';
  caller_oid oid := to_regrole(quote_ident(new.caller));
  replay record;
begin
  -- One look serves the usual caller, who has its first name and a grant of its own.
  perform from @schema@.settled_role r
  where r.role_key = new.caller and r.role_name = new.caller
    and exists (select from @schema@.member m where m.role_name = new.caller);
  if not found then
    new.caller := @schema@.role_key(new.caller);
    perform @schema@.check_member(new.caller);
  end if;
  if new.session_settings <> '{}' then
    new.context := @schema@.checked_settings(new.session_settings) || new.context;
  end if;
  if in_task then
    replay := @schema@.replay_request(new);
    if replay.is_repeat then
      new.answer := replay.answer;
      return new;
    end if;
  end if;
  if new.action in ('SUBMIT', 'PARALLEL') then
    new.answer := @schema@.submit_job(new, caller_oid);
    if in_task then
      perform @schema@.note_child(new);
    end if;
    new.sqls := null;
    return new;
  end if;
  perform @schema@.check_arguments(new, new.action in ('ADD_TASKS', 'ADD_CALLBACK', 'REPLACE_TASK', 'SCHEDULE'));
  case new.action
    when 'CREATE' then
      new.answer := @schema@.create_job(new, caller_oid);
      if in_task then
        perform @schema@.note_child(new);
      end if;
    when 'ADD_TASKS' then new.answer := @schema@.append_tasks(new);
    when 'ADD_CALLBACK' then perform @schema@.set_callback(new);
    when 'START' then perform @schema@.start_job(new);
    when 'CANCEL', 'TRY_CANCEL' then new.answer := @schema@.cancel_job(new)::int;
    when 'ALTER', 'UNPAUSE' then perform @schema@.alter_job(new);
    when 'RESUME' then new.answer := @schema@.resume_job(new);
    when 'SET_RESOURCE' then perform @schema@.declare_resource(new);
    when 'SCHEDULE' then perform @schema@.save_schedule(new);
    when 'UNSCHEDULE', 'FIRE_SCHEDULE', 'PAUSE_SCHEDULE', 'UNPAUSE_SCHEDULE' then new.answer := @schema@.steer_schedule(new);
    when 'REPLACE_TASK' then perform @schema@.rewrite_task(new);
  end case;
  -- The row is copied once more on its way out.
  new.sqls := null;
  new.chunk_guards := null;
  return new;
end $$;

create or replace trigger handle_request instead of insert on @schema@.request
for each row execute function @schema@.handle_request();
