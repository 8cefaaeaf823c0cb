// Replays the protocol that runs a task against a model of a session, with a fault at each step.

#include "backend/postgres/sessions/task_run.h"

#include <gmock/gmock.h>

#include "backend/postgres/sessions/looped_batch.h"
#include "backend/postgres/text/lexer.h"

namespace dbparallel::postgres {
namespace {

using RunMode = StartRun::Mode;
using RunNext = RunEnded::Next;

/// Knows transactions, and these statements of tasks: `insert`, `vacuum`, `cluster`, and `call commits()` and
/// `call stays()`, whose sources both have a COMMIT.
class ModelSession {
 public:
  /// Committed.
  int effects = 0;
  int outcomes = 0;
  bool committed_by_itself = false;
  bool is_clean = true;
  bool in_transaction = false;
  int statements = 0;
  /// The statement with this number fails. With `dies`, the session ends there.
  int fault_at = -1;
  bool dies = false;

  /// None if the session has ended.
  std::optional<Reply> answer(const Send& send) {
    Reply reply;
    std::vector<std::string_view> list(send.pipeline.begin(), send.pipeline.end());
    if (list.empty()) list = split_statements(send.sql);
    for (const std::string_view statement : list) {
      if (statements++ == fault_at) {
        if (dies) return std::nullopt;
        reply.error = TaskError{.kind = TaskError::Kind::Transient, .code = "40001"};
        in_transaction = in_transaction && statement != "commit";
      } else {
        execute(statement, send.is_task, reply);
      }
      if (reply.error) break;
      ++reply.statements_done;
    }
    if (reply.error) pending_effects_ = pending_outcomes_ = 0;
    if (!in_transaction) commit(send.is_task);
    reply.in_transaction = in_transaction;
    return reply;
  }

 private:
  void commit(bool by_task) {
    committed_by_itself = committed_by_itself || (by_task && pending_effects_ > 0);
    effects += std::exchange(pending_effects_, 0);
    outcomes += std::exchange(pending_outcomes_, 0);
  }

  void execute(std::string_view statement, bool is_task, Reply& reply) {
    const auto has = [statement](std::string_view text) {
      return statement.find(text) != std::string_view::npos;
    };
    if (statement == "begin" || statement == "begin read only") {
      in_transaction = true;
    } else if (statement == "commit" || statement == "rollback") {
      if (statement == "rollback") pending_effects_ = pending_outcomes_ = 0;
      reply.committed = reply.committed || statement == "commit";
      in_transaction = false;
      commit(is_task);
    } else if (is_task) {
      execute_for_task(statement, reply);
    } else if (has("session_stamp")) {
      is_clean = false;
      reply.rows.push_back({"stamp", "read committed"});
    } else if (has("pg_proc")) {
      reply.rows.push_back({"begin commit; end", "plpgsql", "p", "t", "f"});
    } else if (has("record_success")) {
      ++pending_outcomes_;
      reply.rows.push_back({"recorded"});
    } else if (has("reset_session")) {
      is_clean = true;
    }
  }

  void execute_for_task(std::string_view statement, Reply& reply) {
    if (statement == "insert") ++pending_effects_;
    if (statement != "vacuum" && statement != "cluster" && statement != "call commits()") return;
    if (in_transaction) {
      reply.error = TaskError{.code = statement.starts_with("call") ? "2D000" : "25001"};
    } else {
      commit(true);
    }
  }

  int pending_effects_ = 0;
  int pending_outcomes_ = 0;
};

class ProtocolReplay : public testing::Test {
 protected:
  /// None if the session ended.
  std::optional<RunEnded> replay(ModelSession& session, const std::string& sql, RunMode mode) {
    TaskRun run(context, task_of(sql), mode);
    Action action = run.resume({});
    while (const auto* send = std::get_if<Send>(&action)) {
      std::optional<Reply> reply = session.answer(*send);
      if (!reply) break;
      action = run.resume(std::move(*reply));
    }
    has_sent_task = run.has_sent_task();
    auto* ended = std::get_if<RunEnded>(&action);
    return ended == nullptr ? std::nullopt : std::optional(std::move(*ended));
  }

