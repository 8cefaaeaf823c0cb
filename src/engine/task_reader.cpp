#include "engine/task_reader.h"

#include <algorithm>

#include "engine/attempts.h"
#include "engine/retry_policy.h"
#include "engine/target_runs.h"

namespace dbparallel {
namespace {

constexpr std::size_t kMemoryBudget = std::size_t{8} << 20;
constexpr std::size_t kTaskOverhead = 256;
/// Tasks in all pages, shared out among the jobs.
constexpr std::size_t kTasksInPages = 8192;
constexpr std::size_t kLargestPage = 2048;
constexpr std::size_t kMaxParkedPerJob = 4096;
constexpr int kJobsReadPerExchange = 8;
constexpr int kRangesReadPerJob = 64;
constexpr int kFewSessions = 4;
constexpr int kCallbackRange = -1;
/// Like any resource that nobody has declared, it has room for one task.
constexpr const char* kCrashSuspects = "tasks that ran when the server crashed";
constexpr const char* kGivenUp =
    "it was not started again, since the server or its pump kept stopping while it ran. Its work was "
    "rolled back. See in the server's log whether it is the cause, as by using up memory; then use "
    "resume_pjob.";

}  // namespace

void TaskReader::keep_fed(const JobRef& job) {
  if (const std::optional<TaskId> id = job->claim_callback()) {
    add_read(job, {.job = job->id(), .task_range = kCallbackRange, .first = *id, .last = *id, .limit = 1});
  }
  if ((tasks_wanted(*job) > 0 || wants_target_tasks(*job)) && is_hungry_.insert(job.get()).second)
    hungry_.push_back(job);
}

void TaskReader::request_pages() {
  const int jobs = is_over_budget() ? std::min(kJobsReadPerExchange, scheduler_.pool.spare_capacity())
                                    : kJobsReadPerExchange;
  for (int served = 0; served < jobs && !hungry_.empty();) {
    const JobRef job = std::move(hungry_.front());
    hungry_.pop_front();
    is_hungry_.erase(job.get());
    int wanted = tasks_wanted(*job);
    const bool reads_for_targets = wants_target_tasks(*job);
    if (wanted > 0 || reads_for_targets) ++served;
    while (wanted > 0 && job->reads() < kRangesReadPerJob) {
      std::optional<TaskRead> read = job->edit_plan().claim_read(job->id(), wanted);
      if (!read) break;
      wanted -= read->limit;
      add_read(job, std::move(*read));
    }
    if (reads_for_targets) read_for_targets(job);
  }
}

void TaskReader::accept(const JobRef& job, TaskPage page) {
  if (job->phase() == Job::Phase::Dropped) return;
  job->add_reads(-1);
  Plan::Place place;
  if (page.task_range != kCallbackRange) {
    place = job->edit_plan().finish_read(page.task_range, page.tasks);
  } else if (page.tasks.empty()) {
    job->end_callback(page.callback_end.value_or(TaskEnd::Succeeded), {});
  }
  queue_tasks(job, std::move(page.tasks), place);
}

void TaskReader::accept_all(const JobRef& job, std::vector<Task> tasks) {
  if (job->header().tasks_ended) return;
  if (const auto read = job->edit_plan().claim_read(job->id(), static_cast<int>(tasks.size()))) {
    const Plan::Place place = job->edit_plan().finish_read(read->task_range, tasks);
    queue_tasks(job, std::move(tasks), place);
  }
}

void TaskReader::give_up(const ReadTasks& read, const std::string& reason) {
  read.job->note_unreadable("the pump cannot read its tasks: " + reason);
  accept(read.job, {.task_range = read.read.task_range, .callback_end = TaskEnd::Failed});
}

bool TaskReader::is_over_budget() const { return *bytes_ > kMemoryBudget; }

/// How many more tasks the job should have in memory. Over the budget, only what fits its share of that, or
/// what it could start now: a paused job's long texts must not slow the others.
int TaskReader::tasks_wanted(const Job& job) const {
  if (job.phase() == Job::Phase::Dropped || job.header().tasks_ended) return 0;
  if (job.reads() > 0 || !job.plan().has_open_task_range()) return 0;
  if (job.is_halted()) return job.seeks_doubts() ? kLargestPage : 0;
  const std::size_t parked = job.queue().parked_count();
  if (parked >= kMaxParkedPerJob) return 0;
  const std::size_t queued = job.queue().count_from(job.plan().next_rank());
  const std::size_t jobs = scheduler_.jobs.all().size();
  std::size_t page = std::clamp<std::size_t>(kTasksInPages / jobs, 2, kLargestPage);
  if (is_over_budget()) {
    const std::size_t share = job.largest_task() == 0 ? 0 : kMemoryBudget / jobs / job.largest_task();
    if (share < parked + 2) return queued + parked == 0 && job.sessions() < scheduler_.degree_of(job) ? 1 : 0;
    page = std::min(page, share - parked);
  }
  return queued > page / 2 ? 0 : static_cast<int>(page - queued);
}

bool TaskReader::wants_target_tasks(const Job& job) const {
  if (job.plan().open_targets() == 0 || job.reads() > 0) return false;
  if (job.phase() == Job::Phase::Dropped || job.header().tasks_ended) return false;
  if (job.is_halted()) return job.seeks_doubts();
  const bool is_running_short = !job.targets().has_candidate() && job.sessions() < kFewSessions;
  return job.plan().has_due_target() && (!is_over_budget() || is_running_short);
}

/// Each target has a share of a page, so one that takes no task keeps no other from being read.
void TaskReader::read_for_targets(const JobRef& job) {
  const std::size_t shares =
      scheduler_.jobs.all().size() * std::max(job->plan().open_targets(), job->targets().all().size());
  std::size_t page = is_over_budget() ? 1 : std::clamp<std::size_t>(kTasksInPages / shares, 2, kLargestPage);
  if (job->is_halted()) page = kLargestPage;
  // Until a task has been read, their size is unknown.
  auto allowed = static_cast<int>(
      job->largest_task() == 0 || is_over_budget() ? 1 : 1 + kMemoryBudget / 8 / job->largest_task());
  while (allowed > 0 && job->reads() < kRangesReadPerJob) {
    const std::optional<std::string> target = job->edit_plan().take_due_target(job->is_halted());
    if (!target) return;
    const TaskQueue& queue = job->queue(*target);
    const std::size_t queued = job->is_halted() ? 0 : queue.unparked_count() + queue.parked_count();
    for (int wanted = queued > page / 2 ? 0 : static_cast<int>(page - queued);
         wanted > 0 && job->reads() < kRangesReadPerJob;) {
      std::optional<TaskRead> read = job->edit_plan().claim_read(job->id(), wanted, *target);
      if (!read) break;
      wanted -= read->limit;
      allowed -= read->limit;
      add_read(job, std::move(*read));
    }
  }
}

void TaskReader::add_read(const JobRef& job, TaskRead read) {
  job->add_reads(1);
  scheduler_.outbox.add(ReadTasks{std::move(read), job});
}

void TaskReader::queue_tasks(const JobRef& job, std::vector<Task> tasks, Plan::Place place) {
  for (Task& task : tasks) {
    task.read_at = scheduler_.now;
    if (task.crashes >= kCrashesToRunApart) task.resources.emplace_back(kCrashSuspects);
    if (job->header().snapshot && !is_callback(task.key.task)) {
      task.snapshot.emplace();
      // Under the snapshot a slice would not see how far the ones before it came.
      task.traits.is_sliced = false;
    }
    // What is learnt of a text on one database does not hold on another.
    if (!task.target.empty()) task.traits.fingerprint ^= std::hash<std::string>()(task.target);
    std::ranges::sort(task.resources);
    task.resources.erase(std::ranges::unique(task.resources).begin(), task.resources.end());
    const std::size_t bytes = task.sql.size() + kTaskOverhead;
    *bytes_ += bytes;
    job->note_task_bytes(bytes);
    QueuedTask queued{.task = {new Task(std::move(task)),
                               [total = bytes_, bytes](const Task* done) {
                                 *total -= bytes;
                                 delete done;
                               }},
                      .place = place};
    const std::string& target = queued.task->target;
    if (!target.empty() && hold_if_lost(scheduler_, job, queued)) continue;
    if (queued.task->in_doubt) {
      scheduler_.outbox.add(HideRunning{queued.task->key});
      record_outcome(scheduler_, assign(job, std::move(queued)),
                     in_doubt_outcome("its pump stopped while it ran"), false);
    } else if (has_no_attempt_left(*queued.task)) {
      record_outcome(scheduler_, assign(job, std::move(queued)),
                     {.end = TaskEnd::Interrupted, .error = {TaskError::Kind::Permanent, "08006", kGivenUp}},
                     false);
    } else if (job->is_halted()) {
      job->note_discarded();
    } else {
      job->edit_queue(target).push_back(std::move(queued));
    }
  }
}

}  // namespace dbparallel
