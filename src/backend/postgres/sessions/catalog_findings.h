#pragma once

#include <string>

#include "backend/postgres/sessions/protocol.h"

namespace dbparallel::postgres {

/// The last answer of inspect_catalog, which all sessions share: which fast ways are safe in this database.
class CatalogFindings {
 public:
  std::string stamp;
  bool allows_batches = false;
  /// No code reads the statement that the server is running, so a task's may be wrapped or split.
  bool ignores_statement = false;
  bool allows_skipping_flush = false;
  bool has_deferred_triggers = false;
  bool has_dblink = false;

  /// Whether they were confirmed a moment ago, and for this job or a later one.
  [[nodiscard]] bool are_current(JobId job, TimePoint now) const { return job <= job_ && now < expiry_; }
  [[nodiscard]] bool are_due(JobId job, TimePoint now) const {
    return !are_current(job, now) && now >= pause_end_;
  }
  /// The same for a batch, which checks for itself unless another has only just done so, after the task was
  /// read.
  [[nodiscard]] bool were_just_checked(const Task& task, TimePoint now) const;
  [[nodiscard]] TimePoint last_check() const { return last_check_; }
  void note_check(TimePoint when) { last_check_ = when; }
  void forget_check() { last_check_ = {}; }
  void expire() {
    expiry_ = {};
    forget_check();
  }

  [[nodiscard]] Send query(const std::string& schema) const;
  void read(const Reply& reply, JobId job);

 private:
  JobId job_ = 0;
  TimePoint expiry_{};
  TimePoint pause_end_{};
  TimePoint last_check_{};
};

}  // namespace dbparallel::postgres
