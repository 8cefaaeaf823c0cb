#pragma once

#include <optional>
#include <vector>

#include "engine/pace/degree_search.h"

namespace dbparallel {

/// Limits the sessions of a job that has no degree, while it runs many tasks that are alike. It measures
/// their throughput for a DegreeSearch.
class AdaptiveDegree {
 public:
  enum class Start {
    AtCeiling,  ///< Tasks that sleep or wait lose no time.
    Low,        ///< For slices, which must not crowd out the application even for a moment.
  };

  /// A trial with fewer sessions costs part of a round of tasks, so it needs this many rounds ahead.
  static constexpr std::int64_t kRoundsForTrial = 8;

  AdaptiveDegree(Start start, int ceiling);

  [[nodiscard]] int degree() const { return search_.degree(); }
  /// If no further run may begin, when to ask again at the latest.
  [[nodiscard]] std::optional<TimePoint> full_until(TimePoint now) const;

  void note_assigned(SessionId session, int ceiling, TimePoint now);
  void note_started(SessionId session, TimePoint now);
  /// `work` is the run's tasks or rows, or zero if it shows nothing of their pace.
  void note_ended(SessionId session, std::int64_t work, std::int64_t tasks_left, TimePoint now);

 private:
  struct Running {
    SessionId session = 0;
    /// None while its session opens.
    std::optional<TimePoint> started;
    /// `share_clock_` at its start, if it counts towards the present measurement.
    std::optional<double> measured_from;
  };

  struct Measurement {
    /// As many runs as the degree allows have been under way together.
    bool reached_degree = false;
    int runs = 0;
    std::int64_t work = 0;
    double seconds = 0;
    Duration run_time{};
  };

  [[nodiscard]] int overdue_runs(TimePoint now) const;
  [[nodiscard]] int started_runs() const;
  void advance_clock(TimePoint now);
  void finish_measurement(std::int64_t tasks_left);
  void restart_measurement();

  Start start_;
  int ceiling_;
  DegreeSearch search_;
  std::vector<Running> running_;
  Measurement measurement_;
  /// A run that takes longer is taken to be waiting, and gives its place to another.
  Duration patience_;
  /// Seconds, each divided by the runs that shared it. So runs that overlap add up to the time that passed.
  double share_clock_ = 0;
  TimePoint clock_time_{};
};

}  // namespace dbparallel
