#include "engine/runs.h"

#include <algorithm>
#include <ranges>

#include "engine/attempts.h"
#include "engine/target_runs.h"

namespace dbparallel {
namespace {

/// A shorter run is never shown as RUNNING, which saves two writes.
constexpr Duration kPublishAfter = std::chrono::milliseconds(20);
/// How long a cancel may wait to learn which jobs its tasks wait for.
constexpr Duration kCancelDelay = std::chrono::milliseconds(100);

using Mode = StartRun::Mode;

void count_sessions(Scheduler& scheduler, const Run& run, int step) {
  if (run.mode == Mode::Gate) return;
  const Job* previous = nullptr;
  for (const Assignment& assignment : run.tasks) {
    if (assignment.job.get() == std::exchange(previous, assignment.job.get())) continue;
    assignment.job->add_sessions(step);
    scheduler.pacer.note_sessions(*assignment.job, scheduler.now);
  }
}

void publish(Scheduler& scheduler, const Slot& slot, Run& run) {
  run.published = true;
  run.publish_at.reset();
  const bool is_held = run.phase == Run::Phase::Held;
  scheduler.outbox.add(
      ShowRunning{.row = {.key = run.first().task().key,
                          .server_session = slot.server_id(),
                          .elapsed = is_held ? Duration::zero() : scheduler.now - run.since,
                          .marked = run.mode == Mode::Marked,
                          .progress_done = run.progress ? std::optional(run.progress->done) : std::nullopt,
                          .progress_total = run.progress ? run.progress->total : std::nullopt},
                  .held_run = run.awaits_durable_row ? std::optional(run.id) : std::nullopt});
}

/// Much may have changed while the run was held. It already counts against each limit.
bool must_not_start(const Scheduler& scheduler, const Assignment& assignment) {
  const Job& job = *assignment.job;
  const Hold hold = scheduler.hold_of(job);
  const bool over_a_limit = std::max(job.sessions(), 1) > scheduler.degree_of(job) ||
                            (assignment.task().target.empty() && scheduler.pool.spare_capacity() < 0) ||
                            scheduler.resources.is_overdrawn(assignment.task().resources);
  return over_a_limit || scheduler.settings.paused || (hold != Hold::None && hold < Hold::Gate);
}

void start(Scheduler& scheduler, const Slot& slot, Run& run) {
  run.phase = Run::Phase::Started;
  run.started = run.since = scheduler.now;
  if (run.mode != Mode::Gate && !run.published) run.publish_at = scheduler.now + kPublishAfter;
  // A task that goes from slice to slice stays RUNNING.
  if (run.first().task().traits.is_sliced && !run.published) publish(scheduler, slot, run);
  scheduler.pacer.note_started(run, scheduler.now);
  const Duration timeout = run.first().task().timeout;
  scheduler.watch_runs_by(scheduler.now +
                          (timeout == Duration::zero() ? kPublishAfter : std::min(timeout, kPublishAfter)));
  StartRun command{.session = run.id.session, .mode = run.mode, .batch_kind = run.batch_kind};
  command.target_run = run.record ? run.record->id : 0;
  command.settled_runs = std::move(run.settled_runs);
  for (const Assignment& assignment : run.tasks) command.tasks.push_back(assignment.queued.task);
  scheduler.pool.start(std::move(command));
}

void start_if_ready(Scheduler& scheduler, Slot& slot) {
  Run& run = slot.current_run();
  if (std::ranges::any_of(run.tasks, [&](const Assignment& one) { return must_not_start(scheduler, one); })) {
    abandon_run(scheduler, slot);
    return;
  }
  // Until it has a session a job stays WAITING_TO_RUN, and try_cancel_pjob can still take it.
  if (!slot.identity) return;
  bool jobs_running = true;
  for (const Assignment& assignment : run.tasks) {
    if (run.mode == Mode::Gate || assignment.job->phase() != Job::Phase::Starting) continue;
    jobs_running = false;
    assignment.job->request_run();
  }
  if (!jobs_running || !slot.registered) return;
  if (slot.target && !run.record) record_target_run(scheduler, slot);
  if (run.awaits_durable_row && !run.published) publish(scheduler, slot, run);
  if (!run.awaits_durable_row && !run.awaits_record) start(scheduler, slot, run);
}

std::optional<TaskEnd> reason_to_stop(Scheduler& scheduler, Run& run) {
  const Job& job = *run.first().job;
  if (job.phase() == Job::Phase::Dropped) return TaskEnd::Canceled;
  if (job.phase() == Job::Phase::Canceling && !run.cancel_at) {
    run.cancel_at = scheduler.now + kCancelDelay;
    scheduler.outbox.add(ReadWaits{scheduler.now});
  }
  if (run.cancel_at && scheduler.now >= *run.cancel_at) return TaskEnd::Canceled;
  const Duration timeout = run.first().task().timeout;
  if (timeout != Duration::zero() && scheduler.now >= run.since + timeout) return TaskEnd::TimedOut;
  const bool aborting = scheduler.mode == Scheduler::Mode::Aborting;
  if (aborting || (run.mode == Mode::Gate && scheduler.is_left_to_successor(job)))
    return TaskEnd::Interrupted;
  return std::nullopt;
}

/// Returns when the run next needs a check.
TimePoint watch(Scheduler& scheduler, Slot& slot, Run& run) {
  if (run.tasks.size() > 1 && !slot.target) {
    if (run.narrow_at && scheduler.now >= *run.narrow_at) {
      run.narrow_at.reset();
      probe(scheduler, run, std::nullopt);
    }
    return run.narrow_at.value_or(TimePoint::max());
  }
  run.stop_reason = reason_to_stop(scheduler, run);
  if (run.stop_reason) {
    run.phase = Run::Phase::Stopping;
    scheduler.pool.close(slot);
    return TimePoint::max();
  }
  const Task& task = run.first().task();
  // A target may never say which task of a batch is slow. They have one job and one timeout, so the batch is
  // stopped like a single task.
  std::optional<TimePoint>& next_look = run.tasks.size() > 1 ? run.narrow_at : run.publish_at;
  if (next_look && scheduler.now >= *next_look && run.tasks.size() > 1) {
    next_look.reset();
    ask_about_batch(scheduler, slot);
  } else if (next_look && scheduler.now >= *next_look) {
    scheduler.batcher.forget(slot.login, task);
    publish(scheduler, slot, run);
  }
  return std::min({next_look.value_or(TimePoint::max()), run.cancel_at.value_or(TimePoint::max()),
                   task.timeout == Duration::zero() ? TimePoint::max() : run.since + task.timeout});
}

}  // namespace

void run_task(Scheduler& scheduler, Slot& slot, const JobRef& job, QueuedTask queued) {
  Task& task = *queued.task;
  task.traits.needs_mark = job->needs_mark(task);
  Run& run = slot.current_run();
  run.tasks.push_back(assign(job, std::move(queued)));
  if (task.traits.needs_mark) run.mode = StartRun::Mode::Marked;
  if (!scheduler.must_record_start(task)) scheduler.batcher.fill(scheduler, slot);
  run.awaits_durable_row = run.mode == StartRun::Mode::Marked || scheduler.must_record_start(task);
  scheduler.pacer.note_assigned(run, scheduler.degree_of(*job), scheduler.now);
  begin_run(scheduler, slot);
}

void begin_run(Scheduler& scheduler, Slot& slot) {
  count_sessions(scheduler, slot.current_run(), 1);
  start_if_ready(scheduler, slot);
}

Run end_run(Scheduler& scheduler, Slot& slot, const RunEnded* ended) {
  Run run = scheduler.pool.release(slot, scheduler.now);
  count_sessions(scheduler, run, -1);
  scheduler.pacer.note_ended(run, ended, scheduler.now);
  const Task& first = run.first().task();
  scheduler.resources.release(first.resources);
  if (run.published) {
    const bool is_plain = ended != nullptr && run.mode == Mode::Plain && !run.progress;
    // A mark that outlived a crash would put a task in doubt that never began.
    scheduler.outbox.add(HideRunning{first.key, run.phase == Run::Phase::Held,
                                     is_plain ? std::optional(slot.server_id()) : std::nullopt});
  }
  if (run.record) forget_target_run(scheduler, *run.record);
  if (slot.target) scheduler.targets.review_by(scheduler.now);
  if (run.mode == Mode::Gate) run.first().job->edit_gate().end_check();
  scheduler.jobs.retry_sessionless();
  return run;
}

void abandon_run(Scheduler& scheduler, Slot& slot) {
  Run run = end_run(scheduler, slot);
  if (run.mode == Mode::Gate) return;
  for (Assignment& task : std::views::reverse(run.tasks)) give_back(std::move(task));
}

void start_held_runs(Scheduler& scheduler) {
  for (auto& [id, slot] : scheduler.pool.slots()) {
    if (slot.run && slot.run->phase == Run::Phase::Held) start_if_ready(scheduler, slot);
  }
}

void watch_runs(Scheduler& scheduler) {
  if (scheduler.now < scheduler.next_watch) return;
  scheduler.next_watch = TimePoint::max();
  scheduler.pool.restart_unsent_runs(scheduler.now);
  for (auto& [id, slot] : scheduler.pool.slots()) {
    if (slot.run && slot.run->phase == Run::Phase::Started)
      scheduler.watch_runs_by(watch(scheduler, slot, *slot.run));
  }
}

void mark_before_commit(Scheduler& scheduler, Slot& slot) {
  Run& run = slot.current_run();
  run.mode = Mode::Marked;
  run.awaits_durable_row = true;
  publish(scheduler, slot, run);
}

void probe(Scheduler& scheduler, const Run& run, std::optional<SessionGone> gone) {
  Probe write{.run = run.id, .gone = std::move(gone)};
  for (const Assignment& assignment : run.tasks) write.keys.push_back(assignment.task().key);
  scheduler.outbox.add(std::move(write));
}

void narrow_batch(Scheduler& scheduler, Run& run, std::size_t slow) {
  if (run.phase != Run::Phase::Started || slow >= run.tasks.size()) return;
  count_sessions(scheduler, run, -1);
  // The slow task may be another job's.
  scheduler.pacer.note_ended(run, nullptr, scheduler.now);
  run.tasks = {split_at(scheduler, std::exchange(run.tasks, {}), slow).value()};
  run.settled += slow;
  count_sessions(scheduler, run, 1);
  scheduler.watch_runs_by(scheduler.now);
}

}  // namespace dbparallel
