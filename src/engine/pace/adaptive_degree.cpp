#include "engine/pace/adaptive_degree.h"

#include <algorithm>

namespace dbparallel {
namespace {

using Start = AdaptiveDegree::Start;

constexpr int kLowDegree = 2;
constexpr int kFewestMeasuredRuns = 3;
constexpr double kShortestMeasurementSeconds = 0.06;
constexpr int kRunTimesInPatience = 4;
/// A trial with one session halves the throughput, to free a single session at best. Only a long job can
/// afford that.
constexpr double kSecondsBeforeOneSession = 15;

DegreeSearch first_search(Start start, int ceiling) {
  return start == Start::Low ? DegreeSearch(std::min(kLowDegree, ceiling), DegreeSearch::Direction::More)
                             : DegreeSearch(ceiling, DegreeSearch::Direction::Fewer);
}

Duration least_patience(Start start) { return std::chrono::milliseconds(start == Start::Low ? 1000 : 100); }

}  // namespace

AdaptiveDegree::AdaptiveDegree(Start start, int ceiling)
    : start_(start),
      ceiling_(ceiling),
      search_(first_search(start, ceiling)),
      patience_(least_patience(start)) {}

std::optional<TimePoint> AdaptiveDegree::full_until(TimePoint now) const {
  if (search_.degree() >= ceiling_ || std::ssize(running_) < search_.degree() + overdue_runs(now))
    return std::nullopt;
  TimePoint next_overdue = now + patience_;
  for (const Running& run : running_) {
    if (run.started && *run.started + patience_ > now)
      next_overdue = std::min(next_overdue, *run.started + patience_);
  }
  return next_overdue;
}

void AdaptiveDegree::note_assigned(SessionId session, int ceiling, TimePoint now) {
  const bool all_wait =
      start_ == Start::AtCeiling && search_.degree() < ceiling && overdue_runs(now) >= search_.degree();
  if (std::exchange(ceiling_, ceiling) != ceiling || all_wait) {
    search_ = first_search(start_, ceiling);
    restart_measurement();
  }
  running_.push_back({.session = session});
}

void AdaptiveDegree::note_started(SessionId session, TimePoint now) {
  const auto run = std::ranges::find(running_, session, &Running::session);
  if (run == running_.end()) return;
  advance_clock(now);
  run->started = now;
  measurement_.reached_degree = measurement_.reached_degree || started_runs() >= search_.degree();
  if (measurement_.reached_degree) run->measured_from = share_clock_;
}

void AdaptiveDegree::note_ended(SessionId session, std::int64_t work, std::int64_t tasks_left,
                                TimePoint now) {
  const auto place = std::ranges::find(running_, session, &Running::session);
  if (place == running_.end()) return;
  advance_clock(now);
  const Running run = *place;
  running_.erase(place);
  if (!run.measured_from || work == 0) return;
  ++measurement_.runs;
  measurement_.work += work;
  measurement_.seconds += share_clock_ - *run.measured_from;
  measurement_.run_time += now - run.started.value_or(now);
  if (measurement_.runs >= std::max(kFewestMeasuredRuns, search_.degree()) &&
      measurement_.seconds >= kShortestMeasurementSeconds)
    finish_measurement(tasks_left);
}

int AdaptiveDegree::overdue_runs(TimePoint now) const {
  return static_cast<int>(std::ranges::count_if(
      running_, [&](const Running& run) { return run.started && *run.started + patience_ <= now; }));
}

int AdaptiveDegree::started_runs() const {
  return static_cast<int>(
      std::ranges::count_if(running_, [](const Running& run) { return run.started.has_value(); }));
}

void AdaptiveDegree::advance_clock(TimePoint now) {
  const Duration passed = now - std::exchange(clock_time_, now);
  if (const int runs = started_runs(); runs > 0) share_clock_ += to_seconds(passed) / runs;
}

void AdaptiveDegree::finish_measurement(std::int64_t tasks_left) {
  const int degree = search_.degree();
  const Measurement done = std::exchange(measurement_, {.reached_degree = true});
  patience_ = std::max(least_patience(start_), kRunTimesInPatience * done.run_time / done.runs);
  const bool may_try_fewer = start_ == Start::Low || tasks_left >= kRoundsForTrial * degree;
  const int fewest = share_clock_ < kSecondsBeforeOneSession ? std::min(kLowDegree, degree) : 1;
  search_.learn(static_cast<double>(done.work) / done.seconds, may_try_fewer ? fewest : degree, ceiling_);
  if (search_.degree() != degree) restart_measurement();
}

void AdaptiveDegree::restart_measurement() {
  measurement_ = {};
  for (Running& run : running_) run.measured_from.reset();
}

}  // namespace dbparallel
