#pragma once

#include <string>

#include "backend/postgres/libpq/target.h"

namespace dbparallel::postgres {

/// Logs in to the target and makes the schema for receipts, so that roles that may create none can keep them
/// too. Returns what the admin should know if that fails.
std::string prepare_target(const std::string& url, const Parameters& home);

}  // namespace dbparallel::postgres
