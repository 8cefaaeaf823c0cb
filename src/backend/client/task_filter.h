#pragma once

#include "backend/client/sql_connection.h"
#include "backend/client/view_rows.h"

namespace dbparallel {

/// What is empty or not given matches any task.
struct TaskFilter {
  std::vector<std::string> states;
  std::string step, target;
  /// Part of the description or the SQL, in any letter case.
  std::string text;
  /// For the pages on either side: the tasks that are nearest above or below this id.
  std::optional<TaskId> after, before;
  /// With these, there is no paging and no order by time.
  std::vector<TaskId> ids;
  /// Lists the tasks that have started, by the time of all their attempts, after the first `skipped`.
  bool longest_first = false;
  std::int64_t skipped = 0;
  std::int64_t limit = 100;
  /// Reads only so much of each task's SQL.
  std::optional<std::int64_t> sql_characters;
};

inline std::vector<std::string> failed_states() { return {"FAILED", "TIMED_OUT", "INTERRUPTED"}; }

bool has_steps(SqlConnection& connection, JobId job);
std::vector<TaskRow> read_tasks(SqlConnection& connection, JobId job, const TaskFilter& filter);

}  // namespace dbparallel
