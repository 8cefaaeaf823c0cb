#include "backend/postgres/client/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "backend/postgres/targets/receipts.h"
#include "backend/postgres/targets/target_access.h"
#include "core/settings.h"

namespace dbparallel::postgres {
namespace {

using Level = Finding::Level;

Finding check_server(Client& client, ClientConnection& connection) {
  const std::string server = "PostgreSQL " + connection.value("show server_version");
  if (!client.is_read_only()) return {"server", Level::Ok, server + ", writable"};
  return {"server", Level::Problem, server + " is read-only here, so it takes no jobs",
          "Point --db at the primary server, or list all hosts and add target_session_attrs=read-write."};
}

Finding check_pooler(ClientConnection& connection) {
  if (connection.value("select pg_backend_pid()") == std::to_string(connection.announced_pid())) {
    return {"pooler", Level::Ok, "this address leads straight to the server"};
  }
  const auto trial = log_in(connection.parameters());
  const auto* refused = std::get_if<SessionRefused>(&trial);
  if (refused == nullptr) return {"pooler", Level::Ok, "this address leads to a proxy whose sessions last"};
  return {"pooler", Level::Warning, "clients may use this address, a pump cannot: " + refused->error.message,
          "Give the pump the server's own host and port, or a pool in session mode."};
}

/// A restore with --no-privileges shuts the members out, and opens every routine to PUBLIC.
Finding check_privileges(ClientConnection& connection) {
  const auto faults = connection.query(R"(
      with home as (select relnamespace as oid from pg_class where oid = ?::regclass)
      select format('role %I lacks privileges that its grant gave it', r.rolname)
      from home, @schema@.view_tpw_member m join pg_roles r on r.rolname in (m.role_name, m.run_as)
      where not has_schema_privilege(r.oid, home.oid, 'usage')
         or exists (select from pg_class c
                    where c.relnamespace = home.oid
                      and (c.relname ^@ 'view_tpw_' and not has_table_privilege(r.oid, c.oid, 'select')
                           or c.relname = 'request' and not has_any_column_privilege(r.oid, c.oid, 'insert')))
         or exists (select from pg_proc p
                    where p.pronamespace = home.oid and p.proname in ('submit', 'record_success')
                      and not has_function_privilege(r.oid, p.oid, 'execute'))
      union all
      select 'PUBLIC may execute the routines of the pump' from home join pg_proc p on p.pronamespace = home.oid
      where p.proname = 'exchange' and has_function_privilege('public', p.oid, 'execute'))",
                                       {connection.quoted_schema() + ".request"});
  if (faults.empty()) return {"privileges", Level::Ok, "they are as the grants left them"};
  return {"privileges", Level::Problem,
          faults[0][0].value_or("") + ", as after a restore with --no-privileges",
          "Run `dbparallel install`, which sets all privileges anew."};
}

Finding check_headroom(ClientConnection& connection) {
  const Cells row = connection
                        .query(R"(
      with taken as (
        select count(*) as in_server, count(*) filter (where datname = current_database()) as in_database
        from pg_stat_activity
        where datid is not null and usesysid is not null and application_name <> 'dbparallel task')
      select least(current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
                     - in_server,
                   nullif(datconnlimit, -1) - in_database),
             (select number_value::int from @schema@.tpw_pump_config where element_name = 'MAX_THREADS_IN_POOL')
      from pg_database, taken where datname = current_database())",
                               {})
                        .at(0);
  const int room = std::max(0, std::stoi(row[0].value_or("0")));
  const int wanted = std::stoi(row[1].value_or(std::to_string(Settings().max_sessions)));
  const std::string detail = fmt::format("room for {} task sessions, and the pump may open {}", room, wanted);
  if (room > wanted) return {"connections", Level::Ok, detail};
  return {"connections", Level::Warning,
          detail + ": tasks would only queue, but other clients could be shut out",
          fmt::format("Raise the connection limit, or: dbparallel config MAX_THREADS_IN_POOL {}",
                      std::max(1, room / 2))};
}

Finding try_login(const ClientConnection& connection, const std::string& owner, const std::string& login) {
  const auto trial = connect_client(as_login(connection.parameters(), login));
  const auto* refused = std::get_if<SessionRefused>(&trial);
  if (refused == nullptr)
    return {"login", Level::Ok, fmt::format("tasks of {} can log in as {}", owner, login)};
  // Only a warning, since the pump may run under another account with other credentials.
  return {"login", Level::Warning,
          fmt::format("this account cannot log in as {} for the tasks of {}: {}", login, owner,
                      refused->error.message),
          fmt::format("Add {} to ~/.pgpass of the pump's account (pgpass.conf on Windows), and run doctor as "
                      "that account.",
                      login)};
}

