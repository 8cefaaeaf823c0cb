#include "backend/postgres/sessions/task_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "backend/postgres/libpq/connection.h"
#include "backend/postgres/sessions/chunk.h"
#include "backend/postgres/sessions/outcome_record.h"
#include "backend/postgres/text/lexer.h"
#include "core/limits.h"

namespace dbparallel::postgres {
namespace {

using enum RunEnded::Next;

/// "... cannot run inside a transaction block", and the warning for a BEGIN within ours.
constexpr std::string_view kInTransaction = "25001";

constexpr std::string_view kReadOnly = "25006";

/// A batch has one statement timeout for all its tasks, so that must be far longer than its budget.
constexpr Duration kShortStatementTimeout = std::chrono::seconds(1);

/// A procedure fetches rows one by one, so for more a round trip is quicker.
constexpr std::size_t kMostLoopedRows = 16;

/// Whether this statement of the text may have raised kInTransaction only because of our BEGIN.
bool was_refused_transaction(std::string_view text, std::size_t index) {
  const std::vector<std::string_view> statements = split_statements(text);
  return index < statements.size() &&
         !begins_with(statements[index], {"select", "with", "values", "table", "(", "insert", "update",
                                          "delete", "merge", "call", "do", "set", "begin", "start"});
}

/// The code and the words differ between versions, and with how far the exporter's end has come.
bool is_failed_import(const TaskError& error) {
  return (error.code == "22023" || error.code == "42704" || error.code == "55000") &&
         boost::icontains(error.message, "snapshot");
}

}  // namespace

TaskRun::TaskRun(RunContext& context, std::shared_ptr<const Task> task, StartRun::Mode mode)
    : context_(context),
      task_(std::move(task)),
      mode_(mode),
      text_(read_text(task_->sql)),
      // A second transaction would read another moment.
      declared_commits_(task_->snapshot ? false : declared_commits(*task_)),
      procedures_(text_.code) {
  if (task_->traits.is_sliced) slice_.emplace(context_, *task_);
}

Action TaskRun::resume(Reply reply) {
  now_ = reply.now;
  in_transaction_ = reply.in_transaction;
  const bool is_ours = step_ == Step::Settings || step_ == Step::Begin || step_ == Step::Gate ||
                       step_ == Step::Refused || step_ == Step::OtherServers;
  if (is_ours && reply.error) {
    reply.error->position = 0;
    return fail(task_->snapshot && is_failed_import(*reply.error) ? lost_snapshot_error()
                                                                  : std::move(*reply.error));
  }
  if (is_ours && slice_) slice_->read_opening(reply);
  switch (step_) {
    case Step::Start:
      return send_settings();
    case Step::Settings:
      return after_settings(reply);
    case Step::Procedures:
      procedures_.read(reply);
      return choose_way();
    case Step::Begin:
      return send_text();
    case Step::Gate:
      if (!reply.rows.empty() && reply.rows.front().at(0) == "t") ended_.next = GateOpen;
      return reset();
    case Step::Text:
      return after_text(std::move(reply));
    case Step::OtherServers:
      return after_other_servers(reply);
    case Step::Mark:
      return commit();
    case Step::Refused:
      return start_committing(nullptr);
    case Step::Committing:
      return go_on_committing(std::move(reply));
    case Step::Commit:
      return after_commit(std::move(reply));
    case Step::Reset:
      return after_reset(reply);
    case Step::Inspect:
      context_.catalog.read(reply, task_->key.job);
      break;
  }
  return end();
}

void TaskRun::hear(const Notice& notice) {
  const bool is_tasks = step_ == Step::Text || step_ == Step::OtherServers || step_ == Step::Commit ||
                        (step_ == Step::Committing && committing_ && committing_->is_task_running());
  if (!is_tasks || notice.code == kInTransaction) return;
  messages_.add(notice.level, notice.text());
  heard_at_commit_ = heard_at_commit_ || step_ == Step::Commit;
}

bool TaskRun::has_sent_task() const {
  return has_sent_text_ || (committing_ && committing_->has_sent_task());
}

std::vector<AttemptMessages> TaskRun::late_messages() const {
  if (!heard_at_commit_) return {};
  return {{task_->key, messages_.text()}};
}

std::string TaskRun::leftovers_query() const { return committing_ ? committing_->leftovers_query() : ""; }

Action TaskRun::send(Step step, std::string sql) {
  step_ = step;
  return Send{.sql = std::move(sql)};
}

/// In a transaction of its own, so that the task's can still choose its isolation level.
Action TaskRun::send_settings() {
  const bool is_gate = mode_ == StartRun::Mode::Gate;
  if (!admit(context_, *task_))
    return RunEnded{.next = is_gate ? GateClosed : NotStarted, .retire_session = true};
  std::string sql = fmt::format(
      "begin; select {}, pg_catalog.current_setting('transaction_isolation'), "
      "pg_catalog.set_config('dbparallel.task', '{}', false)",
      stamp_expression(context_), is_gate ? "" : label_of(task_->key));
  for (const auto& [name, value] : settings_to_apply(*task_))
    sql += fmt::format(", pg_catalog.set_config({}, {}, false)", literal(name), literal(value));
  sql += "; commit;";
  if (is_gate) {
    ended_.next = GateClosed;
    sql += "begin read only";
  } else if (mode_ == StartRun::Mode::Plain && text_.code.calls.empty() && !text_.code.commits &&
             !text_.ends_transaction && !text_.refuses_transaction && declared_commits_ != true) {
    // Nothing is left to decide, and this saves a round trip.
    sql += begin_statement();
  }
  return send(Step::Settings, std::move(sql));
}

Action TaskRun::after_settings(const Reply& reply) {
  if (reply.rows.at(0).at(0) != context_.session_stamp) {
    ended_.retire_session = true;
    return reset();
  }
  reads_committed_ = reply.rows[0].at(1) == "read committed" && !text_.shapes_transaction();
  if (mode_ == StartRun::Mode::Gate) return send_gate();
  return in_transaction_ ? send_text() : choose_way();
}

Action TaskRun::choose_way() {
  if (text_.ends_transaction && declared_commits_ == false) {
    return fail(
        {TaskError::Kind::Permanent, "2D000",
         task_->snapshot
             ? "the task ends its transaction, and would lose its job's snapshot with it"
             : "the task ends its transaction, but its setting dbparallel.commits is false. Remove either."});
  }
  if (declared_commits_.value_or(text_.ends_transaction || text_.refuses_transaction))
    return start_committing(nullptr);
  CommittingCalls& known = context_.last_committing;
  if (known.job == task_->key.job && known.fingerprint == text_.fingerprint) procedures_ = known.procedures;
  if (std::optional<Send> query = procedures_.next_query()) {
    step_ = Step::Procedures;
    return std::move(*query);
  }
  if (declared_commits_ != false && text_.begin.empty()) {
    if (procedures_.may_commit()) {
      if (!text_.code.commits) known = {task_->key.job, text_.fingerprint, procedures_};
      return start_committing(&procedures_);
    }
    // Its mark means that the server has refused it before.
    if (mode_ == StartRun::Mode::Marked &&
        std::ranges::any_of(split_statements(task_->sql), may_refuse_transaction))
      return start_committing(nullptr);
  }
  return send(Step::Begin, begin_statement());
}

bool TaskRun::is_chunk() const { return setting_of(*task_, kChunkSetting) != nullptr; }

/// The check takes routines that this target lacks, so the chunk may only read.
bool TaskRun::is_unchecked_chunk() const { return is_chunk() && context_.schema.empty(); }

std::string TaskRun::begin_statement() {
  std::string sql = fmt::format("{};", text_.begin.empty() ? "begin" : text_.begin);
  if (task_->snapshot) {
    sql += fmt::format("set transaction isolation level repeatable read; set transaction snapshot {};",
                       literal(*task_->snapshot));
  }
  if (is_unchecked_chunk()) {
    sql += "set transaction read only;";
  } else if (const std::string* chunk = setting_of(*task_, kChunkSetting)) {
    // After a query, the text can only repeat its isolation level.
    for (const std::string_view statement : split_statements(text_.body)) {
      if (!begins_with(statement, {"set"})) break;
      if (sets_transaction(statement)) sql += fmt::format("{};", statement);
    }
    // The task's role may have no right to call it.
    sql += "set local role none;";
    sql += slice_ ? slice_->open_statement(!text_.needs_flush && keeps_work_inside(context_))
                  : fmt::format("select {}.open_chunk({});", context_.schema, literal(*chunk));
    if (const std::string* role = setting_of(*task_, "role"))
      sql += fmt::format("select pg_catalog.set_config('role', {}, true);", literal(*role));
  }
  return in_savepoint_ ? sql + "savepoint dbparallel" : sql;
}

Action TaskRun::send_gate() {
  const std::vector<std::string_view> statements = split_statements(task_->sql);
  if (statements.size() != 1) return fail({.code = "42601", .message = "a gate must be one query"});
  // As a subquery it must give one boolean. A bare condition works too.
  return send(Step::Gate, fmt::format("select ({}\n) is true", statements.front()));
}

Action TaskRun::send_text() {
  std::optional<std::string> text = slice_ ? slice_->narrow(text_.body) : std::string(text_.body);
  if (!text) return fail(Slice::lost_range_error());
  step_ = Step::Text;
  has_sent_text_ = true;
  context_.results = {};
  messages_ = {};
  return Send{.sql = std::move(*text), .is_task = true};
}

Action TaskRun::after_text(Reply reply) {
  elapsed_ = reply.elapsed;
  if (!reply.error) return reaches_other_servers(context_) ? ask_about_other_servers() : commit();
  if (slice_) reply.error->position = Slice::position_in(text_.body, reply.error->position);
  if (reply.error->code == kInTransaction && declared_commits_ != false && text_.begin.empty() &&
      was_refused_transaction(text_.body, reply.statements_done)) {
    return send(Step::Refused, "rollback");
  }
  reply.error->position =
      position_in_text(task_->sql, text_.body, reply.statements_done, reply.error->position);
  return fail(std::move(*reply.error));
}

/// Deferred triggers may write there too, so they run first.
Action TaskRun::ask_about_other_servers() {
  return send(Step::OtherServers,
              fmt::format("{}select {}.wrote_to_other_server()", kEndOfTask, context_.schema));
}

Action TaskRun::after_other_servers(const Reply& reply) {
  commits_elsewhere_ = reply.rows.at(0).at(0) == "t";
  if (!commits_elsewhere_ || mode_ == StartRun::Mode::Marked) return commit();
  step_ = Step::Mark;
  return AwaitMark{};
}

Action TaskRun::start_committing(const ProcedureCheck* procedures) {
  if (mode_ != StartRun::Mode::Marked) {
    ended_.next = NeedsMark;
    return reset();
  }
  step_ = Step::Committing;
  context_.results = {};
  messages_ = {};
  elapsed_ = {};
  committing_.emplace(context_, *task_, procedures);
  return go_on_committing({});
}

Action TaskRun::go_on_committing(Reply reply) {
  elapsed_ += reply.elapsed;
  Action action = committing_.value().resume(std::move(reply));
  auto* ended = std::get_if<RunEnded>(&action);
  if (ended == nullptr) return action;
  if (ended->next == Failed) return fail(std::move(ended->error));
  if (in_transaction_) return commit();
  ended_ = {.next = Unrecorded, .output = context_.results.take_output()};
  return reset();
}

bool TaskRun::is_quick() const { return elapsed_ < kQuickTask && settings_fit_batch(*task_); }

bool TaskRun::has_succeeded() const {
  return ended_.committed == 1 || (committing_ && ended_.next == Unrecorded);
}

bool TaskRun::fits_procedure() const {
  const ResultCollector& results = context_.results;
  const bool can_collect =
      text_.statements == 1 && results.has_plain_columns() && results.row_count() <= kMostLoopedRows;
  const bool rows_fit = results.saw_rows() == text_.returns_rows && !procedures_.has_out_parameters() &&
                        (!results.saw_rows() || can_collect);
  const bool timeout_fits = context_.statement_timeout == Duration::zero() ||
                            (text_.statements <= 1 && context_.statement_timeout >= kShortStatementTimeout);
  return text_.fits_procedure && rows_fit && timeout_fits && context_.catalog.ignores_statement;
}

std::optional<BatchKind> TaskRun::batch_kind() const {
  if (!has_succeeded() || !is_quick() || !context_.catalog.allows_batches || commits_elsewhere_ ||
      in_savepoint_ || is_chunk() || task_->snapshot || ended_.retire_session)
    return std::nullopt;
  if (text_.locks && !reads_committed_) return std::nullopt;
  if (committing_) {
    const bool is_one_call = text_.statements == 1 && text_.has_call_or_block && text_.splits_safely &&
                             !declared_commits_ && !procedures_.reaches_parallel();
    return is_one_call && fits_procedure() ? std::optional(BatchKind::Marked) : std::nullopt;
  }
  if (fits_procedure()) return BatchKind::Looped;
  const bool may_split = text_.splits_safely && !text_.sees_statement && context_.catalog.ignores_statement;
  if (text_.fits_pipeline && (text_.statements == 1 || (text_.statements > 1 && may_split)))
    return BatchKind::Pipelined;
  return std::nullopt;
}

Action TaskRun::commit() {
  ended_ = {.next = Unrecorded, .output = context_.results.take_output()};
  ended_.output.messages = messages_.text();
  const CatalogFindings& catalog = context_.catalog;
  // Such work costs little to repeat after a crash. A task's last slice flushes those before it.
  const bool is_brief = slice_ ? !slice_->is_last() : is_quick();
  const Success success{.task = *task_,
                        .output = ended_.output,
                        .elapsed = committing_ ? std::optional(elapsed_) : std::nullopt,
                        .may_skip_flush = !committing_ && is_brief && !text_.needs_flush &&
                                          keeps_work_inside(context_) &&
                                          catalog.are_current(task_->key.job, now_),
                        // One that was read-only before the savepoint has at most taken a transaction id.
                        .insists = !in_savepoint_ && !committing_};
  return send(Step::Commit,
              fmt::format("{}{}; commit; {}", in_savepoint_ ? "release dbparallel; " : "",
                          slice_ ? slice_->record_statements(success) : record_statements(context_, success),
                          reset_statements(context_)));
}

Action TaskRun::after_commit(Reply reply) {
  if (reply.committed) {
    if (was_recorded(reply)) ended_ = {.committed = 1};
    if (auto sliced = slice_ ? slice_->read_commit(reply) : std::nullopt) ended_ = std::move(*sliced);
    return after_reset(reply);
  }
  if (!reply.error) return Abandon{"its commit gave no answer"};
  // The other server may have committed all the same.
  if (commits_elsewhere_ && !reply.in_transaction)
    return Abandon{"its commit failed: " + reply.error->message};
  // It wrote, then made its transaction read-only, which keeps the outcome out. Releasing a savepoint undoes
  // that.
  if (reply.error->code == kOutcomeKeptOut && reply.statements_done > 0 && !committing_ &&
      !std::exchange(in_savepoint_, true))
    return send(Step::Begin, "rollback; " + begin_statement());
  reply.error->position = 0;
  return fail(std::move(*reply.error));
}

Action TaskRun::fail(TaskError error) {
  if (slice_ && slice_->has_overrun(error)) {
    ended_ = {.next = Unfinished, .slice = SliceReport{.overran = true}};
    return reset();
  }
  const bool may_have_committed = committing_ && committing_->may_have_committed();
  if (may_have_committed) error.note_commit();
  if (is_unchecked_chunk() && error.code == kReadOnly) error = unchecked_chunk_error();
  const bool stops_loop = is_chunk() && is_mistake(error);
  // Under the same snapshot, the row would have changed again.
  if (stops_loop || (task_->snapshot && error.code == "40001")) error.kind = TaskError::Kind::Permanent;
  ended_ = {.next = Failed, .error = std::move(error), .stops_loop = stops_loop};
  if (!may_have_committed) excuse_if_session_is_spoilt(context_, ended_);
  return reset();
}

Action TaskRun::reset() {
  return send(Step::Reset, (in_transaction_ ? "rollback; " : "") + reset_statements(context_));
}

Action TaskRun::after_reset(const Reply& reply) {
  if (in_transaction_) return Abandon{"its transaction could not be rolled back"};
  ended_.retire_session = ended_.retire_session || reply.error.has_value();
  // The next slice needs them for its time limit, and to skip its flush.
  const bool needs_findings =
      slice_ ? ended_.slice.has_value() : has_succeeded() && is_quick() && !context_.schema.empty();
  if (!needs_findings || ended_.retire_session || !context_.catalog.are_due(task_->key.job, now_))
    return end();
  step_ = Step::Inspect;
  return context_.catalog.query(context_.schema);
}

Action TaskRun::end() {
  // The task may have changed the catalog.
  context_.catalog.checks.forget();
  ended_.batch_kind = batch_kind();
  if (ended_.committed == 0) ended_.output.messages = messages_.text();
  return std::move(ended_);
}

}  // namespace dbparallel::postgres
