#pragma once

// How tasks run in a session, as state machines with no I/O. TaskSessions carries out their actions.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "backend/postgres/libpq/argument.h"
#include "backend/postgres/libpq/notice.h"
#include "core/session.h"

namespace dbparallel::postgres {

/// One round trip. See Connection::Query.
struct Send {
  std::string sql;
  std::vector<Argument> arguments;
  std::vector<std::string> pipeline;
  std::vector<Argument> second_arguments;
  /// It is the task's text, whose rows go to RunContext::results and not into the reply.
  bool is_task = false;
  /// So many statements of the pipeline come before the task's.
  std::size_t own_statements = 0;
};

/// The session's state is unknown, so it must end. The engine then asks the store what has committed.
struct Abandon {
  std::string reason;
};

/// It goes on, with an empty reply, once its task's start mark is durable.
struct AwaitMark {};

using Action = std::variant<Send, RunEnded, Abandon, AwaitMark>;

struct Reply {
  /// Null is empty.
  using Row = std::vector<std::string>;

  std::optional<TaskError> error;
  /// Where the error points into a statement that a routine ran: the end of that statement, and the position.
  std::string inner_query_end;
  int inner_position = 0;
  std::vector<Row> rows;
  /// How many statements succeeded.
  std::size_t statements_done = 0;
  /// One of them was a COMMIT that committed.
  bool committed = false;
  bool in_transaction = false;
  TimePoint now{};
  Duration elapsed{};
};

struct AttemptMessages {
  AttemptKey key;
  std::string text;
};

class Protocol {
 public:
  virtual ~Protocol() = default;

  /// Takes the reply to the last Send, or one with only the time to begin.
  virtual Action resume(Reply reply) = 0;
  virtual void hear(const Notice& /*notice*/) {}
  /// The answer to a COMMIT has come. The rest of its reply may be yet to come.
  virtual void note_commit() {}
  /// Whether a task may have begun.
  [[nodiscard]] virtual bool has_sent_task() const = 0;
  /// The messages that an outcome may have committed without.
  [[nodiscard]] virtual std::vector<AttemptMessages> late_messages() const { return {}; }
  /// While a REINDEX CONCURRENTLY is under way: the query for what it leaves if its session is ended.
  [[nodiscard]] virtual std::string leftovers_query() const { return {}; }
};

}  // namespace dbparallel::postgres
