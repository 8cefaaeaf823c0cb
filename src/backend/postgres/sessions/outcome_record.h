#pragma once

// How a task's own session records its success, in the task's transaction.

#include <optional>
#include <string>

#include "backend/postgres/sessions/run_context.h"

namespace dbparallel::postgres {

struct Success {
  const Task& task;
  const TaskOutput& output;
  /// How long the task took, if it may have begun before this transaction did.
  std::optional<Duration> elapsed;
  /// Its commit need not wait for the disk, as far as the task and the catalog go.
  bool may_skip_flush = false;
  /// In a read-only transaction that has written, fail with kOutcomeKeptOut instead of committing without the
  /// outcome.
  bool insists = false;
};

inline constexpr std::string_view kOutcomeKeptOut = "25006";

/// Comes before the pump's own statements in a task's transaction. Deferred triggers run first, while the
/// task's role is still set.
inline constexpr std::string_view kEndOfTask =
    "set constraints all immediate; set local session authorization default; set local role none; ";

/// The first eight arguments of record_success.
std::string outcome_arguments(const AttemptKey& key, std::string_view began, const TaskOutput& output);

/// A further column for the query that records it, which lets its commit skip the flush. It may be empty.
std::string skip_flush_column(const RunContext& context, const Success& success);

/// The statements that go just before COMMIT.
std::string record_statements(const RunContext& context, const Success& success);

/// From the reply to those. If not, the pump must record the outcome.
bool was_recorded(const Reply& reply);

}  // namespace dbparallel::postgres
