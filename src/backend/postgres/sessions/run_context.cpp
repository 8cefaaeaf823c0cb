#include "backend/postgres/sessions/run_context.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "backend/postgres/text/statement_traits.h"

namespace dbparallel::postgres {

std::string stamp_expression(const RunContext& context) {
  if (!context.schema.empty()) return context.schema + ".session_stamp()";
  return "pg_catalog.concat(pg_catalog.pg_is_in_recovery(), "
         "(select pg_catalog.sum(xmin::text::bigint) from pg_catalog.pg_db_role_setting))";
}

std::string label_of(const AttemptKey& key) { return fmt::format("{}/{}", key.job, key.task); }

SessionSettings settings_to_apply(const Task& task) {
  SessionSettings settings = *task.settings;
  std::erase_if(settings, [](const auto& setting) { return setting.first == kChunkSetting; });
  for (auto& [name, value] : settings) {
    // They are set before the task's transaction begins.
    if (name == "transaction_isolation" || name == "transaction_read_only" ||
        name == "transaction_deferrable") {
      name.insert(0, "default_");
    }
  }
  // The role comes last, since the login may set what the role may not.
  std::ranges::stable_partition(settings, [](const auto& setting) { return setting.first != "role"; });
  return settings;
}

bool admit(RunContext& context, const Task& task) {
  std::set<std::string> names;
  for (const auto& [name, value] : *task.settings) {
    if (name.find('.') != std::string::npos && !name.starts_with("dbparallel"))
      names.insert(boost::to_lower_copy(name));
  }
  if (!std::ranges::includes(names, context.custom_settings)) return false;
  context.custom_settings = std::move(names);
  return true;
}

bool has_default_durability(const RunContext& context, const Task& task) {
  return context.default_durability && std::ranges::none_of(*task.settings, [](const auto& setting) {
           return boost::iequals(setting.first, "synchronous_commit");
         });
}

bool settings_fit_batch(const Task& task) {
  return std::ranges::all_of(*task.settings, [](const auto& setting) {
    return setting.first == "dbparallel.group" ? setting.second != "false"
                                               : setting_fits_batch(setting.first);
  });
}

void excuse_if_session_is_spoilt(const RunContext& context, RunEnded& ended) {
  // Once a session has used a temporary table, no reset lets it change this setting.
  if ((context.is_used || ended.committed > 0) && ended.error.code == "22023" &&
      ended.error.message.find("\nDETAIL: ") != std::string::npos &&
      ended.error.message.find("temp_buffers") != std::string::npos) {
    ended.next = RunEnded::Next::NotStarted;
    ended.retire_session = true;
  }
}

std::string reset_statements(const RunContext& context) {
  if (context.schema.empty()) {
    return "set session authorization default; reset all; close all; deallocate all; unlisten *; discard "
           "temp; "
           "discard sequences; select pg_catalog.pg_advisory_unlock_all()";
  }
  // Unlike DISCARD ALL, it keeps the cached plans. The role goes first, since the task's may have no right to
  // call it.
  return fmt::format("set session authorization default; select {0}.reset_session(), {0}.close_dblinks()",
                     context.schema);
}

}  // namespace dbparallel::postgres
