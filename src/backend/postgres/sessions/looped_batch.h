#pragma once

#include "backend/postgres/sessions/batch_run.h"

namespace dbparallel::postgres {

/// Runs all its tasks in one round trip, through the schema's run_batch.
class LoopedBatch final : public BatchRun {
 public:
  using BatchRun::BatchRun;

 private:
  Action begin(TimePoint now) override;
  Action proceed(Reply reply) override;
  Action after_count(std::int64_t committed, Reply failure);
  [[nodiscard]] std::string call_statement() const;
  /// With these the call only resets the session and counts what has committed.
  [[nodiscard]] std::vector<Argument> count_arguments() const;

  /// The call's reply, while the session counts what has committed.
  std::optional<Reply> failure_;
  bool has_asked_count_ = false;
};

}  // namespace dbparallel::postgres
