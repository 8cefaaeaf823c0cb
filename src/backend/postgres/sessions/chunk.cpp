#include "backend/postgres/sessions/chunk.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "backend/postgres/libpq/connection.h"
#include "backend/postgres/text/plain_change.h"

namespace dbparallel::postgres {

std::string check_statement(const std::string& schema, const std::string& guard, std::string_view text,
                            const TaskOutput& output) {
  const auto members = nlohmann::json::parse(guard, nullptr, false);
  const bool has_range = members.contains("range") && members.at("range").is_string();
  const std::optional<PlainChange> change =
      has_range ? read_plain_change(text, members.at("range").get<std::string>()) : std::nullopt;
  std::string reading = "null";
  if (change && output.rows_affected) {
    reading = literal(nlohmann::json{{"table", change->table},
                                     {"columns", change->assigned_columns},
                                     {"updated", change->is_delete ? 0 : *output.rows_affected},
                                     {"deleted", change->is_delete ? *output.rows_affected : 0}}
                          .dump());
  }
  return fmt::format("select {}.check_chunk({}, {}); ", schema, literal(guard), reading);
}

TaskError unchecked_chunk_error() {
  return {
      TaskError::Kind::Permanent, "DP005",
      "a chunk may write only on a target that keeps receipts, where it is checked against its range. Add "
      "the target again as a role that has CREATE on that database."};
}

bool is_mistake(const TaskError& error) {
  // Class 42 is "syntax error or access rule violation". A row policy's check judges single rows.
  return error.code.starts_with("42") && error.message.find("row-level security") == std::string::npos;
}

}  // namespace dbparallel::postgres
