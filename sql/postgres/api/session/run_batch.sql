-- Runs quick tasks in turn, each in a transaction with its outcome, and says how many committed and how long they took.
-- If batch_obstacle has an answer below 0, it runs none and says that. After an error, the pump sends the same parsed call
-- with no texts, which does what end_batch does.
-- The pump calls it as the tasks' own login. A label is the value of dbparallel.task.
create or replace procedure @schema@.run_batch(
  jobs bigint[], tasks bigint[], attempts int[], labels text[], sqls text[], isolation_levels text[],
  returns_rows boolean[], counts_rows boolean[], setting_names text[], setting_values text[],
  known_session text, known_catalog text,
  skip_flush boolean, has_deferred_triggers boolean, has_dblink boolean, reaches_other_servers boolean,
  budget interval, quick interval, max_result_bytes int, inout committed int, inout microseconds bigint)
language plpgsql as $$
-- The linter cannot know a query's columns.
-- @plpgsql_check_options: other_warnings = off
declare
  start timestamptz;
  deadline timestamptz;
  login name := session_user;
  settings_to_set int[];
  needs_set_up boolean;
  setting int;
  began timestamptz;
  query refcursor := 'dbparallel_rows'::refcursor;
  next_row text;
  fetched int;
  one record;
  encoded json;
begin
  if pg_catalog.cardinality(sqls) = 0 then
    committed := @schema@.end_batch(jobs, tasks, attempts, has_dblink);
    return;
  end if;
  committed := @schema@.batch_obstacle(known_session, known_catalog);
  if committed < 0 then
    return;
  end if;
  settings_to_set := @schema@.settings_to_set(setting_names, setting_values);
  needs_set_up := settings_to_set <> '{}' or isolation_levels <> '{}';
  skip_flush := skip_flush and @schema@.may_skip_flush();
  start := pg_catalog.clock_timestamp();
  deadline := start + budget;
  -- From this message on the pump knows by when the last task will have started.
  if pg_catalog.cardinality(sqls) > 1 then
    raise info using errcode = 'DP003';
  end if;

  -- PL/pgSQL prepares each expression anew in each transaction, so this loop has as few as it can.
  for i in 1 .. pg_catalog.cardinality(sqls) loop
    declare
      affected bigint;
      kept json[];
      bytes bigint;
      result json;
      is_cut boolean;
    begin
      if needs_set_up then
        if isolation_levels[i] <> '' then
          -- This transaction has a snapshot, so only the next one can have that level.
          perform pg_catalog.set_config('default_transaction_isolation', isolation_levels[i], false);
          commit;
          reset default_transaction_isolation;
        end if;
        foreach setting in array settings_to_set loop
          -- An expression costs less than PERFORM.
          continue when pg_catalog.set_config(setting_names[setting], setting_values[setting], true) is not null;
        end loop;
      end if;
      began := case when pg_catalog.set_config('dbparallel.task', labels[i], true) is not null then pg_catalog.clock_timestamp() end;

      -- The clock may step back.
      if began not between start and deadline then
        committed := i - 1;
        if committed > 0 then
          return;
        end if;
      end if;
      if returns_rows[i] then
        open query no scroll for execute sqls[i];
        -- A notice's context tells the pump whose it is, and a FOR loop would show no text there.
        next_row := pg_catalog.concat(E'fetch dbparallel_rows\n-- dbparallel ', i);
        loop
          execute next_row into one;
          get diagnostics fetched = row_count;
          exit when fetched = 0;
          affected := coalesce(affected + 1, 1);
          encoded := pg_catalog.row_to_json(one);
          -- Its size counts a header of four bytes. The array has a comma or bracket for each row, and one more.
          bytes := coalesce(bytes - 3, -2) + pg_catalog.pg_column_size(encoded);
          is_cut := bytes > max_result_bytes;
          continue when is_cut;
          kept := pg_catalog.array_append(kept, encoded);
        end loop;
        close query;
        result := coalesce(pg_catalog.array_to_json(kept), '[]');
      else
        execute sqls[i];
        get diagnostics affected = row_count;
      end if;

      if has_deferred_triggers or current_user <> login then
        execute 'set constraints all immediate' || E'\n-- dbparallel ' || i;
        set local session authorization default;
        set local role none;
      end if;
      if not @schema@.record_success(jobs[i], tasks[i], attempts[i], began, case when counts_rows[i] then coalesce(affected, 0) end,
                                     result, is_cut is true) then
        raise exception 'the task left its transaction read-only' using errcode = 'DP014';
      elsif skip_flush and pg_catalog.clock_timestamp() < began + quick then
        set local synchronous_commit = off;
      elsif reaches_other_servers and @schema@.wrote_to_other_server() then
        raise exception 'the task needs a start mark, so the pump will send it again by itself' using errcode = 'DP014';
      end if;
    end;
    commit;

    set session authorization default;
    if @schema@.reset_session() and has_dblink then
      perform @schema@.close_dblinks();
    end if;
    -- So that the next transaction begins with the defaults, and its failure cannot undo the reset.
    commit;
  end loop;
  committed := pg_catalog.cardinality(sqls);
  microseconds := pg_catalog.date_part('epoch', pg_catalog.clock_timestamp() - start) * 1000000;
end $$;
