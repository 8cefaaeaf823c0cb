#pragma once

// What the engine asks of task sessions, and what they tell it.

#include <string>
#include <variant>
#include <vector>

#include "core/target.h"
#include "core/task.h"

namespace dbparallel {

/// Answered by SessionOpened or SessionRefused.
struct OpenSession {
  SessionId session = 0;
  std::string login;
  /// The session only keeps a snapshot for other sessions, and runs nothing.
  bool exports_snapshot = false;
  /// Null for the store's own database.
  TargetRef target;
};

/// Only tasks of one kind share a batch.
enum class BatchKind {
  Looped,     ///< The server runs them one after another.
  Pipelined,  ///< Each is sent with the commit of the one before.
  Marked,     ///< They commit by themselves, and the session writes their start mark.
};

/// Runs the tasks in turn, each in a clean session and in a transaction with its outcome, and stops at the
/// first failure. Answered by RunEnded or SessionGone.
struct StartRun {
  enum class Mode {
    Plain,   ///< One task.
    Marked,  ///< One task whose start mark is durable, so it may commit by itself.
    Batch,   ///< Quick tasks with equal settings. None starts later than kBatchBudget after BatchBegan.
    Gate,    ///< A boolean query, read-only and with no outcome.
  };

  SessionId session = 0;
  Mode mode = Mode::Plain;
  std::vector<std::shared_ptr<const Task>> tasks;
  BatchKind batch_kind = BatchKind::Looped;
  /// On a target: the id of its TargetRun, and earlier ones whose receipts may go.
  std::int64_t target_run = 0;
  std::vector<std::int64_t> settled_runs;
};

/// The start mark that CommitNeedsMark asked for is durable.
struct AllowCommit {
  SessionId session = 0;
};

/// Asks a target what a run has committed. Answered by ReceiptsRead or SessionRefused.
struct ReadReceipts {
  /// Names the question. No session has this id.
  SessionId session = 0;
  TargetRef target;
  TargetRun run;
  /// First it ends the run's session, and sees it gone.
  bool ends_session = false;
};

/// Stops whatever the session runs and closes it. Answered by SessionGone.
struct EndSession {
  SessionId session = 0;
};

using SessionCommand = std::variant<OpenSession, StartRun, AllowCommit, ReadReceipts, EndSession>;

struct SessionOpened {
  ServerSession identity;
  /// The name of the snapshot that it exports.
  std::string snapshot;
  /// As in TargetRun.
  std::string receipt_place;
};

struct SessionRefused {
  /// The server is full or away, so the task stays queued. Otherwise the login itself is refused.
  bool temporary = false;
  TaskError error;
};

/// The server has begun a batch of more than one task, and its budget is running.
struct BatchBegan {};

/// The task has written to another server, which will commit before this one. It waits for AllowCommit.
struct CommitNeedsMark {};

struct ReceiptsRead {
  std::vector<Receipt> receipts;
  /// If not, the target has lost receipts, so a task without one may still have committed.
  bool is_whole = true;
};

struct Progress {
  double done = 0;
  std::optional<double> total;
};

/// The session lives and holds no open transaction.
struct RunEnded {
  enum class Next {
    NotStarted,
    Failed,      ///< Rolled back, apart from what it committed by itself. See `error`.
    NeedsMark,   ///< It wants to commit by itself, and has had no effect yet.
    Unrecorded,  ///< It succeeded and the pump must record that. See `output`.
    Unfinished,  ///< A sliced task has rows left. See `slice`.
    GateOpen,
    GateClosed,
  };

  /// This many tasks from the front have committed with their outcomes.
  std::size_t committed = 0;
  /// What became of the task after those. No later one was started.
  Next next = Next::NotStarted;
  TaskError error;
  TaskOutput output;
  /// After a run by itself: tasks of this fingerprint are quick and may run in such a batch.
  std::optional<BatchKind> batch_kind;
  /// The session should be closed and not used again.
  bool retire_session = false;
  /// On a target: one for each task that has committed, whose outcome the pump must record.
  std::vector<Receipt> receipts;
  /// The task's error lies in its loop's statement, so the loop's other tasks would have it too.
  bool stops_loop = false;
  /// After a slice that committed or overran.
  std::optional<SliceReport> slice;
  /// What a batch's tasks took without its checks and its round trip. Not above zero if that is unknown.
  Duration server_time{};
};

/// The server no longer has the session, so its work has stopped and its locks are free.
/// Whether its last commit went through is unknown. On a target, only the connection is known to be gone.
struct SessionGone {
  std::string reason;
  /// Nothing of the last run's task was sent, so its start mark means no doubt.
  bool before_task = false;
};

using SessionEvent = std::variant<SessionOpened, SessionRefused, BatchBegan, CommitNeedsMark, ReceiptsRead,
                                  Progress, RunEnded, SessionGone>;

}  // namespace dbparallel
