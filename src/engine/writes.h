#pragma once

// What the engine puts into an exchange. Each write carries what follow_ups.cpp needs once it has committed.

#include <optional>
#include <variant>
#include <vector>

#include "engine/slot.h"

namespace dbparallel {

/// Renews the lease, and reads the settings and the due schedules.
struct Poll {};

struct RegisterSession {
  SessionId session = 0;
  ServerSession identity;
};

struct ForgetSession {
  ServerSession identity;
};

struct SaveOutcome {
  Outcome outcome;
  Assignment assignment;
  /// Set if another attempt follows.
  std::optional<Duration> retry_after;
};

struct HideRunning {
  AttemptKey key;
  bool durable = false;
  /// The session that the row names, if it has neither a start mark nor progress.
  std::optional<std::int64_t> plain_session;
};

struct ShowRunning {
  RunningTask row;
  /// The run that waits for the row to be on disk.
  std::optional<RunId> held_run;
};

struct SaveTargetRun {
  TargetRun record;
  /// The run that waits for the record to be on disk.
  std::optional<RunId> held_run;
};

struct ChangeJob {
  JobChange change;
  JobRef job;
  /// How many tasks the job had. If a refusal shows more, it can be asked again at once.
  std::int64_t known_tasks = 0;
};

struct ReadTasks {
  TaskRead read;
  JobRef job;
};

/// Asks for the commit status of each of a run's tasks.
struct Probe {
  RunId run;
  std::vector<AttemptKey> keys;
  /// Set if its session is gone. Otherwise the run is a batch that has outlasted its budget.
  std::optional<SessionGone> gone;
};

struct ReadWaits {
  TimePoint asked;
};

struct ReadAlerts {
  std::int64_t after = 0;
};

struct Maintain {
  bool expire = false;
};

/// Writes nothing. The step's last task may have added tasks to it, and the exchange takes them from the
/// inbox.
struct ReleaseStep {
  JobRef job;
  Plan::Step* step = nullptr;
};

/// In the order in which a store applies them.
using Write =
    std::variant<Poll, RegisterSession, ForgetSession, SaveOutcome, HideRunning, ShowRunning, SaveTargetRun,
                 JobNote, WaitFault, ScheduleAdvance, JobDeferral, WantedJob, ChangeJob, ReadTasks, Probe,
                 ReadWaits, DeliveredAlert, ReadAlerts, Maintain, ReleaseStep>;

void add_to_request(const Write& write, ExchangeRequest& request);
/// The job whose later writes must not overtake this one; zero if there is none.
JobId job_of(const Write& write);
std::size_t bytes_of(const Write& write);
/// Whether the engine makes it again by itself if it is lost.
bool is_repeated(const Write& write);

}  // namespace dbparallel
