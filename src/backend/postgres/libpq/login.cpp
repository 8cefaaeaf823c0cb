#include "backend/postgres/libpq/login.h"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <mutex>
#include <regex>
#include <vector>

#include "backend/output/task_text.h"
#include "platform/digest.h"
#include "platform/files.h"
#include "platform/socket.h"

namespace dbparallel::postgres {
namespace {

using platform::Readiness;

/// Ours, not libpq's.
constexpr const char* kRoleOid = "role_oid";

constexpr const char* kPoolerRefusal =
    "the connection goes through a pooler that shares sessions between clients, but tasks need sessions of "
    "their "
    "own. Give --db the address of PostgreSQL itself or of a pool in session mode; clients may still submit "
    "and "
    "wait through the pooler";

/// Zero if it is not given.
int number_in(const Parameters& parameters, const char* keyword) {
  const auto given = parameters.find(keyword);
  return given == parameters.end() ? 0 : static_cast<int>(std::strtol(given->second.c_str(), nullptr, 10));
}

int timeout_of(const Parameters& parameters) { return number_in(parameters, "connect_timeout"); }

platform::Keepalives keepalives_of(const Parameters& parameters) {
  if (parameters.contains("keepalives") && number_in(parameters, "keepalives") == 0) return {};
  return {.idle_seconds = number_in(parameters, "keepalives_idle"),
          .interval_seconds = number_in(parameters, "keepalives_interval"),
          .count = number_in(parameters, "keepalives_count"),
          .user_timeout_ms = number_in(parameters, "tcp_user_timeout")};
}

/// libpq applies connect_timeout only in its blocking call, which hides the SQLSTATE. Shutting the socket
/// down makes it give up on that host. Returns whether that happened.
bool finish_handshake(PGconn* connection, int timeout_seconds) {
  bool timed_out = false;
  for (auto status = PGRES_POLLING_WRITING; status != PGRES_POLLING_OK && status != PGRES_POLLING_FAILED;
       status = PQconnectPoll(connection)) {
    const Readiness awaited = status == PGRES_POLLING_READING ? Readiness::Readable : Readiness::Writable;
    if (platform::await_socket(PQsocket(connection), awaited, timeout_seconds)) continue;
    platform::shut_down_socket(PQsocket(connection));
    timed_out = true;
  }
  return timed_out;
}

/// Returns whether the connection had a further host, which the parameters now begin with.
bool drop_first_host(PGconn* connection, Parameters& parameters) {
  bool has_more = false;
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(PQconninfo(connection),
                                                                             PQconninfoFree);
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    const std::string keyword = option->keyword;
    const char* comma = option->val == nullptr ? nullptr : std::strchr(option->val, ',');
    if (comma == nullptr || (keyword != "host" && keyword != "hostaddr" && keyword != "port")) continue;
    // An empty entry stands for the default, but libpq would take an empty value from the environment.
    const bool is_default = comma[1] == '\0';
    if (is_default && keyword != "port") return false;
    parameters[keyword] = is_default ? "5432" : comma + 1;
    has_more = true;
  }
  return has_more;
}

/// Whether the error of a login can pass by itself.
bool is_passing(const std::string& code, const std::string& message) {
  // Poolers give one code to all their errors.
  static const std::regex lasting(
      "authentication failed|no such (user|database)|unsupported startup parameter");
  if (code == "08P01" || code == "XX000") return !std::regex_search(message, lasting);
  // Connection faults, lack of room, a database that is closed, a server that is starting or stopping.
  static const std::regex passing("(08|53|55|57|58)...");
  return std::regex_match(code, passing);
}

SessionRefused refusal_of(PGconn* connection, bool bad_parameters) {
  static const std::regex code_pattern(":  ([0-9A-Z]{5}): ");
  static const std::regex noise("LOCATION:[^\n]*|\\s+$");
  static const std::regex blanks("\\s+");
  const std::string verbose = PQerrorMessage(connection);
  std::string message = std::regex_replace(std::regex_replace(verbose, code_pattern, ": "), noise, "");
  message = std::regex_replace(std::regex_replace(message, blanks, " "), noise, "");
  // libpq may have tried several hosts, or with and without TLS. The first refusal that lasts decides.
  std::string code = "08001";
  for (std::sregex_iterator match(verbose.begin(), verbose.end(), code_pattern), end; match != end; ++match) {
    code = match->str(1);
    if (!is_passing(code, message)) break;
  }
  if (PQconnectionNeedsPassword(connection) != 0) code = "28P01";
  return {.temporary = is_passing(code, message) && !bad_parameters,
          .error = {.code = code, .message = readable_error(message)}};
}

struct ServerProcess {
  std::string pid, role_oid;