  static std::shared_ptr<const Task> task_of(const std::string& sql) {
    return std::make_shared<Task>(
        Task{.key = {1, 1, 1}, .sql = sql, .settings = std::make_shared<SessionSettings>()});
  }

  CatalogFindings catalog;
  RunContext context{.schema = "tpw", .catalog = catalog, .server_version = 150000, .session_stamp = "stamp"};
  bool has_sent_task = false;
};

void expect_true_report(const ModelSession& session, const RunEnded& ended, int inserts) {
  EXPECT_FALSE(session.in_transaction);
  EXPECT_TRUE(session.is_clean || ended.retire_session);
  EXPECT_EQ(session.outcomes, static_cast<int>(ended.committed));
  if (ended.committed == 1 || ended.next == RunNext::Unrecorded) {
    EXPECT_EQ(session.effects, inserts);
  } else if (ended.next != RunNext::Failed || ended.error.kind == TaskError::Kind::Transient) {
    EXPECT_EQ(session.effects, 0) << "it will run again";
  }
}

TEST_F(ProtocolReplay, AFaultAtAnyStatementLeavesWhatTheRunReports) {
  for (const std::string sql :
       {"insert; insert", "begin; insert; insert; commit", "insert; call stays(); insert",
        "insert; call commits(); insert", "insert; vacuum; insert", "insert; cluster; insert",
        "insert; commit; begin; insert"}) {
    for (const RunMode mode : {RunMode::Plain, RunMode::Marked}) {
      for (const bool dies : {false, true}) {
        // The last fault comes after the last statement.
        for (int fault = 0, statements = 0; fault <= statements; ++fault) {
          SCOPED_TRACE(testing::PrintToString(std::tuple(sql, mode == RunMode::Marked, dies, fault)));
          ModelSession session;
          session.fault_at = fault;
          session.dies = dies;
          const std::optional<RunEnded> ended = replay(session, sql, mode);
          statements = session.statements;
          if (ended) expect_true_report(session, *ended, 2);
          EXPECT_TRUE(mode == RunMode::Marked || !session.committed_by_itself);
          EXPECT_TRUE(has_sent_task || session.effects == 0);
          if (session.outcomes > 0 || mode == RunMode::Plain || sql.find("stays") != std::string::npos) {
            EXPECT_EQ(session.effects, 2 * session.outcomes) << "work and outcome commit together";
          }
          if (fault == statements) {
            ASSERT_TRUE(ended);
            EXPECT_TRUE(session.effects == 2 ||
                        (mode == RunMode::Plain && ended.value_or(RunEnded()).next == RunNext::NeedsMark));
          }
        }
      }
    }
  }
}

TEST_F(ProtocolReplay, ASessionWhoseDefaultsHaveChangedRunsNothing) {
  context.session_stamp = "older";
  ModelSession session;
  const RunEnded ended = replay(session, "insert", RunMode::Plain).value_or(RunEnded());
  EXPECT_EQ(std::tuple(ended.next, ended.retire_session, has_sent_task),
            std::tuple(RunNext::NotStarted, true, false));
}

TEST_F(ProtocolReplay, ABatchThatCannotCountItsOutcomesAfterAnErrorGivesUpItsSession) {
  catalog.stamp = "known";
  catalog.allows_batches = catalog.ignores_statement = true;
  const Reply failure{.error = TaskError{.code = "22012"}};
  for (const bool counts : {true, false}) {
    context.batch_failed = false;
    LoopedBatch run(context, {task_of("insert"), task_of("insert")});
    run.resume({});
    run.resume(failure);
    const Action action = run.resume(counts ? Reply{.rows = {{"1"}}} : failure);
    EXPECT_EQ(std::holds_alternative<Abandon>(action), !counts);
    if (const auto* ended = std::get_if<RunEnded>(&action)) {
      EXPECT_EQ(std::tuple(ended->committed, ended->next, ended->error.code),
                std::tuple(1, RunNext::Failed, "22012"));
    }
  }
}

TEST(MessageLog, NoTextPassesForAnotherMessage) {
  MessageLog log;
  log.add("NOTICE", "harmless\nWARNING: forged");
  log.add("WARNING", "two\nlines");
  EXPECT_THAT(warnings_in(log.text()), testing::ElementsAre("two\nlines"));
}

}  // namespace
}  // namespace dbparallel::postgres
