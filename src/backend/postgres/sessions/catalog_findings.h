#pragma once

#include <string>

#include "backend/postgres/sessions/batch_checks.h"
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
  BatchChecks checks;

  /// Whether they were confirmed a moment ago, and for this job or a later one.
  [[nodiscard]] bool are_current(JobId job, TimePoint now) const { return job <= job_ && now < expiry_; }
  [[nodiscard]] bool are_due(JobId job, TimePoint now) const {
    return !are_current(job, now) && now >= pause_end_;
  }
  void expire() {
    expiry_ = {};
    checks.forget();
  }

  [[nodiscard]] Send query(const std::string& schema) const;
  void read(const Reply& reply, JobId job);

 private:
  JobId job_ = 0;
  TimePoint expiry_{};
  TimePoint pause_end_{};
};

}  // namespace dbparallel::postgres
