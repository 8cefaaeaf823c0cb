#pragma once

#include <atomic>
#include <mutex>

#include "backend/postgres/libpq/login.h"
#include "script/monitor.h"
#include "script/postgres/statement.h"

namespace dbparallel::script::psql {

using postgres::Parameters;

/// What gives another session the settings and role of the main one.
struct Settings {
  bool operator==(const Settings&) const = default;

  std::string encoding;
  /// In that encoding.
  std::string sql;
};

/// A blocking libpq connection.
class PgSession final : public Session {
 public:
  /// Throws Error, as do all calls that return no outcome.
  explicit PgSession(Parameters parameters);

  /// The server's notices go to the monitor, and its errors into the outcome.
  Outcome execute(const Statement& statement, bool keep_rows, Monitor& monitor);
  /// For our own SQL. With arguments it is one statement, which is prepared once.
  std::vector<Cells> query(const std::string& sql, const std::vector<std::string>& arguments = {});

  /// Goes to another database or login, as `\connect` does.
  void move_to(const Parameters& parameters);
  /// Logs in again if the connection was lost, has moved, or could not be cleaned.
  void return_home();
  /// Rolls back, and drops all that statements left in the session. Never throws.
  void clean();
  void roll_back();
  void adopt(const std::shared_ptr<const Settings>& settings);

  void interrupt(bool force) override;
  void resume() override { interrupted_ = false; }

  [[nodiscard]] bool is_lost() const { return PQstatus(handle_.get()) != CONNECTION_OK; }
  [[nodiscard]] bool in_transaction() const;
  [[nodiscard]] Syntax syntax() const;
  /// These lead to the same server, also where the address named several.
  [[nodiscard]] Parameters parameters() const { return postgres::parameters_of(handle_.get()); }
  /// One of psql's variables that describe the connection.
  [[nodiscard]] std::optional<std::string> variable(std::string_view name) const;

 private:
  void log_in(const Parameters& parameters);
  void fail(Outcome& outcome, const PGresult* error, const Statement& statement) const;
  void send_rows(const Statement& statement);
  void receive_rows(const std::function<void(std::string_view)>& sink);

  Parameters home_;
  bool is_away_ = false;
  postgres::ConnectionHandle handle_;
  std::map<std::string, std::string> prepared_;
  std::shared_ptr<const Settings> settings_;
  std::function<void(std::string_view)> on_notice_;
  std::atomic<bool> interrupted_ = false;

  /// Guards what `interrupt` uses.
  std::mutex mutex_;
  std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> cancel_{nullptr, PQfreeCancel};
  Parameters reached_;
  int process_ = 0;
};

}  // namespace dbparallel::script::psql