/// The roles that can log in and have the role's privileges, and so its grant.
std::vector<std::string> logins_within(ClientConnection& connection, const std::string& role) {
  std::vector<std::string> logins;
  for (const Cells& row : connection.query(R"(
      with recursive within (oid, top) as (
        select oid, oid from pg_roles where rolname = ?
        union select m.member, w.top from pg_auth_members m join within w on m.roleid = w.oid)
      select r.rolname from within w join pg_roles r using (oid)
      where r.rolcanlogin and pg_has_role(r.oid, w.top, 'usage') order by 1)",
                                           {role})) {
    logins.push_back(row[0].value_or(""));
  }
  return logins;
}

/// A group's members own the jobs that they submit, so each needs a login. Each login is tried once.
void check_logins(ClientConnection& connection, const std::vector<MemberRow>& members,
                  std::vector<Finding>& findings) {
  std::set<std::string> tried;
  const auto try_once = [&](const std::string& owner, const std::string& login) {
    if (tried.insert(login).second) findings.push_back(try_login(connection, owner, login));
  };
  for (const MemberRow& member : members) {
    const std::string login = member.run_as.value_or(member.role_name);
    const std::vector<std::string> within = logins_within(connection, member.role_name);
    const auto roles = connection.query("select rolcanlogin from pg_roles where rolname = ?", {login});
    if (!roles.empty() && roles[0][0] == "t") {
      try_once(member.role_name, login);
    } else if (member.run_as || within.empty()) {
      findings.push_back(
          {"login", Level::Problem,
           fmt::format("tasks of {} cannot run: role {} {}", member.role_name, login,
                       roles.empty() ? "does not exist" : "may not log in"),
           fmt::format("dbparallel grant {0} --run-as LOGIN, or dbparallel revoke {0}", member.role_name)});
    }
    for (const std::string& role : within) {
      if (std::ranges::count(members, role, &MemberRow::role_name) == 0) try_once(role, role);
    }
  }
}

bool keeps_receipts_or_is_replica(PGconn* target) {
  const std::string sql = fmt::format(
      "select where pg_catalog.pg_is_in_recovery() or pg_catalog.to_regnamespace('{}') is not null",
      receipt_schema());
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(target, sql.c_str()), PQclear);
  return PQntuples(result.get()) == 1;
}

/// Only an admin sees the URLs. A server that is away is tried once, since each try may take ten seconds.
void check_targets(const ClientConnection& connection, const std::vector<TargetRow>& targets,
                   std::vector<Finding>& findings) {
  const Parameters home = connection.parameters();
  std::set<std::string> away;
  int sound = 0;
  for (const TargetRow& target : targets) {
    if (!target.url || away.contains(target.server)) continue;
    const std::string login = admin_login(*target.url, home);
    const LoginResult trial = connect_client(target_parameters(*target.url, login, home, "dbparallel"));
    if (const auto* refused = std::get_if<SessionRefused>(&trial)) {
      if (refused->temporary) away.insert(target.server);
      findings.push_back({"target", Level::Warning,
                          fmt::format("this account cannot log in to target {} as {}: {}", target.name, login,
                                      refused->error.message),
                          "Check its server, its URL in `dbparallel target list`, and the password file."});
    } else if (keeps_receipts_or_is_replica(std::get<ConnectionHandle>(trial).get())) {
      ++sound;
    } else {
      findings.push_back(
          {"target", Level::Warning,
           fmt::format("target {} has no schema for this version's receipts", target.name),
           "Run `dbparallel target add` for it again, as a role that has CREATE on that database."});
    }
  }
  if (sound > 0)
    findings.push_back({"target", Level::Ok, fmt::format("{} of {} are ready", sound, targets.size())});
}

}  // namespace

std::vector<Finding> run_checks(Client& client, ClientConnection& connection) {
  std::vector<Finding> findings{check_server(client, connection), check_pooler(connection),
                                check_headroom(connection), check_privileges(connection)};
  check_logins(connection, client.members(), findings);
  check_targets(connection, client.targets(), findings);
  return findings;
}

}  // namespace dbparallel::postgres
