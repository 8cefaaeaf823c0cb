#pragma once

#include <set>
#include <string>

#include "core/ids.h"

namespace dbparallel::postgres {

/// Lets the batches in one database share their checks that the catalog and the logins' settings are
/// unchanged. A check serves for a moment, and only for tasks that the pump had read before it was sent.
class BatchChecks {
 public:
  struct Check {
    TimePoint sent{};
    bool of_catalog = false;
    /// The session's stamp, if that is to be checked.
    std::string session_stamp;
  };

  /// What a batch that is sent now must check first.
  Check claim(const std::string& session_stamp, TimePoint last_task_read, TimePoint now);
  void note_passed(const Check& check);
  /// The catalog may have changed since any check so far was sent.
  void forget();

 private:
  TimePoint last_sent_{};
  TimePoint last_passed_{};
  TimePoint last_forgotten_{};
  /// The session stamps that have passed with that check of the catalog or after it.
  std::set<std::string> stamps_;
};

}  // namespace dbparallel::postgres
