#include "engine/pace/pacer.h"

#include <fmt/format.h>

#include <algorithm>

namespace dbparallel {
namespace {

using Cause = BackPressure::Cause;

/// While sessions queue, slices are this many times shorter.
constexpr std::int64_t kShorterBesideQueue = 4;

/// Equal for tasks whose throughput can be compared.
std::uint64_t kind_of(const Task& task) {
  if (task.traits.is_sliced) return 1;
  return task.traits.loop != 0 ? task.traits.loop : task.traits.fingerprint;
}

}  // namespace

std::optional<TimePoint> Pacer::holds_until(const Job& job, TimePoint now) const {
  const auto entry = paces_.find(job.id());
  if (entry == paces_.end() || job.phase() == Job::Phase::Callback) return std::nullopt;
  const Pace& pace = entry->second;
  if (const auto end = pace.duty_cycle.rests_until(job.header().duty_cycle, now)) return end;
  const Task* next = job.queue().front();
  if (next == nullptr) return std::nullopt;
  if (next->traits.is_sliced && pace.pressure.cause() != Cause::None) {
    return pace.running_slices > 0 ? TimePoint::max()
                                   : pace.pressure_cycle.rests_until(pace.pressure.share(), now);
  }
  if (!pace.degree || job.header().degree || kind_of(*next) != pace.kind) return std::nullopt;
  return pace.degree->full_until(now);
}

std::optional<TimePoint> Pacer::claim_wake_up(const Job& job, TimePoint now) {
  const TimePoint time = holds_until(job, now).value_or(TimePoint::max());
  Pace& pace = paces_.at(job.id());
  if (time == TimePoint::max() || (pace.wake_up > now && pace.wake_up <= time)) return std::nullopt;
  return pace.wake_up = time;
}

int Pacer::degree_of(const Job& job, int ceiling) const {
  const auto entry = paces_.find(job.id());
  if (entry == paces_.end()) return ceiling;
  const std::optional<AdaptiveDegree>& adaptive = entry->second.degree;
  return adaptive ? std::min(ceiling, adaptive->degree()) : ceiling;
}

std::string Pacer::note_for(const Job& job) const {
  const auto entry = paces_.find(job.id());
  if (entry == paces_.end() || job.header().degree == 0) return {};
  const Pace& pace = entry->second;
  if (!pace.sizers.empty() && pace.pressure.cause() != Cause::None) return pace.pressure.reason();
  const double share = job.header().duty_cycle;
  return share < 1 ? fmt::format("holds back to its duty cycle of {:g}", share) : "";
}

void Pacer::note_assigned(const Run& run, int ceiling, TimePoint now) {
  const Job& job = *run.first().job;
  Task& task = run.first().task();
  const bool is_sliced = task.traits.is_sliced;
  const bool may_adapt =
      !job.header().degree && (is_sliced || job.tasks_left() >= AdaptiveDegree::kRoundsForTrial * ceiling);
  Pace* pace = is_sliced || may_adapt ? &paces_[job.id()] : find(job);
  if (pace == nullptr) return;
  if (is_sliced) {
    size_slice(*pace, task);
    pace->pressure_cycle.note_sessions(++pace->running_slices, pace->pressure.share(), now);
  }
  if (job.header().degree || std::exchange(pace->kind, kind_of(task)) != kind_of(task)) pace->degree.reset();
  if (may_adapt && !pace->degree)
    pace->degree.emplace(is_sliced ? AdaptiveDegree::Start::Low : AdaptiveDegree::Start::AtCeiling, ceiling);
  if (pace->degree) pace->degree->note_assigned(run.id.session, ceiling, now);
}

void Pacer::note_started(const Run& run, TimePoint now) {
  Pace* pace = find(*run.first().job);
  if (pace != nullptr && pace->degree) pace->degree->note_started(run.id.session, now);
}

void Pacer::note_ended(const Run& run, const RunEnded* ended, TimePoint now) {
  const Job& job = *run.first().job;
  Pace* pace = find(job);
  if (pace == nullptr || run.mode == StartRun::Mode::Gate) return;
  const Task& task = run.first().task();
  auto work = static_cast<std::int64_t>(ended == nullptr ? 0 : ended->committed);
  if (task.traits.is_sliced) {
    pace->pressure_cycle.note_sessions(--pace->running_slices, pace->pressure.share(), now);
    const bool has_report = ended != nullptr && ended->slice;
    work = has_report ? learn_from_slice(*pace, task, *ended->slice, now - run.started, now) : 0;
    if (ended == nullptr || ended->next != RunEnded::Next::Unfinished) pace->sizers.erase(task.key.task);
  }
  if (pace->degree) pace->degree->note_ended(run.id.session, work, job.tasks_left(), now);
}

void Pacer::note_sessions(const Job& job, TimePoint now) {
  const double share = job.header().duty_cycle;
  if (share < 1 && job.phase() != Job::Phase::Dropped) paces_.try_emplace(job.id());
  if (Pace* pace = find(job)) pace->duty_cycle.note_sessions(job.sessions(), share, now);
}

/// A job that was dropped may have come back under its id while its old runs are still being stopped.
Pacer::Pace* Pacer::find(const Job& job) {
  const auto entry = paces_.find(job.id());
  return entry == paces_.end() || job.phase() == Job::Phase::Dropped ? nullptr : &entry->second;
}

void Pacer::size_slice(Pace& pace, Task& task) {
  const SliceSizer first = pace.loop_sizers[task.traits.loop].cautious();
  task.slice = pace.sizers.try_emplace(task.key.task, first).first->second.next();
  if (pace.pressure.cause() == Cause::ReplicaLag) task.slice = {};
  if (pace.pressure.cause() == Cause::QueuedSessions)
    task.slice.rows = std::max<std::int64_t>(1, task.slice.rows / kShorterBesideQueue);
}

std::int64_t Pacer::learn_from_slice(Pace& pace, const Task& task, const SliceReport& report,
                                     Duration elapsed, TimePoint now) {
  SliceSizer& sizer = pace.sizers.at(task.key.task);
  // The sizer learns what a slice of its own size would have taken.
  const std::int64_t shorter = std::min(sizer.next().rows / task.slice.rows, kShorterBesideQueue);
  sizer.learn({.overran = report.overran, .rows = report.rows * shorter}, elapsed * shorter);
  const bool counts = pace.pressure.cause() == Cause::None && sizer.was_full_size(report);
  pace.loop_sizers[task.traits.loop] = sizer;
  if (!report.overran) pace.pressure.learn(report, now);
  return counts ? report.rows : 0;
}

}  // namespace dbparallel
