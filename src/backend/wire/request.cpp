#include <algorithm>
#include <nlohmann/json.hpp>

#include "backend/wire/wire.h"

namespace dbparallel {
namespace {

using Json = nlohmann::json;

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <typename Value>
Json unless_empty(const Value& value) {
  return value == Value() ? Json() : Json(value);
}

Json encode(const ServerSession& session) {
  return {{"id", session.id}, {"started", session.started}, {"login", session.login}};
}

Json encode(const AttemptKey& key) {
  return {{"job", key.job}, {"task", key.task}, {"attempt", key.attempt}};
}

Json encode(const Outcome& outcome) {
  Json json = encode(outcome.key);
  json["state"] = name_of(outcome.end);
  json["is_final"] = outcome.is_final;
  json["charged"] = outcome.charged;
  json["elapsed"] = to_seconds(outcome.elapsed);
  json["result_cut"] = outcome.output.result_cut;
  if (outcome.output.rows_affected) json["rows_affected"] = *outcome.output.rows_affected;
  // Every success on a target comes this way, so what is empty is left out.
  const auto add = [&json]<typename Value>(const char* name, const Value& value) {
    if (value != Value()) json[name] = value;
  };
  add("session", outcome.server_session);
  add("error_code", outcome.error.code);
  add("error_message", outcome.error.message);
  add("error_position", outcome.error.position);
  add("result", outcome.output.result);
  add("messages", outcome.output.messages);
  return json;
}

Json encode(const RunningTask& running) {
  Json json = encode(running.key);
  json["session"] = running.server_session;
  json["elapsed"] = to_seconds(running.elapsed);
  json["marked"] = running.marked;
  json["done"] = or_null(running.progress_done);
  json["total"] = or_null(running.progress_total);
  return json;
}

Json encode(const JobChange& change) {
  Json json;
  Json& moves = json["moves"];
  for (const auto& [transition, message] : change.moves) {
    Json& move = moves.emplace_back();
    move["old_state"] = name_of(transition.from);
    move["event"] = name_of(transition.event);
    move["new_state"] = name_of(transition.to);
    move["message"] = unless_empty(message);
  }
  const Transition& first = change.moves.front().transition;
  const Transition& last = change.moves.back().transition;
  json["job"] = change.job;
  json["revision"] = change.revision;
  json["old_state"] = name_of(first.from);
  json["new_state"] = name_of(last.to);
  json["runs"] = first.event == JobEvent::Run;
  json["closes"] = has_ended(last.to);
  json["tasks_ended"] = change.tasks_ended;
  json["succeeded"] = change.succeeded;
  json["failed"] = change.failed;
  if (!change.alert.empty()) json["alert"] = change.alert;
  return json;
}

Json encode(const JobNote& note) { return {{"job", note.job}, {"text", note.text}}; }

Json encode(const WaitFault& fault) {
  return {{"session", fault.session}, {"job", fault.job}, {"message", fault.message}};
}

Json encode(const ScheduleAdvance& advance) {
  return {{"id", advance.id},
          {"cron", advance.cron},
          {"time_zone", advance.time_zone},
          {"fire", advance.fire},
          {"next", or_null(advance.next_time)},
          {"problem", advance.problem}};
}

Json encode(const JobDeferral& deferral) {
  return {{"job", deferral.job}, {"round", deferral.round}, {"delay", to_seconds(deferral.delay)}};
}

Json encode(const WantedJob& wanted) { return {{"job", wanted.job}}; }

Json encode(const DeliveredAlert& alert) { return {{"id", alert.id}}; }

Json encode(const TaskRead& read) {
  return {{"job", read.job},
          {"task_range", read.task_range},
          {"step", unless_empty(read.step)},
          {"after", unless_empty(read.after)},
          {"first", read.first},
          {"last", read.last},
          {"limit", read.limit},
          {"target", unless_empty(read.target)}};
}

Json encode(const TargetRun& run) {
  Json json = {{"id", run.id}};
  if (run.attempts.empty()) return json;
  json["job"] = run.job;
  json["target"] = run.target;
  for (const AttemptKey& key : run.attempts) {
    json["tasks"].push_back(key.task);
    json["attempts"].push_back(key.attempt);
  }
  Json& detail = json["detail"] = encode(run.session);
  detail["receipt_place"] = run.receipt_place;
  detail["resources"] = run.resources;
  return json;
}

std::vector<JobId> jobs_to_wake(const ExchangeRequest& request) {
  std::vector<JobId> jobs;
  for (const WaitFault& fault : request.wait_faults) jobs.push_back(fault.job);
  for (const JobChange& change : request.changes) {
    if (has_ended(change.moves.back().transition.to)) jobs.push_back(change.job);
  }
  return jobs;
}

}  // namespace

std::string encode_request(const ExchangeRequest& request) {
  Json json;
  const auto flag = [&](const char* name, bool is_set) {
    if (is_set) json[name] = true;
  };
  const auto list = [&](const char* name, const auto& items) {
    for (const auto& item : items) json[name].push_back(encode(item));
  };
  json["room"] = request.room;
  flag("recover", request.recover);
  flag("poll", request.poll);
  flag("durable", request.durable);
  for (const JobId job : jobs_to_wake(request)) json["wakes_waiters"].push_back(job);
  if (request.eager_jobs > 0) {
    json["eager_login"] = request.eager_login;
    json["eager_jobs"] = request.eager_jobs;
  }
  flag("streaming", request.streaming);
  flag("read_waits", request.read_waits);
  flag("maintain", request.maintain);
  flag("expire", request.expire);
  list("opened_sessions", request.opened_sessions);
  list("closed_sessions", request.closed_sessions);
  list("outcomes", request.outcomes);
  list("no_longer_running", request.no_longer_running);
  list("running", request.running);
  list("changes", request.changes);
  list("notes", request.notes);
  list("wait_faults", request.wait_faults);
  list("schedule_advances", request.schedule_advances);
  list("deferrals", request.deferrals);
  list("wanted_jobs", request.wanted_jobs);
  list("delivered_alerts", request.delivered_alerts);
  if (request.alerts_after) json["alerts_after"] = *request.alerts_after;
  list("target_runs", request.target_runs);
  list("reads", request.reads);
  list("probes", request.probes);
  // Invalid bytes are dropped: a replacement character may have no form in the database's encoding.
  return json.dump(-1, ' ', false, Json::error_handler_t::ignore);
}

}  // namespace dbparallel
