#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "core/exchange.h"
#include "engine/gate.h"
#include "engine/target_queues.h"
#include "engine/task_queue.h"

namespace dbparallel {

/// The jobs that have changed since dispatch, and since the last exchange, looked at them.
struct ChangedJobs {
  std::set<JobId> for_dispatch;
  std::set<JobId> for_exchange;
};

/// A started job in the primary's memory. Every change to it lists it in `ChangedJobs`.
class Job {
 public:
  enum class Phase {
    Starting,   ///< WAITING_TO_RUN. No task starts before the store has made it RUNNING.
    Running,    ///< Its parallel tasks run.
    Stopping,   ///< It has met its deadline or its limit of failures. Running tasks go on.
    Callback,   ///< Its parallel tasks have ended.
    Canceling,  ///< Its running tasks are being stopped.
    Dropped,    ///< It has left the pump's memory.
  };

  Job(JobHeader header, std::vector<TaskRange> task_ranges, ChangedJobs& changes);

  [[nodiscard]] JobId id() const { return header_.id; }
  /// Its state is the one that the store has confirmed.
  [[nodiscard]] const JobHeader& header() const { return header_; }
  [[nodiscard]] Phase phase() const;
  /// It will start no more tasks, but for a callback.
  [[nodiscard]] bool is_halted() const;
  /// Nothing of it is under way, so the store knows all about it.
  [[nodiscard]] bool is_at_rest() const;
  /// The tasks in memory are no longer the store's. It starts none, and is read again once it is idle.
  [[nodiscard]] bool is_outdated() const;
  /// No session and no exchange is at work for it.
  [[nodiscard]] bool is_idle() const;
  /// A batch starts its tasks without asking the engine, so it cannot keep to a limit.
  [[nodiscard]] bool allows_batches(TimePoint now) const;
  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// Those that wait in that queue for a session, and all that have yet to be read.
  [[nodiscard]] std::int64_t tasks_left(const std::string& target = {}) const {
    return static_cast<std::int64_t>(queue(target).unparked_count()) + plan().unread();
  }
  [[nodiscard]] const TaskQueue& queue() const { return queue_; }
  [[nodiscard]] const TaskQueue& queue(const std::string& target) const {
    return target.empty() ? queue_ : targets().of(target);
  }
  [[nodiscard]] bool uses_targets() const { return targets_ != nullptr; }
  [[nodiscard]] const TargetQueues& targets() const;
  [[nodiscard]] const Gate& gate() const { return gate_; }
  [[nodiscard]] bool needs_gate_check(TimePoint now) const {
    return !header_.gate.empty() && !header_.tasks_ended && gate_.needs_check(now);
  }
  /// Sessions that hold its tasks. The degree caps this.
  [[nodiscard]] int sessions() const { return sessions_; }

  Plan& edit_plan() { return edit(plan_); }
  TaskQueue& edit_queue() { return edit(queue_); }
  TaskQueue& edit_queue(const std::string& target);
  TargetQueues& edit_targets();
  /// Brings `targets().has_candidate()` up to date.
  void refresh_targets() { targets_->refresh(); }
  Gate& edit_gate() { return edit(gate_); }
  void add_sessions(int count) { edit(sessions_) += count; }
  void update(JobHeader header);
  void set_deadline(TimePoint deadline, TimePoint now);
  /// A task was read while it was halted, and was not kept.
  void note_discarded() { discarded_ = true; }
  /// Cancels it on the pump's own account.
  void abandon(std::string reason) { edit(abandoned_) = std::move(reason); }
  void drop();
  /// For a change outside the job that may let it go on.
  void reconsider();

  /// Counts tasks in a session or having their outcome recorded. The job cannot end before they do.
  void add_in_flight(int count) { edit(in_flight_) += count; }
  /// Counts retries that wait for their time, and steps that wait for an exchange.
  void add_deferred(int count) { edit(deferred_) += count; }
  void count_success() { ++edit(succeeded_); }
  [[nodiscard]] std::int64_t succeeded() const { return succeeded_; }
  void count_failure(std::string description);
  void end_callback(TaskEnd end, std::string error);

