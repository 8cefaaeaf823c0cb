#include "backend/postgres/client/connection.h"

#include <fmt/core.h>

#include <cstdlib>

#include "backend/postgres/text/lexer.h"

namespace dbparallel::postgres {
namespace {

std::string last_error(const PGconn* connection) {
  std::string message = PQerrorMessage(connection);
  return message.erase(message.find_last_not_of('\n') + 1);
}

std::string field(const PGresult* result, char code) {
  const char* text = PQresultErrorField(result, code);
  return text == nullptr ? "" : text;
}

std::string message_of(const PGresult* result) {
  std::string message = field(result, PG_DIAG_MESSAGE_PRIMARY);
  for (const char code : {PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}) {
    if (const std::string more = field(result, code); !more.empty()) message += "\n" + more;
  }
  return message;
}

ConnectionHandle connect(Parameters parameters) {
  auto result = connect_client(with_pump_defaults(allowing_replica(std::move(parameters)), "dbparallel"));
  if (const auto* refused = std::get_if<SessionRefused>(&result)) {
    throw Error(
        refused->temporary ? Error::Kind::Unreachable : Error::Kind::Refused,
        refused->error.message + "\nCheck --db or DBPARALLEL_DB, such as postgresql://user@host/database.");
  }
  PQsetErrorVerbosity(std::get<ConnectionHandle>(result).get(), PQERRORS_TERSE);
  return std::get<ConnectionHandle>(std::move(result));
}

/// Numbers the placeholders and fills in the schema.
std::string native_sql(std::string_view sql, const std::string& quoted_schema) {
  constexpr std::string_view kSchema = "@schema@";
  std::string native;
  std::size_t copied = 0;
  int placeholders = 0;
  Lexer lexer(sql);
  while (const auto token = lexer.next()) {
    const auto offset = static_cast<std::size_t>(token->text.data() - sql.data());
    const bool is_schema = sql.substr(offset).starts_with(kSchema);
    if (!is_schema && !token->is("?")) continue;
    native += sql.substr(copied, offset - copied);
    native += is_schema ? quoted_schema : fmt::format("${}", ++placeholders);
    copied = offset + (is_schema ? kSchema.size() : 1);
  }
  return native.append(sql.substr(copied));
}

}  // namespace

Parameters allowing_replica(Parameters parameters) {
  const char* usual_host = std::getenv("PGHOST");
  const std::string hosts = parameters.contains("host") ? parameters.at("host")
                            : usual_host == nullptr     ? ""
                                                        : usual_host;
  if (hosts.find(',') == std::string::npos) parameters.try_emplace("target_session_attrs", "any");
  return parameters;
}

ClientConnection::ClientConnection(const Target& target)
    : quoted_schema_(target.quoted_schema()), connection_(connect(target.parameters)) {
  const auto receive = [](void* self, const PGresult* notice) {
    const auto& callback = static_cast<ClientConnection*>(self)->on_warning_;
    if (callback && field(notice, PG_DIAG_SEVERITY_NONLOCALIZED) == "WARNING") callback(message_of(notice));
  };
  PQsetNoticeReceiver(connection_.get(), receive, this);
  // The views' plans look costly, and compiling one takes longer than running it. A pooler's session is not
  // ours to set.
  query("select pg_catalog.set_config('jit', 'off', false) where pg_catalog.pg_backend_pid() = ?",
        {std::to_string(announced_pid())});
}

std::vector<Cells> ClientConnection::query(const std::string& sql, const Cells& arguments) {
  std::vector<const char*> values;
  for (const Cell& argument : arguments) values.push_back(argument ? argument->c_str() : nullptr);
  return rows_of(PQexecParams(connection_.get(), native_sql(sql, quoted_schema_).c_str(),
                              static_cast<int>(values.size()), nullptr, values.data(), nullptr, nullptr, 0));
}

std::string ClientConnection::value(const std::string& sql, const Cells& arguments) {
  return query(sql, arguments).at(0).at(0).value_or("");
}

void ClientConnection::run_script(const std::string& script) {
  rows_of(PQexec(connection_.get(), script.c_str()));
}

std::vector<Cells> ClientConnection::rows_of(PGresult* owned_result) {
  const std::unique_ptr<PGresult, decltype(&PQclear)> owner(owned_result, PQclear);
  const PGresult* result = owner.get();
  if (PQresultStatus(result) == PGRES_FATAL_ERROR) {
    const std::string code = field(result, PG_DIAG_SQLSTATE);
    if (code.empty() || PQstatus(connection_.get()) != CONNECTION_OK) {
      throw Error(Error::Kind::Unreachable, last_error(connection_.get()));
    }
    throw StatementError(code, message_of(result));
  }
  std::vector<Cells> rows(PQntuples(result), Cells(PQnfields(result)));
  for (int row = 0; row < PQntuples(result); ++row) {
    for (int column = 0; column < PQnfields(result); ++column) {
      if (PQgetisnull(result, row, column) == 0) rows[row][column] = PQgetvalue(result, row, column);
    }
  }
  return rows;
}

std::string ClientConnection::view(std::string_view name) const { return fmt::format("@schema@.{}", name); }

std::string ClientConnection::microseconds(std::string_view time) const {
  return fmt::format("(extract(epoch from {}) * 1000000)::bigint", time);
}

std::string ClientConnection::seconds_between(std::string_view start, std::string_view end) const {
  return fmt::format("date_part('epoch', {} - {})", end, start);
}

std::string ClientConnection::contains(std::string_view text) const {
  return fmt::format("strpos(lower({}), lower(?)) > 0", text);
}

std::string ClientConnection::json_array(std::string_view list) const {
  return fmt::format("to_json({})", list);
}

Parameters ClientConnection::parameters() const { return parameters_of(connection_.get()); }

int ClientConnection::announced_pid() const { return PQbackendPID(connection_.get()); }

}  // namespace dbparallel::postgres
