#include <fmt/core.h>

#include <algorithm>

#include "backend/client/task_warnings.h"
#include "backend/output/row_json.h"
#include "core/error.h"
#include "core/states.h"
#include "web/pages.h"
#include "web/steps.h"
#include "web/task_list.h"
#include "web/timeline.h"

namespace dbparallel::web {
namespace {

constexpr std::int64_t kFirstRows = 10;
constexpr std::size_t kLongestRows = 5;
constexpr std::size_t kMaxSteps = 60;
/// A larger job's quick tasks are summed up, in this many slices of its time.
constexpr std::int64_t kMaxSingleTasks = 1000;
constexpr int kSlices = 200;

/// From each start of the job to its next end, so without the time before a resume.
Duration time_under_way(std::span<const LogRow> log, Timestamp now) {
  Duration time{};
  std::optional<Timestamp> since;
  for (const LogRow& entry : log) {
    const auto state = job_state_named(entry.new_state.value_or(""));
    if (state == JobState::Running && !since) since = entry.log_time;
    if (state && has_ended(*state) && since) time += entry.log_time - *std::exchange(since, std::nullopt);
  }
  return time + (now - since.value_or(now));
}

Json job_header(const JobScene& scene) {
  std::vector<Step> steps = steps_of(scene);
  Json page = row_json(scene.service);
  page["job"] = row_json(scene.job);
  page["step_count"] = steps.size();
  steps.resize(std::min(steps.size(), kMaxSteps));
  page["steps"] = row_json(steps);
  return page;
}

bool is_large(const JobRow& job) { return job.task_count > kMaxSingleTasks; }

bool may_wait_for_step(const TaskRow& task) { return task.task_state == "PENDING" && !task.after.empty(); }

std::vector<TaskRow> tasks_with_ids(Client& client, JobId id, const std::vector<TaskId>& ids) {
  return ids.empty() ? std::vector<TaskRow>()
                     : read_excerpts(client, id, {.ids = ids, .limit = std::ssize(ids)});
}

/// Includes a task that has started since `read_running`, which would otherwise be in neither list.
std::vector<TaskRow> next_tasks(Client& client, const JobScene& scene) {
  TaskFilter filter{.states = {"PENDING", "RUNNING"}, .limit = kFirstRows + std::ssize(scene.running)};
  // Looking through a large job takes long, and its groups know their next tasks.
  for (const TaskGroup& group : scene.groups) {
    if (is_large(scene.job) && group.next_task && std::ssize(filter.ids) < kFirstRows)
      filter.ids.push_back(*group.next_task);
  }
  if (scene.job.outcome || (is_large(scene.job) && filter.ids.empty())) return {};
  std::vector<TaskRow> tasks = read_excerpts(client, scene.job.pjob_id, filter);
  std::erase_if(tasks, [&scene](const TaskRow& task) {
    return std::ranges::count(scene.running, task.task_id, &TaskRow::task_id) > 0;
  });
  tasks.resize(std::min<std::size_t>(tasks.size(), kFirstRows));
  return tasks;
}

std::vector<AttemptGroup> attempt_groups(Client& client, const JobScene& scene, Duration slice) {
  std::vector<AttemptGroup> attempts = client.activity()->attempts(scene.job.pjob_id, slice);
  for (AttemptGroup& group : attempts) {
    if (group.state != "RUNNING" || !scene.unknown.contains(group.task)) continue;
    group.state = kUnknownState;
    group.end = std::clamp(scene.last_watched, group.start, std::max(group.start, group.end));
    group.busy_seconds = to_seconds(group.end - group.start);
  }
  return attempts;
}

/// Adds the timeline and the longest tasks.
void add_times(Client& client, const JobScene& scene, Duration under_way, Json& page) {
  const Duration slice = is_large(scene.job) ? under_way / kSlices : Duration{};
  const std::vector<AttemptGroup> attempts = attempt_groups(client, scene, slice);
  const TaskSeconds seconds = seconds_by_task(attempts, slice);
  const auto by_time = [&seconds](TaskId task) { return -seconds.at(task); };

  std::vector<TaskId> ids;
  for (const auto& [task, time] : seconds) ids.push_back(task);
  std::ranges::sort(ids, {}, by_time);
  if (is_large(scene.job)) ids.resize(std::min<std::size_t>(ids.size(), kPageRows));
  std::vector<TaskRow> tasks = tasks_with_ids(client, scene.job.pjob_id, ids);
  Timeline timeline = make_timeline(attempts, tasks, slice);
  timeline.critical_path = critical_path(scene.groups, tasks, seconds);
  page["timeline"] = row_json(timeline);

  std::ranges::sort(tasks, {}, [&](const TaskRow& task) { return by_time(task.task_id); });
  tasks.resize(std::min(tasks.size(), kLongestRows));
  page["longest"] = TaskList(client, scene).excerpts(tasks);
}

}  // namespace

Json job_page(Client& client, JobId id) {
  JobScene scene = read_scene(client, id);
  if (is_large(scene.job) && scene.job.outcome && !has_steps(client.connection(), id)) {
    // Its one group has no next task, and the timeline finds its longest.
    scene.groups.emplace_back();
  } else {
    read_groups(client, scene);
  }
  // After the groups, so that a task which is no longer their next one is found running.
  read_running(client, scene);
  const TaskList list(client, scene);
  const std::vector<LogRow> log = client.log(id);
  Json page = job_header(scene);
  add_times(client, scene, time_under_way(log, scene.service.now), page);
  page["running"] = list.excerpts(scene.running);
  page["pending"] = list.excerpts(next_tasks(client, scene));
  page["failed"] = list.excerpts(read_excerpts(client, id, {.states = failed_states(), .limit = kFirstRows}));
  page["retried"] =
      list.excerpts(tasks_with_ids(client, id, retried_tasks(client.connection(), id, kFirstRows)));
  page["warnings"] = with_excerpts(row_json(read_warnings(client, id, kFirstRows)));
  page["tasks"] = paged(list.excerpts(read_excerpts(client, id, {.limit = kPageRows + 1})), false, false);
  // A child is made after its parent.
  const auto children = client.jobs({.parent = id, .after = id, .limit = kFirstRows + 1});
  page["children"] = with_excerpts(row_json(children));
  page["log"] = with_excerpts(row_json(log));
  return page;
}

Json tasks_page(Client& client, JobId id, TaskFilter filter) {
  JobScene scene = read_scene(client, id);
  read_running(client, scene);
  filter.limit = kPageRows + 1;
  const std::vector<TaskRow> tasks = read_excerpts(client, id, filter);
  // A small job's steps are worth reading just to offer them in the filter.
  if (!is_large(scene.job) || std::ranges::any_of(tasks, may_wait_for_step)) read_groups(client, scene);
  Json page = job_header(scene);
  page["tasks"] = paged(TaskList(client, scene).excerpts(tasks), filter.before.has_value(),
                        filter.after || filter.skipped > 0);
  return page;
}

Json task_page(Client& client, JobId id, TaskId task) {
  JobScene scene = read_scene(client, id);
  read_running(client, scene);
  const std::vector<TaskRow> found = client.tasks(id, {.ids = {task}});
  if (found.empty()) throw Error(Error::Kind::Usage, fmt::format("Job {} has no task {}.", id, task));
  if (may_wait_for_step(found.front())) read_groups(client, scene);
  Json page = job_header(scene);
  page["task"] = TaskList(client, scene).whole(found).front();
  // The position would be one in the old text.
  if (const auto start = found.front().start_time;
      start && was_replaced(client.connection(), id, task, *start))
    page["task"]["error_position"] = nullptr;
  page["attempts"] = row_json(read_attempts(client.connection(), id, {task}));
  return page;
}

}  // namespace dbparallel::web
