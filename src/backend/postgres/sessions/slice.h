#pragma once

#include <optional>
#include <string>

#include "backend/postgres/sessions/outcome_record.h"

namespace dbparallel::postgres {

/// What a TaskRun does differently for one slice of a sliced task. See
/// sql/postgres/api/slices/open_slice.sql.
class Slice {
 public:
  Slice(const RunContext& context, const Task& task) : context_(context), task_(task) {}

  /// Goes into the transaction, before the text. `may_repeat` says that a rollback would leave no trace.
  [[nodiscard]] std::string open_statement(bool may_repeat);
  /// Takes note of that statement's row, if the reply has it.
  void read_opening(const Reply& reply);
  /// The task's text with the slice's range in place of its own. None if that cannot be found in it.
  [[nodiscard]] std::optional<std::string> narrow(std::string_view text);
  [[nodiscard]] static TaskError lost_range_error();
  /// For an error's position in the narrowed text. Past the first range it is not known.
  [[nodiscard]] static int position_in(std::string_view text, int position);
  /// Whether the error may be that of the slice's own time limit.
  [[nodiscard]] bool has_overrun(const TaskError& error) const;

  /// The statements that go just before COMMIT.
  [[nodiscard]] std::string record_statements(const Success& success) const;
  /// From the reply to those, once they have committed. None if the pump must record the outcome.
  [[nodiscard]] std::optional<RunEnded> read_commit(const Reply& reply) const;

  [[nodiscard]] bool is_last() const { return is_last_; }

 private:
  [[nodiscard]] bool is_marked() const;

  const RunContext& context_;
  const Task& task_;
  Duration time_limit_{};
  std::string whole_range_;
  std::string range_;
  std::string guard_;
  std::string text_;
  std::int64_t rows_ = 0;
  bool is_last_ = false;
};

}  // namespace dbparallel::postgres