  bool operator==(const ServerProcess&) const = default;
};

/// Who answers on this connection. None after an error or the timeout.
std::optional<ServerProcess> ask_backend(PGconn* connection, int timeout_seconds) {
  // The SET changes nothing, but a proxy that pins sessions on demand does so at the first one.
  PQsendQuery(connection,
              "set client_encoding = 'UTF8'; select pg_catalog.pg_backend_pid(), "
              "pg_catalog.to_regrole(pg_catalog.quote_ident(session_user))::pg_catalog.oid");
  std::optional<ServerProcess> backend;
  while (true) {
    while (PQisBusy(connection) != 0) {
      if (!platform::await_socket(PQsocket(connection), Readiness::Readable, timeout_seconds) ||
          PQconsumeInput(connection) == 0)
        return {};
    }
    const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQgetResult(connection), PQclear);
    if (!result) return backend;
    if (PQntuples(result.get()) == 1)
      backend = {PQgetvalue(result.get(), 0, 0), PQgetvalue(result.get(), 0, 1)};
  }
}

SessionRefused silence_of(PGconn* connection) {
  if (*PQerrorMessage(connection) != '\0') return refusal_of(connection, false);
  return {
      .temporary = true,
      .error = {.code = "53300", .message = "the server does not answer, or its pooler has no session free"}};
}

/// A pooler that takes sessions back hands ours to a second client, or another one to us: whether it reuses
/// the latest session or goes round, a few turns show that.
std::optional<SessionRefused> test_that_session_lasts(PGconn* ours, const ServerProcess& first,
                                                      const Parameters& parameters) {
  SessionRefused shared{.error = {TaskError::Kind::Permanent, "08004", kPoolerRefusal}};
  const LoginResult second = connect_client(parameters);
  if (const auto* refused = std::get_if<SessionRefused>(&second)) return *refused;
  PGconn* other = std::get<ConnectionHandle>(second).get();
  // In a full pool it gets no answer, while we keep ours.
  const std::optional<ServerProcess> others = ask_backend(other, 1);
  if (others == first) return shared;
  for (int turn = 0; turn < 4; ++turn) {
    if (others && ask_backend(other, 1).value_or(*others) != others) return shared;
    const std::optional<ServerProcess> again = ask_backend(ours, timeout_of(parameters));
    if (!again) return silence_of(ours);
    if (again != first) return shared;
  }
  return std::nullopt;
}

/// The test takes a second login, so one pass serves the same pool for a minute.
std::optional<SessionRefused> check_pool(PGconn* ours, const ServerProcess& first,
                                         const Parameters& parameters) {
  using Clock = std::chrono::steady_clock;
  struct Passes {
    std::mutex mutex;
    std::map<std::string, Clock::time_point> valid_until;
  };
  // Login threads may outlive the program's statics, so each holds a share.
  static const auto all = std::make_shared<Passes>();
  const std::shared_ptr<Passes> passes = all;
  const std::string pool = fmt::format("{}:{}/{}/{}", PQhost(ours), PQport(ours), PQdb(ours), PQuser(ours));
  {
    const std::scoped_lock lock(passes->mutex);
    if (Clock::now() < passes->valid_until[pool]) return std::nullopt;
  }
  if (auto refused = test_that_session_lasts(ours, first, parameters)) return refused;
  const std::scoped_lock lock(passes->mutex);
  passes->valid_until[pool] = Clock::now() + std::chrono::minutes(1);
  return std::nullopt;
}

/// As libpq finds it: from the parameters, the environment, or the usual place.
std::string credentials_file(const Parameters& parameters, const char* keyword, const char* variable,
                             std::string (*usual)()) {
  if (const auto given = parameters.find(keyword); given != parameters.end()) return given->second;
  if (const char* path = std::getenv(variable)) return path;
  return usual();
}

}  // namespace

