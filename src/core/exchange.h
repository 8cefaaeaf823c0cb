#pragma once

// One exchange between the primary and its store. The store applies a request in one transaction.

#include <optional>
#include <string>
#include <vector>

#include "core/settings.h"
#include "core/states.h"
#include "core/target.h"
#include "core/task.h"

namespace dbparallel {

/// A job's row, as of the exchange that returned it.
struct JobHeader {
  /// In `caller`: the store has seen that the session has ended.
  static constexpr std::int64_t kCallerGone = -1;

  JobId id = 0;
  JobState state = JobState::WaitingToRun;
  /// Grows whenever a user cancels, alters or resumes the job.
  int revision = 0;
  /// Grows with each resume.
  int round = 0;
  std::string login;
  /// Why none of its tasks may run (a revoked or dropped owner); empty when they may.
  std::string refusal;
  std::optional<int> degree;
  int priority = 0;
  bool stop_on_fail = false;
  bool cancel_requested = false;
  /// All parallel tasks have ended and the callback is due.
  bool tasks_ended = false;
  bool has_success_callback = false;
  bool has_fail_callback = false;
  std::string gate;
  std::shared_ptr<const SessionSettings> settings;
  /// The job whose task made it, or zero.
  JobId parent = 0;
  /// The server's id of the session whose call of `parallel` made it, or zero. It is canceled with that call.
  std::int64_t caller = 0;
  /// It has a caller, who has had over a second to leave.
  bool overdue = false;
  /// After so many failed tasks in a round no more start. Zero is no limit.
  std::int64_t max_failures = 0;
  /// Until its deadline, by the server's clock. Zero if that has passed.
  std::optional<Duration> time_to_deadline;
  /// All its tasks read the database as of one moment.
  bool snapshot = false;
  /// The share of time that its sessions work: above 0, and up to 1.
  double duty_cycle = 1;
  /// Grows when a user replaces the text of a task that the pump may have read.
  int replacements = 0;
  /// The schedule of which it is a firing, or zero.
  std::int64_t schedule = 0;
  /// It has yet to run, and another job of its schedule is running or was started before it.
  bool behind_firing = false;
};

/// The tasks of a job that share `step`, `after` and `target`, within one range of ids. Callbacks are in no
/// task range.
struct TaskRange {
  std::string step;
  std::vector<std::string> after;
  TaskId first = 0;
  TaskId last = 0;
  std::int64_t total = 0;
  std::int64_t succeeded = 0;
  /// Ended in this round without success.
  std::int64_t failed = 0;
  /// What a task of this step took on average in its schedule's last firing. Zero if that is not known.
  double task_seconds = 0;
  std::string target;
};

/// What the inbox held for one job, or its present row after a refused change.
struct JobUpdate {
  JobHeader header;
  /// The job was started, resumed or recovered, and `task_ranges` holds all of its tasks.
  /// Otherwise `task_ranges` holds only tasks that were added since the last exchange.
  bool whole = false;
  std::vector<TaskRange> task_ranges;
  /// For a small whole job with one task range: all its unended tasks, which saves a read.
  std::optional<std::vector<Task>> tasks;
};

/// Asks for the unended tasks with ids in [first, last] that have this `step`, `after` and `target`, in id
/// order.
struct TaskRead {
  JobId job = 0;
  /// The engine's number for the task range, returned with the page.
  int task_range = 0;
  std::string step;
  std::vector<std::string> after;
  TaskId first = 0;
  TaskId last = 0;
  int limit = 0;
  std::string target;
};

struct TaskPage {
  JobId job = 0;
  int task_range = 0;
  /// The store may return fewer than the limit to bound the bytes. None means that none is left.
  std::vector<Task> tasks;
  /// Only for the read of a callback that has ended in this round.
  std::optional<TaskEnd> callback_end;
};

struct JobMove {
  Transition transition;
  std::string message;
};

/// Applies only if the job still has this revision and state, no user holds its row, and the inbox holds
/// nothing for it. Otherwise the reply refuses it.
struct JobChange {
  JobId job = 0;
  int revision = 0;
  /// Never empty. Each begins where the one before ended.
  std::vector<JobMove> moves;
  /// Sets the job's end time, if it has none.
  bool tasks_ended = false;
  std::int64_t succeeded = 0;
  std::int64_t failed = 0;
  /// Unless this is empty, the store keeps an alert with this reason until it is delivered.
  std::string alert;
};

/// Shows an attempt as RUNNING, replacing what was shown for its task.
struct RunningTask {
  AttemptKey key;
  std::int64_t server_session = 0;
  Duration elapsed{};
  /// A start mark: durable before the attempt runs, and kept through a takeover.
  bool marked = false;
  std::optional<double> progress_done;
  std::optional<double> progress_total;
};

/// Why a job starts no task: a closed gate, a resource, a full server. Empty clears it.
struct JobNote {
  JobId job = 0;
  std::string text;
};

enum class CommitStatus { Untouched, Succeeded, InDoubt };

/// Who waits for whom, by the server's session ids.
struct WaitGraph {
  struct JobWait {
    std::int64_t session = 0;
    JobId job = 0;
  };
  struct LockWait {
    std::int64_t session = 0;
    std::int64_t blocker = 0;
    /// Names the lock and its holder for an error message.
    std::string description;
  };
  std::vector<JobWait> job_waits;
  std::vector<LockWait> lock_waits;
};

/// Makes this session's wait for this job raise the message.
struct WaitFault {
  std::int64_t session = 0;
  JobId job = 0;
  std::string message;
};

/// A schedule that is due, or has no next time yet, and whose last job has ended.
struct DueSchedule {
  std::int64_t id = 0;
  std::string cron;
  std::string time_zone;
  bool has_next_time = false;
  UnixSeconds now = 0;
};

struct ScheduleAdvance {
  std::int64_t id = 0;
  /// As they were read. A schedule that a user has changed since is left alone.
  std::string cron;
  std::string time_zone;
  /// Creates the job, if the schedule is still due.
  bool fire = false;
  /// None: it can never fire, and `problem` says why.
  std::optional<UnixSeconds> next_time;
  std::string problem;
};

/// A schedule that cannot fire, is held back by an unfinished job, or whose last job failed.
struct TroubledSchedule {
  std::int64_t id = 0;
  std::string name;
  std::string owner;
  std::string problem;
  /// The time of the firing that is late.
  std::optional<UnixSeconds> overdue_since;
  JobId last_job = 0;
  bool last_failed = false;
};

/// A failed job of which the operator has yet to be told.
struct StoredAlert {
  /// Later alerts have higher ids.
  std::int64_t id = 0;
  JobId job = 0;
  /// An object with the job and its first errors.
  std::string json;
};

struct DeliveredAlert {
  std::int64_t id = 0;
};

/// Puts a started job back in the inbox.
struct JobDeferral {
  JobId job = 0;
  int round = 0;
  Duration delay{};
};

/// Takes a due job from the inbox, whatever room the request has.
struct WantedJob {
  JobId job = 0;
};

struct ExchangeRequest {
  /// Begins a term, after `closed_sessions` is applied: puts every active job in the inbox, and forgets the
  /// running attempts that have no start mark. It may record those whose session is gone as interrupted.
  bool recover = false;
  /// Renews the lease, and asks for the settings and the due schedules.
  bool poll = false;
  /// The commit must reach the disk before the reply.
  bool durable = false;
  /// How many started jobs to take from the inbox. Users' changes to jobs come whatever this says.
  int room = 0;
  /// Sessions of this login stand idle. A store may make so many of its jobs RUNNING as it hands them over,
  /// if each comes with all its tasks and has no gate, no resources and a degree above 0. That saves an
  /// exchange.
  std::string eager_login;
  int eager_jobs = 0;
  /// Jobs are streaming in and none was left waiting. A store may leave one that has been due for over a
  /// second to the next exchange without this flag, and need not wake the pump for those of the next 10 ms.
  bool streaming = false;
  bool read_waits = false;
  /// One bounded batch of archiving and pruning, and of expiry.
  bool maintain = false;
  bool expire = false;
  /// Asks for the first few alerts with a higher id.
  std::optional<std::int64_t> alerts_after;

