#pragma once

#include <string>
#include <unordered_map>

#include "core/limits.h"
#include "engine/slot.h"

namespace dbparallel {

struct Scheduler;

/// Decides which tasks run together in one batch. It learns, for each fingerprint and login, whether such
/// tasks have just been quick and how many of them fit.
class Batcher {
 public:
  /// When to ask which task of a batch is the slow one. On a server with more sessions than cores, a quick
  /// task can wait this long for its turn.
  static constexpr Duration kNarrowAfter = kBatchBudget + std::chrono::milliseconds(60);

  /// On a target the question takes a session beyond the cap, so it waits longer.
  static constexpr Duration kNarrowOnTargetAfter = std::chrono::milliseconds(500);

  [[nodiscard]] bool is_quick(const std::string& login, const Task& task, TimePoint now) const {
    return size_for(login, task, now) > 0;
  }
  /// If the slot's one task is quick, makes its run a batch. More quick tasks join it as long as plenty are
  /// left for the other sessions.
  void fill(Scheduler& scheduler, Slot& slot);
  void learn(const std::string& login, const Run& run, const RunEnded& ended, TimePoint now);
  /// Such tasks are not quick after all.
  void forget(const std::string& login, const Task& task) { paces_.erase(key(login, task)); }

 private:
  class Builder;

  struct Pace {
    TimePoint quick_until{};
    /// When one task should run in the plain way to renew that, or all that are ready would at its end.
    TimePoint next_trial = TimePoint::max();
    BatchKind kind = BatchKind::Looped;
    std::size_t batch_size = 8;
    Duration per_task = kQuickTask;
    TimePoint measured{};
  };

  static std::uint64_t key(const std::string& login, const Task& task) {
    return task.traits.fingerprint ^ std::hash<std::string>()(login);
  }

  [[nodiscard]] const Pace& pace_of(const std::string& login, const Task& task) const {
    return paces_.at(key(login, task));
  }
  /// The most tasks in a batch that begins with this one. Zero if it must run in the plain way.
  [[nodiscard]] std::size_t size_for(const std::string& login, const Task& task, TimePoint now) const;
  static void learn_size(Pace& pace, const Run& run, const RunEnded& ended, TimePoint now);

  std::unordered_map<std::uint64_t, Pace> paces_;
};

}  // namespace dbparallel
