#include "backend/postgres/sessions/looped_batch.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/postgres/libpq/connection.h"
#include "backend/postgres/sessions/committing_run.h"
#include "core/limits.h"

namespace dbparallel::postgres {

Action LoopedBatch::begin(TimePoint now) {
  if (!context_.catalog.ignores_statement) return ended_;
  has_sent_task_ = true;
  std::vector<std::string> labels;
  std::vector<std::string> bodies;
  std::vector<std::string_view> levels;
  labels.reserve(tasks_.size());
  bodies.reserve(tasks_.size());
  for (const auto& task : tasks_) {
    const bool may_shape_transaction = task->traits.has_own_begin || sets_transaction(task->sql);
    const TextReading text = may_shape_transaction ? read_text(task->sql) : TextReading{.body = task->sql};
    labels.push_back(label_of(task->key));
    bodies.push_back(fmt::format("{}{}", text.body, place_comment(labels.size())));
    if (text.isolation.empty()) continue;
    levels.resize(labels.size());
    levels.back() = text.isolation;
  }
  Send call{.sql = call_statement(), .arguments = keys()};
  call.arguments.push_back(texts_of(labels, std::identity()));
  call.arguments.push_back(texts_of(bodies, std::identity()));
  call.arguments.push_back(text_array(levels));
  call.arguments.push_back(array_of(tasks_, [](const auto& task) { return task->traits.returns_rows; }));
  call.arguments.push_back(array_of(tasks_, [](const auto& task) { return task->traits.counts_rows; }));
  std::ranges::move(opening_arguments(now), std::back_inserter(call.arguments));
  // Failures come in numbers, and this saves each a round trip.
  has_asked_count_ = context_.batch_failed;
  if (has_asked_count_) call.second_arguments = count_arguments();
  return call;
}

std::string LoopedBatch::call_statement() const {
  const CatalogFindings& catalog = context_.catalog;
  return fmt::format(
      "call {}.run_batch($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, "
      "{}, {}, {}, {}, '{} us', '{} us', {}, 0, 0)",
      context_.schema, may_skip_flush(), catalog.has_deferred_triggers, catalog.has_dblink,
      reaches_other_servers(context_), kBatchBudget.count(), kQuickTask.count(), kMaxResultBytes);
}

std::vector<Argument> LoopedBatch::count_arguments() const {
  constexpr std::size_t kArguments = 12;
  std::vector<Argument> arguments = keys();
  arguments.resize(kArguments, {"{}"});
  return arguments;
}

Action LoopedBatch::proceed(Reply reply) {
  if (failure_ && reply.error) return Abandon{failure_->error.value_or(TaskError()).message};
  const std::int64_t answer = reply.rows.empty() ? 0 : to_number(reply.rows.front().at(0));
  if (failure_) return after_count(answer, std::move(*failure_));
  context_.batch_failed = reply.error.has_value();
  if (reply.error && has_asked_count_) return after_count(answer, std::move(reply));
  if (reply.error) {
    failure_ = std::move(reply);
    return Send{.sql = call_statement(), .arguments = count_arguments()};
  }
  if (meets_obstacle(answer)) return ended_;
  ended_.committed = static_cast<std::size_t>(answer);
  ended_.server_time = std::chrono::microseconds(to_number(reply.rows.at(0).at(1)));
  return ended_;
}

Action LoopedBatch::after_count(std::int64_t committed, Reply failure) {
  TaskError error = std::move(failure.error).value_or(TaskError());
  ended_.committed = static_cast<std::size_t>(committed);
  if (committed > 0) note_checks_passed();
  if (ended_.committed >= tasks_.size()) return ended_;

  const std::string& sql = tasks_[ended_.committed]->sql;
  const TextReading text = read_text(sql);
  const int position = place_in(failure.inner_query_end) == ended_.committed + 1 ? failure.inner_position : 0;
  error.position = position > 0 || text.statements == 1 ? position_in_text(sql, text.body, 0, position) : 0;
  return blame_unless_excused(std::move(error));
}

}  // namespace dbparallel::postgres
