#pragma once

#include "backend/postgres/sessions/batch_opening.h"
#include "backend/postgres/sessions/batch_run.h"

namespace dbparallel::postgres {

/// Sends each task as it is written, in one pipeline behind the outcome and commit of the task before it.
/// That takes a round trip for each task, and suits those that a procedure cannot run or that could tell.
class PipelinedBatch final : public BatchRun {
 public:
  using BatchRun::BatchRun;

  void hear(const Notice& notice) override;
  void note_commit() override;

 private:
  enum class Step { Open, Task, LastCommit, Reset };

  Action begin(TimePoint now) override;
  Action proceed(Reply reply) override;
  Action after_opening(const Reply& reply);
  Action after_failure(Reply reply);
  /// The statements that record the task that has just run, but for their COMMIT.
  std::vector<std::string> outcome_statements(Duration elapsed);
  Action send_task(std::vector<std::string> pipeline);

  Step step_ = Step::Open;
  BatchOpening opening_;
  TimePoint deadline_{};
  /// How many tasks have been sent.
  std::size_t sent_ = 0;
  /// Of the last of those.
  TextReading text_;
  /// Those that follow the pump's own.
  std::vector<std::string_view> statements_;
  std::size_t own_statements_ = 0;
  /// Of the first task that has not committed.
  MessageLog heard_;
  bool is_recorded_ = false;
  std::optional<TaskError> failure_;
};

}  // namespace dbparallel::postgres
