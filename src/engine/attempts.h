#pragma once

// The ways in which a task that has left its job's queue comes to rest.

#include "engine/scheduler.h"

namespace dbparallel {

/// It did not start. It goes back to the front of the queue at no cost.
void give_back(Assignment assignment);

/// A sliced task goes on at once, but a job's last few take turns, so that they end together.
void queue_next_slice(Assignment assignment);

/// Takes a run's tasks. Settles those before `index` as successes, gives back those after it, and returns the
/// one at it.
std::optional<Assignment> split_at(Scheduler& scheduler, std::vector<Assignment> tasks, std::size_t index);

/// `blameless` says that the attempt left no trace and that the task did nothing wrong.
void record_outcome(Scheduler& scheduler, Assignment assignment, Outcome outcome, bool blameless);

/// The tasks fail without running, until that halts the job.
void fail_tasks(Scheduler& scheduler, const JobRef& job, std::list<QueuedTask> tasks, const TaskError& error);

/// Ends the task, or sets the time of its next attempt.
void on_outcome_saved(Scheduler& scheduler, SaveOutcome saved);

void queue_retry(Assignment assignment);

/// The outcome of an attempt that may have committed something before its session or pump was lost.
Outcome in_doubt_outcome(const std::string& cause);

}  // namespace dbparallel
