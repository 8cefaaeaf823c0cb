#include "backend/postgres/sessions/pipelined_batch.h"

#include <fmt/format.h>

#include "backend/postgres/libpq/connection.h"
#include "backend/postgres/sessions/committing_run.h"
#include "backend/postgres/sessions/outcome_record.h"
#include "backend/postgres/text/lexer.h"
#include "core/limits.h"

namespace dbparallel::postgres {

Action PipelinedBatch::begin(TimePoint now) {
  // The server's own check is exact, but logs an error. This one usually comes first.
  deadline_ = now + kBatchBudget * 3 / 4;
  return Send{
      .sql = fmt::format("select * from {}.open_batch($1, $2, $3, $4, {})", context_.schema, tasks_.size()),
      .arguments = opening_arguments(now)};
}

Action PipelinedBatch::proceed(Reply reply) {
  if (step_ == Step::Open) return after_opening(reply);
  if (step_ == Step::Reset || (step_ == Step::LastCommit && reply.committed)) {
    if (reply.in_transaction) return Abandon{"its transaction could not be rolled back"};
    ended_.retire_session = reply.error.has_value();
    // The tasks may have changed the catalog.
    context_.catalog.checks.forget();
    if (failure_) return blame_unless_excused(std::move(*failure_));
    return ended_;
  }
  if (reply.error) return after_failure(std::move(reply));
  std::vector<std::string> pipeline = outcome_statements(reply.elapsed);
  if (sent_ < tasks_.size() && reply.now < deadline_) return send_task(std::move(pipeline));
  step_ = Step::LastCommit;
  return Send{.sql = fmt::format("{}; commit; {}", fmt::join(pipeline, "; "), reset_statements(context_))};
}

Action PipelinedBatch::after_opening(const Reply& reply) {
  if (reply.error) return ended_;
  opening_ = BatchOpening(reply.rows.at(0), settings_to_apply(*tasks_.front()));
  if (meets_obstacle(opening_.obstacle)) return ended_;
  // A statement that is sent apart from the rest of its text could tell by `current_query()`.
  for (auto task = tasks_.begin(); task != tasks_.end() && !context_.catalog.ignores_statement; ++task) {
    if (read_text((*task)->sql).statements > 1) return ended_;
  }
  has_sent_task_ = true;
  step_ = Step::Task;
  return send_task({});
}

Action PipelinedBatch::send_task(std::vector<std::string> pipeline) {
  const Task& task = *tasks_[sent_];
  const bool is_first = sent_++ == 0;
  const bool had_own_mode = text_.shapes_transaction();
  text_ = read_text(task.sql);
  statements_ = text_.statements == 1 ? std::vector{text_.body} : split_statements(text_.body);
  // A chain would keep the isolation level that the task before has chosen.
  if (is_first || had_own_mode || !text_.begin.empty()) {
    if (!is_first) pipeline.emplace_back("commit");
    pipeline.emplace_back(text_.begin.empty() ? "begin" : text_.begin);
  } else {
    pipeline.emplace_back("commit and chain");
  }
  const auto first_query = statements_.begin() + static_cast<std::ptrdiff_t>(text_.transaction_settings);
  pipeline.insert(pipeline.end(), statements_.begin(), first_query);
  statements_.erase(statements_.begin(), first_query);
  pipeline.push_back(fmt::format("call {}.pass_on('{}', {}, '{}', {})", context_.schema, label_of(task.key),
                                 is_first ? "null" : literal(opening_.start), to_seconds(kBatchBudget),
                                 context_.catalog.has_dblink));
  if (!opening_.settings_to_set.empty()) pipeline.push_back("select null" + opening_.setting_columns(true));
  own_statements_ = pipeline.size();
  pipeline.insert(pipeline.end(), statements_.begin(), statements_.end());
  context_.results = {};
  return Send{.pipeline = std::move(pipeline), .is_task = true, .own_statements = own_statements_};
}

std::vector<std::string> PipelinedBatch::outcome_statements(Duration elapsed) {
  TaskOutput output = context_.results.take_output();
  output.messages = heard_.text();
  is_recorded_ = true;
  const bool skips_flush =
      may_skip_flush() && opening_.may_skip_flush && !text_.needs_flush && elapsed < kQuickTask;
  // Deferred triggers run first, while the task's role is still set.
  return {"set constraints all immediate", "set session authorization default",
          fmt::format("call {}.record_in_batch({}, {})", context_.schema,
                      outcome_arguments(tasks_[sent_ - 1]->key, "pg_catalog.now()", output), skips_flush)};
}

void PipelinedBatch::hear(const Notice& notice) {
  if (step_ == Step::Open || step_ == Step::Reset || ended_.committed >= sent_) return;
  heard_.add(notice.level, notice.text());
  if (is_recorded_) messages_[ended_.committed + 1] = heard_;
}

void PipelinedBatch::note_commit() {
  ++ended_.committed;
  heard_ = {};
  is_recorded_ = false;
}

Action PipelinedBatch::after_failure(Reply reply) {
  TaskError error = std::move(reply.error).value_or(TaskError());
  if (is_recorded_) {
    error.position = 0;
    failure_ = std::move(error);
  } else if (reply.statements_done >= own_statements_) {
    const std::string_view origin = statements_.at(reply.statements_done - own_statements_);
    error.position = position_in_text(tasks_[sent_ - 1]->sql, origin, 0, error.position);
    failure_ = std::move(error);
  }
  if (failure_) messages_[ended_.committed + 1] = heard_;
  step_ = Step::Reset;
  return Send{.sql = (reply.in_transaction ? "rollback; " : "") + reset_statements(context_)};
}

}  // namespace dbparallel::postgres
