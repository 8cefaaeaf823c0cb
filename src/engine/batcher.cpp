#include "engine/batcher.h"

#include <algorithm>
#include <utility>

#include "engine/scheduler.h"

namespace dbparallel {
namespace {

constexpr std::size_t kMaxBatchTasks = 64;
constexpr std::size_t kMaxBatchBytes = std::size_t{256} << 10;
/// Work that takes less than this is not worth a round trip to a session of its own.
constexpr Duration kSmallestShare = std::chrono::microseconds(1200);
/// While no other session works, the server has a core to spare for the rest.
constexpr Duration kSmallestFirstShare = kSmallestShare / 5;
/// Short, because a routine that a task calls may be replaced.
constexpr Duration kQuickFor = std::chrono::seconds(1);
constexpr Duration kTrialAfter = kQuickFor * 9 / 10;
/// The estimate of a task's time may double in this long.
constexpr Duration kEstimateLasts = std::chrono::milliseconds(100);
constexpr std::size_t kMaxFingerprints = 4096;

}  // namespace

class Batcher::Builder {
 public:
  Builder(Scheduler& scheduler, Slot& slot, std::size_t size, std::size_t smallest)
      : scheduler_(scheduler),
        login_(slot.login),
        tasks_(slot.current_run().tasks),
        target_(tasks_.front().task().target),
        kind_(slot.current_run().batch_kind),
        size_(size),
        smallest_(smallest) {}

  /// The job's share is small enough for its last batches to end together, unless other jobs fill the gaps.
  void add_from(const JobRef& job) {
    const auto waiting = static_cast<std::size_t>(job->tasks_left(target_));
    const std::size_t rivals = scheduler_.jobs.ready().size() + scheduler_.jobs.sessionless().size();
    const int degree = scheduler_.pacer.degree_of(*job, scheduler_.degree_of(*job));
    const std::size_t parts = 2 * static_cast<std::size_t>(degree);
    std::size_t share = std::max(waiting / (parts - std::min(rivals, parts - 1)), smallest_);
    while (share-- > 0 && fits(*job)) add_front(job);
  }

  void add_from_other_jobs() {
    ReadyQueue& ready = scheduler_.jobs.ready();
    const std::size_t share = std::max(tasks_.size() + ready.size() / 4, smallest_);
    while (tasks_.size() < share && ready.size() > 0) {
      const JobRef job = ready.front(scheduler_.now);
      if (job->header().login != login_ || job->needs_gate_check(scheduler_.now) || !fits(*job)) return;
      add_front(job);
      add_from(job);
      ready.note_served(job->id(), scheduler_.now);
    }
  }

 private:
  [[nodiscard]] bool fits(const Job& job) const {
    const Task* task = job.queue(target_).front();
    if (tasks_.size() >= size_ || task == nullptr || !job.allows_batches(scheduler_.now)) return false;
    const Task& first = tasks_.front().task();
    return bytes_ + task->sql.size() <= kMaxBatchBytes && !scheduler_.must_record_start(*task) &&
           scheduler_.batcher.size_for(login_, *task, scheduler_.now) > 1 &&
           scheduler_.batcher.pace_of(login_, *task).kind == kind_ &&
           (target_.empty() || task->timeout == first.timeout) &&
           (task->settings == first.settings || *task->settings == *first.settings);
  }

  void add_front(const JobRef& job) {
    tasks_.push_back(assign(job, job->edit_queue(target_).pop_front()));
    bytes_ += tasks_.back().task().sql.size();
  }

  Scheduler& scheduler_;
  const std::string& login_;
  std::vector<Assignment>& tasks_;
  const std::string& target_;
  BatchKind kind_;
  std::size_t size_;
  std::size_t smallest_;
  std::size_t bytes_ = 0;
};

void Batcher::fill(Scheduler& scheduler, Slot& slot) {
  Run& run = slot.current_run();
  const Assignment first = run.first();
  const std::size_t size = size_for(slot.login, first.task(), scheduler.now);
  if (size == 0) return;
  Pace& pace = paces_.at(key(slot.login, first.task()));
  if (scheduler.now >= pace.next_trial) {
    pace.next_trial = TimePoint::max();
    return;
  }
  run.mode = StartRun::Mode::Batch;
  run.batch_kind = pace.kind;
  const Duration smallest = scheduler.pool.busy() > 1 ? kSmallestShare : kSmallestFirstShare;
  Builder batch(scheduler, slot, size, static_cast<std::size_t>(smallest / pace.per_task));
  batch.add_from(first.job);
  if (!run.borrowed && !slot.target) batch.add_from_other_jobs();
}

void Batcher::learn(const std::string& login, const Run& run, const RunEnded& ended, TimePoint now) {
  const std::uint64_t first = key(login, run.first().task());
  if (run.mode != StartRun::Mode::Batch && ended.batch_kind) {
    if (paces_.size() >= kMaxFingerprints) paces_.clear();
    Pace& renewed = paces_[first];
    renewed.quick_until = now + kQuickFor;
    renewed.next_trial = now + kTrialAfter;
    renewed.kind = *ended.batch_kind;
  }
  const auto pace = paces_.find(first);
  if (run.mode != StartRun::Mode::Batch || pace == paces_.end()) return;
  if (ended.next == RunEnded::Next::NotStarted && ended.committed == 0) {
    paces_.erase(pace);
  } else if (run.settled == 0) {
    learn_size(pace->second, run, ended, now);
  }
}

std::size_t Batcher::size_for(const std::string& login, const Task& task, TimePoint now) const {
  const auto pace = paces_.find(key(login, task));
  if (pace == paces_.end() || now >= pace->second.quick_until || task.snapshot) return 0;
  if (task.traits.needs_mark && pace->second.kind != BatchKind::Marked) return 0;
  // A larger batch's clock is too coarse for a short timeout, and it would hold resources for tasks that do
  // not run.
  const bool has_short_timeout = task.timeout != Duration::zero() && task.timeout < std::chrono::seconds(1);
  return has_short_timeout || !task.resources.empty() ? 1 : pace->second.batch_size;
}

/// Sizes later batches so that few tasks are sent only to come back unstarted.
void Batcher::learn_size(Pace& pace, const Run& run, const RunEnded& ended, TimePoint now) {
  const std::size_t committed = ended.committed;
  const std::size_t sent = run.tasks.size();
  if (committed > 0) {
    // The whole run's time makes the tasks of a small batch seem slow, which keeps batches small.
    const Duration time = ended.server_time > Duration::zero() ? ended.server_time : now - run.started;
    // Follows a faster batch at once and a slower one gradually, since most delay is the machine's.
    const Duration per_task = time / static_cast<Duration::rep>(committed);
    const Duration age = std::min(now - std::exchange(pace.measured, now), kQuickFor);
    const Duration most = pace.per_task + pace.per_task * age.count() / kEstimateLasts.count() + Duration(1);
    pace.per_task = std::clamp(per_task, Duration(1), most);
  }
  std::size_t& size = pace.batch_size;
  size = std::min(kMaxBatchTasks,
                  committed < sent ? std::max(committed, size * 3 / 4) + 1 : std::max(size, sent * 2));
}

}  // namespace dbparallel
