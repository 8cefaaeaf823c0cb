#include "engine/attempts.h"

#include <fmt/format.h>

#include "engine/retry_policy.h"

namespace dbparallel {
namespace {

void end_task(Scheduler& scheduler, const Assignment& assignment, TaskEnd end, std::string error) {
  Job& job = *assignment.job;
  job.add_in_flight(-1);
  if (is_callback(assignment.task().key.task)) {
    job.end_callback(end, std::move(error));
  } else if (end == TaskEnd::Succeeded) {
    job.count_success();
    if (Plan::Step* step = assignment.queued.place.step;
        step != nullptr && job.edit_plan().count_success(*step)) {
      job.add_deferred(1);
      scheduler.outbox.add(ReleaseStep{assignment.job, step});
    }
  }
}

void count_attempt(Scheduler& scheduler, TaskEnd end) {
  ++scheduler.statistics.attempts_ended.at(static_cast<std::size_t>(end));
}

}  // namespace

void give_back(Assignment assignment) {
  assignment.job->add_in_flight(-1);
  assignment.job->edit_queue(assignment.task().target).push_front(std::move(assignment.queued));
}

void queue_next_slice(Assignment assignment) {
  Job& job = *assignment.job;
  if (job.tasks_left() > std::int64_t{2} * job.sessions()) return give_back(std::move(assignment));
  job.add_in_flight(-1);
  job.edit_queue().push_back(std::move(assignment.queued));
}

std::optional<Assignment> split_at(Scheduler& scheduler, std::vector<Assignment> tasks, std::size_t index) {
  for (std::size_t done = 0; done < std::min(index, tasks.size()); ++done) {
    count_attempt(scheduler, TaskEnd::Succeeded);
    end_task(scheduler, tasks[done], TaskEnd::Succeeded, {});
  }
  if (index >= tasks.size()) return std::nullopt;
  for (std::size_t rest = tasks.size() - 1; rest > index; --rest) give_back(std::move(tasks[rest]));
  return std::move(tasks[index]);
}

void record_outcome(Scheduler& scheduler, Assignment assignment, Outcome outcome, bool blameless) {
  outcome.key = assignment.task().key;
  const std::optional<Duration> retry_after = judge(assignment.task(), blameless, outcome);
  count_attempt(scheduler, outcome.end);
  // Counted before the outcome is saved, so that a job at its limit of failures starts nothing meanwhile.
  const bool failed = outcome.end != TaskEnd::Succeeded && outcome.end != TaskEnd::Canceled;
  if (failed && !retry_after && !is_callback(outcome.key.task)) {
    assignment.job->count_failure(
        fmt::format("task {} {}: {}", outcome.key.task, name_of(outcome.end), outcome.error.message));
  }
  scheduler.outbox.add(SaveOutcome{std::move(outcome), std::move(assignment), retry_after});
}

void fail_tasks(Scheduler& scheduler, const JobRef& job, std::list<QueuedTask> tasks,
                const TaskError& error) {
  for (QueuedTask& queued : tasks) {
    if (job->is_halted()) return job->note_discarded();
    record_outcome(scheduler, assign(job, std::move(queued)), {.end = TaskEnd::Failed, .error = error},
                   false);
  }
}

void on_outcome_saved(Scheduler& scheduler, SaveOutcome saved) {
  if (!saved.retry_after) {
    end_task(scheduler, saved.assignment, saved.outcome.end, std::move(saved.outcome.error.message));
    return;
  }
  Task& task = saved.assignment.task();
  ++task.key.attempt;
  ++(saved.outcome.charged ? task.charged_attempts : task.free_attempts);
  task.in_doubt = false;
  saved.assignment.job->add_in_flight(-1);
  saved.assignment.job->add_deferred(1);
  scheduler.timers.emplace(scheduler.now + *saved.retry_after, RetryTask{std::move(saved.assignment)});
}

void queue_retry(Assignment assignment) {
  Job& job = *assignment.job;
  job.add_deferred(-1);
  // A deadline or a limit of failures may have ended the job's tasks meanwhile.
  if (job.header().tasks_ended && !is_callback(assignment.task().key.task)) return;
  job.edit_queue(assignment.task().target).push_front(std::move(assignment.queued));
}

Outcome in_doubt_outcome(const std::string& cause) {
  return {
      .end = TaskEnd::Interrupted,
      .error = {
          .code = "08007",
          .message =
              cause +
              ". The task commits by itself or on another server, so some or all of its work may be done. "
              "Check that, then use resume_pjob; or give it retries if it is safe to repeat."}};
}

}  // namespace dbparallel