LoginName::LoginName(const std::string& text) : name(text) {
  static const std::regex with_oid(R"(([\s\S]*) \(oid (\d+)\))");
  if (std::smatch match; std::regex_match(text, match, with_oid)) {
    name = match.str(1);
    oid = match.str(2);
  }
}

LoginResult connect_client(Parameters parameters) {
  parameters.erase(kRoleOid);
  std::vector<const char*> keywords;
  std::vector<const char*> values;
  for (const auto& [keyword, value] : parameters) {
    keywords.push_back(keyword.c_str());
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  values.push_back(nullptr);

  ConnectionHandle connection(PQconnectStartParams(keywords.data(), values.data(), 0));
  if (PQstatus(connection.get()) == CONNECTION_BAD) {
    return refusal_of(connection.get(), PQpingParams(keywords.data(), values.data(), 0) == PQPING_NO_ATTEMPT);
  }
  PQsetErrorVerbosity(connection.get(), PQERRORS_VERBOSE);
  const bool timed_out = finish_handshake(connection.get(), timeout_of(parameters));
  if (PQstatus(connection.get()) != CONNECTION_OK) {
    // After a host that accepted the connection and then said nothing, libpq tries no other.
    if (timed_out && drop_first_host(connection.get(), parameters))
      return connect_client(std::move(parameters));
    return refusal_of(connection.get(), false);
  }
  platform::complete_keepalives(PQsocket(connection.get()), keepalives_of(parameters));
  return connection;
}

LoginResult log_in(const Parameters& parameters) {
  platform::prefetch_login_digest();
  LoginResult result = connect_client(parameters);
  if (std::holds_alternative<SessionRefused>(result)) return result;
  PGconn* connection = std::get<ConnectionHandle>(result).get();
  const std::optional<ServerProcess> backend = ask_backend(connection, timeout_of(parameters));
  if (!backend) return silence_of(connection);
  // The pump learns the role's new name at its next poll.
  if (parameters.contains(kRoleOid) && parameters.at(kRoleOid) != backend->role_oid) {
    return SessionRefused{
        .temporary = true,
        .error = {.code = "28000",
                  .message = fmt::format("another role is named {} now", PQuser(connection))}};
  }
  // A proxy of any kind makes up the process id that it announces.
  if (std::to_string(PQbackendPID(connection)) != backend->pid) {
    if (auto refused = check_pool(connection, *backend, parameters)) return *refused;
  }
  PQsetErrorVerbosity(connection, PQERRORS_TERSE);
  PQsetnonblocking(connection, 1);
  return result;
}

std::int64_t credentials_stamp(const Parameters& parameters) {
  return std::max(platform::change_time(credentials_file(parameters, "passfile", "PGPASSFILE",
                                                         platform::default_password_file)),
                  platform::change_time(credentials_file(parameters, "sslcert", "PGSSLCERT",
                                                         platform::default_certificate_file)));
}

Parameters with_pump_defaults(Parameters parameters, const std::string& application_name) {
  parameters["client_encoding"] = "UTF8";
  parameters["application_name"] = application_name;
  parameters.insert({{"connect_timeout", "10"},
                     {"keepalives_idle", "10"},
                     {"keepalives_interval", "5"},
                     {"keepalives_count", "4"},
                     {"tcp_user_timeout", "30000"},
                     {"target_session_attrs", "primary"}});
  return parameters;
}

Parameters parameters_of(PGconn* connection) {
  Parameters parameters;
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(PQconninfo(connection),
                                                                             PQconninfoFree);
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) parameters[option->keyword] = option->val;
  }
  parameters.erase("service");
  parameters["host"] = PQhost(connection);
  parameters["hostaddr"] = PQhostaddr(connection);
  parameters["port"] = PQport(connection);
  return parameters;
}

Parameters as_login(Parameters parameters, const std::string& login) {
  const LoginName role(login);
  const std::string previous = std::exchange(parameters["user"], role.name);
  if (!previous.empty() && previous != role.name) parameters.erase("password");
  if (!role.oid.empty()) parameters[kRoleOid] = role.oid;
  return parameters;
}

}  // namespace dbparallel::postgres
