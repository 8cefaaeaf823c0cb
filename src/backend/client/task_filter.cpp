#include "backend/client/task_filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "backend/client/conditions.h"
#include "backend/client/select_rows.h"

namespace dbparallel {
namespace {

Conditions in_page(JobId job, const TaskFilter& filter) {
  Conditions where;
  where.add(fmt::format("pjob_id = {}", job));
  if (filter.after) where.add(fmt::format("task_id > {}", *filter.after));
  if (filter.before) where.add(fmt::format("task_id < {}", *filter.before));
  return where;
}

/// On view_tpw_task.
Conditions task_conditions(const SqlConnection& connection, JobId job, const TaskFilter& filter) {
  Conditions where = in_page(job, filter);
  where.add_any({"task_state"}, filter.states);
  if (!filter.step.empty()) where.add("step = ?", {filter.step});
  if (!filter.target.empty() && connection.has_targets()) where.add("target = ?", {filter.target});
  if (!filter.text.empty()) {
    where.add(connection.contains("description_") + " or " + connection.contains("dynamic_sql_stmt"),
              {filter.text, filter.text});
  }
  if (!filter.ids.empty()) where.add(is_one_of("task_id", filter.ids));
  return where;
}

bool asks_for_more_than_states(const TaskFilter& filter) {
  return !filter.step.empty() || !filter.target.empty() || !filter.text.empty();
}

/// The view in which tasks with these states are found soonest.
std::string_view view_for_states(const SqlConnection& connection, const std::vector<std::string>& states) {
  const auto is_failure = [failed = failed_states()](const std::string& state) {
    return std::ranges::count(failed, state) > 0;
  };
  return std::ranges::all_of(states, is_failure) ? "view_tpw_failure" : connection.task_state_view();
}

/// A FROM and a WHERE clause for the ids that fit.
Conditions source_of_ids(const SqlConnection& connection, JobId job, TaskFilter filter) {
  const auto from = [&](std::string_view view, Conditions where) {
    where.sql = fmt::format("from {} {}", connection.view(view), where.sql);
    return where;
  };
  const std::vector<std::string> states = std::exchange(filter.states, {});
  Conditions by_text = from(connection.task_text_view(), task_conditions(connection, job, filter));
  if (states.empty()) return by_text;

  const bool is_running = states == std::vector<std::string>{"RUNNING"};
  Conditions where = in_page(job, filter);
  if (!is_running) where.add_any({"task_state"}, states);
  where = from(is_running ? "view_tpw_running" : view_for_states(connection, states), std::move(where));
  if (asks_for_more_than_states(filter)) {
    where.sql =
        fmt::format("from (select task_id {} intersect select task_id {}) fitting", where.sql, by_text.sql);
    std::ranges::move(by_text.arguments, std::back_inserter(where.arguments));
  }
  return where;
}

std::vector<TaskId> first_ids(SqlConnection& connection, JobId job, const TaskFilter& filter,
                              std::string_view direction = "asc") {
  const Conditions source = source_of_ids(connection, job, filter);
  return select_ids(
      connection,
      fmt::format("select task_id {} order by task_id {}{}", source.sql, direction, first_rows(filter.limit)),
      source.arguments);
}

/// A planner that takes the job for small reads all of it, whatever the limit. The nearest tasks usually
/// spare it that.
std::vector<TaskId> ids_after(SqlConnection& connection, JobId job, TaskFilter filter) {
  constexpr std::int64_t kBeyondAnyId = INT64_MAX / 4;
  // Tasks in one state mostly lie together, so the texts before the first need not be read.
  if (!filter.states.empty() && !filter.text.empty()) {
    const auto first =
        first_ids(connection, job, {.states = filter.states, .after = filter.after, .limit = 1});
    if (first.empty()) return {};
    filter.after = first.front() - 1;
  }
  const TaskId last_near =
      std::min(filter.after.value_or(0), kBeyondAnyId) + 2 * std::min(filter.limit, kBeyondAnyId);
  filter.before = last_near + 1;
  std::vector<TaskId> ids = first_ids(connection, job, filter);
  filter.limit -= std::ssize(ids);
  filter.after = std::max(last_near, filter.after.value_or(0));
  filter.before.reset();
  if (filter.limit > 0) std::ranges::copy(first_ids(connection, job, filter), std::back_inserter(ids));
  return ids;
}

/// The views read forwards only, so this looks back in growing strides.
std::vector<TaskId> ids_before(SqlConnection& connection, JobId job, TaskFilter filter) {
  std::vector<TaskId> ids;
  for (std::int64_t stride = filter.limit; filter.limit > 0 && *filter.before > kFailCallback;) {
    stride = std::min(stride, *filter.before);
    filter.after = *filter.before - stride - 2;
    const std::vector<TaskId> found = first_ids(connection, job, filter, "desc");
    ids.insert(ids.end(), found.begin(), found.end());
    filter.limit -= std::ssize(found);
    filter.before = *filter.after + 1;
    stride = std::min<std::int64_t>(stride, INT64_MAX / 16) * 16;
  }
  return ids;
}

/// A union rather than joins, which a planner that takes the job for small would make quadratic.
std::vector<TaskId> longest_ids(SqlConnection& connection, JobId job, const TaskFilter& filter) {
  std::string rows = fmt::format(
      "select task_id, {1} as seconds, 0 as fits from {2} where pjob_id = {0} "
      "union all select task_id, {3}, 0 from {4} where pjob_id = {0}",
      job, connection.seconds_between("start_time", "end_time"), connection.view("view_tpw_attempt"),
      connection.seconds_between("start_time", connection.clock()), connection.view("view_tpw_running"));
  const bool is_narrowed = !filter.states.empty() || asks_for_more_than_states(filter);
  const Conditions source = source_of_ids(connection, job, filter);
  if (is_narrowed) rows += " union all select task_id, 0, 1 " + source.sql;
  return select_ids(connection,
                    fmt::format("select task_id from ({}) a group by task_id {} "
                                "order by sum(seconds) desc, task_id{}",
                                rows, is_narrowed ? "having max(fits) = 1 and min(fits) = 0" : "",
                                first_rows(filter.limit, filter.skipped)),
                    source.arguments);
}

}  // namespace

bool has_steps(SqlConnection& connection, JobId job) {
  const std::string sql =
      fmt::format("select task_id from {} where pjob_id = {} and step is not null order by task_id{}",
                  connection.view(connection.task_text_view()), job, first_rows(1));
  return !select_ids(connection, sql).empty();
}

std::vector<TaskRow> read_tasks(SqlConnection& connection, JobId job, const TaskFilter& filter) {
  Conditions where = task_conditions(connection, job, filter);
  std::vector<TaskId> ids;
  if (filter.ids.empty()) {
    ids = filter.longest_first ? longest_ids(connection, job, filter)
          : filter.before      ? ids_before(connection, job, filter)
                               : ids_after(connection, job, filter);
    if (ids.empty()) return {};
    const auto [first, last] = std::ranges::minmax(ids);
    const bool has_gaps = last - first >= std::ssize(ids);
    where.add(has_gaps ? is_one_of("task_id", ids) : fmt::format("task_id between {} and {}", first, last));
  }
  ColumnExpressions expressions;
  if (!connection.has_targets()) expressions["target"] = "null";
  if (filter.sql_characters)
    expressions["dynamic_sql_stmt"] = connection.beginning("dynamic_sql_stmt", *filter.sql_characters);
  auto tasks = select_rows<TaskRow>(connection, "view_tpw_task",
                                    where.sql + " order by task_id" + first_rows(filter.limit),
                                    where.arguments, expressions);
  if (filter.longest_first)
    std::ranges::sort(tasks, {}, [&](const TaskRow& task) { return std::ranges::find(ids, task.task_id); });
  return tasks;
}

}  // namespace dbparallel
