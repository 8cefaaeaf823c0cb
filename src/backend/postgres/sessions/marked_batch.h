#pragma once

#include "backend/postgres/sessions/batch_opening.h"
#include "backend/postgres/sessions/batch_run.h"

namespace dbparallel::postgres {

/// Runs calls that commit by themselves in one DO block, the only place besides a client from which they may.
/// The session's start mark lists them all, and stands for the first that has no outcome. It needs no flush:
/// the log is written in order, so it is on disk whenever any of their work is.
class MarkedBatch final : public BatchRun {
 public:
  using BatchRun::BatchRun;

  void hear(const Notice& notice) override;

 private:
  enum class Step { Open, Block, Count };

  Action begin(TimePoint now) override;
  Action proceed(Reply reply) override;
  [[nodiscard]] std::string block(const BatchOpening& opening) const;
  Action after_count(const Reply& reply);

  Step step_ = Step::Open;
  /// Until then an error is no task's. One bad text keeps the whole block from compiling.
  bool has_begun_ = false;
  /// The block has said that its time is up, so the session must count what has committed.
  bool ends_early_ = false;
  std::optional<TaskError> error_;
};

}  // namespace dbparallel::postgres
