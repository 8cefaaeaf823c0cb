#include "web/job_scene.h"

#include <algorithm>

namespace dbparallel::web {
namespace {

constexpr std::int64_t kMaxRunningRows = 200;

void find_unknown_tasks(Client& client, const std::vector<std::int64_t>& sessions, JobScene& scene) {
  const auto live = sessions.empty() ? std::nullopt : client.activity()->live_sessions(sessions);
  for (const TaskRow& task : scene.running) {
    const bool can_tell = live && !task.target;
    if (!can_tell || std::ranges::count(*live, task.session_pid.value_or(0)) == 0)
      scene.unknown[task.task_id] = can_tell;
  }
  for (const PumpRow& pump : scene.service.pumps)
    scene.last_watched = std::max(scene.last_watched, pump.service_beat);
  for (const TermRow& term : client.terms())
    scene.last_watched = std::max(scene.last_watched, term.end_time.value_or(term.start_time));
}

}  // namespace

JobScene read_scene(Client& client, JobId id) {
  return {.service = read_service(client), .job = client.job(id)};
}

void read_running(Client& client, JobScene& scene) {
  if (scene.job.outcome) return;

  const JobId id = scene.job.pjob_id;
  scene.running = read_excerpts(client, id, {.states = {"RUNNING"}, .limit = kMaxRunningRows});
  std::vector<std::int64_t> sessions;
  for (const TaskRow& task : scene.running) {
    // The session of a task on a target is another server's.
    if (!task.target) sessions.push_back(task.session_pid.value_or(0));
  }
  if (!sessions.empty()) scene.blocked = client.activity()->blocked(sessions);
  if (!scene.running.empty() && !scene.service.has_live_pump()) find_unknown_tasks(client, sessions, scene);
  if (!scene.blocked.empty() || scene.job.note)
    scene.running_elsewhere = read_running_elsewhere(client.connection(), id);
}

void read_groups(Client& client, JobScene& scene) {
  scene.groups = client.activity()->steps(scene.job.pjob_id);
  std::ranges::sort(scene.groups, {}, [](const TaskGroup& group) {
    return std::tuple(group.succeeded == group.count, group.next_task, std::string_view(group.step));
  });
}

std::vector<TaskRow> read_excerpts(Client& client, JobId id, TaskFilter filter) {
  filter.sql_characters = kExcerptBytes + 1;
  return client.tasks(id, filter);
}

}  // namespace dbparallel::web
