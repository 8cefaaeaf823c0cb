#include "script/postgres/session.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>

namespace dbparallel::script::psql {
namespace {

using ResultHandle = std::unique_ptr<PGresult, decltype(&PQclear)>;

constexpr std::size_t kCopyMessageBytes = std::size_t{64} << 10;

std::string field(const PGresult* result, char code) {
  const char* text = PQresultErrorField(result, code);
  return text == nullptr ? "" : text;
}

std::string message_of(const PGresult* result, std::initializer_list<char> further_fields) {
  std::string message = field(result, PG_DIAG_MESSAGE_PRIMARY);
  for (const char code : further_fields) {
    if (const std::string more = field(result, code); !more.empty()) message += "\n" + more;
  }
  return message;
}

std::string last_error(const PGconn* connection) {
  std::string message = PQerrorMessage(connection);
  return message.erase(message.find_last_not_of('\n') + 1);
}

void append_rows(const PGresult* result, std::vector<Cells>& rows) {
  for (int row = 0; row < PQntuples(result); ++row) {
    Cells& cells = rows.emplace_back(PQnfields(result));
    for (int column = 0; column < PQnfields(result); ++column) {
      if (PQgetisnull(result, row, column) == 0)
        cells[column].emplace(PQgetvalue(result, row, column), PQgetlength(result, row, column));
    }
  }
}

ResultSet columns_of(const PGresult* result) {
  ResultSet set;
  for (int column = 0; column < PQnfields(result); ++column)
    set.columns.emplace_back(PQfname(result, column));
  return set;
}

Outcome unwritable(const Statement& statement) {
  return {.state = State::Failed,
          .place = statement.place,
          .message = fmt::format("cannot write {}: {}", statement.output.string(),
                                 std::generic_category().message(errno))};
}

}  // namespace

PgSession::PgSession(Parameters parameters) : home_(std::move(parameters)) { log_in(home_); }

void PgSession::log_in(const Parameters& parameters) {
  auto result = postgres::log_in(parameters);
  if (const auto* refused = std::get_if<SessionRefused>(&result))
    throw Error(refused->temporary ? Error::Kind::Unreachable : Error::Kind::Refused, refused->error.message);
  handle_ = std::get<postgres::ConnectionHandle>(std::move(result));
  PQsetnonblocking(handle_.get(), 0);
  const auto receive = [](void* self, const PGresult* notice) {
    const auto& callback = static_cast<PgSession*>(self)->on_notice_;
    if (!callback) return;
    callback(field(notice, PG_DIAG_SEVERITY_NONLOCALIZED) + ": " +
             message_of(notice, {PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}));
  };
  PQsetNoticeReceiver(handle_.get(), receive, this);
  prepared_.clear();
  settings_.reset();
  const std::scoped_lock lock(mutex_);
  cancel_.reset(PQgetCancel(handle_.get()));
  reached_ = this->parameters();
  process_ = PQbackendPID(handle_.get());
}

Outcome PgSession::execute(const Statement& statement, bool keep_rows, Monitor& monitor) {
  if (interrupted_) return {.state = State::Canceled, .place = statement.place};
  std::ofstream output;
  if (!statement.output.empty()) output.open(statement.output, std::ios::binary);
  if (!output) return unwritable(statement);

  Outcome outcome;
  PGconn* connection = handle_.get();
  on_notice_ = [&](std::string_view text) { monitor.notice(statement.place, text); };
  if (PQsendQuery(connection, statement.sql.c_str()) == 0) fail(outcome, nullptr, statement);
  PQsetSingleRowMode(connection);
  bool within_rows = false;
  while (const ResultHandle result{PQgetResult(connection), PQclear}) {
    const ExecStatusType status = PQresultStatus(result.get());
    if (keep_rows && (status == PGRES_SINGLE_TUPLE || status == PGRES_TUPLES_OK)) {
      if (!within_rows) outcome.results.push_back(columns_of(result.get()));
      append_rows(result.get(), outcome.results.back().rows);
    }
    within_rows = status == PGRES_SINGLE_TUPLE;
    if (status == PGRES_FATAL_ERROR || status == PGRES_BAD_RESPONSE) {
      if (outcome.succeeded()) fail(outcome, result.get(), statement);
    } else if (status == PGRES_COPY_IN) {
      send_rows(statement);
    } else if (status == PGRES_COPY_OUT) {
      const bool keeps_lines = keep_rows && !output.is_open();
      if (keeps_lines) outcome.results.push_back({.columns = {"line"}});
      receive_rows([&](std::string_view line) {
        if (output.is_open()) output << line;
        if (line.ends_with('\n')) line.remove_suffix(1);
        if (keeps_lines) outcome.results.back().rows.push_back({std::string(line)});
      });
    } else if (const char* count = PQcmdTuples(result.get()); *count != '\0') {
      outcome.rows_affected = std::stoll(count);
    }
    if (is_lost()) break;
  }
  on_notice_ = nullptr;
  while (PGnotify* notification = PQnotifies(connection)) PQfreemem(notification);
  if (is_lost()) {
    if (outcome.succeeded()) fail(outcome, nullptr, statement);
    outcome.state = State::Interrupted;
  }
  if (output.is_open()) output.close();
  return output || !outcome.succeeded() ? std::move(outcome) : unwritable(statement);
}

void PgSession::fail(Outcome& outcome, const PGresult* error, const Statement& statement) const {
  outcome.state = State::Failed;
  outcome.code = field(error, PG_DIAG_SQLSTATE);
  outcome.message = outcome.code.empty()
                        ? last_error(handle_.get())
                        : message_of(error, {PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT, PG_DIAG_CONTEXT});
  const std::string position = field(error, PG_DIAG_STATEMENT_POSITION);
  outcome.place = place_in(statement.sql, statement.place, position.empty() ? 0 : std::stoi(position));
}

void PgSession::send_rows(const Statement& statement) {
  try {
    if (!statement.data) throw Error(Error::Kind::Usage, "no rows can follow it here");
    statement.data->send([this](std::string_view rows) {
      for (std::size_t at = 0; at < rows.size(); at += kCopyMessageBytes) {
        const std::string_view part = rows.substr(at, kCopyMessageBytes);
        if (interrupted_ || PQputCopyData(handle_.get(), part.data(), static_cast<int>(part.size())) < 0)
          throw Error(Error::Kind::Unreachable, "it was interrupted");
      }
    });
    PQputCopyEnd(handle_.get(), nullptr);
  } catch (const Error& error) {
    PQputCopyEnd(handle_.get(), error.what());
  }
}

void PgSession::receive_rows(const std::function<void(std::string_view)>& sink) {
  char* line = nullptr;
  for (int size = 0; (size = PQgetCopyData(handle_.get(), &line, 0)) > 0; PQfreemem(line))
    sink({line, static_cast<std::size_t>(size)});
}

std::vector<Cells> PgSession::query(const std::string& sql, const std::vector<std::string>& arguments) {
  PGconn* connection = handle_.get();
  const auto checked = [&](PGresult* raw) {
    ResultHandle result(raw, PQclear);
    if (PQresultStatus(raw) != PGRES_FATAL_ERROR) return result;
    if (is_lost()) throw Error(Error::Kind::Unreachable, last_error(connection));
    throw Error(Error::Kind::Statement, message_of(raw, {}));
  };
  std::vector<Cells> rows;
  if (arguments.empty()) {
    append_rows(checked(PQexec(connection, sql.c_str())).get(), rows);
    return rows;
  }
  if (!prepared_.contains(sql)) {
    const std::string name = fmt::format("dbparallel_{}", prepared_.size());
    checked(PQprepare(connection, name.c_str(), sql.c_str(), 0, nullptr));
    prepared_[sql] = name;
  }
  std::vector<const char*> values;
  for (const std::string& argument : arguments) values.push_back(argument.c_str());
  const int count = static_cast<int>(values.size());
  append_rows(
      checked(PQexecPrepared(connection, prepared_[sql].c_str(), count, values.data(), nullptr, nullptr, 0))
          .get(),
      rows);
  return rows;
}

void PgSession::move_to(const Parameters& parameters) {
  log_in(parameters);
  is_away_ = true;
}

void PgSession::return_home() {
  if (is_lost() || is_away_ || in_transaction()) log_in(home_);
  is_away_ = false;
}

void PgSession::roll_back() {
  if (in_transaction()) PQclear(PQexec(handle_.get(), "rollback"));
}

void PgSession::clean() {
  roll_back();
  prepared_.clear();
  settings_.reset();
  // A session that cannot be cleaned is replaced before its next task.
  const ResultHandle result(PQexec(handle_.get(), "discard all"), PQclear);
  if (PQresultStatus(result.get()) != PGRES_COMMAND_OK) is_away_ = true;
}

void PgSession::adopt(const std::shared_ptr<const Settings>& settings) {
  if (settings == settings_) return;
  settings_.reset();
  query(fmt::format("reset session authorization; reset role; reset all; set client_encoding = '{}'",
                    settings->encoding));
  query(settings->sql);
  settings_ = settings;
}

void PgSession::interrupt(bool force) {
  interrupted_ = true;
  const std::scoped_lock lock(mutex_);
  std::array<char, 256> complaint{};
  PQcancel(cancel_.get(), complaint.data(), complaint.size());
  if (!force) return;
  // PL/pgSQL can catch a cancel request. If this login fails, the next call tries again.
  auto other = postgres::log_in(reached_);
  if (const auto* connection = std::get_if<postgres::ConnectionHandle>(&other)) {
    PQclear(PQexec(connection->get(),
                   fmt::format("select pg_catalog.pg_terminate_backend({}, 1000)", process_).c_str()));
  }
}

bool PgSession::in_transaction() const {
  const PGTransactionStatusType status = PQtransactionStatus(handle_.get());
  return status == PQTRANS_INTRANS || status == PQTRANS_INERROR;
}

Syntax PgSession::syntax() const {
  const char* standard = PQparameterStatus(handle_.get(), "standard_conforming_strings");
  return {is_lost() ? 0 : PQclientEncoding(handle_.get()),
          standard == nullptr || std::string_view(standard) == "on"};
}

std::optional<std::string> PgSession::variable(std::string_view name) const {
  const PGconn* connection = handle_.get();
  if (name == "SERVER_VERSION_NUM") return std::to_string(PQserverVersion(connection));
  const char* value = name == "DBNAME"                ? PQdb(connection)
                      : name == "USER"                ? PQuser(connection)
                      : name == "HOST"                ? PQhost(connection)
                      : name == "PORT"                ? PQport(connection)
                      : name == "ENCODING"            ? PQparameterStatus(connection, "client_encoding")
                      : name == "SERVER_VERSION_NAME" ? PQparameterStatus(connection, "server_version")
                                                      : nullptr;
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

}  // namespace dbparallel::script::psql
