#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "backend/output/message_log.h"
#include "backend/postgres/sessions/procedure_check.h"
#include "backend/postgres/sessions/run_context.h"

namespace dbparallel::postgres {

/// What the ways of running quick tasks in turn have in common: the checks before them, and the end after a
/// failure.
class BatchRun : public Protocol {
 public:
  using Tasks = std::vector<std::shared_ptr<const Task>>;

  BatchRun(RunContext& context, Tasks tasks) : context_(context), tasks_(std::move(tasks)) {}

  Action resume(Reply reply) final;
  void hear(const Notice& notice) override;
  [[nodiscard]] bool has_sent_task() const final { return has_sent_task_; }
  [[nodiscard]] std::vector<AttemptMessages> late_messages() const final;

 protected:
  /// The first action, once the catalog is known.
  virtual Action begin(TimePoint now) = 0;
  virtual Action proceed(Reply reply) = 0;

  /// The jobs, tasks and attempts, as three arrays.
  [[nodiscard]] std::vector<Argument> keys() const;
  /// The same as SQL.
  [[nodiscard]] std::string key_literals() const;
  /// The settings' names and values, and the two stamps that `batch_obstacle` takes.
  std::vector<Argument> opening_arguments(TimePoint now);
  /// Takes that function's answer. Returns whether it keeps the batch from running.
  bool meets_obstacle(std::int64_t answer);
  void note_checks_passed() { context_.catalog.checks.note_passed(check_); }
  /// Whether a quick task's commit need not wait for the disk, as far as the pump knows.
  [[nodiscard]] bool may_skip_flush() const;
  /// The comment by which `hear` knows a task, since the server repeats the text in a notice's context.
  static std::string place_comment(std::size_t place);
  /// Zero if the text has no such comment.
  static std::size_t place_in(std::string_view text);

  /// Ends the run with the failure of the first task that has not committed.
  RunEnded& blame(TaskError error);
  /// The same for a task that ran in one transaction, which may turn out not to be its fault.
  Action blame_unless_excused(TaskError error);

  RunContext& context_;
  Tasks tasks_;
  RunEnded ended_;
  /// By the task's place, which counts from 1 as in SQL.
  std::map<std::size_t, MessageLog> messages_;
  bool has_sent_task_ = false;

 private:
  enum class Phase { Start, Inspect, Tasks, Procedures };

  Action check_procedures();

  Phase phase_ = Phase::Start;
  BatchChecks::Check check_;
  ProcedureCheck procedures_;
};

/// An array of numbers or booleans.
template <typename Items, typename Value>
Argument array_of(const Items& items, Value value_of) {
  std::string array = "{";
  for (const auto& item : items) array.append(std::to_string(std::invoke(value_of, item))).push_back(',');
  array.back() = '}';
  return {std::move(array)};
}

template <typename Items, typename Text>
Argument texts_of(const Items& items, Text text_of) {
  std::vector<std::string_view> texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.emplace_back(std::invoke(text_of, item));
  return text_array(texts);
}

}  // namespace dbparallel::postgres
