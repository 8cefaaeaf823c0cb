#include "engine/session_events.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/attempts.h"
#include "engine/runs.h"
#include "engine/target_runs.h"

namespace dbparallel {
namespace {

constexpr Duration kProgressInterval = std::chrono::milliseconds(100);

Outcome stopped_outcome(const Run& run, const Task& task, CommitStatus commit_status,
                        const std::string& reason) {
  if (run.stop_reason == TaskEnd::TimedOut) {
    return {.end = TaskEnd::TimedOut,
            .error = {.code = "57014",
                      .message = fmt::format("stopped at its timeout of {} s", to_seconds(task.timeout))}};
  }
  if (run.stop_reason == TaskEnd::Canceled) {
    return {.end = TaskEnd::Canceled,
            .error = {.code = "57014", .message = "stopped because its job was canceled"}};
  }
  const std::string cause =
      run.stop_reason ? "its pump was told to stop" : fmt::format("its session was lost ({})", reason);
  if (commit_status == CommitStatus::InDoubt) return in_doubt_outcome(cause);
  return {.end = TaskEnd::Interrupted,
          .error = {.code = "08006", .message = cause + "; its work was rolled back"}};
}

void remove_slot(Scheduler& scheduler, Slot& slot) {
  scheduler.pool.remove(slot);
  scheduler.jobs.retry_sessionless();
}

/// `closed_reason` is empty for an open gate. An answer to a gate that has been replaced is dropped.
void accept_gate_answer(Scheduler& scheduler, const Assignment& check, std::string closed_reason) {
  if (check.task().sql != check.job->header().gate) return;
  // The poll shows the change in the job's note.
  if (closed_reason != check.job->gate().closed_reason()) scheduler.next_poll = scheduler.now;
  if (!closed_reason.empty())
    scheduler.timers.emplace(scheduler.now + Gate::kClosedFor, ReconsiderJob{check.job});
  check.job->edit_gate().answer(std::move(closed_reason), scheduler.now);
}

class Handler {
 public:
  Handler(Scheduler& scheduler, Slot& slot) : scheduler_(scheduler), slot_(slot) {}

  void operator()(SessionOpened& opened) {
    if (!slot_.target) scheduler_.outbox.add(RegisterSession{slot_.id, opened.identity});
    scheduler_.pool.note_opened(slot_, std::move(opened.identity), scheduler_.now);
    // The store learns of a session on a target with each of its runs.
    if (slot_.target) scheduler_.pool.note_registered(slot_, scheduler_.now);
    slot_.receipt_place = std::move(opened.receipt_place);
    scheduler_.jobs.retry_sessionless();
    scheduler_.held_runs_may_start = true;
  }

  void operator()(SessionRefused& refused) {
    scheduler_.pool.note_refused(slot_, refused, scheduler_.now);
    if (!refused.temporary) scheduler_.next_poll = scheduler_.now;
    if (slot_.run) abandon_run(scheduler_, slot_);
    remove_slot(scheduler_, slot_);
  }

  void operator()(BatchBegan& /*began*/) {
    if (!is_started()) return;
    Run& run = slot_.current_run();
    // A task can send this notice too, and must not wind back its clock with it.
    if (run.tasks.size() == 1 || run.narrow_at) return;
    // Whichever task turns out slow, it has started by then.
    run.since = scheduler_.now + kBatchBudget;
    run.narrow_at = scheduler_.now + (slot_.target ? Batcher::kNarrowOnTargetAfter : Batcher::kNarrowAfter);
    scheduler_.watch_runs_by(*run.narrow_at);
  }

  void operator()(CommitNeedsMark& /*need*/) {
    if (is_started()) mark_before_commit(scheduler_, slot_);
  }

  void operator()(ReceiptsRead& /*answer*/) {}

  void operator()(Progress& progress) {
    if (!is_started() || slot_.current_run().mode == StartRun::Mode::Gate) return;
    Run& run = slot_.current_run();
    run.progress = progress;
    run.publish_at = run.publish_at.value_or(scheduler_.now + kProgressInterval);
    scheduler_.watch_runs_by(scheduler_.now + kProgressInterval);
  }

  void operator()(RunEnded& ended) {
    if (!is_started()) return;
    if (ended.retire_session) scheduler_.pool.close(slot_);
    Run run = end_run(scheduler_, slot_, &ended);
    if (run.mode == StartRun::Mode::Gate) {
      accept_gate_answer(scheduler_, run.first(), gate_reason(ended));
      return;
    }
    scheduler_.batcher.learn(slot_.login, run, ended, scheduler_.now);
    if (slot_.target) {
      if (scheduler_.now - run.started < Batcher::kNarrowAfter)
        run.first().job->edit_targets().prefer(slot_.target->name);
      accept_receipts(scheduler_, run, std::move(ended.receipts), slot_.server_id());
    }
    if (auto next = split_at(scheduler_, std::exchange(run.tasks, {}), ended.committed - run.settled))
      settle(run, std::move(*next), ended);
  }

