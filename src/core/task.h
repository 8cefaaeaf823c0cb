#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/ids.h"
#include "core/slice.h"
#include "core/states.h"

namespace dbparallel {

/// Names and values to set in the session, in order: the submitter's, the job's, then the task's.
using SessionSettings = std::vector<std::pair<std::string, std::string>>;

/// What a back end reads from a task's text when it loads it.
struct TaskTraits {
  /// Equal for texts that will run alike, such as those that differ only in literals. The engine learns per
  /// fingerprint.
  std::uint64_t fingerprint = 0;
  /// It may commit by itself, so a durable start mark must come first.
  bool needs_mark = false;
  /// Equal for the chunks of one loop, and zero for any other task.
  std::uint64_t loop = 0;
  /// See core/slice.h.
  bool is_sliced = false;
  /// What a batch needs to know, so that it need not read the text again.
  bool returns_rows = false;
  bool counts_rows = false;
  bool has_own_begin = false;
};

struct Task {
  /// The attempt is the next one to run.
  AttemptKey key;
  std::string sql;
  /// Zero is none.
  Duration timeout{};
  int retries = 0;
  /// Earlier attempts since the job was last started or resumed: those that used up a retry, and the rest.
  int charged_attempts = 0;
  int free_attempts = 0;
  /// Those of the free attempts that a crash of the server ended.
  int crashes = 0;
  /// This attempt has a start mark and no outcome: it may have committed something.
  bool in_doubt = false;
  std::vector<std::string> resources;
  /// Empty for the job's own database.
  std::string target;
  /// Never null. Tasks with no settings of their own share their job's.
  std::shared_ptr<const SessionSettings> settings;
  TaskTraits traits;
  /// When the pump had it from the store. What its submitter, or an earlier step, had done before was done by
  /// then.
  TimePoint read_at{};
  /// For a sliced task's next run.
  SliceSize slice;
  /// Set if it reads as of its job's snapshot. The name is filled in before it runs.
  std::optional<std::string> snapshot;
};

struct TaskError {
  enum class Kind {
    Ordinary,
    Transient,  ///< A deadlock victim or a serialization failure, of a task that committed nothing.
    Permanent,  ///< No attempt can succeed: a syntax error, a revoked owner.
  };

  Kind kind = Kind::Ordinary;
  std::string code;
  std::string message;
  /// Characters into the task's text, from 1; 0 when it is not known.
  int position = 0;

  /// The task may have committed something, which a free attempt would do twice.
  void note_commit() {
    if (kind == Kind::Transient) kind = Kind::Ordinary;
  }
};

inline TaskError lost_snapshot_error() {
  return {TaskError::Kind::Permanent, "72000",
          "the job's snapshot was lost with the session that held it, so no more tasks can read as of that "
          "moment. Run the work again as a new job."};
}

struct TaskOutput {
  std::optional<std::int64_t> rows_affected;
  /// A JSON array of row objects, or empty for a task that returns no rows.
  std::string result;
  bool result_cut = false;
  /// The server's warnings and notices, as MessageLog writes them. A task that fails has them too.
  std::string messages;
};

/// The end of an attempt, for the pump to record. Most successes record themselves as they commit.
struct Outcome {
  AttemptKey key;
  TaskEnd end = TaskEnd::Failed;
  /// No attempt follows, unless the job is resumed.
  bool is_final = true;
  /// It used up one of the task's retries.
  bool charged = false;
  Duration elapsed{};
  /// Zero if no session ran it.
  std::int64_t server_session = 0;
  TaskError error;
  TaskOutput output;
};

}  // namespace dbparallel
