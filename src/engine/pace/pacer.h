#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/pace/adaptive_degree.h"
#include "engine/pace/back_pressure.h"
#include "engine/pace/duty_cycle.h"
#include "engine/pace/slice_sizer.h"
#include "engine/slot.h"

namespace dbparallel {

/// Sets the pace of jobs within their degree: the duty cycle, how many sessions pay, the size of slices, and
/// when a loop holds back. It keeps nothing for a job that needs none of these.
class Pacer {
 public:
  /// If the job should begin no run now, when to ask again at the latest.
  [[nodiscard]] std::optional<TimePoint> holds_until(const Job& job, TimePoint now) const;
  /// The same, unless an earlier answer's time is still to come and is no later.
  std::optional<TimePoint> claim_wake_up(const Job& job, TimePoint now);
  /// How many sessions the job uses at present, out of so many.
  [[nodiscard]] int degree_of(const Job& job, int ceiling) const;
  /// Why the job is slower than it could be, in users' words, or nothing.
  [[nodiscard]] std::string note_for(const Job& job) const;

  /// For a run that has its first task. Gives a sliced task its size.
  void note_assigned(const Run& run, int ceiling, TimePoint now);
  void note_started(const Run& run, TimePoint now);
  /// `ended` is null for a run that was lost or never started.
  void note_ended(const Run& run, const RunEnded* ended, TimePoint now);
  /// Call it whenever the job's count of sessions has changed.
  void note_sessions(const Job& job, TimePoint now);
  void forget(JobId job) { paces_.erase(job); }

 private:
  struct Pace {
    DutyCycle duty_cycle;
    std::optional<AdaptiveDegree> degree;
    /// Of the tasks that `degree` limits.
    std::uint64_t kind = 0;
    /// For the sliced tasks that have begun and not ended.
    std::map<TaskId, SliceSizer> sizers;
    /// The last one to learn of each loop.
    std::map<std::uint64_t, SliceSizer> loop_sizers;
    int running_slices = 0;
    BackPressure pressure;
    DutyCycle pressure_cycle;
    TimePoint wake_up{};
  };

  [[nodiscard]] Pace* find(const Job& job);
  static void size_slice(Pace& pace, Task& task);
  /// Returns the rows that count towards the job's throughput.
  static std::int64_t learn_from_slice(Pace& pace, const Task& task, const SliceReport& report,
                                       Duration elapsed, TimePoint now);

  std::map<JobId, Pace> paces_;
};

}  // namespace dbparallel
