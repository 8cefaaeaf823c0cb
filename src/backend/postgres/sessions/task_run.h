#pragma once

#include <memory>
#include <optional>

#include "backend/output/message_log.h"
#include "backend/postgres/sessions/committing_run.h"
#include "backend/postgres/sessions/slice.h"

namespace dbparallel::postgres {

/// Runs one task, or one gate, as its text is: the server's views show it, and it may be anything.
///
///   settings -> read procedures -> BEGIN -> text ------> outcome and COMMIT -> reset -> inspect the catalog
///                               -> CommittingRun, with a start mark -^
class TaskRun final : public Protocol {
 public:
  TaskRun(RunContext& context, std::shared_ptr<const Task> task, StartRun::Mode mode);

  Action resume(Reply reply) override;
  void hear(const Notice& notice) override;
  [[nodiscard]] bool has_sent_task() const override;
  [[nodiscard]] std::vector<AttemptMessages> late_messages() const override;
  [[nodiscard]] std::string leftovers_query() const override;

 private:
  enum class Step {
    Start,
    Settings,
    Procedures,
    Begin,
    Gate,
    Text,
    OtherServers,
    Mark,
    Refused,
    Committing,
    Commit,
    Reset,
    Inspect
  };

  Action send(Step step, std::string sql);
  Action send_settings();
  Action after_settings(const Reply& reply);
  Action choose_way();
  Action send_gate();
  Action send_text();
  Action after_text(Reply reply);
  Action ask_about_other_servers();
  Action after_other_servers(const Reply& reply);
  Action start_committing(const ProcedureCheck* procedures);
  Action go_on_committing(Reply reply);
  Action commit();
  Action after_commit(Reply reply);
  Action fail(TaskError error);
  Action reset();
  Action after_reset(const Reply& reply);
  Action end();

  [[nodiscard]] bool is_quick() const;
  [[nodiscard]] bool has_succeeded() const;
  [[nodiscard]] bool fits_procedure() const;
  [[nodiscard]] std::optional<BatchKind> batch_kind() const;
  [[nodiscard]] bool is_chunk() const;
  [[nodiscard]] bool is_unchecked_chunk() const;
  [[nodiscard]] std::string begin_statement();

  RunContext& context_;
  std::shared_ptr<const Task> task_;
  StartRun::Mode mode_;
  TextReading text_;
  std::optional<bool> declared_commits_;
  ProcedureCheck procedures_;
  std::optional<CommittingRun> committing_;
  std::optional<Slice> slice_;
  MessageLog messages_;
  RunEnded ended_;
  Step step_ = Step::Start;
  /// As of the last reply.
  TimePoint now_{};
  bool in_transaction_ = false;
  /// What the task's text took.
  Duration elapsed_{};
  /// Each of its statements takes a new snapshot.
  bool reads_committed_ = false;
  bool has_sent_text_ = false;
  bool in_savepoint_ = false;
  /// Its transaction has written to another server.
  bool commits_elsewhere_ = false;
  bool heard_at_commit_ = false;
};

}  // namespace dbparallel::postgres