  std::vector<ServerSession> opened_sessions;
  std::vector<ServerSession> closed_sessions;
  /// Applied in this order: outcomes, no_longer_running, running, changes, then the reads.
  std::vector<Outcome> outcomes;
  std::vector<AttemptKey> no_longer_running;
  std::vector<RunningTask> running;
  std::vector<JobChange> changes;
  std::vector<JobNote> notes;
  std::vector<WaitFault> wait_faults;
  std::vector<ScheduleAdvance> schedule_advances;
  std::vector<JobDeferral> deferrals;
  std::vector<WantedJob> wanted_jobs;
  std::vector<DeliveredAlert> delivered_alerts;
  /// Applied in order, after the outcomes.
  std::vector<TargetRun> target_runs;
  std::vector<TaskRead> reads;
  std::vector<AttemptKey> probes;
};

struct ExchangeReply {
  /// After a poll, and whenever a setting or a resource has changed.
  std::optional<Settings> settings;
  /// After `recover`, and whenever they may have changed.
  std::optional<TargetList> targets;
  /// After `recover`: the attempts that were sent to targets and have no outcome.
  std::vector<TargetRun> unsettled_runs;
  /// Those of the request's runs whose target is gone, or closed to their job's owner.
  std::vector<std::int64_t> barred_runs;
  std::vector<JobUpdate> updates;
  /// Jobs whose change was not applied. Each that still exists has its row in `updates`.
  std::vector<JobId> refused;
  /// One for each read, in order.
  std::vector<TaskPage> pages;
  /// One for each probe, in order.
  std::vector<CommitStatus> commit_statuses;
  std::optional<WaitGraph> waits;
  /// These two come with the settings.
  std::vector<DueSchedule> due_schedules;
  std::vector<TroubledSchedule> troubled_schedules;
  std::vector<StoredAlert> alerts;
  /// Until the next inbox entry is due; zero or less if one is due now.
  std::optional<Duration> next_due;
  bool more_to_maintain = false;
  /// After `recover`, if the store can tell.
  bool server_crashed = false;
};

}  // namespace dbparallel
