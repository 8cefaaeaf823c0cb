#include "backend/postgres/targets/prepare_target.h"

#include <fmt/core.h>

#include "backend/postgres/libpq/connection.h"
#include "backend/postgres/targets/target_access.h"
#include "backend/postgres/targets/target_setup.h"

namespace dbparallel::postgres {
namespace {

Reply blocking_reply(PGconn* connection, const Send& send) {
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(connection, send.sql.c_str()), PQclear);
  Reply reply{.in_transaction = PQtransactionStatus(connection) != PQTRANS_IDLE};
  if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR)
    reply.error = {.message = PQerrorMessage(connection)};
  for (int column = 0; PQntuples(result.get()) > 0 && column < PQnfields(result.get()); ++column)
    (column == 0 ? reply.rows.emplace_back() : reply.rows.back())
        .emplace_back(field_text(*result, 0, column));
  return reply;
}

}  // namespace

std::string prepare_target(const std::string& url, const Parameters& home) {
  constexpr const char* kOtherwise =
      "Tasks there keep receipts only if their own login may create a schema, and otherwise run as tasks "
      "that "
      "commit by themselves. Add the target again as a role that has CREATE on that database.";
  const std::string user = admin_login(url, home);
  const LoginResult login = connect_client(target_parameters(url, user, home, "dbparallel"));
  if (const auto* refused = std::get_if<SessionRefused>(&login))
    return fmt::format("cannot log in to the target as {}: {}\n{}", user, refused->error.message, kOtherwise);
  TargetSetup setup;
  Action action = setup.resume({});
  while (const auto* send = std::get_if<Send>(&action))
    action = setup.resume(blocking_reply(std::get<ConnectionHandle>(login).get(), *send));
  if (setup.is_replica() || !setup.schema().empty()) return {};
  return fmt::format("{} cannot create the schema for receipts on the target.\n{}", user, kOtherwise);
}

}  // namespace dbparallel::postgres
