#pragma once

#include <functional>
#include <string>

#include "backend/client/sql_connection.h"
#include "backend/postgres/libpq/login.h"
#include "core/error.h"

namespace dbparallel::postgres {

/// A statement's error with its SQLSTATE.
class StatementError : public Error {
 public:
  StatementError(std::string code, const std::string& message)
      : Error(Kind::Statement, message), code_(std::move(code)) {}
  [[nodiscard]] const std::string& code() const { return code_; }

 private:
  std::string code_;
};

/// Among several hosts a command wants the primary, as a pump does. A lone replica can still be read.
Parameters allowing_replica(Parameters parameters);

/// A blocking libpq connection. It keeps no session state, so it works through a transaction pooler.
class ClientConnection final : public SqlConnection {
 public:
  explicit ClientConnection(const Target& target);
  ClientConnection(const ClientConnection&) = delete;
  ClientConnection& operator=(const ClientConnection&) = delete;

  /// `@schema@` in the statement stands for the schema.
  std::vector<Cells> query(const std::string& sql, const Cells& arguments) override;
  /// The first cell of a query that returns one.
  std::string value(const std::string& sql, const Cells& arguments = {});
  void run_script(const std::string& script);

  [[nodiscard]] std::string view(std::string_view name) const override;
  [[nodiscard]] bool has_targets() const override { return true; }
  [[nodiscard]] std::string_view task_text_view() const override { return "task_text"; }
  [[nodiscard]] std::string_view task_state_view() const override { return "task_states"; }
  [[nodiscard]] std::string microseconds(std::string_view time) const override;
  [[nodiscard]] std::string clock() const override { return "now()"; }
  [[nodiscard]] std::string seconds_between(std::string_view start, std::string_view end) const override;
  [[nodiscard]] std::string contains(std::string_view text) const override;
  [[nodiscard]] std::string json_array(std::string_view list) const override;

  [[nodiscard]] const std::string& quoted_schema() const { return quoted_schema_; }
  /// All that it logged in with.
  [[nodiscard]] Parameters parameters() const;
  /// The process id that the other end announced. A pooler makes one up.
  [[nodiscard]] int announced_pid() const;
  void on_warning(std::function<void(const std::string&)> callback) { on_warning_ = std::move(callback); }

 private:
  std::vector<Cells> rows_of(PGresult* owned_result);

  std::string quoted_schema_;
  std::function<void(const std::string&)> on_warning_;
  ConnectionHandle connection_;
};

}  // namespace dbparallel::postgres
