#include "backend/postgres/sessions/batch_checks.h"

#include <algorithm>

namespace dbparallel::postgres {
namespace {

constexpr Duration kCheckEvery = std::chrono::milliseconds(5);
/// A check goes on serving while the next is under way, or every session would send one meanwhile.
constexpr Duration kCheckLasts = std::chrono::milliseconds(20);

}  // namespace

BatchChecks::Check BatchChecks::claim(const std::string& session_stamp, TimePoint last_task_read,
                                      TimePoint now) {
  if (last_task_read >= last_passed_ ||
      now >= std::min(last_sent_ + kCheckEvery, last_passed_ + kCheckLasts)) {
    last_sent_ = now;
    return {now, true, session_stamp};
  }
  return {now, false, stamps_.contains(session_stamp) ? "" : session_stamp};
}

void BatchChecks::note_passed(const Check& check) {
  if (check.sent <= last_forgotten_ || check.sent < last_passed_) return;
  if (check.of_catalog) {
    last_passed_ = check.sent;
    stamps_.clear();
  }
  stamps_.insert(check.session_stamp);
}

void BatchChecks::forget() {
  last_passed_ = {};
  last_forgotten_ = last_sent_;
}

}  // namespace dbparallel::postgres
