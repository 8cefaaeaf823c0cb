#pragma once

// How an exchange crosses to any database: the request as one JSON object, the reply as rows.
//
// The object has a key for each flag of ExchangeRequest that is set and each list that is not empty, under
// the member's name, and `wakes_waiters` with the jobs that it ends or whose waits it fails. A reply row is
// (kind, job_id, number, detail, body), with `detail` in JSON:
//
//   kind          job_id  number        detail                           body
//   owner                               login, refusal
//   job           job                   JobHeader, the tasks' defaults   gate
//   task_range          job     first id      TaskRange
//   page        job     task_range          the tasks' defaults        their target
//   task          job     task id       null, or what it has of its own  SQL
//   callback_end  job                                                    TaskEnd
//   refused       job
//   commit_status                                                                 SUCCEEDED, IN_DOUBT or
//   UNTOUCHED waits job_wait      job     session lock_wait             session       blocker description
//   settings                            values, resources
//   schedule              id            DueSchedule
//   troubled_schedule  last job  id    TroubledSchedule
//   alert         job     id                                             StoredAlert's JSON
//   next_due              microseconds
//   targets       before the list of them, which may be empty
//   target                sessions      url, server                      name
//   target_run    job     id            TargetRun                        target
//   barred        job     run's id
//   more_to_maintain
//   server_crashed
//
// An owner applies to the jobs after it. Task ranges belong to the last job, and tasks to the last job or
// page. A job's `rare` holds the options that few jobs have. Each read gets one page, and `waits` begins a
// WaitGraph. A campaign's reply has settings, and:
//
//   term                  term
//   silent
//   other_build   alone, if the routines are not the pump's
//   session               id            started, login, task

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "backend/backend.h"

namespace dbparallel {

std::string encode_request(const ExchangeRequest& request);

struct ReplyRow {
  std::string_view kind;
  JobId job = 0;
  std::int64_t number = 0;
  /// Empty for null.
  std::string_view detail;
  std::string_view body;
};

class ReplyReader {
 public:
  /// Reads a task's traits from its text and settings, in the database's dialect.
  using Classifier = std::function<TaskTraits(const Task&)>;

  explicit ReplyReader(Classifier classify) : classify_(std::move(classify)) {}

  /// Throws for a row or a value that it does not know.
  void read(const ReplyRow& row);

  ExchangeReply take_reply();
  ElectionResult take_election();

 private:
  void read_job(const ReplyRow& row);
  void read_task_range(const ReplyRow& row);
  void read_page(const ReplyRow& row);
  void read_task(const ReplyRow& row);
  void read_target(const ReplyRow& row);
  void read_other(const ReplyRow& row);

  Classifier classify_;
  ExchangeReply reply_;
  ElectionResult election_;
  WaitGraph waits_;
  std::string login_;
  std::string refusal_;
  /// What the tasks of the last job or page have unless they say otherwise.
  Task defaults_;
  bool in_page_ = false;
};

}  // namespace dbparallel