  void add_reads(int count) { edit(reads_) += count; }
  [[nodiscard]] int reads() const { return reads_; }
  /// Though halted it reads on, since a task in doubt must end INTERRUPTED and not stay RUNNING.
  [[nodiscard]] bool seeks_doubts() const;
  /// The callback to read, once, when its turn has come.
  std::optional<TaskId> claim_callback();
  void note_unreadable(std::string reason) { edit(unreadable_) = std::move(reason); }
  void note_task_bytes(std::size_t bytes) { largest_task_ = std::max(largest_task_, bytes); }
  [[nodiscard]] std::size_t largest_task() const { return largest_task_; }

  void note_self_committing(const Task& task) { self_committing_.insert(task.traits.fingerprint); }
  [[nodiscard]] bool needs_mark(const Task& task) const {
    return task.traits.needs_mark || self_committing_.contains(task.traits.fingerprint);
  }

  /// After a failure that the remaining tasks of a loop, or all that need the snapshot, would only repeat.
  void skip_loop(std::uint64_t loop) { skipped_loops_.insert(loop); }
  void skip_snapshot_tasks() { skips_snapshot_tasks_ = true; }
  [[nodiscard]] bool skips(const Task& task) const {
    return (task.snapshot && skips_snapshot_tasks_) || skipped_loops_.contains(task.traits.loop);
  }

  // Changes of its state in the store, one at a time. See job_changes.cpp.
  /// A session is ready for its first task, so it should become RUNNING.
  void request_run();
  /// The change that is due, if any. One of the three calls below must answer it.
  std::optional<JobChange> propose_change();
  void note_change_applied(const JobChange& change);
  void note_change_refused();
  void allow_change() { edit(change_) = Change::None; }
  /// A user's transaction keeps it from becoming RUNNING.
  [[nodiscard]] bool is_locked() const { return change_ == Change::Refused && phase() == Phase::Starting; }

  /// Why it fails, in words that hold no user's text.
  [[nodiscard]] std::string failure_reason() const;

  /// Returns whether the store has another note for it, or may have.
  bool replace_note(const std::string& note) { return std::exchange(note_, note) != note; }

 private:
  enum class Change { None, UnderWay, Refused };
  class Proposal;

  template <typename Member>
  Member& edit(Member& member) {
    reconsider();
    return member;
  }

  [[nodiscard]] bool has_too_many_failures() const;
  void clear_queues();
  [[nodiscard]] bool has_tasks_to_read() const {
    return plan_.has_open_task_range() || plan_.open_targets() > 0;
  }
  [[nodiscard]] bool tasks_are_over() const;
  void propose_while_tasks_run(Proposal& proposal) const;
  void propose_after_callback(TaskEnd end, Proposal& proposal) const;

  ChangedJobs& changes_;
  JobHeader header_;
  Plan plan_;
  TaskQueue queue_;
  /// Null until it has a task for a target.
  std::unique_ptr<TargetQueues> targets_;
  Gate gate_;
  Change change_ = Change::None;
  /// An earlier term has worked on it, so a task that is yet to be read may be in doubt.
  bool recovered_;
  bool wants_to_run_ = false;
  bool callback_claimed_ = false;
  bool dropped_ = false;
  bool past_deadline_ = false;
  bool discarded_ = false;
  bool text_replaced_ = false;
  TimePoint deadline_ = TimePoint::max();
  bool skips_snapshot_tasks_ = false;

  int sessions_ = 0;
  int in_flight_ = 0;
  int reads_ = 0;
  int deferred_ = 0;
  std::int64_t succeeded_ = 0;
  std::int64_t failed_ = 0;
  std::size_t largest_task_ = 0;
  std::optional<TaskEnd> callback_end_;
  std::set<std::uint64_t> self_committing_;
  std::set<std::uint64_t> skipped_loops_;

  // For the job's log.
  std::string first_failure_;
  std::string callback_failure_;
  std::string abandoned_;
  std::string unreadable_;
  /// None if an earlier term may have left one.
  std::optional<std::string> note_;
};

using JobRef = std::shared_ptr<Job>;

/// A task that has left its job's queue.
struct Assignment {
  JobRef job;
  QueuedTask queued;

  [[nodiscard]] Task& task() const { return *queued.task; }
};

/// The job cannot end until a call in attempts.h has settled the assignment.
inline Assignment assign(const JobRef& job, QueuedTask queued) {
  job->add_in_flight(1);
  return {job, std::move(queued)};
}

}  // namespace dbparallel