  void operator()(SessionGone& gone) {
    if (slot_.identity && !slot_.target) {
      scheduler_.outbox.add(ForgetSession{*slot_.identity});
      scheduler_.callers.note_session_gone(slot_.server_id(), scheduler_.jobs);
      scheduler_.watch_runs_by(scheduler_.now);
    }
    scheduler_.pool.note_gone(slot_);
    if (slot_.run && slot_.run->phase == Run::Phase::Held) {
      abandon_run(scheduler_, slot_);
    } else if (slot_.run && slot_.run->mode == StartRun::Mode::Gate) {
      accept_gate_answer(scheduler_, end_run(scheduler_, slot_).first(), "its gate gave no answer in time");
    } else if (slot_.run && slot_.target) {
      lose_target_run(scheduler_, slot_, std::move(gone));
    } else if (slot_.run) {
      // The slot stays until the store has answered, so that the start mark is still there to be seen.
      slot_.run->phase = Run::Phase::Stopping;
      probe(scheduler_, *slot_.run, std::move(gone));
      return;
    }
    remove_slot(scheduler_, slot_);
  }

 private:
  [[nodiscard]] bool is_started() const { return slot_.run && slot_.run->phase == Run::Phase::Started; }

  static std::string gate_reason(const RunEnded& ended) {
    if (ended.next == RunEnded::Next::GateOpen) return {};
    return ended.next == RunEnded::Next::GateClosed ? "its gate is closed"
                                                    : "its gate failed: " + ended.error.message;
  }

  void settle(const Run& run, Assignment assignment, RunEnded& ended) {
    using enum RunEnded::Next;
    if (ended.next == NeedsMark) {
      assignment.job->note_self_committing(assignment.task());
      scheduler_.batcher.forget(slot_.login, assignment.task());
    }
    Task& task = assignment.task();
    if (ended.stops_loop && task.traits.loop != 0) assignment.job->skip_loop(task.traits.loop);
    // Each slice has all the attempts of a task.
    if (ended.slice && !ended.slice->overran) task.charged_attempts = task.free_attempts = task.crashes = 0;
    if (ended.next == Unfinished) return queue_next_slice(std::move(assignment));
    if (ended.next != Failed && ended.next != Unrecorded) {
      give_back(std::move(assignment));
      return;
    }
    const bool blameless = ended.error.kind == TaskError::Kind::Transient;
    record_outcome(scheduler_, std::move(assignment),
                   {.end = ended.next == Failed ? TaskEnd::Failed : TaskEnd::Succeeded,
                    .elapsed = std::max(Duration::zero(), scheduler_.now - run.since),
                    .server_session = slot_.server_id(),
                    .error = std::move(ended.error),
                    .output = std::move(ended.output)},
                   blameless);
  }

  Scheduler& scheduler_;
  Slot& slot_;
};

}  // namespace

void handle_session_event(Scheduler& scheduler, SessionId session, SessionEvent event) {
  if (scheduler.snapshots.handle(session, event, scheduler.now)) return;
  Slot* slot = scheduler.pool.find(session);
  if (slot == nullptr) return accept_answer(scheduler, session, std::move(event));
  if (slot->target && (!slot->run || !slot->identity)) scheduler.targets.review_by(scheduler.now);
  std::visit(Handler(scheduler, *slot), event);
}

void settle_lost_run(Scheduler& scheduler, Slot& slot, const SessionGone& gone, std::size_t index,
                     CommitStatus commit_status) {
  Run run = end_run(scheduler, slot);
  if (std::optional<Assignment> victim = split_at(scheduler, std::exchange(run.tasks, {}), index))
    record_stopped(scheduler, run, std::move(*victim), gone, slot.server_id(), commit_status);
  remove_slot(scheduler, slot);
}

void record_stopped(Scheduler& scheduler, const Run& run, Assignment victim, const SessionGone& gone,
                    std::int64_t server_session, CommitStatus commit_status) {
  if (gone.before_task && commit_status == CommitStatus::InDoubt) commit_status = CommitStatus::Untouched;
  Outcome outcome = stopped_outcome(run, victim.task(), commit_status, gone.reason);
  outcome.elapsed = std::max(Duration::zero(), scheduler.now - run.since);
  outcome.server_session = server_session;
  const bool blameless = outcome.end == TaskEnd::Interrupted && commit_status == CommitStatus::Untouched;
  record_outcome(scheduler, std::move(victim), std::move(outcome), blameless);
}

}  // namespace dbparallel
