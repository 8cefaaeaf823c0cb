#include "cli/health.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/terminal/terminal.h"

namespace dbparallel::cli {

using Level = Finding::Level;

namespace {

/// A primary that has failed three times within ten minutes keeps stepping down.
std::optional<Finding> check_terms(const std::vector<TermRow>& terms, Timestamp now) {
  constexpr Duration kRecent = std::chrono::minutes(10);
  constexpr Duration kSettled = std::chrono::seconds(30);
  std::vector<TermRow> failed;
  std::ranges::copy_if(terms, std::back_inserter(failed), [&](const TermRow& term) {
    if (term.end_cause == "STOPPED" || term.end_cause == "UPGRADED") return false;
    return term.end_time && now - *term.end_time < kRecent;
  });
  if (failed.size() < 3) return std::nullopt;
  const TermRow& last = failed.front();
  Finding finding{"pump", now - *last.end_time < kSettled ? Level::Problem : Level::Warning,
                  fmt::format("a primary has stepped down {} times in ten minutes, last on {}: ",
                              failed.size(), last.server_name)};
  if (last.end_message) {
    finding.detail += *last.end_message;
    finding.fix = "Remove that cause. Another pump would meet it too.";
  } else if (last.end_cause == "SILENT") {
    finding.detail += "it was silent for longer than LEASE_SECONDS";
    finding.fix = "See whether its machine or its network stalls, or raise LEASE_SECONDS.";
  } else {
    finding.detail += "its connection ended";
    finding.fix = "Run doctor as an admin, who sees any reason that the pump gave, and read the pump's log.";
  }
  return finding;
}

}  // namespace

Finding check_schema(const Database& database, Client& client) {
  const std::optional<int> installed = client.installed_version();
  const int wanted = database.schema_version();
  if (!installed) {
    return {"schema", Level::Problem, "dbParallel is not installed in this database and schema",
            "Run `dbparallel install`, or check --db and --schema."};
  }
  if (*installed != wanted) {
    return {"schema", Level::Problem,
            fmt::format("the schema has version {} and this program needs version {}", *installed, wanted),
            *installed < wanted ? "Upgrade it with `dbparallel install`." : "Use a newer dbparallel."};
  }
  const std::string build = database.schema_build();
  if (client.installed_build().value_or(build) != build) {
    return {"schema", Level::Problem, "the schema has the routines of another build of dbparallel",
            "Use the program that installed them, or replace them with `dbparallel install`."};
  }
  return {"schema", Level::Ok, fmt::format("version {}, build {}", wanted, build)};
}

Finding check_pump(Client& client) {
  const std::vector<TermRow> terms = client.terms();
  // Between two terms such a pump is not alive, but starting another would not help.
  const std::optional<Finding> unsteady = check_terms(terms, client.now());
  if (unsteady && unsteady->level == Level::Problem) return *unsteady;
  std::vector<PumpRow> pumps = client.pumps();
  std::erase_if(pumps, [](const PumpRow& pump) { return !pump.is_alive; });
  if (pumps.empty()) {
    const bool upgraded = !terms.empty() && terms.front().end_cause == "UPGRADED";
    return {"pump", Level::Problem, "no pump is alive, so no task runs",
            upgraded ? "The schema was upgraded. Start `dbparallel pump` anew, with this program."
                     : "Start one with `dbparallel pump`."};
  }
  if (unsteady) return *unsteady;
  const auto primary = std::ranges::find_if(pumps, &PumpRow::is_primary);
  if (primary == pumps.end()) {
    return {"pump", Level::Warning, "only standbys are alive",
            "One takes over within seconds; if not, read its log."};
  }
  return {"pump", Level::Ok,
          fmt::format("primary on {}, {} standing by", primary->server_name, pumps.size() - 1)};
}

Finding check_pause(Client& client) {
  if (!client.is_paused()) return {"pause", Level::Ok, "tasks may start"};
  return {"pause", Level::Warning, "all jobs are paused", "Carry on with `dbparallel unpause`."};
}

void warn_of_standstill(Client& client) {
  for (const Finding& finding : {check_pump(client), check_pause(client)}) {
    if (finding.level != Level::Ok) print_warning(finding.detail + ". " + finding.fix);
  }
}

}  // namespace dbparallel::cli
