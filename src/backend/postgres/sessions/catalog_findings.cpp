#include "backend/postgres/sessions/catalog_findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/postgres/libpq/connection.h"

namespace dbparallel::postgres {
namespace {

constexpr Duration kFindingsLast = std::chrono::milliseconds(100);
/// Tasks that change the catalog spend at most one part in so many on inspecting it.
constexpr int kInspectionShare = 10;

}  // namespace

Send CatalogFindings::query(const std::string& schema) const {
  return {.sql = fmt::format("select * from {}.inspect_catalog({})", schema, literal(stamp))};
}

void CatalogFindings::read(const Reply& reply, JobId job) {
  if (reply.error || reply.rows.empty()) return;
  const Reply::Row& row = reply.rows.front();
  if (!row.at(1).empty()) {
    stamp = row.at(0);
    allows_batches = row.at(1) == "t";
    allows_skipping_flush = row.at(2) == "t";
    has_deferred_triggers = row.at(3) == "t";
    ignores_statement = row.at(4) == "t";
    has_dblink = row.at(5) == "t";
    pause_end_ = reply.now + kInspectionShare * reply.elapsed;
  }
  job_ = std::max(job_, job);
  expiry_ = reply.now + kFindingsLast;
}

}  // namespace dbparallel::postgres
