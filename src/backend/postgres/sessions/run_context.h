#pragma once

#include <set>
#include <string>

#include "backend/postgres/sessions/catalog_findings.h"
#include "backend/postgres/sessions/procedure_check.h"
#include "backend/postgres/sessions/result_collector.h"

namespace dbparallel::postgres {

/// Tasks of this job and fingerprint were found to call a procedure that may commit. Believing that for too
/// long is safe.
struct CommittingCalls {
  JobId job = 0;
  std::uint64_t fingerprint = 0;
  ProcedureCheck procedures;
};

/// What a run knows of its session.
struct RunContext {
  /// As SQL. Empty on a target that keeps no receipts, where a task's success is the pump's to record.
  std::string schema;
  CatalogFindings& catalog;
  /// As in 150018.
  int server_version = 0;
  /// Nobody has set synchronous_commit for this server, database or login.
  bool default_durability = false;
  /// The server's, database's or login's. Zero is none.
  Duration statement_timeout{};
  /// As in ServerSession.
  std::string started;
  /// What session_stamp said just after the login.
  std::string session_stamp;
  /// An earlier run has ended in this session.
  bool is_used = false;
  /// Its last looped batch ended in an error.
  bool batch_failed = false;
  /// The custom settings that tasks have been given here.
  std::set<std::string> custom_settings;
  CommittingCalls last_committing;
  /// The rows of the task that is running.
  ResultCollector results;
};

/// The expression whose value is `RunContext::session_stamp`.
std::string stamp_expression(const RunContext& context);

/// Whether a task could write through a foreign table or to a Citus worker. See session_stamp.sql.
inline bool reaches_other_servers(const RunContext& context) { return context.session_stamp.ends_with('+'); }

/// Whether nothing outside the database can see a transaction's work, so that it may be undone and repeated.
inline bool keeps_work_inside(const RunContext& context) {
  return context.catalog.allows_skipping_flush && !reaches_other_servers(context);
}

/// The value of the setting dbparallel.task.
std::string label_of(const AttemptKey& key);

/// The task's settings in the order and form in which a session takes them.
SessionSettings settings_to_apply(const Task& task);

/// A custom setting that was once set reads as empty and never again as null, which a row policy can tell. So
/// a session takes only tasks that have all that its earlier ones had. Notes this task's, if it can take it.
bool admit(RunContext& context, const Task& task);

/// Nobody has set synchronous_commit for the session or the task.
bool has_default_durability(const RunContext& context, const Task& task);

/// Whether the settings act in a batch as they do in a run by itself.
bool settings_fit_batch(const Task& task);

/// For a task that failed with no effect. If an earlier task is to blame, it goes to another session.
void excuse_if_session_is_spoilt(const RunContext& context, RunEnded& ended);

/// The statements that leave the session clean for the next task. They end in a list of
/// columns.
std::string reset_statements(const RunContext& context);

}  // namespace dbparallel::postgres
