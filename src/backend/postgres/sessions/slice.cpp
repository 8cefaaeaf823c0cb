#include "backend/postgres/sessions/slice.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <utility>

#include "backend/postgres/libpq/connection.h"
#include "backend/postgres/sessions/chunk.h"
#include "backend/postgres/sessions/outcome_record.h"
#include "backend/postgres/text/statement_traits.h"
#include "core/limits.h"

namespace dbparallel::postgres {
namespace {

constexpr std::string_view kSliceOpened = "slice opened";
constexpr std::string_view kSliceRecorded = "slice recorded";

const Reply::Row* row_labelled(const Reply& reply, std::string_view label) {
  const auto row =
      std::ranges::find_if(reply.rows, [&](const Reply::Row& one) { return one.at(0) == label; });
  return row == reply.rows.end() ? nullptr : &*row;
}

}  // namespace

std::string Slice::open_statement(bool may_repeat) {
  time_limit_ = may_repeat && is_marked() ? task_.slice.time_limit : Duration::zero();
  return fmt::format("select '{}', * from {}.open_slice({}, {}, {}, {}, {});", kSliceOpened, context_.schema,
                     task_.key.job, task_.key.task, literal(*setting_of(task_, kChunkSetting)),
                     is_marked() ? std::to_string(task_.slice.rows) : "null",
                     std::chrono::ceil<std::chrono::milliseconds>(time_limit_).count());
}

void Slice::read_opening(const Reply& reply) {
  const Reply::Row* row = row_labelled(reply, kSliceOpened);
  if (row == nullptr) return;
  whole_range_ = row->at(1);
  range_ = row->at(2);
  guard_ = row->at(3);
  rows_ = to_number(row->at(4));
  is_last_ = row->at(5) == "t";
}

std::optional<std::string> Slice::narrow(std::string_view text) {
  const std::string marked_range = std::string(kRangeMark) + whole_range_;
  text_ = boost::replace_all_copy(std::string(text), marked_range, range_);
  // A key may hold the mark's own letters, so the mark is sought only outside the ranges.
  const bool has_other_range =
      boost::replace_all_copy(std::string(text), marked_range, " ").find(kRangeMark) != std::string::npos;
  return has_other_range ? std::nullopt : std::optional(text_);
}

TaskError Slice::lost_range_error() {
  return {TaskError::Kind::Permanent, "DP005",
          fmt::format("the condition after {} is not the task's range. Leave it as add_chunks wrote it.",
                      kRangeMark)};
}

int Slice::position_in(std::string_view text, int position) {
  return std::cmp_less_equal(position, text.find(kRangeMark)) ? position : 0;
}

/// The time that has passed proves nothing, since a step of the server's clock makes the limit strike early.
bool Slice::has_overrun(const TaskError& error) const {
  return time_limit_ != Duration::zero() && error.code == "57014";
}

std::string Slice::record_statements(const Success& success) const {
  const TaskOutput& output = success.output;
  // The check may have to read the whole table, which no smaller slice would change.
  const char* lift_limit = time_limit_ == Duration::zero() ? "" : "set local statement_timeout = 0; ";
  return fmt::format(
      "{1}{2}{3}select '{4}', {0}.queued_sessions({5}), {0}.lagging_replicas(){9} "
      "where {0}.record_slice({6}, {7}, {8})",
      context_.schema, lift_limit, kEndOfTask, check_statement(context_.schema, guard_, text_, output),
      kSliceRecorded, task_.key.job, outcome_arguments(task_.key, "pg_catalog.now()", output),
      literal(guard_), kMaxResultBytes, skip_flush_column(context_, success));
}

std::optional<RunEnded> Slice::read_commit(const Reply& reply) const {
  const Reply::Row* row = row_labelled(reply, kSliceRecorded);
  if (row == nullptr) return std::nullopt;
  SliceReport report{.rows = rows_, .queued_sessions = to_number(row->at(1))};
  if (!row->at(2).empty()) nlohmann::json::parse(row->at(2)).get_to(report.lagging_replicas);
  if (is_last_) return RunEnded{.committed = 1, .slice = std::move(report)};
  return RunEnded{.next = RunEnded::Next::Unfinished, .slice = std::move(report)};
}

/// A text that a user has replaced may lack the mark.
bool Slice::is_marked() const { return task_.sql.find(kRangeMark) != std::string::npos; }

}  // namespace dbparallel::postgres
