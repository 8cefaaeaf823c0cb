#include "backend/postgres/sessions/outcome_record.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/postgres/libpq/connection.h"
#include "backend/postgres/sessions/chunk.h"
#include "backend/postgres/text/statement_traits.h"

namespace dbparallel::postgres {
namespace {

constexpr std::string_view kRecorded = "recorded";

std::string literal_or_null(const std::string& text) { return text.empty() ? "null" : literal(text); }

}  // namespace

std::string outcome_arguments(const AttemptKey& key, std::string_view began, const TaskOutput& output) {
  return fmt::format("{}, {}, {}, {}, {}, {}, {}, {}", key.job, key.task, key.attempt, began,
                     output.rows_affected ? std::to_string(*output.rows_affected) : "null",
                     literal_or_null(output.result), output.result_cut, literal_or_null(output.messages));
}

std::string skip_flush_column(const RunContext& context, const Success& success) {
  if (!success.may_skip_flush || !has_default_durability(context, success.task)) return {};
  return fmt::format(
      ", case when {}.may_skip_flush() then pg_catalog.set_config('synchronous_commit', 'off', true) end",
      context.schema);
}

std::string record_statements(const RunContext& context, const Success& success) {
  if (context.schema.empty()) return "set constraints all immediate";
  const std::string* chunk = setting_of(success.task, kChunkSetting);
  std::string checks =
      chunk == nullptr ? "" : check_statement(context.schema, *chunk, success.task.sql, success.output);
  if (success.task.snapshot) checks += fmt::format("select {}.check_snapshot(); ", context.schema);
  const std::string began = success.elapsed ? fmt::format("pg_catalog.clock_timestamp() - interval '{} us'",
                                                          success.elapsed->count())
                                            : "pg_catalog.now()";
  // A task that has committed all of its work leaves its outcome to the pump, whose one flush serves many.
  const char* if_needed =
      success.elapsed ? "pg_catalog.pg_current_xact_id_if_assigned() is not null and " : "";
  return fmt::format("{}{}select '{}'{} where {}{}.record_success({}, {})", kEndOfTask, checks, kRecorded,
                     skip_flush_column(context, success), if_needed, context.schema,
                     outcome_arguments(success.task.key, began, success.output), success.insists);
}

bool was_recorded(const Reply& reply) {
  return std::ranges::any_of(reply.rows, [](const Reply::Row& row) { return row.at(0) == kRecorded; });
}

}  // namespace dbparallel::postgres
