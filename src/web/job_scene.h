#pragma once

#include <map>

#include "backend/client/attempts.h"
#include "web/page_parts.h"

namespace dbparallel::web {

/// Shown in place of RUNNING for a task that no pump watches, unless its session is known to be alive.
inline constexpr std::string_view kUnknownState = "UNKNOWN";

/// A job and its surroundings at one moment: what each of its pages reads first.
struct JobScene {
  Service service;
  JobRow job;
  /// Empty until `read_groups`, since they cost as much as the job is large. Those that are done come last.
  std::vector<TaskGroup> groups;
  /// This and the rest are empty until `read_running`.
  std::vector<TaskRow> running;
  std::vector<BlockedSession> blocked;
  /// Read only if this job may be waiting for one of them.
  std::vector<OtherJobsTask> running_elsewhere;
  /// The running tasks in the unknown state, each with whether its session is known to be gone.
  std::map<TaskId, bool> unknown;
  /// When a pump last saw them.
  Timestamp last_watched;
};

JobScene read_scene(Client& client, JobId id);
void read_running(Client& client, JobScene& scene);
void read_groups(Client& client, JobScene& scene);
/// Reads only an excerpt of each task's SQL.
std::vector<TaskRow> read_excerpts(Client& client, JobId id, TaskFilter filter);

}  // namespace dbparallel::web
