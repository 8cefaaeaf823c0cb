#pragma once

#include <libpq-fe.h>

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "backend/postgres/libpq/argument.h"
#include "backend/postgres/libpq/login.h"
#include "backend/postgres/libpq/notice.h"
#include "backend/postgres/libpq/read_turns.h"
#include "core/event_loop.h"

namespace dbparallel::postgres {

/// A libpq connection on the event loop. It sends queries in turn. Any callback may destroy it.
class Connection {
 public:
  struct Query {
    std::string sql;
    /// Each result but errors: a whole one or, with `by_row`, also one for each row.
    std::function<void(const PGresult&)> on_result;
    /// With the first error, if any. Not called if the connection is lost.
    std::function<void(std::optional<TaskError>)> on_done;
    bool by_row = false;
    std::function<void(std::string_view)> on_copy_row;
    /// With any, `sql` is one statement, and the server parses it once for as long as no other comes between.
    std::vector<Argument> arguments;
    /// In place of `sql`: single statements that share a transaction, which the first may commit.
    std::vector<std::string> pipeline;
    /// With any, the statement runs again with these in the same round trip, also after an error. If that
    /// fails, the connection counts as lost.
    std::vector<Argument> second_arguments;
    std::function<void(const PGresult&)> on_error;
  };

  struct Listener {
    std::function<void(SessionRefused)> on_refused;
    std::function<void(std::string reason)> on_lost;
    std::function<void()> on_notification;
    /// This one is called from within libpq, and must not destroy the connection.
    std::function<void(const Notice&)> on_notice;
  };

  /// Logs in on another thread, since lookups and authentication block.
  Connection(EventLoop& loop, Parameters parameters, Listener listener, ReadTurns* turns = nullptr);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Queries given before it is open wait for that.
  void send(Query query);
  /// Gives the connection up as lost, for when its state is unknown.
  void abandon(const std::string& reason);

  [[nodiscard]] PGconn* raw() const { return handle_.get(); }
  [[nodiscard]] bool in_transaction() const { return PQtransactionStatus(raw()) != PQTRANS_IDLE; }
  /// libpq never shrinks its buffers, so a connection that has carried a huge message should be closed.
  [[nodiscard]] bool is_bloated() const { return bloated_; }

 private:
  struct Link;

  void on_login(std::variant<ConnectionHandle, SessionRefused> result);
  void send_next();
  bool transmit(std::string sql, const std::vector<Argument>& arguments);
  bool transmit_pipeline(const std::vector<std::string>& statements);
  bool transmit_twice(Query& query);
  void flush();
  void await_input();
  void read_input();
  /// Each returns whether there may be more to do without further input.
  bool read_result();
  bool read_copy_row();
  void end_query();
  /// Whether it must leave its input to the server for now.
  bool awaits_turn();
  void note_message(std::size_t bytes);
  void lose();

  EventLoop& loop_;
  Listener listener_;
  std::shared_ptr<Link> link_;
  std::thread login_thread_;
  ConnectionHandle handle_;
  std::unique_ptr<EventLoop::Socket> socket_;
  EventLoop::Handle loss_;
  ReadTurns* turns_;
  std::unique_ptr<ReadTurns::Ticket> ticket_;
  std::deque<Query> queue_;
  std::optional<TaskError> error_;
  /// The text of the server's unnamed statement, which DEALLOCATE does not reach.
  std::string parsed_;
  bool under_way_ = false;
  /// The results that come are those for the query's `second_arguments`.
  bool reads_second_ = false;
  bool copying_out_ = false;
  bool flushing_ = false;
  bool bloated_ = false;
};

/// The text as an SQL string, whatever standard_conforming_strings says.
std::string literal(std::string_view text);

/// A field of a result; empty for null.
inline std::string_view field_text(const PGresult& result, int row, int column) {
  return {PQgetvalue(&result, row, column), static_cast<std::size_t>(PQgetlength(&result, row, column))};
}

/// A field of an error or notice; empty if it has none.
std::string_view diagnostic(const PGresult& result, int field);

std::int64_t to_number(std::string_view text);

}  // namespace dbparallel::postgres
